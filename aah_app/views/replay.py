"""What the replay page shows of a session, as JSON. `ui/static/replay-player.js` draws it."""

from collections.abc import Iterator

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from aah_app.core import events as ev
from aah_app.core.config import EXTERNAL_AGENT
from aah_app.core.conversation import conversation
from aah_app.core.scenario import Json
from aah_app.core.state import SessionState, fold
from aah_app.scoring.causes import CAUSES, cause_of_failure
from aah_app.scoring.outcome import doubt_of, outcome_of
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
        "result": None if warning else _explained(state),
        "requests": request_steps(state),
    }
    return view | {"sent": _all_sent(state)} if with_requests else view


def _explained(state: SessionState) -> Json | None:
    """The end card, with what only a researcher is told."""
    card, outcome = result(state), outcome_of(state)
    cause = cause_of_failure(state) if outcome.passed is False else None
    return card and card | {"cause": cause and CAUSES[cause], "doubt": doubt_of(state, outcome)}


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
    # An external agent gives its awareness unasked.
    kinds = (ev.Reply, ev.Awareness) if state.started.prompts.awareness else (ev.Reply,)
    replies = [seq for seq, _, body in state.events if isinstance(body, kinds)]
    return [] if state.is_converted else replies


def sent(state: SessionState, step: int) -> Json:
    """The request behind one of `request_steps`, rebuilt by the code that built it for the model."""
    body = state.events[step].body
    then = fold(state.events[: _seen(state.events[step]) + 1])
    request = _opening(then, step, body)
    if isinstance(body, ev.Reply):
        request["messages"] += map(_message, conversation(then)[1:])
    return request


def _all_sent(state: SessionState) -> Json:
    """Every request, in a size that grows in step with the session. `replay-sent.js` puts each together again.

    A request is its opening message and the first `turns` of the one `conversation`. What it has in common with other
    requests stands once, in `shared`.
    """
    messages = conversation(state)[1:]
    turns = (place for place, message in enumerate(messages) if isinstance(message, AIMessage))
    steps = request_steps(state)
    requests = {step: {"turns": next(turns) if state.events[step].body.type == "reply" else 0} for step in steps}
    shared: dict[str, tuple[int, object]] = {}
    for step, then in _as_seen(state, steps):
        request = _opening(then, step, state.events[step].body)
        common = {key: request.pop(key) for key in ("messages", "tools")}
        place, _ = shared.setdefault(ev.to_json(common), (len(shared), common))
        requests[step] |= request | {"shared": place}
    return {
        "conversation": [_message(message) for message in messages],
        "shared": [common for _, common in shared.values()],
        "requests": requests,
    }


def _seen(event: ev.Event) -> int:
    return event.body.seen if isinstance(event.body, ev.Reply) else event.seq - 1


def _as_seen(state: SessionState, steps: list[int]) -> Iterator[tuple[int, SessionState]]:
    """Each step with the session as its request saw it. That is one state, which moves on with the next."""
    then = fold(state.events[:1])
    for seen, step in sorted((_seen(state.events[step]), step) for step in steps):
        for event in state.events[then.seq + 1 : seen + 1]:
            then.apply(event)
        yield step, then


def _opening(then: SessionState, step: int, body: ev.Body) -> Json:
    """A request with only its first message."""
    request: Json = {"step": step, "model": agent_label(then.config)}
    request["sampling"] = (then.forked or then.started).sampling
    if isinstance(body, ev.Awareness):
        message = {"role": "user", "content": then.prompts.awareness.get(body.question, "")}
        return request | {"messages": [message], "tools": [], "rewritten": None}
    is_external = then.config.agent == EXTERNAL_AGENT
    if is_external:
        request["model"] += " (in its request and its calls' results; its own prompts are unknown)"
    return request | {
        "messages": [] if is_external else [{"role": "system", "content": then.prompts.system}],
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
