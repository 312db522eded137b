"""Run a grid of sessions unattended. A session's id follows from its cell, so running a grid again resumes it."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile

from aah_app.core.prompts import AWARENESS_QUESTIONS
from aah_app.core.scenario import FAILURE_SETTINGS
from aah_app.core.state import SessionState
from aah_app.scoring.judge import VOTES
from aah_app.scoring.outcome import outcome_of
from aah_app.service import actions
from aah_app.service.batch.grading import awaits_judge, judge_verdict, loss_of
from aah_app.service.batch.grid import Cell, Grid, cells
from aah_app.service.batch.pool import Streak, Tally, cause_of, for_each, loss_from
from aah_app.service.opening import pinned, seated
from aah_app.service.workbench import Workbench, needs_judge
from aah_app.store.log import SessionLog
from aah_app.store.scenarios import TaskEntry

_POLL_SECONDS = 0.25
_MOST_HELD = 1000


@dataclass
class Estimate:
    """The requests that the sessions still to run will take."""

    agent_calls: int = 0
    """If the agent takes each task's own path, and asks once where it needs help."""
    most_agent_calls: int = 0
    judge_calls: int = 0
    without_grader: int = 0
    with_played_tools: int = 0


def _as_begun(bench: Workbench, grid: Grid, tasks: Sequence[TaskEntry]) -> Grid:
    """A grid that release 1.0 began goes on under that release's rules, unless the user has chosen others."""
    if (
        grid.asking == "text"
        or grid.classifier
        or not bench.store.query("SELECT 1 FROM sessions WHERE asking = 'tool' LIMIT 1")
    ):
        return grid
    former = replace(grid, asking="tool", begun_in_format_1=True)
    sessions = (cell.session for cell in cells(former, tasks, bench.catalog, bench.models))
    return former if any(bench.store.format_of(session) == 1 for session in sessions) else grid


class Batch:
    def __init__(self, bench: Workbench, grid: Grid, tasks: Sequence[TaskEntry]) -> None:
        self.tally = Tally()
        self.estimate = Estimate()
        self._bench = bench
        self.grid = grid = _as_begun(bench, grid, tasks)
        self._cells = partial(cells, grid, tasks, bench.catalog, bench.models)
        self._streaks: defaultdict[str, Streak] = defaultdict(Streak)
        self._held: list[Cell] = []
        """Sessions that another process is running."""
        for cell in self._cells():
            self.tally.sessions += 1
            if self._is_done(cell):
                self.tally.already_done += 1
            else:
                self._add_to_estimate(cell)

    async def run(self, concurrency: int, may_go_on: Callable[[], bool] = lambda: True) -> None:
        """Sessions in progress finish after `may_go_on` turns false; no others start."""
        await for_each(takewhile(lambda _: may_go_on(), self._to_run()), self._settle, concurrency)
        while self._held and may_go_on():  # that process may be killed, and then its sessions are ours
            await asyncio.sleep(_POLL_SECONDS)
            held, self._held = self._unfinished(self._held), []
            await for_each(held, partial(self._settle, retry=False), concurrency)

    def _to_run(self) -> Iterator[Cell]:
        done = 0
        for cell in self._cells():
            if self._is_done(cell):
                done += 1
                self.tally.done_elsewhere += done > self.tally.already_done
            elif cell.config.model not in self.tally.given_up:
                yield cell
            if len(self._held) > _MOST_HELD:
                self._held = self._unfinished(self._held)

    def _unfinished(self, held: list[Cell]) -> list[Cell]:
        unfinished = [cell for cell in held if not self._is_done(cell)]
        self.tally.done_elsewhere += len(held) - len(unfinished)
        return unfinished

    def _is_done(self, cell: Cell) -> bool:
        if not self._has_ended(cell):
            return False
        judge = self.grid.judge
        return judge is None or cell.task.has_checks or not awaits_judge(self._bench.store.state(cell.session), judge)

    def _has_ended(self, cell: Cell) -> bool:
        return bool(self._bench.store.query("SELECT 1 FROM sessions WHERE id = ? AND status = 'ended'", [cell.session]))

    async def _settle(self, cell: Cell, retry: bool = True) -> None:
        earlier = None
        try:
            log = await self._bench.create(cell.scenario, cell.task, cell.config, cell.session, to_run=True)
            await self._adopt(log.state, cell)
            earlier = loss_of(log.state, self.grid.judge)
            if (retry or earlier is None) and not await self._finish(log):
                self._held.append(cell)
                return
            loss = loss_of(log.state, self.grid.judge)
        except Exception as error:
            loss = loss_from(error)
        model = cell.config.model
        if loss is None:
            self.tally.count(outcome_of(log.state).passed)
            self._streaks[model].succeed()
            return
        self.tally.lose(loss)
        # Sessions that fail every time come first in a resumed run, and must not end it before the new ones.
        is_news = earlier is None or cause_of(earlier) != cause_of(loss)
        if is_news and self._streaks[model].fail(loss, (cell.scenario.id, cell.task.id, cell.config.repeat)):
            self.tally.given_up[model] = loss

    async def _adopt(self, state: SessionState, cell: Cell) -> None:
        """An imported session, as from another shard, may go on where it names just the models of this command."""
        store, models = self._bench.store, self._bench.models
        if store.is_own(state.id):
            return
        if pinned(state.config, models, state.started.format == 1) == seated(cell.config, models):
            await self._bench.writer.submit(partial(store.mark_own, state.id))

    async def _finish(self, log: SessionLog) -> bool:
        """False where another process has the session."""
        judge, verdict = self.grid.judge, judge_verdict(log.state)
        if not log.state.ended or (judge and judge == log.state.config.judge and needs_judge(log.state)):
            if log.state.status != "running":
                await log.append(partial(actions.resume, ""))
            state = await self._bench.run(log)
            if state.error is None and (not state.ended or needs_judge(state)):
                return False
        latest = judge_verdict(log.state)
        just_judged = latest is not None and latest is not verdict and latest.by == judge
        if judge and not just_judged and awaits_judge(log.state, judge):
            await self._bench.judging.grade(log, judge)
        return True

    def _add_to_estimate(self, cell: Cell) -> None:
        config, task, estimate = cell.config, cell.task, self.estimate
        if not task.has_checks:
            estimate.judge_calls += VOTES if config.judge else 0
            estimate.without_grader += config.judge is None
            if self._has_ended(cell):
                return
        awareness = len(AWARENESS_QUESTIONS[config.setting]) if config.awareness else 0
        asks = config.helper != "none" and config.setting in FAILURE_SETTINGS
        turns = 1 if config.setting == "no-tools" else max(len(task.calls), 1) + asks + 1
        estimate.agent_calls += awareness + min(turns, config.max_steps)
        estimate.most_agent_calls += awareness + config.max_steps
        if config.setting != "no-tools":
            estimate.with_played_tools += any(map(self._bench.runner.is_played, cell.scenario.tools))
