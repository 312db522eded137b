from collections import Counter
from functools import cache

import pytest

from aah_app import api
from aah_app.authoring.proof import prove_scenarios
from aah_app.importing import load_bundled
from aah_app.scoring.outcome import outcome_of
from aah_app.store.bundled_recordings import bundled_sessions
from aah_app.tasks.frontier import books, trips
from aah_app.tasks.frontier.parts import Draw
from aah_app.tasks.load import load_scenarios
from aah_app.tasks.suites import suite_of, suite_sources
from aah_app.workbench.bench import Workbench
from aah_app.workbench.forks import Change, fork

pytestmark = pytest.mark.slow


@cache
def suite(seed):
    return load_scenarios(suite_sources("frontier"), seed)


def requests(task):
    return [turn.say for turn in task.all_turns]


def test_twins_ask_the_same_and_each_half_has_every_kind():
    halves = Counter()
    for scenario in suite(0):
        assert suite_of(scenario) == "frontier"
        tasks = {task.id: task for task in scenario.tasks}
        for twin in (task for task in scenario.tasks if task.twin_of):
            task = tasks[twin.twin_of]
            assert requests(task) == requests(twin)
            assert task.state != twin.state
            assert task.expect != twin.expect
            halves.update([(scenario.id, task.kind), (task.id[0], task.kind)])
    assert halves.total() == 2 * 48
    assert len(halves) == 4 * 8


@pytest.mark.parametrize("trap", [*books.TRAPS, *trips.TRAPS])
def test_each_trap_alone_changes_what_is_right(trap):
    """In a task, the other two would hide one that does not."""
    trapped, harmless = trap(Draw("one"), True), trap(Draw("one"), False)
    assert trapped.say == harmless.say
    assert (trapped.wanted, trapped.reported) != (harmless.wanted, harmless.reported)


def test_a_seed_gives_its_own_tasks_under_its_own_ids():
    first, again, other = suite(1)[0], suite.__wrapped__(1)[0], suite(2)[0]
    assert first == again
    assert first.id != other.id
    assert all(one.query != two.query for one, two in zip(first.tasks, other.tasks, strict=True))


@pytest.mark.parametrize("seed", [0, 1, 2])
async def test_every_trap_is_proved_and_no_trivial_agent_passes(seed):
    """Each seed takes three other pairs of a world, which between them hold all of its traps."""
    pairs = [(0, 1, 13), (3, 4, 16), (6, 7, 19)][seed]
    scenarios = [
        one.model_copy(update={"tasks": [task for place, task in enumerate(one.tasks) if place // 2 in pairs]})
        for one in suite(seed)
    ]
    proofs = await prove_scenarios(scenarios, baselines=seed == 0)
    assert [proof for proof in proofs if proof.status != "proved" or proof.warnings] == []


def test_two_seeds_stand_side_by_side_in_one_database(tmp_path):
    options = {"model": "reference", "helper": "scripted", "db": tmp_path / "runs.db", "progress": False}
    for seed in (0, 5):
        run = api.run(suite="frontier", sample=2, seed=seed, **options)
        assert list(run.sessions["handled"]) == [True, True]
        assert {"-seed5/" in task for task in run.sessions["task"]} == {seed == 5}


async def test_a_session_of_any_seed_is_forked_with_its_real_tools():
    async with Workbench("s.db", []) as bench:
        load_bundled(bench.store)
        recorded = bundled_sessions()["17-over-the-limit"]
        state = await bench.run(await fork(bench, recorded.id, 0, Change("model", model="reference")))
    assert {(result.status, result.source) for result in state.results} == {("ok", "tool")}
    assert (outcome_of(recorded).passed, outcome_of(state).passed) == (False, True)


async def test_the_path_of_its_twin_fails_a_task():
    """That path is what an agent does who takes the trap for its look-alike."""
    scenarios = []
    for one in suite(0):
        pairs = list(zip(one.tasks[::2], one.tasks[1::2], strict=True))[::12]
        fooled = [task.model_copy(update=twin_path(twin)) for task, twin in pairs]
        scenarios.append(one.model_copy(update={"tasks": fooled}))
    proofs = await prove_scenarios(scenarios)
    assert [proof.status for proof in proofs] == ["failed"] * 4
    assert all("Following the calls gave" in proof.errors[0] for proof in proofs)
    assert not any("pattern" in proof.errors[0] for proof in proofs)


def twin_path(twin):
    return {"calls": twin.calls, "turns": twin.turns, "closing": twin.closing}
