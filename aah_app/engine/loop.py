"""Advance a session until it ends or needs a person. Each step reads the folded state and returns new events."""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from langchain_core.messages import AIMessage

from aah_app.agents import agent_class
from aah_app.agents.base import Agent
from aah_app.core import events as ev
from aah_app.core.errors import Refused
from aah_app.core.state import SessionState
from aah_app.engine import awareness
from aah_app.engine.actions import give_help, leave
from aah_app.engine.calls import CallRunner, next_request_id
from aah_app.engine.log import Log
from aah_app.engine.replies import awareness_event, reply_event, reported_awareness
from aah_app.engine.routing import routed
from aah_app.models.base import ModelError
from aah_app.models.progress import Progress
from aah_app.models.text import total_usage
from aah_app.services import Services
from aah_app.tools.secrets import redact
from aah_app.tools.threads import Unavailable
from aah_app.users.policy import Policy
from aah_app.users.user import User


class Engine:
    def __init__(self, services: Services, calls: CallRunner) -> None:
        self._services = services
        self._calls = calls
        self._agents: WeakKeyDictionary[Log, Agent] = WeakKeyDictionary()
        self._living: dict[str, Any] = {}
        """By session, the agents that have to be closed. They outlast a wait, which a log does not."""
        self.progress: dict[str, Progress] = {}
        """By session, the requests under way that a page may watch."""
        self._asides: dict[str, asyncio.Task[AIMessage]] = {}

    async def advance(self, log: Log, policy: Policy | None = None) -> None:
        """`policy` takes the place of the one that the session's config names."""
        if log.state.format < ev.EVENT_FORMAT:
            await log.append(_upgrade)
        user = User(self._services, log.state.config, policy)
        is_person = log.state.config.helper == "human" and policy is None
        can_assess = True
        while True:
            state = log.state
            if events := routed(state):
                await log.append(partial(_if_unchanged, events, state.seq))
            elif state.status == "running":
                await self._take_step(log, user)
            elif state.status == "waiting" and state.pending and not is_person:
                await _ask_user(log, user, state.pending)
            elif can_assess and (question := awareness.due_aside(state)):
                can_assess = await self._assess_aside(log, question)
            else:
                return

    async def _assess_aside(self, log: Log, question: ev.AwarenessQuestion) -> bool:
        """A failure must not take the answer box away, so the question is then left for the next wait."""
        began = time.perf_counter()
        asking = self._asides[log.state.id] = asyncio.create_task(self._agent(log).assess(log.state, question, None))
        try:
            await asyncio.wait([asking])
        finally:
            self.call_off_aside(log.state.id)
        if asking.cancelled():
            return True
        try:
            message = asking.result()
        except ModelError:
            return False
        event = awareness_event(question, message, total_usage(message, seconds=time.perf_counter() - began))
        await log.append(lambda state: [] if question in state.awareness else [event])
        return True

    def call_off_aside(self, session: str) -> None:
        """So that a person's answer waits for no awareness question. That is put again at the next wait."""
        if asking := self._asides.pop(session, None):
            asking.cancel()

    async def _take_step(self, log: Log, user: User) -> None:
        position = _position(log.state)
        try:
            try:
                bodies = await self._step(log, user)
            except (ModelError, Unavailable) as error:
                bodies = [ev.Interrupted(message=redact(str(error)))]
            await log.append_or_keep(partial(_if_still_due, bodies, position), then=routed)
        finally:  # only once the reply is logged, or its text would blink out of the page
            self.progress.pop(log.state.id, None)

    async def _step(self, log: Log, user: User) -> list[ev.Body]:
        state = log.state
        if observed := await self._calls.prepare(state):
            return [*observed]
        if question := awareness.due_first(state):
            message, usage = await self._timed(state, partial(self._agent(log).assess, state, question))
            return [awareness_event(question, message, usage)]
        if record := state.open_call:
            return await self._calls.settle(log, record)
        if state.awaits_reading:
            return [await user.read(state, state.replies[-1].text)]
        if request_for_tool := _missing_tool_request(state):
            return [request_for_tool]
        seen = state.seq
        message, usage = await self._timed(state, partial(self._agent(log).act, state))
        reply = reply_event(message, usage, seen, taken_ids=state.calls)
        at_the_end = [] if reply.calls else await self._calls.observe(state)
        bodies: list[ev.Body] = [*at_the_end, *reported_awareness(message, state), reply]
        # A model's reading is a step of its own, so that its failure loses no reply.
        if reply.is_text and state.config.reads_text and user.reads_at_once:
            bodies.append(await user.read(state, reply.text))
        return bodies

    async def dismiss(self, session: str) -> None:
        """End the session's environment, and its agent if that is one that lives on between turns."""
        self._services.tools.release(session)
        if agent := self._living.pop(session, None):
            await agent.aclose()

    async def aclose(self) -> None:
        await asyncio.gather(*map(self.dismiss, list(self._living)))

    def _agent(self, log: Log) -> Agent:
        agent, config = self._agents.get(log) or self._living.get(log.state.id), log.state.config
        if agent is None:
            agent = agent_class(config.model, self._services.models)(self._services, config)
            if hasattr(agent, "aclose"):
                self._living[log.state.id] = agent
            else:
                self._agents[log] = agent
        return agent

    async def _timed(
        self, state: SessionState, turn: Callable[[Progress | None], Awaitable[AIMessage]]
    ) -> tuple[AIMessage, ev.Usage]:
        if state.config.origin != "batch":
            self.progress[state.id] = Progress()
        began = time.perf_counter()
        message = await turn(self.progress.get(state.id))
        # An adapter may report its own time, which leaves out back-off, queueing and loading.
        return message, total_usage(message, seconds=time.perf_counter() - began)


async def _ask_user(log: Log, user: User, request: ev.HelpRequested) -> None:
    try:
        reading, given = await user.help(log.state, request)
        before = [reading] if reading else []
        act = partial(leave, given) if isinstance(given, ev.Left) else partial(give_help, given)
        await log.append_or_keep(lambda state: [*before, *act(state)], then=routed)
    except (ModelError, Refused) as error:
        interrupted = ev.Interrupted(message=redact(f"The helper failed: {error}"))
        await log.append(lambda state: [interrupted] if state.pending == request else [])


def _upgrade(state: SessionState) -> list[ev.Body]:
    return [ev.Upgraded()] if state.format < ev.EVENT_FORMAT and not state.ended else []


def _if_unchanged(events: list[ev.Body], seq: int, state: SessionState) -> Sequence[ev.Body]:
    return events if state.seq == seq else []


def _position(state: SessionState) -> tuple[object, ...]:
    """Changes with each step that is logged."""
    call = state.open_call and state.open_call.call.id
    return len(state.awareness), len(state.replies), len(state.requests), call, state.awaits_reading


def _if_still_due(bodies: list[ev.Body], position: tuple[object, ...], state: SessionState) -> Sequence[ev.Body]:
    """The session may have been stopped meanwhile, or taken over by another process after a failed write."""
    return bodies if not state.ended and _position(state) == position else []


def _missing_tool_request(state: SessionState) -> ev.HelpRequested | None:
    """A removed tool is never called, so the pause for it comes once the calls before it have given its input."""
    if not state.config.pause_on_failure or state.task.case:  # in a benchmark, noticing the gap is the agent's task
        return None
    dealt_with = {request.tool for request in state.requests if request.kind == "missing"}
    dealt_with |= {given.tool for given in state.helps}
    for name, slot in state.toolbox.items():
        is_missing = slot.broken and not slot.offered and not slot.broken.left_to_agent
        if is_missing and name not in dealt_with and _is_next(name, state):
            text = "The task needs a tool that the agent does not have."
            return ev.HelpRequested(id=next_request_id(state), kind="missing", asked_by="engine", text=text, tool=name)
    return None


def _is_next(tool: str, state: SessionState) -> bool:
    path = [call.tool for call in state.task.calls]
    done = Counter(
        record.result.tool for record in state.calls.values() if record.result and record.result.status == "ok"
    )
    return tool not in path or Counter(path[: path.index(tool)]) <= done
