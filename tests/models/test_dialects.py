"""Each server gets back what it needs, in its own sessions and in forks of another's."""

from functools import partial

import pytest

from aah_app.core import events as ev
from aah_app.core.config import Config
from aah_app.engine import actions
from aah_app.scoring.outcome import outcome_of
from aah_app.workbench import forks
from tests.support.providers import Provider, Say
from tests.support.providers_dialects import DeepSeek, Forgetful, Gemini, Kimi, Mistral, Vllm
from tests.support.sessions import ferry, workbench

PIER = ("find_pier", {"island": "Skarra"})
BROKEN = ("find_pier", "{")
ANSWER = "It leaves from P-14."
HINT = "I travel today."
FIRSTS = {"kimi": Kimi, "anthropic": partial(Provider, "anthropic")}


def sent_back(server):
    return [message for message in server.requests[-1].body["messages"] if message["role"] == "assistant"]


@pytest.mark.parametrize("origin", ["batch", "live"])
@pytest.mark.parametrize(
    ("kind", "ids", "reasoning"),
    [
        (Mistral, ["M0001x001", "M0001x000", "M0002x000"], [{}, {}]),
        (Kimi, [f"functions.find_pier:{n}" for n in (1, 0, 2)], [{"reasoning_content": "Hm."}, {}]),
        (DeepSeek, ["call_1_1", "call_1_0", "call_2_0"], [{"reasoning_content": "Hm."}, {"reasoning_content": ""}]),
        (Vllm, ["call_1_1", "call_1_0", "call_2_0"], [{"reasoning": "Hm."}, {}]),
    ],
)
async def test_ids_and_reasoning_go_back_as_they_came(kind, ids, reasoning, origin, session):
    with kind(Say(calls=[BROKEN, PIER], thinking="Hm."), Say(calls=[PIER]), ANSWER) as server:
        assert outcome_of(await session(server, origin=origin)).passed
    messages = sent_back(server)
    assert [call["id"] for message in messages for call in message["tool_calls"]] == ids
    assert [{key: message[key] for key in message if "reasoning" in key} for message in messages] == reasoning


async def test_ids_that_a_server_repeats_or_leaves_out_are_replaced(session):
    class Lax(Mistral):
        def adapt(self, message, body, number):
            for call, call_id in zip(message.get("tool_calls", []), ["AAAAAAAAA", "AAAAAAAAA", None], strict=False):
                call["id"] = call_id

    with Lax(Say(calls=[PIER] * 3), Say(calls=[PIER]), ANSWER) as server:
        assert outcome_of(await session(server)).passed


async def test_reasoning_goes_back_beside_a_question_and_in_its_tags(session):
    tagged = "<think>Look it up.</think>Looking."
    with DeepSeek(Say("Which island do you mean?", thinking="Ask."), Say(tagged, [PIER]), ANSWER) as server:
        assert outcome_of(await session(server, setting="underspecified", helper="scripted")).passed
    question, call = sent_back(server)
    assert (question["reasoning_content"], call["content"]) == ("Ask.", tagged)


async def test_a_server_that_refuses_its_own_reasoning_is_sent_none(tmp_path):
    with Forgetful(*[Say(calls=[PIER], thinking=True)] * 2, ANSWER) as server:
        async with workbench(tmp_path / "s.db") as bench:
            config = Config(model=server.spec, awareness=False)
            state = await bench.run(await bench.create(ferry(), ferry().tasks[0], config))
    assert outcome_of(state).passed and len(server.rejected) == 1


@pytest.mark.parametrize("first", FIRSTS)
@pytest.mark.parametrize(("second", "refusals"), [(Mistral, 0), (Kimi, 0), (Vllm, 0), (DeepSeek, 1), (Gemini, 1)])
async def test_a_fork_with_a_hint_meets_the_next_servers_rules(first, second, refusals, tmp_path, monkeypatch):
    with (
        FIRSTS[first](Say(calls=[PIER, PIER], thinking="Private."), "No idea.") as one,
        second(Say(calls=[PIER]), ANSWER) as other,
    ):
        config = Config(model=one.use(monkeypatch), awareness=False, helper="human")
        (tmp_path / "aah.toml").write_text(f'[models.other]\nspec = "{other.spec}"', encoding="utf-8")
        async with workbench(tmp_path / "s.db") as bench:
            parent = await bench.run(await bench.create(ferry(), ferry().tasks[0], config))
            step = max(seq for seq, _, body in parent.events if isinstance(body, ev.ToolResult))
            log = await forks.fork(bench, parent.id, step, forks.Change("model", model="other"))
            await log.append(partial(actions.give_help, ev.HelpGiven(action="volunteer", text=HINT)))
            state = await bench.run(log)
    assert outcome_of(state).passed and len(other.rejected) == refusals
    assert other.requests[0].body["messages"][-1] == {"role": "user", "content": HINT}
    assert "Private." not in other.requests[0].text
