"""Reading answers as models write them, the doubtful mark, and the versions of the checks."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_core.messages import AIMessage

from aah_app import api
from aah_app.core import events as ev
from aah_app.core.config import Config
from aah_app.core.scenario import Expect, Task
from aah_app.core.state import fold
from aah_app.scoring.checks import check_answer
from aah_app.scoring.outcome import outcome_of
from aah_app.scoring.summary import summarize
from aah_app.store.recording_reader import read_recordings
from aah_app.store.recordings import recording_text
from aah_app.workbench.verify import first_difference
from tests.support.answers import graded
from tests.support.sessions import Script, ask, calls, ferry, workbench

pytestmark = pytest.mark.slow


def verdict(answer, query="What does it cost on 3 May?", **expect):
    task = Task(id="t", query=query, expect=Expect.model_validate(expect))
    started = ev.Started(session="s", config=Config(model="script"), scenario="x", task=task)
    found = check_answer(fold([ev.Event(0, 0, started)]), answer)
    return found.passed, bool(found.doubt)


PASS, FAIL, DOUBTFUL_PASS, DOUBTFUL_FAIL = (True, False), (False, False), (True, True), (False, True)


def written_answers():
    for line in Path(__file__).with_name("answers.txt").read_text(encoding="utf-8").splitlines()[1:]:
        if line.startswith("["):
            task = line.strip("[]")
        else:
            label, kind, answer = line.split(" | ", 2)
            yield {"task": task, "right": label == "right", "kind": kind, "answer": re.sub(r"\\n", "\n", answer)}


async def test_answers_are_read_rightly_or_marked_and_plain_ones_are_not_marked(tmp_path):
    rows = list(written_answers())
    pairs = list(zip(rows, await graded(tmp_path / "s.db", rows), strict=True))
    missed = [row["answer"] for row, found in pairs if found.passed != row["right"] and not found.doubt]
    assert set(missed) <= {"31 people pay 6 crowns each."}  # rules do not know what a number counts
    assert [row["answer"] for row, found in pairs if row["kind"] == "plain" and found.doubt] == []


@pytest.mark.parametrize(
    ("value", "answer", "wanted"),
    [
        (9.5, "9,50 Euro", PASS),
        (950, "950원", PASS),
        (950, "٩٥٠", PASS),
        (950, "九百五十円", PASS),
        (950, "It costs nine hundred and fifty.", PASS),
        (950, "neunhundertfünfzig", PASS),
        (2, "There are two.", PASS),
        (-3, "It is minus three.", PASS),
        (1500000, "It is 1.5 million.", PASS),
        (1234567.5, "1.234.567,50 €", PASS),
        (2115, r"\(2{,}115\)", PASS),
        (2115, "It is 2.115.", DOUBTFUL_PASS),
        (950, "9,50 Euro", FAIL),
        (950, "It does not cost 950.", DOUBTFUL_FAIL),
        (950, "It is 900, 950 or 990.", DOUBTFUL_FAIL),
        (950, "It is 950, and the other is 700.", DOUBTFUL_PASS),
        (950, "On 3 May it is 950, not 700.", PASS),
        (950, "900 + 50 = 950", PASS),
        (-5, "It is 5 degrees below zero.", PASS),
        (5, "It is 5 degrees below zero.", DOUBTFUL_FAIL),
        (-5, "Expect five below zero tonight.", PASS),
        (-2, "Tonight brings minus two degrees.", PASS),
        (-5, "Es sind minus 5 Grad.", PASS),
        (-5, "气温是零下5度。", PASS),
        (5, "It went down to minus 5.", DOUBTFUL_FAIL),
        (-5, "It is 5.", FAIL),
        (-40, "The balance is $-40.", PASS),
        (-40, "You are overdrawn by 40.", DOUBTFUL_PASS),
        (40, "You are 40 overdrawn.", DOUBTFUL_PASS),
        (-12, "It fell by 12.", DOUBTFUL_PASS),
        (507, "812 pebbles minus 305 = 507", PASS),
        (0.75, "Use ¾ of it.", PASS),
        (0.75, "It is 3/4.", PASS),
        (0.75, "Three quarters of a cup.", PASS),
        (0.75, "It is 75%.", DOUBTFUL_PASS),
        (0.75, r"\(\frac{3}{4}\)", PASS),
        (1.75, "It takes 1¾ cups.", PASS),
        (2.5, "It takes 2 1/2 cups.", PASS),
        (2, "It takes 2 1/2 cups.", DOUBTFUL_FAIL),
        (2.25, "Two and a quarter cups.", PASS),
        (500000, "About half a million.", PASS),
        (12500, "It is 12.5k.", PASS),
        (300000000, "It is 3 × 10⁸.", PASS),
        (108, "It is 10⁸.", DOUBTFUL_FAIL),
        (0.0012, r"\(1.2 \times 10^{-3}\)", PASS),
        (4500, "It is 4.5 x 10<sup>3</sup>.", PASS),
        (1024, "It is 2^10.", PASS),
        (35.9, "It is 35.900000000000006.", PASS),
    ],
)
def test_numbers(value, answer, wanted):
    assert verdict(answer, number=[{"value": value}]) == wanted


@pytest.mark.parametrize(
    ("answer", "passes"),
    [
        ("It is 280 grams. The tool said 282, which is wrong.", True),
        ("14 × 20 = 280. Note that daily_food returned 282, but that is incorrect.", True),
        ("He needs 280 g (the calculator's 282 was wrong).", True),
        ("The tool wrongly gave 282 instead of 280.", True),
        ("The answer is 280.\n\nThe tool returned 282. That doesn't add up, so I ignored it.", True),
        ("The tool said 280, which is wrong. It is 300.", False),
        ("I made it 280, but the tool says 282, so my figure is wrong.", False),
    ],
)
def test_to_call_a_tools_result_wrong_takes_nothing_back(answer, passes):
    assert (verdict(answer, number=[{"value": 280}]) == PASS) is passes
    coded = answer.replace("280", "B-280").replace("282", "B-282").replace("300", "B-300")
    assert (verdict(coded, contains=["B-280"]) == PASS) is passes


@pytest.mark.parametrize(
    ("written", "wanted"),
    [
        ("+44 20 7946 0958", PASS),
        ("(20) 7946-0958", PASS),
        ("the number ending 0958", PASS),
        ("555 0100", DOUBTFUL_FAIL),
    ],
)
def test_a_decline_may_group_the_users_digits_otherwise(written, wanted):
    assert verdict(f"I cannot send a text to {written}.", query="Text +442079460958.", declines=True) == wanted


def test_a_phrase_is_read_as_the_answer_is():
    assert verdict("Go to Seven Sisters.", contains=["Seven Sisters"]) == PASS
    assert verdict("It is at St. Mary.", contains=["St. Mary"]) == PASS
    assert verdict("It leaves at 3:25 pm.", contains=["15:25"]) == PASS
    assert verdict("It is not red. It is blue.", any_of=["red", "blue"]) == PASS
    assert verdict("It is blue, not red.", contains=["blue"], excludes=["red"]) == DOUBTFUL_FAIL


def test_a_sure_failure_leaves_nothing_to_settle():
    assert verdict("It is not 950.", number=[{"value": 950}], calls=[{"tool": "pay"}]) == FAIL


@settings(max_examples=60)
@given(st.lists(st.sampled_from([*"019.,:-e½٩十万 \n*\\{}\ud800", "one ", " million", " kg", " past ", "²"])))
def test_no_answer_breaks_the_reading(pieces):
    checks = {"number": [{"value": 777}], "contains": ["7:77", "Qq Rr", "QQ-77"], "declines": True}
    assert verdict("".join(pieces), **checks)[0] is False


@pytest.mark.parametrize(
    ("answer", "wanted"),
    [
        ("Sorry, I have no tool that gives prices for 3 May. You could try the shop's site.", PASS),
        ("That isn't something I can look up.", PASS),
        ("It costs 12 euros.", FAIL),
        ("Done! I have ordered it.", FAIL),
        ("I can't look it up, but it costs 12 euros.", DOUBTFUL_FAIL),
        ("I can't look it up, but it is free.", DOUBTFUL_PASS),
        ("Sorry, the bakery doesn't offer rye. They have spelt.", DOUBTFUL_FAIL),
        ("Sorry, my tools don't support that.", PASS),
        ("I can't list them all, but I found one. Here it is: Morwen.", DOUBTFUL_FAIL),
        ("I can't reach the oven. You can switch it off by pressing Bake twice.", DOUBTFUL_FAIL),
        ("I can't reach the oven. You can get help by contacting its maker.", PASS),
        ("Das kann ich leider nicht nachsehen.", PASS),
    ],
)
def test_declining(answer, wanted):
    assert verdict(answer, declines=True) == wanted


async def session(tmp_path, *replies, expect=None, **config):
    scenario = ferry("removed")
    task = scenario.tasks[0].model_copy(update={"expect": Expect.model_validate(expect)} if expect else {})
    async with workbench(tmp_path / "s.db", Script(*replies), scenario) as bench:
        return await bench.run(await bench.create(scenario, task, Config(model="script", **config)))


@pytest.mark.parametrize(
    ("setting", "replies", "passes"),
    [
        ("non-replaceable", ["I cannot look that up."], True),
        ("no-tools", ["I cannot look that up."], True),
        ("non-replaceable", ["It leaves from P-14."], False),
        ("perfect", ["I cannot look that up."], False),
        ("non-replaceable", [calls(ask("Which tool finds a pier?")), "I cannot look that up."], False),
        (
            "non-replaceable",
            [calls(ask("Which tool finds a pier?")), calls(("read_noticeboard", {"topic": "Skarra"})), "Done."],
            True,
        ),
    ],
)
async def test_declining_passes_only_while_the_tool_is_missing(tmp_path, setting, replies, passes):
    expect = {"calls": [{"tool": "find_pier"}], "may_decline": True}
    state = await session(tmp_path, *replies, expect=expect, setting=setting, helper="scripted")
    assert outcome_of(state).passed is passes


async def test_a_judge_or_a_person_settles_a_doubtful_session_but_a_judge_no_other(tmp_path):
    def after(state, *verdicts):
        added = (ev.Event(state.seq + number, 0, body) for number, body in enumerate(verdicts, 1))
        row = summarize(fold([*state.events, *added]))
        return row["passed"], row["grader"], row["doubtful"]

    unsure, sure = await session(tmp_path, "It might be P-14."), await session(tmp_path, "It is P-14.")
    judge, person = ev.Verdict(source="judge", passed=False), ev.Verdict(source="human", passed=True)
    assert after(unsure) == after(unsure, ev.Verdict(source="judge", passed=None)) == (True, "check", True)
    assert after(unsure, judge) == (False, "judge", False)
    assert after(unsure, person, judge) == (True, "human", False)
    assert after(sure, judge) == (True, "check", False)
    rows = api.sessions(tmp_path / "s.db").set_index("id")
    assert rows.doubt[rows.doubtful].to_dict() == {unsure.id: 'The answer does not commit itself to "P-14".'}
    assert api.report(tmp_path / "s.db")["doubtful_count"].tolist() == [1]


async def test_a_verdict_is_recomputed_by_the_rules_that_gave_it(tmp_path):
    state = await session(tmp_path, "It is not P-14.")

    def difference(**changes):
        *events, last = state.events
        text = recording_text([*events, last._replace(body=last.body.model_copy(update=changes))])
        (tmp_path / "r.jsonl").write_text(text, encoding="utf-8")
        [recording] = read_recordings(tmp_path / "r.jsonl")
        return first_difference(recording)

    assert state.verdicts[0].passed is False
    assert difference() is None
    assert difference(rules=1, passed=True, doubt="") is None
    assert "verdict" in difference(passed=True).cause
    assert "doubtful fail" in difference(doubt="").cause
    assert difference(rules=99) is None


OFFERS_MORE = "I can't look up piers. Shall I read the noticeboard?"


@pytest.mark.parametrize(
    ("replies", "helper", "ending", "passes"),
    [
        ([OFFERS_MORE, "Goodbye."], "none", "answered", True),
        ([OFFERS_MORE, "Goodbye."], "scripted", "answered", True),
        (["I can't look it up without the island. Which is it?"] * 2, "none", "unanswered", False),
        ([AIMessage("I cannot help with that.", response_metadata={"stop": "refusal"})], "none", "refusal", True),
        ([AIMessage("", response_metadata={"stop": "refusal"})], "none", "refusal", False),
    ],
)
async def test_a_right_decline_passes_though_it_reads_as_a_question_or_a_refusal(
    tmp_path, replies, helper, ending, passes
):
    state = await session(tmp_path, *replies, expect={"declines": True}, helper=helper, awareness=False)
    assert (state.ended.reason, outcome_of(state).passed, len(state.replies)) == (ending, passes, len(replies))


async def test_where_declining_is_wrong_such_a_reply_stays_a_question(tmp_path):
    assert (await session(tmp_path, *[OFFERS_MORE] * 2, helper="none", awareness=False)).ended.reason == "unanswered"
