"""What one span says, under `gen_ai.*` in its several forms, OpenInference, or a vendor's keys."""

from typing import Any, Literal

from aah_app.core import events as ev
from aah_app.core.scenario import Json
from aah_app.traces.definitions import tools_of
from aah_app.traces.exchanges import Exchange, sent_in, tools_in
from aah_app.traces.fields import as_list, as_text, decoded, first
from aah_app.traces.messages import call_of, is_message, messages_of, reply_of, result_of, usage_of
from aah_app.traces.spans import Span
from aah_app.traces.trace import Message

FORMAT = "OpenTelemetry"

Kind = Literal["model", "tool", "agent", "other"]

_KIND_KEYS = (
    *("gen_ai.operation.name", "openinference.span.kind", "traceloop.span.kind", "llm.request.type"),
    *("langfuse.observation.type", "mlflow.spanType", "langsmith.span.kind", "ai.operationId"),
)
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("chat", "text_completion", "generate_content", "completion", "llm"), "model"),
    **dict.fromkeys(("generation", "chat_model", "dogenerate", "dostream"), "model"),
    **dict.fromkeys(("execute_tool", "tool", "toolcall"), "tool"),
    **dict.fromkeys(("invoke_agent", "agent", "generatetext", "streamtext"), "agent"),
    **dict.fromkeys(("embeddings", "embedding", "doembed", "retriever", "reranker", "create_agent"), "other"),
}
_ANY_INPUT = ("input.value", "traceloop.entity.input", "langfuse.observation.input", "mlflow.spanInputs", "input")
_ANY_OUTPUT = ("output.value", "traceloop.entity.output", "langfuse.observation.output", "mlflow.spanOutputs", "output")
_SENT = (
    *("gen_ai.input.messages", "llm.input_messages", "gen_ai.prompt", "gen_ai.request.messages"),
    *("ai.prompt.messages", "ai.prompt", "gcp.vertex.agent.llm_request", "request_data", *_ANY_INPUT),
)
_REPLIES = (
    *("gen_ai.output.messages", "llm.output_messages", "gen_ai.completion"),
    *("gcp.vertex.agent.llm_response", "response_data", *_ANY_OUTPUT),
)
_TOOLS = (
    *("gen_ai.tool.definitions", "llm.tools", "llm.request.functions", "gen_ai.request.tools"),
    *("gen_ai.request.available_tools", "ai.prompt.tools"),
)
_MODELS = ("gen_ai.request.model", "llm.model_name", "gen_ai.response.model", "ai.model.id")
_CONVERSATIONS = ("gen_ai.conversation.id", "session.id", "gcp.vertex.agent.session_id", "langfuse.session.id")
_ARGUMENTS = ("gen_ai.tool.call.arguments", "gcp.vertex.agent.tool_call_args", "ai.toolCall.args", "tool_arguments")
_RESULTS = ("gen_ai.tool.call.result", "gcp.vertex.agent.tool_response", "ai.toolCall.result", "tool_response")
_WRAPPERS = ("message", "message_content", "tool_call", "tool", "json_schema")
"""OpenInference puts each item of a list under one such key."""


def kind_of(span: Span) -> Kind:
    for key in _KIND_KEYS:
        word = str(_get(span.attributes, key)).strip('"').lower().rpartition(".")[2]
        if word in _KINDS:
            return _KINDS[word]
    if _find(span.attributes, "gen_ai.tool.name", "tool.name"):
        return "tool"
    return "model" if _find(span.attributes, *_MODELS, *_SENT[:3]) else "other"


def exchange_of(span: Span) -> Exchange:
    """Its `sent` is empty where the span was recorded without the messages."""
    attributes = dict(span.attributes)
    for event in span.events:  # some libraries put the same keys on an event
        attributes |= {key: value for key, value in event.items() if key in (*_SENT[:3], *_REPLIES[:3])}
    requests = [decoded(value) for key in _SENT if (value := _get(attributes, key))]
    sent, reply = _in_events(span)
    sent = next(filter(None, map(sent_in, requests)), sent)
    system = decoded(_get(attributes, "gen_ai.system_instructions"))
    if sent and system and sent[0].role != "system":
        sent = [*messages_of({"role": "system", "parts": system}), *sent]
    reply = reply or _reply(attributes)
    if reply:
        reply[-1].usage = _usage(span) or reply[-1].usage
    return Exchange(
        FORMAT,
        place_of(span),
        sent,
        reply,
        model=as_text(_find(attributes, *_MODELS)),
        tools=tools_of(_find(attributes, *_TOOLS)) or next(filter(None, map(tools_in, requests)), []),
        ids=[span.trace],
        conversation=as_text(_find(attributes, *_CONVERSATIONS)),
        response_id=as_text(_find(attributes, "gen_ai.response.id", "ai.response.id")),
        follows=as_text(next(filter(None, (first(request, "previous_response_id") for request in requests)), "")),
        at=span.start,
    )


def run_of(span: Span) -> tuple[ev.ToolCall, Message]:
    """The call that a tool's span records, and its result."""
    attributes, events = span.attributes, {event["event.name"]: event for event in span.events}
    name = _find(attributes, "gen_ai.tool.name", "tool.name", "ai.toolCall.name", "traceloop.entity.name") or span.name
    call_id = _find(attributes, "gen_ai.tool.call.id", "tool_call.id", "tool.id", "ai.toolCall.id")
    arguments = _find(attributes, *_ARGUMENTS, *_ANY_INPUT) or first(events.get("gen_ai.tool.message"), "content")
    call = call_of({"id": call_id, "name": name, "arguments": arguments})
    result = result_of(_find(attributes, *_RESULTS, *_ANY_OUTPUT) or first(events.get("gen_ai.choice"), "message"))
    result.call_id, result.tool, result.at = call.id, call.name, span.end
    result.failed |= bool(span.error or attributes.get("error.type"))
    result.text = result.text or as_text(first(events.get("exception"), "exception.message")) or span.error
    return call, result


def place_of(span: Span) -> str:
    return f"span {span.id or span.name}".strip()


def _reply(attributes: Json) -> list[Message]:
    text = _find(attributes, "ai.response.text", "ai.response.object", "gen_ai.response.text")
    calls = _find(attributes, "ai.response.toolCalls", "gen_ai.response.tool_calls")
    if text or calls:
        return messages_of({"role": "assistant", "content": text, "tool_calls": calls})
    for written in filter(None, (_get(attributes, key) for key in _REPLIES)):
        response = decoded(written)
        reply = [one for one in reply_of(response) if one.text or one.calls or one.role == "tool"]
        if reply:
            return reply
        if isinstance(response, dict) and response and not is_message(response) and "choices" not in response:
            return [Message("assistant", as_text(written))]  # a structured answer
    return []


def _in_events(span: Span) -> tuple[list[Message], list[Message]]:
    """The form in which each message is an event of the span. Logfire lists those in an attribute."""
    sent, choices = [], []
    for event in (*span.events, *as_list(decoded(span.attributes.get("events")))):
        name = as_text(first(event, "event.name"))
        body = decoded(first(event, "gen_ai.event.content", "body"))
        fields = body if isinstance(body, dict) else event
        if name == "gen_ai.choice":
            message = decoded(first(fields, "message")) or fields
            choices.append(message if isinstance(message, dict) else {"content": message})
        elif name.startswith("gen_ai.") and name.endswith(".message"):
            sent.append({"role": name.split(".")[1]} | fields)
    return messages_of(sent), messages_of(choices[:1], "assistant")


def _usage(span: Span) -> ev.Usage | None:
    counts = _find(span.attributes, "gen_ai.usage", "llm.token_count", "ai.usage")
    if not isinstance(counts, dict):
        return None
    # Here the input includes what was cached.
    usage = usage_of({"prompt_tokens" if key == "input_tokens" else key: count for key, count in counts.items()})
    return usage and usage.model_copy(update={"seconds": max(0.0, span.end - span.start)})


def _find(attributes: Json, *keys: str) -> Any:
    return next(filter(None, (_get(attributes, key) for key in keys)), None)


def _get(attributes: Json, key: str) -> Any:
    """Also where the value was flattened into keys such as `KEY.0.role`, or the key's own parts are nested."""
    if key in attributes:
        return attributes[key]
    head, _, rest = key.partition(".")
    if rest and isinstance(attributes.get(head), dict):
        return _plain(_get(attributes[head], rest))
    tree: Json = {}
    for name in (name for name in attributes if name.startswith(f"{key}.") and "." in key):
        *path, last = name[len(key) + 1 :].split(".")
        branch = tree
        for part in path:
            if not isinstance(branch.get(part), dict):
                branch[part] = {}
            branch = branch[part]
        branch[last] = attributes[name]
    return _plain(tree)


def _plain(tree: Any) -> Any:
    if isinstance(tree, list):
        return [_plain(_item(item)) for item in tree]
    if not isinstance(tree, dict):
        return tree
    if numbers := sorted((key for key in tree if key.isdecimal()), key=int):
        return _plain([tree[number] for number in numbers])
    return {key: value if key == "arguments" else _plain(value) for key, value in tree.items()}


def _item(item: Any) -> Any:
    while isinstance(item, dict) and len(item) == 1 and next(iter(item)) in _WRAPPERS:
        [item] = item.values()
    return item
