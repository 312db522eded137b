"""A whole reply of each API, as the events of its stream. `MIDWAY` stands where half of the text has been sent."""

import json
import re

MIDWAY = object()
DONE = "[DONE]"


def _words(text):
    return re.findall(r"\s*\S+|\s+", text)


def _threes(text):
    return [text[at : at + 3] for at in range(0, len(text), 3)]


def _with_midway(events):
    half = (len(events) + 1) // 2
    return [*events[:half], MIDWAY, *events[half:]]


def chat_events(whole, body):
    [choice], head = whole["choices"], {key: whole[key] for key in ("id", "model")}
    message = choice.get("message", {})

    def chunk(delta, finish=None):
        return head | {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}], "usage": None}

    yield {"id": "", "model": "", "choices": []}  # Azure opens with its filter's findings
    yield chunk({"role": "assistant", "content": None})
    for key in ("reasoning_content", "reasoning", "refusal"):
        if key in message:
            yield from (chunk({key: piece, "content": None}) for piece in ["", *_words(message[key])])
    yield from _with_midway([chunk({"content": piece}) for piece in _threes(message.get("content") or "")])
    for index, call in enumerate(message.get("tool_calls", [])):
        yield chunk({"tool_calls": [call | {"index": index, "function": call["function"] | {"arguments": ""}}]})
        for piece in _threes(call["function"]["arguments"]):
            yield chunk({"tool_calls": [{"index": index, "function": {"arguments": piece}}]})
    yield chunk({}, choice["finish_reason"])
    if body.get("stream_options", {}).get("include_usage"):
        yield head | {"choices": [], "usage": whole["usage"]}
    yield DONE


def responses_events(whole, body):
    yield {"type": "response.created", "response": whole | {"status": "in_progress", "output": [], "usage": None}}
    summaries = [part["text"] for item in whole["output"] for part in item.get("summary", [])]
    for piece in _words("".join(summaries)):
        yield {"type": "response.reasoning_summary_text.delta", "delta": piece}
    text = "".join(part.get("text", "") for item in whole["output"] for part in item.get("content", []))
    yield from _with_midway([{"type": "response.output_text.delta", "delta": piece} for piece in _threes(text)])
    for piece in _threes("".join(item.get("arguments", "") for item in whole["output"])):
        yield {"type": "response.function_call_arguments.delta", "delta": piece}
    yield {"type": f"response.{whole['status']}", "response": whole}


def messages_events(whole, body):
    opening = whole | {"content": [], "stop_reason": None, "usage": whole["usage"] | {"output_tokens": 1}}
    yield {"type": "message_start", "message": opening}
    yield {"type": "ping"}
    for index, block in enumerate(whole["content"]):
        if block["type"] == "text":
            blank = {"text": ""}
            deltas = _with_midway([{"type": "text_delta", "text": piece} for piece in _threes(block["text"])])
        elif block["type"] == "thinking":
            blank = {"thinking": "", "signature": ""}
            deltas = [{"type": "thinking_delta", "thinking": piece} for piece in _words(block["thinking"])]
            deltas.append({"type": "signature_delta", "signature": block["signature"]})
        else:
            blank, given = {"input": {}}, block["input"]
            written = given if isinstance(given, str) else json.dumps(given) if given else ""
            deltas = [{"type": "input_json_delta", "partial_json": piece} for piece in ["", *_threes(written)]]
        yield {"type": "content_block_start", "index": index, "content_block": block | blank}
        for delta in deltas:
            yield delta if delta is MIDWAY else {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    usage = {"input_tokens": None, "output_tokens": whole["usage"]["output_tokens"]}
    yield {"type": "message_delta", "delta": {"stop_reason": whole["stop_reason"]}, "usage": usage}
    yield {"type": "message_stop"}


def error_event(api, status):
    """An error that comes after the status line of a stream."""
    if status.body is not None:
        return json.loads(status.body)
    if api == "anthropic":
        kind = {400: "invalid_request_error", 429: "rate_limit_error", 529: "overloaded_error"}
        return {"type": "error", "error": {"type": kind.get(status.code, "api_error"), "message": status.message}}
    if api == "openai":
        code = {400: "invalid_request_error", 429: "rate_limit_exceeded"}.get(status.code, "server_error")
        return {"type": "error", "code": code, "message": status.message}
    return {"error": {"code": status.code, "message": status.message}}


def encoded(event):
    if event is DONE:
        return f"data: {DONE}\n\n".encode()
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n".encode()


EVENTS = {"openai": responses_events, "anthropic": messages_events, "compatible": chat_events}
