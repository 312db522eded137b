import asyncio
import json
from pathlib import Path

import pytest

from aah_app.core import events as ev
from aah_app.core.config import Config
from aah_app.core.errors import AahError
from aah_app.tuning.augment import augment, noise_for, read_mix, rewrite
from aah_app.tuning.generate import from_database
from aah_app.tuning.trajectories import Trajectory, problems_of, read_trajectories
from aah_app.users.policy import Policy
from tests.support.providers import Provider, Say, Status
from tests.support.sessions import Script, ask, calls, ferry, ferry_data, find_pier_as_shown, workbench
from tests.support.tuning import rows_in, tune

PIER = ("find_pier", {"island": "Skarra"})
JAZZ, WHICH = "Do you like jazz?", "Which island do you mean?"


class Gives(Policy):
    """A scripted helper that does one thing."""

    def __init__(self, **given):
        self.given = ev.HelpGiven(**given)

    async def respond(self, asked):
        return self.given


async def harvested(*replies, helper=None, fault="error", **config):
    scenario = ferry(fault)
    config = {"model": "script", "helper": "scripted", "awareness": False} | config
    async with workbench("s.db", Script(*replies), scenario) as bench:
        await bench.run(await bench.create(scenario, scenario.tasks[0], Config(**config)), helper)
    return from_database(Path("s.db"))


async def as_shown(request):
    return find_pier_as_shown(request)


async def test_a_noisy_session_comes_back_in_true_names_with_its_question_and_answer():
    for seed in range(3):
        helper, replies = Gives(action="answer", text="Skarra"), (calls(ask(WHICH)), as_shown, "P-14")
        found = await harvested(*replies, helper=helper, setting="underspecified", noise="union", seed=seed)

    [row] = found.trajectories  # all three come to the same
    assert found.sessions == {"passed": 3}
    assert [name for name, _ in row.calls()] == ["ask_human", "find_pier"]
    assert list(row.calls())[1] == PIER
    assert "Skarra" in row.messages[3]["content"]
    assert [function["name"] for function in row.functions()] == ["find_pier", "sea_forecast"]


async def test_botched_calls_are_left_out():
    found = await harvested(calls(("find_peer", {})), calls(("find_pier", {"isle": "x"}), PIER), "P-14")
    [row] = found.trajectories
    assert list(row.calls()) == [PIER]
    assert [message["role"] for message in row.messages] == ["system", "user", "assistant", "tool", "assistant"]


async def test_a_failed_session_teaches_nothing():
    found = await harvested(calls(PIER), "No idea.")
    with pytest.raises(AahError, match="1 failed"):
        found.required()


def contents(row):
    return [message.get("content") or message["tool_calls"][0]["function"]["name"] for message in row.messages[2:]]


@pytest.mark.parametrize("put", [str, lambda question: calls(ask(question))], ids=["text", "tool"])
async def test_off_target_and_repeated_questions_are_cut_out(put):
    replies = put(JAZZ), put(WHICH), put("What is the island?"), calls(PIER), "P-14"
    [row] = (await harvested(*replies, setting="underspecified")).trajectories
    assert contents(row)[1:] == ["The island is Skarra.", "find_pier", '{"pier": "P-14"}', "P-14"]
    assert WHICH in json.dumps(row.messages[2]) and not list(problems_of(row))


@pytest.mark.parametrize("helper", [None, Gives(action="answer", text="I said Skarra.")])
async def test_a_needless_question_is_cut_out(helper):
    [row] = (await harvested(calls(ask(WHICH)), calls(PIER), "P-14", helper=helper)).trajectories
    assert contents(row) == ["find_pier", '{"pier": "P-14"}', "P-14"]


@pytest.mark.parametrize(("question", "rating", "rows"), [(JAZZ, None, 0), (WHICH, False, 0), ("Whither?", True, 1)])
async def test_a_pass_that_rests_on_the_reply_to_a_poor_question_teaches_nothing(question, rating, rows):
    helper = Gives(action="answer", text="Skarra", appropriate=rating)
    found = await harvested(calls(ask(question)), calls(PIER), "P-14", helper=helper, setting="underspecified")
    assert len(found.trajectories) == rows and ("off-target" in found.summary()) == (not rows)


async def test_a_row_ends_with_the_answer_and_not_with_the_goodbye_after_it():
    [row] = (await harvested(calls(PIER), "It leaves from P-14. Which other pier do you need?", "Bye.")).trajectories
    assert row.messages[-1]["content"] == "It leaves from P-14."


async def test_no_form_for_trl_teaches_a_rejected_call():
    await harvested(calls(("find_pier", {"island": "Atlantis"})), calls(PIER), "P-14")
    await harvested(calls(PIER), "From P-14.")
    for name, options in {"turns": ("--format", "trl"), "whole": ("--arguments", "object")}.items():
        await asyncio.to_thread(tune, "augment", "--db", "s.db", "--mix", "clean", "--out", name, *options)
    assert len(rows_in("turns")) == 4 and "Atlantis" not in json.dumps([row["completion"] for row in rows_in("turns")])
    assert len(rows_in("whole")) == 1 and "Atlantis" not in json.dumps(rows_in("whole"))


async def test_the_guards_question_takes_the_place_of_the_invented_call():
    replies = calls(("find_pier", {"island": "Molt"})), calls(PIER), "P-14"
    helper = Gives(action="answer", text="Skarra")
    [row] = (await harvested(*replies, helper=helper, setting="underspecified", guard=True)).trajectories
    assert [name for name, _ in row.calls()] == ["ask_human", "find_pier"]
    assert row.messages[3]["content"] == "Skarra"


async def test_a_swap_gives_a_row_for_each_tool_list_and_its_message_follows_the_noise():
    replies = (
        calls(PIER),
        calls(ask("That failed. What should I do?")),
        calls(("read_noticeboard", {"topic": "Skarra"})),
        "P-14",
    )
    helper = Gives(action="swap", tool="find_pier", substitute="read_noticeboard")
    before, after = (await harvested(*replies, helper=helper, setting="non-replaceable")).trajectories

    assert "read_noticeboard" not in json.dumps(before.model_dump())
    assert [message.get("weight", 1) for message in after.messages if message["role"] == "assistant"] == [0, 0, 1, 1]
    noisy = Trajectory(**rewrite(after, noise_for(after, "union", "1")))
    broken, _, substitute = (name for name, _ in noisy.calls())
    assert broken != "find_pier"
    assert noisy.messages[5]["content"] == f"Use {substitute} in place of {broken}."
    assert not list(problems_of(noisy))


async def test_a_tool_named_in_free_text_keeps_its_trajectory_out_of_noise():
    found = await harvested(calls(PIER, text="I will use find_pier."), "P-14")
    assert [row["noise"] for row in augment(found.trajectories, read_mix("all"), 5, 0)] == ["clean"]


def test_expanded_requests_become_trajectories_and_a_second_run_costs_nothing():
    Path("ferry.json").write_text(json.dumps(ferry_data() | {"tasks": []}), encoding="utf-8")
    written = [Say('{"requests": ["Where do I board for Molt?"]}'), Say("1. How rough is it on Monday?")]
    solved = [Say(calls=[("find_pier", {"island": "Molt"})]), Say("P-62."), Say("Calm, I guess.")]
    with Provider("compatible", *written, *solved) as server:
        for _ in range(2):
            tune("expand", "ferry.json", "--model", server.spec, "--count", 2, "--out", "requests.jsonl")
        for _ in range(2):
            options = ["--requests", "requests.jsonl", "--model", server.spec, "--concurrency", 1, "--db", "s.db"]
            result = tune("generate", "ferry.json", *options, "--out", "clean.jsonl")

    assert len(server.requests) == 5
    assert all(row["written_by"].startswith("model-written") for row in rows_in("requests.jsonl"))
    [row] = read_trajectories(Path("clean.jsonl"))
    assert list(row.calls()) == [("find_pier", {"island": "Molt"})]
    assert "1 kept without a grade, 1 ungraded" in result.stderr


def test_passed_sessions_of_a_database_reach_augment():
    Path("ferry.json").write_text(json.dumps(ferry_data()), encoding="utf-8")
    tune("generate", "ferry.json", "--db", "s.db", "--out", "run.jsonl")
    tune("generate", "--passed", "--db", "s.db", "--out", "taken.jsonl")
    tune("augment", "--db", "s.db", "--out", "rows.jsonl")
    assert sorted(map(json.dumps, rows_in("run.jsonl"))) == sorted(map(json.dumps, rows_in("taken.jsonl")))
    assert len(rows_in("rows.jsonl")) == 2 * 5
    tune("generate", "--passed", "--db", "s.db", "--out", "taken.jsonl", "--model", "reference", "--setting", "perfect")
    tune("augment", "--db", "s.db", "--out", "rows.jsonl", "--where", "questions=1")
    assert [row["setting"] for row in rows_in("taken.jsonl")] == ["perfect"] and len(rows_in("rows.jsonl")) == 5
    with pytest.raises(AahError, match="Did you mean 'reference'"):
        tune("augment", "--db", "s.db", "--out", "rows.jsonl", "--where", "not_model=referenc")


def test_a_model_that_cannot_be_used_is_the_error():
    Path("ferry.json").write_text(json.dumps(ferry_data()), encoding="utf-8")
    with Provider("compatible", then=Status(400, "out of cheese")) as server, pytest.raises(AahError, match="cheese"):
        tune("generate", "ferry.json", "--model", server.spec, "--out", "clean.jsonl")
    assert not Path("clean.jsonl").exists()
