"""Messages and token counts in the providers' spellings. One reader has them all, since spans embed any."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from aah_app.core import events as ev
from aah_app.core.scenario import Json
from aah_app.traces.fields import as_list, as_text, decoded, first
from aah_app.traces.trace import Message, Role

_ROLES: dict[str, Role] = {
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "model", "ai", "agent"), "assistant"),
    **dict.fromkeys(("tool", "function", "tool-response"), "tool"),
}
_TEXTS = ("text", "input_text", "output_text", "summary_text", "reasoning_text", "refusal")
_THOUGHTS = ("reasoning", "thinking", "redacted_thinking")
_CALLS = ("tool_call", "tool-call", "tool_use", "server_tool_use", "mcp_tool_use", "function_call", "custom_tool_call")
_RESULTS = ("tool_result", "tool-result", "tool_call_response", "function_call_output", "custom_tool_call_output")
_CALL_KEYS = ("function_call", "functionCall", "toolUse")
_RESULT_KEYS = ("function_response", "functionResponse", "toolResult")
_CALL_IDS = ("call_id", "tool_call_id", "tool_use_id", "toolCallId", "toolUseId", "id")
_STOPS: dict[str, ev.StopReason] = {
    **dict.fromkeys(("length", "max_tokens", "max_output_tokens", "model_length"), "length"),
    **dict.fromkeys(("refusal", "content_filter"), "refusal"),
}


def is_message(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    value = _unwrapped(value)
    speaks = _role_of(value) is not None and ("role" in value or "content" in value)  # a tool's definition has a type
    return speaks or value.get("type") in (*_CALLS, *_RESULTS, "reasoning")


def _unwrapped(message: Json) -> Json:
    """Out of LangChain's two stored forms."""
    inner = first(message, "kwargs", "data")
    return {"type": message.get("type")} | inner if isinstance(inner, dict) and "content" in inner else message


def _role_of(message: Json) -> Role | None:
    return _ROLES.get(str(first(message, "role", "type")).lower().rpartition(".")[2])


def messages_of(items: Any, usual_role: Role = "user") -> list[Message]:
    """Each result is a message of its own, and all that the agent wrote in one turn is one message."""
    found: list[Message] = []
    for item in as_list(items):
        for message in _messages(item, usual_role):
            add_message(found, message)
    return found


def add_message(messages: list[Message], new: Message) -> None:
    last = messages[-1] if messages else None
    if last is None or last.role != new.role or new.role != "assistant":
        messages.append(new)
        return
    messages[-1] = replace(
        new,
        text="\n\n".join(filter(None, (last.text, new.text))),
        reasoning="\n\n".join(filter(None, (last.reasoning, new.reasoning))),
        calls=[*last.calls, *new.calls],
        omitted=[*last.omitted, *new.omitted],
        usage=_total(last.usage, new.usage),
    )


def _total(one: ev.Usage | None, other: ev.Usage | None) -> ev.Usage | None:
    if one is None or other is None:
        return one or other
    return ev.Usage(**{name: count + getattr(other, name) for name, count in one})


def _messages(item: Any, usual_role: Role) -> Iterator[Message]:
    item = _unwrapped(item) if isinstance(item, dict) else {"content": item}
    role = _role_of(item)
    if role is None and item.get("type") not in (None, "message"):  # an item of the Responses API
        yield from _from_parts([item], Message("assistant"))
        return
    content = first(item, "parts", "contents", "content", "text", "refusal")
    if role == "tool" and not any(map(_result_in, as_list(decoded(content)))):
        yield _result(item | {"content": content})
        return
    if role == "tool" or _holds_parts(decoded(content)):
        content = decoded(content)
    message = Message(role or usual_role, reasoning=as_text(first(item, "reasoning_content", "reasoning")))
    message.stop = stop_of(item.get("finish_reason"))
    listed = as_list(decoded(first(item, "tool_calls", "toolCalls", "function_call")))
    message.calls = [call_of(call) for call in listed]
    yield from _from_parts(as_list(content), message)


def _holds_parts(content: Any) -> bool:
    """Spans store a list of parts as text. A user who pastes JSON has not sent parts."""

    def is_part(part: Any) -> bool:
        has_kind = isinstance(part, dict) and part.get("type") in (*_TEXTS, *_THOUGHTS, *_CALLS, *_RESULTS)
        return has_kind or (
            isinstance(part, dict) and len(part) == 1 and first(part, "text", "json", *_CALL_KEYS, *_RESULT_KEYS)
        )

    return isinstance(content, list) and any(map(is_part, content))


def _from_parts(parts: list[Any], message: Message) -> Iterator[Message]:
    listed = {call.id for call in message.calls}
    has_results = False
    for part in parts:
        if not isinstance(part, dict):
            _append_text(message, as_text(part))
        elif result := _result_in(part):
            if message.role == "assistant" and message.calls:  # a tool that the provider ran within one reply
                yield message
                message = Message("assistant")
            has_results = True
            yield _result(result)
        elif part.get("type") == "mcp_call":
            yield replace(message, calls=[call_of(part)])
            yield _result(part)
            has_results = True
        elif call := part if part.get("type") in _CALLS else first(part, *_CALL_KEYS):
            message.calls += [made for made in [call_of(call)] if made.id not in listed]
        elif part.get("type") in _THOUGHTS or part.get("thought"):
            thought = None if part.get("redacted") else first(part, "thinking", "reasoning", "text", "content")
            message.reasoning += _flat(thought or part.get("summary"), [])
        else:
            _append_text(message, _flat([part], message.omitted))
    if message.role != "tool" and (message.text or message.calls or not has_results):
        yield message


def _append_text(message: Message, text: str) -> None:
    message.text = "\n".join(filter(None, (message.text, text)))


def _result_in(part: Any) -> Json | None:
    if not isinstance(part, dict):
        return None
    kind = str(part.get("type"))
    return part if kind in _RESULTS or kind.endswith("_tool_result") else first(part, *_RESULT_KEYS)


def _flat(parts: Any, omitted: list[str]) -> str:
    """A part that is not text leaves a mark in its place, and is never fetched."""
    texts = []
    for part in as_list(parts):
        if not isinstance(part, dict):
            texts.append(as_text(part))
        elif part.get("type") in _TEXTS or (part.get("type") is None and "text" in part):
            texts.append(as_text(first(part, "text", "content", "refusal")))
        elif part.keys() == {"json"}:
            texts.append(as_text(part["json"]))
        else:
            omitted.append(str(part.get("type") or next(iter(part), "empty"))[:40])
            texts.append(f"[{omitted[-1]}: not imported]")
    return "\n".join(texts)


def _result(part: Json) -> Message:
    message = result_of(first(part, "content", "output", "response", "result"))
    message.call_id = as_text(first(part, *_CALL_IDS))
    message.tool = as_text(first(part, "name", "toolName", "function"))
    error = part.get("error")
    message.failed |= bool(error or first(part, "is_error", "isError")) or part.get("status") == "error"
    message.text = message.text or as_text(first(error, "message") or error)
    return message


def result_of(value: Any) -> Message:
    """What a tool returned, out of the wrapping that MCP or a framework gave it."""
    message, wrapped = Message("tool"), decoded(value)
    if isinstance(wrapped, dict) and _holds_parts(wrapped.get("content")):
        value, message.failed = wrapped["content"], bool(first(wrapped, "isError", "is_error"))
    elif isinstance(wrapped, dict) and wrapped.keys() == {"type", "value"}:
        value, message.failed = wrapped["value"], str(wrapped["type"]).startswith("error")
    elif _holds_parts(wrapped):
        value = wrapped
    is_media = isinstance(value, list) and any(first(part, "type") in ("image", "input_image") for part in value)
    message.text = _flat(value, message.omitted) if is_media or _holds_parts(value) else as_text(value)
    return message


def call_of(call: Json) -> ev.ToolCall:
    inner = first(call, "function", "custom")
    named = call | inner if isinstance(inner, dict) else call
    name = as_text(first(named, "name", "toolName", "function_name", "function")) or "unnamed"
    written = first(named, "arguments", "input", "args")
    arguments = {} if written is None else decoded(written)
    call_id = as_text(first(call, *_CALL_IDS))
    if call.get("type") in ("custom", "custom_tool_call"):  # such a tool takes free text
        arguments = {"input": written}
    if isinstance(arguments, dict) and not call.get("parse_error"):
        return ev.ToolCall(id=call_id, name=name, arguments=arguments)
    return ev.ToolCall(id=call_id, name=name, arguments=None, raw=as_text(call.get("parse_error") or written))


def stop_of(reason: Any) -> ev.StopReason:
    return _STOPS.get(str(reason).lower(), "end")


def reply_of(response: Any) -> list[Message]:
    """What a model wrote, from a provider's whole response, a message, a list of either, or text."""
    if not isinstance(response, dict):
        items = [first(item, "message") or item for item in as_list(response)]
        return messages_of(items, "assistant")
    choice = next(iter(as_list(first(response, "choices", "candidates"))), response)
    if response.get("error") and choice is response and not first(response, "output", "content"):
        return []
    written = first(choice, "message", "output")
    if written is None and isinstance(choice.get("content"), dict):
        written = choice["content"]
    messages = messages_of(first(written, "message") or (choice if written is None else written), "assistant")
    reason = first(choice, "finish_reason", "stop_reason") or first(choice.get("incomplete_details"), "reason")
    if messages:
        messages[-1].stop = stop_of(reason)
        messages[-1].usage = usage_of(first(response, "usage", "usage_metadata", "usageMetadata"))
    return messages


def usage_of(usage: Any) -> ev.Usage | None:
    def count(record: Any, *keys: str) -> int:
        text = str(first(record, *keys))
        return int(text) if text.isdecimal() and len(text) < 13 else 0

    read = count(usage, "input_tokens", "prompt_tokens", "prompt", "promptTokens", "inputTokens", "prompt_token_count")
    written = count(
        usage, "output_tokens", "completion_tokens", "completion", "completionTokens", "outputTokens"
    ) or count(usage, "candidates_token_count")
    cached = count(usage, "cached_tokens", "cache_read_input_tokens", "input_tokens_cache_read")
    stored = count(usage, "cache_creation_input_tokens", "input_tokens_cache_write")
    if first(usage, "input_tokens") is not None:  # Anthropic and Inspect count these beside the input
        read += cached + stored
    cached = cached or count(first(usage, "prompt_tokens_details", "input_tokens_details"), "cached_tokens")
    if not (read or written):
        return None
    return ev.Usage(input_tokens=read, output_tokens=written, cached_tokens=cached, cache_write_tokens=stored)
