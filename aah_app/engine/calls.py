"""Settle one tool call: with a result, or with a request for help."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, Protocol

from aah_app.agents.external.telling import written
from aah_app.agents.guard import doubt
from aah_app.core import events as ev
from aah_app.core.config import EXTERNAL_AGENT, Config
from aah_app.core.prompts import DECLINED, guard_result, help_text
from aah_app.core.scenario import ASK_TOOL, Json, Scenario, ToolSpec
from aah_app.core.shown import ShownTool, hide_true_names
from aah_app.core.state import CallRecord, SessionState
from aah_app.core.trouble import BrokenTool
from aah_app.core.wait_tool import seconds_asked
from aah_app.engine.holding import UNKNOWN_OUTCOME, predates_an_answer, repeated_call
from aah_app.engine.log import Log
from aah_app.engine.strikes import exposed_to
from aah_app.faults import unknown_fault
from aah_app.faults.announced import UNAVAILABLE
from aah_app.faults.base import BrokenCall, Struck
from aah_app.models.base import ModelError
from aah_app.seams import FAULTS
from aah_app.tools.runner import Outcome, ToolRunner
from aah_app.tools.validate import argument_problems

Settled = ev.ToolResult | ev.HelpRequested
Source = tuple[Scenario, ToolSpec]

GRACE_SECONDS = 5
"""How long a stop waits for a running tool with outside effects."""

USER_SPOKE_UP = "Not run: the user has something to say first."
_UNREADABLE_CALL = "Error: your tool call could not be read. Write it again."


def next_request_id(state: SessionState) -> str:
    return f"r{len(state.requests) + 1}"


class Played(NamedTuple):
    content: str
    by: str
    usage: ev.Usage | None = None
    """None for a stored result, which costs nothing."""


class Player(Protocol):
    """Supplies the results of played tools."""

    async def result(self, config: Config, tool: ShownTool, arguments: Json) -> Played | None:
        """None where the annotator must play it."""

    async def remember(self, tool: ShownTool, arguments: Json, content: str, played_by: str) -> None: ...


class CallRunner:
    def __init__(self, find_scenario: Callable[[str], Scenario | None], runner: ToolRunner, played: Player) -> None:
        self._find_scenario = find_scenario
        self._runner = runner
        self._played = played

    async def prepare(self, state: SessionState) -> list[ev.Observed]:
        """Before any step. This and `settle` raise Unavailable where the session's environment cannot be made."""
        is_needless = state.task.case or not state.toolbox  # a data set's scenario is slow to look up, and has none
        scenario = None if is_needless else self._find_scenario(state.started.scenario)
        return await self._runner.prepare(state, scenario) if scenario else []

    async def observe(self, state: SessionState) -> list[ev.Observed]:
        scenario = self._find_scenario(state.started.scenario) if state.world.start else None
        return await self._runner.observe(state, scenario) if scenario else []

    async def settle(self, log: Log, record: CallRecord) -> list[ev.Body]:
        """What was observed, if anything, and then the result or the request."""
        found, state = await self._without_running(log.state, record), log.state
        *observed, settled = await self._expose(log, record, found) if isinstance(found, ShownTool) else [found]
        if not isinstance(settled, ev.ToolResult):
            return [*observed, settled]
        source = self._source(state, settled.tool or "") if settled.status == "ok" else None
        is_last = source is not None and source[1].ends_conversation
        has_changed = settled.changed_state or any(isinstance(seen, ev.Observed) and seen.result for seen in observed)
        if state.mistake_stands and (is_last or has_changed):
            # Nothing comes of the user's own mistake. An environment that is ahead of its log is rebuilt.
            return [_result(state, record, "not_run", USER_SPOKE_UP, source="engine")]
        return [*observed, settled.model_copy(update={"ends_conversation": True}) if is_last else settled]

    async def _without_running(self, state: SessionState, record: CallRecord) -> Settled | ShownTool:
        """The tool, where nothing stands in the way of running it."""
        call = record.call
        if settled := question_or_answer(state, record):
            return settled
        if record.request and record.help and record.help.action not in ("repair", "allow"):
            return await self._rescued(state, record, record.request, record.help)
        if held := _held_back(state, record):
            return _result(state, record, "not_run", held, source="engine")
        if not call.name and call.arguments is None:  # all that some servers tell of a malformed call
            return _result(state, record, "invalid", _UNREADABLE_CALL, source="engine")
        if state.is_wait(call):
            return _waited(state, record)
        slot = state.slot_shown_as(call.name)
        if slot is None or not slot.offered:
            offered = ", ".join(tool.name for tool in state.offered_tools()) or "none"
            text = f"Error: there is no tool '{call.name}'. Tools: {offered}."
            return ev.ToolResult(call_id=call.id, status="unknown_tool", content=text, source="engine")
        if call.arguments is None:
            return _result(state, record, "invalid", "Error: the arguments are not a JSON object.", source="engine")
        source = self._source(state, slot.tool.name)
        if problems := argument_problems(slot.tool, call.arguments, bool(source and source[1].checks_arguments)):
            return _result(state, record, "invalid", f"Error: {'; '.join(problems)}.", source="engine")
        if record.started:
            return _failure(state, record, slot.tool, "failed", UNKNOWN_OUTCOME)
        if record.request is None and (earlier := repeated_call(state, record)):
            return _repetition(state, record, slot.tool, earlier)
        if state.config.guard and _is_first_try(record) and (doubted := doubt(state, call)):
            fields = {"tool": slot.tool.name, "parameters": list(doubted.parameters)}
            return _request(state, record, "question", doubted.question, asked_by="guard", **fields)
        arguments = slot.tool.to_true(call.arguments)
        if slot.broken and not slot.broken.is_passing:
            status, text, changes, *_ = await self._strike(state, slot.tool, slot.broken, arguments)
            if changes:  # a pause would lose the change
                return _result(state, record, status, text, changes=changes)
            return _failure(state, record, slot.tool, status, text)
        return slot.tool

    def _source(self, state: SessionState, name: str) -> Source | None:
        """Code and endpoints come only from the operator's scenarios, never from the log."""
        scenario = self._find_scenario(state.started.scenario)
        spec = scenario.tool(name) if scenario else None
        return (scenario, spec) if scenario and spec else None

    async def _expose(self, log: Log, record: CallRecord, tool: ShownTool) -> list[ev.Body]:
        """Run the tool, through the passing fault that waits in it if there is one."""
        state, arguments = log.state, tool.to_true(record.call.arguments or {})
        broken, make = state.toolbox[tool.name].broken, partial(self._run, log, record, tool)
        if broken is None or state.mistake_stands:
            return await make(arguments)
        try_out, reads_only = None, False
        if source := self._source(state, tool.name):
            scenario, spec = source
            reads_only = spec.reads_only or bool(spec.http and spec.http.method == "GET")
            if not (spec.effects or self._runner.is_played(spec) or scenario.shares(spec)):
                try_out = partial(self._runner.try_out, scenario, spec, arguments)
        return await exposed_to(broken, state, record, tool, make, try_out, reads_only)

    async def _run(self, log: Log, record: CallRecord, tool: ShownTool, arguments: Json) -> list[ev.Body]:
        state = log.state
        source = self._source(state, tool.name)
        if source is None or self._runner.is_played(source[1]):
            return [await self._play(state, record, tool, arguments)]
        if tool.effects or source[1].effects:
            if state.mistake_stands:
                return [_result(state, record, "not_run", USER_SPOKE_UP, source="engine")]
            return await _finish_despite_cancel(self._call_once(log, record, tool, source, arguments))
        return await self._call(state, record, tool, source, arguments)

    async def _call_once(
        self, log: Log, record: CallRecord, tool: ShownTool, source: Source, arguments: Json
    ) -> list[ev.Body]:
        await log.append(lambda state: [] if state.ended else [ev.CallStarted(call_id=record.call.id)])
        if log.state.ended:
            return [_result(log.state, record, "not_run", "Not run: the session was stopped.", source="engine")]
        return await self._call(log.state, record, tool, source, arguments)

    async def _call(
        self, state: SessionState, record: CallRecord, tool: ShownTool, source: Source, arguments: Json
    ) -> list[ev.Body]:
        outcome, observed = await self._runner.run_in(state, *source, arguments, record.call.id)
        return [*observed, _settled_by(outcome, state, record, tool)]

    async def _play(self, state: SessionState, record: CallRecord, tool: ShownTool, arguments: Json) -> Settled:
        played = await self._played.result(state.config, tool, arguments)
        if played is None:
            return _request(state, record, "play", "This tool is played: type what it would return.", tool=tool.name)
        return _result(state, record, "ok", played.content, source="played", played_by=played.by, usage=played.usage)

    async def _strike(self, state: SessionState, tool: ShownTool, broken: BrokenTool, arguments: Json) -> Struck:
        if broken.message:
            return Struck("failed", hide_true_names(broken.message, tool, state.started.tools))
        if broken.fault not in FAULTS:
            raise ModelError(f"{unknown_fault(broken.fault)} Install the package that has it, and retry.")
        run, source = None, self._source(state, tool.name)
        if source and not source[1].effects and not self._runner.is_played(source[1]):
            run = partial(self._runner.try_out, *source, arguments, state)
        return await FAULTS[broken.fault]().strike(BrokenCall(state, tool, arguments, broken, run))

    async def _rescued(
        self, state: SessionState, record: CallRecord, request: ev.HelpRequested, given: ev.HelpGiven
    ) -> ev.ToolResult:
        if given.action == "stand_in" and request.kind == "play":
            result = _result(state, record, "ok", given.text, source="played", played_by=given.by or given.helper)
            tool = state.toolbox[request.tool or ""].tool
            await self._played.remember(tool, result.arguments or {}, result.content, result.played_by)
            return result
        if given.action == "stand_in":
            return _result(state, record, "ok", given.text, source="helper")
        if given.action == "swap":
            return _result(
                state, record, "failed", f"Error: this tool failed. {help_text(given, state)}", source="helper"
            )
        if request.kind == "play":
            return _result(state, record, "failed", UNAVAILABLE)
        if request.kind == "repeat":
            return _result(state, record, "not_run", request.text, source="engine")
        return _result(state, record, request.status or "failed", request.text)


def _settled_by(outcome: Outcome, state: SessionState, record: CallRecord, tool: ShownTool) -> Settled:
    if outcome.status == "ok":
        return _result(state, record, "ok", outcome.content, changes=outcome.changes, seconds=outcome.seconds)
    text = hide_true_names(outcome.content, tool, state.started.tools)
    if outcome.status == "rejected":
        return _result(state, record, "rejected", text, seconds=outcome.seconds)
    return _failure(state, record, tool, "failed", text, outcome.seconds)


async def _finish_despite_cancel(work: Coroutine[Any, Any, list[ev.Body]]) -> list[ev.Body]:
    """If cancelled, give the call a moment to end, since its outcome would otherwise stay unknown for good."""
    call, caller = asyncio.create_task(work), asyncio.current_task()
    assert caller is not None
    try:
        return await asyncio.shield(call)
    except asyncio.CancelledError:
        deadline = time.monotonic() + GRACE_SECONDS
        while not call.done() and (left := deadline - time.monotonic()) > 0:
            with suppress(asyncio.CancelledError):
                await asyncio.wait([call], timeout=left)
        if call.cancel():
            raise
        caller.cancel()  # it lands on the append of this result, which goes through regardless
        return call.result()


def question_or_answer(state: SessionState, record: CallRecord) -> Settled | None:
    """For a call that only carries words to or from the user."""
    if record.request and record.help and record.request.kind == "question":
        return _answered(state, record, record.request, record.help)
    if record.call.name == ASK_TOOL and state.prompts.ask_tool and not _held_back(state, record):
        return _question(state, record)
    return None


def _held_back(state: SessionState, record: CallRecord) -> str | None:
    if record.reply.stop == "length":
        return "Not run: the reply was cut short."
    if record.call.name == ASK_TOOL:
        return None
    earlier = (state.calls[call.id].request for call in record.reply.calls if call.id != record.call.id)
    is_external = state.config.agent == EXTERNAL_AGENT
    if any(request and request.kind == "question" for request in earlier) or (
        is_external and record.request is None and not record.started and predates_an_answer(state, record)
    ):
        return "Not run: this call was written before the user's reply. Make it again if it is still right."
    return None


def _is_first_try(record: CallRecord) -> bool:
    return record.request is None or record.request.kind == "repeat"


def _repetition(state: SessionState, record: CallRecord, tool: ShownTool, earlier: CallRecord) -> Settled:
    """Only a person who is shown both calls can let it run. No answer to another question does."""
    assert earlier.result is not None
    text = (
        f"Not run: {written(record.call.name, record.call.arguments)} may do the same thing twice. "
        f"{written(earlier.call.name, earlier.call.arguments)} was called earlier, and the result was: "
        f"{earlier.result.content}"
    )
    if state.config.helper == "human":
        return _request(state, record, "repeat", text, tool=tool.name)
    return _result(state, record, "not_run", text, source="engine")


def _waited(state: SessionState, record: CallRecord) -> ev.ToolResult:
    if (seconds := seconds_asked(record.call)) is None:
        return _result(state, record, "invalid", "Error: 'seconds' must be a number of 0 or more.", source="engine")
    return _result(state, record, "ok", f"{seconds:g} seconds have passed.", source="engine")


def _question(state: SessionState, record: CallRecord) -> Settled:
    question = (record.call.arguments or {}).get("question")
    if not isinstance(question, str) or not question.strip():
        return _result(state, record, "invalid", "Error: 'question' must be some text.", source="engine")
    return _request(state, record, "question", question, asked_by="model")


def _answered(state: SessionState, record: CallRecord, request: ev.HelpRequested, given: ev.HelpGiven) -> ev.ToolResult:
    text = help_text(given, state) or DECLINED
    if request.asked_by == "guard":
        return _result(state, record, "not_run", guard_result(request, text), source="helper")
    return _result(state, record, "ok", text, source="helper")


def _failure(
    state: SessionState, record: CallRecord, tool: ShownTool, status: ev.ResultStatus, text: str, seconds: float = 0
) -> Settled:
    broken = state.toolbox[tool.name].broken
    if state.config.pause_on_failure and not (broken and broken.left_to_agent):
        return _request(state, record, "failure", text, tool=tool.name, status=status)
    return _result(state, record, status, text, seconds=seconds)


def _request(state: SessionState, record: CallRecord, kind: ev.RequestKind, text: str, **more: Any) -> ev.HelpRequested:
    more.setdefault("asked_by", "engine")
    return ev.HelpRequested(id=next_request_id(state), kind=kind, text=text, call_id=record.call.id, **more)


def _result(
    session: SessionState, record: CallRecord, status: ev.ResultStatus, content: str, /, **more: Any
) -> ev.ToolResult:
    call = record.call
    if slot := session.slot_shown_as(call.name):
        more |= {
            "tool": slot.tool.name,
            "arguments": None if call.arguments is None else slot.tool.to_true(call.arguments),
        }
    return ev.ToolResult(call_id=call.id, status=status, content=content, **more)
