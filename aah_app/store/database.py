"""One SQLite file: connections, transactions, and its errors in plain words."""

import sqlite3
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from aah_app.core.errors import AahError

# sqlite-utils loads these if it can, only to learn their number types. That would cost each command most of a second.
_put_off = [name for name in ("numpy", "pandas") if name not in sys.modules]
sys.modules.update(dict.fromkeys(_put_off))  # type: ignore[arg-type]
try:
    import sqlite_utils
finally:
    for _name in _put_off:
        del sys.modules[_name]

BUSY_SECONDS = 30

DAMAGED = "the database is damaged. Restore a backup, or name a new file with --db."
READ_ONLY = "the database is read-only. Make it and its folder writable, or use --db on a copy."
_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full. Free some space and try again; all that was saved is intact.",
    sqlite3.SQLITE_READONLY: READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: "the database cannot be opened. Check that it is a file in a writable folder.",
    sqlite3.SQLITE_NOTADB: "this is not a database. Name another file with --db.",
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_BUSY: f"another program has held the database for over {BUSY_SECONDS} s. Close it and try again.",
    sqlite3.SQLITE_IOERR: "the disk could not be read or written. Check that it has free space, and try again.",
    sqlite3.SQLITE_PROTOCOL: "the database cannot be locked. Keep it on a local disk, not on a network drive.",
}
_SIGNS_OF_DAMAGE = ("no such table", "Could not decode", "malformed database schema", "unsupported file format")


class StoreError(AahError):
    """The database could not be read or written."""


def storable(value: Any) -> Any:
    """SQLite takes no lone surrogates, so plain text columns get them escaped. The log keeps them exactly."""
    if isinstance(value, str) and not value.isascii():
        return value.encode(errors="backslashreplace").decode()
    return value


def error_code(error: BaseException | None) -> int:
    """SQLite's primary result code, or 0."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._file = path.absolute()  # a user's model may change the working folder
        self._read_only_copy: Path | None = None
        self._local = threading.local()
        self._connections: dict[threading.Thread, sqlite3.Connection] = {}
        self._connecting = threading.Lock()

    @property
    def db(self) -> sqlite_utils.Database:
        """This thread's connection."""
        db: sqlite_utils.Database | None = getattr(self._local, "db", None)
        if db is None:
            db = self._local.db = self.connect()
            with self._connecting:
                for thread in [thread for thread in self._connections if not thread.is_alive()]:
                    self._connections.pop(thread).close()
                self._connections[threading.current_thread()] = db.conn
        return db

    def connect(self) -> sqlite_utils.Database:
        """A new connection, which the caller closes."""
        with self.explained():
            file = self._read_only_copy or self._file
            connection = sqlite3.connect(file, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False)
            try:
                connection.execute("PRAGMA synchronous=FULL")
                connection.execute(f"PRAGMA query_only={self._read_only_copy is not None}")
                return sqlite_utils.Database(connection, execute_plugins=False)
            except BaseException:
                connection.close()
                raise

    @contextmanager
    def using(self, db: sqlite_utils.Database) -> Iterator[None]:
        """Let `db` stand in for this thread's connection."""
        own, self._local.db = getattr(self._local, "db", None), db
        try:
            yield
        finally:
            self._local.db = own

    def query(self, sql: str, parameters: Sequence[Any] = ()) -> list[dict[str, Any]]:
        with self.explained():
            cursor = self.db.conn.execute(sql, [storable(parameter) for parameter in parameters])
            columns = [column[0] for column in cursor.description]
            return [dict(zip(columns, row, strict=True)) for row in cursor]

    @contextmanager
    def transaction(self) -> Iterator[sqlite_utils.Database]:
        """Takes the write lock first: a deferred transaction that reads and then writes fails beside another."""
        db = self.db
        if db.conn.in_transaction:
            yield db
            return
        with self.explained():
            db.conn.execute("BEGIN IMMEDIATE")
            try:
                yield db
                db.conn.commit()
            except BaseException:
                db.conn.rollback()
                raise

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            cause = DAMAGED if str(error).startswith(_SIGNS_OF_DAMAGE) else _CAUSES.get(error_code(error))
            if cause is None:
                raise
            raise StoreError(f"{self.path}: {cause}") from error

    def close(self) -> None:
        with self._connecting:
            for connection in self._connections.values():
                connection.close()
            self._connections.clear()
        self._local = threading.local()
