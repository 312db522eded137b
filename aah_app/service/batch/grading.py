"""Have a judge grade stored sessions, without running them again."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import takewhile

from aah_app.core.errors import NotFound
from aah_app.core.events import Origin, Verdict
from aah_app.core.state import SessionState
from aah_app.service.batch.pool import Streak, Tally, for_each, loss_from
from aah_app.service.workbench import Workbench
from aah_app.store.log import SessionLog
from aah_app.store.sessions import Store

OWN_ORIGINS: tuple[Origin, ...] = ("live", "batch", "study", "fork")


def judge_verdict(state: SessionState) -> Verdict | None:
    """The one that counts: the latest."""
    return next((verdict for verdict in reversed(state.verdicts) if verdict.source == "judge"), None)


def awaits_judge(state: SessionState, spec: str, *, with_checks: bool = False, again: bool = False) -> bool:
    if state.ended is None or state.ended.reason != "answered" or (state.task.has_checks and not with_checks):
        return False
    verdict = judge_verdict(state)
    return again or verdict is None or verdict.by != spec or verdict.passed is None


def loss_of(state: SessionState, judge: str | None) -> str | None:
    """Why running this session gave no score, where running it again may give one."""
    verdict = judge_verdict(state) if judge else None
    return verdict.reason if verdict and verdict.passed is None else state.error


class Grading:
    """One `aah grade`. Sessions that are named are taken whatever their origin."""

    def __init__(
        self,
        bench: Workbench,
        spec: str,
        *,
        sessions: Sequence[str] = (),
        models: Sequence[str] = (),
        origins: Sequence[Origin] = OWN_ORIGINS,
        with_checks: bool = False,
        again: bool = False,
    ) -> None:
        for model in models:
            if not bench.store.query("SELECT 1 FROM sessions WHERE model = ? LIMIT 1", (model,)):
                raise NotFound(f"This database has no session of the model '{model}'.")
        self._bench = bench
        self._spec = spec
        self._candidates = partial(_ended_sessions, bench.store, sessions, models, origins)
        self._wanted = partial(awaits_judge, spec=spec, with_checks=with_checks, again=again)
        self._streak = Streak()
        self.tally = Tally(sessions=sum(1 for _ in self._waiting()))

    async def run(self, concurrency: int) -> None:
        await for_each(takewhile(lambda _: not self.tally.given_up, self._waiting()), self._grade, concurrency)

    def _waiting(self) -> Iterator[SessionLog]:
        return (log for log in map(self._bench.log, self._candidates()) if self._wanted(log.state))

    async def _grade(self, log: SessionLog) -> None:
        try:
            verdict = await self._bench.judging.grade(log, self._spec)
        except Exception as error:
            loss = loss_from(error)
            self.tally.lose(loss)
            if self._streak.fail(loss, log.state.id):
                self.tally.given_up[self._spec] = loss
            return
        self._streak.succeed()
        if verdict.passed is None:
            self.tally.lose(f"{verdict.reason} Where a judge decides, that leaves no grade, even if there was one.")
        else:
            self.tally.count(verdict.passed)


def _ended_sessions(
    store: Store, sessions: Sequence[str], models: Sequence[str], origins: Sequence[str]
) -> Iterator[str]:
    if sessions:
        return iter(dict.fromkeys(sessions))
    where = f"status = 'ended' AND origin IN ({', '.join('?' * len(origins))})"
    if models:
        where += f" AND model IN ({', '.join('?' * len(models))})"
    return store.session_ids(where, [*origins, *models])
