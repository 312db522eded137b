"""What replay, compare and the narration make of a session."""

import pytest

from aah_app.core.scenario import NOISE_LEVELS
from aah_app.core.state import fold
from aah_app.service.views.replay import replay_view, request_steps, sent
from aah_app.service.views.side_by_side import compare
from aah_app.ui.replay_file import saved_page
from tests.support.recordings import odd_sessions, start
from tests.support.sessions import Script, ask, calls, ferry, workbench


def differences(left, right):
    return [(row["left"]["kind"], row["right"]["kind"]) for row in compare(left, right)["rows"] if row["differs"]]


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
    def asking_about(tool):
        async def reply(request):
            return calls(ask(f"Is {request.session.toolbox[tool].tool.shown.name} down?"))

        return reply

    async with workbench("s.db", Script(*map(asking_about, ("find_pier", "find_pier", "sea_forecast")))) as bench:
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
