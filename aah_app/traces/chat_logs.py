"""Logs of OpenAI's Chat Completions and Responses, and of Anthropic's Messages."""

from typing import Any

from aah_app.traces.exchanges import Exchange, sent_in, tools_in
from aah_app.traces.fields import as_text, decoded, first, seconds_of
from aah_app.traces.messages import is_message, reply_of
from aah_app.traces.trace import Unread

FORMAT = "chat log"

_REQUESTS = ("request", "request_body", "requestBody", "body", "params", "kwargs")
_RESPONSES = ("response", "response_body", "responseBody", "completion", "output")
CONVERSATION_KEYS = ("conversation_id", "session_id", "thread_id", "conversationId", "sessionId")


def is_conversation(value: Any) -> bool:
    """A bare list of messages."""
    return isinstance(value, list) and any(map(is_message, value))


def exchange_in(record: Any, place: str, unread: Unread) -> Exchange | None:
    """None for a record of another kind."""
    if is_conversation(record):
        record = {"messages": record}
    if not isinstance(record, dict):
        return None
    request = _unwrapped(first(record, *_REQUESTS))
    if not _is_request(request):
        request = record
    if not _is_request(request):
        return None
    response = record if "choices" in record else _unwrapped(first(record, *_RESPONSES))
    if request is record and isinstance(response, list) and "usage" in record:
        response = record
    sent, reply = sent_in(request), [] if _is_stream(response) else reply_of(response)
    reply = [message for message in reply if message.text or message.calls or message.role == "tool"]
    if not reply and response and not first(response, "error"):
        unread.add("responses that are empty, streamed or of no known shape", place)
    if [(one.role, one.text) for one in sent[-1:]] == [(one.role, one.text) for one in reply if not one.calls]:
        reply = []  # the log has the last reply in both places
    about = [record, first(record, "metadata"), request, first(request, "metadata")]
    return Exchange(
        FORMAT,
        place,
        sent,
        reply,
        model=as_text(first(request, "model") or first(response, "model") or first(record, "model")),
        tools=tools_in(request) or tools_in(response),
        ids=[as_text(record.get(key)) for key in ("id", "trace_id", "request_id", "custom_id")],
        conversation=as_text(next(filter(None, (first(part, *CONVERSATION_KEYS) for part in about)), "")),
        response_id=as_text(first(response, "id")),
        follows=as_text(first(request, "previous_response_id")),
        is_whole=response is None and request is record,
        at=seconds_of(first(record, "timestamp", "created_at", "created") or first(response, "created", "created_at")),
    )


def is_lone_response(record: Any) -> bool:
    """It has no request, so there is nothing to say what it answers."""
    response = _unwrapped(first(record, "response")) or record
    return first(response, "object") in ("chat.completion", "chat.completion.chunk", "response")


def _unwrapped(value: Any) -> Any:
    """Proxies and batches keep the body beside the status and the headers, which are never read."""
    value = decoded(value)
    return decoded(first(value, "body")) or value


def _is_stream(response: Any) -> bool:
    if isinstance(response, str):
        return response.lstrip().startswith(("data:", "event:"))
    return isinstance(response, list) and any(first(item, "delta", "choices") for item in response)


def _is_request(value: Any) -> bool:
    if is_conversation(first(value, "messages", "input", "contents")):
        return True
    return isinstance(first(value, "input"), str) and "model" in value and "embedding" not in str(value["model"])
