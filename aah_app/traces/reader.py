"""Tell the formats apart by content, and read a file's traces."""

import re
from collections.abc import Iterator
from typing import Any

from aah_app.reading.json_values import NotJson, json_values
from aah_app.reading.problems import refuse
from aah_app.reading.text import decode
from aah_app.traces import atif, chat_logs, inspect_logs, otel
from aah_app.traces.exchanges import Exchange, conversations
from aah_app.traces.fields import first
from aah_app.traces.messages import is_message
from aah_app.traces.spans import Span, spans_in
from aah_app.traces.trace import MALFORMED, Trace, Unread

MAX_BYTES = 200_000_000

_MARKS = re.compile(
    rb'"(?:role|spanID|spanId|span_id|resourceSpans|previous_response_id|choices|eval|ATIF-v[\d.]+)"'
    rb'|"(?:gen_ai|llm|openinference)\.'
)
_MOST_BROKEN_LINES = 200


def may_hold_traces(opening: bytes) -> bool:
    """Spares reading a large file of another kind."""
    is_json = opening.lstrip(b"\xef\xbb\xbf\xfe\xff\0 \t\r\n")[:1] in (b"[", b"{")
    return opening.startswith(b"PK") or is_json or (b'\n{"' in opening and _has_marks(opening))


def _has_marks(data: bytes) -> bool:
    return _MARKS.search(data[:100_000].replace(b"\0", b"")) is not None


def read_traces(data: bytes, file: str, unread: Unread) -> list[Trace] | None:
    """None for a file of another kind. A broken line is passed over; a broken document raises BadFile."""
    if data.startswith(b"PK"):
        return inspect_logs.traces_in_archive(data, file, unread)
    text = decode(data, file, may_be_cut=True).text
    is_one_document = re.match(r"\s*(?:[\[{]\s*){1,3}\n|\s*\[\s*\{.*,\s*\n", text) is not None
    found, broken = _Found(unread), 0
    for line, value in json_values(text):
        if not isinstance(value, NotJson):
            found.take(value, f"line {line}")
        elif not _has_marks(data):
            return None
        elif is_one_document or (broken := broken + 1) >= _MOST_BROKEN_LINES:
            raise refuse(file, f"line {value.line}, column {value.column}", f"This is not JSON ({value.cause}).")
        else:
            unread.add("lines that are not JSON", f"line {line}")
    return found.traces() if found.is_known or broken else None


class _Found:
    def __init__(self, unread: Unread) -> None:
        self.is_known = False
        self._unread = unread
        self._whole: list[Trace] = []
        self._exchanges: list[Exchange] = []
        self._spans: list[Span] = []
        self._loose: dict[str, list[Any]] = {}
        """Messages that have a line each, by their conversation."""

    def take(self, value: Any, place: str) -> None:
        records = [(value, place)]
        if isinstance(value, list) and value:
            names_conversations = first(value[0], *chat_logs.CONVERSATION_KEYS)
            if names_conversations or not chat_logs.is_conversation(value):
                records = [(item, f"item {number}") for number, item in enumerate(value, 1)]
        for record, where in records:
            try:
                if self._take(record, where):
                    self.is_known = True
                else:
                    self._unread.add("records in no known format", where)
            except MALFORMED:
                self._unread.add("malformed records", where)

    def _take(self, record: Any, place: str) -> bool:
        if atif.is_trajectory(record):
            self.is_known = True
            self._whole += list(atif.traces_in(record, place, self._unread))
        elif inspect_logs.is_log(record):
            self._whole += inspect_logs.traces_in_log(record, self._unread)
        elif exchange := chat_logs.exchange_in(record, place, self._unread):
            self._exchanges.append(exchange)
        elif spans := spans_in(record):
            self._spans += spans
        elif chat_logs.is_lone_response(record):
            self._unread.add("responses without their request", place)
        elif message := next(filter(is_message, (first(record, "message"), record)), None):
            self._loose.setdefault(str(first(record, *chat_logs.CONVERSATION_KEYS) or ""), []).append(message)
        elif isinstance(listed := first(record, "data", "conversations", "logs", "items"), list):
            self.take(listed, place)
            return self.is_known
        else:
            return False
        return True

    def traces(self) -> list[Trace]:
        exchanges = self._exchanges
        if all(exchange.at for exchange in exchanges):  # a log may list the latest first
            exchanges = sorted(exchanges, key=lambda exchange: (exchange.at, len(exchange.sent)))
        joined = conversations([*exchanges, *self._from_loose_messages()], self._unread)
        return [*self._whole, *joined, *otel.traces_in(self._spans, self._unread)]

    def _from_loose_messages(self) -> Iterator[Exchange]:
        for name, messages in self._loose.items():
            place = f"conversation {name}".strip()
            try:
                record = {"messages": messages, "session_id": name}
                yield from filter(None, [chat_logs.exchange_in(record, place, self._unread)])
            except MALFORMED:
                self._unread.add("malformed records", place)
