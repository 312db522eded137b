"""A case's gold calls, and the checks that take the place of the authors' judge."""

import re
from collections.abc import Mapping
from typing import Any

from aah_app.core.matching import has_phrase, same_value
from aah_app.core.scenario import Call, Json
from aah_app.datasets.call_cases import field, retyped
from aah_app.datasets.noisytoolbench.tools import Api, tool_meant, unreserved


def read_call(written: Any, apis: Mapping[str, Api], place: str, faults: list[str]) -> Call | None:
    """In the tool's own names and types. None where the case has no such tool."""
    name = field(written, "name", str, place)
    arguments = {unreserved(key): value for key, value in field(written, "arguments", dict, place, {}).items()}
    tool = tool_meant(name, apis)
    if tool != name:
        remedy = f"read as {tool}" if tool else "not expected"
        faults.append(f"The gold call's {name} is no listed tool, and is {remedy}.")
    if tool is None:
        return None
    schema = apis[tool].tool.parameters
    if unknown := [key for key in arguments if key not in schema["properties"]]:
        faults.append(f"The tool lacks gold arguments, which are not checked: {', '.join(unknown)}.")
    known = {key: _unquoted(value) for key, value in arguments.items() if key not in unknown}
    typed = retyped(known, schema)
    if mistyped := [key for key, value in typed.items() if type(value) is not type(known[key])]:
        faults.append(f"Gold arguments of the wrong type are converted: {', '.join(mistyped)}.")
    return Call(tool=tool, arguments=typed)


def _unquoted(value: Any) -> Any:
    return re.sub(r"^'(.+)'$", r"\1", value.strip()) if isinstance(value, str) else value


def expected_call(gold: Call, api: Api, query: str, clarification: str, also: Mapping[str, str]) -> Call:
    """A text may be worded otherwise, so long as it holds what the user gave."""
    said = f"{query}\n{clarification}"
    checked: Json = {name: value for name, value in gold.arguments.items() if value != ""}
    # What nobody stated, and the authors took from the API's example: a page size, or which fields to return.
    copied = [
        name
        for name, value in checked.items()
        if name not in also and same_value(api.examples[name], value) and not _telling(str(value), said, clarification)
    ]
    if len(copied) < len(checked):
        checked = {name: value for name, value in checked.items() if name not in copied}
    holding = {
        name: [also[name]] if name in also else _telling(value, said, clarification) or [value]
        for name, value in checked.items()
        if isinstance(value, str)
    }
    return Call(tool=gold.tool, arguments=checked, holding=holding)


def _telling(value: str, said: str, clarification: str) -> list[str]:
    """The whole value where the user stated it, or else its words that the clarification gave."""
    if has_phrase(said, value):
        return [value]
    words = re.split(r"[\s,_]+", value)
    return [word for word in words if len(word) > 2 and has_phrase(clarification, word) and word.lower() != "the"]
