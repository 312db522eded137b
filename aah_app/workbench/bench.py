"""Open sessions, run them, and act on them. A workbench belongs to one event loop."""

import asyncio
import logging
import tempfile
import time
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Self
from weakref import WeakValueDictionary

from aah_app.core import events as ev
from aah_app.core.config import Config
from aah_app.core.errors import AahError, Refused
from aah_app.core.scenario import Json, Scenario, Task
from aah_app.core.state import SessionState, fold
from aah_app.engine import actions
from aah_app.engine.calls import CallRunner
from aah_app.engine.log import Decide
from aah_app.engine.loop import Engine
from aah_app.engine.opening import new_session_id, opening_event
from aah_app.engine.routing import passed_on
from aah_app.models.base import ModelError
from aah_app.models.progress import Progress
from aah_app.models.registry import Models
from aah_app.scoring.closing import answer_of
from aah_app.scoring.user_marks import against_user
from aah_app.services import Services
from aah_app.store.database import StoreError
from aah_app.store.leases import Leases
from aah_app.store.log import SessionLog, WriteScope
from aah_app.store.merge_session import ANNOTATIONS
from aah_app.store.sessions import Append, Conflict, Store
from aah_app.store.writer import Writer, uninterrupted
from aah_app.tools.runner import ToolRunner
from aah_app.users.policy import Policy
from aah_app.workbench.catalog import Catalog
from aah_app.workbench.judging import Judging
from aah_app.workbench.played_tools import PlayedTools
from aah_app.workbench.reports import read_report

RETRY_SECONDS = 1.0
"""How soon a background session tries again, where the disk or another process held it up."""

_UNFINISHED = (
    "origin IN ('live', 'practice', 'fork', 'study') AND helper != 'reused' AND (status = 'running'"
    " OR (status = 'waiting' AND helper != 'human') OR (ending = 'answered' AND passed IS NULL))"
)

logger = logging.getLogger(__name__)


class Workbench:
    def __init__(
        self,
        db: Path | str | None,
        scenarios: Iterable[Scenario] = (),
        models: Models | None = None,
        *,
        allow_http: bool = False,
    ) -> None:
        self.models = models or Models()
        self.store = Store(db)
        self.writer = Writer(self.store)
        self.catalog = Catalog(self.store, scenarios)
        self.runner = ToolRunner(allow_http=allow_http)
        self.judging = Judging(self.store, self.writer, self.models)
        self.stalled: dict[str, str] = {}
        """Why a background session stands still, where that could not be logged."""
        played = PlayedTools(self.store, self.writer, self.models)
        self._services = Services(self.models, self.catalog.scenario, self.runner)
        self._engine = Engine(self._services, CallRunner(self.catalog.scenario, self.runner, played))
        self._leases = Leases(self.store)
        self._leased_ahead: set[str] = set()
        self._logs: WeakValueDictionary[str, SessionLog] = WeakValueDictionary()
        self._with_unsaved: set[SessionLog] = set()
        """Keeps those logs alive, though nobody else holds them until the disk has room."""
        self._running: dict[str, asyncio.Task[bool]] = {}
        self._retries: dict[str, asyncio.TimerHandle] = {}
        self._closing = False

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    def log(self, session: str) -> SessionLog:
        """Raises NotFound."""
        log = self._logs.get(session)
        if log is None:
            log = self._logs[session] = self._new_log(self.store.state(session))
        return log

    def _new_log(self, state: SessionState) -> SessionLog:
        return SessionLog(state, self.store, self.writer, self._with_unsaved)

    def progress(self, session: str) -> Progress | None:
        """What the session's model is doing right now, if this process is asking it."""
        return self._engine.progress.get(session)

    async def retry_now(self, session: str) -> None:
        """Cut short the back-off, or the attempt that hangs."""
        if progress := self.progress(session):
            progress.retry_wanted.set()

    async def create(
        self,
        scenario: Scenario,
        task: Task,
        config: Config,
        session: str | None = None,
        *,
        to_run: bool = False,
        source: Json | None = None,
    ) -> SessionLog:
        """Log a new session, not yet run. Where one has that id already, it is returned as it stands.

        `to_run` promises that `run` comes next, and takes the lease for it in the same commit.
        """
        started = opening_event(session or new_session_id(), scenario, task, config, self.models)
        started = started.model_copy(update={"source": source}) if source else started
        return await self.create_from([ev.Event(0, time.time(), started)], to_run=to_run)

    async def create_from(self, events: Sequence[ev.Event], *, to_run: bool = False) -> SessionLog:
        """Like `create`, for a session that begins with these events, such as a fork."""
        state = fold(events)
        try:
            leased = await self.writer.submit(partial(self._write_as_own, Append.of(state, events), state.id, to_run))
        except Conflict:
            return self.log(state.id)
        if leased:
            self._leased_ahead.add(state.id)
        return self._logs.setdefault(state.id, self._new_log(state))

    def _write_as_own(self, append: Append, session: str, to_run: bool) -> bool:
        self.store.write(append)
        self.store.mark_own(session)
        return to_run and self._leases.take(session)

    async def run(self, log: SessionLog, helper: Policy | None = None) -> SessionState:
        """Advance until the session ends, needs a person or is interrupted. One that runs elsewhere is left alone.

        `helper` takes the place of the one that the session's config names.
        """
        session = log.state.id
        if not self.is_own(session):
            raise Refused("This session was imported, so it cannot be continued. Fork it to go on from any step.")
        try:
            await (self._task_of(session) or self._start(log, helper))
        except asyncio.CancelledError:
            caller = asyncio.current_task()
            if not log.state.ended or (caller and caller.cancelling()):
                raise
        return log.state

    def is_own(self, session: str) -> bool:
        return session in self._leased_ahead or self.store.is_own(session)

    def _task_of(self, session: str) -> asyncio.Task[bool] | None:
        task = self._running.get(session)
        return task if task and not task.done() else None

    def _start(self, log: SessionLog, helper: Policy | None) -> asyncio.Task[bool]:
        task = self._running[log.state.id] = asyncio.create_task(self._run_leased(log, helper))
        # Not in a `finally`, which a task that is cancelled before its first step never reaches.
        task.add_done_callback(partial(self._clear_up, log))
        return task

    async def _run_leased(self, log: SessionLog, helper: Policy | None) -> bool:
        """False where another process has the session."""
        if log.state.id in self._leased_ahead:
            self._leased_ahead.remove(log.state.id)
        elif await self.writer.submit(partial(self._leases.take, log.state.id)):
            await log.settled()
            await log.latest()
            await log.append_kept()
        else:
            return False
        self.stalled.pop(log.state.id, None)
        await self._advance(log, helper)
        return True

    def _clear_up(self, log: SessionLog, task: asyncio.Task[bool]) -> None:
        if self._running.get(log.state.id) is task:
            del self._running[log.state.id]
        self.writer.carry(self._release(log))

    async def _release(self, log: SessionLog) -> None:
        session = log.state.id
        await log.settled()
        if not self._task_of(session):
            await self._dismiss_if_over(log.state)
        with suppress(StoreError):  # the lease then lapses with this process
            await self.writer.submit(partial(self._release_unless_running, session))

    async def _dismiss_if_over(self, state: SessionState) -> None:
        """An agent is kept only while somebody may come back to its session."""
        abandoned = state.config.origin == "batch" or (state.error is not None and state.config.helper != "human")
        if state.ended or abandoned:
            await self._engine.dismiss(state.id)
        else:
            self.runner.rest(state.id)

    def _release_unless_running(self, session: str) -> None:
        if not self._task_of(session):
            self._leases.release(session)

    async def _advance(self, log: SessionLog, helper: Policy | None) -> None:
        await self._engine.advance(log, helper)
        await self._dismiss_if_over(log.state)
        if needs_judge(log.state):
            await self.judge(log, log.state.config.judge or "")
        await read_report(log, self.models)

    async def judge(self, log: SessionLog, spec: str) -> None:
        """Log a judge's verdict. A judge that cannot be reached gives none, and the session stays unscored."""
        try:
            await self.judging.grade(log, spec)
        except ModelError as error:
            verdict = ev.Verdict(source="judge", passed=None, reason=f"The judge failed: {error}", by=spec)
            await log.append_or_keep(partial(actions.grade, verdict))

    def run_in_background(self, log: SessionLog) -> None:
        """Go on with a session if it has work to do. Safe to call at any time, and again."""
        state = log.state
        automatic = state.status == "waiting" and state.pending is not None and state.config.helper != "human"
        has_work = state.status == "running" or automatic or needs_judge(state)
        self._drop_retry(state.id)
        if has_work and not self._closing and not self._task_of(state.id) and self.store.is_own(state.id):
            self._start(log, None).add_done_callback(partial(self._retry_or_explain, log))

    def _retry_or_explain(self, log: SessionLog, task: asyncio.Task[bool]) -> None:
        if task.cancelled():
            return
        session, error = log.state.id, task.exception()
        if isinstance(error, AahError):
            self.stalled[session] = str(error)
        elif error:
            logger.error("Session %s stopped unexpectedly", session, exc_info=error)
            self.stalled[session] = "An internal error stopped it."
        if isinstance(error, StoreError) or (error is None and not task.result()):
            self._drop_retry(session)
            self._retries[session] = asyncio.get_running_loop().call_later(RETRY_SECONDS, self.run_in_background, log)

    def _drop_retry(self, session: str) -> None:
        if retry := self._retries.pop(session, None):
            retry.cancel()

    async def act(self, session: str, decide: Decide, scope: WriteScope = nullcontext) -> SessionState:
        """Durably log one of `actions`, then let the session go on in the background. Raises Refused."""
        # A caller that goes away must not leave the session with its answer logged and nobody running it.
        return await uninterrupted(self.writer.carry(self._act(self.log(session), decide, scope)))

    async def _act(self, log: SessionLog, decide: Decide, scope: WriteScope) -> SessionState:
        session = log.state.id
        await log.latest()
        had_ended = log.state.ended is not None
        await log.append(
            decide if self.store.is_own(session) else partial(_only_annotate, decide), scope, then=passed_on
        )
        ended, running = log.state.ended, self._task_of(session)
        if running and ended and ended.reason == "stopped":
            running.cancel()
        elif running and had_ended and not ended:  # a judge is still at the answer that was overruled
            running.cancel()
            await asyncio.wait([running])
        elif log.state.status == "running":
            self._engine.call_off_aside(session)
        elif ended and not running:
            await self._engine.dismiss(session)
        self.run_in_background(log)
        return log.state

    async def forget(self, session: str) -> None:
        """Stop running a session and drop what is held of it, because its log is being rewritten."""
        if running := self._running.get(session):
            running.cancel()
            await asyncio.gather(running, return_exceptions=True)
        await self._engine.dismiss(session)
        self._drop_retry(session)
        if log := self._logs.pop(session, None):
            await log.settled()
            self._with_unsaved.discard(log)

    async def discard(self, log: SessionLog) -> bool:
        """Delete an unfinished session, so that its id can be run afresh. False where another process has it."""
        await self.forget(log.state.id)
        return await self.writer.submit(partial(self._delete, log.state))

    def _delete(self, state: SessionState) -> bool:
        if self.store.events(state.id, after=state.seq) or not self._leases.take(state.id):
            return False
        self.store.delete(state.id)
        return True

    def resume_unfinished(self) -> None:
        """Go on with the sessions that a stopped server left in mid-turn. A batch resumes by its own command."""
        for session in self.store.session_ids(_UNFINISHED):
            try:
                self.run_in_background(self.log(session))
            except StoreError as error:
                logger.warning("%s", error)

    async def aclose(self) -> None:
        self._closing = True
        running = list(self._running.values())
        for task in running:
            task.cancel()
        await asyncio.gather(*running, return_exceptions=True)
        await self._engine.aclose()
        await self.writer.aclose()
        await self.runner.aclose()
        await self.models.aclose()
        self._leases.close()
        self.store.close()


@asynccontextmanager
async def throwaway_bench(
    scenarios: Iterable[Scenario], models: Models | None = None, *, allow_http: bool = False
) -> AsyncIterator[Workbench]:
    """One whose sessions are not kept."""
    with tempfile.TemporaryDirectory(prefix="aah-", ignore_cleanup_errors=True) as folder:
        async with Workbench(Path(folder) / "sessions.db", scenarios, models, allow_http=allow_http) as bench:
            yield bench


def needs_judge(state: SessionState) -> bool:
    """A judge grades the final answer of a task without checks, once."""
    is_wanted = state.config.judge is not None and not state.task.has_checks and not state.verdicts
    was_ruled_on = ("user", state.config.judge) in state.scores and bool(against_user(state))
    return is_wanted and bool(answer_of(state)) and not was_ruled_on


def _only_annotate(decide: Decide, state: SessionState) -> Sequence[ev.Body]:
    bodies = decide(state) if state.ended else None
    if bodies is None or not all(isinstance(body, ANNOTATIONS) for body in bodies):
        raise Refused("This session was imported, so it cannot be changed until it is forked.")
    return bodies
