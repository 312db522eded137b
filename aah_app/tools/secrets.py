"""Secrets come from the environment, and are kept out of whatever is logged or shown.

`redact` is for messages. What is run or graded gets `conceal`, which `reveal` undoes on the way back to a tool.
"""

import hmac
import json
import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import quote, quote_plus

from aah_app import paths
from aah_app.core.environment import FOLDER_VARIABLE
from aah_app.core.events import to_json
from aah_app.core.scenario import Json, Scenario
from aah_app.core.state import SessionState
from aah_app.core.tool_state import Change, LargeState
from aah_app.tools.threads import ToolError

VARIABLE = re.compile(r"\$\{(\w+)\}")
HIDDEN = "[secret]"
_STAND_IN = re.compile(r"\[secret\]#[a-p]{10}")
_SECRET_NAME = re.compile(
    r"(KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?)(_|\d|$)"
    r"|(^|_)(AUTH|AUTHORIZATION|BEARER|COOKIE|PASS|PAT)$",  # only at the end: SSH_AUTH_SOCK is a path
    re.IGNORECASE,
)
# Hiding shorter values would garble ordinary results.
_SHORTEST_NAMED, _SHORTEST_OTHER = 4, 8

_named: set[str] = set()
"""Every variable that this process has sent to a tool: one tool may echo what another was sent."""
_key_variables: set[str] = set()
_learned: set[str] = set()
"""Values that the user's code has read into the environment of a process of its own."""

Public = SessionState | Scenario | None
"""A value that stands in a session's log, or in a scenario's tasks, is an ordinary word there."""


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
            _named.update(set(VARIABLE.findall(repr(source))) - {FOLDER_VARIABLE})


def name_keys(variables: Iterable[str | None]) -> None:
    """Hide these variables, whatever they are called."""
    _key_variables.update(filter(None, variables))


def held_here() -> list[str]:
    """The secrets in this process's environment, for a worker to pass to the app's `learn`."""
    values = []
    for name in list(os.environ):
        if name in _named or name in _key_variables or _is_called_secret(name):
            value = os.environ.get(name, "").strip()
            is_stock = value.lower() in name.lower()  # as in POSTGRES_PASSWORD=postgres
            if len(value) >= (_SHORTEST_NAMED if name in _named else _SHORTEST_OTHER) and not is_stock:
                values.append(value)
    return values


def learn(values: Iterable[str]) -> None:
    _learned.update(set(values) - set(held_here()) if values else ())


def redact(value: Any, public: Public = None) -> Any:
    """Text or JSON with `[secret]` in place of each secret."""
    return _hide(value, public, lambda _: HIDDEN)


def conceal(value: Any, public: Public) -> Any:
    """Text or JSON with a stand-in of its own in place of each secret."""
    return _hide(value, public, _stand_in)


def reveal(value: Any) -> Any:
    """Undo `conceal`. A stand-in cannot be guessed, so a model can pass on only a secret that it was given."""
    if not _STAND_IN.search(to_json(value)):
        return value
    forms = {_stand_in(form): form for secret in {*held_here(), *_learned} for form in _forms(secret)}
    return rewritten(value, lambda text: _STAND_IN.sub(lambda match: forms.get(match[0], match[0]), text))


def reveal_state(state: Json) -> Json:
    """A large one can hold a stand-in only in its changes."""
    if not isinstance(state, LargeState):
        return reveal(state)
    hidden = state.in_brief["changes"]
    revealed = reveal(hidden)
    return state if revealed is hidden else LargeState(state.base, [Change(**change) for change in revealed])


def _hide(value: Any, public: Public, replacement: Callable[[str], str]) -> Any:
    if not (secrets := {*held_here(), *_learned}):
        return value
    whole = to_json(value)
    found = [secret for secret in secrets if any(_in_json(form) in whole for form in _forms(secret))]
    known = _text_of(public) if found else ""
    forms = [form for secret in found if _in_json(secret).casefold() not in known for form in _forms(secret)]
    if not forms:
        return value
    pattern = re.compile("|".join(map(re.escape, sorted(forms, key=len, reverse=True))))
    return rewritten(value, lambda text: pattern.sub(lambda match: replacement(match[0]), text))


def _text_of(public: Public) -> str:
    if isinstance(public, SessionState):
        return to_json([event.body.model_dump(exclude_defaults=True) for event in public.events]).casefold()
    return to_json(public.model_dump(include={"state", "tasks"}, exclude_defaults=True)).casefold() if public else ""


def _in_json(text: str) -> str:
    return json.dumps(text)[1:-1]


@lru_cache(maxsize=4096)
def _is_called_secret(name: str) -> bool:
    return bool(_SECRET_NAME.search(name))


@lru_cache(maxsize=256)
def _forms(secret: str) -> set[str]:
    """As it would stand in JSON, an address or an error message."""
    escaped = _in_json(secret)
    in_json = {escaped, escaped.replace("/", r"\/"), json.dumps(secret, ensure_ascii=False)[1:-1]}
    raw = secret.encode(errors="surrogateescape")
    return {secret, repr(secret)[1:-1], *in_json, quote(raw), quote(raw, safe=""), quote_plus(raw)}


def _stand_in(secret: str) -> str:
    """Keyed, so that it tells nothing of a weak password. In letters, so that no check takes it for a number."""
    digest = hmac.digest(_salt(paths.data_dir()), secret.encode(errors="surrogatepass"), "sha256")
    return f"{HIDDEN}#{''.join(chr(ord('a') + byte % 16) for byte in digest[:10])}"


@lru_cache
def _salt(folder: Path) -> bytes:
    """It is kept, so that a stand-in still works after a restart."""
    file, salt = folder / "secrets-salt", os.urandom(32)
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        with open(file, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as new:
            new.write(salt)
    with suppress(OSError):
        return file.read_bytes() or salt
    return salt


def rewritten(value: Any, rewrite: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {rewritten(key, rewrite): rewritten(item, rewrite) for key, item in value.items()}
    if isinstance(value, list):
        return [rewritten(item, rewrite) for item in value]
    return rewrite(value) if isinstance(value, str) else value
