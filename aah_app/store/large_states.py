"""A large starting state is stored once. A session or scenario that begins with it holds only its digest."""

import json
from functools import lru_cache

from aah_app.core.events import Body, Started, to_json
from aah_app.core.scenario import Json, Scenario
from aah_app.core.tool_state import Base, Change, LargeState
from aah_app.store.database import Database

KIND = "large-state-1"


def stored_fields(record: Body | Scenario) -> Json:
    if not (isinstance(record, Started | Scenario) and isinstance(record.state, LargeState)):
        return record.model_dump()
    return record.model_dump(exclude={"state"}) | {"large_state": record.state.in_brief}


def stored_text(record: Body | Scenario) -> str:
    """`save_base` must go into the same commit."""
    return to_json(stored_fields(record))


def base_of(state: Json) -> Base | None:
    return state.base if isinstance(state, LargeState) else None


def save_base(store: Database, base: Base | None) -> None:
    if base and not store.query("SELECT 1 FROM documents WHERE kind = ? AND key = ?", (KIND, base.digest)):
        store.db.conn.execute("INSERT INTO documents VALUES (?, ?, ?)", (KIND, base.digest, base.text))


def read_stored(store: Database, text: str) -> Json:
    """Undoes `stored_text`. Raises ValueError where the database is damaged."""
    fields = json.loads(text)
    if "large_state" in fields:
        brief = fields.pop("large_state")
        changes = [Change.model_validate(change) for change in brief["changes"]]
        fields["state"] = LargeState(_kept(Base.in_use(brief["base"]) or _read(store, brief["base"])), changes)
    return fields


def _read(store: Database, digest: str) -> Base:
    [row] = store.query("SELECT data FROM documents WHERE kind = ? AND key = ?", (KIND, digest))
    return Base.of(row["data"])


@lru_cache(maxsize=8)
def _kept(base: Base) -> Base:
    """So that reading one session after another does not parse it again."""
    return base
