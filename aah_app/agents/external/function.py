"""`agent:MODULE:ATTRIBUTE`, which runs in a process of its own, and a function given as an object, in a thread."""

import asyncio
from collections.abc import Coroutine
from concurrent.futures import Future
from typing import Any

from aah_app.agents.external.agent import ExternalAgent, Run
from aah_app.agents.external.calling import AgentFunction, outcome_of
from aah_app.agents.external.line import Answer, Failure, Line
from aah_app.agents.external.workers import Worker, Workers
from aah_app.models.registry import Models
from aah_app.tools.threads import start, users_loop


class FunctionAgent(ExternalAgent):
    @classmethod
    async def check(cls, models: Models, spec: str) -> None:
        if spec not in models.functions:
            workers = models.shared(Workers)
            await workers.give_back(await workers.take(models.resolve(spec).target))

    async def start(self, request: str, line: Line) -> Run:
        if function := self._models.functions.get(self._spec):
            return _InThread(function, request, line)
        workers = self._models.shared(Workers)
        worker = await workers.take(self._models.resolve(self._spec).target)
        worker.begin(request, line)
        return _InWorker(workers, worker)


class _InWorker:
    def __init__(self, workers: Workers, worker: Worker) -> None:
        self._workers, self._worker = workers, worker

    def errors(self) -> str:
        return self._worker.program.errors()

    async def end(self) -> None:
        await self._workers.give_back(self._worker)


class _InThread:
    """A thread cannot be killed. A coroutine is cancelled, and a plain function stops at its next call."""

    def __init__(self, function: AgentFunction, request: str, line: Line) -> None:
        self._coroutine: Future[Answer | Failure] | None = None
        self._loop, tools = users_loop(), line.tools
        start(lambda: line.finish(outcome_of(function, request, tools, line.call, self._wait_for)))

    def _wait_for(self, coroutine: Coroutine[Any, Any, Answer | Failure]) -> Answer | Failure:
        self._coroutine = asyncio.run_coroutine_threadsafe(coroutine, self._loop)
        return self._coroutine.result()

    def errors(self) -> str:
        return ""

    async def end(self) -> None:
        if self._coroutine:
            self._coroutine.cancel()
