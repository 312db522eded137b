"""The one resumable runner. A command says what its jobs are, which are done, and how to do one."""

import asyncio
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from itertools import takewhile
from typing import Generic, NamedTuple, TypeVar

from aah_app.batch.counts import RunCounts, Streak, loss_from
from aah_app.batch.pool import for_each

Job = TypeVar("Job")
Show = Callable[[int, int], None]
"""Gets the number of this run's jobs that are over, and of all that it has to do."""

_POLL_SECONDS = 0.25
_MOST_HELD = 1000


class Done(NamedTuple):
    passed: bool | None = None
    crash: str = ""
    """How an external agent failed."""


class Lost(NamedTuple):
    """The same command tries the job again."""

    cause: str
    is_news: bool = True
    """Jobs that fail every time come first in a resumed run, and must not end it before the new ones."""


class Elsewhere:
    """Another process has the job."""


class Runner(ABC, Generic[Job]):
    def __init__(self) -> None:
        """Call it last, since it counts the jobs."""
        self.counts = RunCounts()
        self._streaks: defaultdict[str, Streak] = defaultdict(Streak)
        self._held: list[Job] = []
        for job in self.jobs():
            self.counts.sessions += 1
            if self.is_done(job):
                self.counts.already_done += 1
            else:
                self.expect(job)

    @abstractmethod
    def jobs(self) -> Iterable[Job]:
        """All of them, made afresh each time, so that their number costs no memory."""

    def is_done(self, job: Job) -> bool:
        return False

    @abstractmethod
    def subject(self, job: Job) -> tuple[str, Hashable]:
        """The job's model and task. A model that keeps failing on different tasks is given up."""

    @abstractmethod
    async def do(self, job: Job, first_visit: bool) -> Done | Lost | Elsewhere:
        """Any exception loses this job alone, unless it is the database's."""

    def expect(self, job: Job) -> None:
        """Called before the run for each job that is still to do."""

    async def run(
        self, concurrency: int, show: Show = lambda *_: None, may_go_on: Callable[[], bool] = lambda: True
    ) -> None:
        """Jobs in progress finish after `may_go_on` turns false; no others start."""
        showing = asyncio.create_task(self._keep_showing(show))
        try:
            await for_each(takewhile(lambda _: may_go_on(), self._to_do()), self._settle, concurrency)
            while self._held and may_go_on():  # that process may be killed, and then its jobs are ours
                await asyncio.sleep(_POLL_SECONDS)
                held, self._held = self._unfinished(self._held), []
                await for_each(held, partial(self._settle, first_visit=False), concurrency)
        finally:
            showing.cancel()
            show(*self.counts.progress)

    async def _keep_showing(self, show: Show) -> None:
        while True:
            show(*self.counts.progress)
            await asyncio.sleep(_POLL_SECONDS)

    def _to_do(self) -> Iterator[Job]:
        done = 0
        for job in self.jobs():
            if self.is_done(job):
                done += 1
                self.counts.done_elsewhere += done > self.counts.already_done
            elif self.subject(job)[0] not in self.counts.given_up:
                yield job
            if len(self._held) > _MOST_HELD:
                self._held = self._unfinished(self._held)

    def _unfinished(self, held: list[Job]) -> list[Job]:
        unfinished = [job for job in held if not self.is_done(job)]
        self.counts.done_elsewhere += len(held) - len(unfinished)
        return unfinished

    async def _settle(self, job: Job, first_visit: bool = True) -> None:
        try:
            result = await self.do(job, first_visit)
        except Exception as error:
            result = Lost(loss_from(error))
        model, task = self.subject(job)
        if isinstance(result, Done):
            self.counts.count(result.passed, result.crash)
            self._streaks[model].succeed()
        elif isinstance(result, Lost):
            self.counts.lose(result.cause)
            if result.is_news and self._streaks[model].fail(result.cause, task):
                self.counts.given_up[model] = result.cause
        else:
            self._held.append(job)
