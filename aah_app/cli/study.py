"""`aah study`."""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from aah_app import paths
from aah_app.cli.options import Db, flag, opened
from aah_app.cli.serve import AllowHttp, Host, NoBrowser, Port, PublicUrl, serve_app
from aah_app.core.errors import AahError
from aah_app.core.message_parts import printable

if TYPE_CHECKING:
    from aah_app.study.definition import Design
    from aah_app.study.records import Records

app = typer.Typer(name="study", help="Run a study with a team of annotators.", no_args_is_help=True)


File = Annotated[Path, typer.Argument(metavar="FILE", help="The study file.")]
Begun = Annotated[str, typer.Argument(metavar="STUDY", help="The study's id, or its file.")]
Name = Annotated[str, typer.Argument(metavar="NAME", help="An annotator.")]
Format = Annotated[Literal["table", "json"], typer.Option("--format", case_sensitive=False)]


def _design(file: Path, db: Path | None) -> "Design":
    from aah_app.models.registry import Models
    from aah_app.study.definition import load_design

    if not (db or paths.default_db()).exists():
        return load_design(file, Models())
    with opened(db, create=True) as store:
        return load_design(file, Models(), store)


@contextmanager
def _records(name: str, db: Path | None) -> Iterator["Records"]:
    from aah_app.reading.documents import Reader
    from aah_app.study.definition import read_study
    from aah_app.study.records import Records, study_ids

    with opened(db) as store:
        is_file = name not in study_ids(store) and Path(name).is_file()
        yield Records(store, read_study(Reader(Path(name)))[0].id if is_file else name)


@app.command("example")
def write_example(file: Annotated[Path, typer.Argument(metavar="FILE")] = Path("study.yaml")) -> None:
    """Write a study file that needs no key."""
    if file.exists():
        raise AahError(f"{file} exists already. Name another file.")
    file.write_bytes((paths.bundled("examples") / "study.yaml").read_bytes())
    print(f"Wrote {file}. `aah study plan {file}` shows who gets what, and `aah study serve {file}` begins it.")


@app.command("plan")
def show_plan(file: File, output: Format = "table", db: Db = None) -> None:
    """Show who would get which session. Nothing is run or saved."""
    from aah_app.cli.study_console import print_table
    from aah_app.study.plan import plan

    design = _design(file, db)
    rows = [{"annotator": name} | cell._asdict() for name, cell in plan(design)]
    if output == "json":
        print(json.dumps(rows, indent=2))
        return
    if not rows:
        print(f"It runs nothing. Stored sessions to add for grading: {len(design.to_grade):,}.")
        return
    print_table(rows, "annotator", "task", "model", "setting", "noise")
    loads = Counter(row["annotator"] for row in rows)
    fewest, most = min(loads[name] for name in design.annotators), max(loads.values())
    each = most if fewest == most else f"{fewest} or {most}"
    print(f"\n{len(rows)} sessions on {len(design.tasks)} tasks; {each} for each annotator.")
    if helpers := design.study.compare_with:
        print(f"The models' sessions also run without a person, with each of: {', '.join(helpers)}.")


@app.command("check")
def check(file: File, allow_http: AllowHttp = False, db: Db = None) -> None:
    """Try the plan, each model (one small request) and the tools."""
    from aah_app.cli.study_console import run_preflight

    run_preflight(_design(file, db), allow_http)


@app.command("serve")
def serve(
    file: File,
    port: Port = None,
    host: Host = "127.0.0.1",
    public_url: PublicUrl = None,
    no_browser: NoBrowser = False,
    no_check: Annotated[bool, typer.Option("--no-check", help="Begin without the preflight.")] = False,
    allow_http: AllowHttp = False,
    allow_effects: Annotated[bool, flag("allow_effects")] = False,
    db: Db = None,
) -> None:
    """Check and begin the study, or go on with it. Login is always required."""
    from aah_app.cli.study_console import note_newcomers, run_preflight
    from aah_app.study.preflight import objection_to
    from aah_app.study.records import Records, study_ids

    design = _design(file, db)
    if why := objection_to(design, allow_effects, allow_http):
        raise AahError(f"{file}: {why}")
    with opened(db, create=True) as store:
        if design.study.id in study_ids(store):
            note_newcomers(Records(store, design.study.id), design)
        elif not no_check:
            run_preflight(design, allow_http)
    serve_app(port, no_browser, design, host=host, public_url=public_url, allow_http=allow_http, db=db, study=file)


@app.command("invite")
def invite(
    name: Begun,
    annotators: Annotated[list[str] | None, typer.Argument(help="By default, all who have no link.")] = None,
    output: Format = "table",
    db: Db = None,
) -> None:
    """Print personal links. Each is shown once, and replaces that person's earlier link."""
    from aah_app.cli.study_console import print_table
    from aah_app.study import team

    with _records(name, db) as records, records.transaction():
        names = dict.fromkeys(map(records.active_name, annotators or team.uninvited(records)))
        rows = [{"annotator": each, "link": team.invite(records, each)} for each in names]
    if not rows:
        print("Everyone has a link. Name an annotator to replace theirs.", file=sys.stderr)
    if output == "json":
        print(json.dumps(rows, indent=2))
    elif rows:
        print_table(rows, "annotator", "link")


@app.command("status")
def status(name: Begun, output: Format = "table", db: Db = None) -> None:
    """Progress, agreement, and automatic help against people's."""
    from aah_app.cli.study_console import print_status
    from aah_app.study.progress import progress
    from aah_app.study.results import results

    with _records(name, db) as records:
        found = progress(records) | results(records)
    if output == "json":
        print(json.dumps(found, indent=2))
    else:
        print_status(found)


def _change(name: str, db: Path | None, change: str, *arguments: object) -> None:
    from aah_app.study import team

    with _records(name, db) as records:
        print(printable(getattr(team, change)(records, *arguments)))


@app.command("pause")
def pause(name: Begun, db: Db = None) -> None:
    """Hand out and start no more sessions."""
    _change(name, db, "set_paused", True)


@app.command("resume")
def resume(name: Begun, db: Db = None) -> None:
    """End a pause."""
    _change(name, db, "set_paused", False)


@app.command("add")
def add(name: Begun, annotator: Name, db: Db = None) -> None:
    """Add an annotator, who takes a share of the open sessions."""
    _change(name, db, "add", annotator)


@app.command("remove")
def remove(name: Begun, annotator: Name, db: Db = None) -> None:
    """Remove an annotator. Their finished work stays, and the rest is shared out."""
    _change(name, db, "remove", annotator)


@app.command("revoke")
def revoke(name: Begun, annotator: Name, db: Db = None) -> None:
    """End an annotator's link and logins."""
    _change(name, db, "revoke", annotator)


@app.command("reassign")
def reassign(
    name: Begun,
    annotator: Name,
    to: Annotated[str | None, typer.Option(metavar="NAME", help="By default, whoever has least to do.")] = None,
    task: Annotated[str | None, typer.Option(metavar="SCENARIO/TASK", help="Only this task's session.")] = None,
    db: Db = None,
) -> None:
    """Move an annotator's open sessions to people who are new to their tasks."""
    _change(name, db, "reassign", annotator, to, task)


@app.command("withdraw")
def withdraw(name: Begun, task: Annotated[str, typer.Argument(metavar="SCENARIO/TASK")], db: Db = None) -> None:
    """Give up a faulty task's open sessions."""
    _change(name, db, "withdraw", task)


@app.command("export")
def export_data(
    name: Begun, out: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder.")], db: Db = None
) -> None:
    """Write recordings, assignments, grades and results under pseudonyms."""
    from aah_app.study.export import export, mentions_warning

    with _records(name, db) as records:
        exported = export(records, out)
    print(f"Wrote {exported.recordings} recordings, assignments.csv, grades.csv and study.json to {out}.")
    if exported.mentions:
        print(mentions_warning(exported), file=sys.stderr)


@app.command("erase")
def erase_annotator(
    name: Begun,
    annotator: Name,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    db: Db = None,
) -> None:
    """Erase an annotator's contributions for good."""
    import asyncio

    from aah_app.study.dispatcher import exclusively
    from aah_app.study.erasure import erase, warning
    from aah_app.study.records import Records
    from aah_app.workbench.bench import Workbench

    with _records(name, db) as records:
        study_id, person = records.study.id, records.member(annotator)["name"]
        question, losses = warning(records, person)
    if not yes and not typer.confirm("\n".join(map(printable, [*losses, question]))):
        raise AahError("Nothing was erased.")

    async def run() -> str:
        async with Workbench(db) as bench:
            with exclusively(bench.store, "a study is being served from it. Erase on the Study page, or stop it."):
                return await erase(bench, Records(bench.store, study_id), person)

    print(asyncio.run(run()))
