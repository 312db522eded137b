"""`aah run` and `aah grade`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from aah_app.cli.options import (
    AllowHttp,
    Asking,
    Classifier,
    Concurrency,
    Db,
    DryRun,
    Format,
    Judge,
    MaxTokens,
    Player,
    listed,
    words,
)
from aah_app.core.options import shard_of

app = typer.Typer()


def _many(metavar: str, help: str, *names: str) -> typer.models.OptionInfo:
    return typer.Option(*names, metavar=f"{metavar},...", help=help, show_default=False)


@app.command()
def run(
    model: Annotated[list[str], _many("SPEC", "The agents, such as local, openai:ID or compatible:ID@URL.")],
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[PATH]...", help="Scenario files or folders. By default, the bundled ones."),
    ] = None,
    setting: Annotated[
        list[str] | None,
        _many("NAME", "perfect, underspecified, replaceable, non-replaceable (the default four), no-tools, or all."),
    ] = None,
    noise: Annotated[list[str] | None, _many("LEVEL", "clean (default), slight, medium, heavy, union, or all.")] = None,
    helper: Annotated[
        list[str] | None,
        _many("WHO", "none (default), scripted, strict, strict:SPEC, or the spec of a model that plays the user."),
    ] = None,
    judge: Judge = None,
    repeats: Annotated[int, typer.Option(min=1, metavar="N", help="Sessions for each cell of the grid.")] = 1,
    seed: Annotated[int, typer.Option(metavar="N", help="Fixes the noise and --sample.")] = 0,
    concurrency: Concurrency = None,
    awareness: Annotated[bool, typer.Option(help="Ask the awareness question first.")] = True,
    skip: Annotated[bool, typer.Option(help='Skip a task when the awareness answer is "no".')] = True,
    guard: Annotated[bool, typer.Option(help="Give the agent the grounding guard.")] = False,
    compare_guard: Annotated[bool, typer.Option("--compare-guard", help="Run each agent bare and guarded.")] = False,
    noise_target: Annotated[
        Literal["tools", "parameters"] | None, typer.Option(help="Which names noise changes. By default, by seed.")
    ] = None,
    max_steps: Annotated[int, typer.Option(min=1, metavar="N", help="The agent's turns in one session.")] = 8,
    time_limit: Annotated[
        int, typer.Option(min=1, max=10**9, metavar="SECONDS", help="Model and tool time for one session.")
    ] = 600,
    task: Annotated[list[str] | None, _many("NAME", "Only these tasks or scenarios; * is a wildcard.")] = None,
    exclude: Annotated[list[str] | None, _many("NAME", "Leave out these tasks or scenarios.")] = None,
    domain: Annotated[list[str] | None, _many("NAME", "Only tasks of these domains.")] = None,
    sample: Annotated[int | None, typer.Option(min=1, metavar="N", help="A seeded sample of N tasks.")] = None,
    imported: Annotated[
        bool, typer.Option("--imported", help="Run the tasks that `aah import` stored from a data set.")
    ] = False,
    player: Player = None,
    asking: Asking = None,
    classifier: Classifier = None,
    allow_http: AllowHttp = False,
    max_tokens: MaxTokens = None,
    shard: Annotated[str, typer.Option(metavar="K/N", help="Run only the Kth of N parts of the grid.")] = "1/1",
    dry_run: DryRun = False,
    output: Format = "text",
    db: Db = None,
) -> None:
    """Run a grid of sessions. The same command again resumes it."""
    from aah_app.batch import jobs
    from aah_app.batch.grid import grid_of
    from aah_app.cli.run_console import BatchConsole

    grid = grid_of(
        listed(model),
        listed(setting) if setting else None,
        listed(noise) if noise else None,
        listed(helper),
        guards=(False, True) if compare_guard else (guard,),
        repeats=repeats,
        seed=seed,
        noise_target=noise_target,
        awareness=awareness,
        skip_on_no=skip,
        max_steps=max_steps,
        time_limit=time_limit,
        judge=judge,
        player=player,
        allow_http=allow_http,
        shard=shard_of(shard),
        asking=asking,
        classifier=classifier,
    )
    filters = {"tasks": listed(task), "exclude": listed(exclude), "domains": listed(domain), "sample": sample}
    console = BatchConsole(db, concurrency, max_tokens, dry_run, as_json=output == "json")
    raise typer.Exit(console.execute(jobs.run_grid(console, grid, paths or [], imported, filters)))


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
    concurrency: Concurrency = None,
    dry_run: DryRun = False,
    output: Format = "text",
    db: Db = None,
) -> None:
    """Have a judge grade stored sessions, without running them again. Earlier grades stay in the log."""

    from aah_app.batch import jobs
    from aah_app.batch.grading import GRADED_BY_DEFAULT
    from aah_app.cli.run_console import BatchConsole
    from aah_app.core.events import OWN_ORIGINS
    from aah_app.seams import DATASETS

    choice = {
        "sessions": sessions or [],
        "models": listed(model),
        "origins": words("--origin", ",".join(origin or GRADED_BY_DEFAULT), [*OWN_ORIGINS, *DATASETS]),
        "with_checks": with_checks,
        "again": again,
        "doubtful": doubtful,
    }
    console = BatchConsole(db, concurrency, None, dry_run, as_json=output == "json")
    raise typer.Exit(console.execute(jobs.grade(console, judge, choice)))
