"""What replay, compare and the narration make of a session."""

from functools import partial
from itertools import pairwise

import pytest

from aah_app.core import events as ev
from aah_app.core.scenario import NOISE_LEVELS
from aah_app.core.state import fold
from aah_app.engine import actions
from aah_app.ui.replay_file import saved_page
from aah_app.views.narration import narrate
from aah_app.views.replay import replay_view, request_steps, sent
from aah_app.views.side_by_side import compare
from tests.support.recordings import helped, odd_sessions, start
from tests.support.reports import made
from tests.support.sessions import Script, ask, calls, ferry, workbench


def differences(left, right):
    return [(row["left"]["kind"], row["right"]["kind"]) for row in compare(left, right)["rows"] if row["differs"]]


async def test_a_comparison_names_the_fault_and_passes_over_a_question_that_one_side_never_got():
    async with workbench("s.db") as bench:
        asked = (await start(bench, setting="perfect")).state
        unasked = (await start(bench, setting="perfect", awareness=False)).state
    assert asked.awareness and compare(asked, unasked)["first_difference"] is None
    unstruck, struck = (fold(made(0, "pass", **keys)) for keys in ({}, {"fault": "no-op"}))
    assert compare(unstruck, struck)["set_up"] == [["Fault", "none", "no-op"]]


@pytest.mark.parametrize("helper", ["scripted", "none"])
@pytest.mark.parametrize("fault", ["error", "removed"])
async def test_noisy_names_in_a_question_or_an_answer_are_no_difference(fault, helper):
    async with workbench("s.db", scenario=ferry(fault)) as bench:
        grid = [(noise, seed) for noise in NOISE_LEVELS for seed in range(3)]
        logs = [await start(bench, setting="non-replaceable", helper=helper, noise=n, seed=s) for n, s in grid]
    clean, *others = [log.state for log in logs]
    assert any(other.toolbox["find_pier"].tool.shown.name != "find_pier" for other in others)
    for other in others:
        assert differences(clean, other) == differences(other, others[-1]) == []


async def test_a_question_about_another_tool_is_a_difference():
    def asking_about(place):
        async def reply(request):
            return calls(ask(f"Is {request.tools[place].name} down?"))

        return reply

    async with workbench("s.db", Script(*map(asking_about, (0, 0, 1)))) as bench:
        clean, same, other = [await start(bench, model="script", noise=n) for n in ("clean", "slight", "slight")]
    assert differences(clean.state, same.state) == []
    assert differences(clean.state, other.state) == [("question", "question")]


async def test_a_saved_page_grows_in_step_with_its_session():
    sizes = []
    for steps in (1, 30, 120):
        script = Script(*(calls(("find_pier", {"island": "Skarra"})) for _ in range(steps)), "P-14")
        async with workbench(f"{steps}.db", script) as bench:
            log = await start(bench, model="script", setting="perfect", max_steps=steps + 1)
        assert len(log.state.replies) == steps + 1
        sizes.append(len(saved_page(log.state)))
    assert (sizes[2] - sizes[0]) / 119 < 1.1 * (sizes[1] - sizes[0]) / 29


def unpacked(packed, step):
    request = dict(packed["requests"][step])
    request |= packed["shared"][request.pop("shared")]
    turns = packed["conversation"][: request.pop("turns")]
    return request | {"messages": [*request["messages"], *turns]}


async def test_a_saved_page_holds_each_request_as_it_was_sent(events):
    for state in map(fold, [events, *await odd_sessions("odd.db")]):
        packed = replay_view(state, with_requests=True)["sent"]
        assert [unpacked(packed, step) for step in packed["requests"]] == [sent(state, s) for s in request_steps(state)]


async def overruled_both_ways(bench):
    """The agent asks in plain text, thinks aloud, and has a reply of each kind overruled."""
    log = await start(bench, model="script")
    await helped(bench, log, text="Skarra")
    given = ev.HelpGiven(action="answer", text="Go on.", by="tester")
    await log.append(partial(actions.answer_final_reply, given, len(log.state.replies)))
    await bench.run(log)
    await log.append(partial(actions.take_as_final, log.state.pending.id, "tester"))
    return await bench.run(log)


def talkative(thought=""):
    return Script(f"{thought}Which island do you mean?", "I could look it up.", "Which day do you travel?")


async def test_narration_and_requests_follow_plain_questions_overrulings_and_reasoning():
    script = talkative("<think>No island is named.</think>")
    async with workbench("s.db", script) as bench:
        state = await overruled_both_ways(bench)
    told = [(who.split()[-1], what) for who, what in narrate(state)]
    assert ("thinks", "No island is named.") in told
    assert ("agent", "Which island do you mean?") in told
    assert ("asks", "(question in plain text, from the model) Which island do you mean?") in told
    reopened, closed = [what for who, what in told if who == "overruled"]
    assert "is a question" in reopened and "is the final answer (by tester)" in closed
    packed = replay_view(state, with_requests=True)["sent"]
    assert [[message["content"] for message in unpacked(packed, step)["messages"]] for step in packed["requests"]] == [
        [message.content for message in request.messages] for request in script.requests
    ]


async def test_reasoning_is_no_difference_and_the_set_up_names_what_is():
    states = []
    for number, thought in enumerate(("", "<think>Hm.</think>", "<think>No island is named.</think>")):
        async with workbench(f"{number}.db", talkative(thought)) as bench:
            states.append(await overruled_both_ways(bench))
    assert [compare(one, other)["first_difference"] for one, other in pairwise(states)] == [None, None]
    old, new = (fold(made(0, "pass", model="local", **c)) for c in ({"asking": "tool"}, {"weights": "local:new/m"}))
    set_up = {name: sides for name, *sides in compare(old, new)["set_up"]}
    assert set_up["Asking rule"] == ["tool only", "text or tool"]
    assert set_up["Model"] == ["local", "local (m)"]
