"""Export, import and replay recordings."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from aah_app.cli.filters import Noise, Origins, Sessions, Settings, Where, filter_of
from aah_app.cli.options import Db, opened
from aah_app.cli.output import write_output
from aah_app.cli.terminal import say
from aah_app.core.errors import AahError
from aah_app.core.message_parts import counted
from aah_app.reading.problems import BadFile, Problem

if TYPE_CHECKING:
    from aah_app.store.recording_reader import Recording

app = typer.Typer()

RealNames = Annotated[bool, typer.Option("--names", help="Keep people's names, in place of pseudonyms.")]


@app.command("export")
def export(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")],
    output: Annotated[
        Literal["jsonl", "parquet", "inspect", "atif"],
        typer.Option("--format", help="A recording for each session, two Parquet tables, Inspect AI's logs, or ATIF."),
    ] = "jsonl",
    model: Annotated[list[str] | None, typer.Option(metavar="SPEC,...", help="Only these models.")] = None,
    setting: Settings = None,
    noise: Noise = None,
    origin: Origins = None,
    session: Sessions = None,
    where: Where = None,
    names: RealNames = False,
    db: Db = None,
) -> None:
    """Write sessions as recordings, as Parquet, as Inspect AI's logs, or in Harbor's ATIF.

    The bundled examples are left out, unless --origin or --session names them.
    """
    from aah_app.exports.inspect_logs import write_logs
    from aah_app.exports.parquet import write_parquet
    from aah_app.store import search
    from aah_app.store.pseudonyms import naming
    from aah_app.store.recordings import write_recordings
    from aah_app.traces.atif_export import write_trajectories

    usual = [("not_origin", "bundled")]
    pairs = filter_of(usual, session, where, setting=setting, noise=noise, origin=origin, model=model)
    condition = search.where(pairs)
    if out.exists() and not out.is_dir():
        raise AahError(f"--out: {out} is a file. Name a folder.")
    with opened(db) as store:
        for wanted in session or ():
            store.state(wanted)
        doubts = search.unmatched(store, pairs)
        say(*doubts, err=True)
        if doubts and not any(store.session_ids(*condition)):
            raise AahError("No session matches, so nothing was written.")
        people = naming(store, real=names)
        if output == "parquet":
            written = write_parquet(store, store.session_ids(*condition), out, people)
        elif output == "inspect":
            written = write_logs(store, *condition, out, people)
        elif output == "atif":
            written = write_trajectories(map(people.in_state, map(store.state, store.session_ids(*condition))), out)
        else:
            logs = map(store.events, store.session_ids(*condition))
            written = write_recordings(map(people.in_events, logs), out)
    say(f"Wrote {counted(written, 'recording' if output == 'jsonl' else 'session')} to {out}.")


@app.command("import")
def import_(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files or folders.")], db: Db = None
) -> None:
    """Import recordings, traces, a sheet of labels, or the files of a data set that `aah fetch` knows.

    Files are told apart by content. Importing one again changes nothing.
    """
    from aah_app.importing import import_paths

    if not any(path.exists() for path in paths):  # before a database is made for nothing
        raise AahError("\n".join(f"{path}: There is no such file or folder." for path in paths))
    with opened(db, create=True) as store:
        imported = import_paths(store, paths)
    say(*imported.summary())
    if imported.problems:
        raise AahError(f"{BadFile(imported.problems)}\nNothing was imported from what is named above.")


@app.command("replay")
def replay(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE]...", help="Recordings, or folders of them. By default, the bundled ones."),
    ] = None,
    verify: Annotated[
        bool, typer.Option("--verify", help="Recompute the noise and the scores, and name the first difference.")
    ] = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save one recording as a page that needs nothing else.")
    ] = None,
    names: RealNames = False,
    db: Annotated[Path | None, typer.Option("--db", hidden=True)] = None,
) -> None:
    """Show recordings. Needs no key, network, scenario file or database."""
    from aah_app.core.state import fold
    from aah_app.paths import bundled
    from aah_app.views.narration import narrate
    from aah_app.workbench.verify import first_difference, not_verified

    problems: list[Problem] = []
    recordings = _recordings(files or [bundled("recordings")], problems)
    if html:
        recordings = iter(saved := list(recordings))
        if len(saved) > 1:
            raise AahError(f"--html saves one recording, and these are {len(saved):,}.")
        if saved and html.exists() and html.samefile(saved[0].file):
            raise AahError(f"--html: {html} is the recording itself. Name another file.")
    for recording in recordings:
        state, damage = fold(recording.events), recording.damage
        problems += [damage.problem] if damage else []
        if verify and (difference := first_difference(recording)):
            problems.append(difference)
        elif verify and damage is None:
            remarks = "".join(f"; {remark}" for remark in not_verified(recording))
            say(f"{recording.file}: verified, {len(recording.events)} events{remarks}.")
        if html:
            from aah_app.store.pseudonyms import naming
            from aah_app.ui.replay_file import saved_page

            shown = naming(None, real=names).in_state(state)
            write_output("--html", html, saved_page(shown, damage.problem.cause if damage else "").encode())
            say(f"Wrote {html}.")
        elif not verify or (damage and damage.kind == "truncated"):
            told = narrate(state, whole=damage is None)
            say(*(f"{who:>12}  " + what.strip().replace("\n", "\n" + " " * 14) for who, what in told), "")
    if problems:
        raise BadFile(problems)


def _recordings(paths: list[Path], problems: list[Problem]) -> "Iterator[Recording]":
    from aah_app.store.recording_reader import read_recordings

    for path in paths:
        files = sorted(path.rglob("[!.]*.jsonl")) if path.is_dir() else [path]
        if not files:
            problems.append(Problem(path, "", "The folder holds no .jsonl file."))
        for file in files:
            try:
                yield from read_recordings(file)
            except BadFile as error:
                problems += error.problems


@app.command("bundle", hidden=True)
def bundle(
    session: str,
    out: Annotated[Path, typer.Option(metavar="FILE")],
    title: Annotated[str, typer.Option()],
    description: Annotated[str, typer.Option(help="What happens, and who or what the helper was.")],
    tag: Annotated[list[str] | None, typer.Option()] = None,
    db: Db = None,
) -> None:
    """For maintainers: write a session as one of the examples in recordings/."""
    from aah_app.store.bundled_recordings import Caption, as_example
    from aah_app.store.recordings import write_recording

    with opened(db) as store:
        events = store.state(session).events
    out.parent.mkdir(parents=True, exist_ok=True)
    write_recording(as_example(events, Caption(title, description), tag or ()), out)
    say(f"Wrote {out}.")
