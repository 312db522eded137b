"""Secrets come from the environment, and are taken out of whatever a tool says."""

import json
import os
import re
from functools import lru_cache
from typing import Any
from urllib.parse import quote, quote_plus

from aah_app.core.scenario import Scenario
from aah_app.tools.threads import ToolError

VARIABLE = re.compile(r"\$\{(\w+)\}")
HIDDEN = "[secret]"
_SECRET_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?)(_|\d|$)", re.IGNORECASE)
# Hiding shorter values would garble ordinary results.
_SHORTEST_NAMED, _SHORTEST_GUESSED = 4, 8

_named: set[str] = set()
"""Every variable that this process has sent to a tool: one tool may echo what another was sent."""


def variable(name: str) -> str:
    if not (value := os.environ.get(name, "").strip()):
        raise ToolError(f"The environment variable {name} is not set. Set it, or add it to .env.")
    _named.add(name)
    return value


def expand(text: str) -> str:
    return VARIABLE.sub(lambda match: variable(match[1]), text)


def name_variables(scenario: Scenario) -> None:
    """Hide the variables that a scenario names, even before their first use."""
    for tool in scenario.tools:
        if source := tool.http or tool.mcp:
            _named.update(VARIABLE.findall(repr(source)))


def redact(value: Any) -> Any:
    """Text or JSON without the values of named variables, or of any variable that is called like a secret."""
    shortest = {name: _SHORTEST_GUESSED for name in list(os.environ) if _is_called_secret(name)}
    shortest |= dict.fromkeys(list(_named), _SHORTEST_NAMED)
    secrets = {found for name, least in shortest.items() if len(found := os.environ.get(name, "").strip()) >= least}
    forms = {form for secret in secrets for form in _forms(secret)}
    return _without(value, sorted(forms, key=len, reverse=True))


@lru_cache(maxsize=4096)
def _is_called_secret(name: str) -> bool:
    return bool(_SECRET_NAME.search(name))


def _forms(secret: str) -> set[str]:
    """As it would stand in JSON, an address or an error message."""
    escaped = json.dumps(secret)[1:-1]
    in_json = {escaped, escaped.replace("/", r"\/"), json.dumps(secret, ensure_ascii=False)[1:-1]}
    raw = secret.encode(errors="surrogateescape")
    return {secret, repr(secret)[1:-1], *in_json, quote(raw), quote(raw, safe=""), quote_plus(raw)}


def _without(value: Any, forms: list[str]) -> Any:
    if isinstance(value, dict):
        return {_without(key, forms): _without(item, forms) for key, item in value.items()}
    if isinstance(value, list):
        return [_without(item, forms) for item in value]
    if isinstance(value, str):
        for form in forms:
            value = value.replace(form, HIDDEN)
    return value
