"""`aah run` and `aah grade`."""

from typing import Annotated, Literal

import typer

from aah_app.cli import options as shared
from aah_app.cli.filters import filter_of
from aah_app.core.options import listed

app = typer.Typer()


def _many(metavar: str, help: str, *names: str) -> typer.models.OptionInfo:
    return typer.Option(*names, metavar=f"{metavar},...", help=help, show_default=False)


@app.command()
def run(
    model: Annotated[list[str], _many("SPEC", "The agents, such as local, openai:ID or compatible:ID@URL.")],
    paths: shared.Scenarios = None,
    setting: Annotated[
        list[str] | None,
        _many("NAME", "perfect, underspecified, replaceable, non-replaceable (the default four), no-tools, or all."),
    ] = None,
    noise: Annotated[list[str] | None, _many("LEVEL", "clean (default), slight, medium, heavy, union, or all.")] = None,
    helper: Annotated[
        list[str] | None,
        _many("WHO", "none (default), scripted, strict, strict:SPEC, or the spec of a model that plays the user."),
    ] = None,
    judge: shared.Judge = None,
    repeats: Annotated[int, typer.Option(min=1, metavar="N", help="Sessions for each cell of the grid.")] = 1,
    seed: Annotated[int, typer.Option(metavar="N", help="Fixes the noise and --sample.")] = 0,
    concurrency: shared.Concurrency = None,
    awareness: Annotated[bool, typer.Option(help="Ask the awareness question first.")] = True,
    skip: Annotated[bool, typer.Option(help='Skip a task when the awareness answer is "no".')] = True,
    guard: shared.WithGuard = False,
    compare_guard: Annotated[bool, typer.Option("--compare-guard", help="Run each agent bare and guarded.")] = False,
    noise_target: Annotated[
        Literal["tools", "parameters"] | None, typer.Option(help="Which names noise changes. By default, by seed.")
    ] = None,
    max_steps: Annotated[int, typer.Option(min=1, metavar="N", help="The agent's turns in one session.")] = 8,
    time_limit: Annotated[
        int, typer.Option(min=1, max=10**9, metavar="SECONDS", help="Model and tool time for one session.")
    ] = 600,
    task: Annotated[list[str] | None, _many("NAME", "Only these tasks, scenarios or kinds; * is a wildcard.")] = None,
    exclude: Annotated[list[str] | None, _many("NAME", "Leave out these tasks, scenarios or kinds.")] = None,
    domain: Annotated[list[str] | None, _many("NAME", "Only tasks of these domains.")] = None,
    sample: Annotated[int | None, typer.Option(min=1, metavar="N", help="A seeded sample of N tasks.")] = None,
    suite: shared.Suite = None,
    imported: Annotated[
        bool, typer.Option("--imported", help="Run the tasks that `aah import` stored from a data set.")
    ] = False,
    dataset: Annotated[
        list[str] | None, _many("NAME", "Run the imported tasks of these data sets. --sample then balances labels.")
    ] = None,
    player: shared.Player = None,
    asking: shared.Asking = None,
    classifier: shared.Classifier = None,
    allow_http: shared.AllowHttp = False,
    max_tokens: shared.MaxTokens = None,
    shard: Annotated[str, typer.Option(metavar="K/N", help="Run only the Kth of N parts of the grid.")] = "1/1",
    dry_run: shared.DryRun = False,
    output: shared.Format = "text",
    db: shared.Db = None,
) -> None:
    """Run a grid of sessions. The same command again resumes it."""
    options = dict(locals())

    from aah_app.batch import jobs
    from aah_app.batch.grid import grid_of
    from aah_app.cli.run_console import BatchConsole

    grid = grid_of(listed(model), listed(helper), options)
    console = BatchConsole(db, concurrency, max_tokens, dry_run, as_json=output == "json")
    raise typer.Exit(console.execute(jobs.run_grid(console, grid, paths or [], options)))


@app.command()
def grade(
    judge: Annotated[str, typer.Option(metavar="SPEC", help="The model that votes.")],
    sessions: Annotated[
        list[str] | None, typer.Argument(metavar="[SESSION]...", help="By default, all that this judge has not graded.")
    ] = None,
    model: Annotated[list[str] | None, _many("SPEC", "Only the sessions of these agents.")] = None,
    origin: Annotated[
        list[str] | None, _many("NAME", "live, batch, study, fork (the default four), practice, bundled, a data set.")
    ] = None,
    with_checks: Annotated[
        bool, typer.Option("--with-checks", help="Also vote on tasks that have checks. The checks still decide.")
    ] = False,
    doubtful: Annotated[
        bool, typer.Option("--doubtful", help="Only the sessions that the checks cannot be sure of. The judge decides.")
    ] = False,
    again: Annotated[bool, typer.Option("--again", help="Also where this judge has given a verdict.")] = False,
    concurrency: shared.Concurrency = None,
    dry_run: shared.DryRun = False,
    output: shared.Format = "text",
    db: shared.Db = None,
) -> None:
    """Have a judge grade stored sessions, without running them again. Earlier grades stay in the log."""
    from aah_app.batch import jobs
    from aah_app.batch.grading import GRADED_BY_DEFAULT, GradingScope
    from aah_app.cli.run_console import BatchConsole

    chosen = filter_of(model=model, origin=origin or GRADED_BY_DEFAULT)
    scope = GradingScope(sessions or [], chosen, with_checks or doubtful, again, doubtful)
    console = BatchConsole(db, concurrency, None, dry_run, as_json=output == "json")
    raise typer.Exit(console.execute(jobs.grade(console, judge, scope)))
