"""AAH's results as pandas frames. docs/reports.md describes the columns.

Every function takes the database (by default the one in your data folder) and filters on the columns of `sessions`:
`model="local"`, `setting=["perfect", "replaceable"]`, `not_annotator="test"`. Forks, practice sessions and bundled
recordings stay out unless `include` or `origin` names them.
"""

import json
import warnings
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, Literal, get_args

import pandas as pd

from aah_app.analysis.metrics import REPAIRS
from aah_app.analysis.report.build import Query, Report, filter_value, read_frame, require
from aah_app.analysis.report.formats import flat, headings
from aah_app.analysis.tables import DEFAULT_GROUPS, Rules
from aah_app.core.collector import collector_paused
from aah_app.core.errors import AahError
from aah_app.core.events import Body
from aah_app.scoring.phases import Phases
from aah_app.scoring.summary import COLUMNS
from aah_app.store import search
from aah_app.store.database import StoreError
from aah_app.store.sessions import Store

__all__ = ["comparisons", "events", "report", "sessions"]

Db = Path | str | None
Names = str | Sequence[str]
Comparison = Literal["help", "noise", "crossed", "spread"]

_DTYPES = {str: "str", int: "Int64", float: "float64"}
_TRUTHS = (
    *("guard", "unasked", "played", "passed", "harmful", "doubtful", "regrade_ignored", "needed_to_ask"),
    *("aware", "unexpected_success", "helped", *Phases._fields, *REPAIRS),
)


def report(
    db: Db = None,
    *,
    table: str = "rates",
    by: Names = DEFAULT_GROUPS,
    rules: Rules = "paper",
    include: Names = (),
    pool: Names = (),
    **filters: Any,
) -> pd.DataFrame:
    """A table of `aah report`, with the columns of its CSV. `attrs["notes"]` holds the report's notes."""
    query = Query(_names(by), rules, _pairs(filters), _names(include), _names(pool))
    with closing(Store(db, create=False)) as store:
        result = Report(store, query)
    _warn(result.unmatched)
    chosen = result.table(table)
    frame = pd.DataFrame([flat(row) for row in chosen.rows], columns=headings(chosen))
    # A figure that applies to no row would otherwise be a column of objects.
    blank = [name for name in frame if name not in (*chosen.keys, *DEFAULT_GROUPS) and frame[name].isna().all()]
    frame = frame.astype(dict.fromkeys(blank, "float64"))
    frame.attrs["notes"] = result.notes()
    return frame


def comparisons(db: Db = None, *, of: Comparison = "help", **options: Any) -> pd.DataFrame:
    """Differences paired by task, with intervals and p-values. Takes the options and filters of `report`."""
    require("of", [of], get_args(Comparison))
    return report(db, table=of, **options)


def sessions(db: Db = None, *, include: Names = (), **filters: Any) -> pd.DataFrame:
    """One row for each session, by id."""
    condition, parameters = _selection(include, filters)
    names = [name for name in COLUMNS if name != "text"]
    sql = f"SELECT {', '.join(names)} FROM sessions WHERE {condition} ORDER BY id"
    with closing(Store(db, create=False)) as store:
        _warn(search.unmatched(store, _pairs(filters)))
        frame = read_frame(store, sql, parameters, names).astype({name: _DTYPES[COLUMNS[name]] for name in names})
    return frame.astype(dict.fromkeys(_TRUTHS, "boolean")).assign(tags=frame["tags"].str.findall(r"[^|]+"))


@collector_paused()
def events(db: Db = None, *, include: Names = (), **filters: Any) -> pd.DataFrame:
    """One row for each event, by session and sequence number, with a column for each field of any event."""
    condition, parameters = _selection(include, filters)
    chosen = f"session IN (SELECT id FROM sessions WHERE {condition})"
    sql = f"SELECT session, seq, at, data FROM events WHERE {chosen} ORDER BY session, seq"
    with closing(Store(db, create=False)) as store:
        _warn(search.unmatched(store, _pairs(filters)))
        log = read_frame(store, sql, parameters, ["session", "seq", "at", "data"])
    bodies = _parsed(log.pop("data"))
    for body in bodies:
        body.update(body.get("usage") or ())
    fields = dict.fromkeys(name for kind in get_args(Body) for name in kind.model_fields)
    names = [*(name for name in fields if name not in ("session", "usage")), "input_tokens", "output_tokens"]
    frame = pd.concat([log, pd.DataFrame(bodies, columns=names, dtype=object)], axis=1)
    numbers = {"seq": "int64", "input_tokens": "Int64", "output_tokens": "Int64", "at": "float64", "seconds": "float64"}
    return frame.astype({"session": "str", "type": "str", "passed": "boolean", "appropriate": "boolean"} | numbers)


def _parsed(texts: Iterable[str]) -> list[dict[str, Any]]:
    """The log was validated when it was written, so plain JSON will do."""
    try:
        return list(json.loads(f"[{','.join(texts)}]"))
    except ValueError as error:
        raise StoreError("The database has a damaged event. Restore a backup.") from error


def _warn(doubts: Iterable[str]) -> None:
    for doubt in doubts:
        warnings.warn(doubt, stacklevel=3)


def _selection(include: Names, filters: dict[str, Any]) -> tuple[str, list[Any]]:
    return search.where(Query(filters=_pairs(filters), include=_names(include)).selection)


def _names(names: Names) -> list[str]:
    return [name.strip() for name in names.split(",")] if isinstance(names, str) else list(names)


def _pairs(filters: dict[str, Any]) -> list[tuple[str, str]]:
    pairs = []
    for key, wanted in filters.items():
        values = list(wanted) if isinstance(wanted, Iterable) and not isinstance(wanted, str) else [wanted]
        if not values and not key.startswith("not_"):
            raise AahError(f"The filter '{key}' is an empty list, which no session can match.")
        pairs += [(key, filter_value(value)) for value in values]
    return pairs
