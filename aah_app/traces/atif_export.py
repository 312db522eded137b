"""Write sessions in Harbor's Agent Trajectory Interchange Format."""

import json
from collections.abc import Iterable
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from langchain_core.messages import AIMessage, ToolMessage

from aah_app.core import events as ev
from aah_app.core.conversation import conversation
from aah_app.core.scenario import Json
from aah_app.core.state import SessionState
from aah_app.files import writing
from aah_app.scoring.outcome import outcome_of
from aah_app.store.database import storable
from aah_app.store.recordings import file_stem
from aah_app.tools.secrets import rewritten

_VERSION = "ATIF-v1.8"


def write_trajectories(states: Iterable[SessionState], folder: Path) -> int:
    """A file for each session. Returns how many there were."""
    from atif import Trajectory

    folder.mkdir(parents=True, exist_ok=True)
    written = 0
    for state in states:
        trajectory = Trajectory.model_validate(rewritten(_trajectory(state), storable))
        with writing(folder / f"{file_stem(state.id)}.json") as file:
            file.write(json.dumps(trajectory.to_json_dict(), indent=2).encode())
        written += 1
    return written


def _trajectory(state: SessionState) -> Json:
    steps, outcome = _steps(state), outcome_of(state)
    usages = [reply.usage for reply in state.replies if reply.usage]
    totals = {
        "total_prompt_tokens": sum(usage.input_tokens for usage in usages),
        "total_completion_tokens": sum(usage.output_tokens for usage in usages),
        "total_cached_tokens": sum(usage.cached_tokens for usage in usages),
    }
    tools = [tool.shown for tool in state.started.tools if state.toolbox.get(tool.name)]
    about = state.config.model_dump(include={"setting", "noise", "helper", "agent"})
    return {
        "schema_version": _VERSION,
        "session_id": state.id,
        "agent": {
            "name": "aah",
            "version": version("aah"),
            "model_name": state.config.model,
            "tool_definitions": [tool.as_openai() for tool in (*tools, *filter(None, [state.prompts.ask_tool]))],
        },
        "steps": [step | {"step_id": number} for number, step in enumerate(steps, 1)],
        "final_metrics": {"total_steps": len(steps)} | (totals if usages else {}),
        "extra": {"aah": about | {"task": state.task_key, "passed": outcome.passed, "reason": outcome.reason}},
    }


def _steps(state: SessionState) -> list[Json]:
    """As the agent saw the session."""
    steps: list[Json] = []
    step_of: dict[str, Json] = {}
    replies = ((at, body) for _, at, body in state.events if isinstance(body, ev.Reply))
    for message in conversation(state):
        if isinstance(message, AIMessage):
            at, reply = next(replies)
            steps.append(_agent_step(reply, at))
            step_of |= dict.fromkeys((call.id for call in reply.calls), steps[-1])
        elif isinstance(message, ToolMessage):
            result: Json = {"source_call_id": message.tool_call_id, "content": message.content}
            result |= {"extra": {"is_error": True}} if message.status == "error" else {}
            step_of[message.tool_call_id].setdefault("observation", {"results": []})["results"].append(result)
        elif message.content:
            steps.append({"source": "system" if message.type == "system" else "user", "message": message.content})
    if state.ended and state.ended.answer and not state.replies:  # a data set's own run has only its answer
        steps.append({"source": "agent", "message": state.ended.answer})
    return steps


def _agent_step(reply: ev.Reply, at: float) -> Json:
    calls = [
        {"tool_call_id": call.id, "function_name": call.name, "arguments": call.arguments or {}}
        | ({"extra": {"raw_arguments": call.raw}} if call.arguments is None else {})
        for call in reply.calls
    ]
    usage = reply.usage and {
        "prompt_tokens": reply.usage.input_tokens,
        "completion_tokens": reply.usage.output_tokens,
        "cached_tokens": reply.usage.cached_tokens,
    }
    return {
        "source": "agent",
        "timestamp": datetime.fromtimestamp(at, UTC).isoformat() if at else None,
        "message": reply.text,
        "reasoning_content": reply.reasoning or None,
        "tool_calls": calls or None,
        "metrics": usage,
    }
