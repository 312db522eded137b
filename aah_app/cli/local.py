"""`aah download`."""

from pathlib import Path
from typing import Annotated

import typer

from aah_app.core.errors import AahError

app = typer.Typer()


@app.command()
def download(
    spec: Annotated[
        str, typer.Argument(metavar="[SPEC]", help="local, local:REPO_OR_PATH, or a name from aah.toml.")
    ] = "local",
) -> None:
    """Fetch and convert a local model now, so that it works offline later."""
    from aah_app.models.local.sources import DEFAULT_REPOSITORY
    from aah_app.models.registry import Models

    parsed = Models().resolve(spec)
    if parsed.kind != "local":
        raise AahError(f"'{spec}' has nothing to download. Name local or local:REPO_OR_PATH.")
    gguf = download_with_progress(parsed.target or DEFAULT_REPOSITORY)
    typer.echo(f"Ready, and needs no network from now on: {gguf} ({gguf.stat().st_size / 1e9:.2f} GB)")


def download_with_progress(source: str | None) -> Path:
    """Prepare a local model, with a progress bar on standard error where there is work to do."""
    from rich.console import Console
    from rich.console import Group as Rows
    from rich.live import Live
    from rich.progress_bar import ProgressBar
    from rich.text import Text

    from aah_app.models.local import prepare, readiness
    from aah_app.models.local.sources import locate

    if locate(source).gguf.exists():
        return prepare(source)

    def stage() -> Rows:
        now = readiness(source)
        return Rows(Text(now.text), ProgressBar(total=1, completed=now.fraction or 0, width=60))

    console = Console(stderr=True)
    console.print(Text(readiness(source).text))
    with Live(console=console, get_renderable=stage, transient=True):
        return prepare(source)
