"""Read options that the command line and the Python API share. Commands import this at start."""

import re
from collections.abc import Sequence
from typing import TypeVar

from aah_app.core.errors import WrongOption
from aah_app.core.message_parts import did_you_mean

Word = TypeVar("Word", bound=str)


def check_asking(asking: str | None, classifier: str | None) -> None:
    if asking == "tool" and classifier:
        raise WrongOption("--classifier has nothing to decide with --asking tool. Leave one of them out.")


def listed(values: str | Sequence[str] | None) -> list[str]:
    """`--model A,B` and `--model A --model B` say the same. A `command:` takes the rest, commas and all."""
    texts = [values] if isinstance(values, str) else values or []
    parts = (part for value in texts for part in re.findall(r"\s*command:.*|[^,]+", value, re.DOTALL))
    return list(dict.fromkeys(filter(None, map(str.strip, parts))))


def words(option: str, given: str | Sequence[str], allowed: Sequence[Word]) -> list[Word]:
    """Read `A,B`, or `all`, as words out of `allowed`."""
    typed = [word.lower() for word in listed(given)]
    if typed == ["all"]:
        return list(allowed)
    known = {str(word): word for word in allowed}
    for word in typed or [""]:
        if word not in known:
            raise WrongOption(f"{option}: '{word}' is not one of {', '.join(allowed)}.{did_you_mean(word, known)}")
    return [known[word] for word in dict.fromkeys(typed)]


def shard_of(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,9})/(\d{1,9})", text.strip())
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise WrongOption(f"--shard: '{text}' must be K/N with K from 1 to N, as with Slurm's --array=1-N.")
    return int(found[1]), int(found[2])
