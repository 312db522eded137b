"""The statements that keep a session's row in the table of summaries."""

from functools import cache
from typing import Any, NamedTuple

from aah_app.core.state import SessionState
from aah_app.scoring.summary import course_of, summarize
from aah_app.store.database import storable


class Statement(NamedTuple):
    sql: str
    values: list[Any]


def whole_row(state: SessionState) -> Statement:
    row = summarize(state)
    return Statement(_upsert(tuple(row)), _values(row))


def changes_to_row(state: SessionState) -> Statement:
    """SQLite rewrites the index of each column that is set, changed or not, so the run's conditions are left out."""
    row = course_of(state)
    return Statement(_update(tuple(row)), [*_values(row), storable(state.id)])


def _values(row: dict[str, Any]) -> list[Any]:
    return [value if value.__class__ is not str or value.isascii() else storable(value) for value in row.values()]


@cache
def _upsert(columns: tuple[str, ...]) -> str:
    names = ", ".join(f'"{column}"' for column in columns)
    changes = ", ".join(f'"{column}" = excluded."{column}"' for column in columns if column != "id")
    places = ", ".join("?" * len(columns))
    return f"INSERT INTO sessions ({names}) VALUES ({places}) ON CONFLICT (id) DO UPDATE SET {changes}"


@cache
def _update(columns: tuple[str, ...]) -> str:
    changes = ", ".join(f'"{column}" = ?' for column in columns)
    return f"UPDATE sessions SET {changes} WHERE id = ?"
