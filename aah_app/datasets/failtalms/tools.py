"""Turn the authors' descriptions of web APIs into tools."""

import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, get_args

from aah_app.core.scenario import HttpSource, Json, ToolSpec

_TYPES = {
    "STRING": "string",
    "STR": "string",
    "ENUM": "string",
    "INTEGER": "integer",
    "INT": "integer",
    "FLOAT": "number",
    "DECIMAL": "number",
    "DOUBLE": "number",
    "NUMBER": "number",
    "BOOLEAN": "boolean",
    "BOOL": "boolean",
    "DICT": "object",
    "OBJECT": "object",
}
_PYTHON_TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "array": (list,),
    "object": (dict,),
}
_NO_DEFAULT: tuple[object, ...] = (None, "", "None", "null", [])
_METHODS = get_args(HttpSource.model_fields["method"].annotation)
# The descriptors write a place in a URL as {name}, <name>, [name] or /:name.
_PLACEHOLDER = re.compile(r"\{([\w-]+)\}|<([\w-]+)>|\[([\w-]+)\]|(?<=/):([\w-]+)")
# A descriptor's other headers describe the response.
_REQUEST_HEADERS = ("accept", "user-agent")

Endpoints = Mapping[str, Json]
"""`url`, `method` and `headers`, by `endpoint_key`."""


def endpoint_key(tool_name: object, api_name: object) -> str:
    return f"{tool_name}/{api_name}".lower()


def endpoints_of(descriptor: Json, stem: str) -> dict[str, Json]:
    """Queries name a tool by its `tool_name`, or by its file where the two differ."""
    endpoints = {}
    for api in descriptor["api_list"]:
        if not isinstance(api, dict) or not isinstance(url := api.get("url"), str):
            continue
        if url.startswith("/") and (host := descriptor.get("host")):
            url = f"{'' if '://' in str(host) else 'https://'}{str(host).rstrip('/')}{url}"
        for tool_name in (descriptor["tool_name"], stem):
            endpoint = {"url": url, "method": api.get("method"), "headers": api.get("headers")}
            endpoints[endpoint_key(tool_name, api.get("name"))] = endpoint
    return endpoints


def tool_of(api: Json, name: str, endpoints: Endpoints) -> ToolSpec:
    """One entry of a query's `api_list`."""
    required, optional = api.get("required_parameters") or [], api.get("optional_parameters") or []
    schema = {
        "type": "object",
        "properties": {parameter["name"]: _property(parameter) for parameter in [*required, *optional]},
        "required": list(dict.fromkeys(parameter["name"] for parameter in required)),
    }
    http = _http(endpoints.get(endpoint_key(api.get("tool_name"), api["api_name"]), api), schema)
    return ToolSpec(
        name=name,
        description=str(api.get("api_description") or api.get("description") or ""),
        parameters=schema,
        played=True,
        http=http,
        effects=http is not None and http.method != "GET",
    )


def _property(parameter: Json) -> Json:
    schema = schema_of_type(str(parameter.get("type") or ""))
    if parameter.get("description"):
        schema["description"] = str(parameter["description"])
    default = parameter.get("default")
    wanted = _PYTHON_TYPES.get(schema.get("type", ""))
    if wanted and str not in wanted and isinstance(default, str):  # "10" for a number would invite an invalid call
        with suppress(ValueError):
            default = json.loads(default.lower())
    if default not in _NO_DEFAULT and (wanted is None or type(default) in wanted):
        schema["default"] = default
    return schema


def schema_of_type(spelling: str) -> Json:
    """`INT`, `LIST[INTEGER]`, `STRING or LIST of STRINGS` and the like. An unknown type accepts any value."""
    choices = re.split(r"\s+OR\s+", spelling.upper())
    if len(choices) > 1:
        return {"anyOf": [schema_of_type(choice) for choice in choices]}
    first, *rest = [word for word in re.findall(r"[A-Z]+", choices[0]) if word != "OF"] or [""]
    if first in ("LIST", "ARRAY"):
        return {"type": "array", "items": schema_of_type(" ".join(rest))}
    known = _TYPES.get(first.removesuffix("S"))
    return {"type": known} if known else {}


def _http(endpoint: Json, schema: Json) -> HttpSource | None:
    url, headers = endpoint.get("url"), endpoint.get("headers")
    method = str(endpoint.get("method") or "GET").upper().partition(" ")[0]
    # `${NAME}` would send an environment variable to a host that a downloaded file chose.
    if not isinstance(url, str) or not url.startswith(("http://", "https://")) or "$" in url or method not in _METHODS:
        return None
    places = _parameters_for((_place(match) for match in _PLACEHOLDER.finditer(url)), schema)
    if places is None or re.search(r"[][{}<>]", _PLACEHOLDER.sub("", url)):
        return None
    return HttpSource(
        url=_PLACEHOLDER.sub(lambda match: f"{{{places[_place(match)]}}}", url),
        method=method,
        headers={
            name: value
            for name, value in (headers.items() if isinstance(headers, dict) else ())
            if name.lower() in _REQUEST_HEADERS and isinstance(value, str) and "$" not in value
        },
    )


def _place(match: re.Match[str]) -> str:
    return next(group for group in match.groups() if group)


def _parameters_for(placeholders: Iterable[str], schema: Json) -> dict[str, str] | None:
    """The parameter that fills each place: `countryCode` is `country_code`, and `id` is `show_id`."""

    def plain(name: Any) -> str:
        return re.sub(r"[\W_]", "", str(name).lower())

    open_places, found = list(dict.fromkeys(placeholders)), dict[str, str]()
    tests = (
        lambda place, name: plain(place) == plain(name),
        lambda place, name: plain(place) in plain(name),
        lambda place, name: name in schema["required"] and len(open_places) == 1,
    )
    for fits in tests:
        for place in list(open_places):
            fitting = [name for name in schema["properties"] if name not in found.values() and fits(place, name)]
            if len(fitting) == 1:
                found[place] = fitting[0]
                open_places.remove(place)
    return None if open_places else found
