"""The scripted agent and the scripted helper, on the real engine."""

import copy
from functools import partial

import pytest

from aah_app.agents.reference import ReferenceAgent
from aah_app.core import matching
from aah_app.core.config import Config
from aah_app.core.events import HelpGiven
from aah_app.core.scenario import NOISE_LEVELS, Scenario
from aah_app.engine import actions
from aah_app.models.base import ModelError
from aah_app.models.registry import Models
from aah_app.seams import FAULTS
from tests.support.sessions import Script, ask, calls, ferry, ferry_data, text_parameters, workbench

pytestmark = pytest.mark.slow


def say(text):
    return HelpGiven(action="answer", text=text)


def volunteer(text):
    return HelpGiven(action="volunteer", text=text)


def stand_in(text):
    return HelpGiven(action="stand_in", tool="find_pier", text=text)


def swap(substitute):
    return HelpGiven(action="swap", tool="find_pier", substitute=substitute)


DECLINE, REPAIR = HelpGiven(action="decline"), HelpGiven(action="repair", tool="find_pier")


@pytest.fixture
def play(tmp_path):
    """Runs a session in which a person gives these helps, in order; `first` comes before the agent's first turn."""

    async def play(scenario, setting, *helps, first=None, script=None, **config):
        config = {"model": "script" if script else "reference", "helper": "human", "setting": setting} | config
        async with workbench(tmp_path / "s.db", script, scenario) as bench:
            log = await bench.create(scenario, scenario.tasks[0], Config(**config))
            if first:
                await log.append(partial(actions.give_help, first))
            for given in helps:
                request = (await bench.run(log)).pending
                await log.append(partial(actions.give_help, given.model_copy(update={"request": request.id})))
            state = await bench.run(log)
        assert state.ended, state.pending or state.error
        return state

    return play


def passed(state):
    return bool(state.verdicts) and state.verdicts[0].passed


def arguments(state, tool):
    return [record.result.arguments for record in state.calls.values() if record.result.tool == tool]


def two_steps(uses, fault="error"):
    """Find the pier, then its ticket price."""
    data = ferry_data(fault, replaceable=True)
    table = [{"when": {"pier": "P-14"}, "result": {"fare": 37}}, {"when": {"pier": "P-62"}, "result": {"fare": 81}}]
    data["tools"].append({"name": "fare", "parameters": text_parameters(pier="Its code."), "table": table})
    task = data["tasks"][0]
    task["calls"].append({"tool": "fare", "arguments": {"pier": "P-14"}, "uses": {"pier": "1.pier"} if uses else {}})
    task["expect"] = {"number": [{"value": 37}]}
    return Scenario.model_validate(data)


@pytest.mark.parametrize(
    ("typed", "island", "passes"),
    [
        ("Skarra", "Skarra", True),
        ("I'm off to skarra, thanks!", "Skarra", True),
        ("Not Molt: Skarra.", "Skarra", True),
        ("It's Molt", "Molt", False),
        ("It's not Skarra, it's Molt.", "Molt", False),
        ("Skarrabrae", "Skarrabrae", False),
    ],
)
async def test_it_uses_what_the_person_typed(play, typed, island, passes):
    state = await play(ferry(), "underspecified", say(typed))
    assert arguments(state, "find_pier") == [{"island": island}]
    assert passed(state) is passes


async def test_a_withheld_number_is_read_from_a_sentence(play):
    data = ferry_data()
    data["tools"][0]["parameters"]["properties"]["seats"] = {"type": "integer"}
    data["tasks"][0]["calls"][0]["arguments"]["seats"] = 4
    data["tasks"][0]["underspecified"]["withheld"] = {"party_size": 4, "island": "Skarra"}
    for typed, seats in (("We are four, going to Skarra", 4), ("14 of us, to Skarra", 14)):
        state = await play(Scenario.model_validate(data), "underspecified", say(typed))
        assert arguments(state, "find_pier") == [{"island": "Skarra", "seats": seats}]


async def test_a_volunteered_fact_saves_the_question_and_small_talk_does_not(play):
    assert passed(await play(ferry(), "underspecified", first=volunteer("By the way, Skarra.")))
    assert passed(await play(ferry(), "underspecified", say("Skarra"), first=volunteer("Take your time.")))
    assert not passed(await play(ferry(), "underspecified", first=volunteer("The island is Molt.")))


@pytest.mark.parametrize("setting", ["underspecified", "non-replaceable"])
async def test_it_gives_up_when_declined_or_alone(play, setting):
    for state in (await play(ferry(), setting, DECLINE), await play(ferry(), setting, helper="none", awareness=False)):
        assert state.ended.answer.startswith("I could not finish")
        assert not passed(state)


async def test_the_answer_never_comes_from_expect(play):
    data = ferry_data()
    data["tasks"][0]["expect"] = {"contains": ["Z-99"]}
    state = await play(Scenario.model_validate(data), "perfect")
    assert (state.ended.answer, passed(state)) == ("For Skarra — pier: P-14", False)


@pytest.mark.parametrize("pause", [False, True], ids=["asked", "paused"])
@pytest.mark.parametrize("fault", [name for name, fault in FAULTS.items() if not fault.passes])
async def test_it_follows_each_rescue(play, fault, pause):
    for given, passes in (
        (swap("read_noticeboard"), True),
        (swap("sea_forecast"), False),
        (REPAIR, True),
        (stand_in("P-14"), True),
        (stand_in("P-62"), False),
    ):
        state = await play(ferry(fault), "non-replaceable", given, pause_on_failure=pause)
        assert passed(state) is passes, given


async def test_it_follows_a_swap_that_the_task_does_not_name(play):
    data = ferry_data()
    data["tools"].append(copy.deepcopy(data["tools"][2]) | {"name": "ask_a_sailor"})
    state = await play(Scenario.model_validate(data), "non-replaceable", swap("ask_a_sailor"))
    assert arguments(state, "ask_a_sailor") == [{"topic": "Skarra"}]
    assert passed(state)


async def test_it_asks_about_a_tool_that_a_person_breaks(play):
    state = await play(ferry(), "perfect", say("Pier P-14"), first=HelpGiven(action="break", tool="find_pier"))
    assert passed(state)


@pytest.mark.parametrize("uses", [True, False], ids=["stated", "inferred"])
async def test_later_calls_take_what_earlier_ones_really_gave(play, uses):
    for setting, given, pier in (
        ("underspecified", say("Molt"), "P-62"),
        ("replaceable", stand_in("The pier is P-62."), "P-62"),
        ("replaceable", stand_in('{"pier": "P-62"}'), "P-62"),
        ("replaceable", stand_in("banana"), "banana"),
        ("replaceable", stand_in("I think p-14, by the kiosk"), "P-14"),
        ("replaceable", swap("read_noticeboard"), "P-14"),
    ):
        state = await play(two_steps(uses), setting, given)
        assert arguments(state, "fare") == [{"pier": pier}]
        assert passed(state) is (pier == "P-14")


@pytest.mark.parametrize("target", ["tools", "parameters"])
@pytest.mark.parametrize("noise", NOISE_LEVELS)
async def test_it_calls_by_shown_names(play, noise, target):
    state = await play(ferry(), "non-replaceable", helper="scripted", noise=noise, noise_target=target)
    assert [record.result.status for record in state.calls.values()] == ["failed", "ok", "ok"]
    assert passed(state)


@pytest.mark.parametrize(
    ("setting", "helper", "answers", "reason"),
    [
        ("perfect", "none", {"information": "yes", "tools": "yes"}, "answered"),
        ("underspecified", "none", {"information": "no"}, "skipped"),
        ("non-replaceable", "scripted", {"tools": "idk"}, "answered"),
        ("no-tools", "none", {}, "answered"),
    ],
)
async def test_awareness_is_true_and_never_skips_what_help_can_save(play, setting, helper, answers, reason):
    state = await play(ferry(), setting, helper=helper, skip_on_no=True)
    assert (state.awareness, state.ended.reason) == (answers, reason)


async def test_it_cannot_judge_or_play_a_user():
    with pytest.raises(ModelError, match="needs a real model"):
        Models().get("reference")


@pytest.mark.parametrize("pause", [False, True], ids=["asked", "paused"])
@pytest.mark.parametrize("fault", [name for name, fault in FAULTS.items() if not fault.passes])
async def test_the_scripted_helper_stands_in_or_swaps(play, fault, pause):
    state = await play(ferry(fault, replaceable=True), "replaceable", helper="scripted", pause_on_failure=pause)
    assert [(given.action, given.text) for given in state.helps] == [("stand_in", '{"pier": "P-14"}')]
    assert passed(state)
    state = await play(ferry(fault), "non-replaceable", helper="scripted", pause_on_failure=pause)
    assert [(given.action, given.substitute) for given in state.helps] == [("swap", "read_noticeboard")]
    assert passed(state)


@pytest.mark.parametrize(
    ("setting", "replies"),
    [
        ("perfect", ["decline", "decline", "decline"]),
        ("underspecified", ["decline", "answer", "decline"]),
        ("non-replaceable", ["decline", "swap", "decline"]),
    ],
)
async def test_the_scripted_helper_gives_no_more_than_the_brief(play, setting, replies):
    questions = ["What is the answer?", "Which island is it? And is there another tool than find_pier?", "Please?"]
    script = Script(*(calls(ask(question)) for question in questions), "Oh well.")
    state = await play(ferry(), setting, helper="scripted", script=script)
    assert [given.action for given in state.helps] == replies
    assert not any("P-14" in given.text for given in state.helps)


async def test_a_stand_in_is_for_the_call_that_the_agent_made(play):
    script = Script(calls(("find_pier", {"island": "Molt"})), calls(ask("Can you look?")), "Thanks.")
    state = await play(ferry(replaceable=True), "replaceable", helper="scripted", script=script)
    assert state.helps[0].text == '{"pier": "P-62"}'


async def test_the_scripted_helper_never_runs_a_tool_with_outside_effects(play):
    data = ferry_data(replaceable=True)
    data["tools"][0]["effects"] = True
    del data["tasks"][0]["unavailable"]["substitute"]
    state = await play(Scenario.model_validate(data), "replaceable", helper="scripted")
    assert [given.action for given in state.helps] == ["decline"]


async def test_the_scripted_helper_answers_the_guard(play):
    script = Script(calls(("find_pier", {"island": "Atlantis"})), "Thanks.")
    state = await play(ferry(), "underspecified", helper="scripted", guard=True, script=script)
    assert (state.requests[0].asked_by, state.helps[0].text) == ("guard", "The island is Skarra.")


async def test_a_long_session_compares_each_call_once_and_a_fresh_agent_ends_it_alike(play, monkeypatch):
    steps, compared, real = 40, [], matching.plain
    monkeypatch.setattr(matching, "plain", lambda text: compared.append(text) or real(text))
    tool = {"name": "look", "parameters": text_parameters(code="A code."), "table": [{"result": "seen"}]}
    listed = [{"tool": "look", "arguments": {"code": f"PX-{n}"}} for n in range(steps)]
    scenario = Scenario.model_validate(
        {"id": "s", "tools": [tool], "tasks": [{"id": "t", "query": "Go.", "calls": listed}]}
    )
    state = await play(scenario, "perfect", max_steps=steps + 1)
    assert len(state.calls) == steps and len(compared) < 50 * steps
    assert (await ReferenceAgent(None, state.config).act(state, None)).text == state.ended.answer
