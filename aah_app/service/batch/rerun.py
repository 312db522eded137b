"""Put recorded tasks before a new model, with the recorded human answers as the helper's knowledge."""

import hashlib
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from aah_app.core import events as ev
from aah_app.core.errors import NotFound
from aah_app.core.scenario import Scenario, Task
from aah_app.core.state import SessionState
from aah_app.helpers.reused import ReusedHelper, human_deeds
from aah_app.scoring.outcome import outcome_of
from aah_app.service import actions
from aah_app.service.batch.grading import awaits_judge, loss_of
from aah_app.service.batch.pool import Streak, Tally, for_each, loss_from
from aah_app.service.opening import opening_event, pinned
from aah_app.service.workbench import Workbench
from aah_app.store import search

NO_HUMAN_HELP = "no person gave any help, so there is nothing to reuse"
NO_TASK = "the task is not loaded; name its file with --scenarios, or import the FAIL-TaLMs benchmark"
TASK_CHANGED = "the task's request has changed since the recording"


@dataclass(frozen=True)
class Cast:
    models: Sequence[str]
    matcher: str | None = None
    judge: str | None = None
    player: str | None = None
    """By default the agent's own model, as in a batch."""
    guard: bool = False
    asking: ev.Asking | None = None
    """By default `text`, unless release 1.0 began this rerun."""
    classifier: str | None = None


class _Job(NamedTuple):
    session: str
    recorded: SessionState
    scenario: Scenario
    task: Task
    config: ev.Config


class Rerun:
    """A new session's id follows from the recorded one and the cast, so the same command again resumes."""

    def __init__(self, bench: Workbench, chosen: search.Filter, cast: Cast) -> None:
        self._bench = bench
        self._cast = cast
        self._chosen = search.where([*chosen, ("helper", "human"), ("status", "ended")])
        self._streaks: defaultdict[str, Streak] = defaultdict(Streak)
        self.begun_in_format_1 = cast.asking != "text" and not cast.classifier
        if self.begun_in_format_1:  # the jobs have that release's ids for as long as this holds
            self.begun_in_format_1 = any(bench.store.format_of(job.session) == 1 for job in self._jobs(Counter()))
        self.tally = Tally()
        self.left_out: Counter[str] = Counter()
        for job in self._jobs(self.left_out):
            self.tally.sessions += 1
            self.tally.already_done += self._is_done(job)

    async def run(self, concurrency: int, may_go_on: Callable[[], bool] = lambda: True) -> None:
        waiting = (job for job in self._jobs(Counter()) if job.config.model not in self.tally.given_up)
        to_run = (job for job in waiting if not self._is_done(job))
        await for_each(takewhile(lambda _: may_go_on(), to_run), self._settle, concurrency)

    def _jobs(self, left_out: Counter[str]) -> Iterator[_Job]:
        store = self._bench.store
        for recorded in map(store.state, store.session_ids(*self._chosen)):
            if not human_deeds(recorded):
                left_out[NO_HUMAN_HELP] += 1
                continue
            try:
                scenario, task = self._bench.catalog.task(recorded.task_key)
            except NotFound:
                left_out[NO_TASK] += 1
                continue
            setting = recorded.config.setting
            if setting not in task.settings or task.query_in(setting) != recorded.query:
                left_out[TASK_CHANGED] += 1
                continue
            for model in self._cast.models:
                config = self._config(recorded.config, model)
                yield _Job(self._session_id(recorded, config), recorded, scenario, task, config)

    def _config(self, recorded: ev.Config, model: str) -> ev.Config:
        """Keeps the recorded rules, and none of the models that a recording names."""
        cast = self._cast
        update = {
            "model": model,
            "weights": "",
            "helper_weights": "",
            "asking": "tool" if self.begun_in_format_1 else cast.asking or "text",
            "classifier": cast.classifier,
            "guard": cast.guard,
            "helper": "reused",
            "helper_name": cast.matcher or "",
            "judge": None,
            "player": cast.player or (model if self._bench.models.is_model(model) else None),
            "origin": "batch",
            "study": None,
        }
        return pinned(recorded.model_copy(update=update), self._bench.models, self.begun_in_format_1)

    def _session_id(self, recorded: SessionState, config: ev.Config) -> str:
        models = self._bench.models
        spec = models.resolve(config.model)
        parts = [recorded.id, config.model, spec.kind, spec.target, models.sampling(config.model), models.prompts]
        parts += [config.guard, config.helper_name]
        if not self.begun_in_format_1:
            parts += [config.weights, config.helper_weights, config.asking, config.classifier]
        return hashlib.sha256(ev.to_json(parts).encode()).hexdigest()[:20]

    def _is_done(self, job: _Job) -> bool:
        store, judge = self._bench.store, self._cast.judge
        if not store.query("SELECT 1 FROM sessions WHERE id = ? AND status = 'ended'", (job.session,)):
            return False
        return judge is None or not awaits_judge(store.state(job.session), judge)

    async def _settle(self, job: _Job) -> None:
        try:
            state = await self._finish(job)
            loss = loss_of(state, self._cast.judge)
        except Exception as error:
            loss = loss_from(error)
        model = job.config.model
        if loss is not None:
            self.tally.lose(loss)
            if self._streaks[model].fail(loss, job.recorded.task_key):
                self.tally.given_up[model] = loss
        elif state.ended:
            self.tally.count(outcome_of(state).passed)
            self._streaks[model].succeed()
        else:
            self.tally.done_elsewhere += 1

    async def _finish(self, job: _Job) -> SessionState:
        bench, cast = self._bench, self._cast
        started = opening_event(job.session, job.scenario, job.task, job.config, bench.models)
        started = started.model_copy(update={"source": {"answers_from": job.recorded.id}})
        log = await bench.create_from([ev.Event(0, time.time(), started)])
        if not log.state.ended:
            await log.append(partial(actions.resume, ""))
            await bench.run(log, ReusedHelper(job.recorded, bench.models.get(cast.matcher) if cast.matcher else None))
        if cast.judge and awaits_judge(log.state, cast.judge):
            await bench.judging.grade(log, cast.judge)
        return log.state
