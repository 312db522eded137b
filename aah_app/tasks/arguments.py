"""Read a call's arguments by its tool's schema, which says whether `0123` is a code or a number."""

from typing import Any

from aah_app.core.scenario import Json, ToolSpec
from aah_app.reading.documents import Reader
from aah_app.reading.nodes import Node
from aah_app.reading.problems import folded, quoted, suggestion
from aah_app.reading.values import Misfit, as_bool, as_choice, as_integer, as_number

_READERS = {"integer": as_integer, "number": as_number, "boolean": as_bool}
_KINDS = {int: "integer", float: "number", bool: "boolean", str: "string", list: "array", dict: "object"}


def alternatives(schema: Any, root: Json, depth: int = 0) -> list[Json]:
    """The plain schemas that a schema allows, with references followed."""
    if not isinstance(schema, dict) or depth > 8:
        return [{}]
    inner = [follow(schema["$ref"], root)] if "$ref" in schema else schema.get("anyOf") or schema.get("oneOf") or []
    if len(schema.get("allOf", ())) == 1:
        inner = schema["allOf"]
    if not inner or "properties" in schema:
        return [schema]
    return [found for option in inner[:20] for found in alternatives(option, root, depth + 1)][:50]


def follow(reference: Any, root: Json) -> Any:
    """What a `#/...` reference points to, or None."""
    if not isinstance(reference, str) or not (reference == "#" or reference.startswith("#/")):
        return None
    found: Any = root
    for step in reference.split("/")[1:]:
        found = dict(enumerate(found)) if isinstance(found, list) else found
        key = step.replace("~1", "/").replace("~0", "~")
        found = found.get(key, found.get(int(key)) if key.isdigit() else None) if isinstance(found, dict) else None
    return found


def parameters_of(spec: ToolSpec) -> Json:
    return alternatives(spec.parameters, spec.parameters)[0]


def read_arguments(node: Node | None, spec: ToolSpec, reader: Reader) -> None:
    """Give each value its declared type, in place. A lone value goes to a tool's only required parameter."""
    if node is None or node.is_blank:
        return
    schema = parameters_of(spec)
    names = schema.get("required") or list(schema.get("properties", ()))
    if not isinstance(node.value, dict) and len(names) == 1:
        node.value, node.typed = {names[0]: node.copy()}, None
    if isinstance(node.value, dict):
        is_open = schema.get("additionalProperties", False) is not False or {"patternProperties", "allOf"} & set(schema)
        _read_object(node, schema, spec.parameters, reader, closed_for=None if is_open else spec.name)


def read_value(node: Node, schema: Any, root: Json, reader: Reader, name: str) -> None:
    options = alternatives(schema, root)
    try:
        _convert(node, options)
    except Misfit as misfit:
        reader.note(node.place, f"In '{name}': {misfit}")
        return
    fitting = [option for option in options if _KINDS.get(type(node.value)) in _types(option)]
    schema = fitting[0] if len(fitting) == 1 else {}
    if isinstance(node.value, dict):
        _read_object(node, schema, root, reader)
    elif isinstance(node.value, list):
        first, rest = schema.get("prefixItems", []), schema.get("items")
        if isinstance(rest, list):  # a tuple, as written before draft 2020-12
            first, rest = rest, schema.get("additionalItems")
        for index, item in enumerate(node.value):
            read_value(item, first[index] if index < len(first) else rest, root, reader, name)


def _read_object(node: Node, schema: Json, root: Json, reader: Reader, closed_for: str | None = None) -> None:
    properties = schema.get("properties", {})
    read: dict[str, Node] = {}
    for key, item in node.value.items():
        alike = [name for name in properties if folded(name) == folded(key) and name not in node.value]
        name = alike[0] if key not in properties and len(alike) == 1 and alike[0] not in read else key
        if closed_for and name not in properties:
            reader.note(item.place, f"'{closed_for}' has no parameter {quoted(key)}. {suggestion(key, properties)}")
        read_value(item, properties.get(name, schema.get("additionalProperties")), root, reader, name)
        read[name] = item
    node.value = read


def _types(schema: Json) -> list[str]:
    kind = schema.get("type", "object" if "properties" in schema else [])
    return kind if isinstance(kind, list) else [kind]


def _convert(node: Node, options: list[Json]) -> None:
    kinds = {kind for option in options for kind in _types(option)}
    others = [option for option in options if _types(option) != ["null"]]
    kind = _KINDS.get(type(node.value))
    if node.value is None and ("null" in kinds or not node.typed or not node.guessed):
        return
    if node.is_single and others and all("enum" in option for option in others):
        node.value = as_choice(node, [choice for option in others for choice in option["enum"]])
    elif not all(map(_types, options)) or ("string" in kinds and kinds & set(_READERS) and node.is_single):
        node.keep_as_typed()
    elif kind in kinds or (kind == "integer" and "number" in kinds):
        return
    elif node.is_single and "string" in kinds:
        node.value = node.text
    elif node.is_single and (wanted := next((name for name in ("number", *_READERS) if name in kinds), None)):
        node.value = _READERS[wanted](node)
    elif "array" in kinds:
        node.value, node.typed = [node.copy()], None
    else:
        raise Misfit(f"{quoted(node.text)} is not of the type that the tool takes: {' or '.join(sorted(kinds))}.")
