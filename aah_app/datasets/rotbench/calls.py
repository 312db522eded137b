"""The benchmark's text form of a call: `Thought:`, `Action:` and `Action Input:` lines."""

import json
import re
from typing import Any, NamedTuple

from aah_app.core.scenario import Json

_ACTION = "Action:"
_INPUT = "Action Input:"
_THINKING = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
_BEFORE_JSON = re.compile(r"\s*(?:```(?:json)?\s*)?")


class TextCall(NamedTuple):
    name: str
    arguments: Json | None
    """Null where they are not a JSON object."""


def write_call(name: str, arguments: Json | str, thought: str = "") -> str:
    """`arguments` is text where a model's own were not JSON."""
    written = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
    return f"{write_thought(thought)}\n{_ACTION} {name}\n{_INPUT} {written}"


def write_thought(thought: str) -> str:
    """The thought, with nothing in it that a scorer could take for the call."""
    return "Thought: " + re.sub(r"(Action|Action Input):", r"\1 -", thought) if thought else "Thought:"


def read_call(reply: str) -> TextCall | None:
    """The first call in a reply. Spacing, a code fence and whatever follows the arguments do not matter."""
    before, has_input, after = _THINKING.sub("", reply).partition(_INPUT)
    # A thought may mention an action too: the one that counts is the last before the arguments.
    _, has_action, named = before.rpartition(_ACTION) if has_input else before.partition(_ACTION)
    name = named.strip().partition("\n")[0].strip()
    if not has_action or not name:
        return None
    try:
        arguments, _ = json.JSONDecoder().raw_decode(_BEFORE_JSON.sub("", after, count=1))
    except (ValueError, RecursionError):
        return TextCall(name, None)
    return TextCall(name, arguments if isinstance(arguments, dict) else None)


def read_as_released(reply: str) -> tuple[str, Any] | None:
    """The name and the JSON value that the authors' scorer sees; None where it sees no usable call.

    It cuts at the first of each label, takes one character after each for a space, and trims only one line feed.
    """
    action_at, input_at = reply.find(_ACTION), reply.find(_INPUT)
    if not 0 <= action_at < input_at:
        return None
    try:
        value = json.loads(reply[input_at + len(_INPUT) + 1 :])
    except (ValueError, RecursionError):
        return None
    if not value or isinstance(value, str):
        return None
    return reply[action_at + len(_ACTION) + 1 : input_at].removesuffix("\n"), value
