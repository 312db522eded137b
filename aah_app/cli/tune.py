"""`aah tune`: RoTTuning's four stages, and the comparison of its result."""

import json
from collections import Counter
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from aah_app.cli.filters import Noise, Origins, Settings, Where, filter_of
from aah_app.cli.options import Command, Db, Scenarios, named_parameters, with_parameters
from aah_app.cli.terminal import progress, say
from aah_app.core.errors import AahError
from aah_app.core.message_parts import counted
from aah_app.core.options import listed, words

if TYPE_CHECKING:
    from aah_app.tuning.stored import Selection

app = typer.Typer(
    name="tune",
    help="Train a model to withstand noise and to ask: expand, generate, augment, pairs, train, compare.",
    no_args_is_help=True,
)

HELD_OUT_COPY = "heldout.jsonl"
_say = partial(say, err=True)

Seed = Annotated[int, typer.Option(metavar="N", min=0, max=2**32, help="Decides every random choice.")]
Words = list[str] | None
Agents = Annotated[Words, typer.Option("--model", metavar="A,B", help="Only these models.")]
Helpers = Annotated[Words, typer.Option("--helper", metavar="A,B", help="Only these helpers.")]
Studies = Annotated[Words, typer.Option("--study", metavar="A,B", help="Only these studies.")]
Include = Annotated[Words, typer.Option("--include", metavar="A,B", help="Also take practice or outdated sessions.")]


def _selection(
    model: Agents = None,
    setting: Settings = None,
    noise: Noise = None,
    helper: Helpers = None,
    origin: Origins = None,
    study: Studies = None,
    where: Where = None,
    include: Include = None,
) -> "Selection":
    from aah_app.tuning.stored import Selection

    filters = filter_of(
        where=where, model=model, setting=setting, noise=noise, helper=helper, origin=origin, study=study
    )
    return Selection(filters, listed(include))


def _with_filters(command: Command) -> Command:
    """Gives the command a flag for each parameter of `_selection`, which it takes as `**filters`."""
    return with_parameters(command, [*named_parameters(command), *named_parameters(_selection)])


@app.command()
def expand(
    model: Annotated[str, typer.Option(metavar="SPEC", help="The model that writes the requests.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="JSON Lines of requests. One that exists is added to.")],
    paths: Scenarios = None,
    count: Annotated[int, typer.Option(metavar="N", min=1, help="Requests wanted for each scenario.")] = 20,
    similarity: Annotated[
        float, typer.Option(metavar="X", min=0.1, max=1, help="Drop a request with this ROUGE-L score to another.")
    ] = 0.7,
    seed: Seed = 0,
) -> None:
    """Have a model write more requests for each scenario's tools, without near duplicates."""
    import asyncio

    from aah_app.tuning.requests import expand_scenarios
    from aah_app.workbench.catalog import scenarios_at

    scenarios = scenarios_at(paths or [])
    with progress("Requests", f"What was written is in {out}; the same command goes on.") as update:
        report = asyncio.run(expand_scenarios(scenarios, model, out, count, similarity, seed, update))
    _say(*report, f"The requests are in {out}. Next: aah tune generate --requests {out} --model SPEC --out FILE")


@app.command()
def generate(
    out: Annotated[Path, typer.Option(metavar="FILE", help="JSON Lines of clean trajectories.")],
    paths: Scenarios = None,
    model: Annotated[Words, typer.Option(metavar="SPEC", help="The agent. By default, reference.")] = None,
    requests: Annotated[Path | None, typer.Option(metavar="FILE", help="More requests, from `expand`.")] = None,
    setting: Annotated[Words, typer.Option(metavar="A,B", help="By default, perfect,underspecified.")] = None,
    helper: Annotated[Words, typer.Option(metavar="WHO", help="Who answers questions. By default, scripted.")] = None,
    judge: Annotated[str | None, typer.Option(metavar="SPEC", help="Grades the tasks that have no checks.")] = None,
    concurrency: Annotated[int, typer.Option(metavar="N", min=1, help="Sessions at once.")] = 4,
    db: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep the sessions here, so that the same command resumes.")
    ] = None,
    passed: Annotated[
        bool,
        typer.Option(
            "--passed",
            help="Run nothing: take the passed sessions of --db, or of your own database. --model, --setting, "
            "--helper and the options below then filter them.",
        ),
    ] = False,
    noise: Noise = None,
    origin: Origins = None,
    study: Studies = None,
    where: Where = None,
    include: Include = None,
) -> None:
    """Write clean trajectories: from an agent that runs now, or from sessions that passed."""
    import asyncio

    from aah_app.batch.grid import Grid
    from aah_app.core.scenario import SETTINGS
    from aah_app.tuning import generate as stage
    from aah_app.tuning.files import require_writable
    from aah_app.tuning.requests import with_requests
    from aah_app.tuning.trajectories import write_trajectories
    from aah_app.workbench.catalog import scenarios_at

    require_writable(out, [*(paths or []), requests, db])
    if passed and (paths or requests or judge):
        raise AahError("--passed runs nothing, so it takes no PATH, --requests or --judge.")
    if not passed and (noise or origin or study or where or include):
        raise AahError("--noise, --origin, --study, --where and --include choose among stored sessions: add --passed.")
    if requests and model in (None, ["reference"]):
        raise AahError("--requests needs a real --model: the reference agent only follows a task's own calls.")
    if passed:
        found = stage.from_database(db, _selection(model, setting, noise, helper, origin, study, where, include))
    else:
        settings = words(
            "--setting", setting or "perfect,underspecified", [one for one in SETTINGS if one != "no-tools"]
        )
        agents, helpers = model or "reference", helper or "scripted"
        grid = Grid(model=agents, setting=settings, helper=helpers, awareness=False, judge=judge)
        scenarios = scenarios_at(paths or [])
        scenarios = with_requests(scenarios, requests) if requests else scenarios
        with progress("Sessions", "The same command goes on." if db else "With --db, a run can resume.") as update:
            found = asyncio.run(stage.generate(scenarios, grid, db, concurrency, update))
    write_trajectories(out, found.required())
    _say(f"Wrote {len(found.trajectories)} trajectories to {out}, from {found.summary()}.")
    _say(f"Next: aah tune augment {out} --out FILE")


@app.command()
@_with_filters
def augment(
    out: Annotated[Path, typer.Option(metavar="FILE", help="JSON Lines to train on: messages, tools and noise.")],
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PATH]...",
            help="Trajectory files, or scenarios for the reference agent to solve. By default, the bundled scenarios.",
        ),
    ] = None,
    db: Annotated[Path | None, typer.Option(metavar="FILE", help="Take this database's passed sessions.")] = None,
    mix: Annotated[str, typer.Option(metavar="LEVEL=WEIGHT,...", help="For example clean=1,heavy=2.")] = "all",
    copies: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Rows from each trajectory. By default, one for each level.")
    ] = None,
    holdout: Annotated[
        float, typer.Option(metavar="SHARE", min=0, max=0.9, help="The share of tool sets kept back for `compare`.")
    ] = 0.2,
    arguments: Annotated[
        Literal["string", "object"],
        typer.Option(case_sensitive=False, help="A call's arguments, in rows of whole conversations."),
    ] = "string",
    style: Annotated[
        Literal["openai", "trl"],
        typer.Option("--format", case_sensitive=False, help="trl: a prompt and a completion for each turn to learn."),
    ] = "openai",
    seed: Seed = 0,
    **filters: Words,
) -> None:
    """Rewrite clean trajectories under the five noise levels, and hold some tool sets out."""
    from aah_app.tuning import augment as stage
    from aah_app.tuning.chat import trl_rows
    from aah_app.tuning.files import require_writable, write_rows
    from aah_app.tuning.generate import gather
    from aah_app.tuning.split import held_out_file, split, tool_sets
    from aah_app.tuning.trajectories import write_trajectories

    weights = stage.read_mix(mix)
    kept_back = held_out_file(out)
    for target in (out, kept_back):
        require_writable(target, [*(paths or []), db])
    selection = _selection(**filters)
    if any(selection) and not db:
        raise AahError("The filters choose among the sessions of a database. Name it with --db.")
    training, held = split(gather(paths or [], db, selection, _say), holdout, seed)
    rows = list(stage.augment(training, weights, copies or len(weights), seed))
    if clean_only := sum(row.clean_only for row in training):
        _say(f"{clean_only} trajectories name a tool in free text, so they give a clean row only.")
    if not rows:
        raise AahError("No row is left to write. Add clean to --mix.")
    if style == "trl":
        rows = [turn for row in rows for turn in trl_rows(row)]
    elif arguments == "object":
        whole = [row for row in rows if all(message.get("weight", 1) for message in row["messages"])]
        if len(whole) < len(rows):
            _say(f"Left out {len(rows) - len(whole)} rows with a turn of weight 0, which TRL would learn.")
            _say("--format trl keeps the rest of them.")
        rows = [*map(stage.with_object_arguments, whole)]
    write_rows(out, rows)
    levels = Counter(row["noise"] for row in rows)
    counts = ", ".join(f"{levels[level]} {level}" for level in weights)
    _say(f"Wrote {len(rows)} rows to {out}: {counts}; from {len(set(tool_sets(training)))} tool sets.")
    if held:
        write_trajectories(kept_back, held)
        _say(f"Held out {len(held)} trajectories in {kept_back}: {', '.join(sorted(set(tool_sets(held)))[:12])}.")
    else:
        kept_back.unlink(missing_ok=True)  # an earlier run's would now overlap with the training rows
        _say("Nothing is held out" + (": all the trajectories share one tool set." if holdout else "."))
    if style != "trl":
        _say(f"Next: aah tune train {out} --out FOLDER")


@app.command()
@_with_filters
def pairs(
    out: Annotated[Path, typer.Option(metavar="FILE", help="JSON Lines of preference pairs.")],
    style: Annotated[Literal["trl", "openai"], typer.Option("--format", case_sensitive=False)] = "trl",
    db: Db = None,
    **filters: Words,
) -> None:
    """Write preference pairs from sessions that began alike and ended differently, such as a failure and its fork."""
    from aah_app import paths
    from aah_app.tuning.files import require_writable, write_rows
    from aah_app.tuning.pairs import pairs_among
    from aah_app.tuning.stored import ended_sessions

    require_writable(out, [db or paths.default_db()])
    selection = _selection(**filters)
    found = pairs_among(ended_sessions(db, selection))
    fates = ", ".join(f"{count} {fate}" for fate, count in found.sessions.most_common()) or "none"
    if not found.pairs:
        raise AahError(
            f"No two sessions began alike and ended differently (sessions: {fates}). "
            "Fork a failure and rescue it, or run the same tasks with --repeats or a second model."
        )
    write_rows(out, (pair.for_trl() if style == "trl" else pair.for_openai() for pair in found.pairs))
    _say(f"Wrote {counted(len(found.pairs), 'pair')} to {out} (sessions: {fates}).")


@app.command()
def train(
    rows: Annotated[Path, typer.Argument(metavar="ROWS", help="The file that `augment` wrote.")],
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="For the adapter. The same command resumes.")],
    base: Annotated[
        str, typer.Option(metavar="REPO_OR_PATH", help="A chat model that transformers can load.")
    ] = "HuggingFaceTB/SmolLM2-135M-Instruct",
    steps: Annotated[int | None, typer.Option(metavar="N", min=1, help="By default, one pass over the rows.")] = None,
    batch: Annotated[int, typer.Option(metavar="N", min=1, help="Rows in a step, over all processes.")] = 4,
    learning_rate: Annotated[
        float, typer.Option(metavar="X", min=1e-9, max=1, help="The peak. Larger models want less, such as 2e-4.")
    ] = 1e-3,
    rank: Annotated[int, typer.Option(metavar="N", min=1, help="LoRA's rank; its alpha is twice this.")] = 16,
    layers: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Adapt only the top N layers, which is faster.")
    ] = None,
    max_tokens: Annotated[int, typer.Option(metavar="N", min=1, help="Longer rows are left out, never cut.")] = 2048,
    micro_batch: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Rows in one forward pass; lower it to save GPU memory.")
    ] = None,
    save_every: Annotated[int, typer.Option(metavar="N", min=1, help="Steps between checkpoints.")] = 20,
    stop_after: Annotated[int | None, typer.Option(metavar="N", min=1, help="Save and stop at this step.")] = None,
    seed: Seed = 0,
) -> None:
    """Train a LoRA adapter on the assistant's turns. The result is the model tuned:FOLDER."""
    import shutil
    from statistics import fmean

    from aah_app.models.tuned.extra import require_extra
    from aah_app.models.tuned.folder import Recipe
    from aah_app.tuning.split import held_out_file

    require_extra()
    from aah_app.tuning import train as stage

    recipe = Recipe(
        base=str(Path(base).resolve()) if Path(base).is_dir() else base,
        steps=steps or 0,
        batch=batch,
        learning_rate=learning_rate,
        rank=rank,
        layers=layers,
        max_tokens=max_tokens,
        seed=seed,
    )
    with progress("Steps", "The same command goes on from the last checkpoint.") as update:
        card = stage.train(rows, out, recipe, stage.Pace(save_every, micro_batch, stop_after), _say, update)
    if card is None:  # one of the other processes of `accelerate launch`
        return
    if not card.finished:
        _say(f"Saved at step {len(card.losses)} of {card.recipe.steps}. Without --stop-after, the command goes on.")
        return
    if held_out_file(rows).is_file():
        shutil.copyfile(held_out_file(rows), out / HELD_OUT_COPY)
    tenth = max(1, len(card.losses) // 10)
    _say(
        f"Trained {len(card.losses)} steps on {card.tokens:,} tokens in {card.seconds / 60:.1f} min ({card.device}). "
        f"The loss went from {fmean(card.losses[:tenth]):.3f} to {fmean(card.losses[-tenth:]):.3f}.",
        f"The model is tuned:{out}. Next: aah tune compare {out}",
    )


@app.command()
def compare(
    models: Annotated[list[str], typer.Argument(metavar="MODEL...", help="Tuned models' folders, or any specs.")],
    cases: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Clean trajectories. By default, those held out in training.")
    ] = None,
    limit: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="At most N complete and N underspecified requests a tool.")
    ] = None,
    ask_noise: Annotated[str, typer.Option(metavar="A,B", help="The levels for underspecified requests.")] = "all",
    replies: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep the replies here, so that the same command resumes.")
    ] = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Write a plot that opens offline.")] = None,
    style: Annotated[Literal["table", "markdown", "json"], typer.Option("--format", case_sensitive=False)] = "table",
    allow_seen: Annotated[bool, typer.Option("--allow-seen", help="Allow tools that a model was trained on.")] = False,
    seed: Seed = 0,
) -> None:
    """Compare tuned models with their base, at five noise levels and in three phases."""
    import asyncio

    from aah_app.core.scenario import NOISE_LEVELS
    from aah_app.core.text_tables import TextTable
    from aah_app.models.registry import Models
    from aah_app.tuning import compare as stage
    from aah_app.tuning import display
    from aah_app.tuning.files import require_writable
    from aah_app.tuning.results import summarise
    from aah_app.tuning.trajectories import read_trajectories

    if plot and plot.suffix.lower() not in (".html", ".htm"):
        raise AahError(f"--plot: {plot} must end in .html. The page has a button that saves a PNG.")
    registry = Models()
    arms = stage.arms_for(models, registry)
    saved = [arm.folder / HELD_OUT_COPY for arm in arms if arm.folder]
    cases = cases or next(filter(Path.is_file, saved), None)
    if cases is None:
        raise AahError("No held-out trajectories came with these models. Name a file of them with --cases.")
    for target in filter(None, (plot, replies)):
        require_writable(target, [cases])
    trajectories = read_trajectories(cases, clean=True)
    if not allow_seen:
        stage.require_unseen(arms, trajectories)
    asked = stage.cases_of(trajectories, limit, seed, words("--ask-noise", ask_noise, NOISE_LEVELS))
    if not asked:
        raise AahError(f"{cases}: no trajectory here opens with a call, in the perfect or underspecified setting.")
    with progress("Cases", "The same command goes on." if replies else "With --replies, a run can resume.") as update:
        answers = asyncio.run(stage.Questioning(arms, asked, registry, replies).all_answers(update))
    result = summarise(arms, asked, answers)
    if style == "json":
        typer.echo(json.dumps(result, indent=1))
    else:
        tables = display.tables(result).items()
        render = (lambda table: f"\n{table.as_markdown()}") if style == "markdown" else TextTable.as_text
        typer.echo("\n\n".join(f"{title}:\n{render(table)}" for title, table in tables))
    if plot:
        display.figure(result).write_html(plot, config={"displaylogo": False})
