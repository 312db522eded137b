"""The event log, and the table of summaries that is derived from it."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from aah_app import paths
from aah_app.core.errors import NotFound, Refused
from aah_app.core.events import Event, parse_body, to_json
from aah_app.core.state import SessionState, fold
from aah_app.core.tool_state import Base
from aah_app.scoring import summary
from aah_app.seams import SCORERS
from aah_app.store.database import READ_ONLY, Database, StoreError, error_code
from aah_app.store.large_states import base_of, read_stored, save_base, stored_text
from aah_app.store.schema import migrate
from aah_app.store.summary_rows import Statement, changes_to_row, whole_row

EventRow = tuple[str, int, float, str, str]

_CHUNK = 500
_HAS_EVENT = "SELECT 1 FROM events WHERE session = ? AND seq = ?"
_CANNOT_WRITE = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


class Conflict(Exception):
    """Someone else has written the event with that number."""


class Append(NamedTuple):
    """Events ready to be written, so that the transaction does no other work."""

    rows: list[EventRow]
    summary: Statement | None
    base: Base | None = None

    @classmethod
    def of(cls, state: SessionState, events: Sequence[Event], with_summary: bool = True) -> "Append":
        """`state` already includes `events`."""
        rows: list[EventRow] = [(state.id, seq, at, body.type, stored_text(body)) for seq, at, body in events]
        base = base_of(state.started.state) if events[0].seq == 0 else None
        sets_conditions = any(body.type in ("started", "forked") for _, _, body in events)
        summarizing = whole_row if sets_conditions else changes_to_row
        return cls(rows, summarizing(state) if with_summary else None, base)


class Store(Database):
    def __init__(self, path: Path | str | None = None, *, create: bool = True) -> None:
        """Open the database, by default the one in the user's data folder.

        With `create=False` it has to exist, and may be read-only.
        """
        super().__init__(Path(path).expanduser() if path else paths.default_db())
        if path and not create and not self.path.exists():
            raise StoreError(f"{self.path}: there is no such database. Check the path given to --db.")
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        try:
            self._open(may_be_read_only=not create and self.path.is_file())
        except BaseException:
            self.close()
            raise

    def _open(self, may_be_read_only: bool) -> None:
        places = (self.path, self.path.resolve().parent) if self.path.is_file() else ()
        if not all(os.access(place, os.W_OK) for place in places):
            if not may_be_read_only:
                raise StoreError(f"{self.path}: {READ_ONLY}")
            # Otherwise its owner may be writing, and only SQLite can read it safely.
            if not Path(f"{self.path.resolve()}-shm").exists():
                return self._read_a_copy()
        try:
            migrate(self)
            if not self._has_current_summaries():
                with self.transaction():
                    if not self._has_current_summaries():  # another process may have been at it
                        self.rebuild_summaries()
        except StoreError as error:
            if not may_be_read_only or error_code(error.__cause__) not in _CANNOT_WRITE:
                raise
            self._read_a_copy()
        return None

    def _has_current_summaries(self) -> bool:
        exists = self.query("SELECT 1 FROM sqlite_master WHERE name = 'sessions'")
        return self.meta("summary") == self._summary_shape() and bool(exists)

    def _read_a_copy(self) -> None:
        """Even to read, SQLite writes beside the file, and an older database has to be brought up to date."""
        self.close()
        self._scratch = tempfile.TemporaryDirectory(prefix="aah-", ignore_cleanup_errors=True)
        copy = Path(self._scratch.name, "copy.db")
        shutil.copyfile(self.path, copy)
        if (recent := Path(f"{self.path.resolve()}-wal")).exists():
            shutil.copyfile(recent, f"{copy}-wal")
        try:
            Store(copy).close()
        except StoreError as error:
            raise StoreError(str(error).replace(str(copy), str(self.path))) from error
        self._read_only_copy = copy

    def close(self) -> None:
        super().close()
        if self._scratch:
            self._scratch.cleanup()

    def events(self, session: str, after: int = -1) -> list[Event]:
        rows = self.query(
            "SELECT seq, at, data FROM events WHERE session = ? AND seq > ? ORDER BY seq", (session, after)
        )
        if rows and rows[-1]["seq"] != after + len(rows):
            raise self._damaged(session)
        try:
            return [Event(row["seq"], row["at"], parse_body(read_stored(self, row["data"]))) for row in rows]
        except (ValueError, TypeError) as error:
            raise self._damaged(session) from error

    def state(self, session: str) -> SessionState:
        events = self.events(session)
        if not events:
            raise NotFound(f"There is no session '{session}' in this database.")
        try:
            return fold(events)
        except (ValueError, KeyError) as error:
            raise self._damaged(session) from error

    def _damaged(self, session: str) -> StoreError:
        return StoreError(f"{self.path}: session {session} has a damaged event. Restore a backup.")

    def has(self, session: str) -> bool:
        return bool(self.query("SELECT 1 FROM events WHERE session = ? AND seq = 0", (session,)))

    def is_own(self, session: str) -> bool:
        """Was it started here? Only such a session may run: an imported one names models that nobody here chose."""
        return bool(self.query("SELECT 1 FROM own_sessions WHERE session = ?", (session,)))

    def delete(self, session: str) -> None:
        with self.transaction() as db:
            for table, column in (("events", "session"), ("sessions", "id"), ("own_sessions", "session")):
                db.conn.execute(f"DELETE FROM {table} WHERE {column} = ?", (session,))

    def mark_own(self, session: str) -> None:
        with self.transaction() as db:
            db.conn.execute("INSERT OR IGNORE INTO own_sessions VALUES (?)", (session,))

    def session_ids(self, where: str = "1", parameters: Sequence[Any] = ()) -> Iterator[str]:
        """Ids by a condition on the summaries, read in chunks so that the caller may write meanwhile."""
        last = 0
        sql = f"SELECT rowid, id FROM sessions WHERE ({where}) AND rowid > ? ORDER BY rowid LIMIT {_CHUNK}"
        while rows := self.query(sql, (*parameters, last)):
            yield from (row["id"] for row in rows)
            last = rows[-1]["rowid"]

    def narrow_to(self, sessions: Iterable[str]) -> None:
        """From here on, this thread finds only these among the summaries. For reading alone."""
        with self.explained():
            connection = self.db.conn
            connection.execute("PRAGMA query_only=0")  # a temporary table is no part of the file
            connection.execute("CREATE TEMP TABLE chosen (id TEXT PRIMARY KEY)")
            connection.executemany("INSERT OR IGNORE INTO chosen VALUES (?)", zip(sessions))
            connection.execute("CREATE TEMP VIEW sessions AS SELECT rowid, * FROM main.sessions WHERE id IN chosen")
            connection.execute("PRAGMA query_only=1")

    def write(self, append: Append) -> None:
        """Raises Conflict, having written nothing, unless the first event is the session's next."""
        session, seq, *_ = append.rows[0]
        with self.transaction() as db:
            if seq and not db.conn.execute(_HAS_EVENT, (session, seq - 1)).fetchone():
                raise Refused("This session has been deleted or rewritten meanwhile. Open it again.")
            try:
                db.conn.executemany("INSERT INTO events VALUES (?, ?, ?, ?, ?)", append.rows)
            except sqlite3.IntegrityError:
                raise Conflict from None
            save_base(self, append.base)
            if append.summary is not None:
                db.conn.execute(*append.summary)

    def add_sessions(self, sessions: Iterable[Sequence[Event]]) -> tuple[int, int]:
        """Store whole sessions. Returns how many were added, and how many were already there and left alone."""
        added = present = 0
        remaining = iter(sessions)
        while chunk := [Append.of(fold(events), events) for events in islice(remaining, _CHUNK)]:
            with self.transaction():
                for append in chunk:
                    try:
                        self.write(append)
                        added += 1
                    except Conflict:
                        present += 1
        return added, present

    def refresh_summary(self, session: str) -> None:
        with self.transaction() as db:
            db.conn.execute(*whole_row(self.state(session)))

    def rebuild_summaries(self) -> None:
        with self.transaction() as db:
            table = db.table("sessions")
            table.drop(ignore=True)
            table.create(dict(summary.COLUMNS), pk="id")
            for columns in summary.INDEXES:
                table.create_index(columns)
            for (session,) in db.conn.execute("SELECT session FROM events WHERE seq = 0 ORDER BY rowid").fetchall():
                self.refresh_summary(session)
            self.set_meta("summary", self._summary_shape())

    def meta(self, key: str) -> str | None:
        rows = self.query("SELECT value FROM meta WHERE key = ?", (key,))
        return rows[0]["value"] if rows else None

    def set_meta(self, key: str, value: str) -> None:
        with self.transaction() as db:
            db.table("meta").upsert({"key": key, "value": value}, pk="key")

    @staticmethod
    def _summary_shape() -> str:
        return to_json([summary.VERSION, list(summary.COLUMNS), summary.INDEXES, list(SCORERS)])
