"""The presenter's side of the room."""

from functools import lru_cache, partial

import segno
from fastapi import APIRouter, Depends, Request
from fastapi.responses import Response

from aah_app.core.scenario import Record
from aah_app.engine import actions
from aah_app.ui.access import allow
from aah_app.ui.context import App
from aah_app.ui.responses import AsciiJson
from aah_app.ui.workshop.venue import ROOM_PATH, Venue
from aah_app.workshop.network import addresses
from aah_app.workshop.suggestions import as_help


class OpenForm(Record):
    host: str


class StageForm(Record):
    session: str | None = None
    replacing: str | None = None


class ChoiceForm(Record):
    topic: str
    suggestion: int


@lru_cache(1)
def _qr_code(url: str) -> str:
    return str(segno.make(url).svg_data_uri(border=3, light="#fff", omitsize=True))


def router(app: App, venue: Venue) -> APIRouter:
    routes = APIRouter(prefix="/aah/stage", dependencies=[Depends(allow("researcher"))])

    @routes.post("/show")
    async def show(form: StageForm) -> Response:
        """Offer a session to the stage, and say how the room stands."""
        room = venue.room
        if room is None:
            hosts = [address._asdict() | {"loopback": address.is_loopback} for address in addresses()]
            return AsciiJson({"open": False, "addresses": hosts})
        room.show(form.session if form.session and app.bench.store.has(form.session) else None, form.replacing)
        topic, suggestions = None, []
        if asking := await venue.asking():
            topic, state = asking
            suggestions = [
                each | {"swaps": as_help(each["text"], state).action == "swap"}
                for each in room.ballot(topic).standing()
            ]
        return AsciiJson(
            {
                "open": True,
                "url": venue.url,
                "code": room.code,
                "qr": _qr_code(f"{venue.url}{ROOM_PATH}#{room.code}"),
                "members": len(room.members),
                "session": room.session,
                "topic": topic,
                "suggestions": suggestions,
            }
        )

    @routes.post("/leave")
    async def leave(form: StageForm) -> Response:
        if venue.room:
            venue.room.leave(form.session)
        return AsciiJson({})

    @routes.post("/open")
    async def open_room(form: OpenForm, request: Request) -> Response:
        venue.open(form.host, request.app)
        return AsciiJson({})

    @routes.post("/close")
    async def close_room() -> Response:
        await venue.close()
        return AsciiJson({})

    @routes.post("/remove")
    async def remove(form: ChoiceForm) -> Response:
        room, _ = await venue.still_asking(form.topic)
        room.ballot(form.topic).find(form.suggestion).removed = True
        return AsciiJson({})

    @routes.post("/send")
    async def send(form: ChoiceForm) -> Response:
        room, state = await venue.still_asking(form.topic)
        given = as_help(room.ballot(form.topic).find(form.suggestion).text, state)
        await app.bench.act(state.id, partial(actions.give_help, given))
        return AsciiJson({})

    return routes
