"""Rebuild, from the events of a stream, the reply that each API would have sent whole."""

import json
from contextlib import suppress
from typing import Any, ClassVar

from aah_app.core.scenario import Json
from aah_app.models.preview import Preview


class Stream:
    REQUEST: ClassVar[Json] = {"stream": True}

    def __init__(self, preview: Preview) -> None:
        self._preview = preview
        self.whole: Json = {}
        self.finished = False

    def add(self, event: Json) -> None:
        raise NotImplementedError


class ChatStream(Stream):
    REQUEST: ClassVar[Json] = {"stream": True, "stream_options": {"include_usage": True}}

    def __init__(self, preview: Preview) -> None:
        super().__init__(preview)
        self._message: Json = {}
        self._choice: Json = {"message": self._message}
        self._calls_by_index: dict[int | None, Json] = {}
        self.whole = {"choices": [self._choice]}

    def add(self, event: Json) -> None:
        for source in (event.get("x_groq") or {}, *(event.get("choices") or []), event):  # where servers put usage
            self.whole |= {key: source[key] for key in ("model", "usage") if source.get(key)}
        for choice in event.get("choices") or []:
            if not choice.get("index"):
                self._add_delta(choice.get("delta") or {})
                self._choice |= {key: why for key, why in choice.items() if key.endswith("finish_reason") and why}
        self.finished = "finish_reason" in self._choice

    def _add_delta(self, delta: Json) -> None:
        self._preview.write(*content_parts(delta))
        for key in ("reasoning_content", "reasoning", "refusal"):
            _extend(self._message, key, delta.get(key))
        if content := delta.get("content"):
            parts = self._message.setdefault("content", [{"type": kind, kind: ""} for kind in ("text", "thinking")])
            for part, piece in zip(parts, content_parts({"content": content}), strict=True):
                part[part["type"]] += piece
        for detail in delta.get("reasoning_details") or []:
            self._add_detail(detail)
        for call in delta.get("tool_calls") or []:
            self._add_call(call)

    def _add_detail(self, piece: Json) -> None:
        details = self._message.setdefault("reasoning_details", [])
        if "data" in piece or not details or any(details[-1].get(key) != piece.get(key) for key in ("type", "index")):
            details.append(piece)
        else:
            for key in ("text", "summary", "signature"):
                _extend(details[-1], key, piece.get(key))

    def _add_call(self, piece: Json) -> None:
        """Some servers give all calls one index or none, so a new id with a name starts a call too."""
        call, function = self._calls_by_index.get(piece.get("index")), piece.get("function") or {}
        if call is None or (function.get("name") and piece.get("id") and call.get("id") not in (None, piece["id"])):
            call = self._calls_by_index[piece.get("index")] = {"function": {"name": ""}}
            self._message.setdefault("tool_calls", []).append(call)
        call |= {key: piece[key] for key in ("id", "extra_content") if piece.get(key) and key not in call}
        if function.get("name") != call["function"]["name"]:
            _extend(call["function"], "name", function.get("name"))
        _extend(call["function"], "arguments", function.get("arguments"))


class ResponsesStream(Stream):
    def add(self, event: Json) -> None:
        match event["type"].removeprefix("response."):
            case "output_text.delta" | "refusal.delta":
                self._preview.write(text=event["delta"])
            case "reasoning_summary_text.delta" | "reasoning_text.delta":
                self._preview.write(reasoning=event["delta"])
            case "reasoning_summary_part.done":
                self._preview.write(reasoning="\n\n")
            case "completed" | "incomplete" | "failed":
                self.whole, self.finished = event["response"], True


class MessagesStream(Stream):
    def add(self, event: Json) -> None:
        match event["type"]:
            case "message_start":
                self.whole = event["message"]
            case "content_block_start":
                self.whole["content"].append(event["content_block"])
            case "content_block_delta":
                block, delta = self.whole["content"][event["index"]], event["delta"]
                for key in ("text", "thinking", "signature", "partial_json"):
                    _extend(block, key, delta.get(key))
                self._preview.write(delta.get("text", ""), delta.get("thinking", ""))
            case "message_delta":
                counts = {key: count for key, count in (event.get("usage") or {}).items() if count is not None}
                self.whole |= event["delta"] | {"usage": (self.whole.get("usage") or {}) | counts}
            case "message_stop":
                for block in self.whole["content"]:
                    _read_input(block)
                self.finished = True


def content_parts(message: Json) -> tuple[str, str]:
    """The text and the reasoning of a Chat Completions message, or of a piece of one."""
    content = message.get("content") or message.get("refusal") or ""
    reasoning = message.get("reasoning_content") or message.get("reasoning") or ""
    if isinstance(content, str):
        return content, _joined(reasoning)
    thoughts = "".join(_joined(part["thinking"]) for part in content if part["type"] == "thinking")
    return _joined(content), _joined(reasoning) or thoughts


def _joined(parts: Any) -> str:
    return parts if isinstance(parts, str) else "".join(part["text"] for part in parts if part["type"] == "text")


def _extend(whole: Json, key: str, piece: Any) -> None:
    if piece is not None:
        whole[key] = whole[key] + piece if whole.get(key) else piece


def _read_input(block: Json) -> None:
    if written := block.pop("partial_json", ""):
        block["input"] = written
        with suppress(ValueError, RecursionError):
            block["input"] = parsed if isinstance(parsed := json.loads(written), dict) else written
