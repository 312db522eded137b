"""Read Harbor's Agent Trajectory Interchange Format."""

from collections.abc import Iterator
from typing import Any

from aah_app.core import events as ev
from aah_app.core.scenario import Json
from aah_app.traces.definitions import tools_of
from aah_app.traces.fields import as_list, as_text, first, seconds_of
from aah_app.traces.messages import messages_of, result_of, usage_of
from aah_app.traces.trace import Message, Trace, Unread

FORMAT = "ATIF"


def is_trajectory(record: Any) -> bool:
    return str(first(record, "schema_version")).upper().startswith("ATIF")


def traces_in(trajectory: Json, place: str, unread: Unread) -> Iterator[Trace]:
    """An embedded subagent's is a trace of its own. The `atif` package would refuse the keys of a later version."""
    agent, steps = trajectory.get("agent") or {}, trajectory["steps"]
    ours = first(trajectory.get("extra"), "aah") or {}
    passed = ours.get("passed")
    models = (first(part, "model_name") for part in (agent, *steps))
    yield Trace(
        FORMAT,
        place,
        [message for step in steps for message in _messages(step, unread)],
        model=as_text(next(filter(None, models), agent.get("name"))),
        tools=tools_of(agent.get("tool_definitions")),
        ids=[as_text(trajectory.get(key)) for key in ("trajectory_id", "session_id")],
        task=as_text(ours.get("task")),
        verdict=None if passed is None else ev.Verdict(source="check", passed=passed, reason=ours.get("reason", "")),
        exported_from=as_text(trajectory.get("session_id")) if ours else "",
    )
    if trajectory.get("continued_trajectory_ref"):
        unread.add("trajectories in other files, which are not opened", place)
    for subagent in as_list(trajectory.get("subagent_trajectories")):
        yield from traces_in(subagent, place, unread)


def _messages(step: Json, unread: Unread) -> Iterator[Message]:
    place, at = f"step {step.get('step_id')}", seconds_of(step.get("timestamp"))
    [message] = messages_of(step | {"role": step["source"], "content": step.get("message")})
    message.at, message.usage = at, usage_of(step.get("metrics"))
    for number, written in enumerate(as_list(step.get("tool_calls"))):
        if raw := first(written.get("extra"), "raw_arguments"):
            message.calls[number] = message.calls[number].model_copy(update={"arguments": None, "raw": as_text(raw)})
    results = as_list(first(step.get("observation"), "results"))
    if results and message.role == "assistant" and not message.calls:  # an action that is written in the text
        message.calls = [ev.ToolCall(id="", name="environment", arguments={}) for _ in results]
    yield message
    for result in results:
        if any(first(ref, "trajectory_path") for ref in as_list(result.get("subagent_trajectory_ref"))):
            unread.add("trajectories in other files, which are not opened", place)
        told = result_of(result.get("content"))
        told.call_id, told.at = as_text(result.get("source_call_id")), at
        told.failed |= bool(first(result.get("extra"), "is_error"))
        yield told
