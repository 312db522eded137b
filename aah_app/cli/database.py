"""`aah backup` and `aah merge`."""

import json
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from aah_app.cli.options import Db, Format, opened
from aah_app.cli.terminal import say
from aah_app.core.errors import AahError
from aah_app.core.message_parts import counted

if TYPE_CHECKING:
    from aah_app.store.merge_database import MergeResult

app = typer.Typer()

_MOST_CONFLICTS_SHOWN = 20
_BESIDE = ("-wal", "-shm", "-setup", "-owners", "-key", "-study")
"""What lies beside a database, and a wildcard such as shard-* takes along."""


@app.command()
def backup(
    out: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="A file, or a folder for a dated one. By default, backups/ beside --db."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    db: Db = None,
) -> None:
    """Copy the database to one checked file. Safe while the app or a batch runs."""
    from aah_app.store.backup import back_up

    with opened(db) as store:
        target = out.expanduser() if out else store.path.parent / "backups"
        if out is None or target.is_dir() or not (target.suffix or target.exists()):
            target = _dated_file(target, store.path.stem)
        sessions = back_up(store, target, replace=force)
    size = target.stat().st_size / 1e6
    say(f"Backed up {counted(sessions, 'session')} to {target} ({size:,.1f} MB).")


def _dated_file(folder: Path, stem: str) -> Path:
    name, number = f"{stem}-{time.strftime('%Y%m%d-%H%M%S')}", 1
    while (file := folder / f"{name}{f'-{number}' if number > 1 else ''}.db").exists():
        number += 1
    return file


@app.command()
def merge(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Databases, such as those of shards.")],
    output: Format = "text",
    db: Db = None,
) -> None:
    """Add other databases' sessions, imported tasks and played results to this one.

    Nothing is replaced, and merging again changes nothing. Where the two disagree, this database's version stays.
    """
    from aah_app.store.merge_database import merge_database
    from aah_app.store.sessions import Store

    companions = {f"{file}{ending}" for file in files for ending in _BESIDE}
    files = [file for file in files if str(file) not in companions]
    for file in files:  # before anything is written
        if not file.is_file() or not file.stat().st_size:
            raise AahError(f"{file}: there is no such database, or it is empty. Nothing was merged.")
        try:
            Store(file, create=False).close()
        except AahError as error:
            raise AahError(f"{str(error).removesuffix(' Name another file with --db.')} Nothing was merged.") from error
    results = {}
    with opened(db, create=True) as store:
        for file in dict.fromkeys(files):
            if file.samefile(store.path):  # as with *.db the second time
                continue
            with opened(file) as source:
                results[file] = merge_database(store, source)
            if output == "text":
                _describe(file, results[file])
    if output == "json":
        typer.echo(json.dumps([{"file": str(file)} | vars(result) for file, result in results.items()], indent=2))
    if not results:
        raise AahError(f"{store.path} cannot be merged into itself. Name the receiving database with --db.")
    if conflicts := sum(len(result.conflicts) for result in results.values()):
        raise AahError(f"{conflicts:,} could not be merged; {store.path} keeps its own. All the rest was merged.")


def _describe(file: Path, result: "MergeResult") -> None:
    counts = {
        "extended": result.sessions["extended"],
        "already there": result.sessions["present"],
        "imported scenarios added": result.scenarios,
        "other documents added": result.documents,
        "played results added": result.played_results,
    }
    added = result.sessions["added"]
    more = "".join(f", {count:,} {what}" for what, count in counts.items() if count)
    say(f"{file}: {counted(added, 'session')} added{more}.")
    if result.played_differently:
        calls = counted(result.played_differently, "call")
        say(f"  Played tools gave another result for {calls}. Sessions keep their own.")
    if result.studies:
        say(f"  The annotators and assignments of {', '.join(result.studies)} stay in {file}.")
    for conflict in result.conflicts[:_MOST_CONFLICTS_SHOWN]:
        say(f"  Left out: {conflict}")
    if len(result.conflicts) > _MOST_CONFLICTS_SHOWN:
        say(f"  And {len(result.conflicts) - _MOST_CONFLICTS_SHOWN:,} more, which --format json lists.")
