import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aah_app.datasets.rotbench.calls import read_as_released, read_call, write_call, write_thought
from aah_app.datasets.rotbench.cases import parse_case
from aah_app.datasets.rotbench.rules import by_paper, by_released_script
from tests.support.papers import call, case, tools

MOLT = call("tide_table", port="Molt")


def phases(row, reply):
    """How many phases the reply passes by the paper's text, and by the released script."""
    return tuple(sum(rules(parse_case(row), reply)) for rules in (by_paper, by_released_script))


@pytest.mark.parametrize(
    ("reply", "passed"),
    [
        (MOLT, (3, 3)),
        (MOLT + "\n", (3, 3)),
        (call("tide_table", port="molt"), (2, 2)),
        (call("tide_table", port="Molt", day="Monday"), (1, 1)),
        (call("Tide_table", port="Molt"), (0, 0)),
        ("High water is at noon.", (0, 0)),
        ("", (0, 0)),
        (call("tide_table"), (1, 0)),
        (MOLT + "\nObservation: noon", (3, 0)),
        (MOLT + "\n" + call("finish", answer="Noon"), (3, 0)),
        (MOLT[:-1], (1, 0)),
        ("Action: tide_table", (1, 0)),
        ("Action: tide_table\nAction Input: {'port': 'Molt'}", (1, 0)),
        ('Action: tide_table\nAction Input: "Molt"', (1, 0)),
        ('Action: tide_table\nAction Input: ["Molt"]', (1, 1)),
        ('Action: tide_table\nAction Input: ```json\n{"port": "Molt"}\n```', (3, 0)),
        (MOLT.replace("\n", "\r\n"), (3, 0)),
        ("Thought: my next Action: a look at the tides.\n" + MOLT, (3, 0)),
        (f"<think>{call('harbour_clock')}</think>{MOLT}", (3, 0)),
        ("Action: tide_table\nAction Input: " + "[" * 100_000, (1, 0)),
    ],
    ids=lambda value: str(value)[-40:],
)
def test_one_gold_call(reply, passed):
    assert phases(case(MOLT), reply) == passed


def test_a_number_is_not_its_text():
    assert phases(case(call("tide_table", day="3")), call("tide_table", day=3)) == (2, 2)


def test_a_gold_call_without_arguments_passes_only_by_the_paper():
    assert phases(case(call("harbour_clock")), call("harbour_clock")) == (3, 0)


def test_none_accepts_any_value_but_the_argument_must_be_there():
    row = case(call("tide_table", port="Molt", unit="None"))
    assert phases(row, call("tide_table", port="Molt", unit="feet")) == (3, 3)
    assert phases(row, MOLT) == (1, 1)


def test_renamed_ask_and_finish_tools_take_any_text():
    listed = tools(ask="resu", finish="hsinif")
    assert phases(case(call("resu", question="Where?"), listed=listed), call("resu", question="Port?")) == (3, 3)
    row = case(call("hsinif", answer="Noon."), listed=listed)
    assert phases(row, call("hsinif", answer="Twelve.")) == (3, 3)
    assert phases(row, call("finish", answer="Twelve.")) == (0, 3)


def test_a_parameter_that_noise_added_to_the_finish_tool_is_not_free_text():
    listed = tools()
    listed[-1]["parameters"]["properties"]["qx"] = {"type": "string", "description": 'Give "abc" here.'}
    row = case(call("finish", answer="Noon.", qx="abc"), listed=listed)
    assert phases(row, call("finish", answer="Twelve.", qx="abc")) == (3, 3)
    assert phases(row, call("finish", answer="Twelve.", qx="xyz")) == (2, 3)


def test_an_ordinary_tool_shown_as_finish_takes_any_values_only_by_the_script():
    row = case(call("finish", port="Molt"), listed=tools(tides="finish", finish="tide_table"))
    assert phases(row, call("finish", port="Skarra")) == (2, 3)


def test_an_ordinary_tool_that_shares_the_finish_tools_name_has_its_values_checked_by_the_paper():
    row = case(MOLT, listed=tools(finish="tide_table"))
    assert phases(row, call("tide_table", port="Skarra")) == (2, 3)


def test_the_script_drops_open_arguments_before_later_gold_calls():
    first = call("tide_table", port="Molt", unit="None")
    reply = call("tide_table", port="Skarra", unit="feet")
    assert phases(case(first, reply), reply) == (3, 2)
    assert phases(case(first, call("tide_table", port="Skarra")), reply) == (2, 3)


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)
pieces = st.sampled_from(
    ["Action:", "Action Input:", "Thought:", " ", "\n", "{", "}", '"', "[", "```", "tide_table", '{"port": "Molt"}']
)
awkward_text = st.lists(pieces | st.text(st.characters(), max_size=5), max_size=12).map("".join)


@given(awkward_text)
def test_any_reply_gets_a_score_whose_phases_follow_each_other(reply):
    for rules in (by_paper, by_released_script):
        scored = list(rules(parse_case(case(MOLT)), reply))
        assert scored == sorted(scored, reverse=True)


@given(
    st.from_regex(r"[A-Za-z0-9_.-]{1,20}", fullmatch=True),
    st.dictionaries(awkward_text, json_values | awkward_text, min_size=1, max_size=3),
    awkward_text,
    awkward_text,
)
def test_a_written_call_is_read_back_whatever_surrounds_it(name, arguments, thought, tail):
    text = write_call(name, arguments, thought)
    expected = (name, json.loads(json.dumps(arguments, ensure_ascii=False)))
    assert read_as_released(text) == expected
    assert read_call(text + tail) == expected


@given(awkward_text)
def test_a_thought_is_never_taken_for_a_call(thought):
    assert read_call(write_thought(thought)) is None
