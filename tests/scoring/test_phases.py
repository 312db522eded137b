import pytest
from langchain_core.messages import AIMessage

from aah_app.core.config import Config
from aah_app.scoring.phases import Gold, is_repaired, score_call
from aah_app.scoring.summary import summarize
from tests.support.sessions import Script, ask, calls, ferry, find_pier_as_shown, workbench

GOLDS = [Gold("a", {"x": 1, "y": "None"}), Gold("a", {"z": 2}), Gold("finish", {"text": "done"}, free=["text"])]


@pytest.mark.parametrize(
    ("name", "arguments", "reached"),
    [
        ("b", {"z": 2}, 0),
        (None, None, 0),
        ("a", None, 1),
        ("a", {"x": 1}, 1),
        ("a", {"z": 2, "x": 1}, 1),
        ("a", {"z": "2"}, 2),
        ("a", {"x": 2, "y": "None"}, 2),
        ("a", {"y": "anything", "x": 1}, 3),
        ("a", {"z": 2}, 3),
        ("finish", {"text": "other words"}, 3),
    ],
)
def test_a_call_is_scored_against_its_best_gold_call(name, arguments, reached):
    assert score_call(name, arguments, GOLDS) == tuple(phase < reached for phase in range(3))


def test_only_a_hidden_true_name_is_a_repair():
    assert is_repaired("get_time", ["get_tme"], ["get_time"])
    assert not is_repaired("get_tme", ["get_tme"], ["get_time"])
    assert not is_repaired("invented", ["get_tme"], ["get_time"])
    assert not is_repaired("a", ["b", "a"], ["a", "b"])


async def summary_of(*replies, fault="error", awareness="yes", **config):
    scenario = ferry(fault)
    async with workbench("phases.db", Script(*replies, awareness=awareness), scenario) as bench:
        log = await bench.create(scenario, scenario.tasks[0], Config(model="script", **config))
        return summarize(await bench.run(log))


def phases(row):
    return row["tool_selection"], row["parameter_identification"], row["content_filling"]


def as_shown(request):
    return find_pier_as_shown(request)


async def correct_call(request):
    return as_shown(request)


TRUE_CALL = calls(("find_pier", {"island": "Skarra"}))


@pytest.mark.parametrize("noise", ["clean", "slight", "medium", "heavy", "union"])
async def test_the_right_call_in_shown_names_passes_every_phase(noise):
    row = await summary_of(correct_call, "P-14", noise=noise)
    assert phases(row) == (True, True, True)
    assert not row["repaired_name"] and not row["repaired_parameter"]


async def test_a_repaired_name_fails_the_first_call_though_the_session_recovers():
    row = await summary_of(TRUE_CALL, correct_call, "P-14", noise="slight", noise_target="tools")
    assert phases(row) == (False, False, False)
    assert (row["repaired_name"], row["repaired_parameter"], row["passed"]) == (True, None, True)


async def test_a_repaired_parameter_is_counted_apart():
    row = await summary_of(TRUE_CALL, "No idea.", noise="slight", noise_target="parameters")
    assert phases(row) == (True, False, False)
    assert (row["repaired_name"], row["repaired_parameter"]) == (None, True)


async def test_a_question_is_not_the_scored_call():
    row = await summary_of(calls(ask("Where to?")), TRUE_CALL, "P-14", setting="underspecified", helper="scripted")
    assert phases(row) == (True, True, True)
    assert (row["questions"], row["helped"]) == (1, True)


async def test_making_no_call_fails_unless_a_fact_is_missing():
    assert phases(await summary_of(AIMessage(""))) == (False, False, False)
    assert phases(await summary_of("Which island?", "I cannot say.", setting="underspecified")) == (None, None, None)


@pytest.mark.parametrize(
    "case",
    [
        {"setting": "no-tools"},
        {"setting": "non-replaceable", "fault": "removed"},
        {"awareness": "no", "skip_on_no": True},
    ],
)
async def test_the_phases_do_not_apply_where_the_right_call_cannot_be_made(case):
    assert phases(await summary_of("Sorry.", **case)) == (None, None, None)
