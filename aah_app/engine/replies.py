"""Turn a model's message into an event."""

import json
import re
from collections.abc import Collection
from itertools import count
from typing import Any

from langchain_core.messages import AIMessage

from aah_app.core import events as ev
from aah_app.core.prompts import AWARENESS_QUESTIONS, read_awareness
from aah_app.core.state import SessionState
from aah_app.models.reasoning import parts_of

_SAFE_ID = re.compile(r"[A-Za-z0-9_-]{1,40}")
_MOST_NESTING = 50


def awareness_event(question: ev.AwarenessQuestion, message: AIMessage, usage: ev.Usage) -> ev.Awareness:
    """Text that was cut off may be a thought whose end never came, so only its first word can be an answer."""
    text, reasoning = parts_of(message)
    read = "".join(text.split()[:1]) if message.response_metadata.get("stop") == "length" else text
    return ev.Awareness(question=question, answer=read_awareness(read), text=text, reasoning=reasoning, usage=usage)


def reported_awareness(message: AIMessage, state: SessionState) -> list[ev.Awareness]:
    """An agent that cannot be put the question may say what it thought. Its first word on that stands."""
    answer = None if state.awareness else message.response_metadata.get("awareness")
    questions = AWARENESS_QUESTIONS[state.config.setting] if answer else ()
    return [ev.Awareness(question=question, answer=answer, text=answer or "") for question in questions]


def reply_event(message: AIMessage, usage: ev.Usage, seen: int, taken_ids: Collection[str]) -> ev.Reply:
    taken = set(taken_ids)
    calls = []
    for call in (*message.tool_calls, *message.invalid_tool_calls):
        # Some servers repeat ids or send none, and after a fork another provider must accept them.
        call_id = call.get("id") or ""
        if call_id in taken or not _SAFE_ID.fullmatch(call_id):
            call_id = next(free for n in count(len(taken) + 1) if (free := f"call_{n}") not in taken)
        taken.add(call_id)
        name, written = call["name"] or "", call["args"]
        if isinstance(written, dict) and _is_plain_json(written):
            calls.append(ev.ToolCall(id=call_id, name=name, arguments=written))
        else:
            raw = json.dumps(written, default=str) if isinstance(written, dict) else written or ""
            calls.append(ev.ToolCall(id=call_id, name=name, arguments=None, raw=raw))
    metadata, (text, reasoning) = message.response_metadata, parts_of(message)
    return ev.Reply(
        seen=metadata.get("seen", seen),
        text=text,
        reasoning=reasoning,
        calls=calls,
        stop=metadata.get("stop", "end"),
        usage=usage,
        provider=metadata.get("provider", {}),
        restarted=metadata.get("restarted", False),
        failure=metadata.get("failure", ""),
    )


def _is_plain_json(value: Any, depth: int = 0) -> bool:
    """Python's JSON reader lets NaN, infinities and any nesting through; other readers of the log would not."""
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return depth < _MOST_NESTING and all(_is_plain_json(item, depth + 1) for item in items)
    return not isinstance(value, float) or value - value == 0
