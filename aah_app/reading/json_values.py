"""The values of a JSON or JSON Lines text, each with its line."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

_MOST_ERRORS = 200


class NotJson(NamedTuple):
    cause: str
    line: int
    column: int
    cut_off: bool = False
    """The text ends inside this object."""


def json_values(text: str, decoder: json.JSONDecoder | None = None, skip: str = "") -> Iterator[tuple[int, Any]]:
    """A value may span lines. A broken one comes as NotJson, and reading goes on at the line after its first.

    `skip` names characters that may stand between values, as commas and spaces may.
    """
    decoder, start_of_value = decoder or json.JSONDecoder(), re.compile(rf"[^\s,\x1e\ufeff{re.escape(skip)}]")
    line, end, counted, errors = 1, 0, 0, 0
    while errors < _MOST_ERRORS and (found := start_of_value.search(text, end)):
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        try:
            value, end = decoder.raw_decode(text, found.start())
        except json.JSONDecodeError as error:
            rest = text[error.pos :].rstrip()
            runs_out = "\n" not in rest and (error.msg.startswith("Unterminated") or "}" not in rest)
            value = NotJson(error.msg.removesuffix(" at"), error.lineno, error.colno, runs_out and found[0] == "{")
        except (RecursionError, ValueError):
            value = NotJson("It is nested too deeply, or holds a number that is too long", line, 1)
        if isinstance(value, NotJson):
            end, errors = text.find("\n", found.start()) % (len(text) + 1), errors + 1
        yield line, value
