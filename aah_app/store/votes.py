"""A judge's votes on their way to the log, which takes them only together, in a verdict."""

import json

from aah_app.core.scenario import Json
from aah_app.store.database import Database, storable
from aah_app.store.documents import save_documents


def _kind(session: str) -> str:
    return f"votes on {storable(session)}"


def keep_vote(store: Database, session: str, key: str, vote: Json) -> None:
    save_documents(store, _kind(session), {key: vote})


def kept_vote(store: Database, session: str, key: str) -> Json | None:
    rows = store.query("SELECT data FROM documents WHERE kind = ? AND key = ?", (_kind(session), key))
    return json.loads(rows[0]["data"]) if rows else None


def drop_votes(store: Database, session: str) -> None:
    with store.transaction() as db:
        db.conn.execute("DELETE FROM documents WHERE kind = ?", (_kind(session),))
