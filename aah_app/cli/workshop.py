"""`aah prepare`."""

from typing import Annotated

import typer

from aah_app.cli.options import Db, opened

app = typer.Typer()


@app.command("prepare")
def prepare(
    model: Annotated[str, typer.Option(metavar="SPEC", help="The model that the talk will use.")] = "local",
    db: Db = None,
) -> None:
    """Download and check all that a workshop needs, so that the talk needs no network."""
    import asyncio

    from aah_app.cli.local import download_with_progress
    from aah_app.importing import load_bundled
    from aah_app.models.base import ModelError
    from aah_app.models.local import readiness
    from aah_app.models.local.sources import DEFAULT_REPOSITORY
    from aah_app.models.registry import Models
    from aah_app.workshop import rehearsal

    def done(what: str, how: str) -> None:
        typer.echo(f"ok  {what}: {how}")

    spec = Models().resolve(model)
    with opened(db, create=True) as store:
        load_bundled(store)
    done("Database", str(store.path))
    done("Recordings", rehearsal.check_recordings())
    done("Tasks", asyncio.run(rehearsal.check_tasks()))
    if spec.kind == "local":
        try:
            done("Download", str(download_with_progress(spec.target or DEFAULT_REPOSITORY)))
        except ModelError as error:
            if not (instead := readiness(spec.target or None)).ready:
                raise
            done("Download", f"{instead.text} It runs in place of the default model. {error}")
    done("Model", asyncio.run(rehearsal.check_model(model)))
    done("Room", rehearsal.check_room())
    needs_network = spec.kind in ("openai", "anthropic", "compatible")
    typer.echo(f"Ready. {'Only that model needs a' if needs_network else 'The talk needs no'} network.")
    typer.echo("Start with `python launch.py --workshop`, or `aah serve --workshop`.")
