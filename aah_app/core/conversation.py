"""The agent's view of a session, as langchain-core messages. It holds shown names only, and never the brief."""

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_core.messages.tool import invalid_tool_call, tool_call

from aah_app.core import events as ev
from aah_app.core.prompts import help_text
from aah_app.core.scenario import Json
from aah_app.core.state import SessionState


def conversation(state: SessionState, made: dict[int, list[BaseMessage]] | None = None) -> list[BaseMessage]:
    """The messages so far. To see what was sent for a reply, fold the events up to its `seen` first.

    `made` keeps them by event, for a caller who asks again at each turn of one session.
    """
    made = {} if made is None else made
    messages = list(made.get(0) or made.setdefault(0, _opening_messages(state)))
    through_calls = {request.id for request in state.requests if request.call_id is not None}
    in_plain_text = {request.id: request.text for request in state.requests if request.via == "text"}
    # What a helper says between turns waits for the next request: providers want results right after their calls.
    unsent: list[tuple[int, HumanMessage]] = []
    for seq, _, body in state.events:
        if isinstance(body, ev.Reply):
            messages += [message for said_at, message in unsent if said_at <= body.seen]
            unsent = [(said_at, message) for said_at, message in unsent if said_at > body.seen]
            messages += made.get(seq) or made.setdefault(seq, [_ai_message(body)])
        elif isinstance(body, ev.ToolResult):
            messages += made.get(seq) or made.setdefault(seq, [_tool_message(body, state)])
        elif isinstance(body, ev.HelpGiven) and body.request not in through_calls:
            question = in_plain_text.get(body.request or "")
            if body.line is not None:
                unsent.append((seq, HumanMessage(help_text(body, state) or "", id=None)))
            elif (question or body.action != "decline") and (text := help_text(body, state)):
                about = {"action": body.action, "said": body.text} | ({"question": question} if question else {})
                unsent.append((seq, HumanMessage(text, response_metadata=about)))
        elif isinstance(body, ev.Said):
            unsent.append((seq, HumanMessage(body.text, id=None)))
    return messages + [message for _, message in unsent]


def _opening_messages(state: SessionState) -> list[BaseMessage]:
    # Without `id=None`, langchain-core draws a UUID for each message, which costs as much as the rest of it.
    system = SystemMessage(state.prompts.system, id=None)
    return [system, HumanMessage(state.opening, id=None)] if state.opening or not state.task.goal else [system]


def _ai_message(reply: ev.Reply) -> AIMessage:
    return AIMessage(
        reply.text,
        id=None,
        tool_calls=[
            tool_call(name=call.name, args=call.arguments, id=call.id)
            for call in reply.calls
            if call.arguments is not None
        ],
        invalid_tool_calls=[
            invalid_tool_call(name=call.name, args=call.raw, id=call.id)
            for call in reply.calls
            if call.arguments is None
        ],
        response_metadata={"provider": reply.provider, "reasoning": reply.reasoning},
    )


def _tool_message(result: ev.ToolResult, state: SessionState) -> ToolMessage:
    """The artifact never reaches a provider. It lets an adapter for a small model restate the exchange."""
    record = state.calls[result.call_id]
    looks_fine = result.status in ("ok", "wrong")
    artifact: Json = {"status": "ok" if looks_fine else result.status}
    if record.request and record.help and record.request.kind == "question":
        artifact |= {"question": record.request.text, "action": record.help.action, "said": record.help.text}
    return ToolMessage(
        result.content,
        id=None,
        tool_call_id=result.call_id,
        name=record.call.name,
        status="success" if looks_fine else "error",
        artifact=artifact,
    )
