"""The `local` model behind the Model protocol."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from langchain_core.messages import AIMessage

from aah_app.core.scenario import Json
from aah_app.models.base import ModelError, ModelRequest
from aah_app.models.local import prompts
from aah_app.models.local.agent import Narrator, Turn
from aah_app.models.local.files import prepare
from aah_app.models.local.runtime import Runtime, Watcher
from aah_app.models.local.sources import locate
from aah_app.models.progress import Progress

Result = TypeVar("Result")

_SAMPLING = ("temperature", "top_p", "top_k", "min_p", "repeat_penalty", "seed", "max_tokens")
_POLL_SECONDS = 0.1


class LocalModel:
    """Downloads and loads at the first request. Requests wait their turn, which does not count as the model's time."""

    def __init__(self, source: str | None, sampling: Json, loaded: "dict[Path, Weights] | None" = None) -> None:
        """`loaded` is shared between models, so that one file is in memory once, whichever spec names it."""
        for name, value in sampling.items():
            if name not in _SAMPLING:
                raise ModelError(f"The local model has no sampling setting '{name}'. It takes {', '.join(_SAMPLING)}.")
            if isinstance(value, bool) or not isinstance(value, int | float):
                raise ModelError(f"The sampling setting '{name}' must be a number.")
        gguf = locate(source).gguf  # a mistyped path is a bad spec, and is refused now
        self._source = source
        self._sampling = sampling
        self._weights = ({} if loaded is None else loaded).setdefault(gguf, Weights(gguf))

    async def complete(self, request: ModelRequest) -> AIMessage:
        weights, progress = self._weights, request.progress or Progress()
        if request.progress or request.purpose != "awareness":  # nobody waits for one that is put aside
            weights.warming.unwanted.set()
        if weights.turn.locked():
            progress.enter("queued", "The local model is busy with another session.")
        async with weights.turn:
            if not weights.runtime.loaded:
                progress.enter("loading")
                await _in_background(lambda: prepare(self._source))
            elif progress.stage == "queued":
                progress.enter("thinking")
            watcher = Narrator(progress)
            try:
                return await _in_background(Turn(weights.runtime, request, self._sampling, watcher).reply)
            finally:
                watcher.unwanted.set()  # a stopped session must not keep the model busy

    def warm_up(self, first: ModelRequest | None) -> threading.Thread | None:
        """Load a model that is on the disk, and work out a session's first reply, which the runtime remembers.

        It waits for the requests under way, and a session's next turn calls it off.
        """
        weights, progress = self._weights, Progress()
        if not weights.gguf.exists():
            return None
        weights.warming.unwanted.set()
        weights.warming = watcher = Narrator(progress)

        def work_ahead() -> None:
            while weights.turn.locked() and not watcher.unwanted.wait(_POLL_SECONDS):
                pass
            with suppress(ModelError):  # the first request will say what is wrong
                if first and first.tools:
                    Turn(weights.runtime, replace(first, progress=progress), self._sampling, watcher).reply()
                else:
                    weights.runtime.complete(prompts.SHARED, max_tokens=0, watcher=watcher, starts=[prompts.SHARED])

        thread = threading.Thread(target=work_ahead, name="local-warm-up", daemon=True)
        thread.start()
        return thread

    async def aclose(self) -> None:
        self._weights.warming.unwanted.set()
        await _in_background(self._weights.runtime.close)


class Weights:
    """One GGUF file, and the queue for it."""

    def __init__(self, gguf: Path) -> None:
        self.gguf = gguf
        self.runtime = Runtime(gguf)
        self.turn = asyncio.Lock()
        self.warming = Watcher()


async def _in_background(work: Callable[[], Result]) -> Result:
    """On a daemon thread, because Ctrl-C would wait for an executor's thread to finish the download."""
    future: Future[Result] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, name="local-model", daemon=True).start()
    return await asyncio.wrap_future(future)
