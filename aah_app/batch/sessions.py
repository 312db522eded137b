"""Run planned sessions to their end, and have them judged. A session's id follows from its plan, so a run resumes."""

from abc import abstractmethod
from collections.abc import Collection, Hashable, Iterator
from functools import partial

from aah_app.agents.external.agent import ANOTHER_WAY
from aah_app.batch.consent import may_act_outside, objection
from aah_app.batch.counts import cause_of
from aah_app.batch.earlier import EarlierSessions
from aah_app.batch.grading import awaits_judge, judge_verdict, loss_of
from aah_app.batch.planned import PlannedSession
from aah_app.batch.runner import Done, Elsewhere, Lost, Runner
from aah_app.core.config import Config
from aah_app.core.state import SessionState
from aah_app.engine import actions
from aah_app.engine.holding import calls_that_acted_outside
from aah_app.engine.opening import seated
from aah_app.scoring.outcome import DISTURBED, outcome_of
from aah_app.store.log import SessionLog
from aah_app.tools.rebuilding import CANNOT_REBUILD
from aah_app.users.policy import Policy
from aah_app.workbench.bench import Workbench, needs_judge


class SessionRunner(Runner[PlannedSession]):
    def __init__(self, bench: Workbench, judge: str | None, unsaid: Collection[str]) -> None:
        self._bench = bench
        self._judge = judge
        self.earlier = EarlierSessions(bench, unsaid)
        super().__init__()

    @abstractmethod
    def plan(self) -> Iterator[PlannedSession]: ...

    def jobs(self) -> Iterator[PlannedSession]:
        return map(self.earlier.in_place_of, self.plan())

    def helper_for(self, job: PlannedSession) -> Policy | None:
        """In place of the one that the session's config names."""
        return None

    def subject(self, job: PlannedSession) -> tuple[str, Hashable]:
        return job.config.model, (job.scenario.id, job.task.id, job.config.repeat)

    def has_ended(self, job: PlannedSession) -> bool:
        return bool(self._bench.store.query("SELECT 1 FROM sessions WHERE id = ? AND status = 'ended'", [job.session]))

    def objection(self, allow_effects: bool) -> str | None:
        """Why the sessions that are still to do may not run."""
        if not any(map(may_act_outside, self._bench.catalog.scenarios)):
            return None
        jobs = (job for job in self.jobs() if may_act_outside(job.scenario) and not self.has_ended(job))
        return objection(jobs, allow_effects, self._bench.runner.allow_http)

    def is_done(self, job: PlannedSession) -> bool:
        if not self.has_ended(job):
            return False
        judge, bench = self._judge, self._bench
        if judge is None or job.task.has_checks:
            return True
        return not awaits_judge(bench.store.state(job.session), judge, bench.judging.rubric)

    async def do(self, job: PlannedSession, first_visit: bool) -> Done | Lost | Elsewhere:
        source = {"answers_from": job.recorded.id} if job.recorded else None
        log = await self._bench.create(job.scenario, job.task, job.config, job.session, to_run=True, source=source)
        await self._adopt(log.state, job)
        earlier = loss_of(log.state, self._judge)
        is_resumed = log.state.seq > 0
        if (first_visit or earlier is None) and not await self._finish(log, job):
            return Elsewhere()
        error = log.state.error or ""
        if error == ANOTHER_WAY or (is_resumed and error.startswith(CANNOT_REBUILD)):
            if not job.scenario.environment.reset and (acted := calls_that_acted_outside(log.state)):
                tools = ", ".join(sorted({log.state.calls[call].call.name for call in acted}))
                return Lost(f"{error} It is not run afresh, since {tools} has acted outside.", is_news=False)
            if not await self._bench.discard(log):
                return Elsewhere()
            return await self.do(job, first_visit=True)
        if (loss := loss_of(log.state, self._judge)) is None:
            outcome = outcome_of(log.state)
            if outcome.reason.startswith(DISTURBED):
                return Lost(DISTURBED, is_news=False)
            return Done(outcome.passed, log.state.replies[-1].failure if log.state.replies else "")
        return Lost(loss, is_news=earlier is None or cause_of(earlier) != cause_of(loss))

    async def _adopt(self, state: SessionState, job: PlannedSession) -> None:
        """An imported session, as from another shard, may go on where it names just the models of this command."""
        store, models = self._bench.store, self._bench.models
        if self._bench.is_own(state.id):
            return
        if _models_named(state.config) == _models_named(seated(job.config, models)):
            await self._bench.writer.submit(partial(store.mark_own, state.id))

    async def _finish(self, log: SessionLog, job: PlannedSession) -> bool:
        """False where another process has the session."""
        judge, verdict = self._judge, judge_verdict(log.state)
        if not log.state.ended or (judge and judge == log.state.config.judge and needs_judge(log.state)):
            if log.state.status != "running":
                await log.append(partial(actions.resume, ""))
            state = await self._bench.run(log, self.helper_for(job))
            if state.error is None and (not state.ended or needs_judge(state)):
                return False
        latest = judge_verdict(log.state)
        just_judged = latest is not None and latest is not verdict and latest.by == judge
        if judge and not just_judged and awaits_judge(log.state, judge, self._bench.judging.rubric):
            await self._bench.judging.grade(log, judge)
        return True


def _models_named(config: Config) -> list[str | None]:
    others = [config.helper, config.helper_name, config.helper_weights, config.judge, config.player, config.classifier]
    return [config.model, config.weights, *others]
