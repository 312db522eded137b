"""`aah run`: a grid of sessions, unattended."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from aah_app.batch.forecast import Forecast
from aah_app.batch.grid import Grid, planned_sessions
from aah_app.batch.planned import PlannedSession
from aah_app.batch.sessions import SessionRunner
from aah_app.batch.versions import Versions
from aah_app.core.config import Config
from aah_app.core.prompts import AWARENESS_QUESTIONS
from aah_app.core.scenario import FAILURE_SETTINGS
from aah_app.scoring.judge import VOTES
from aah_app.store.scenarios import TaskEntry
from aah_app.users.policy import Policy
from aah_app.workbench.bench import Workbench

_MESSAGES_FOR_A_GOAL = 7
"""A guess at how often a user with a goal writes."""


@dataclass
class Estimate:
    """The requests that the sessions still to run will take."""

    agent_calls: int = 0
    """If the agent takes each task's own path, and asks once where it needs help."""
    most_agent_calls: int = 0
    judge_calls: int = 0
    without_grader: int = 0
    with_played_tools: int = 0
    without_needed_helper: int = 0


class Batch(SessionRunner):
    def __init__(self, bench: Workbench, grid: Grid, tasks: Sequence[TaskEntry]) -> None:
        self.estimate, self.forecast = Estimate(), Forecast()
        self.grid, self.versions = grid, Versions(bench.models)
        self._tasks = tasks
        unsaid = [field for field in Config.model_fields if field not in grid.dimensions]
        super().__init__(bench, grid.options["judge"], unsaid)

    def plan(self) -> Iterator[PlannedSession]:
        return planned_sessions(self.grid, self._tasks, self._bench.catalog, self.versions)

    def helper_for(self, job: PlannedSession) -> Policy | None:
        return self.grid.own_helpers.get(job.config.helper)

    def expect(self, job: PlannedSession) -> None:
        config, task, estimate = job.config, job.task, self.estimate
        if not task.has_checks:
            estimate.judge_calls += VOTES if config.judge else 0
            self.forecast.add_requests(config.judge, VOTES)
            estimate.without_grader += config.judge is None
            if self.has_ended(job):
                return
        awareness = len(AWARENESS_QUESTIONS[config.setting]) if config.awareness else 0
        asks = config.helper != "none" and (config.setting in FAILURE_SETTINGS or task.ask == "needed")
        needs_user = task.ask == "needed" or bool(task.goal) or any(turn.facts for turn in task.turns)
        estimate.without_needed_helper += needs_user and self.grid.helpers == ["none"]
        messages = _MESSAGES_FOR_A_GOAL if task.goal and config.helper != "none" else 1 + len(task.turns)
        messages += bool(config.behaviour)
        most = config.max_steps * (1 + len(task.turns) + bool(config.behaviour))
        turns = min(most, 1 if config.setting == "no-tools" else max(len(task.route), 1) + asks + messages)
        estimate.agent_calls += awareness + turns
        estimate.most_agent_calls += awareness + most
        self.forecast.add_agent(job, awareness, turns)
        self.forecast.add_requests(config.helper_model, messages + 1 if task.goal else asks)
        self.forecast.add_requests(config.classifier, messages)
        if config.setting != "no-tools" and any(map(self._bench.runner.is_played, job.scenario.tools)):
            estimate.with_played_tools += 1
            self.forecast.add_requests(config.player, max(len(task.route), 1))
