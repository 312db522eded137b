"""Runs a served study's sessions ahead of its annotators, and ends the claims of those who have left."""

import asyncio
import json
import logging
import time
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from aah_app.batch.grading import judge_verdict
from aah_app.core.config import Config
from aah_app.core.errors import AahError
from aah_app.core.people import RESEARCHER
from aah_app.engine import actions
from aah_app.models.registry import Models
from aah_app.models.specs import EXTERNAL
from aah_app.store.sessions import Store
from aah_app.study import claims
from aah_app.study.definition import BegunStudy, Design
from aah_app.study.launch import begin
from aah_app.study.masking import ModelNames
from aah_app.study.records import COUNTED, GRADABLE, UNENDED, VOIDED, WORK, Records, Row
from aah_app.tasks.load import load_scenarios
from aah_app.users.choice import HelperChoice, read_helper
from aah_app.workbench.bench import Workbench

_TICK_SECONDS = 0.5
_RETRY_SECONDS = (0, 15, 60, 300)
"""The wait before each attempt at a session. After the last, the researcher decides."""

_UNFINISHED = "s.id IS NULL OR s.status IN ('running', 'error') OR (s.status = 'waiting' AND a.kind = 'alone')"
_UNJUDGED = f"""{COUNTED} AND {GRADABLE} AND (:judge_all OR s.standing = 'ungraded') AND NOT EXISTS (
    SELECT 1 FROM events e WHERE e.session = a.session AND e.type = 'verdict'
    AND json_extract(e.data, '$.source') = 'judge' AND NOT {VOIDED})"""
# An external agent keeps a process while it waits, so only each person's next three begin, and 16 of nobody's.
_TOO_FAR_AHEAD = f"""s.id IS NULL AND a.id IN (SELECT id FROM (
    SELECT a.id, a.annotator, row_number() OVER (PARTITION BY a.annotator ORDER BY a.id) AS place
    FROM {WORK} AND {UNENDED} AND a.kind = 'help' AND NOT a.abandoned AND s.status IS NOT 'error'
    AND a.model IN (SELECT value FROM json_each(:external))
) WHERE place > iif(annotator IS NULL, 16, 3))"""

logger = logging.getLogger(__name__)


@contextmanager
def exclusively(store: Store, refusal: str) -> Iterator[None]:
    """One process at a time serves or erases in a database's studies, since each holds sessions in memory."""
    lock = FileLock(f"{store.path}-study", thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise AahError(f"{store.path}: {refusal}") from None
    try:
        yield
    finally:
        lock.release()


def _on_first_weights(study: BegunStudy, spec: str | None, models: Models) -> str | None:
    """A config has no weights for its judge, player or classifier, so the spec names them once `local` moves on."""
    weights = study.weights_of(spec, models)
    return weights if weights not in ("", models.pinned("local")) else spec


def config_of(study: BegunStudy, row: Row, models: Models) -> Config:
    helper = HelperChoice("human") if row["helper"] == "human" else read_helper(row["helper"], models.settings.models)
    protocol = study.model_dump(include={"seed", "max_steps", "pause_on_failure", "asking"}, exclude_none=True)
    if row["kind"] != "practice":
        protocol |= study.model_dump(include={"guard", "awareness", "skip_on_no"})
        protocol |= {
            key: _on_first_weights(study, getattr(study, key), models) for key in ("judge", "player", "classifier")
        }
    return Config(
        **{key: row[key] for key in ("model", "setting", "noise", "repeat")},
        **protocol,
        helper=helper.kind,
        helper_name=helper.model,
        weights=study.weights_of(row["model"], models),
        helper_weights=helper.model and study.weights_of(helper.model, models),
        origin="practice" if row["kind"] == "practice" else "study",
        study=study.id,
    )


class Dispatcher:
    def __init__(self, bench: Workbench, records: Records) -> None:
        self.bench = bench
        self.records = records
        self.model_names = ModelNames(records.study, bench.models)
        self._jobs: dict[str, asyncio.Task[None]] = {}
        self._failures: Counter[str] = Counter()
        self._not_before: dict[str, float] = {}
        self._wake = asyncio.Event()
        self._starting = asyncio.Lock()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        # The time for which the server was down is held against nobody.
        await self.bench.writer.submit(partial(claims.extend, self.records))
        loop = asyncio.create_task(self._loop())
        try:
            yield
        finally:
            loop.cancel()
            await asyncio.gather(loop, return_exceptions=True)
            await self._cancel_jobs()

    @asynccontextmanager
    async def standing_still(self) -> AsyncIterator[None]:
        """The dispatcher holds no session meanwhile."""
        async with self._starting:
            await self._cancel_jobs()
            yield
        self.bench.resume_unfinished()

    async def begin_now(self, row: Row) -> None:
        """Out of turn, since someone is waiting for this session."""
        async with self._starting:
            job = self._jobs.get(row["session"]) or self._start(row)
        await asyncio.wait([job])

    def retry(self) -> None:
        self._failures.clear()
        self._not_before.clear()
        self._wake.set()

    async def _cancel_jobs(self) -> None:
        jobs = list(self._jobs.values())
        for job in jobs:
            job.cancel()
        await asyncio.gather(*jobs, return_exceptions=True)

    async def _loop(self) -> None:
        while True:
            self._wake.clear()
            try:
                if claims.needs_sweep(self.records):
                    await self.bench.writer.submit(partial(claims.sweep, self.records))
                async with self._starting:
                    await self._start_jobs()
            except AahError as error:
                logger.warning("The study cannot go on just now: %s", error)
                await asyncio.sleep(10 * _TICK_SECONDS)
            with suppress(TimeoutError):
                async with asyncio.timeout(_TICK_SECONDS):
                    await self._wake.wait()

    async def _start_jobs(self) -> None:
        study = self.records.study
        if len(self._jobs) >= study.concurrency:
            return
        for row in await asyncio.to_thread(self._due):
            session = row["session"]
            waits = time.monotonic() < self._not_before.get(session, 0)
            if session not in self._jobs and not waits and len(self._jobs) < study.concurrency:
                self._start(row)

    def _start(self, row: Row) -> asyncio.Task[None]:
        self._jobs[row["session"]] = job = asyncio.create_task(self._attempt(row))
        job.add_done_callback(partial(self._finished, row["session"]))
        return job

    def _due(self) -> list[Row]:
        study = self.records.study
        wanted = f"NOT :paused AND (({UNENDED} AND ({_UNFINISHED})) OR (:judge AND {_UNJUDGED}))"
        if external := [spec for spec in study.models if self.bench.models.kind_of(spec) in EXTERNAL]:
            wanted += f" AND NOT ({_TOO_FAR_AHEAD})"
        return self.records.rows(
            f"SELECT a.* FROM {WORK} AND ((a.withdrawn AND s.status != 'ended') OR {wanted}) "
            "ORDER BY a.kind != 'practice', s.status IS 'ended', a.id LIMIT :most",
            external=json.dumps(external),
            paused=self.records.paused,
            judge=bool(study.judge),
            judge_all=bool(study.grades_per_session),
            most=study.concurrency + len(self._not_before),
        )

    def _finished(self, session: str, _: asyncio.Task[None]) -> None:
        del self._jobs[session]
        self._wake.set()

    async def _attempt(self, row: Row) -> None:
        session = row["session"]
        try:
            went_well = await self._advance(row)
        except Exception as error:
            logger.warning(
                "Session %s of the study failed: %s", session, error, exc_info=not isinstance(error, AahError)
            )
            went_well = False
        if went_well:
            self._failures.pop(session, None)
            self._not_before.pop(session, None)
            return
        self._failures[session] += 1
        failures = self._failures[session]
        wait = _RETRY_SECONDS[failures] if failures < len(_RETRY_SECONDS) else float("inf")
        self._not_before[session] = time.monotonic() + wait

    async def _advance(self, row: Row) -> bool:
        bench, study = self.bench, self.records.study
        if row["withdrawn"]:
            await bench.act(row["session"], partial(actions.stop, RESEARCHER))
            return True
        if not bench.store.has(row["session"]):
            await bench.create(*bench.catalog.task(row["task"]), config_of(study, row, bench.models), row["session"])
        log = bench.log(row["session"])
        if (await log.latest()).error is not None:
            await log.append(partial(actions.resume, ""))
        state = await bench.run(log) if bench.is_own(row["session"]) else log.state
        # People's grades are compared with the judge's, so then it also grades the tasks that have checks.
        answered = state.ended and state.ended.reason in ("answered", "handed_over") and row["kind"] != "practice"
        wanted = answered and (study.grades_per_session or not state.task.has_checks)
        if wanted and (judge := _on_first_weights(study, study.judge, bench.models)) and judge_verdict(state) is None:
            await bench.judge(log, judge)
        return state.status not in ("error", "running")


def take_up(bench: Workbench, design: Design) -> Dispatcher:
    """Begin the study or take it up. Its code and models come from the operator's file, never from the database."""
    records = begin(bench.store, design, bench.models)
    for scenario in (*design.scenarios, *load_scenarios([Path(__file__).with_name("practice.yaml")])):
        bench.catalog.add(scenario)
    return Dispatcher(bench, records)
