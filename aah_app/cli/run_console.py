"""The terminal's side of a command that runs many sessions: the progress bar, Ctrl-C and the summary."""

import asyncio
import json
import signal
import sys
import time
from collections.abc import Awaitable, Coroutine, Sequence
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import Any

from aah_app.batch.counts import RunCounts
from aah_app.cli.terminal import INTERRUPTED, say
from aah_app.core.collector import calm_collector
from aah_app.core.errors import AahError
from aah_app.core.message_parts import counted
from aah_app.models.metered import MeteredModels

LOST, CAPPED = 1, 3
_LOG_EVERY_SECONDS = 30


class BatchConsole:
    def __init__(
        self, db: Path | None, concurrency: int | None, max_tokens: int | None, dry_run: bool, as_json: bool
    ) -> None:
        self.db = db
        self._concurrency = concurrency
        self._max_tokens = max_tokens
        self.dry_run = dry_run
        self._as_json = as_json
        self.models = MeteredModels()
        self.counts = RunCounts()
        self.estimate: dict[str, int] = {}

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

    def check_roles(self, agents: Sequence[str], others: Sequence[str | None]) -> None:
        for spec in agents:
            self.models.resolve(spec)
        for spec in filter(None, others):
            if not self.models.is_model(spec):
                raise AahError(f"'{spec}' can only be the agent: it cannot help, judge or play tools. Name a model.")

    async def get_ready(self, specs: Sequence[str]) -> int:
        """Fail before any session is logged where a key or a download is missing. Returns the concurrency."""
        for spec in specs:
            await self.models.check(spec)
        resolved = [self.models.resolve(spec) for spec in specs]
        for source in {spec.target for spec in resolved if spec.kind == "local"}:
            _download(source or None)
        return self._concurrency or (1 if any(spec.kind in ("local", "tuned") for spec in resolved) else 8)

    def has_tokens_left(self) -> bool:
        return self._max_tokens is None or self.models.tokens < self._max_tokens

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
        from rich.console import Console

        to_run = self.counts.sessions - self.counts.already_done
        columns = [progress.BarColumn(24), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()]
        counts = progress.TextColumn("{task.description}", markup=False)
        options: dict[str, Any] = {"auto_refresh": False, "transient": True, "speed_estimate_period": 1800}
        with progress.Progress(*columns, counts, console=Console(stderr=True), **options) as bar:
            row = bar.add_task("", total=to_run)
            while True:
                bar.update(row, completed=to_run - self.counts.left, description=self._progress_line(), refresh=True)
                await asyncio.sleep(0.25)

    async def _log_progress(self) -> None:
        while True:
            await asyncio.sleep(_LOG_EVERY_SECONDS)
            done = self.counts.sessions - self.counts.left
            self.say(f"{time.strftime('%H:%M:%S')}  {done:,} of {self.counts.sessions:,}: {self._progress_line()}")

    def _progress_line(self) -> str:
        counts = self.counts
        optional = {"ungraded": counts.ungraded, "lost": counts.lost, "run by another process": counts.done_elsewhere}
        shown = {"passed": counts.passed, "failed": counts.failed} | {name: n for name, n in optional.items() if n}
        return ", ".join(f"{n:,} {name}" for name, n in shown.items()) + f"; {self.models.tokens:,} tokens"

    def _summarise(self) -> None:
        counts = self.counts
        if self._as_json:
            shown = {name: value for name, value in vars(counts).items() if isinstance(value, int)}
            more = {"left": counts.left, "tokens": self.models.tokens, "losses": dict(counts.losses)}
            print(json.dumps(shown | more | {"estimate": self.estimate}, indent=2))
        elif self.dry_run:
            print(f"Dry run: {counted(counts.left, 'session')} to go. Nothing was run.")
        elif counts.sessions > counts.already_done:
            print(f"This run: {self._progress_line()}.", flush=True)

    def _explain_end(self, interrupted: bool) -> int:
        counts = self.counts
        for message, times in counts.losses.most_common():
            self.say(f"{counted(times, 'session')} lost: {message}")
        for model in counts.given_up:
            self.say(f"Stopped early: every session on {model} was failing for the same reason.")
        left = counted(counts.left, "session")
        if interrupted:
            to_go = f" with {left} to go" if counts.sessions else ""
            self.say(f"Stopped{to_go}. All finished steps are saved, and the same command resumes.")
            return INTERRUPTED
        if counts.lost:
            self.say(f"The same command retries what was lost{f', and runs the other {left}' if counts.left else ''}.")
            return LOST
        if not self.dry_run and counts.left and not self.has_tokens_left():
            self.say(f"Stopped at the cap of {self._max_tokens:,} tokens, with {left} to go. The same command resumes.")
            return CAPPED
        if not self.dry_run and counts.left > 0:
            self.say(f"{left} did not run. The same command resumes.")
            return LOST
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
