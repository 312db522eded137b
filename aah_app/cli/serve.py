"""`aah serve`."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from aah_app.cli.options import Db, Judge, opened

if TYPE_CHECKING:
    from aah_app.study.definition import Design

app = typer.Typer()

Port = Annotated[int | None, typer.Option(min=0, max=65535, help="By default, the first free one from 7860.")]
Host = Annotated[str, typer.Option(help="Any address beyond loopback turns login on.")]
PublicUrl = Annotated[
    str | None, typer.Option(metavar="URL", help="Where your reverse proxy serves the app. Turns login on.")
]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")]
AllowHttp = Annotated[bool, typer.Option("--allow-http", help="Really call imported tasks' web APIs.")]


@app.command("serve")
def serve(
    paths: Annotated[list[Path] | None, typer.Argument(help="Task files or folders, beside the bundled ones.")] = None,
    port: Port = None,
    host: Host = "127.0.0.1",
    public_url: PublicUrl = None,
    no_browser: NoBrowser = False,
    workshop: Annotated[bool, typer.Option("--workshop", help="Large type and the guided tour.")] = False,
    judge: Judge = None,
    player: Annotated[str | None, typer.Option(metavar="SPEC", help="Plays played tools in your place.")] = None,
    allow_http: AllowHttp = False,
    db: Db = None,
) -> None:
    """Open the app."""
    own = {"scenarios": paths or [], "judge": judge, "player": player, "workshop": workshop}
    serve_app(port, no_browser, None, host=host, public_url=public_url, allow_http=allow_http, db=db, **own)


def serve_app(port: int | None, no_browser: bool, design: "Design | None", **options: Any) -> None:
    from aah_app.ui import server
    from aah_app.ui.context import ServeOptions

    with suppress(KeyboardInterrupt):
        server.serve(ServeOptions(open_browser=not no_browser, **options), port, design)


@app.command("login")
def login(
    revoke: Annotated[bool, typer.Option("--revoke", help="First end every researcher's login and link.")] = False,
    db: Db = None,
) -> None:
    """Print a new link that logs the researcher in."""

    from aah_app.store import links

    with opened(db) as store:
        address = links.served_address(store)
        if revoke:
            links.revoke_links(store, "researcher")
        print(links.login_url(address, links.new_link(store, "researcher")))
