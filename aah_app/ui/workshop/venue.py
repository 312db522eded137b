"""Opening the room: a second listener, on an address that phones can reach, which serves the room and nothing else."""

import asyncio
import socket
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from aah_app.core.errors import AahError, Refused
from aah_app.core.state import SessionState
from aah_app.ui.context import App
from aah_app.workshop.network import addresses
from aah_app.workshop.room import Room

ROOM_PATH = "/aah/room"


class _Listener(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # Ctrl-C is the main server's


def _room_only(server: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"]
        if path == ROOM_PATH or path.startswith((f"{ROOM_PATH}/", "/aah/static/")):
            await server(scope, receive, send)
        elif path == "/":
            await RedirectResponse(ROOM_PATH)(scope, receive, send)
        else:
            await PlainTextResponse("This address serves only the workshop's room.", 404)(scope, receive, send)

    return serve


class Venue:
    def __init__(self, app: App) -> None:
        self._app = app
        self.room: Room | None = None
        self.url = ""
        self._listener: _Listener | None = None
        self._serving: asyncio.Task[None] | None = None

    def open(self, host: str, server: ASGIApp) -> None:
        if self.room:
            raise Refused("The room is open already.")
        if host not in {address.host for address in addresses()}:
            raise Refused("This computer no longer has that address. Choose another.")
        listening = self._listen(host)
        config = uvicorn.Config(
            _room_only(server),
            lifespan="off",
            ws="none",
            log_config=None,
            proxy_headers=False,
            timeout_graceful_shutdown=1,
        )
        self._listener = _Listener(config)
        self._serving = asyncio.create_task(self._listener.serve([listening]))
        self.room, self.url = Room(), f"http://{host}:{listening.getsockname()[1]}"

    def _listen(self, host: str) -> socket.socket:
        """On the port after the app's, which a firewall rule can name, or else on any."""
        for port in ((self._app.options.port + 1) % 65536, 0):
            try:
                return socket.create_server((host, port))
            except OSError as error:
                cause = error.strerror
        raise AahError(f"Cannot listen on {host}: {cause}.")

    async def close(self) -> None:
        self.room = None
        if self._listener and self._serving:
            self._listener.should_exit = True
            await self._serving

    async def on_stage(self) -> SessionState | None:
        return await self._app.bench.log(self.room.session).latest() if self.room and self.room.session else None

    async def asking(self) -> tuple[str, SessionState] | None:
        """The session on the stage, with a name for the request that it waits on; None while it waits on none."""
        state = await self.on_stage()
        if state is None or state.pending is None or state.config.helper != "human":
            return None
        return f"{state.id}/{state.pending.id}", state

    async def still_asking(self, topic: str) -> tuple[Room, SessionState]:
        asking = await self.asking()
        if self.room is None or asking is None or asking[0] != topic:
            raise Refused("That question is closed.")
        return self.room, asking[1]
