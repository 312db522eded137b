"""Tables of records by id, as the hard suite's tools keep them in the session's state."""

import re
from datetime import date
from typing import Any

State = dict[str, Any]
Row = dict[str, Any]
Table = dict[str, Row]

_SMALL_WORDS = {"a", "an", "and", "for", "from", "in", "my", "of", "on", "s", "the", "to"}


def key_in(table: Table, typed: str) -> str:
    """An id, in any case. A name will not do, so that ids have to be looked up."""
    key = typed.strip().upper()
    if key not in table:
        raise LookupError(f'There is no such id: "{typed}".')
    return key


def record(table: Table, typed: str) -> Row:
    key = key_in(table, typed)
    return {"id": key, **table[key]}


def listed(table: Table, *shown: str, **wanted: Any) -> list[Row]:
    """The records with these values: their ids, and the fields to be shown that they have."""
    return [
        {"id": key, **{field: row[field] for field in shown if field in row}}
        for key, row in table.items()
        if all(str(row.get(field)).casefold() == str(value).strip().casefold() for field, value in wanted.items())
    ]


def search(table: Table, text: str, *shown: str) -> list[Row]:
    """The records that have most of the words, anywhere in them. With no words, all."""
    asked = _words(text)
    scores = {key: _hits(asked, _words(" ".join([key, *map(str, row.values())]))) for key, row in table.items()}
    best = max([bool(asked), *scores.values()])
    return listed({key: row for key, row in table.items() if scores[key] == best}, *shown)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.casefold())) - _SMALL_WORDS


def _hits(asked: set[str], present: set[str]) -> int:
    """A word also meets its longer forms: "clean" finds "cleaner", and "tips" finds "tip"."""
    stems = [word.removesuffix("s") if len(word) > 3 else word for word in asked]
    return sum(any(word == stem or (len(stem) > 2 and word.startswith(stem)) for word in present) for stem in stems)


def log(state: State, name: str, **entry: Any) -> Row:
    """Keep what was done in one of the state's lists, and confirm it."""
    state.setdefault(name, []).append(entry)
    return {"done": True, **entry}


def change(table: Table, typed: str, **values: Any) -> Row:
    key = key_in(table, typed)
    table[key] |= values
    return {"done": True, "id": key, **values}


def as_day(text: str) -> str:
    try:
        return date.fromisoformat(text.strip()).isoformat()
    except ValueError:
        raise ValueError(f'"{text}" is not a day. Write it as YYYY-MM-DD.') from None


def as_time(text: str) -> str:
    if (found := re.fullmatch(r"([01]?\d|2[0-3]):([0-5]\d)(?::00)?", text.strip())) is None:
        raise ValueError(f'"{text}" is not a time. Write it as HH:MM.')
    return f"{found[1]:0>2}:{found[2]}"


def as_amount(number: float) -> float:
    require(number > 0, "The number must be above 0.")
    return int(number) if number == int(number) else round(number, 2)


def require(holds: object, refusal: str) -> None:
    if not holds:
        raise ValueError(refusal)
