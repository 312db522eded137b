"""A tool's parameters in a form that a provider accepts. Calls are still checked against the tool's own schema."""

from typing import Any

from aah_app.core.scenario import Json
from aah_app.core.shown import ToolSchema
from aah_app.models.adapters.wire import dumps

_COMBINATORS = ("allOf", "anyOf", "oneOf")


def object_schema(tool: ToolSchema) -> Json:
    return {"type": "object", "properties": {}, **tool.parameters}


def hosted_schema(tool: ToolSchema) -> Json:
    """OpenAI and Anthropic refuse a combinator at the top, so its parameters move up and its rule becomes text."""
    schema = _with_items(object_schema(tool))
    schema.pop("$schema", None)
    rules = {key: schema[key] for key in (*_COMBINATORS, "not") if key in schema}
    if not rules:
        return schema
    properties, required = _gathered(schema, schema, set())
    description = f"{schema.get('description', '')} The arguments must also fit this schema: {dumps(rules)}".strip()
    flat = {key: value for key, value in schema.items() if key not in rules}
    return flat | {"properties": properties, "required": required, "description": description}


def _gathered(schema: Any, root: Json, followed: set[str]) -> tuple[Json, list[str]]:
    """The parameters of every branch, and those of them that each valid call has."""
    if not isinstance(schema, dict):
        return {}, []
    properties, required = dict(schema.get("properties", {})), list(schema.get("required", []))
    branches = {key: schema.get(key, []) for key in _COMBINATORS}
    if (reference := schema.get("$ref")) and reference not in followed:
        section, _, name = reference.removeprefix("#/").partition("/")
        branches["allOf"] = [*branches["allOf"], root.get(section, {}).get(name)]
        followed = followed | {reference}
    for key, parts in branches.items():
        found = [_gathered(part, root, followed) for part in parts]
        in_enough = any if key == "allOf" else all
        for offered, needed in found:
            for name, given in offered.items():
                known = properties.setdefault(name, given)
                if known != given and name not in schema.get("properties", {}):
                    properties[name] = {"allOf" if key == "allOf" else "anyOf": [known, given]}
            required += [name for name in needed if in_enough(name in other for _, other in found)]
    return properties, list(dict.fromkeys(required))


def _with_items(schema: Any) -> Any:
    """OpenAI refuses an array without `items`, and both refuse the list that older dialects put there for a tuple."""
    if isinstance(schema, list):
        return [_with_items(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    fixed = dict(schema)
    if isinstance(fixed.get("items"), list):
        fixed["prefixItems"], fixed["items"] = fixed["items"], fixed.pop("additionalItems", {})
    for key in fixed.keys() & {"items", "prefixItems", "additionalProperties", *_COMBINATORS}:
        fixed[key] = _with_items(fixed[key])
    for key in fixed.keys() & {"properties", "$defs", "definitions"}:
        fixed[key] = {name: _with_items(part) for name, part in fixed[key].items()}
    kinds = schema.get("type")
    return {"items": {}} | fixed if kinds == "array" or (isinstance(kinds, list) and "array" in kinds) else fixed
