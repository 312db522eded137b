"""What the live page shows around the open session."""

from fastapi import APIRouter, Depends
from fastapi.responses import Response

from aah_app.core.scenario import Record
from aah_app.models.preparation import preparation_of, prepare_in_background
from aah_app.ui.access import allow
from aah_app.ui.context import App
from aah_app.ui.live.overview import open_sessions, running_rates
from aah_app.ui.responses import AsciiJson


class DownloadForm(Record):
    model: str


def router(app: App) -> APIRouter:
    routes = APIRouter(prefix="/aah/live", dependencies=[Depends(allow("researcher"))])
    store, models = app.bench.store, app.bench.models

    @routes.get("/overview")
    def overview(model: str = "", session: str = "") -> Response:
        return AsciiJson(
            {
                "open": open_sessions(store),
                "rates": running_rates(store, store.state(session).config) if store.has(session) else None,
                "preparation": preparation_of(models, model) if model else None,
            }
        )

    @routes.post("/download")
    def download(form: DownloadForm) -> Response:
        prepare_in_background(models, form.model)
        return AsciiJson({})

    return routes
