"""`aah rotbench`."""

import json
from contextlib import aclosing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from aah_app.cli.options import Db
from aah_app.cli.terminal import progress, say
from aah_app.core.errors import AahError
from aah_app.core.message_parts import counted
from aah_app.core.options import words

if TYPE_CHECKING:
    from aah_app.datasets.rotbench.cases import Case, CaseFile, Prediction

app = typer.Typer(name="rotbench", help="Run and score RoTBench, and make fresh cases.", no_args_is_help=True)

Cases = Annotated[
    str,
    typer.Argument(
        metavar="CASES", help="A file or folder of cases, or imported ones: all, first-turn, first-turn/slight..."
    ),
]
Rules = Annotated[
    Literal["paper", "released"], typer.Option(help="Score as the paper's text says, or as the authors' script does.")
]
Format = Annotated[Literal["table", "json"], typer.Option("--format", help="JSON has unrounded fractions.")]
Limit = Annotated[int | None, typer.Option(min=1, metavar="N", help="Take only the first N cases of each file.")]


@app.command()
def score(
    cases: Cases,
    predictions: Annotated[
        Path,
        typer.Argument(help="A file in the order of the cases, or the folder of `run --out`."),
    ],
    rules: Rules = "paper",
    form: Format = "table",
    limit: Limit = None,
    db: Db = None,
) -> None:
    """Score predictions in the authors' format."""
    from aah_app.datasets.rotbench.cases import read_predictions
    from aah_app.datasets.rotbench.results import results
    from aah_app.datasets.rotbench.run import places

    files = _cases(cases, db, limit)
    if len(files) > 1 and not predictions.is_dir():
        raise AahError(f"{cases} holds {len(files)} files of cases. Name the one that was predicted.")
    pairs: list[tuple[Case, Prediction]] = []
    for file, path in zip(files, places(predictions, files)[0] if predictions.is_dir() else [predictions], strict=True):
        replies, warnings = read_predictions(path, file, limit)
        say(*(f"Warning: {warning}" for warning in warnings), err=True)
        pairs += zip(file.cases, replies, strict=True)
    _show(results(pairs, rules), form)


@app.command("run")
def run_cases(
    cases: Cases,
    model: Annotated[str, typer.Option(metavar="SPEC", help="Such as local, openai:ID or compatible:ID@URL.")],
    native: Annotated[
        bool, typer.Option("--native/--text", help="Offer the tools natively, or in the benchmark's text format.")
    ] = False,
    out: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="A .json or .jsonl file, or a folder, for the predictions."),
    ] = None,
    rules: Rules = "paper",
    form: Format = "table",
    limit: Limit = None,
    concurrency: Annotated[int, typer.Option(min=1, max=256, metavar="N", help="Requests at a time.")] = 8,
    fresh: Annotated[bool, typer.Option("--fresh", help="Ask again, even where a reply was kept.")] = False,
    db: Db = None,
) -> None:
    """Put RoTBench's cases to a model. The same command again resumes, and retries errors."""
    import asyncio

    from aah_app import paths
    from aah_app.datasets.rotbench.results import results
    from aah_app.datasets.rotbench.run import CaseRunner, Journal, digest, places
    from aah_app.models.registry import Models

    files, models = _cases(cases, db, limit), Models()
    if not models.is_model(model):
        raise AahError("--model: the scripted agent follows a scenario's calls, and RoTBench's cases have none.")
    agent, identity = models.get(model), [models.resolve(model), models.sampling(model)]
    run_name = digest(identity, native, [(file.label, len(file.cases)) for file in files])[:12]
    destination = out or paths.data_dir() / "rotbench-runs" / run_name
    targets, journal = places(destination, files)
    run = CaseRunner(files, agent, identity, native, Journal(journal, fresh=fresh))

    again = "The same command without --fresh" if fresh else "The same command"
    if kept := run.counts.already_done:
        typer.echo(
            f"{kept:,} of {run.counts.sessions:,} replies were kept from an earlier run; --fresh asks again.", err=True
        )

    async def ask() -> None:
        async with aclosing(models):
            await run.run(concurrency, update)

    with progress("Cases", f"{again} resumes.") as update:
        asyncio.run(ask())
    run.write(targets)
    pairs = [pair for file in files for pair in zip(file.cases, run.predictions(file), strict=True)]
    about = {"model": model, "tools": "native" if native else "text", "predictions": [str(path) for path in targets]}
    _show(about | results(pairs, rules), form)
    typer.echo(f"Predictions: {targets[0] if len(targets) == 1 else destination}", err=True)
    if problem := run.problem():
        raise AahError(problem)
    if out is None:  # a finished run that nobody named is over: the same command asks the model anew
        journal.unlink(missing_ok=True)


@app.command()
def noise(
    cases: Cases,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the new files.")],
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same cases.")],
    levels: Annotated[str, typer.Option("--noise", metavar="A,B", help="The levels.")] = "slight,medium,heavy,union",
    db: Db = None,
) -> None:
    """Make fresh noisy cases from clean ones."""
    from aah_app.core.scenario import NOISE_LEVELS
    from aah_app.datasets.rotbench.fresh import write_fresh

    chosen = words("--noise", levels, NOISE_LEVELS)
    for path, size in write_fresh(_cases(cases, db), chosen, seed, out):
        typer.echo(f"{path}: {counted(size, 'case')}")


def _cases(name: str, db: Path | None, limit: int | None = None) -> list["CaseFile"]:
    """The cases in a file or a folder or, where there is none of that name, imported ones."""
    from aah_app.datasets.files import SUFFIXES
    from aah_app.datasets.rotbench.cases import find_cases

    if Path(name).exists() or name.lower().endswith(SUFFIXES):
        files = find_cases(Path(name))
    else:
        from aah_app.datasets.rotbench.stored import imported_cases

        files = imported_cases(name, db)
    return [file._replace(cases=file.cases[:limit]) for file in files]


def _show(result: dict[str, Any], form: str) -> None:
    from aah_app.datasets.rotbench.tables import as_text

    typer.echo(json.dumps(result, indent=2) if form == "json" else as_text(result))
