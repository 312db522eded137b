"""The terminal's side of a command that runs many sessions: the progress bar, Ctrl-C and the summary."""

import asyncio
import json
import signal
import sys
from collections.abc import Awaitable, Coroutine
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from typing import Any

from aah_app.batch.console import Console
from aah_app.batch.progress import progress_display
from aah_app.cli.local import download_with_progress
from aah_app.cli.terminal import INTERRUPTED, say
from aah_app.core.collector import calm_collector
from aah_app.core.message_parts import counted

if sys.platform == "win32":
    from asyncio import run as run_loop
else:
    from uvloop import run as run_loop  # it saves a tenth of a session's CPU

LOST, CAPPED = 1, 3
_STOPS = (signal.SIGINT, signal.SIGTERM)


@dataclass
class BatchConsole(Console):
    as_json: bool

    def execute(self, work: Coroutine[Any, Any, None]) -> int:
        """Returns the exit status."""
        interrupted = False
        try:
            # A user's model may print.
            with redirect_stdout(sys.stderr), progress_display("Sessions", sys.stderr.isatty()) as self._update:
                run_loop(_stopping_on_sigterm(work))
        except (KeyboardInterrupt, asyncio.CancelledError):
            interrupted = True
        self._summarise()
        return self._explain_end(interrupted)

    def say(self, text: str) -> None:
        """On standard error, since standard output may be the summary as JSON."""
        say(text, err=True)

    async def get_ready(self, local_models: set[str | None]) -> None:
        # A download blocks the event loop, whose own handling of signals would wait for it to end.
        handlers = {sign: signal.signal(sign, signal.default_int_handler) for sign in _STOPS if local_models}
        try:
            for source in local_models:
                download_with_progress(source)
        finally:
            for sign, handler in handlers.items():
                signal.signal(sign, handler)
        calm_collector()

    def show(self, done: int, total: int) -> None:
        self._update(done, total, self.progress_line())

    def _summarise(self) -> None:
        counts = self.counts
        if self.as_json:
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


async def _stopping_on_sigterm(work: Awaitable[None]) -> None:
    """A scheduler's SIGTERM stops a run as cleanly as Ctrl-C, where the event loop can handle signals."""
    main = asyncio.current_task()
    assert main is not None
    with suppress(NotImplementedError, RuntimeError, ValueError):
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, main.cancel)
    await work
