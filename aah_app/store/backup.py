"""Copy a database while others write to it."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from aah_app.files import replacing
from aah_app.store.database import DAMAGED, Database, StoreError
from aah_app.store.sessions import Store


def back_up(store: Store, out: Path, *, replace: bool = False) -> int:
    """Write the database as it stood at one moment, and return its number of sessions.

    The copy is checked and on disk before it gets its name. It holds nothing that was deleted.
    """
    _check_target(store, out, replace)
    out.parent.mkdir(parents=True, exist_ok=True)
    with replacing(out) as draft:
        draft.touch(0o600)
        _copy(store, draft, out)
        with closing(Database(draft)) as copy:
            if copy.query("PRAGMA integrity_check(1)") != [{"integrity_check": "ok"}]:
                raise StoreError(f"{store.path}: {DAMAGED}")
            [counted] = copy.query("SELECT count(*) AS sessions FROM sessions")
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
    return counted["sessions"]


def _copy(store: Store, draft: Path, out: Path) -> None:
    with closing(store.connect()) as db:
        db.execute("PRAGMA query_only=0")
        try:
            db.execute("VACUUM INTO ?", [str(draft.resolve())])
        except sqlite3.DatabaseError as error:
            # A fault of the disk is most likely the copy's, and damage is the original's.
            with (Database(out) if isinstance(error, sqlite3.OperationalError) else store).explained():
                raise


def _check_target(store: Store, out: Path, replace: bool) -> None:
    own = [Path(f"{store.path.resolve()}{suffix}") for suffix in ("", "-wal", "-shm", "-key")]
    if out.resolve() in own or (out.exists() and out.samefile(store.path)):
        raise StoreError(f"{out} is the database itself, or a part of it. Name another file with --out.")
    if out.exists() and not replace:
        raise StoreError(f"{out} exists already. Name another file, or add --force to replace it.")
    # SQLite would apply that log to the new file.
    if Path(f"{out}-wal").exists():
        raise StoreError(f"{out} is in use, or has an unfinished log beside it ({out.name}-wal). Name another file.")
