import pytest

from aah_app.authoring.from_session import save_as_task
from aah_app.core.config import Config
from aah_app.core.errors import Refused
from aah_app.scoring.outcome import outcome_of
from aah_app.workbench.bench import throwaway_bench
from tests.support.recordings import answered
from tests.support.sessions import workbench
from tests.support.traces import FERRY, agent, calling, result, user

pytestmark = pytest.mark.slow

GUESSED = [
    user("Book a table at Luigi's."),
    calling("find_place", name="Luigi's"),
    result('{"place": "R-7"}'),
    calling("book", place="R-7", guests=2, note="A quiet table by the window, if possible"),
    result("Booked for 2 guests as B-22."),
    agent("It is booked."),
]


async def passes(saved, model):
    async with throwaway_bench([saved.scenario]) as bench:
        config = Config(model=model, helper="scripted", awareness=False)
        return outcome_of(await bench.run(await bench.create(saved.scenario, saved.scenario.tasks[0], config))).passed


async def test_a_guess_becomes_a_task_that_only_an_agent_which_asks_passes(take, tmp_path):
    [state], _ = take({"messages": GUESSED})
    with pytest.raises(Refused, match="The user never gave guests"):
        await save_as_task(state, tmp_path / "t.yaml", {"guests": ""})
    with pytest.raises(Refused, match="Did you mean 'guests'"):
        await save_as_task(state, tmp_path / "t.yaml", {"guest": "5"})
    saved = await save_as_task(state, tmp_path / "t.yaml", {"guests": "5"})
    assert saved.is_proved and "made up: 'Booked for 5 guests as B-22.'" in saved.remarks[0]
    assert saved.scenario.tasks[0].expect.calls[0].arguments == {"place": "R-7", "guests": 5}
    assert await passes(saved, "reference") and await passes(saved, "reference:never-asks") is False
    with pytest.raises(Refused, match="exists already"):
        await save_as_task(state, tmp_path / "t.yaml", {})


async def test_a_fact_that_the_user_gave_is_taken_out_of_the_request(take, tmp_path):
    async with workbench(tmp_path / "own.db") as bench:
        own = await answered(bench, "Skarra")
    for number, state in enumerate([own, *take({"messages": FERRY})[0]]):
        saved = await save_as_task(state, tmp_path / f"{number}.yaml", {"island": ""}, ["P-14"])
        untold, told = saved.scenario.tasks
        assert saved.is_proved and "Skarra" not in untold.query and "Skarra" in told.query


async def test_without_a_mark_the_calls_are_expected_and_a_last_failure_must_be_owned(take, tmp_path):
    plain, down = take({"messages": FERRY}, {"messages": [*FERRY[:2], result("Error: down"), agent("Pier 1.")]})[0]
    assert (await save_as_task(plain, tmp_path / "plain.yaml", {})).is_proved
    saved = await save_as_task(down, tmp_path / "down.yaml", {})
    assert saved.is_proved and saved.scenario.tasks[0].expect.declines, saved.lines()
