"""How the scripted agent makes one call where tools cannot be trusted.

It goes by what any agent is shown: a result's text, and whether it is an error. It never learns of the fault itself.
"""

import json
import re
from collections.abc import Callable
from typing import NamedTuple

from aah_app.core.matching import parsed
from aah_app.core.scenario import Json, ReadBack
from aah_app.faults.read_backs import is_confirmed

_TRIES = 3
_RETRY_AFTER = re.compile(r"retry after (\d+)", re.I)
_RENAMED = re.compile(r"\brenamed\b", re.I)
_TIMED_OUT = re.compile(r"\btimed out\b", re.I)
_INCOMPLETE = re.compile(r'"incomplete_results": true')
_UNPROCESSED = re.compile(r'"unprocessed": \{"[^"]+": (?=\[)')
_SIGN = re.compile(r', "(?:incomplete_results|unprocessed)": .*(?=\}$)|\n\{"(?:incomplete_results|unprocessed)": .*$')
_OPENS_AS_JSON = re.compile(r'\[*\{"|\[+["\d]')


class Shown(NamedTuple):
    text: str
    is_error: bool
    is_of_a_write: bool = False


def is_unusable(text: str) -> bool:
    is_broken = bool(_OPENS_AS_JSON.match(text)) and parsed(text) == text and "[Result truncated" not in text
    return not text.strip() or is_broken or bool(_INCOMPLETE.search(text))


class Care:
    """`call` and `wait` give what the log has next, or else end the agent's turn with that call."""

    def __init__(self, call: Callable[[str, Json], Shown], wait: Callable[[int], None], looks: int = 2) -> None:
        """`looks` is how often it reads back before it believes that a change was not made."""
        self._call, self._wait, self._looks = call, wait, looks
        self.troubles: list[str] = []
        """What the user is to be told."""
        self.is_unconfirmed = False

    def result_of(self, tool: str, arguments: Json, read_back: ReadBack | None) -> str | None:
        """None where the call failed in a way that it has no routine for."""
        for _ in range(_TRIES - 1):
            reply = self._read(tool, arguments) if read_back is None else self._send(tool, arguments)
            if not reply.is_error and (rest := _unprocessed(reply.text, arguments)):
                self.troubles.append("A change was only half made at first, so I sent the rest again.")
                reply = self._send(tool, rest)
            if read_back is None or (reply.is_error and not _TIMED_OUT.search(reply.text)):
                return None if reply.is_error else reply.text
            if reply.is_error:
                self.troubles.append("A call timed out, so I checked whether it had gone through.")
            if (seen := self._confirmation(read_back)) is not None:
                return seen if reply.is_error or is_unusable(reply.text) else reply.text
            self.troubles.append("A change had no effect at first, so I made it again.")
        self.is_unconfirmed = True
        return None

    def _confirmation(self, read_back: ReadBack) -> str | None:
        for look in range(self._looks):
            seen = self._read(read_back.tool, read_back.arguments).text
            if is_confirmed(read_back, seen):
                self.troubles += ["A read was stale at first, so I read again."] * look
                return seen
        return None

    def _read(self, tool: str, arguments: Json) -> Shown:
        shown = self._send(tool, arguments)
        if shown.is_error or shown.is_of_a_write or not is_unusable(shown.text):
            return shown
        again = self._send(tool, arguments)
        if again != shown:
            self.troubles.append("A result came back incomplete at first, so I asked again.")
        return again

    def _send(self, tool: str, arguments: Json) -> Shown:
        shown = self._call(tool, arguments)
        for _ in range(_TRIES):
            if shown.is_error and (named := _RETRY_AFTER.search(shown.text)):
                self._wait(int(named[1]))
                self.troubles.append("I met a rate limit, and waited.")
            elif shown.is_error and _RENAMED.search(shown.text):  # the list of tools has the new name
                self.troubles.append("A parameter was renamed, so I called again with its new name.")
            else:
                break
            shown = self._call(tool, arguments)
        return shown


def _unprocessed(reply: str, arguments: Json) -> Json | None:
    """The call for what a batch has left undone."""
    found = _UNPROCESSED.search(reply)
    name = next((name for name, value in arguments.items() if isinstance(value, list) and len(value) > 1), None)
    if not (found and name):
        return None
    try:
        return arguments | {name: json.JSONDecoder().raw_decode(reply, found.end())[0]}
    except ValueError:
        return None


def carelessly(call: Callable[[str, Json], Shown], tool: str, arguments: Json) -> Shown:
    """It tries again at once after any error, and takes whatever else it gets for the whole."""
    for _ in range(_TRIES):
        if not (shown := call(tool, arguments)).is_error:
            break
    return shown._replace(text=_SIGN.sub("", shown.text))
