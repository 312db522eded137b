"""Run on an event loop in another thread, since a notebook's own is busy, and show progress from the caller's."""

import asyncio
import queue
import sys
import threading
import warnings
from collections.abc import Awaitable, Coroutine
from concurrent.futures import wait
from functools import cache
from pathlib import Path
from typing import Any

from tqdm import tqdm

from aah_app.batch.console import Console
from aah_app.core.errors import AahError
from aah_app.core.message_parts import printable

_REFRESH_SECONDS = 0.25
_THREAD = "aah-run"


@cache
def _loop() -> asyncio.AbstractEventLoop:
    """One for all runs: the async client inside a `python:` model stays bound to the loop that first used it."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name=_THREAD, daemon=True).start()
    return loop


class PythonConsole(Console):
    def __init__(
        self, db: Path | None, concurrency: int | None, max_tokens: int | None, dry_run: bool, progress: bool
    ) -> None:
        super().__init__(db, concurrency, max_tokens, dry_run)
        self._progress = progress
        self._lines: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._has_begun = False
        self._bar: tqdm[Any] | None = None

    def say(self, text: str) -> None:
        self._lines.put(printable(text, keep="\n\t"))

    async def download(self, source: str | None) -> None:
        from aah_app.models.local import prepare, readiness

        if not (state := readiness(source)).ready:
            self.say(state.text)
        await asyncio.to_thread(prepare, source)

    async def watch(self, work: Awaitable[None]) -> None:
        self._has_begun = True
        await work

    def execute(self, work: Coroutine[Any, Any, None]) -> None:
        """Blocks. After Ctrl-C it waits until the sessions have stopped, and then passes that on."""
        if threading.current_thread().name == _THREAD:
            work.close()
            raise AahError("api.run cannot be called by async code that is itself part of a run.")
        loop = _loop()
        task = asyncio.run_coroutine_threadsafe(_started(work), loop).result()
        ended = asyncio.run_coroutine_threadsafe(asyncio.wait([task]), loop)
        try:
            while not wait([ended], _REFRESH_SECONDS).done:
                self._show()
        except BaseException:
            loop.call_soon_threadsafe(task.cancel)
            ended.result()
            print(*self.shortfalls(interrupted=True), sep="\n", file=sys.stderr)
            raise
        finally:
            self._show()
            if self._bar is not None:
                self._bar.close()
        task.result()
        if shortfalls := "\n".join(self.shortfalls(interrupted=False)):
            warnings.warn(printable(shortfalls, keep="\n"), stacklevel=3)

    def _show(self) -> None:
        has_begun = self._has_begun  # read first, so that the plan comes before the bar
        while not self._lines.empty():
            tqdm.write(self._lines.get(), file=sys.stderr)
        if has_begun and self._progress:
            to_run = self.counts.sessions - self.counts.already_done
            if self._bar is None:
                self._bar = tqdm(total=to_run, unit="session", smoothing=0)
            self._bar.set_postfix_str(self.progress_line(), refresh=False)
            self._bar.update(to_run - self.counts.left - self._bar.n)


async def _started(work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
    return asyncio.create_task(work)
