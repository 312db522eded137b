"""BFCL's descriptions of tools, as JSON Schema that a call can satisfy."""

from collections.abc import Iterator
from typing import Any

from aah_app.core.matching import readable
from aah_app.core.scenario import Json
from aah_app.datasets.call_cases import has_type, retyped

_TYPES = {"dict": "object", "float": "number", "tuple": "array"} | {
    kind: kind for kind in ("string", "integer", "number", "boolean", "array", "object")
}


def json_schema(written: Any) -> Json:
    """`any`, and a type that is not known, accept every value."""
    if not isinstance(written, dict):
        return {}
    schema: Json = {"type": kind} if (kind := _TYPES.get(str(written.get("type")))) else {}
    if written.get("description"):
        schema["description"] = str(written["description"])
    if isinstance(properties := written.get("properties"), dict):
        schema["properties"] = {name: json_schema(part) for name, part in properties.items()}
    if isinstance(required := written.get("required"), list):
        schema["required"] = list(dict.fromkeys(map(str, required)))
    if "items" in written:
        schema["items"] = json_schema(written["items"])
    if isinstance(choices := written.get("enum"), list) and choices:
        _limit(schema.setdefault("items", {}) if kind == "array" else schema, choices)
    default = retyped(written.get("default"), schema)
    if default is not None and has_type(default, schema):
        schema["default"] = default
    return schema


def _limit(schema: Json, choices: list[Any]) -> None:
    """A number's choices are often written as text, with one such as "dontcare" among them."""
    schema["enum"] = [retyped(choice, schema) for choice in choices]
    if any(isinstance(choice, str) and not has_type(choice, schema) for choice in schema["enum"]):
        schema["type"] = [schema["type"], "string"]


def widen(schema: Json, arguments: Json) -> Iterator[str]:
    """Change the schema so that it takes the gold call, and say what was wrong."""
    for name in [name for name in schema.get("required", []) if name not in arguments]:
        schema["required"].remove(name)
        yield f"The gold call lacks the required {name}, which is optional here."
    for name, value in arguments.items():
        part = schema["properties"].get(name)
        if part is None:
            schema["properties"][name] = {}
            yield f"The tool lacks the gold call's {name}, which is added here."
        elif not has_type(value, part):
            schema["properties"][name] = {"description": part.get("description", "")}
            yield f"The gold {name} is not of the tool's type, so any type is taken."
        elif value not in part.get("enum", [value]):
            part["enum"].append(value)
            yield f"The gold {name}, '{readable(value)}', is not among the tool's choices, and is added to them."
