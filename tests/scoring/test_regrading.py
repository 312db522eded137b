"""Grading is a pass over the log, so a mended rule reaches old sessions and needs none of the old rules."""

from contextlib import closing
from pathlib import Path

import pytest

from aah_app import api
from aah_app.core import events as ev
from aah_app.core.config import Config
from aah_app.core.scenario import Scenario
from aah_app.scoring.checks import RULES
from aah_app.scoring.outcome import outcome_of
from aah_app.store.recordings import recording_text
from aah_app.store.sessions import Store
from tests.support import commands
from tests.support.recordings import start
from tests.support.sessions import Script, ferry, ferry_data, workbench

aah = commands.aah
WITH_AN_OFFER = "It leaves from P-14, not from the main quay. Would you like me to look up the timetable?"


def record(*bodies, event_format=ev.EVENT_FORMAT):
    config = Config(model="some-model", awareness=False, origin="batch")
    started = ev.Started(format=event_format, session="s1", config=config, scenario="ferry", task=ferry().tasks[0])
    events = [ev.Event(seq, 0, body) for seq, body in enumerate([started, *bodies])]
    Path("old.jsonl").write_text(recording_text(events), encoding="ascii")


def stored():
    with closing(Store("s.db")) as store:
        return store.state(next(store.session_ids()))


def test_an_answer_that_release_1_1_took_for_a_question_passes_when_graded_again(aah):
    ended = ev.Ended(reason="unanswered", answer=WITH_AN_OFFER)
    record(ev.Reply(seen=0, text=WITH_AN_OFFER, asks=True), ended, event_format=2)
    aah("import old.jsonl --db s.db")
    assert "1 now pass" in aah("grade --dry-run --db s.db").err and not outcome_of(stored()).passed
    assert "1 now pass" in aah("grade --db s.db").err
    assert api.report("s.db")["pass_rate"].item() == 1
    length = stored().seq
    assert "0 now pass" in aah("grade --db s.db").err and stored().seq == length
    aah("export --out again --db s.db")
    aah("replay again --verify")


@pytest.mark.parametrize(("rules", "status"), [(RULES - 1, 0), (RULES, 1)])
def test_only_a_verdict_of_todays_rules_is_recomputed_and_an_earlier_one_stays_in_the_log(aah, rules, status):
    record(
        ev.Reply(seen=0, text="P-14"),
        ev.Reading(job="kind", chosen=["answer"], rules=0),
        ev.Ended(reason="answered", answer="P-14"),
        ev.Verdict(source="check", passed=False, rules=rules),
    )
    aah("replay old.jsonl --verify", status=status)
    aah("import old.jsonl --db s.db")
    aah("grade --db s.db")
    assert [(verdict.passed, verdict.rules) for verdict in stored().verdicts] == [(False, rules), (True, RULES)]


def test_a_scorer_that_raises_leaves_its_earlier_result():
    def run(scorer):
        return api.run(ferry_data(), model="reference", setting="perfect", scorers={"size": scorer}, db="s.db")

    run(lambda session: 7)
    with pytest.warns(UserWarning, match="earlier results stand"):
        run(lambda session: 1 / 0)
    assert api.report("s.db", table="scores")["size"].item() == 7


async def test_a_judge_that_cannot_be_read_leaves_the_earlier_verdict():
    data = ferry_data()
    del data["tasks"][0]["expect"]
    script = Script("P-14", *['{"verdict": "pass"}'] * 5)
    async with workbench("s.db", script, Scenario.model_validate(data)) as bench:
        log = await start(bench, model="script", setting="perfect", judge="script")
        script.replies = ["Hm."] * 20
        await bench.judge(log, "script")
    assert [verdict.passed for verdict in log.state.verdicts] == [True, None] and outcome_of(log.state).passed
