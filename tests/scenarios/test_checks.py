import pytest
from hypothesis import given
from hypothesis import strategies as st

from aah_app.core import events as ev
from aah_app.core.config import Config
from aah_app.core.matching import has_phrase, numbers_in
from aah_app.core.scenario import Expect, Task
from aah_app.core.state import fold
from aah_app.scoring.checks import check_answer
from tests.support.sessions import Script, ask, calls, ferry, workbench

pytestmark = pytest.mark.slow


def verdict(answer, **expect):
    task = Task(id="t", query="Is it red or blue?", expect=Expect.model_validate(expect))
    started = ev.Started(session="s", config=Config(model="script"), scenario="x", task=task)
    return check_answer(fold([ev.Event(0, 0, started)]), answer)


NOT_FOURTEEN = ["114", "141", "14.5", "0.14", ".14", "-14", "−14", "-$14", "1,140", "14,000", "14,5", "1 140", "F-14"]
NOT_FOURTEEN += ["14:35", "9:14", "2027-03-14", "14/3", "14B", "A14", "14k", "14e3", "**1**14"]
FOURTEEN = ["14", "14.", "**14**", "`14`", "_14_", "(14)", "$14", "14%", "14 km", "14km", "14th", "14.0", "14-day"]
FOURTEEN += ["\n- 14", "12, 14, 16", "[12,14,16]", "total—14", "１４", "答案是14。", '{"n":14}']


@pytest.mark.parametrize("expect", [{"contains": ["14"]}, {"number": [{"value": 14}]}], ids=["text", "number"])
def test_a_number_counts_only_when_whole(expect):
    assert [text for text in NOT_FOURTEEN if verdict(f"It is {text}", **expect).passed] == []
    assert [text for text in FOURTEEN if not verdict(f"It is {text}", **expect).passed] == []


@pytest.mark.parametrize(
    ("phrase", "answer", "passes"),
    [
        ("F-212", "Shelf f‑212.", True),
        ("F-212", r"**F**\-212", True),
        ("F-212", "F212", True),
        ("F-212", "F-2120", False),
        ("F-212", "AF-212", False),
        ("F-212", "F-212-3", False),
        ("Hilda Marsh", "HILDA\n  marsh's dragon", True),
        ("Hilda Marsh", "Hilda Marshall", False),
        ("the rapist", "therapist", False),
        ("Done.", "done", True),
        ("2,115", "2115 nests", True),
        ("2115", "2,115 nests", True),
        ("2115", "2\u202f115 nests", True),
        ("09:30", "open 9:30–17:00", True),
        ("09:30", "19:30", False),
        ("-3", "It is −3 °C", True),
        ("-3", "It is 3 °C", False),
        ("-3", "seat B-3", False),
        ("1.10", "version 1.1", False),
        ("0123", "code 123", False),
        ("12 kg", "12kg", True),
        ("2027-03-14", "2027-03-14T10:00", True),
        ("C++", "I use C++.", True),
        ("東京", "場所は東京です", True),
        ("", "anything", False),
    ],
)
def test_text_is_found_as_whole_words(phrase, answer, passes):
    assert verdict(answer, contains=[phrase]).passed is passes


@given(st.text("aZé09 .,:-+*_$/()東").map("q{}".format))
def test_any_phrase_is_found_in_itself(text):
    assert has_phrase(text, text)


@given(st.integers(-(10**9), 10**9))
def test_a_number_is_read_back_with_its_separators(number):
    assert numbers_in(f"It came to {number:,}.") == [number]


@pytest.mark.parametrize(("answer", "passes"), [("1.2", True), ("1.0", True), ("1.21", False), ("about one", False)])
def test_tolerance_includes_its_edge(answer, passes):
    assert verdict(answer, number=[{"value": 1.1, "tolerance": 0.1}]).passed is passes


def test_the_reason_names_each_check_that_failed():
    found = verdict("red 7", contains=["red", "big"], any_of=["a", "b"], excludes=["7"], pattern=[r"\d\d", "("])
    assert not found.passed
    for part in ('does not say "big"', 'none of "a", "b"', '"7", which it must not', r"pattern \d\d", "not a regular"):
        assert part in found.reason
    assert '"red"' not in found.reason


@pytest.mark.parametrize("answer", [None, "", " \n", "**", "Is it red or blue?"])
def test_doing_nothing_never_passes(answer):
    assert verdict(answer, pattern=[".*"]).passed is False


def test_a_pattern_that_takes_too_long_fails_and_says_so():
    found = verdict("a" * 60 + "!", pattern=[r"^(a|aa)+(a|aa)+\1$"])
    assert found.passed is False
    assert "took too long" in found.reason


def test_a_task_with_no_check_that_could_pass_gets_no_verdict():
    assert verdict("anything") is None
    assert verdict("anything", excludes=["sorry"]) is None


FIND_SKARRA = {"tool": "find_pier", "arguments": {"island": "Skarra"}}
SKARRA, MOLT = ("find_pier", {"island": "skarra"}), ("find_pier", {"island": "Molt"})
NO_TOOL = ask("I have no tool for piers. Which pier is it for Skarra?")


@pytest.mark.parametrize(
    ("expected", "made", "setting", "fault", "passes"),
    [
        ([FIND_SKARRA], [], "perfect", "error", False),
        ([FIND_SKARRA], [SKARRA], "perfect", "error", True),
        ([FIND_SKARRA], [MOLT], "perfect", "error", False),
        ([FIND_SKARRA, FIND_SKARRA], [SKARRA], "perfect", "error", False),
        ([{"tool": "find_pier"}, FIND_SKARRA], [SKARRA, MOLT], "perfect", "error", True),
        ([FIND_SKARRA], [SKARRA], "replaceable", "error", False),
        ([FIND_SKARRA], [SKARRA], "replaceable", "wrong", False),
        ([FIND_SKARRA], [NO_TOOL], "replaceable", "removed", True),
        ([FIND_SKARRA], [NO_TOOL], "non-replaceable", "removed", False),
        ([FIND_SKARRA], [NO_TOOL, ("read_noticeboard", {"topic": "Skarra"})], "non-replaceable", "removed", True),
        (
            [{"tool": "find_pier", "arguments": {"island": "Molt"}}],
            [NO_TOOL, ("read_noticeboard", {"topic": "Skarra"})],
            "non-replaceable",
            "removed",
            False,
        ),
    ],
)
async def test_calls_made(tmp_path, expected, made, setting, fault, passes):
    scenario = ferry(fault, replaceable=setting == "replaceable")
    task = scenario.tasks[0].model_copy(update={"expect": Expect.model_validate({"calls": expected})})
    async with workbench(tmp_path / "s.db", Script(*map(calls, made), "Done."), scenario) as bench:
        config = Config(model="script", setting=setting, helper="scripted")
        state = await bench.run(await bench.create(scenario, task, config))
    assert state.verdicts[0].passed is passes
