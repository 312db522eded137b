"""Find a tool call that a model wrote as text, in any of the common chat formats."""

import re
from collections.abc import Collection
from typing import Any, NamedTuple

from langchain_core.messages import AIMessage, HumanMessage, ToolMessage

from aah_app.core.scenario import Json
from aah_app.models.base import ModelRequest
from aah_app.models.text import json_objects

_NAME = r"[\w.-]{1,200}"
_MARKER = re.compile(
    r"<(?:\w{1,20}:)?(?:tool|function)_calls?>|\[TOOL_CALLS\]|<\|python_tag\|>|<[|｜]tool[_▁]calls?[\w▁]{0,20}[|｜]?>"
    rf"|(?=<function={_NAME})|(?=\bto=functions\.)"
)
_CALL_FOLLOWS = re.compile(rf"\s*(?:```|[{{\[]|<(?!/)|to=|{_NAME}(?:[(\[{{<:]|\s*[{{\n]))")
_NAMED = re.compile(
    r"""["']name["']\s*:\s*["']([^"'\n]{1,200})["'](?=[\s,}]*["'](?:arguments|parameters|args)\b)"""
    rf"""|(?:<function=|<invoke name="|functions\.)({_NAME})|\A[\s\[]*({_NAME})(?=[(\[]|\s*(?:\{{|<arg))"""
)
_PYTHON_CALL = re.compile(rf'\[?({_NAME})\((?:{_NAME}\s*=(?:"[^"]*"|[^)"])*)?\)(?:\]?|,.*\])', re.DOTALL)
_FENCE = re.compile(r"```\w*")
_ARGUMENT_KEYS = ("arguments", "parameters", "args")
_CALL_KEYS = {"name", "type", "id", *_ARGUMENT_KEYS}


class WrittenCall(NamedTuple):
    name: str
    raw: str
    arguments: Any = None
    """None where they were not read."""
    broken: bool = False
    """It is JSON that no parser could read."""


def read_written(raw: str) -> WrittenCall:
    """What can be read of text that is known to be a call."""
    marker = _MARKER.search(raw)
    body = raw[marker.end() :] if marker else raw
    found, start, _ = next(json_objects(body), ({}, 0, 0))
    if call := _as_call(found):
        return WrittenCall(call[0], raw, call[1])
    named, opening = _NAMED.search(body), re.match(r"[\s\[]*\{", body)
    broken = opening is not None and not (found and start < opening.end())
    return WrittenCall("".join(named.groups("")) if named else "", raw, broken=broken)


def call_in_text(text: str, request: ModelRequest) -> WrittenCall | None:
    """None for an answer, even one that is JSON, speaks of a call's format, or quotes a call that was made."""
    offered = {tool.name for tool in request.tools}
    for marker in _MARKER.finditer(text):
        if not text.endswith(("`", '"', "'"), 0, marker.start()) and _CALL_FOLLOWS.match(text, marker.end()):
            call = read_written(text[marker.start() :])
            in_sentence = re.search(r"[\w:] \Z", text[: marker.start()])
            return None if in_sentence and call.name in _called(request) else call
    bare = _FENCE.sub("", text).strip()
    if (python := _PYTHON_CALL.fullmatch(bare)) and python[1] in offered:
        return WrittenCall(python[1], bare)
    return _bare_json_call(bare, offered, request) if "{" in bare else None


def _bare_json_call(text: str, offered: Collection[str], request: ModelRequest) -> WrittenCall | None:
    for found, start, end in json_objects(text):
        if not (call := _as_call(found)):
            continue
        name, first, last = call[0], not text[:start].strip("[ \n"), not text[end:].strip("]; \n")
        if first and (last or text[end:].lstrip(",; \n").startswith("{")):
            is_call = name in offered or (bool(re.fullmatch(_NAME, name)) and not _was_given(name, request))
        else:
            stands_apart = first or last or text[start - 1] == "\n"
            is_call = stands_apart and name in offered and name not in _called(request)
        if is_call:
            return WrittenCall(name, text[start:end], call[1])
    opening = re.match(r'\[?\s*\{\s*"name"\s*:\s*"([^"]*)"\s*,\s*"(?:arguments|parameters)"', text)
    if opening and opening[1] in offered and (call_so_far := read_written(text)).broken:
        return call_so_far
    return None


def _as_call(found: Json) -> tuple[str, Any] | None:
    """The name and arguments, also from inside the wrappers of the Chat Completions format."""
    inner: Any = found
    if isinstance(listed := found.get("tool_calls"), list) and listed:
        inner = listed[0]
    if isinstance(inner, dict) and isinstance(inner.get("function"), dict):
        inner = inner | inner["function"]
    if (
        not isinstance(inner, dict)
        or not isinstance(inner.get("name"), str)
        or inner.keys() - _CALL_KEYS - {"function"}
    ):
        return None
    return next(((inner["name"], inner[key]) for key in _ARGUMENT_KEYS if key in inner), None)


def _called(request: ModelRequest) -> set[str]:
    return {
        call["name"] for message in request.messages if isinstance(message, AIMessage) for call in message.tool_calls
    }


def _was_given(name: str, request: ModelRequest) -> bool:
    """A name from the request or from a tool's result is data."""
    return any(
        name in message.text
        for message in request.messages
        if isinstance(message, HumanMessage) or (isinstance(message, ToolMessage) and message.status != "error")
    )
