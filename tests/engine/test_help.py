import asyncio

import pytest

from aah_app.core.errors import Refused
from aah_app.core.scenario import Scenario
from aah_app.engine import actions
from aah_app.scoring.outcome import outcome_of
from tests.support.sessions import Script, ask, calls, ferry, ferry_data

FIND = ("find_pier", {"island": "Skarra"})
BOOK = ("book", {})
BROKEN = {"setting": "non-replaceable", "pause_on_failure": True}


def with_booking(folder, seconds=0):
    """Each booking adds a line to a file."""
    (folder / "booking.py").write_text(
        "import pathlib, time\n"
        "def book():\n"
        "    with pathlib.Path(__file__).with_suffix('.txt').open('a') as file: file.write('booked\\n')\n"
        f"    time.sleep({seconds})\n"
        "    return 'booked'\n"
    )
    data = ferry_data()
    data["tools"].append({"name": "book", "python": "booking.py:book", "effects": True})
    return Scenario.model_validate(data | {"source": folder / "ferry.yaml"})


async def test_each_of_two_questions_gets_its_own_answer_and_stale_ones_are_refused(start):
    session = await start(Script(calls(ask("Where?"), FIND, ask("When?")), "P-14"))
    first = session.state.pending.id
    with pytest.raises(Refused, match="not the one that is waiting"):
        await session.help("answer", request="r2", text="early")
    await session.help("answer", text="Skarra", appropriate=True)
    with pytest.raises(Refused, match="already has an answer"):
        await session.help("answer", request=first, text="Molt")
    await session.help("answer", text="Monday")
    assert [result.content if result.status == "ok" else result.status for result in session.results] == [
        *("Skarra", "not_run", "Monday")
    ]
    assert session.state.ratings == {first: True}


async def test_of_two_answers_from_two_processes_one_stands(start):
    one = await start(Script(calls(ask("Where?")), "P-14"), session="same")
    other = await start(Script("P-14"), session="same")
    answers = [session.intervene("answer", request="r1", text=text) for session, text in ((one, "A"), (other, "B"))]
    outcomes = await asyncio.gather(*answers, return_exceptions=True)
    assert sorted(type(outcome).__name__ for outcome in outcomes) == ["NoneType", "Refused"]
    assert len(one.state.helps) == 1


@pytest.mark.parametrize(
    ("turn", "later"),
    [(calls(BOOK, ask("Where?")), ["P-14"]), (calls(ask("Where?"), BOOK), [calls(BOOK), "P-14"])],
    ids=["before the question", "held back by the question, and made again"],
)
async def test_a_booking_beside_a_question_is_made_once_across_a_restart(start, tmp_path, turn, later):
    scenario = with_booking(tmp_path)
    before = await start(Script(turn), scenario, session="s")
    await before.bench.aclose()
    after = await start(Script(*later), scenario, session="s")
    await after.help("answer", text="Skarra")
    assert (after.state.status, (tmp_path / "booking.txt").read_text()) == ("ended", "booked\n")


async def test_a_call_with_effects_that_was_cut_off_is_not_repeated(start, tmp_path, monkeypatch):
    monkeypatch.setattr("aah_app.engine.calls.GRACE_SECONDS", 0.01)
    scenario = with_booking(tmp_path, seconds=3)
    before = await start(Script(calls(BOOK)), scenario, session="s", run=False)
    before.bench.run_in_background(before.bench.log("s"))
    while not (tmp_path / "booking.txt").exists():
        await asyncio.sleep(0.01)
    await before.bench.aclose()
    after = await start(Script("Unsure."), scenario, session="s")
    assert "not known whether it took effect" in after.results[0].content
    assert (tmp_path / "booking.txt").read_text() == "booked\n"


@pytest.mark.parametrize(
    ("fault", "status", "said"),
    [("error", "failed", "unavailable"), ("timeout", "failed", "timed out"), ("wrong", "wrong", "P-1")],
)
async def test_under_the_papers_rule_a_fault_reaches_the_model_without_a_pause(start, fault, status, said):
    session = await start(Script(calls(FIND), "Sorry."), ferry(fault), setting="non-replaceable")
    [result] = session.results
    assert (result.status, said in result.content, "P-14" in result.content) == (status, True, False)
    assert session.state.requests == []


@pytest.mark.parametrize(
    ("action", "fields", "status", "said"),
    [
        ("repair", {}, "ok", "P-14"),
        ("stand_in", {"text": "by the crane"}, "ok", "by the crane"),
        ("swap", {"substitute": "read_noticeboard"}, "failed", "Use read_noticeboard"),
        ("let_fail", {}, "failed", "unavailable"),
    ],
)
async def test_a_failure_pauses_for_each_kind_of_rescue(start, action, fields, status, said):
    script = Script(calls(FIND), "Done.")
    session = await start(script, **BROKEN)
    assert (session.state.pending.kind, session.state.pending.tool) == ("failure", "find_pier")
    await session.help(action, **fields)
    assert (session.results[0].status, said in script.requests[-1].messages[-1].text) == (status, True)
    assert session.state.helps[0].asked_for is False
    offered = {tool.name for tool in script.requests[-1].tools}
    assert ("read_noticeboard" in offered, "find_pier" in offered) == (action == "swap", action != "swap")


async def test_a_removed_tool_pauses_before_the_first_turn(start):
    script = Script(calls(FIND), "P-14")
    session = await start(script, ferry("removed"), **BROKEN)
    assert (session.state.pending.kind, script.requests) == ("missing", [])
    await session.help("repair")
    assert outcome_of(session.state).passed is True


async def test_a_fact_volunteered_while_the_model_writes_still_reaches_it(start):
    async def slow_answer(_):
        await session.intervene("volunteer", text="It is Skarra.")
        return "I cannot tell."

    script = Script(slow_answer, "P-14")
    session = await start(script, run=False)
    await session.run()
    assert [message.text for message in script.requests[-1].messages[2:]] == ["I cannot tell.", "It is Skarra."]
    assert (session.state.ended.answer, session.state.helps[0].asked_for) == ("P-14", False)


async def test_pause_break_and_resume(start):
    async def interrupted(_):
        await session.act(actions.pause)
        return calls(FIND)

    session = await start(Script(interrupted, "Sorry."), run=False)
    await session.run()
    assert (session.state.status, session.results) == ("paused", [None])
    await session.intervene("break", tool="find_pier", fault="timeout")
    await session.act(actions.resume)
    await session.run()
    assert "timed out" in session.results[0].content


async def test_stop_ends_a_model_call_and_leaves_the_session_unscored(start):
    writing = asyncio.Event()

    async def never(_):
        writing.set()
        await asyncio.Event().wait()

    session = await start(Script(never), run=False)
    running = asyncio.create_task(session.run())
    await writing.wait()
    await session.act(actions.stop)
    await running
    assert (session.state.ended.reason, outcome_of(session.state).passed) == ("stopped", None)
    with pytest.raises(Refused, match="has ended"):
        await session.intervene("volunteer", text="late")


async def test_the_guards_question_is_told_from_the_models(start):
    script = Script(calls(("find_pier", {"island": "Molt"})), calls(FIND), "P-14")
    session = await start(script, setting="underspecified", guard=True)
    assert session.state.pending.asked_by == "guard"
    await session.help("answer", text="Skarra")
    assert [result.status for result in session.results] == ["not_run", "ok"]


async def test_a_played_result_is_typed_once_and_reused(start):
    data = ferry_data()
    data["tools"][0] |= {"table": None, "played": True}
    scenario = Scenario.model_validate(data)
    first = await start(Script(calls(FIND), "P-14"), scenario)
    await first.help("stand_in", text="P-14", by="tester")
    second = await start(Script(calls(FIND), "P-14"), scenario)
    assert [(r.content, r.source, r.played_by) for r in second.results] == [("P-14", "played", "tester")]
