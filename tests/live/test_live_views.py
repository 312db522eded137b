"""What the live page is given while a model works, and which task comes next."""

import asyncio
import json

from aah_app.core.config import Config
from aah_app.core.scenario import Scenario
from aah_app.ui.live.overview import surprise_task
from aah_app.views.activity import activity
from tests.support.sessions import Script, ferry, six_ferry_tasks, workbench


def mask(text):
    return text.replace("qwen3-32b", "[the model]")


async def views_during(tmp_path, steps):
    """The open and the blind view of the activity, after each thing that `steps` does to the request's progress."""
    seen = []

    async def reply(request):
        for step in steps:
            step(request.progress)
            seen.append((activity(bench, log.state), activity(bench, log.state, mask)))
        return "P-14"

    scenario = ferry()
    async with workbench(tmp_path / "db", Script(reply)) as bench:
        log = await bench.create(scenario, scenario.tasks[0], Config(model="script", helper="human"))
        await bench.run(log)
        assert activity(bench, log.state) is None
    return seen


def test_no_part_of_a_name_reaches_a_blind_view_while_it_is_written(tmp_path):
    steps = [lambda progress: progress.enter("loading", "qwen3-32b"), lambda progress: progress.write(reasoning="qwen")]
    steps += [lambda progress, letter=letter: progress.write(letter) for letter in "This is qwen3-32b speaking."]
    steps += [lambda progress: progress.enter("retrying", "qwen3-32b is rate limited", retry_at=0)]
    seen = asyncio.run(views_during(tmp_path, steps))
    assert "q" not in json.dumps([blind for _, blind in seen])
    assert [view["written"] for view in seen[-2]] == ["This is qwen3-32b speaking.", "This is [the model]"]
    assert seen[0][0]["text"] == "Loading the model (qwen3-32b)"
    assert seen[-1][1]["can_retry"]


def test_an_update_does_not_grow_with_the_reply(tmp_path):
    steps = [lambda progress: progress.write("word " * 2000, "thought " * 2000)] * 2
    (first, _), (second, _) = asyncio.run(views_during(tmp_path, steps))
    assert (len(first["written"]), len(first["reasoning"])) == (len(second["written"]), len(second["reasoning"]))


def test_a_request_that_may_have_hung_can_be_retried(tmp_path):
    steps = [lambda progress: None, lambda progress: setattr(progress, "since", progress.since - 30)]
    seen = asyncio.run(views_during(tmp_path, steps))
    assert [view["can_retry"] for view, _ in seen] == [False, True]


def test_the_surprise_that_was_read_ahead_is_the_one_that_starts(tmp_path):
    async def meet_all():
        met = []
        async with workbench(tmp_path / "db", scenario=Scenario.model_validate(six_ferry_tasks())) as bench:
            for _ in range(6):
                [key] = {surprise_task(bench.store, bench.catalog.tasks(), None, "").key for _ in range(5)}
                await bench.create(*bench.catalog.task(key), Config(model="reference"))
                met.append(key)
        return met

    assert len(set(asyncio.run(meet_all()))) == 6
