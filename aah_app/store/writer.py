"""Durable writes for which the event loop never waits. Writes that arrive together share one commit.

Statements run on the loop and only the commit in a thread: a thread would queue for the GIL after every statement,
with the database locked all the while.
"""

import asyncio
import sqlite3
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from aah_app.core.errors import AahError
from aah_app.store import database

if TYPE_CHECKING:
    import sqlite_utils

Result = TypeVar("Result")

_LONGEST_PAUSE = 0.05
_TURNS_TO_GATHER = 8
"""Enough turns of the loop for the sessions that the last commit woke to reach their next write."""


class Writer:
    def __init__(self, store: database.Database) -> None:
        self._store = store
        self._db: sqlite_utils.Database | None = None
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="aah-commit")
        self._queue: list[tuple[Callable[[], Any], asyncio.Future[Any]]] = []
        self._flushing: asyncio.Task[None] | None = None
        self._carried: set[asyncio.Task[Any]] = set()

    def submit(self, write: Callable[[], Result]) -> asyncio.Future[Result]:
        """Resolves once `write` is on disk. If it raises, it alone is undone. It runs on the loop, so keep it short."""
        future: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._queue.append((write, future))
        if self._flushing is None or self._flushing.done():
            self._flushing = self.carry(self._flush())
        return future

    def carry(self, work: Coroutine[Any, Any, Result]) -> asyncio.Task[Result]:
        """Run `work` as a task that `aclose` waits for."""
        task = asyncio.create_task(work)
        self._carried.add(task)
        task.add_done_callback(self._carried.discard)
        return task

    async def _flush(self) -> None:
        while self._queue:
            group, self._queue = self._queue, []
            try:
                for _ in range(_TURNS_TO_GATHER):
                    await asyncio.sleep(0)
                with self._store.explained():
                    db = await self._begin()
                    group, self._queue = group + self._queue, []  # more may have come meanwhile
                    results = await self._commit(db, [write for write, _ in group])
            except Exception as error:
                results = [error] * len(group)
            except BaseException:
                for _, future in (*group, *self._queue):
                    future.cancel()
                self._queue = []
                raise
            for (_, future), result in zip(group, results, strict=True):
                if future.cancelled():
                    continue
                if isinstance(result, Exception):
                    future.set_exception(result)
                else:
                    future.set_result(result)

    async def _begin(self) -> "sqlite_utils.Database":
        if self._db is None:
            self._db = self._store.connect()
            self._db.conn.executescript("PRAGMA busy_timeout=0; PRAGMA temp_store=MEMORY")
        began = time.monotonic()
        while True:
            try:
                self._db.conn.execute("BEGIN IMMEDIATE")
                return self._db
            except sqlite3.OperationalError as error:
                waited = time.monotonic() - began
                if database.error_code(error) != sqlite3.SQLITE_BUSY or waited > database.BUSY_SECONDS:
                    raise
            await asyncio.sleep(min(0.001 + waited / 20, _LONGEST_PAUSE))

    async def _commit(self, db: "sqlite_utils.Database", writes: list[Callable[[], Any]]) -> list[Any]:
        """Nothing here waits for the loop while the lock is held, so code that blocks the loop cannot deadlock."""
        try:
            with self._store.using(db):
                results = [_attempt(self._store, write) for write in writes]
            await asyncio.get_running_loop().run_in_executor(self._thread, _commit_or_undo, db.conn)
        except BaseException:
            db.conn.rollback()
            raise
        return results

    async def aclose(self) -> None:
        while unfinished := [task for task in self._carried if not task.done()]:
            await asyncio.wait(unfinished)
        self._thread.shutdown()
        if self._db is not None:
            self._db.close()
            self._db = None


async def uninterrupted(work: asyncio.Future[Result]) -> Result:
    """Wait for `work`, which goes on if the caller is cancelled. Nobody is then left to hear that it was refused."""
    try:
        return await asyncio.shield(work)
    except asyncio.CancelledError:
        work.add_done_callback(_raise_if_unexpected)
        raise


def _raise_if_unexpected(work: asyncio.Future[Any]) -> None:
    with suppress(AahError, asyncio.CancelledError):
        work.result()


def _attempt(store: database.Database, write: Callable[[], Any]) -> Any:
    """The result of `write`, or its error where that concerns no other write."""
    connection = store.db.conn
    connection.execute("SAVEPOINT write")
    try:
        with store.explained():
            result = write()
    except Exception as error:
        if not connection.in_transaction:  # after some faults of the disk, SQLite undoes everything
            raise
        connection.execute("ROLLBACK TO write")
        result = error
    connection.execute("RELEASE write")
    return result


def _commit_or_undo(connection: sqlite3.Connection) -> None:
    try:
        connection.commit()
    finally:
        connection.rollback()  # frees the lock if the commit failed
