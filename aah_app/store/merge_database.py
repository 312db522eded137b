"""Add what one database holds to another. Nothing is ever replaced, so merging again changes nothing."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from typing import get_args

from aah_app.core.errors import AahError, Refused
from aah_app.core.events import Event
from aah_app.store.merge_session import Merged, merge_session
from aah_app.store.scenarios import save_scenarios, stored_scenario
from aah_app.store.sessions import Store

_SESSIONS_IN_A_COMMIT = 100  # few enough that a running server hardly waits


@dataclass
class MergeResult:
    sessions: Counter[Merged] = field(default_factory=lambda: Counter(dict.fromkeys(get_args(Merged), 0)))
    scenarios: int = 0
    documents: int = 0
    played_results: int = 0
    played_differently: int = 0
    """Calls of played tools to which the two databases gave different results. Each session keeps the one it met."""
    studies: list[str] = field(default_factory=list)
    """Their sessions are merged. Their members, links and assignments stay behind."""
    conflicts: list[str] = field(default_factory=list)
    """What was left out, and why."""


def merge_database(store: Store, source: Store) -> MergeResult:
    result = MergeResult()
    with _snapshot(source):
        _merge_scenarios(store, source, result)
        result.documents, differing = _add_rows(store, source, "documents", ("kind", "key"), "data")
        result.conflicts += [f"The {kind} '{key}' differs." for kind, key in differing]
        result.played_results, differing = _add_rows(store, source, "played_results", ("key",), "content")
        result.played_differently = len(differing)
        _merge_sessions(store, source, result)
        result.studies = [row["id"] for row in source.query("SELECT id FROM studies ORDER BY id")]
    return result


@contextmanager
def _snapshot(source: Store) -> Iterator[None]:
    """A shard may still be running."""
    source.db.conn.execute("BEGIN")
    try:
        yield
    finally:
        source.db.conn.rollback()


def _merge_scenarios(store: Store, source: Store, result: MergeResult) -> None:
    for row in source.query("SELECT id FROM scenarios ORDER BY id"):
        theirs = stored_scenario(source, row["id"])
        with store.transaction():
            mine = stored_scenario(store, row["id"])
            if mine is None and theirs:
                result.scenarios += save_scenarios(store, [theirs])
            elif mine != theirs:
                result.conflicts.append(f"The imported scenario '{row['id']}' differs.")


def _add_rows(
    store: Store, source: Store, table: str, keys: tuple[str, ...], content: str
) -> tuple[int, list[tuple[str, ...]]]:
    """Returns how many rows were new, and the keys of those whose content differs."""
    added, differing = 0, []
    find = f"SELECT {content} FROM {table} WHERE {' AND '.join(f'{key} = ?' for key in keys)}"
    rows = source.query(f"SELECT * FROM {table} ORDER BY rowid")
    with store.transaction() as db:
        for row in rows:
            key = tuple(row[name] for name in keys)
            if not (mine := store.query(find, key)):
                marks = ", ".join(f":{name}" for name in row)
                added += db.conn.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks})", row).rowcount
            elif mine[0][content] != row[content]:
                differing.append(key)
    return added, differing


def _merge_sessions(store: Store, source: Store, result: MergeResult) -> None:
    remaining = _readable_sessions(source, result)
    while chunk := list(islice(remaining, _SESSIONS_IN_A_COMMIT)):
        with store.transaction():
            for session, events in chunk:
                try:
                    result.sessions[merge_session(store, events)] += 1
                except Refused:
                    result.conflicts.append(f"Session {session} went on differently in each database.")


def _readable_sessions(source: Store, result: MergeResult) -> Iterator[tuple[str, list[Event]]]:
    for session in source.session_ids():
        try:
            yield session, source.state(session).events
        except AahError:
            result.conflicts.append(f"Session {session} is damaged.")
