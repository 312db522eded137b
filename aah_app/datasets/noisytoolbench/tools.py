"""A case's APIs as tools, under the names that the authors give them."""

import difflib
import re
from collections.abc import Collection
from typing import Any, NamedTuple

from aah_app.core.scenario import Json, ToolSpec
from aah_app.datasets.call_cases import field, tool_without_results

_RESERVED = ("from", "class", "return", "false", "true", "id", "and")
_LONGEST = 64
_TYPES = {"NUMBER": "integer", "BOOLEAN": "boolean"}


class Api(NamedTuple):
    tool: ToolSpec
    examples: Json
    """The parameters' `default` values. They are not shown, since many are the very fact that a query lacks."""


def standard(name: str) -> str:
    name = re.sub(r"[^a-z0-9^\u4e00-\u9fa5]+", "_", name.lower()).strip("_")
    return f"get_{name}" if name[:1].isdigit() else name


def unreserved(name: str) -> str:
    return f"is_{standard(name)}" if standard(name) in _RESERVED else standard(name)


def read_api(api: Any, place: str) -> Api:
    service, job = field(api, "tool_name", str, place), field(api, "api_name", str, place)
    properties, required, examples = dict[str, Json](), list[str](), {}
    for key in ("required_parameters", "optional_parameters"):
        for parameter in field(api, key, list, place, []):
            name = unreserved(field(parameter, "name", str, f"{place}, `{key}`")) or "value"
            if name not in properties:
                properties[name], examples[name] = _property(parameter), parameter.get("default")
                required += [name] * (key == "required_parameters")
    description = field(api, "api_description", str, place, "").strip() or f"{job}, of {service}."
    schema = {"type": "object", "properties": properties, "required": required}
    return Api(
        tool_without_results(f"{unreserved(job)}_for_{standard(service)}"[-_LONGEST:], description, schema), examples
    )


def _property(parameter: Json) -> Json:
    kind = _TYPES.get(str(parameter.get("type")), "string")
    if kind == "integer" and re.fullmatch(r"-?\d*\.\d+", str(parameter.get("default"))):
        kind = "number"  # calls are validated here, and a latitude is no integer
    description = str(parameter.get("description") or "").strip()
    return {"type": kind} | ({"description": description} if description else {})


def tool_meant(written: str, names: Collection[str]) -> str | None:
    """A gold call may have a name in capitals, uncut, without its beginning, or misspelt."""
    name = standard(written)[-_LONGEST:]
    if written in names or name in names:
        return written if written in names else name
    ending = [known for known in names if known.endswith(f"_{name}")]
    return next(iter(ending if len(ending) == 1 else difflib.get_close_matches(name, names, 1, 0.9)), None)
