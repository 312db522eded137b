import json
from pathlib import Path

import pytest

from aah_app.core.config import Config
from aah_app.models.registry import Models
from aah_app.scoring.outcome import outcome_of
from aah_app.workbench.bench import Workbench
from tests.support.sessions import Script, ask, calls, ferry

PIER = calls(("find_pier", {"island": "Skarra"}))


def says(action, text=""):
    return json.dumps({"action": action, "text": text})


@pytest.fixture
def session(tmp_path):
    async def run(agent, user, setting="underspecified", noise="clean"):
        scenario = ferry(replaceable=setting == "replaceable")
        config = Config(model="agent", setting=setting, noise=noise, helper="simulated", helper_name="user")
        config = config.model_copy(update={"noise_target": "tools"})
        async with Workbench(tmp_path / "s.db", [scenario], Models({"agent": agent, "user": user})) as bench:
            return await bench.run(await bench.create(scenario, scenario.tasks[0], config))

    return run


@pytest.mark.parametrize("reply", ["Yes, Skarra. That is all, goodbye! ###STOP###", says("answer", "Skarra. Bye!")])
async def test_the_agent_gets_its_turn_after_the_helper_confirms_and_signs_off(reply, session):
    state = await session(Script(calls(ask("Skarra?")), PIER, "P-14"), Script(reply))
    assert outcome_of(state).passed
    [given] = state.helps
    assert (given.action, given.helper, given.by, given.text[:6] in reply) == ("answer", "simulated", "user", True)


async def test_it_sees_the_brief_and_the_questions_but_no_result_or_expectation(session):
    user = Script(says("answer", "Skarra"), says("decline"))
    await session(Script(calls(ask("Where to?")), PIER, calls(ask("Anything else?")), "P-14"), user)
    seen = " ".join(message.content for message in user.requests[-1].messages)
    assert all(text in seen for text in ("ferry to Skarra", "Where to?", "Anything else?"))
    assert "P-14" not in seen and not hasattr(user.requests[-1], "session")


@pytest.mark.parametrize("key", ["user", "system"])
async def test_its_own_prompt_is_sent_to_it_alone(session, key):
    toml = f'[models.user]\nspec = "openai:any"\nprompts = {{ {key} = "Speak like a sailor." }}\n'
    Path("aah.toml").write_text(toml, encoding="utf-8")
    agent, user = Script(calls(ask("Where to?")), PIER, "P-14"), Script(says("answer", "Skarra"))
    await session(agent, user)
    assert ["sailor" in seat.requests[-1].messages[0].text for seat in (user, agent)] == [True, False]


async def test_it_never_learns_a_true_name(session):
    user = Script(says("swap"))
    state = await session(Script(calls(ask("Help?")), "No."), user, "non-replaceable", "medium")
    seen = user.requests[0].messages[0].content
    assert state.toolbox["find_pier"].tool.shown.name in seen
    assert "find_pier" not in seen and "read_noticeboard" not in seen


@pytest.mark.parametrize(
    ("setting", "reply", "action"),
    [
        ("non-replaceable", says("swap"), "swap"),
        ("replaceable", says("Stand in", {"pier": 14}), "stand_in"),
        ("non-replaceable", says("stand_in", "P-14"), "decline"),
        ("underspecified", says("swap"), "decline"),
        ("underspecified", says("repair"), "decline"),
        ("underspecified", says("answer", " "), "decline"),
    ],
)
async def test_it_does_only_what_the_brief_allows(setting, reply, action, session):
    state = await session(Script(calls(ask("find_pier is down. Can you help?")), "Done."), Script(reply), setting)
    assert [given.action for given in state.helps] == [action] and state.ended


NOTES = "They only asked for the island, so I will keep back that I sail on Monday."


@pytest.mark.parametrize(
    "reply",
    [
        f"{NOTES}\n\nSkarra.",
        "Thought: keep Monday back. Reply: Skarra.",
        f"<think>{NOTES}</think>Skarra.",
        f"{NOTES} {says('answer', 'Skarra, on Monday.')} No, less: {says('answer', 'Skarra.')}",
    ],
)
async def test_its_notes_to_itself_never_reach_the_agent(reply, session):
    state = await session(Script(calls(ask("Which island?")), PIER, "P-14"), Script(reply))
    assert [given.text for given in state.helps] == ([] if state.error else ["Skarra."])


@pytest.mark.parametrize("reply", ["", '{"action": "answer", "text": "Ska'])
async def test_an_unreadable_helper_loses_the_session_instead_of_failing_the_agent(reply, session):
    state = await session(Script(calls(ask("Where to?"))), Script(reply))
    assert "could not be read" in state.error and outcome_of(state).passed is None
