"""One session as a sample of an Inspect AI log."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from aah_app.core import events as ev
from aah_app.core.conversation import conversation
from aah_app.core.scenario import Json
from aah_app.core.state import SessionState
from aah_app.core.tool_state import LargeState
from aah_app.scoring.outcome import outcome_of
from aah_app.store.large_states import stored_fields

_ROLES = {"system": "system", "human": "user", "ai": "assistant", "tool": "tool"}
_STOPS = {"end": "stop", "length": "max_tokens", "refusal": "content_filter"}


def timestamp(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat()


def sample_id(task: str) -> str:
    """It is part of a file's name in the archive."""
    return re.sub(r"[\x00-\x1f\\]", "_", task)


def sample_of(state: SessionState, summary: Json, epoch: int, scores: dict[str, bool | float]) -> Json:
    """`summary` is the session's row. An unscored session has no `passed` score, and a lost one has an error."""
    outcome, model = outcome_of(state), state.config.model
    answer = state.ended.answer if state.ended else None
    messages = [_message(message) for message in conversation(state) if message.content or message.type != "system"]
    if answer and not state.replies:  # a data set's own run has none of the turns before its answer
        messages.append({"role": "assistant", "content": answer})
    graded: Json = {name: {"value": value} for name, value in scores.items() if name != "passed"}
    if outcome.passed is not None:
        verdict = {"value": "C" if outcome.passed else "I", "answer": answer, "explanation": outcome.reason}
        graded = {"passed": verdict | {"metadata": {"grader": outcome.source}}} | graded
    lost = {"message": outcome.reason, "traceback": "", "traceback_ansi": ""}
    usage = _usage(summary["input_tokens"], summary["output_tokens"])
    return {
        "id": sample_id(summary["task"]),
        "epoch": epoch,
        "uuid": state.id,
        "input": state.query,
        "target": state.task.expect.contains if state.task.expect else "",
        "messages": messages,
        "output": _output(model, {"role": "assistant", "content": answer}, "stop") if answer else {"model": model},
        "scores": graded,
        "metadata": summary,
        "store": tool_state.in_brief if isinstance(tool_state := state.tool_state, LargeState) else tool_state,
        "events": list(_events(state)),
        "model_usage": {model: usage} if usage else {},
        "started_at": timestamp(state.events[0].at),
        "completed_at": timestamp(max(at for _, at, body in state.events if body.type in ("started", "ended"))),
        "working_time": state.agent_seconds,
        "error": lost if summary["standing"] == "error" else None,
    }


def _message(message: BaseMessage) -> Json:
    written: Json = {"role": _ROLES[message.type], "content": message.content}
    if isinstance(message, AIMessage):
        calls = [_call(call["id"], call["name"], call["args"]) for call in message.tool_calls]
        calls += [_call(call["id"], call["name"], None, call["args"]) for call in message.invalid_tool_calls]
        return _assistant(str(message.content), message.response_metadata["reasoning"], calls)
    if isinstance(message, ToolMessage):
        written |= {"tool_call_id": message.tool_call_id, "function": message.name}
        written |= {"error": {"type": "unknown", "message": message.content}} if message.status == "error" else {}
    return written


def _assistant(text: str, reasoning: str, calls: list[Json]) -> Json:
    parts = [{"type": "reasoning", "reasoning": reasoning}, {"type": "text", "text": text}]
    return {"role": "assistant", "content": parts if reasoning else text, "tool_calls": calls or None}


def _call(call_id: Any, name: Any, arguments: Json | None, raw: Any = "") -> Json:
    unread = {"parse_error": f"Not a JSON object: {raw}"} if arguments is None else {}
    return {"id": call_id, "function": name, "arguments": arguments or {}} | unread


def _output(model: str, message: Json, stop: str) -> Json:
    return {"model": model, "choices": [{"message": message, "stop_reason": stop}]}


def _usage(read: int | None, written: int | None) -> Json | None:
    if not (read or written):
        return None
    return {"input_tokens": read or 0, "output_tokens": written or 0, "total_tokens": (read or 0) + (written or 0)}


def _events(state: SessionState) -> Iterator[Json]:
    """One for each of the log's. Those that Inspect has no kind for keep their own fields."""
    model = state.started.config.model
    for _, at, body in state.events:
        event: Json = {"timestamp": timestamp(at), "working_start": max(0.0, at - state.events[0].at)}
        model = body.config.model if isinstance(body, ev.Forked) else model
        if isinstance(body, ev.Reply):
            calls = [_call(call.id, call.name, call.arguments, call.raw) for call in body.calls]
            stop = "tool_calls" if calls and body.stop == "end" else _STOPS[body.stop]
            output = _output(model, _assistant(body.text, body.reasoning, calls), stop)
            output["usage"] = body.usage and _usage(body.usage.input_tokens, body.usage.output_tokens)
            # Each request's messages would repeat all the earlier ones, which the sample holds once.
            request = {"input": [], "tools": [], "tool_choice": "auto", "config": {}}
            yield event | {"event": "model", "model": model, "output": output} | request
        elif isinstance(body, ev.ToolResult):
            call = state.calls[body.call_id].call
            failed = body.status not in ("ok", "wrong")
            yield event | {
                "event": "tool",
                "id": call.id,
                "function": call.name,
                "arguments": call.arguments or {},
                "result": body.content,
                "error": {"type": "unknown", "message": body.content} if failed else None,
                "metadata": body.model_dump(include={"status", "tool", "arguments", "source"}),
            }
        else:
            yield event | {"event": "info", "source": f"aah/{body.type}", "data": stored_fields(body)}
