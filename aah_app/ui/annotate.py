"""The annotator's page and its routes. Each route of a session needs a claim on that session."""

import time
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Literal, NamedTuple

from fastapi import APIRouter, Depends
from fastapi.responses import Response

from aah_app.core import events as ev
from aah_app.core.config import HUMAN_AGENT
from aah_app.core.errors import NotFound
from aah_app.core.scenario import Json, Record
from aah_app.core.state import SessionState
from aah_app.engine import actions
from aah_app.engine.log import Decide
from aah_app.study import blind, claims, contributions
from aah_app.study.masking import ModelNames
from aah_app.study.records import Records
from aah_app.ui.access import Identity, allow, signed_out
from aah_app.ui.context import App
from aah_app.ui.login import ANNOTATORS_PAGE
from aah_app.ui.plain import plain_page
from aah_app.ui.responses import AsciiJson
from aah_app.ui.session_routes import CONTROLS, FinalForm, HelpForm, LeaveForm, RatingForm, ReopenForm, Seen, follow
from aah_app.views.activity import activity


class ConsentForm(Record):
    digest: str


class PauseForm(Record):
    action: Literal["pause", "resume"]


class FlagForm(Record):
    text: str
    end: bool = False


class GradeForm(Record):
    passed: bool
    reason: str = ""


class TurnForm(Record):
    seen: int
    text: str = ""
    tool: str | None = None
    arguments: Json = {}


class Annotator(NamedTuple):
    records: Records
    name: str


def _seconds_held(who: Annotator, session: str) -> float:
    """A question may have waited for days before they took it, which is not their time."""
    return float(time.time() - claims.held(*who, session, "work")["began"])


def router(app: App) -> APIRouter:
    routes = APIRouter(prefix=ANNOTATORS_PAGE)
    bench = app.bench

    async def at_work(identity: Annotated[Identity, Depends(allow("annotator"))]) -> Annotator:
        if app.dispatcher is None or app.dispatcher.records.study.id != identity.study:
            raise NotFound("Your study is not running just now. Ask the researcher when it goes on.")
        return Annotator(app.dispatcher.records, identity.name)

    annotator = Depends(at_work)

    def model_names() -> ModelNames:
        assert app.dispatcher is not None
        return app.dispatcher.model_names

    async def write(change: Callable[..., None], who: Annotator, *arguments: Any) -> Response:
        await bench.writer.submit(partial(change, *who, *arguments))
        return AsciiJson({})

    async def act(
        who: Annotator, session: str, decide: Decide, job: claims.Job | None = "work", ends: str | None = None
    ) -> Response:
        claims.held(*who, session, job)
        state = await bench.act(session, decide, partial(claims.holding, *who, session, job, ends))
        return AsciiJson({"seq": state.seq})

    def view(who: Annotator, state: SessionState, after: int) -> Json:
        if state.config.model == HUMAN_AGENT:
            return blind.seat_view(state, after)
        shown = blind.helper_view(model_names(), who.name, state, after)
        can_reopen = shown["can_reopen"] and not claims.why_closed(*who, state.id)
        allowed = {"can_reopen": can_reopen, "can_volunteer": who.records.study.unasked_help}
        return shown | allowed | {"activity": blind_activity(who, state)}

    def blind_activity(who: Annotator, state: SessionState) -> Json | None:
        claims.held(*who, state.id, "work")
        return activity(bench, state, mask=partial(model_names().hidden, state))

    @routes.get("", dependencies=[Depends(allow("annotator"))])
    async def page() -> Response:
        return plain_page("AAH study", "annotate", ["session", "panel", "annotate"])

    @routes.post("/logout", dependencies=[Depends(allow("annotator"))])
    def log_out() -> Response:
        return signed_out(app, "annotator")

    @routes.get("/desk")
    def desk(who: Annotator = annotator) -> Response:
        return AsciiJson(claims.desk(*who))

    @routes.post("/consent")
    async def consent(form: ConsentForm, who: Annotator = annotator) -> Response:
        return await write(claims.agree, who, form.digest)

    @routes.post("/next")
    async def claim_next(who: Annotator = annotator) -> Response:
        assert app.dispatcher is not None
        while fresh := await bench.writer.submit(partial(claims.claim_next, *who)):
            await app.dispatcher.begin_now(fresh)
        return AsciiJson({})

    @routes.get("/sessions/{session}/view")
    async def read(session: str, seen: Seen, who: Annotator = annotator) -> Response:
        claims.held(*who, session, "work")
        return AsciiJson(view(who, await bench.log(session).latest(), seen))

    @routes.get("/sessions/{session}/stream")
    async def stream(session: str, seen: Seen, who: Annotator = annotator) -> Response:
        claims.held(*who, session, "work")
        return follow(app, session, seen, partial(view, who), partial(blind_activity, who))

    @routes.post("/sessions/{session}/alive")
    async def alive(session: str, who: Annotator = annotator) -> Response:
        return await write(claims.renew, who, session)

    @routes.post("/sessions/{session}/release")
    async def release(session: str, who: Annotator = annotator) -> Response:
        return await write(claims.release, who, session)

    @routes.post("/sessions/{session}/help")
    async def give_help(session: str, form: HelpForm, who: Annotator = annotator) -> Response:
        since_claimed = _seconds_held(who, session)
        seconds = since_claimed if form.seconds is None else form.seconds
        given = ev.HelpGiven(**dict(form) | {"seconds": seconds}, by=who.name)
        return await act(who, session, partial(contributions.give_help, who.records.study, given))

    @routes.post("/sessions/{session}/leave")
    async def leave(session: str, form: LeaveForm, who: Annotator = annotator) -> Response:
        left = ev.Left(request=form.request, seconds=form.seconds or 0, by=who.name)
        return await act(who, session, partial(actions.leave, left))

    @routes.post("/sessions/{session}/final")
    async def take_as_final(session: str, form: FinalForm, who: Annotator = annotator) -> Response:
        return await act(who, session, partial(actions.take_as_final, form.request, who.name))

    @routes.post("/sessions/{session}/reopen")
    async def answer_final_reply(session: str, form: ReopenForm, who: Annotator = annotator) -> Response:
        given = ev.HelpGiven(action="answer", text=form.text, by=who.name, seconds=_seconds_held(who, session))
        decide = partial(contributions.answer_final_reply, given, form.turn)
        state = await bench.act(session, decide, partial(claims.reopening, *who, session))
        return AsciiJson({"seq": state.seq})

    @routes.post("/sessions/{session}/retry")
    async def retry_now(session: str, who: Annotator = annotator) -> Response:
        claims.held(*who, session, "work")
        await bench.retry_now(session)
        return AsciiJson({})

    @routes.post("/sessions/{session}/control")
    async def control(session: str, form: PauseForm, who: Annotator = annotator) -> Response:
        return await act(who, session, partial(CONTROLS[form.action], who.name))

    @routes.post("/sessions/{session}/rating")
    async def rate(session: str, form: RatingForm, who: Annotator = annotator) -> Response:
        return await act(who, session, partial(contributions.rate, ev.Rated(**dict(form), by=who.name)))

    @routes.post("/sessions/{session}/turn")
    async def take_turn(session: str, form: TurnForm, who: Annotator = annotator) -> Response:
        calls = [] if form.tool is None else [(form.tool, form.arguments)]
        return await act(who, session, partial(contributions.take_turn, who.name, form.text, calls, form.seen))

    @routes.post("/sessions/{session}/flag")
    async def flag(session: str, form: FlagForm, who: Annotator = annotator) -> Response:
        return await act(who, session, partial(contributions.flag, who.name, form.text, form.end), job=None)

    @routes.get("/sessions/{session}/grade")
    async def read_for_grading(session: str, who: Annotator = annotator) -> Response:
        claims.held(*who, session, "grade")
        state = await bench.log(session).latest()
        return AsciiJson(blind.grader_view(model_names(), state, who.records.study.graders_see_expected))

    @routes.post("/sessions/{session}/grade")
    async def grade(session: str, form: GradeForm, who: Annotator = annotator) -> Response:
        decide = partial(contributions.grade, who.name, form.passed, form.reason)
        return await act(who, session, decide, job="grade", ends="done")

    return routes
