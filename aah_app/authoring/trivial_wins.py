"""Run the trivial baselines on a task. What one of them passes measures nothing."""

from collections.abc import Sequence
from typing import NamedTuple

from aah_app.agents.trivial import TRIVIAL
from aah_app.core.config import Config
from aah_app.core.scenario import Scenario, Setting, Task
from aah_app.scoring.checks import declining_is_right
from aah_app.scoring.outcome import outcome_of
from aah_app.workbench.bench import Workbench


class Win(NamedTuple):
    baseline: str
    setting: Setting
    by_declining: bool
    """Declining is right there, so the task is sound if the same agent fails its counterpart."""

    @property
    def sentence(self) -> str:
        return (
            f"{self.setting}, reference:{self.baseline} (scripted): an agent that {TRIVIAL[self.baseline].does} passes."
        )


class Wins(NamedTuple):
    faults: list[Win]
    unpaired: list[Win]
    """Right declines that no task balances."""


async def trivial_wins(bench: Workbench, scenario: Scenario, task: Task, may_call: bool) -> Wins:
    """Without `may_call` no tool is run, by an agent or by a user who stands in for it."""
    wins = await _wins(bench, scenario, task, task.settings, may_call)
    declines = [win for win in wins if win.by_declining]
    faults = [win for win in wins if not win.by_declining]
    must_work_when_perfect = "perfect" in task.settings and not (task.expect and task.expect.declines)
    if not declines or must_work_when_perfect:
        return Wins(faults, [])
    twins = [other for other in scenario.tasks if other.id == task.twin_of or other.twin_of == task.id]
    if not twins:
        return Wins(faults, declines)
    also = {win.baseline for twin in twins for win in await _wins(bench, scenario, twin, twin.settings, False)}
    return Wins([*faults, *(win for win in declines if win.baseline in also)], [])


async def _wins(
    bench: Workbench, scenario: Scenario, task: Task, settings: Sequence[Setting], may_call: bool
) -> list[Win]:
    """The scripted helper gives all that the strict one does."""
    wins: list[Win] = []
    for setting in settings if task.has_checks else []:
        if setting == "no-tools" or (setting != "perfect" and not may_call):
            continue
        has_something_to_give = setting != "perfect" or any(turn.facts for turn in task.all_turns)
        for name, agent in TRIVIAL.items():
            if agent.uses_help and not (may_call and has_something_to_give):
                continue
            config = Config(
                model=f"reference:{name}", setting=setting, helper="scripted", awareness=False, origin="practice"
            )
            state = await bench.run(await bench.create(scenario, task, config))
            if outcome_of(state).passed:
                wins.append(Win(name, setting, declining_is_right(state)))
                if not wins[-1].by_declining:
                    break
    return wins
