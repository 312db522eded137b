"""Erase one annotator's contributions. This is the one place that rewrites the log.

An agent repeats what it is told, so a session that holds their words is deleted whole and assigned afresh: one in which
they helped or sat, its forks and reruns, and one that reused a result which they played. Their grades and flags in
other sessions are blanked where they stand.
"""

import asyncio
import json
from collections import defaultdict
from functools import partial
from typing import NamedTuple

from aah_app.core import events as ev
from aah_app.core.events import to_json
from aah_app.service.opening import new_session_id
from aah_app.service.workbench import Workbench
from aah_app.store.database import Database
from aah_app.store.votes import drop_votes
from aah_app.study import team
from aah_app.study.contributions import SEAT, is_a_persons
from aah_app.study.records import WORK, Records

_ERASED = "[erased]"


class Traces(NamedTuple):
    name: str
    to_delete: set[str]
    to_blank: set[str]


def warning(records: Records, name: str) -> str:
    """What erasing would do."""
    traces = _traces(records, records.member(name)["name"])
    return (
        f"Erase {traces.name} for good? Sessions that hold their words, and are deleted with all else in them: "
        f"{len(traces.to_delete)}. Other sessions that lose their grades or flags: {len(traces.to_blank)}. "
        "The study's share of the work is assigned afresh. This cannot be undone."
    )


async def erase(bench: Workbench, records: Records, name: str) -> str:
    name = records.member(name)["name"]
    await asyncio.to_thread(team.remove, records, name)
    traces = await asyncio.to_thread(_traces, records, name)
    await _forget(bench, traces)
    shared_out = await bench.writer.submit(partial(_rewrite, records, traces))
    await _forget(bench, traces)
    scrubbed = await asyncio.to_thread(_scrub, records.store)
    return " ".join(
        [
            f"Erased: {len(traces.to_delete)} sessions were deleted and {len(traces.to_blank)} changed. {shared_out}",
            *([] if scrubbed else ["Another program is reading the database; old copies stay until it closes."]),
            "Delete earlier exports and backups too, and take the name out of the study file.",
        ]
    )


async def _forget(bench: Workbench, traces: Traces) -> None:
    for session in traces.to_delete | traces.to_blank:
        await bench.forget(session)


def _traces(records: Records, name: str) -> Traces:
    # A fork begins with a copy of its parent's first event, so it counts as the study's.
    ours = "SELECT session FROM events WHERE seq = 0 AND json_extract(data, '$.config.study') = :study"
    signed = records.rows(
        f"SELECT session, data FROM events WHERE json_extract(data, '$.by') = :name AND session IN ({ours})", name=name
    )
    bodies = [(row["session"], ev.parse_body(json.loads(row["data"]))) for row in signed]
    shaped = {
        session
        for session, body in bodies
        if (isinstance(body, ev.HelpGiven) and body.helper == "human")
        or (isinstance(body, ev.Note) and SEAT in body.tags)
    }
    practice = records.rows(f"SELECT s.id FROM {WORK} AND a.kind = 'practice' AND a.annotator = :name", name=name)
    said = [(session, body.text) for session, body in bodies if isinstance(body, ev.HelpGiven) and body.text.strip()]
    to_delete = shaped | {row["id"] for row in practice if row["id"]} | _reusing(records, said)
    played = records.rows(
        "SELECT DISTINCT session FROM events WHERE type = 'tool_result' AND json_extract(data, '$.played_by') = :name",
        name=name,
    )
    to_delete |= {row["session"] for row in played}
    return Traces(name, to_delete, {session for session, _ in bodies} - to_delete)


def _reusing(records: Records, said: list[tuple[str, str]]) -> set[str]:
    """The reruns, and their forks, in which one of these answers was given again on the same task."""
    task_of = {row["id"]: row["task"] for row in records.rows("SELECT id, task FROM sessions")}
    answers = defaultdict(list)
    for session, text in said:
        answers[task_of[session]].append(text.strip())
    reused = records.rows(
        "SELECT session, data FROM events WHERE type = 'help_given' AND json_extract(data, '$.helper') = 'reused'"
    )
    texts = [(row["session"], json.loads(row["data"])["text"]) for row in reused]
    return {session for session, text in texts if any(answer in text for answer in answers[task_of[session]])}


def _rewrite(records: Records, traces: Traces) -> str:
    name = traces.name
    for session in traces.to_delete:
        _delete(records, session)
    for session in traces.to_blank:
        for seq, _, body in records.store.events(session):
            if (blank := _blanked(body, name)) is not body:
                sql = "UPDATE events SET type = :type, data = :data WHERE session = :session AND seq = :seq"
                records.change(sql, type=blank.type, data=to_json(blank.model_dump()), session=session, seq=seq)
        records.store.refresh_summary(session)
    for sql in (
        "DELETE FROM played_results WHERE played_by = :name",
        f"DELETE FROM claims WHERE annotator = :name AND assignment IN (SELECT a.id FROM {WORK})",
        "DELETE FROM assignments WHERE study = :study AND annotator = :name AND kind = 'practice'",
        "UPDATE assignments SET annotator = NULL WHERE study = :study AND annotator = :name",
        "DELETE FROM members WHERE study = :study AND name = :name",
    ):
        records.change(sql, name=name)
    return team.share_out(records)


def _delete(records: Records, session: str) -> None:
    for table, column in (("events", "session"), ("sessions", "id"), ("own_sessions", "session")):
        records.change(f"DELETE FROM {table} WHERE {column} = :session", session=session)
    drop_votes(records.store, session)
    kept = "study, kind, task, model, setting, noise, repeat, helper, withdrawn"
    its = "session = :session AND kind != 'practice'"
    for sql in (
        f"INSERT INTO assignments ({kept}, session) SELECT {kept}, :fresh FROM assignments WHERE {its}",
        f"UPDATE claims SET outcome = 'taken' WHERE assignment IN (SELECT id FROM assignments WHERE {its})",
        f"UPDATE assignments SET kind = 'erased', withdrawn = 1, annotator = NULL WHERE {its}",
    ):
        records.change(sql, session=session, fresh=new_session_id())


def _blanked(body: ev.Body, name: str) -> ev.Body:
    """Every event keeps its number, which later events refer to."""
    if not is_a_persons(body) or getattr(body, "by", None) != name:
        return body
    if isinstance(body, ev.Verdict | ev.Note | ev.Rated):
        return ev.Note(text=_ERASED)
    return body.model_copy(update={"by": ""})


def _scrub(store: Database) -> bool:
    """Deleted rows linger in free pages and in the write-ahead log until both are written anew."""
    with store.explained():
        store.db.conn.execute("VACUUM")
        busy, _, _ = store.db.conn.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    return not busy
