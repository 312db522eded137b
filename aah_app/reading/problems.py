"""What is wrong with a file, told all at once: file, place, cause and likely fix."""

import difflib
import functools
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from aah_app.core.errors import AahError
from aah_app.core.message_parts import first_few, printable

MAX_LISTED = 100


@dataclass(frozen=True)
class Problem:
    file: Path | str
    place: str
    cause: str

    def position(self) -> tuple[str, str, int]:
        """For listing problems in the order of the file."""
        before, *number = re.split(r"(?:line|row) (\d+)", self.place)
        return str(self.file), before, int(number[0]) if number else 0

    def __str__(self) -> str:
        where = ", ".join(part for part in (str(self.file), self.place) if part)
        return printable(f"{where}: {self.cause}" if where else self.cause)


class BadFile(AahError):
    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(dict.fromkeys(problems))
        lines = [str(problem) for problem in self.problems[:MAX_LISTED]]
        if len(self.problems) > MAX_LISTED:
            lines.append(f"... and {len(self.problems) - MAX_LISTED:,} more.")
        super().__init__(lines[0] if len(lines) == 1 else "\n  ".join([f"{len(self.problems):,} problems:", *lines]))


def refuse(file: Path | str, place: str, cause: str) -> BadFile:
    """An error for the one problem that stops a file from being read any further."""
    return BadFile([Problem(file, place, cause)])


@functools.lru_cache(maxsize=4096)
def folded(word: str) -> str:
    """A key or fixed word without the differences that mean nothing: case, spaces, hyphens and underscores."""
    return re.sub(r"[\s_\-\u200b-\u2015\ufeff]+", "", unicodedata.normalize("NFKC", word)).casefold()


def closest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    known = {folded(choice): choice for choice in choices}
    return next((known[match] for match in difflib.get_close_matches(folded(word)[:100], known, 1, cutoff)), None)


def suggestion(word: str, choices: Iterable[str]) -> str:
    """The likely fix for a word that is not among `choices`, or else the choices."""
    known = list(choices)
    if close := closest(word, known):
        return f"Did you mean '{close}'?"
    return f"Use one of: {first_few(known, 20)}." if known else "There are none."


def quoted(text: str) -> str:
    text = text.encode(errors="backslashreplace").decode()  # pydantic cannot carry half a surrogate pair
    return f"'{text}'" if len(text) <= 60 else f"'{text[:57]}...'"
