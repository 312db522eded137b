"""Find sessions in the table of summaries. A filter is a list of pairs, as in a URL's query."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from aah_app.core.errors import AahError
from aah_app.core.message_parts import did_you_mean
from aah_app.reading.problems import quoted, suggestion
from aah_app.scoring.summary import COLUMNS, INDEXES
from aah_app.store.database import Database

Filter = Iterable[tuple[str, str]]

PAGE = 25
_MOST_TERMS = 200
_MOST_CHOICES = 300
_OUTDATED = """id IN (
    WITH run AS (
        SELECT id, used, study, task, task_version, tools_version, model, setting, noise, helper, guard FROM sessions
        WHERE origin IN ('live', 'batch', 'study')
    ), edited AS (
        SELECT task FROM run GROUP BY task
        HAVING min(task_version) != max(task_version) OR min(nullif(tools_version, '')) != max(tools_version)
    ), latest AS (
        SELECT id, task_version, tools_version,
            first_value(task_version) OVER (PARTITION BY task, study ORDER BY used DESC, task_version) AS of_task,
            first_value(tools_version) OVER (
                PARTITION BY task, study, model, setting, noise, helper, guard
                ORDER BY tools_version = '', used DESC, tools_version
            ) AS of_tools
        FROM run WHERE task IN edited
    )
    SELECT id FROM latest WHERE task_version != of_task OR tools_version NOT IN (of_tools, '')
)"""
"""Its task has since run in another version, or its own case with other tools. A study keeps its own versions.

Tools may read files and variables that change from run to run, so theirs never outdate a case that was not run again.
"""
_WORDS = {
    "outdated": {"1": _OUTDATED, "0": f"NOT {_OUTDATED}"},
    "outcome": {"pass": "passed IS 1", "fail": "passed IS 0", "unscored": "passed IS NULL"},
    "help": {"1": "helper != 'none'", "0": "helper = 'none'"},
}
_FLAGS = {"true": "1", "false": "0"}
_LISTED = (
    "id, created, status, origin, parent, task, query, model, weights, guard, setting, noise, helper, helper_name, "
    "fault, behaviour, passed, handled, ending, cause, doubt, tags"
)
# Rarest first. SQLite has no statistics here, and left to itself would walk an index that most rows share.
_SELECTIVE = ("id", "parent", "task", "helper_name", "model", "study", "status", "origin")
_FIXED_WORDS = ("setting", "noise", "helper", "origin")  # checked against their lists, and may well be absent
_NAMED_BY_USERS = ("model", "weights", "scenario", "task", "domain", "dataset", "study", "annotator", "helper_name")


class Page(NamedTuple):
    rows: list[dict[str, Any]]
    older: int | None
    """Pass as `before` for the next page; None on the last."""


def where(pairs: Filter) -> tuple[str, list[Any]]:
    """Values of one key are alternatives; different keys, and the words of `q`, must all hold."""
    values: dict[str, list[str]] = defaultdict(list)
    for key, value in pairs:
        values[key] += value.casefold().split() if key == "q" else [value]
    if sum(map(len, values.values())) > _MOST_TERMS:
        raise AahError(f"That search has over {_MOST_TERMS} terms. Shorten it.")
    indexed = next((column for column in _SELECTIVE if len(values.get(column, ())) == 1), None)
    conditions = [_condition(key, wanted, key == indexed) for key, wanted in values.items() if wanted]
    sql = " AND ".join(f"({condition})" for condition, _ in conditions)
    return sql or "1", [parameter for _, parameters in conditions for parameter in parameters]


def _condition(key: str, values: list[str], use_index: bool) -> tuple[str, list[Any]]:
    if key.startswith("not_") and (negated := key.removeprefix("not_")) in ("tag", *_WORDS, *COLUMNS):
        condition, parameters = _condition(negated, values, use_index=False)
        return f"NOT ({condition})", parameters
    if key == "q":
        return " AND ".join("instr(text, ?)" for _ in values), list(values)
    if key == "tag":
        return " OR ".join("instr(tags, ?)" for _ in values), [f"|{tag}|" for tag in values]
    if key in _WORDS:
        values = [_FLAGS.get(value.lower(), value) for value in values]
        for value in values:
            if value not in _WORDS[key]:
                raise AahError(f"{quoted(value)} is not a value of '{key}'. {suggestion(value, _WORDS[key])}")
        return " OR ".join(_WORDS[key][value] for value in values), []
    if key not in COLUMNS:
        raise AahError(f"{quoted(key)} is not a filter. {suggestion(key, ['q', 'tag', *_WORDS, *COLUMNS])}")
    any_of = " OR ".join(f'{"" if use_index else "+"}"{key}" IS ?' for _ in values)
    return any_of, [_typed(key, value) for value in values]


def _typed(column: str, value: str) -> Any:
    if value == "null":
        return None
    if COLUMNS[column] is str:
        return value
    try:
        return float(_FLAGS.get(value.lower(), value))
    except ValueError:
        raise AahError(f"The filter '{column}' takes a number, not {quoted(value)}.") from None


def unmatched(store: Database, pairs: Filter) -> list[str]:
    """A sentence for each name that no session has. Mistyped, a filter would silently select or exclude nothing."""
    doubts = []
    for key, value in dict.fromkeys((key.removeprefix("not_"), value) for key, value in pairs):
        if (key != "tag" and COLUMNS.get(key) is not str) or key in _FIXED_WORDS or value == "null":
            continue
        condition, parameters = _condition(key, [value], use_index=True)
        if not store.query(f"SELECT 1 FROM sessions WHERE {condition} LIMIT 1", parameters):
            doubts.append(f"No session has the {key} {quoted(value)}.{_close_value(store, key, value)}")
    return doubts


def _close_value(store: Database, key: str, value: str) -> str:
    if key not in _NAMED_BY_USERS:
        return ""
    known = [row[key] for row in store.query(f'SELECT DISTINCT "{key}" FROM sessions WHERE "{key}" != \'\' ORDER BY 1')]
    in_full = [name for name in known if name.endswith(f"/{value}")]
    return did_you_mean(in_full[0] if in_full else value, known)


def find(store: Database, pairs: Filter, before: int | None = None, size: int = PAGE) -> Page:
    """The latest to arrive come first. Nothing is counted or skipped, so a page costs the same in any database."""
    condition, parameters = where(pairs)
    if before is not None:
        condition, parameters = f"{condition} AND rowid < ?", [*parameters, before]
    sql = f"SELECT rowid AS position, {_LISTED} FROM sessions WHERE {condition} ORDER BY rowid DESC LIMIT ?"
    rows = store.query(sql, [*parameters, size + 1])
    for row in rows:
        row["tags"] = [tag for tag in row["tags"].split("|") if tag]
    return Page(rows[:size], rows[size - 1]["position"] if len(rows) > size else None)


def next_doubtful(store: Database, pairs: Filter, after: str) -> tuple[str | None, int]:
    """The next of the other doubtful sessions, going round by id, and how many of those there are."""
    condition, parameters = where([*pairs, ("not_id", after)])
    following = "coalesce(min(CASE WHEN id > ? THEN id END), min(id))"
    sql = f"SELECT {following} AS id, count(*) AS others FROM sessions WHERE {condition} AND doubtful"
    [row] = store.query(sql, [after, *parameters])
    return row["id"], row["others"]


def tags(store: Database) -> list[str]:
    rows = store.query("SELECT DISTINCT tags FROM sessions WHERE tags > '|'")
    return sorted({tag for row in rows for tag in row["tags"].split("|") if tag}, key=str.casefold)


def choices(store: Database, column: str) -> list[str]:
    """The values of an indexed column, found by hopping along the index; DISTINCT would read all of it."""
    assert any(index[0] == column for index in INDEXES)
    following = f'(SELECT min("{column}") FROM sessions WHERE "{column}" > value)'
    rows = store.query(
        f"WITH RECURSIVE found(value) AS (SELECT '' UNION ALL SELECT {following} FROM found WHERE value IS NOT NULL"
        f" LIMIT {_MOST_CHOICES}) SELECT value FROM found WHERE value != ''"
    )
    return [row["value"] for row in rows]
