"""Whole sessions through the real SDKs, against servers that refuse what the providers refuse."""

import itertools
from functools import partial

import pytest

from aah_app.core import events as ev
from aah_app.core.config import Config
from aah_app.core.conversation import conversation
from aah_app.core.scenario import Scenario
from aah_app.engine import actions
from aah_app.models.base import ModelRequest
from aah_app.scoring.outcome import outcome_of
from tests.support.providers import APIS, KEY, Provider, Say, Status
from tests.support.sessions import ask, ferry, ferry_data, workbench

pytestmark = pytest.mark.slow

every_api = pytest.mark.parametrize("api", APIS)
PIER = ("find_pier", {"island": "Skarra"})
NOTICE = ("read_noticeboard", {"topic": "Skarra"})
ANSWER = "It leaves from P-14."


def statuses(state):
    return [record.result.status for record in state.calls.values()]


@every_api
async def test_a_session_passes_through_a_swap_that_makes_its_reasoning_stale(api, session):
    turns = [Say(calls=[made], thinking=True) for made in (PIER, ask("My pier tool is broken. Help?"), NOTICE)]
    with Provider(api, "idk", *turns, ANSWER) as server:
        state = await session(server, setting="non-replaceable", helper="scripted", awareness=True)
    assert outcome_of(state).passed and state.awareness == {"tools": "idk"}
    assert statuses(state) == ["failed", "ok", "ok"]
    awareness, _, before, after, last = server.requests
    assert awareness.tools == []
    assert "find_pier" in before.tools and "find_pier" not in after.tools and "read_noticeboard" in after.tools
    assert (state.replies[0].usage.input_tokens, state.replies[0].usage.output_tokens) == (10, 5)
    mark = {"anthropic": '"signature"', "openai": '"encrypted_content"', "compatible": '"reasoning_content"'}[api]
    kept = [request.text.count(mark) for request in (before, after, last)]
    assert kept == ([1, 2, 3] if api == "compatible" else [1, 0, 1])


@every_api
async def test_a_person_swaps_at_the_failure_and_volunteers_between_turns(api, tmp_path, monkeypatch):
    with Provider(api, Say(calls=[PIER], thinking=True), Say(calls=[NOTICE]), ANSWER) as server:
        config = {"setting": "non-replaceable", "helper": "human", "pause_on_failure": True, "awareness": False}
        async with workbench(tmp_path / "s.db") as bench:
            log = await bench.create(ferry(), ferry().tasks[0], Config(model=server.use(monkeypatch), **config))
            waiting = (await bench.run(log)).pending
            await log.append(partial(actions.give_help, ev.HelpGiven(action="volunteer", text="I travel today.")))
            swap = ev.HelpGiven(action="swap", request=waiting.id, substitute="read_noticeboard")
            await log.append(partial(actions.give_help, swap))
            state = await bench.run(log)
    assert server.rejected == [] and outcome_of(state).passed
    assert "I travel today." in server.requests[1].text


@every_api
async def test_the_agents_mistakes_leave_the_next_request_valid(api, session):
    mistakes = [("find pier!", {}), ("find_pier", '{"island": "Ska'), ("", {}), ("find_pier", "[1]")]
    with Provider(api, Say(" \n", mistakes), Say("Odd \ud83d \x00 \u2028", [PIER, PIER]), ANSWER) as server:
        state = await session(server)
    assert outcome_of(state).passed
    assert sorted(statuses(state)) == ["invalid", "invalid", "ok", "ok", "unknown_tool", "unknown_tool"]
    assert '{"island": "Ska' in [record.call.raw for record in state.calls.values()]
    assert state.replies[1].text == "Odd \ud83d \x00 \u2028"


@every_api
async def test_a_call_when_no_tool_is_left_is_told_as_text(api, session):
    data = ferry_data(fault="removed")
    data["tasks"][0]["tools"] = ["find_pier"]
    with Provider(api, Say(calls=[PIER]), "I cannot find out.") as server:
        state = await session(server, Scenario.model_validate(data), setting="non-replaceable")
    assert state.ended.reason == "answered" and "there is no tool" in server.requests[1].text


@every_api
async def test_odd_tools_are_acceptable_and_told_apart(api, session):
    parameters = {"type": "object", "properties": {"code:": {"type": "string"}, "tags": {"type": "array"}}}
    tools = [{"name": name, "parameters": parameters, "table": [{"result": f"from {name}"}]} for name in ("a.b", "a_b")]
    scenario = Scenario.model_validate({"id": "odd", "tools": tools, "tasks": [{"id": "t", "query": "Go."}]})
    with Provider(api, lambda request: Say(calls=[(name, {}) for name in request.tools]), "Done.") as server:
        state = await session(server, scenario)
    assert sorted(record.result.content for record in state.calls.values()) == ["from a.b", "from a_b"]


@every_api
async def test_a_call_that_was_cut_short_is_not_run(api, session):
    with Provider(api, Say(calls=[PIER], stop="length", thinking=True), Say(calls=[PIER]), ANSWER) as server:
        assert statuses(await session(server)) == ["not_run", "ok"]


@every_api
@pytest.mark.parametrize(
    ("replies", "reason"),
    [([Say("No.", stop="refusal")], "refusal"), ([Say("")], "empty"), ([Say(tokens=(9, 0))] * 2, "empty")],
)
async def test_a_refusal_or_an_empty_reply_is_the_models_failure(api, replies, reason, session):
    with Provider(api, *replies) as server:
        state = await session(server)
    assert state.ended.reason == reason and outcome_of(state).passed is False
    assert len(server.requests) == len(replies)


@every_api
async def test_a_key_that_the_server_echoes_never_reaches_the_database(api, session, tmp_path):
    with Provider(api, Say(f"Your key is {KEY}.", [PIER]), Status(400, f"Bad request from {KEY}"), key=KEY) as server:
        (tmp_path / ".env").write_text(f"MY_PASS={KEY}", encoding="utf-8")
        (tmp_path / "aah.toml").write_text(f'[models."{server.spec}"]\nkey_variable = "MY_PASS"', encoding="utf-8")
        state = await session(server)
    assert "Bad request from [hidden]" in state.error and outcome_of(state).passed is None
    assert not any(KEY.encode() in file.read_bytes() for file in tmp_path.glob("s.db*") if file.is_file())


@pytest.mark.parametrize(("first", "second"), list(itertools.permutations(APIS, 2)))
async def test_another_provider_can_take_over_a_conversation(first, second, session, configured, monkeypatch):
    with Provider(first, Say("Looking.", [PIER, ("bad name", "{")], thinking=True)) as server:
        state = await session(server, max_steps=1)
    with Provider(second, ANSWER) as other:
        model = configured().get(other.use(monkeypatch))
        reply = await model.complete(ModelRequest(conversation(state), state.offered_tools()))
    assert other.rejected == [] and reply.text == ANSWER
    assert "Looking." in other.requests[0].text and "P-14" in other.requests[0].text


async def test_thinking_from_another_account_is_dropped_when_refused(session):
    refused = Status(400, "Invalid `signature` in `thinking` block")
    with Provider("anthropic", Say(calls=[PIER], thinking=True), refused, ANSWER) as server:
        assert outcome_of(await session(server)).passed
    assert ["signature" in request.text for request in server.requests] == [False, True, False]


async def test_a_paused_turn_is_continued_as_one_reply(session):
    with Provider("anthropic", Say(calls=[PIER]), Say("It leaves", stop="pause"), " from P-14.") as server:
        state = await session(server)
    assert state.ended.answer == ANSWER and state.replies[-1].usage.output_tokens == 10
    assert server.requests[-1].body["messages"][-1]["role"] == "assistant"
