"""The samples are never written again: every later version must open them, and find the same in them."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from aah_app import api
from aah_app.core.events import HelpGiven
from aah_app.engine import actions
from aah_app.store import schema
from aah_app.store.documents import documents
from aah_app.store.scenarios import played_result, stored_scenario, stored_tasks
from aah_app.store.sessions import Store
from aah_app.study import claims
from aah_app.study.records import Records
from tests.support.sessions import workbench

WAITING = "e05647dbe002e9cf"
ROWS = {"events": 49, "sessions": 7, "own_sessions": 7, "links": 3, "members": 2, "assignments": 6, "claims": 4}


def thaw(version):
    with closing(sqlite3.connect("s.db")) as connection:
        connection.executescript(Path(__file__).with_name(f"database-format-{version}.sql").read_text(encoding="utf-8"))


def raw(sql):
    with closing(sqlite3.connect("s.db")) as connection:
        return connection.execute(sql).fetchall()


@pytest.fixture
def store():
    thaw(2)
    with closing(Store("s.db", create=False)) as opened:
        yield opened


def columns(store):
    sql = "SELECT m.name AS owner, c.name, c.type FROM sqlite_master m, pragma_table_info(m.name) c ORDER BY 1, 2"
    return store.query(sql)


@pytest.mark.parametrize("version", range(1, len(schema.MIGRATIONS) + 1))
def test_every_format_is_brought_up_to_date_with_its_events_untouched(version):
    thaw(version)
    events = raw("SELECT * FROM events")
    with closing(Store("s.db")) as opened, closing(Store("new.db")) as new:
        assert columns(opened) == columns(new)
    assert raw("SELECT * FROM events") == events and raw("PRAGMA user_version") == [(len(schema.MIGRATIONS),)]
    assert api.report("s.db", include="fork")["n"].sum() == sum(seq == 0 for _, seq, *_ in events) > 0


def test_an_upgrade_that_fails_leaves_the_database_as_it_was(monkeypatch):
    thaw(1)
    before = raw("SELECT * FROM sqlite_master")
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, lambda db: 1 / 0])
    with pytest.raises(ZeroDivisionError):
        Store("s.db")
    assert (raw("SELECT * FROM sqlite_master"), raw("PRAGMA user_version")) == (before, [(1,)])


def test_the_sample_opens_whole(store):
    assert {table: store.db.table(table).count for table in ROWS} == ROWS
    assert sum(len(store.state(session).events) for session in store.session_ids()) == ROWS["events"]
    [task] = stored_tasks(store)
    tool = stored_scenario(store, task.scenario).tool("find_pier")
    assert played_result(store, tool, {"island": "Skarra"}) == ("P-14", "script")
    assert documents(store, "sample") == {"odd": {"text": "a\ud800b\0c\u2028d"}}


def test_its_rates_are_the_same_when_worked_out_afresh(store):
    for _ in range(2):
        rates = api.report("s.db").set_index("helper")[["n", "scored", "pass_rate"]]
        assert rates.T.to_dict("list") == {"none": [3, 3, 0], "human": [3, 2, 0.5], "scripted": [1, 1, 1]}
        store.rebuild_summaries()


async def test_its_study_and_its_waiting_session_go_on(store):
    records = Records(store, "trial")
    assert [(claims.desk(records, name)["agreed"], claims.desk(records, name)["done"]) for name in "ab"] == [
        (True, 1)
    ] * 2
    async with workbench("s.db") as bench:
        log = bench.log(WAITING)
        await log.append(
            lambda state: actions.give_help(HelpGiven(action="answer", request="r1", text="Skarra"), state)
        )
        assert "P-14" in (await bench.run(log)).ended.answer


def test_the_sample_of_format_3_keeps_its_questions_in_plain_text():
    thaw(3)
    sessions = api.sessions("s.db", include="fork").set_index(["helper", "origin"])
    assert sessions.loc[("strict", "live"), ["passed", "text_questions"]].tolist() == [True, 1]
    assert sessions.loc[("none", "live"), "ending"] == "unanswered"
    assert sessions.loc[("human", "fork"), "overruled"] == 1
