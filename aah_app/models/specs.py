"""Model specs, such as `openai:ID` or `compatible:ID@URL`."""

import difflib
import os
import re
import shlex
from typing import NamedTuple
from urllib.parse import urlsplit

from aah_app.core.config import HUMAN_AGENT
from aah_app.models.base import ModelError
from aah_app.seams import AGENTS

FORMS = {
    "openai": "openai:ID",
    "anthropic": "anthropic:ID",
    "compatible": "compatible:ID@URL",
    "local": "local[:REPO_OR_PATH]",
    "tuned": "tuned:FOLDER",
    "python": "python:MODULE:ATTRIBUTE",
    "agent": "agent:MODULE:ATTRIBUTE",
    "command": "command:PROGRAM ARGS",
    "reference": "reference[:HABIT]",
}
HABITS = ("never-asks", "always-asks", "trusting")
"""Of the scripted agent. Each is careful in all but this."""
UNDER_FAULTS = ("careful", "careless", "hasty")
"""Likewise. The careless one never checks, and tries again at once. The hasty one believes its first read-back."""
BASELINES = ("does-nothing", "parrots", "asks-off-topic", "asks-everything")
"""The habits with which it does not do the job at all."""
EXTERNAL = ("agent", "command")
NAMING_CODE = ("python", *EXTERNAL)
"""Only the operator's files and flags may give these."""
HOSTED = ("openai", "anthropic", "compatible")

_CREDENTIALS = (
    "A model's URL may hold no user name, password or query, since it is written to every recording. "
    "Put the key in an environment variable, and name that as key_variable in aah.toml."
)


class Spec(NamedTuple):
    kind: str
    target: str = ""
    """A model id, a path, a command, or MODULE:ATTRIBUTE."""
    url: str | None = None


def parse_spec(text: str, names: tuple[str, ...] = ()) -> Spec:
    """Raises ModelError. `names` are the configured names, for the message."""
    # Checked first, so that no message below repeats a secret.
    if re.search(r"://(?:[^/\s]*@|\S*[?#])", text):
        raise ModelError(_CREDENTIALS)
    kind, colon, target = (part.strip() for part in text.partition(":"))
    if kind not in FORMS and kind in AGENTS and kind != HUMAN_AGENT:
        return Spec(kind, target)
    if kind not in FORMS:
        known = [*FORMS.values(), *names]
        close = difflib.get_close_matches(kind.lower(), [*FORMS, *names], 1)
        hint = "".join(f" Did you mean {FORMS.get(word, word)}?" for word in close)
        raise ModelError(f"'{text}' is not a model. Use one of: {', '.join(known)}.{hint}")
    url = None
    if kind == "compatible":
        # An id may itself hold "@", as in "@cf/meta/llama".
        found = re.fullmatch(r"(.+?)@(https?://.*)", target)
        target, url = (found[1], check_url(found[2])) if found else ("", None)
    if kind == "reference":
        complete = not colon or target in (*HABITS, *UNDER_FAULTS, *BASELINES)
    elif kind in ("python", "agent"):
        complete = all(target.rpartition(":"))
    elif kind == "command":
        complete = bool(command_words(target))
    else:
        complete = bool(target) or (kind == "local" and not colon)
    if not complete:
        example = ", such as compatible:qwen3@http://localhost:11434/v1" if kind == "compatible" else ""
        habits = HABITS + UNDER_FAULTS + BASELINES
        example += f", where the habit is one of {', '.join(habits)}" if kind == "reference" else ""
        raise ModelError(f"'{text}' must have the form {FORMS[kind]}{example}.")
    return Spec(kind, target, url)


def is_scripted(spec: str) -> bool:
    """By the name that a session logs, which for the scripted agent is always its spec."""
    return spec.partition(":")[0].strip() == "reference"


def labelled(spec: str) -> str:
    return f"{spec} (scripted)" if is_scripted(spec) else spec


def command_words(command: str) -> list[str]:
    """Quotes group words, as in a shell, and nothing is expanded. On Windows a backslash is part of a path."""
    try:
        return shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise ModelError(f"'command:{command}' cannot be split into words: {str(error).lower()}.") from None


def check_url(url: str) -> str:
    """The base address of an API, without the path of any one request."""
    if any(mark in url for mark in "?#") or re.search(r"(?:^|//)[^/]*@", url):
        raise ModelError(_CREDENTIALS)
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if not valid or re.search(r"[\s\x00-\x1f]", url):
        raise ModelError(f"'{url}' is not an address such as http://localhost:11434/v1.")
    return url.rstrip("/").removesuffix("/chat/completions")
