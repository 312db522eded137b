"""How the scripted agent reads a value out of a person's words or a tool's result, and fits it to a call."""

import re
from collections.abc import Sequence
from typing import Any

from aah_app.core.matching import (
    holds,
    is_number,
    leaves,
    numbers_in,
    parsed,
    phrase_pattern,
    plain,
    readable,
    same_value,
)
from aah_app.core.numerals import value_of_word
from aah_app.core.scenario import Json
from aah_app.noise.schemas import inline_root

Change = tuple[Any, Any]
"""A value that the task's calls have, and the value to use in its place."""

_LEAD_IN = re.compile(r"^.*(?:\b(?:is|are|was|it['’]s|that['’]s|mean|meant|use|try|called)\b:?|:)\s+", re.I | re.S)


def states(text: str, value: Any) -> bool:
    """Does the text give this value, other than to deny it?"""
    if isinstance(value, bool) and re.match(r"\W*yes\b" if value else r"\W*no\b", text, re.I):
        return True
    if is_number(value) and not numbers_in(text) and value in map(value_of_word, re.findall("[a-z]+", plain(text))):
        return True
    if pattern := phrase_pattern(readable(value)):
        denial = re.compile(rf"(?:\bnot|n't|\binstead of|\brather than) (?:the )?[\"']?{pattern.pattern}")
        if denial.search(plain(text)):
            return False
    return holds(text, value)


def read_value(text: str, planned: Any, path: Sequence[str] = ()) -> Any:
    """The value that the text gives where the task has `planned`; None where it gives none.

    `planned` comes back only where the text states it. `path` says where a JSON text should have the value.
    """
    data = parsed(text)
    found = value_at(data, path)
    if found is not None:
        return planned if same_value(planned, found) else found
    if states(readable(data), planned):
        return planned
    if not isinstance(data, str):
        if isinstance(planned, dict | list):
            return data
        values = [leaf for leaf in leaves(data) if is_number(leaf) == is_number(planned)]
        return next((leaf for leaf in values if _shape(leaf) == _shape(planned)), values[0] if values else None)
    if is_number(planned):
        others = [number for number in numbers_in(data) if float(number) != planned]
        return None if not others else int(others[0]) if others[0] == int(others[0]) else float(others[0])
    if isinstance(planned, bool):
        return not planned if states(data, not planned) else None
    bare = _LEAD_IN.sub("", data.strip()).strip(" \t\n\"'“”‘’*`.!")
    return [part.strip() for part in re.split(r",| and ", bare)] if isinstance(planned, list) else bare or None


def _shape(value: Any) -> str:
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "9", str(value)))


def value_at(data: Any, path: Sequence[str]) -> Any:
    """The value at this path, or else the only value under its last key."""
    value = data if path else None
    for key in path:
        if isinstance(value, list) and key.isdecimal() and int(key) < len(value):
            value = value[int(key)]
        else:
            value = value.get(key) if isinstance(value, dict) else None
    if value is not None or not path:
        return value
    found = _under_key(data, path[-1])
    return found[0] if len(found) == 1 else None


def _under_key(data: Any, key: str) -> list[Any]:
    if isinstance(data, dict):
        return [data[key]] if key in data else _under_key(list(data.values()), key)
    return [value for item in data for value in _under_key(item, key)] if isinstance(data, list) else []


def changed(value: Any, changes: Sequence[Change]) -> Any:
    """The value with each change made, also inside lists, objects and longer texts."""
    changes = [(old, new) for old, new in changes if old != new]
    for old, new in changes:
        if same_value(old, value):
            return readable(new) if isinstance(value, str) else new
    if isinstance(value, dict):
        return {name: changed(item, changes) for name, item in value.items()}
    if isinstance(value, list):
        return [changed(item, changes) for item in value]
    if isinstance(value, str):
        for old, new in changes:
            whole = rf"(?<!\w){re.escape(readable(old))}(?!\w)"
            value = re.sub(whole, readable(new).replace("\\", r"\\"), value, flags=re.I)
    return value


def is_constant(name: str, value: Any, schema: Json, request: str) -> bool:
    """Could an agent have written this argument from the request and the tool's schema alone?"""
    schema = inline_root(schema)
    if isinstance(value, bool) or name not in schema.get("required", []):
        return True
    if holds(readable(schema.get("properties", {}).get(name, {})), value) or states(request, value):
        return True
    parts = re.findall(r"[^\W\d_]{3,}|\d{2,}", readable(value))
    return any(holds(request, part) for part in parts)


def fit_arguments(arguments: Json, schema: Json) -> Json:
    """The same values under another tool's parameters: by name, then by type and order."""
    schema = inline_root(schema)
    properties: Json = schema.get("properties", {})
    fitted = {name: value for name, value in arguments.items() if name in properties}
    left = [value for name, value in arguments.items() if name not in properties]
    for name in sorted(properties, key=lambda name: name not in schema.get("required", [])):
        if name in fitted or not left:
            continue
        kind = properties[name].get("type") if isinstance(properties[name], dict) else None
        index = next((index for index, value in enumerate(left) if _is_of(value, kind)), None)
        if index is not None:
            fitted[name] = left.pop(index)
        elif name in schema.get("required", []):
            value = left.pop(0)
            fitted[name] = readable(value) if kind == "string" else [value] if kind == "array" else value
    return fitted


def _is_of(value: Any, kind: Any) -> bool:
    if kind in ("number", "integer"):
        return is_number(value)
    return isinstance(value, {"string": str, "boolean": bool, "array": list, "object": dict}.get(str(kind), object))
