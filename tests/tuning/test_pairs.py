"""Preference pairs, from scripted sessions."""

import json
from pathlib import Path

import pytest
from openai.types.chat import ChatCompletionMessageParam, ChatCompletionToolParam
from pydantic import TypeAdapter

from aah_app.core.config import Config
from aah_app.core.errors import AahError
from aah_app.tuning.pairs import pairs_among
from aah_app.tuning.stored import Selection, ended_sessions
from aah_app.workbench import forks
from tests.support.cli import aah
from tests.support.sessions import Script, ask, calls, ferry, ferry_data, workbench
from tests.support.tuning import rows_in, tune

pytestmark = pytest.mark.slow

SKARRA, MOLT = (calls(("find_pier", {"island": island})) for island in ("Skarra", "Molt"))
WHICH = calls(ask("Which island?"))


async def session(*replies, fork=None, at=0, **config):
    config = {"model": "script", "helper": "scripted", "awareness": False, "setting": "underspecified"} | config
    async with workbench("s.db", Script(*replies)) as bench:
        state = await bench.run(await bench.create(ferry(), ferry().tasks[0], Config(**config)))
        if fork:
            await bench.run(await forks.fork(bench, state.id, at, forks.Change("answer", fork)))


def pairs():
    def gist(message):
        return message["content"] or next(iter(json.loads(message["tool_calls"][0]["function"]["arguments"]).values()))

    found = pairs_among(ended_sessions(Path("s.db"), Selection())).pairs
    return [([*map(gist, pair.prompt[2:])], gist(pair.chosen), gist(pair.rejected)) for pair in found]


async def test_sessions_are_paired_where_they_part_and_not_where_they_only_differ_in_words():
    await session(WHICH, SKARRA, "P-14")
    await session(MOLT, "P-62")
    await session(calls(ask("To what island?")), SKARRA, "P-41")
    answered = ["Which island?", "The island is Skarra.", "Skarra", '{"pier": "P-14"}']
    assert pairs() == [([], "Which island?", "Molt"), (answered, "P-14", "P-41")]


async def test_neither_a_lucky_guess_nor_an_off_target_question_is_preferred():
    await session(SKARRA, "P-14")
    await session(calls(ask("Do you like jazz?")), WHICH, SKARRA, "P-14")
    await session(MOLT, "P-62")
    assert pairs() == []


async def test_a_good_question_is_never_rejected():
    await session(calls(("sea_forecast", {"weekday": "Monday"})), WHICH, SKARRA, "P-14")
    await session(WHICH, MOLT, "P-62")
    assert pairs() == []


@pytest.mark.parametrize(("setting", "prompt"), [("perfect", []), ("underspecified", ["Try Skarra."])])
async def test_a_rescued_fork_keeps_its_hint_only_where_the_turn_could_not_be_known_without(setting, prompt):
    await session(MOLT, "P-62", SKARRA, "P-14", fork="Try Skarra.", setting=setting)
    assert pairs() == [(prompt, "Skarra", "Molt")]


async def test_a_fork_that_is_answered_is_set_against_the_guess_that_nobody_answered():
    await session("Which island?", MOLT, "P-62", SKARRA, "P-14", fork="Skarra", at=3, helper="none")
    assert pairs() == [(["Which island?", "Skarra"], "Skarra", "Molt")]


def test_the_command_writes_both_forms_and_takes_filters():
    Path("ferry.json").write_text(json.dumps(ferry_data()), encoding="utf-8")
    aah("run", "ferry.json", "--model", "reference,reference:does-nothing", "--helper", "scripted", "--db", "s.db")
    tune("pairs", "--db", "s.db", "--out", "trl.jsonl", "--setting", "perfect")
    tune("pairs", "--db", "s.db", "--out", "openai.jsonl", "--setting", "perfect", "--format", "openai")
    [for_trl], [for_openai] = rows_in("trl.jsonl"), rows_in("openai.jsonl")
    assert for_trl["chosen"][0]["tool_calls"][0]["function"]["arguments"] == {"island": "Skarra"}
    assert "unable" in for_trl["rejected"][0]["content"] and for_trl["tools"] == for_openai["input"]["tools"]
    messages = [*for_openai["input"]["messages"], *for_openai["preferred_output"], *for_openai["non_preferred_output"]]
    for message in TypeAdapter(list[ChatCompletionMessageParam]).validate_python(messages):
        list(message.get("tool_calls", ()))  # pydantic checks an iterable as it is read
    TypeAdapter(list[ChatCompletionToolParam]).validate_python(for_openai["input"]["tools"])
    with pytest.raises(AahError, match="No two sessions"):
        tune("pairs", "--db", "s.db", "--out", "trl.jsonl", "--model", "reference")
