"""Reading and writing the text of requests that are not the agent's: a judge's, a helper's."""

import json
import re
from collections.abc import Iterator
from typing import Any

from langchain_core.messages import AIMessage

from aah_app.core.events import Usage
from aah_app.core.scenario import Json
from aah_app.models.base import ModelError
from aah_app.models.reasoning import parts_of, split_reasoning

_MAX_FALSE_STARTS = 200  # keeps a reply of nothing but braces from taking quadratic time


def quoted(value: Any) -> str:
    """JSON in which no text can close its string, start a line or form a tag or a chat template's token."""
    text = json.dumps(value, ensure_ascii=False, indent=1, default=str)
    return re.sub("[<\x85\u2028\u2029\ud800-\udfff]", lambda match: f"\\u{ord(match[0]):04x}", text)


def object_schema(**properties: Json) -> Json:
    """For a reply that has just these keys."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def without_thinking(text: str) -> str:
    """Some servers put a model's reasoning before its reply. Reasoning that was cut off leaves no reply."""
    return split_reasoning(text).text.strip()


def finished_text(reply: AIMessage, who: str) -> str:
    """The reply without its reasoning. One that was cut off is refused, since it may be a thought without its end."""
    if reply.response_metadata.get("stop") == "length":
        advice = "Raise its max_tokens in aah.toml, or lower its reasoning effort; then retry."
        raise ModelError(f"{who} reached its token limit before it had finished its reply. {advice}")
    return parts_of(reply).text.strip()


def json_objects(text: str) -> Iterator[tuple[Json, int, int]]:
    """The outermost JSON objects in prose or code fences, each with its start and end."""
    decoder, end, false_starts = json.JSONDecoder(strict=False), 0, 0
    for opening in re.finditer(r'\{(?=\s*")', text):
        if opening.start() < end:
            continue
        try:
            found, end = decoder.raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            false_starts += 1
            if false_starts > _MAX_FALSE_STARTS:
                return
        else:
            yield found, opening.start(), end


def total_usage(*replies: AIMessage, seconds: float = 0) -> Usage:
    """`seconds` is for a reply that does not give its own time."""
    counts = [reply.usage_metadata for reply in replies if reply.usage_metadata]
    return Usage(
        input_tokens=sum(count["input_tokens"] for count in counts),
        output_tokens=sum(count["output_tokens"] for count in counts),
        cached_tokens=sum(count.get("input_token_details", {}).get("cache_read", 0) for count in counts),
        cache_write_tokens=sum(count.get("input_token_details", {}).get("cache_creation", 0) for count in counts),
        reasoning_tokens=sum(count.get("output_token_details", {}).get("reasoning", 0) for count in counts),
        seconds=sum(reply.response_metadata.get("seconds", seconds) for reply in replies),
    )
