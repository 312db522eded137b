"""Read the calls in a reply that is written in the format of prompt.py."""

import json
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from string import ascii_lowercase

from aah_app.core.shown import ToolSchema
from aah_app.models.adapters.wire import WireCall
from aah_app.models.tuned.prompt import BARE_NAME, CALL

_VALUES = r"""
value ::= string | number | "true" | "false" | "null" | list | object
list ::= "[" (value (", " value)*)? "]"
object ::= "{" (string ": " value (", " string ": " value)*)? "}"
string ::= "\"" ([^"\\\x00-\x1f] | "\\" (["\\/bfnrt] | "u" [0-9a-fA-F]{4}))* "\""
number ::= "-"? ("0" | [1-9] [0-9]*) ("." [0-9]+)? ([eE] [-+]? [0-9]+)?
"""

_CALL_LINE = re.compile(rf"\s*{CALL}\s*([^\s(]+)\s*\((.*)")
_KEY = re.compile(rf'\s*({BARE_NAME}|"(?:[^"\\]|\\.)*")\s*=\s*')
_AFTER_VALUE = re.compile(r"\s*(?:,|(?=\)))\s*")


def call_grammar(tools: Sequence[ToolSchema]) -> str:
    """One call after CALL, in llama.cpp's GBNF. A model can still get the names and the values wrong.

    What is barred is what a small base model would do instead of trying: copy the prompt's placeholders, or run on.
    """
    parameters = [list(tool.parameters.get("properties", {})) for tool in tools]
    most = max(map(len, parameters))
    return (
        f'root ::= " " tool "(" (argument (", " argument){{0,{max(most, 1)}}})? ")"\n'
        f"tool ::= {_any_name_but('name', (tool.name for tool in tools))}\n"
        f'argument ::= ({_any_name_but("param", chain.from_iterable(parameters))} | string) "=" value\n'
        f"rest ::= [A-Za-z0-9_-]{{0,40}}{_VALUES}"
    )


def _any_name_but(start: str, listed: Iterable[str]) -> str:
    """A listed name, or any other that begins with a lower-case letter and not with `start`."""
    choices = [f'"{name}"' for name in dict.fromkeys(listed) if re.fullmatch(BARE_NAME, name)]
    choices.append(f"[{ascii_lowercase.replace(start[0], '')}] rest")
    for at in range(1, len(start)):
        choices.append(f'"{start[:at]}" ([{ascii_lowercase.replace(start[at], "")}0-9_] rest)?')
    return " | ".join(choices)


def read_reply(reply: str) -> tuple[str, list[WireCall]]:
    """The text before the first call, and the calls. What follows them is the model imagining their results."""
    text: list[str] = []
    calls: list[WireCall] = []
    for line in reply.split("\n"):
        if found := _CALL_LINE.match(line):
            calls.append(WireCall("", found[1], _arguments(found[2].strip())))
        elif calls:
            break
        else:
            text.append(line)
    return "\n".join(text).strip(), calls


def _arguments(written: str) -> str:
    """The arguments as JSON; where they cannot be read, as they were written, which is not JSON."""
    values, at = {}, 0
    try:
        while not written.startswith(")", at):
            if not (key := _KEY.match(written, at)):
                raise ValueError("no name")
            value, end = json.JSONDecoder().raw_decode(written, key.end())
            if not (after := _AFTER_VALUE.match(written, end)):
                raise ValueError("no comma")
            values[json.loads(key[1]) if key[1].startswith('"') else key[1]], at = value, after.end()
    except (ValueError, RecursionError):
        return f"({written}"
    return json.dumps(values)
