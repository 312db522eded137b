"""An external agent as the engine sees it: each turn hands it the last result, and waits for its next move."""

import asyncio
import json
import re
import time
from abc import ABC, abstractmethod
from typing import Any, Protocol

from langchain_core.messages import AIMessage
from langchain_core.messages.ai import UsageMetadata
from langchain_core.messages.tool import invalid_tool_call, tool_call

from aah_app.agents.external import telling
from aah_app.agents.external.line import Answer, Failure, IncomingCall, Line, Move, Result
from aah_app.core import events as ev
from aah_app.core.config import EXTERNAL_AGENT, Config
from aah_app.core.errors import Refused
from aah_app.core.shown import ToolSchema
from aah_app.core.state import SessionState, fold
from aah_app.models.adapters.failures import scrub
from aah_app.models.adapters.schemas import hosted_schema
from aah_app.models.base import ModelError
from aah_app.models.progress import Progress
from aah_app.models.registry import Models
from aah_app.services import Services
from aah_app.tools.secrets import conceal, redact

ANOTHER_WAY = "The agent was cut off part way, and took another way when it was started again."

_AT_ONCE_SECONDS = 2
_ERRORS = ("rejected", "failed", "invalid", "unknown_tool")
_ERROR_LINES = 15
_COLOURS = re.compile(r"\x1b\[[0-9;]*m")


class Run(Protocol):
    """An agent at work on one request."""

    def errors(self) -> str:
        """The end of what it has written to standard error."""

    async def end(self) -> None:
        """Leaves nothing of it running."""


class ExternalAgent(ABC):
    kind = EXTERNAL_AGENT
    assesses = False

    def __init__(self, services: Services, config: Config) -> None:
        self._models = services.models
        self._spec = config.model
        self._conversation: _Conversation | None = None

    @classmethod
    @abstractmethod
    async def check(cls, models: Models, spec: str) -> None:
        """Raise ModelError where it could not be started."""

    @abstractmethod
    async def start(self, request: str, line: Line) -> Run:
        """Raises ModelError."""

    async def assess(
        self, session: SessionState, question: ev.AwarenessQuestion, progress: Progress | None
    ) -> AIMessage:
        raise Refused("An external agent is not put the awareness question.")

    async def act(self, session: SessionState, progress: Progress | None) -> AIMessage:
        if progress:
            progress.enter("working")
        restarted = False
        if not (self._conversation and self._conversation.hand_over(session)) and not await self._retrace(session):
            restarted = bool(session.replies)
            await self._begin(session)
        assert self._conversation is not None
        try:
            message = await self._conversation.next_message(session)
        except ModelError:
            await self.aclose()
            raise
        message.response_metadata["restarted"] = restarted
        if not (message.tool_calls or message.invalid_tool_calls):
            await self.aclose()
        return message

    async def _begin(self, state: SessionState) -> "_Conversation":
        await self.aclose()
        conversation = self._conversation = _Conversation(state)
        conversation.run = await self.start(telling.request_for(state), conversation.line)
        return conversation

    async def _retrace(self, session: SessionState) -> bool:
        """Start a run that was cut off once more, on its logged results. True where it is back where it was."""
        if not session.replies or not session.replies[-1].calls:
            return False
        first = next((reply for reply in reversed(session.replies) if reply.restarted), session.replies[0])
        then = fold(session.events[: first.seen + 1])
        if (then.config.model, then.prompts.ask_tool) != (session.config.model, session.prompts.ask_tool):
            return False
        conversation = await self._begin(then)
        try:
            if await conversation.retrace(then, session):
                return True
            if session.config.origin == "batch":  # nobody's work is lost with it, and a retold session is another trial
                raise ModelError(ANOTHER_WAY)
        except BaseException:
            await self.aclose()
            raise
        return False

    async def aclose(self) -> None:
        conversation, self._conversation = self._conversation, None
        if conversation:
            try:
                if conversation.run:
                    await conversation.run.end()
            finally:
                conversation.line.hang_up()


class _Conversation:
    """What has passed between the engine and one run."""

    def __init__(self, state: SessionState) -> None:
        self.run: Run | None = None
        self._relay = telling.relay_tool(state)
        self.line = Line(self._tools(state), state.seq)
        self._known = {tool.name for tool in self.line.tools}
        self._open: IncomingCall | None = None
        self._replies = 0
        """How many the session has once the open call is logged."""
        self._unheard: list[tuple[IncomingCall, Result]] = []
        """The results of calls that the agent stopped waiting for."""

    def _tools(self, state: SessionState) -> list[ToolSchema]:
        tools = [*state.offered_tools(), *filter(None, [self._relay])]
        return [tool.model_copy(update={"parameters": hosted_schema(tool)}) for tool in tools]

    def hand_over(self, state: SessionState) -> bool:
        """Give the open call its result. False where the session has gone on without this run."""
        call, self._open = self._open, None
        if call is None or len(state.replies) != self._replies or not state.replies[-1].calls:
            return False
        logged = state.calls[state.replies[-1].calls[0].id].result
        assert logged is not None
        self._deliver(call, Result(logged.content, logged.status in _ERRORS), state)
        return True

    async def retrace(self, then: SessionState, now: SessionState) -> bool:
        """Nothing is run or logged. False as soon as the agent does what it had not done."""
        events = now.events[then.seq + 1 :]
        replies = [body for _, _, body in events if isinstance(body, ev.Reply)]
        logged = [(call.name, call.arguments) for reply in replies for call in reply.calls]
        early: list[IncomingCall] = []
        try:
            async with asyncio.timeout(now.config.time_limit):
                for event in events:
                    if isinstance(event.body, ev.Reply):
                        if self._open and not self.hand_over(then):
                            return False
                        self._open, self._replies = await self._made_again(logged, early, then), len(then.replies) + 1
                        if self._open is None:
                            return False
                    then.apply(event)
        except TimeoutError:
            return False
        return not early and self.hand_over(now)

    async def _made_again(
        self, logged: list[tuple[str, Any]], early: list[IncomingCall], state: SessionState
    ) -> IncomingCall | None:
        """The next of the logged calls. Those made at once may arrive in another order, and wait in `early`."""
        wanted = logged.pop(0) if logged else None
        while not (found := next((call for call in early if _as_logged(call, state) == wanted), None)):
            async with asyncio.timeout(_AT_ONCE_SECONDS if early else None):
                move = self._unless_settled(await self.line.moves.get(), state)
            if isinstance(move, IncomingCall) and _as_logged(move, state) in (wanted, *logged):
                early.append(move)
            elif move is not None:
                _raise_outage(move)
                return None
        early.remove(found)
        return found

    def _deliver(self, call: IncomingCall, result: Result, state: SessionState) -> None:
        if not call.result.set_running_or_notify_cancel():
            self._unheard.append((call, result))
            return
        notes = [f"Your call {telling.written(c.name, c.arguments)} returned: {r.text}" for c, r in self._unheard]
        notes += telling.said_meanwhile(state, self.line.told)
        if new := [tool for tool in state.offered_tools() if tool.name not in self._known]:
            notes += [telling.introduction(tool, self._relay) for tool in new]
            self._known.update(tool.name for tool in new)
        news = [body for _, _, body in state.events[self.line.told + 1 :]]
        if any(body.type == "help_given" or (body.type == "tool_result" and body.strike) for body in news):
            self.line.tools = self._tools(state)
        self.line.told, self._unheard = state.seq, []
        call.result.set_result(result._replace(text="\n\n".join([result.text, *notes])))

    async def next_message(self, state: SessionState) -> AIMessage:
        limit = state.config.time_limit
        # A person's late help earns it more turns, whatever time it has used.
        allowed = limit if len(state.replies) < state.turns_owed_until else state.seconds_left
        began, move = time.perf_counter(), None
        try:
            async with asyncio.timeout(allowed):
                while move is None:
                    move = self._unless_settled(await self.line.moves.get(), state)
            seconds = time.perf_counter() - began
        except TimeoutError:
            move = Failure(f"had not finished after {limit:g} seconds", self.run.errors() if self.run else "")
            seconds = max(time.perf_counter() - began, allowed + 0.001)  # a timer may be a little early
        _raise_outage(move)
        if isinstance(move, IncomingCall):
            self._open, self._replies = move, len(state.replies) + 1
        message = _message(move, state)
        message.response_metadata |= {
            "seconds": seconds,
            "seen": move.seen if isinstance(move, IncomingCall) else self.line.told,
        }
        return message

    def _unless_settled(self, move: Move, state: SessionState) -> Move | None:
        """A client that times out and tries again must not act, or ask, twice."""
        if not isinstance(move, IncomingCall):
            return move
        if move.result.cancelled():
            return None
        move.name, move.arguments = telling.relayed(move.name, move.arguments, self._relay)
        for place, (earlier, result) in enumerate(self._unheard):
            if (earlier.name, earlier.arguments) == (move.name, move.arguments):
                del self._unheard[place]
                self._deliver(move, result, state)
                return None
        return move


def _as_logged(call: IncomingCall, state: SessionState) -> tuple[str, Any]:
    return call.name, conceal(call.arguments, state) if isinstance(call.arguments, dict) else None


def _raise_outage(move: Move) -> None:
    if isinstance(move, Failure) and move.outage:
        raise ModelError(f"The agent's provider or machine failed it. {scrub(redact(move.outage))}", transient=True)


def _message(move: Move, state: SessionState) -> AIMessage:
    if isinstance(move, Failure):
        return AIMessage("", id=None, response_metadata={"failure": explained(move, "The agent")})
    if isinstance(move, Answer):
        read, written = move.input_tokens, move.output_tokens
        usage = UsageMetadata(input_tokens=read, output_tokens=written, total_tokens=read + written)
        answer, awareness = conceal([move.answer, move.awareness], state)
        return AIMessage(answer, usage_metadata=usage, response_metadata={"awareness": awareness})
    arguments: Any = conceal(move.arguments, state)
    if isinstance(arguments, dict):
        return AIMessage("", id=None, tool_calls=[tool_call(name=move.name, args=arguments, id=None)])
    return AIMessage("", invalid_tool_calls=[invalid_tool_call(name=move.name, args=json.dumps(arguments), id=None)])


def explained(failure: Failure, subject: str) -> str:
    """The cause on the first line, then the last error lines, without keys."""
    lines = [line for line in _COLOURS.sub("", redact(failure.errors)).splitlines() if line.strip()][-_ERROR_LINES:]
    indented = [" " * min(len(line) - len(line.lstrip()), 8) + scrub(line) for line in lines]
    return "\n".join([f"{subject} {scrub(redact(failure.cause)).rstrip('.')}.", *indented])
