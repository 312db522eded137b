"""Small parts of messages. Commands import this at start, so it loads nothing heavy."""

import difflib
import re
from collections.abc import Iterable, Sequence

# Control codes, line separators, changes of writing direction, and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def counted(number: int, one: str, several: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else several or one + 's'}"


def first_few(names: Sequence[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + (", ..." if len(names) > most else "")


def in_words(name: str) -> str:
    """`cityName` and `city_name` as a person says them."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]+", " ", name).strip().lower()


def did_you_mean(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str:
    """A sentence to add to a message, with its leading space; nothing where no choice is close."""
    return "".join(f" Did you mean '{close}'?" for close in difflib.get_close_matches(word, choices, 1, cutoff))


def printable(text: str, *, keep: str = "") -> str:
    """Spell out what could steer a terminal or reverse its neighbours, but for the characters in `keep`."""
    return _UNPRINTABLE.sub(lambda match: match[0] if match[0] in keep else ascii(match[0])[1:-1], text)
