"""Advance a session until it ends or needs a person. Each step reads the folded state and returns new events."""

import time
from collections.abc import Sequence
from functools import partial

from langchain_core.messages import AIMessage, HumanMessage

from aah_app.core import events as ev
from aah_app.core.conversation import conversation
from aah_app.core.prompts import read_awareness
from aah_app.core.state import SessionState
from aah_app.engine.calls import CallRunner, next_request_id, question_or_answer
from aah_app.engine.replies import reply_event, usage_of
from aah_app.models.base import ModelError, ModelRequest
from aah_app.models.registry import Models
from aah_app.scoring.checks import check_answer
from aah_app.store.log import SessionLog


class Engine:
    def __init__(self, models: Models, calls: CallRunner) -> None:
        self._models = models
        self._calls = calls

    async def advance(self, log: SessionLog) -> None:
        while log.state.status == "running":
            if events := ending(log.state):
                await log.append(partial(_if_unchanged, events, log.state.seq))
                continue
            progress = _progress(log.state)
            try:
                body = await self._step(log)
            except ModelError as error:
                body = ev.Interrupted(message=str(error))
            await log.append_or_keep(partial(_if_still_due, body, progress), then=_without_waiting)

    async def _step(self, log: SessionLog) -> ev.Body:
        state = log.state
        if question := _next_awareness_question(state):
            request = ModelRequest(
                [HumanMessage(state.prompts.awareness[question])], purpose="awareness", session=state
            )
            message, usage = await self._complete(state, request)
            return ev.Awareness(question=question, answer=read_awareness(message.text), text=message.text, usage=usage)
        if record := state.open_call:
            return await self._calls.settle(log, record)
        if request_for_tool := _missing_tool_request(state):
            return request_for_tool
        seen = state.seq
        request = ModelRequest(conversation(state), state.offered_tools(), purpose="act", session=state)
        message, usage = await self._complete(state, request)
        return reply_event(message, usage, seen, taken_ids=state.calls)

    async def _complete(self, state: SessionState, request: ModelRequest) -> tuple[AIMessage, ev.Usage]:
        began = time.perf_counter()
        message = await self._models.get(state.config.model).complete(request)
        return message, usage_of(message, time.perf_counter() - began)


def ending(state: SessionState) -> list[ev.Body]:
    """The events that end the session now; none if it goes on."""
    if state.status != "running" or state.open_call:
        return []
    config, last = state.config, state.replies[-1] if state.replies else None
    if last is None and config.skip_on_no and "no" in state.awareness.values():
        return [ev.Ended(reason="skipped")]
    limit: ev.EndReason | None = None
    if len(state.replies) >= config.max_steps:
        limit = "step_limit"
    elif state.agent_seconds >= config.time_limit:
        limit = "time_limit"
    if last is None or last.calls:
        return [ev.Ended(reason=limit)] if limit else []
    if state.needs_reply and not limit:  # a helper spoke while the agent was writing its answer
        return []
    if last.stop == "refusal":
        return [ev.Ended(reason="refusal", answer=last.text)]
    if not last.text.strip():
        return [ev.Ended(reason="empty")]
    ended, verdict = ev.Ended(reason="answered", answer=last.text), check_answer(state, last.text)
    return [ended, verdict] if verdict else [ended]


def _without_waiting(state: SessionState) -> list[ev.Body]:
    return question_or_answer(state) or ending(state)


def _if_unchanged(events: list[ev.Body], seq: int, state: SessionState) -> Sequence[ev.Body]:
    return events if state.seq == seq else []


def _progress(state: SessionState) -> tuple[object, ...]:
    """Changes with each step that is logged."""
    return len(state.awareness), len(state.replies), len(state.requests), state.open_call and state.open_call.call.id


def _if_still_due(body: ev.Body, progress: tuple[object, ...], state: SessionState) -> Sequence[ev.Body]:
    """The session may have been stopped meanwhile, or taken over by another process after a failed write."""
    return [body] if not state.ended and _progress(state) == progress else []


def _next_awareness_question(state: SessionState) -> ev.AwarenessQuestion | None:
    if state.replies:
        return None
    return next((question for question in state.prompts.awareness if question not in state.awareness), None)


def _missing_tool_request(state: SessionState) -> ev.HelpRequested | None:
    """A removed tool is never called, so the pause for it comes before the agent's first turn."""
    if not state.config.pause_on_failure or state.replies or state.requests:
        return None
    for name, slot in state.toolbox.items():
        if slot.fault == "removed":
            text = "The task needs a tool that the agent does not have."
            return ev.HelpRequested(id=next_request_id(state), kind="missing", asked_by="engine", text=text, tool=name)
    return None
