"""`aah fetch`."""

from pathlib import Path
from typing import Annotated

import typer

from aah_app.cli.options import Db
from aah_app.core.errors import WrongOption
from aah_app.core.message_parts import did_you_mean
from aah_app.seams import DATASETS

app = typer.Typer()


@app.command()
def fetch(
    name: Annotated[str, typer.Argument(help=f"The data set: {', '.join(DATASETS)}.")],
    to: Annotated[Path | None, typer.Option(metavar="DIR", help="By default, a folder in your data folder.")] = None,
    mirror: Annotated[
        str | None, typer.Option(metavar="URL", help="A server that stands in for https://github.com.")
    ] = None,
    db: Db = None,
) -> None:
    """Download a data set at a fixed commit, and import it."""
    from contextlib import closing

    from rich.console import Console
    from rich.progress import DownloadColumn, Progress, SpinnerColumn

    from aah_app import paths
    from aah_app.datasets import fetch as fetching
    from aah_app.datasets.importer import import_path
    from aah_app.store.sessions import Store

    if name not in DATASETS:
        raise WrongOption(f"'{name}' is not one of {', '.join(DATASETS)}.{did_you_mean(name, DATASETS)}")
    source, folder = DATASETS[name].download, to or paths.data_dir() / "papers" / name
    console = Console(stderr=True)
    columns = (SpinnerColumn(), f"Downloading {source.repository}", DownloadColumn())
    with closing(Store(db)) as store:
        with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bars:
            bar = bars.add_task("", total=None)
            new = fetching.fetch(source, folder, mirror or fetching.GITHUB, lambda size: bars.advance(bar, size))
        typer.echo(f"{source.repository} at {source.commit[:7]} is {'now' if new else 'already'} in {folder}.")
        typer.echo("\n".join([source.terms, *import_path(store, folder)]))
