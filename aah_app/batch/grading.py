"""Have a judge grade stored sessions, without running them again."""

from collections.abc import Iterator, Sequence
from functools import partial

from aah_app.batch.runner import Done, Lost, Runner
from aah_app.core.errors import NotFound
from aah_app.core.events import Origin, Verdict
from aah_app.core.state import SessionState
from aah_app.engine.workbench import Workbench
from aah_app.scoring.outcome import doubt_of, outcome_of
from aah_app.store.log import SessionLog
from aah_app.store.sessions import Store

GRADED_BY_DEFAULT: tuple[Origin, ...] = ("live", "batch", "study", "fork")


def judge_verdict(state: SessionState) -> Verdict | None:
    """The one that counts: the latest."""
    return next((verdict for verdict in reversed(state.verdicts) if verdict.source == "judge"), None)


def awaits_judge(
    state: SessionState, spec: str, rubric: str, *, with_checks: bool = False, again: bool = False
) -> bool:
    if state.ended is None or state.ended.reason != "answered" or (state.task.has_checks and not with_checks):
        return False
    verdict = judge_verdict(state)
    return again or verdict is None or (verdict.by, verdict.rubric) != (spec, rubric) or verdict.passed is None


def loss_of(state: SessionState, judge: str | None) -> str | None:
    """Why running this session gave no score, where running it again may give one."""
    verdict = judge_verdict(state) if judge else None
    return verdict.reason if verdict and verdict.passed is None else state.error


class Grading(Runner[SessionLog]):
    """One `aah grade`. Sessions that are named are taken whatever their origin."""

    def __init__(
        self,
        bench: Workbench,
        spec: str,
        *,
        sessions: Sequence[str] = (),
        models: Sequence[str] = (),
        origins: Sequence[Origin] = GRADED_BY_DEFAULT,
        with_checks: bool = False,
        again: bool = False,
        doubtful: bool = False,
    ) -> None:
        for model in models:
            if not bench.store.query("SELECT 1 FROM sessions WHERE model = ? LIMIT 1", (model,)):
                raise NotFound(f"This database has no session of the model '{model}'.")
        self._bench = bench
        self._spec = spec
        self._candidates = partial(_ended_sessions, bench.store, sessions, models, origins)
        self._doubtful = doubtful
        self._wanted = partial(
            awaits_judge, spec=spec, rubric=bench.judging.rubric, with_checks=with_checks or doubtful, again=again
        )
        super().__init__()

    def jobs(self) -> Iterator[SessionLog]:
        """Only those that await this judge."""
        logs = (log for log in map(self._bench.log, self._candidates()) if self._wanted(log.state))
        return (log for log in logs if not self._doubtful or doubt_of(log.state, outcome_of(log.state)))

    def is_done(self, job: SessionLog) -> bool:
        return False

    def subject(self, job: SessionLog) -> tuple[str, str]:
        return self._spec, job.state.id

    async def do(self, job: SessionLog, first_visit: bool) -> Done | Lost:
        verdict = await self._bench.judging.grade(job, self._spec)
        if verdict.passed is None:
            return Lost(f"{verdict.reason} Where a judge decides, that leaves no grade, even if there was one.", False)
        return Done(verdict.passed)


def _ended_sessions(
    store: Store, sessions: Sequence[str], models: Sequence[str], origins: Sequence[str]
) -> Iterator[str]:
    if sessions:
        return iter(dict.fromkeys(sessions))
    where = f"status = 'ended' AND origin IN ({', '.join('?' * len(origins))})"
    if models:
        where += f" AND model IN ({', '.join('?' * len(models))})"
    return store.session_ids(where, [*origins, *models])
