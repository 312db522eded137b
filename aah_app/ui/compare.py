"""The page that puts two sessions side by side. `static/compare.js` draws it."""

from fastapi import APIRouter, Depends
from fastapi.responses import Response

from aah_app.ui import layout
from aah_app.ui.access import allow
from aah_app.ui.context import App
from aah_app.ui.responses import AsciiJson
from aah_app.views.side_by_side import compare


def build(_: App) -> None:
    layout.panel("compare")


def router(app: App) -> APIRouter:
    routes = APIRouter(prefix="/aah/compare", dependencies=[Depends(allow("researcher"))])

    @routes.get("/sessions")
    def sessions(a: str, b: str) -> Response:
        return AsciiJson(compare(app.bench.store.state(a), app.bench.store.state(b)))

    return routes
