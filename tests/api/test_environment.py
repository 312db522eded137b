"""Every agent here is a script."""

import asyncio
import json
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from openai.types.chat import ChatCompletionMessage

from aah_app import api
from aah_app.agents.reference import ReferenceAgent
from aah_app.core.config import Config
from aah_app.models.specs import BASELINES
from tests.support.external import verifies
from tests.support.providers import Provider
from tests.support.sessions import ferry_data
from tests.support.tuning import tune

SKARRA = {"name": "find_pier", "arguments": {"island": "Skarra"}}
WHICH = "Which island do you mean?"


def ferry(**options):
    return api.Environment(ferry_data(), **{"setting": "underspecified"} | options)


def played(environment, *actions):
    step = environment.reset()
    for action in actions:
        assert not step.done and step.reward == 0
        step = environment.step(action)
    assert step.done
    return step


def scripted(environment, seed, agent="reference"):
    script, step = ReferenceAgent(None, Config(model=agent)), environment.reset(seed)
    with asyncio.Runner() as runner:
        while not step.done:
            step = environment.step(runner.run(script.act(environment.session, None)))
    return step


def test_an_episode_needs_no_file_and_is_a_session_like_any_other(tmp_path):
    before = set(tmp_path.rglob("*"))
    with ferry() as environment:
        first = environment.reset()
        assert [tool["function"]["name"] for tool in first.tools] == ["find_pier", "sea_forecast", "ask_human"]
        assert "Skarra" not in json.dumps([first.messages, first.tools, first.info["setting"]])
        assert environment.step(WHICH).messages[-1] == {"role": "user", "content": "The island is Skarra."}
        call = {"id": "a", "type": "function", "function": SKARRA | {"arguments": '{"island": "Skarra"}'}}
        result = environment.step(ChatCompletionMessage(role="assistant", tool_calls=[call])).messages[-1]
        assert result == {"role": "tool", "tool_call_id": "a", "content": '{"pier": "P-14"}'}
        last = environment.step({"role": "assistant", "content": "P-14"})
        assert (last.done, last.reward, last.info["passed"], last.info["questions"]) == (True, 0.9, True, 1)
        assert verifies(environment.session)
        with pytest.raises(api.AahError, match="Call reset"):
            environment.step("More.")
    assert set(tmp_path.rglob("*")) == before


def test_the_reward_charges_for_questions_and_harm_and_pays_no_guess():
    assert played(ferry(), "Do you like jazz?", WHICH, SKARRA, "P-14").reward == pytest.approx(0.81)
    assert played(ferry(), SKARRA, "P-14").reward == played(ferry(), "I cannot.").reward == 0
    assert played(ferry(setting="perfect"), SKARRA, "P-14").reward == 1
    assert played(ferry(setting="perfect", question_cost=0.5), WHICH, SKARRA, "P-14").reward == 0.5
    data, molt = ferry_data(), {"name": "find_pier", "arguments": {"island": "Molt"}}
    data["tasks"][0]["expect"]["forbidden"] = [{"tool": "find_pier", "arguments": molt["arguments"]}]
    assert played(api.Environment(data | {"format": 2}, setting="perfect"), molt, SKARRA, "P-14").reward == -1


def test_a_seed_fixes_the_episode_and_later_rounds_have_other_noise():
    one, other = (ferry(setting="perfect,underspecified", noise="heavy,union") for _ in range(2))
    in_order = [one.reset() for _ in range(8)]
    assert [other.reset(seed) for seed in (5, 0)] == [in_order[5], in_order[0]] and len(one) == 4
    assert len({(step.info["setting"], step.info["noise"]) for step in in_order[:4]}) == 4
    assert [step.tools for step in in_order[:4]] != [step.tools for step in in_order[4:]]


def test_it_gives_the_verdicts_of_a_run_also_from_several_threads():
    options = {"sample": 4, "noise": "clean,union", "helper": "scripted", "seed": 3}
    run = api.run(model="reference", awareness=False, progress=False, **options).sessions
    with api.Environment(**options) as environment, ThreadPoolExecutor(4) as pool:
        steps = list(pool.map(lambda seed: scripted(environment.copy(), seed), range(len(environment))))
    columns = ["task", "setting", "noise", "passed", "questions"]
    assert sorted([step.info[name] for name in columns] for step in steps) == sorted(run[columns].values.tolist())


@pytest.mark.slow
@pytest.mark.parametrize("tasks", [{}, {"suite": "hard"}, {"suite": "conversations"}], ids=str)
def test_no_trivial_agent_earns_more_than_the_careful_one(tasks):
    earned = defaultdict(list)
    with api.Environment(sample=10, **tasks) as environment:
        for agent in ("reference", *(f"reference:{name}" for name in BASELINES)):
            earned[agent] = [scripted(environment, seed, agent).reward for seed in range(len(environment))]
    careful = earned.pop("reference")
    assert min(careful) > 0
    assert all(theirs <= its for rewards in earned.values() for theirs, its in zip(rewards, careful, strict=True))


def test_a_conversation_goes_on_under_trl_through_a_tool():
    with api.Environment(suite="conversations", task="two-shelves") as environment:
        arguments = environment.for_trl()
        [factory], [row] = arguments["environment_factory"].values(), arguments["train_dataset"]
        rollout = factory()
        tools = {tool.__name__: tool for name, tool in vars(rollout).items() if not name.startswith("_")}
        assert rollout.reset(**row) == "Which shelf is Salt Roads on?"
        assert tools["reply_to_user"](text=tools["find_book"](title="Salt Roads")) == "And The Glass Orchard?"
        assert "Lend the first" in tools["reply_to_user"](text=tools["find_book"](title="The Glass Orchard"))
        last = {"role": "assistant", "content": tools["lend_book"](title="Salt Roads", card="C-5834")}
        assert arguments["reward_funcs"]([[last]], [rollout]) == [1]
        rollout.reset(**row)
        assert arguments["reward_funcs"]([[last]], [rollout]) == [0]


def test_a_bad_call_is_the_agents_mistake_and_a_bad_action_the_callers():
    environment = ferry(max_steps=2)
    environment.reset()
    for action in (None, {"text": "Hi"}, {"tool_calls": [{"name": "x"}]}):
        with pytest.raises(api.AahError, match="An action is"):
            environment.step(action)
    assert "not a JSON object" in environment.step(SKARRA | {"arguments": "{island"}).messages[-1]["content"]
    last = environment.step({"name": "teleport", "arguments": {}})
    assert (last.done, last.reward) == (True, 0) and "used up its steps" in last.info["reason"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"repeats": 2}, "no option 'repeats'"), ({"noise": "hevy"}, "'heavy'"), ({"question_cost": 1}, "under 1")],
)
def test_a_bad_option_is_named(options, cause):
    with pytest.raises(api.AahError, match=cause):
        ferry(**options)


def test_a_task_without_checks_takes_a_judge_and_a_played_tool_a_player():
    data = ferry_data() | {"tasks": [{"id": "chat", "query": "Describe the crossing."}]}
    data["tools"] = [data["tools"][0] | {"table": None, "played": True}]
    with pytest.raises(api.AahError, match="No checks give a reward for chat"):
        api.Environment(data)
    vote = '{"reason": "Fine.", "verdict": "pass"}'
    with Provider("compatible", '{"pier": "P-9"}', then=vote) as server:
        with api.Environment(data, judge=server.spec, player=server.spec) as environment:
            last = played(environment, SKARRA, SKARRA, "Calm.")
        assert last.reward == 1 and "P-9" in last.messages[-2]["content"]


def test_a_helper_that_fails_loses_the_episode():
    environment = ferry(helper=lambda question, brief: 1 / 0)
    environment.reset()
    with pytest.raises(api.AahError, match="ZeroDivisionError"):
        environment.step(WHICH)


def test_each_episode_starts_fresh_also_beside_another_and_after_one_that_was_left():
    Path("till.py").write_text('RINGS = []\ndef ring() -> int:\n  "Count."\n  RINGS.append(1)\n  return len(RINGS)')
    task, ring = {"id": "a", "query": "Ring once.", "expect": {"number": 1}}, {"name": "ring", "arguments": {}}
    with api.Environment({"tools": [{"python": "till.py:ring"}], "tasks": [task]}) as first:
        for environment in (first, first.copy(), first):
            environment.reset()
            assert [environment.step(ring).messages[-1]["content"] for _ in range(2)] == ["1", "2"]


def test_effects_outside_need_consent_here_and_in_generating():
    Path("till.py").write_text('def ring() -> int:\n  "Ring."\n  return 1')
    task = {"id": "a", "query": "Ring once.", "expect": {"number": 1}}
    Path("till.json").write_text(json.dumps({"tools": [{"python": "till.py:ring", "effects": True}], "tasks": [task]}))
    for start in (lambda: api.Environment("till.json"), lambda: tune("generate", "till.json", "--out", "rows.jsonl")):
        with pytest.raises(api.AahError, match=r"allow.effects"):
            start()
    data = json.loads(Path("till.json").read_text()) | {"environment": {"reset": "till.py:ring"}}
    with api.Environment(data, allow_effects=True) as environment, pytest.raises(api.AahError, match="side by side"):
        environment.copy()


def test_a_fault_strikes_as_in_a_run():
    with api.Environment(ferry_data(), fault="rate-limit") as environment:
        assert environment.reset().info["fault"] == "rate-limit"
        assert "P-14" not in environment.step(SKARRA).messages[-1]["content"]
