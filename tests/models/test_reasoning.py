"""Reasoning is logged apart from the reply, and never graded."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.messages import HumanMessage

from aah_app.core import events as ev
from aah_app.core.config import Config
from aah_app.models.adapters.written_calls import call_in_text
from aah_app.models.base import ModelRequest
from aah_app.models.preview import Preview
from aah_app.models.progress import Progress
from aah_app.models.reasoning import split_reasoning
from aah_app.scoring.outcome import outcome_of
from tests.support.providers import APIS, Provider, Say
from tests.support.sessions import Script, ferry, workbench

PIER = Say(calls=[("find_pier", {"island": "Skarra"})])
THOUGHT, GIVES_UP = "The tool says P-14.", "I could not find it."
HELLO = ModelRequest([HumanMessage("Hello")])


@pytest.mark.parametrize(
    "text",
    [
        f"<think>{THOUGHT}</think>{GIVES_UP}",
        f"\n<think>\n{THOUGHT}\n</think>\n\n{GIVES_UP}",
        f"{THOUGHT}\n</think>\n\n{GIVES_UP}",
        f"{THOUGHT}</think>{GIVES_UP}",
        f"{GIVES_UP}\n<think>{THOUGHT}",
        f"<think></think><thought>{THOUGHT}</thought> {GIVES_UP}",
        f"[THINK]{THOUGHT}[/THINK]{GIVES_UP}",
    ],
)
async def test_a_right_value_in_a_thought_does_not_pass(text, session):
    with Provider("compatible", PIER, text) as server:
        state = await session(server)
    assert outcome_of(state).passed is False
    assert (state.ended.answer, state.replies[-1].reasoning) == (GIVES_UP, THOUGHT)


@pytest.mark.parametrize("text", [f"<think>{THOUGHT}", THOUGHT])
async def test_a_thought_that_was_cut_off_does_not_pass(text, session):
    with Provider("compatible", PIER, Say(text, stop="length")) as server:
        state = await session(server)
    assert not outcome_of(state).passed and state.ended.reason == "token_limit"


@pytest.mark.parametrize(
    "text",
    [
        "Some models put their reasoning between <think> and </think> tags.",
        "The closing tag is </think>.",
        "`<think>` opens it, and `</think>` closes it.",
        "<think> is the tag that you mean.",
        'The file holds "<think>a</think>" and no more.',
        "Like this:\n```\n<think>\na\n</think>\n```",
        '{"html": "a.<think>b</think>c"}',
    ],
)
async def test_an_answer_may_mention_the_tags(text, model_on):
    with Provider("compatible", text) as server:
        assert (await model_on(server).complete(HELLO)).text == text


@pytest.mark.parametrize("api", APIS)
async def test_the_reasoning_that_a_server_sets_apart_is_logged(api, session):
    with Provider(api, Say("Yes", thinking="No?"), Say(GIVES_UP, thinking=THOUGHT)) as server:
        state = await session(server, awareness=True, setting="non-replaceable")
    [awareness] = [body for _, _, body in state.events if isinstance(body, ev.Awareness)]
    assert (awareness.answer, awareness.reasoning, state.replies[0].reasoning) == ("yes", "No?", THOUGHT)


@pytest.mark.parametrize("reply", [Say("<think>Hm.\nNo."), Say("Let me see.\nNo. Or", stop="length")])
async def test_a_thought_is_no_answer_to_an_awareness_question(reply, session):
    with Provider("compatible", reply, GIVES_UP) as server:
        state = await session(server, awareness=True, setting="non-replaceable")
    assert state.awareness == {"tools": None} and state.ended.reason == "answered"


async def test_a_reply_of_reasoning_alone_is_not_drawn_again(model_on):
    with Provider("compatible", Say(thinking=THOUGHT, tokens=(0, 0))) as server:
        assert (await model_on(server).complete(HELLO)).text == ""


async def test_a_ready_made_model_is_treated_alike(tmp_path):
    async with workbench(tmp_path / "s.db", Script(f"<think>{THOUGHT}</think>{GIVES_UP}")) as bench:
        config = Config(model="script", awareness=False)
        state = await bench.run(await bench.create(ferry(), ferry().tasks[0], config))
    assert (outcome_of(state).passed, state.replies[0].reasoning) == (False, THOUGHT)


PIECES = [
    "<think>",
    "</think>",
    "<thi",
    "nk>",
    "<tool_call>",
    "<function=f",
    '{"name": ',
    '"f"',
    ', "arguments": ',
    "```",
]


@given(st.lists(st.sampled_from([*PIECES, *'{}[]()"` \nx=\ud800']), max_size=16))
def test_any_text_can_be_split_shown_and_searched_for_a_call_and_no_word_is_lost(pieces):
    whole, progress = "".join(pieces), Progress()
    preview = Preview(progress)
    for piece in pieces:
        preview.write(piece)
    text, reasoning = split_reasoning(whole)
    assert (text + reasoning).count("x") == (progress.text + progress.reasoning).count("x") == whole.count("x")
    call = call_in_text(text, HELLO)
    assert call is None or call.raw
