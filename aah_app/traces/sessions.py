"""A trace as the events that AAH would have logged."""

import hashlib
import json
from typing import Any

from aah_app.core import events as ev
from aah_app.core.config import STEPS_FOR_A_GOAL, Config
from aah_app.core.matching import leaves, readable
from aah_app.core.origins import TRACE
from aah_app.core.scenario import ASK_TOOL, Json, Task
from aah_app.core.shown import ShownTool, ToolSchema
from aah_app.core.state import SessionState, fold
from aah_app.engine.calls import next_request_id
from aah_app.engine.routing import ending, passed_on
from aah_app.language.rules import read_by_rules
from aah_app.scoring.grading import grade
from aah_app.traces.keys import without_keys
from aah_app.traces.messages import add_message
from aah_app.traces.signs import reads_as_error
from aah_app.traces.trace import Message, Trace, Unread
from aah_app.users.situation import situation_of

USER = "recorded"
"""The kind of helper: a trace does not say whether its user was a person."""
NO_RESULT = "(The trace holds no result of this call.)"

_TYPES = {bool: "boolean", int: "number", float: "number", str: "string", list: "array", dict: "object"}


def session_id(trace: Trace, copy: int = 0) -> str:
    """Of its content, so that another file or name adds nothing. `copy` counts its equals earlier in the file."""
    said = [(m.role, m.text, [(call.name, call.arguments, call.raw) for call in m.calls]) for m in trace.messages]
    identity = json.dumps(
        [trace.model, list(filter(None, trace.ids)), trace.task, trace.repeat, copy, said], sort_keys=True
    )
    return f"tr{hashlib.sha256(identity.encode()).hexdigest()[:14]}"


def session_of(trace: Trace, session: str, unread: Unread) -> SessionState:
    messages = _turns(trace.messages)
    opens = bool(messages) and messages[0].role == "user"
    at = next((message.at for message in trace.messages if message.at), 0)
    log = _Log(_started(trace, messages, session, opens), at)
    for message in messages[opens:]:
        log.at = max(log.at, message.at)
        if message.role == "tool":
            if not log.tool_returns(message):
                unread.add("results of no recorded call", trace.place)
            continue
        for _ in range(log.close_calls()):
            unread.add("calls without a result", trace.place)
        if message.role == "user":
            log.user_says(message.text)
        else:
            log.agent_replies(message)
    for _ in range(log.close_calls()):
        unread.add("calls without a result", trace.place)
    for kind in (kind for message in trace.messages for kind in message.omitted):
        unread.add(f"parts that are not text ({kind})", trace.place)
    log.finish(trace.verdict)
    return log.state


def _turns(messages: list[Message]) -> list[Message]:
    """Without the system's, and with one message for all that the agent wrote in a turn."""
    turns: list[Message] = []
    for message in messages:
        if message.role != "system" and (message.role != "user" or message.text.strip()):
            add_message(turns, message)
    return turns


def _started(trace: Trace, messages: list[Message], session: str, opens: bool) -> ev.Started:
    system = "\n\n".join(dict.fromkeys(m.text for m in trace.messages if m.role == "system" and m.text))
    said = [message.text for message in messages if message.role == "user"]
    task = Task(
        id=trace.task or session,
        query=said[0] if opens else "",
        policy=system,
        goal="\n\n".join(said) or "(The trace holds no request.)",  # so that the user may speak at any turn
    )
    config = Config(
        model=trace.model or "unknown",
        repeat=trace.repeat,
        helper=USER,
        awareness=False,
        max_steps=max(STEPS_FOR_A_GOAL, len(messages) + 1),
        time_limit=1e9,
        origin=TRACE,
    )
    started = ev.Started(
        session=session,
        config=config,
        scenario=trace.scenario,
        task=task,
        tools=[ShownTool(name=tool.name, parameters=tool.parameters, shown=tool) for tool in _tools(trace)],
        prompts=ev.Prompts(system=system),
        credit=f"Imported from a trace ({trace.format}).",
        source={"ids": list(dict.fromkeys(filter(None, trace.ids)))},
    )
    return _clean(started)


def _tools(trace: Trace) -> list[ToolSchema]:
    """One that the trace does not define gets the parameters with which it was called."""
    tools = {tool.name: tool for tool in trace.tools if _is_usable(tool.parameters)}
    descriptions = {tool.name: tool.description for tool in trace.tools}
    seen: dict[str, Json] = {name: {} for name in descriptions if name not in tools}
    for call in (call for message in trace.messages for call in message.calls if call.name not in tools):
        properties = seen.setdefault(call.name, {})
        for name, value in (call.arguments or {}).items():
            schema = {"type": _TYPES[type(value)]} if type(value) in _TYPES else {}
            properties[name] = schema if properties.get(name, schema) == schema else {}
    for name, properties in seen.items():
        parameters = {"type": "object", "properties": properties}
        tools[name] = ToolSchema(name=name, description=descriptions.get(name, ""), parameters=parameters)
    return [tool for tool in tools.values() if tool.name != ASK_TOOL]


def _is_usable(schema: Json) -> bool:
    properties, required = schema.get("properties", {}), schema.get("required", [])
    return bool(schema) and isinstance(properties, dict) and isinstance(required, list)


def _clean(body: Any) -> Any:
    written = body.model_dump()
    hidden = without_keys(written)
    return body if hidden == written else ev.parse_body(hidden)


class _Log:
    def __init__(self, started: ev.Started, at: float) -> None:
        self.state, self.at = fold([ev.Event(0, at, started)]), at
        self._open: list[tuple[str, ev.ToolCall]] = []
        """The calls that await a result, each with its id in the trace."""

    def user_says(self, text: str) -> None:
        if self.state.query:  # what follows a greeting is the request, and no answer
            self._add(*passed_on(self.state))
        request = self.state.pending
        said: Json = {"text": without_keys(text), "request": request and request.id, "helper": USER}
        is_answer = request is not None and request.kind == "question"
        self._add(ev.HelpGiven(action="answer", asked_for=True, **said) if is_answer else ev.Said(**said))

    def agent_replies(self, message: Message) -> None:
        """Its calls get ids of their own, since a trace may have none, or use one twice."""
        numbered = enumerate(message.calls, len(self.state.calls) + 1)
        calls = [call.model_copy(update={"id": f"call_{number}"}) for number, call in numbered]
        written = {"text": message.text, "reasoning": message.reasoning, "usage": message.usage}
        reply = _clean(ev.Reply(seen=self.state.seq, calls=calls, stop=message.stop, **written))
        self._open = [(theirs.id, ours) for theirs, ours in zip(message.calls, reply.calls, strict=True)]
        self._add(reply)
        if reply.is_text:
            self._add(read_by_rules("kind", reply.text, situation_of(self.state)))

    def tool_returns(self, result: Message) -> bool:
        """False where no call awaits it."""
        by_id = [pair for pair in self._open if result.call_id and pair[0] == result.call_id]
        unnamed = [pair for pair in self._open if not (result.call_id and pair[0])]
        fitting = by_id or [pair for pair in unnamed if pair[1].name == result.tool] or unnamed
        if not fitting:
            return False
        self._open.remove(fitting[0])
        failed = result.failed or reads_as_error(result.text)
        self._add_result(fitting[0][1], "failed" if failed else "ok", without_keys(result.text))
        return True

    def close_calls(self) -> int:
        unanswered, self._open = self._open, []
        for _, call in unanswered:
            self._add_result(call, "not_run", NO_RESULT)
        return len(unanswered)

    def finish(self, verdict: ev.Verdict | None) -> None:
        """One that breaks off before the agent's reply is `stopped`, and so in no rate until someone grades it."""
        last = self.state.replies[-1] if self.state.replies else None
        if last and last.is_text and self.state.needs_reply:  # the user had the last word
            self._add(ev.Left(helper=USER))
        elif last and not self.state.needs_reply:
            self._add(*passed_on(self.state))
            self._add(ev.Left(request=self.state.pending and self.state.pending.id, helper=USER))
        self._add((self.state.left and ending(self.state)) or ev.Ended(reason="stopped"))
        self._add(*([_clean(verdict)] if verdict else []))
        grade(self.state, self.at)

    def _add_result(self, call: ev.ToolCall, status: ev.ResultStatus, content: str) -> None:
        status = "invalid" if call.arguments is None and status == "failed" else status
        made: Json = {"source": "helper"} if call.name == ASK_TOOL else {"tool": call.name, "arguments": call.arguments}
        if call.name == ASK_TOOL and status == "ok":  # in an export of AAH's own
            request, question = next_request_id(self.state), readable(next(leaves(call.arguments), ""))
            self._add(ev.HelpRequested(id=request, kind="question", asked_by="model", text=question, call_id=call.id))
            self._add(ev.HelpGiven(action="answer", request=request, text=content, asked_for=True, helper=USER))
        self._add(ev.ToolResult(call_id=call.id, status=status, content=content, **made))

    def _add(self, *bodies: ev.Body) -> None:
        for body in bodies:
            self.state.apply(ev.Event(self.state.seq + 1, self.at, body))
