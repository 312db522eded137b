"""The terminal's side of a command that runs many sessions: the progress bar, Ctrl-C and the summary."""

import asyncio
import json
import signal
import sys
import time
from collections.abc import Awaitable, Coroutine
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import Any

from aah_app.batch.console import Console
from aah_app.cli.terminal import INTERRUPTED, say
from aah_app.core.collector import calm_collector
from aah_app.core.message_parts import counted

LOST, CAPPED = 1, 3
_LOG_EVERY_SECONDS = 30


class BatchConsole(Console):
    def __init__(
        self, db: Path | None, concurrency: int | None, max_tokens: int | None, dry_run: bool, as_json: bool
    ) -> None:
        super().__init__(db, concurrency, max_tokens, dry_run)
        self._as_json = as_json

    def execute(self, work: Coroutine[Any, Any, None]) -> int:
        """Returns the exit status."""
        interrupted = False
        try:
            with redirect_stdout(sys.stderr):  # a user's model may print
                asyncio.run(_stopping_on_sigterm(work))
        except (KeyboardInterrupt, asyncio.CancelledError):
            interrupted = True
        self._summarise()
        return self._explain_end(interrupted)

    def say(self, text: str) -> None:
        """On standard error, since standard output may be the summary as JSON."""
        say(text, err=True)

    async def download(self, source: str | None) -> None:
        _download(source)

    async def watch(self, work: Awaitable[None]) -> None:
        calm_collector()
        showing = asyncio.create_task(self._draw_bar() if sys.stderr.isatty() else self._log_progress())
        try:
            await work
        finally:
            showing.cancel()
            await asyncio.gather(showing, return_exceptions=True)

    async def _draw_bar(self) -> None:
        from rich import progress
        from rich.console import Console as Terminal

        to_run = self.counts.sessions - self.counts.already_done
        columns = [progress.BarColumn(24), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()]
        counts = progress.TextColumn("{task.description}", markup=False)
        options: dict[str, Any] = {"auto_refresh": False, "transient": True, "speed_estimate_period": 1800}
        with progress.Progress(*columns, counts, console=Terminal(stderr=True), **options) as bar:
            row = bar.add_task("", total=to_run)
            while True:
                bar.update(row, completed=to_run - self.counts.left, description=self.progress_line(), refresh=True)
                await asyncio.sleep(0.25)

    async def _log_progress(self) -> None:
        while True:
            await asyncio.sleep(_LOG_EVERY_SECONDS)
            done = self.counts.sessions - self.counts.left
            self.say(f"{time.strftime('%H:%M:%S')}  {done:,} of {self.counts.sessions:,}: {self.progress_line()}")

    def _summarise(self) -> None:
        counts = self.counts
        if self._as_json:
            print(json.dumps(self.summary(), indent=2))
        elif self.dry_run:
            print(f"Dry run: {counted(counts.left, 'session')} to go. Nothing was run.")
        elif counts.sessions > counts.already_done:
            print(f"This run: {self.progress_line()}.", flush=True)

    def _explain_end(self, interrupted: bool) -> int:
        counts = self.counts
        say(*self.shortfalls(interrupted), err=True)
        if interrupted:
            return INTERRUPTED
        if counts.lost or (counts.left > 0 and not self.dry_run):
            return LOST if counts.lost or self.has_tokens_left() else CAPPED
        if not self.dry_run and counts.sessions:
            self.say(f"For the rates: aah report{f' --db {self.db}' if self.db else ''}")
        return 0


def _download(source: str | None) -> None:
    """This blocks the event loop, whose own handling of signals would wait for the download to end."""
    from aah_app.cli.local import download_with_progress

    handlers = {number: signal.signal(number, signal.default_int_handler) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        download_with_progress(source)
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


async def _stopping_on_sigterm(work: Awaitable[None]) -> None:
    """A scheduler's SIGTERM stops a run as cleanly as Ctrl-C, where the event loop can handle signals."""
    main = asyncio.current_task()
    assert main is not None
    with suppress(NotImplementedError, RuntimeError, ValueError):
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, main.cancel)
    await work
