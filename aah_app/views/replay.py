"""What the replay page shows of a session, as JSON. `ui/static/replay-player.js` draws it."""

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from aah_app.core import events as ev
from aah_app.core.conversation import conversation
from aah_app.core.scenario import Json
from aah_app.core.state import SessionState, fold
from aah_app.store.bundled_recordings import caption_of
from aah_app.views.session import agent_label, heading, result, toolbox
from aah_app.views.transcript import transcript

_ROLES = {"human": "user", "ai": "assistant"}


def replay_view(state: SessionState, warning: str = "", with_requests: bool = False) -> Json:
    """`warning` says why the session is not whole; it then has no result, since its grades may be lost."""
    caption = caption_of(state)
    view = {
        "id": state.id,
        "heading": heading(state),
        "caption": caption and caption._asdict(),
        "warning": warning,
        "status": state.status,
        "parent": state.forked and state.forked.parent,
        "answers_from": str(state.started.source.get("answers_from", "")),
        "tags": state.tags,
        "entries": transcript(state),
        "toolboxes": _toolboxes(state),
        "has_tools_on_record": not state.is_converted,
        "ended_at": next((seq for seq, _, body in state.events if isinstance(body, ev.Ended)), None),
        "result": None if warning else result(state),
        "requests": request_steps(state),
    }
    return view | {"sent": {step: sent(state, step) for step in request_steps(state)}} if with_requests else view


def _toolboxes(state: SessionState) -> list[Json]:
    """The toolbox at the start, and after each step that changed it."""
    running = fold(state.events[:1])
    toolboxes: list[Json] = [{"from": 0, "tools": toolbox(running)}]
    for event in state.events[1:]:
        running.apply(event)
        if isinstance(event.body, ev.HelpGiven) and (tools := toolbox(running)) != toolboxes[-1]["tools"]:
            toolboxes.append({"from": event.seq, "tools": tools})
    return toolboxes


def request_steps(state: SessionState) -> list[int]:
    """The steps that are a model's reply to a request."""
    replies = [seq for seq, _, body in state.events if isinstance(body, ev.Reply | ev.Awareness)]
    return [] if state.is_converted else replies


def sent(state: SessionState, step: int) -> Json:
    """The request behind one of `request_steps`, rebuilt by the code that built it for the model."""
    body = state.events[step].body
    then = fold(state.events[: (body.seen if isinstance(body, ev.Reply) else step - 1) + 1])
    request: Json = {"step": step, "model": agent_label(then.config)}
    request["sampling"] = (then.forked or then.started).sampling
    if isinstance(body, ev.Awareness):
        message = {"role": "user", "content": then.prompts.awareness.get(body.question, "")}
        return request | {"messages": [message], "tools": [], "rewritten": None}
    return request | {
        "messages": [_message(message) for message in conversation(then)],
        "tools": [tool.model_dump() for tool in then.offered_tools()],
        # The local adapter turns one request into prompts that a small model can follow, and logs those.
        "rewritten": body.provider.get("sent") if isinstance(body, ev.Reply) else None,
    }


def _message(message: BaseMessage) -> Json:
    shown: Json = {"role": _ROLES.get(message.type, message.type), "content": message.content}
    if isinstance(message, AIMessage):
        calls = (*message.tool_calls, *message.invalid_tool_calls)
        shown["tool_calls"] = [{"id": call["id"], "name": call["name"], "arguments": call["args"]} for call in calls]
    elif isinstance(message, ToolMessage):
        shown["tool_call_id"] = message.tool_call_id
    return shown
