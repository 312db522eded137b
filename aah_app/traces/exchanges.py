"""Join a model's calls into conversations. Each request repeats the messages before it, or names the last response."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from aah_app.core.shown import ToolSchema
from aah_app.traces.definitions import tools_of
from aah_app.traces.fields import as_text, first
from aah_app.traces.messages import messages_of
from aah_app.traces.trace import Message, Trace, Unread


@dataclass
class Exchange:
    """One request to a model, and its reply."""

    format: str
    place: str
    sent: list[Message]
    reply: list[Message]
    model: str = ""
    tools: list[ToolSchema] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)
    conversation: str = ""
    """Exchanges of two conversations are never joined, however alike."""
    response_id: str = ""
    follows: str = ""
    """The response that the provider put before `sent`."""
    is_whole: bool = False
    """It is a stored conversation, and no single call."""
    at: float = 0


def sent_in(request: Any) -> list[Message]:
    """The messages of a provider's request, with its system prompt."""
    if not isinstance(request, dict):
        return messages_of(request)
    system = first(request, "system", "instructions") or first(request.get("config"), "system_instruction")
    messages = messages_of(first(request, "messages", "input", "contents", "prompt"))
    return [
        *messages_of([{"role": "system", "content": first(system, "parts") or system}] if system else []),
        *messages,
    ]


def tools_in(request: Any) -> list[ToolSchema]:
    return tools_of(first(request, "tools", "functions") or first(first(request, "config"), "tools"))


def conversations(exchanges: Iterable[Exchange], unread: Unread) -> list[Trace]:
    traces: list[Trace] = []
    by_ending: defaultdict[bytes, list[Trace]] = defaultdict(list)
    by_response: dict[str, tuple[Trace, int]] = {}
    for exchange in exchanges:
        system = [message for message in exchange.sent if message.role == "system"]
        sent = [message for message in exchange.sent if message.role != "system"]
        digests = _digests(exchange.conversation, [*sent, *exchange.reply])
        trace, known = None, 0
        if exchange.follows in by_response:
            trace, length = by_response[exchange.follows]
            if length < len(trace.messages):  # a second reply to one response is a branch
                trace = Trace(trace.format, exchange.place, trace.messages[:length], trace.model, list(trace.tools))
                traces.append(trace)
        elif exchange.follows:
            unread.add("earlier turns, of a response that is not in the file", exchange.place)
        else:
            known = next((count for count in _overlaps(exchange, sent) if by_ending.get(digests[count - 1])), 0)
            trace = by_ending[digests[known - 1]].pop() if known else None
        if trace is None:
            traces.append(trace := Trace(exchange.format, exchange.place, []))
            sent = exchange.sent
        elif system and not any(message.role == "system" for message in trace.messages[:1]):
            sent = [*sent, *system]
        for message in (*sent[known:], *exchange.reply):
            message.at = message.at or exchange.at
            trace.messages.append(message)
        trace.model = trace.model or exchange.model
        trace.tools = list({tool.name: tool for tool in (*trace.tools, *exchange.tools)}.values())
        trace.ids += [*exchange.ids, *filter(None, (exchange.conversation, exchange.response_id))]
        if digests and not exchange.follows:
            by_ending[digests[-1]].append(trace)
        if exchange.response_id:
            by_response[exchange.response_id] = trace, len(trace.messages)
    return traces


def _overlaps(exchange: Exchange, sent: list[Message]) -> Iterable[int]:
    """How many of its messages an earlier exchange may have, the most first.

    Two stored conversations may begin alike, so one continues only a request that had no reply.
    """
    if exchange.conversation or not exchange.is_whole:
        return range(len(sent), 0, -1)
    return (count for count in range(len(sent) - 1, 0, -1) if sent[count - 1].role != "assistant")


def _digests(conversation: str, messages: list[Message]) -> list[bytes]:
    """One for each beginning of the list. Ids, reasoning and the words beside a call are often not sent back."""
    running, digests = hashlib.sha256(ascii(conversation).encode()), []
    for message in messages:
        calls = [(call.name, call.arguments) for call in message.calls]
        running.update(json.dumps([message.role, calls or as_text(message.text).split()], sort_keys=True).encode())
        digests.append(running.digest())
    return digests
