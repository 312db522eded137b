"""Tools' definitions in the providers' spellings."""

from typing import Any

from aah_app.core.shown import ToolSchema
from aah_app.traces.fields import as_list, as_text, decoded, first


def tools_of(definitions: Any) -> list[ToolSchema]:
    tools = []
    for definition in map(decoded, as_list(decoded(definitions))):
        if declared := first(definition, "function_declarations", "functionDeclarations"):
            tools += tools_of(declared)
        tool = first(definition, "function", "custom", "toolSpec") or definition
        if isinstance(name := first(tool, "name"), str):
            schema = decoded(first(tool, "parameters", "input_schema", "inputSchema", "parameters_json_schema"))
            schema = first(schema, "json") or schema
            parameters = _lowered(schema) if isinstance(schema, dict) else {}
            tools.append(ToolSchema(name=name, description=as_text(tool.get("description")), parameters=parameters))
    return tools


def _lowered(schema: Any) -> Any:
    """Gemini writes its types in capitals."""
    if not isinstance(schema, dict):
        return schema
    return {
        key: value.lower() if key == "type" and isinstance(value, str) else _lowered(value)
        for key, value in schema.items()
    }
