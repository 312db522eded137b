"""`aah doctor`."""

import json
from contextlib import aclosing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from aah_app import paths
from aah_app.cli.options import Db, Format, opened
from aah_app.core.errors import AahError
from aah_app.core.message_parts import counted

if TYPE_CHECKING:
    from aah_app.models.checkup import Finding

app = typer.Typer()


@app.command()
def doctor(
    specs: Annotated[
        list[str] | None, typer.Argument(metavar="[SPEC]...", help="By default, the configured and default models.")
    ] = None,
    live: Annotated[bool, typer.Option("--live", help="Send each model one short request.")] = False,
    output: Format = "text",
    db: Db = None,
) -> None:
    """Say what is configured and what is wrong. Keys are never shown."""
    import asyncio
    import platform

    from aah_app.models.checkup import Finding

    findings = [Finding("Python", "ok", f"{platform.python_version()} on {platform.system()}"), _database(db)]
    findings += asyncio.run(_models(specs or [], live))
    problems = sum(finding.status == "problem" for finding in findings)
    if output == "json":
        print(json.dumps([finding._asdict() for finding in findings], indent=2))
    else:
        width = min(max(len(finding.subject) for finding in findings), 28)
        for subject, status, text in findings:
            mark = typer.style(f"{status:7}", fg={"ok": "green", "note": "yellow", "problem": "red"}[status])
            typer.echo(f"{mark}  {subject:{width}}  " + text.replace("\n", "\n" + " " * (width + 11)))
        if not live and any(finding.text.endswith("not tried") for finding in findings):
            print("\nAdd --live to send each model one short request.")
    if problems:
        raise AahError(f"found {counted(problems, 'problem')}.")


def _database(db: Path | None) -> "Finding":

    from aah_app.models.checkup import Finding

    path = (db or paths.default_db()).expanduser()
    if not path.exists():
        return Finding("Database", "note", f"{path} will be created by the first session")
    try:
        with opened(path, create=True) as store, store.transaction():
            [row] = store.query("SELECT count(*) AS sessions FROM sessions")
    except AahError as error:
        return Finding("Database", "problem", str(error))
    return Finding("Database", "ok", f"{path}, sessions: {row['sessions']:,}")


async def _models(specs: list[str], live: bool) -> list["Finding"]:
    from aah_app.models.checkup import Finding, examine, server_findings, settings_findings
    from aah_app.models.registry import Models
    from aah_app.models.settings import CONFIG_NAME, env_files

    try:
        models = Models()
    except AahError as error:
        return [Finding("Configuration", "problem", str(error))]
    if models.config_file:
        found = [Finding("Configuration", "ok", str(models.config_file))]
    else:
        found = [Finding("Configuration", "note", f"no {CONFIG_NAME} here or in {paths.data_dir()}; none is needed")]
    found += [Finding("Secrets", "ok", str(path)) for path in env_files()]
    found += settings_findings(models)
    names = list(dict.fromkeys(specs or [models.default(), *models.settings.models, "local"]))
    async with aclosing(models):
        found += [await examine(models, spec, live) for spec in names]
    return found + server_findings(models, names)
