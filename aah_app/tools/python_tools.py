"""The Python side of one environment: the process, or the copies, in which its functions run."""

import asyncio
import concurrent.futures
import logging
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from aah_app.core.scenario import Json, Scenario, ToolSpec
from aah_app.core.tool_state import Change
from aah_app.tools import functions, workers
from aah_app.tools.code import module_of
from aah_app.tools.copies import Copies
from aah_app.tools.outcome import Outcome, failure
from aah_app.tools.process import Lost, NotSent, WorkerProcess
from aah_app.tools.state_files import packed
from aah_app.tools.threads import ToolError, Unavailable, in_thread, start

_TEARDOWN_SECONDS_AFTER_A_KILL = 10
_UNKNOWN = "It is not known whether it took effect, and it was not repeated."

logger = logging.getLogger(__name__)


class PythonTools:
    def __init__(
        self,
        scenario: Scenario,
        references: list[str],
        spare_copies: list[Copies] | None,
        folder: Path | None = None,
        teardown: Json | None = None,
    ) -> None:
        """Without `spare_copies`, it serves every session, and runs objects as they were given."""
        self._has_lost_a_process = False
        self._scenario, self._folder, self._teardown = scenario, folder, teardown
        self._references = [reference for reference in references if reference not in scenario.functions]
        self._code: workers.Code | None = None
        self._worker: WorkerProcess | None = None
        self._is_first = self._is_reusable = True
        self._spare_copies = spare_copies
        self._copies: Copies | None = None
        self._turn = asyncio.Lock()

    @property
    def is_whole(self) -> bool:
        """False once a process that held something of the session's has ended."""
        return not self._has_lost_a_process and not (self._worker and self._worker.has_ended)

    async def call(self, spec: ToolSpec, arguments: Json, state: Json) -> Outcome:
        """Raises ToolError, TimeoutError, or NotSent where the session's process had ended."""
        if spec.name in self._scenario.functions:
            return await self._call_here(spec, arguments, state)
        request = {"do": "call", "reference": spec.python, "arguments": arguments, "state": packed(state)}
        async with self._turn:
            try:
                reply, seconds = await self._ask(request | {"max_chars": spec.max_chars}, spec.timeout)
            except NotSent:
                raise
            except Lost as lost:
                logger.warning("The tool '%s' in %s %s.", spec.name, module_of(spec.python or ""), lost)
                raise ToolError(f"{spec.name} {lost}.{f' {_UNKNOWN}' if spec.effects else ''}") from None
            assert self._code is not None
            if reply["libraries"]:
                workers.import_ahead(self._code, reply["libraries"])
            self._is_reusable = reply["is_reusable"] and self._folder is None
            if self._is_reusable and reply["is_clean"]:  # so that a session which waits holds no process
                self._let_go()
        changes = [Change(**change) for change in reply["changes"]]
        return Outcome(reply["status"], reply["content"], changes, seconds=seconds, in_memory=reply["change"])

    async def evaluate(self, reference: str, state: Json, timeout: float, is_teardown: bool = False) -> Any:
        """What a set-up, tear-down or observing function returns. Raises ToolError."""
        try:
            if reference in self._scenario.functions:
                target = self._target(reference)
                async with asyncio.timeout(timeout):
                    return await in_thread(lambda: functions.evaluate(target, state, timeout, self._folder))
            request = {"do": "evaluate", "reference": reference, "state": packed(state), "is_teardown": is_teardown}
            async with self._turn:
                self._is_reusable = False
                return (await self._ask(request, timeout))[0]["value"]
        except TimeoutError:
            raise ToolError(f"It took over {timeout:g} seconds.") from None
        except Lost as lost:
            raise ToolError(f"It {lost}.") from None

    async def start(self) -> None:
        if self._worker is None and self._references:
            await self._take_worker()

    async def _call_here(self, spec: ToolSpec, arguments: Json, state: Json) -> Outcome:
        target, began = self._target(spec.name), time.perf_counter()
        try:
            async with asyncio.timeout(spec.timeout):
                outcome = await in_thread(lambda: functions.call(target, arguments, state, spec.timeout, self._folder))
        except (TimeoutError, asyncio.CancelledError):
            self._copies, self._has_lost_a_process = None, True  # its thread runs on
            raise
        except Exception as error:
            outcome = failure(error)
        change = self._copies.change() if self._copies else "none"
        return replace(outcome, seconds=time.perf_counter() - began, in_memory=change)

    def _target(self, name: str) -> Any:
        if self._spare_copies is None:
            return self._scenario.functions[name]
        if self._copies is None:
            self._copies = self._spare_copies.pop() if self._spare_copies else Copies(self._scenario.functions)
        return self._copies.targets[name]

    async def _ask(self, request: Json, timeout: float) -> tuple[Json, float]:
        """The time counts from when the code is imported."""
        while True:
            is_borrowed = self._worker is None
            worker = self._worker or await self._take_worker()
            full = request | {"timeout": timeout} | ({"is_first": self._is_first} if request["do"] == "call" else {})
            began, self._is_first = time.perf_counter(), False
            try:
                async with asyncio.timeout(timeout):
                    return await in_thread(lambda: worker.ask(full)), time.perf_counter() - began  # noqa: B023
            except (Lost, TimeoutError, asyncio.CancelledError) as error:
                worker.kill()
                start(worker.close)
                self._worker = None
                if not (is_borrowed and isinstance(error, NotSent)):
                    self._has_lost_a_process = True
                    raise

    async def _take_worker(self) -> WorkerProcess:
        self._code = self._code or workers.Code.at(self._scenario.home, self._references)
        worker = None if self._folder else workers.idle_worker(self._code)
        if worker is None:
            starting = start(self._new_worker)
            try:
                worker = await asyncio.wrap_future(starting)
            except asyncio.CancelledError:
                starting.add_done_callback(_close_result)
                raise
            except (ToolError, OSError, Lost) as error:
                raise Unavailable(f"Its Python tools could not be started. {error}") from None
        self._worker, self._is_first = worker, True
        return worker

    def _new_worker(self) -> WorkerProcess:
        assert self._code is not None
        worker = workers.new_worker(self._code)
        if self._folder:
            teardown = None
            if self._teardown and self._teardown["reference"] in self._references:
                teardown = self._teardown | {"entry": str(worker.entry.file), "state": packed(self._teardown["state"])}
                worker.entry.note(worker.pid, _TEARDOWN_SECONDS_AFTER_A_KILL)
            worker.ask({"do": "enter", "folder": str(self._folder), "teardown": teardown})
        return worker

    def _let_go(self) -> None:
        assert self._code and self._worker
        workers.give_back(self._code, self._worker)
        self._worker = None

    async def aclose(self) -> None:
        copies, self._copies = self._copies, None
        if copies and self._spare_copies is not None and copies.change() == "none" and copies.is_clean:
            self._spare_copies.append(copies)
        if self._worker and self._is_reusable and not (self._folder or self._turn.locked()):
            self._let_go()
        elif worker := self._worker:
            self._worker = None
            await in_thread(worker.close)


def _close_result(starting: "concurrent.futures.Future[WorkerProcess]") -> None:
    if starting.exception() is None:
        start(starting.result().close)
