"""The routes behind the session panel: a stream of views, and a POST for each thing that a helper can do."""

from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Header
from fastapi.responses import Response
from pydantic import FiniteFloat

from aah_app.core import events as ev
from aah_app.core.config import Config
from aah_app.core.errors import NotFound, Refused
from aah_app.core.people import RESEARCHER
from aah_app.core.scenario import Fault, Json, Record
from aah_app.core.state import SessionState
from aah_app.engine import actions
from aah_app.engine.log import Decide
from aah_app.ui.access import allow
from aah_app.ui.context import App
from aah_app.ui.responses import AsciiJson, event_stream
from aah_app.views.activity import activity
from aah_app.views.session import live_view
from aah_app.workbench import forks

CONTROLS = {"pause": actions.pause, "resume": actions.resume, "stop": actions.stop}

# How soon a stream notices what another process has logged. This process's own events arrive at once.
_POLL_SECONDS = 1.0
# How soon it passes on what a model is writing.
_POLL_RUNNING_SECONDS = 0.15


class HelpForm(Record):
    action: ev.Action
    request: str | None = None
    text: str = ""
    tool: str | None = None
    substitute: str | None = None
    fault: Fault | None = None
    appropriate: bool | None = None
    seconds: FiniteFloat | None = None
    line: int | None = None


class LeaveForm(Record):
    request: str
    seconds: FiniteFloat | None = None


class FinalForm(Record):
    request: str


class ReopenForm(Record):
    text: str
    turn: int
    """The number of replies that the sender saw."""


class HintForm(Record):
    text: str


class ControlForm(Record):
    action: Literal["pause", "resume", "stop"]


class RatingForm(Record):
    request: str
    appropriate: bool


class GradeForm(Record):
    passed: bool | None
    """Null withdraws the sender's grade."""
    reason: str = ""


async def _last_seen(after: int = -1, last_event_id: Annotated[int | None, Header()] = None) -> int:
    return max(-1, after if last_event_id is None else last_event_id)


Seen = Annotated[int, Depends(_last_seen)]


def follow(
    app: App,
    session: str,
    seen: int,
    view: Callable[[SessionState, int], Json],
    watched: Callable[[SessionState], object],
) -> Response:
    """A view whenever the log grows or `watched` changes. The stream ends where `watched` refuses."""
    log = app.bench.log(session)
    if log.state.config.origin != "batch":
        app.bench.run_in_background(log)

    async def messages(seen: int) -> AsyncIterator[str]:
        yield "retry: 500\n\n"
        shown: object = None
        with suppress(NotFound, Refused):
            while not app.closing:
                state = await log.latest()
                if (current := (state.seq, watched(state))) != shown:
                    message = f"id: {state.seq}\ndata: {ev.to_json(view(state, seen))}\n\n"
                    shown, seen = current, state.seq
                    yield message
                await log.wait_for_more(seen, _POLL_RUNNING_SECONDS if state.status == "running" else _POLL_SECONDS)

    return event_stream(messages(seen))


def router(app: App) -> APIRouter:
    routes = APIRouter(prefix="/aah/sessions/{session}", dependencies=[Depends(allow("researcher"))])
    bench = app.bench

    def view(state: SessionState, after: int) -> Json:
        shown = live_view(state, after) | {"activity": activity(bench, state)}
        return shown | {"can_reopen": False} if state.config.study else shown

    async def act(session: str, decide_as: Callable[[str], Decide]) -> Response:
        state = await bench.act(session, lambda state: decide_as(_acting_as(state.config))(state))
        return AsciiJson({"seq": state.seq})

    @routes.get("/view")
    async def read(session: str, seen: Seen) -> Response:
        return AsciiJson(view(await bench.log(session).latest(), seen))

    @routes.get("/stream")
    async def stream(session: str, seen: Seen) -> Response:
        return follow(app, session, seen, view, partial(activity, bench))

    @routes.post("/help")
    async def give_help(session: str, form: HelpForm) -> Response:
        return await act(session, lambda by: partial(actions.give_help, ev.HelpGiven(**dict(form), by=by)))

    @routes.post("/leave")
    async def leave(session: str, form: LeaveForm) -> Response:
        return await act(session, lambda by: partial(actions.leave, ev.Left(**dict(form), by=by)))

    @routes.post("/final")
    async def take_as_final(session: str, form: FinalForm) -> Response:
        return await act(session, lambda by: partial(actions.take_as_final, form.request, by))

    @routes.post("/reopen")
    async def answer_final_reply(session: str, form: ReopenForm) -> Response:
        if bench.log(session).state.config.study:  # it would void grades that the study still counts
            raise Refused("In a study only its annotator can answer a final reply. Fork the session instead.")
        answer = partial(ev.HelpGiven, action="answer", text=form.text)
        return await act(session, lambda by: partial(actions.answer_final_reply, answer(by=by), form.turn))

    @routes.post("/hint")
    async def go_on_with_hint(session: str, form: HintForm) -> Response:
        """A fork, so that the outcome without the hint stays in the rates."""
        if not form.text.strip():
            raise Refused("Type something first.")
        state = await bench.log(session).latest()
        hint, by = forks.Change("answer", form.text), _acting_as(state.config)
        log = await forks.fork(bench, session, state.seq, hint, by, judge=app.options.judge, player=app.options.player)
        bench.run_in_background(log)
        return AsciiJson({"session": log.state.id})

    @routes.post("/retry")
    async def retry_now(session: str) -> Response:
        await bench.retry_now(session)
        return AsciiJson({})

    @routes.post("/control")
    async def control(session: str, form: ControlForm) -> Response:
        return await act(session, lambda by: partial(CONTROLS[form.action], by))

    @routes.post("/rating")
    async def rate(session: str, form: RatingForm) -> Response:
        return await act(session, lambda by: partial(actions.rate, ev.Rated(**dict(form), by=by)))

    @routes.post("/grade")
    async def grade(session: str, form: GradeForm) -> Response:
        verdict = partial(ev.Verdict, source="human", passed=form.passed, reason=form.reason)
        return await act(session, lambda by: partial(actions.grade, verdict(by=by)))

    return routes


def _acting_as(config: Config) -> str:
    if config.study:
        return RESEARCHER
    return config.helper_name if config.helper == "human" else ""
