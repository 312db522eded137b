"""What a run of many sessions needs of whoever started it, be that a terminal or a notebook."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from aah_app.batch.counts import RunCounts
from aah_app.batch.runner import Runner
from aah_app.core.errors import AahError
from aah_app.core.message_parts import counted
from aah_app.models.metered import MeteredModels


@dataclass
class Console(ABC):
    db: Path | None
    concurrency: int | None
    max_tokens: int | None
    dry_run: bool

    def __post_init__(self) -> None:
        self.models = MeteredModels()
        self.counts = RunCounts()
        self.estimate: dict[str, float | None] = {}
        self.problems: list[str] = []
        """What went wrong without losing a session."""

    @abstractmethod
    def say(self, text: str) -> None: ...

    @abstractmethod
    async def get_ready(self, local_models: set[str | None]) -> None:
        """The last step before the sessions: download these."""

    @abstractmethod
    def show(self, done: int, total: int) -> None: ...

    def check_roles(self, agents: Sequence[str], others: Sequence[str | None]) -> None:
        for spec in agents:
            self.models.resolve(spec)
        for spec in filter(None, others):
            if not self.models.is_model(spec):
                raise AahError(f"'{spec}' can only be the agent: it cannot help, judge or play tools. Name a model.")

    async def run(self, runner: Runner[Any], specs: Sequence[str]) -> None:
        """Fails before any session is logged where one of these models lacks a key or a download."""
        if self.dry_run or not runner.counts.left:
            return
        for spec in specs:
            await self.models.check(spec)
        resolved = [self.models.resolve(spec) for spec in specs]
        await self.get_ready({spec.target or None for spec in resolved if spec.kind == "local"})
        usual = 1 if any(spec.kind in ("local", "tuned") for spec in resolved) else 8
        await runner.run(self.concurrency or usual, self.show, self.has_tokens_left)

    def has_tokens_left(self) -> bool:
        return self.max_tokens is None or self.models.tokens < self.max_tokens

    def progress_line(self) -> str:
        counts = self.counts
        optional = {"ungraded": counts.ungraded, "lost": counts.lost, "run by another process": counts.done_elsewhere}
        shown = {"passed": counts.passed, "failed": counts.failed} | {name: n for name, n in optional.items() if n}
        spent = f"; {self.models.tokens:,} tokens" if self.models.tokens else ""  # a script has none to report
        return ", ".join(f"{n:,} {name}" for name, n in shown.items()) + spent

    def summary(self) -> dict[str, Any]:
        counts = self.counts
        shown = {name: value for name, value in vars(counts).items() if isinstance(value, int)}
        more = {"left": counts.left, "tokens": self.models.tokens, "losses": dict(counts.losses)}
        return shown | more | {"estimate": self.estimate}

    def shortfalls(self, interrupted: bool) -> Iterator[str]:
        """Why the run is not whole, and what to do about it."""
        counts = self.counts
        yield from self.problems
        if counts.crashed:
            yield f"The agent broke down in {counted(counts.crashed, 'session')}, scored as failed. In the first:"
            yield from counts.first_crash.splitlines()
        for message, times in counts.losses.most_common():
            yield f"{counted(times, 'session')} lost: {message}"
        for model in counts.given_up:
            yield f"Stopped early: every session on {model} was failing for the same reason."
        left, unfinished = counted(counts.left, "session"), counts.left > 0 and not self.dry_run
        if interrupted:
            to_go = f" with {left} to go" if counts.sessions else ""
            yield f"Stopped{to_go}. All finished steps are saved, and the same command resumes."
        elif counts.lost:
            yield f"The same command retries what was lost{f', and runs the other {left}' if counts.left else ''}."
        elif unfinished and not self.has_tokens_left():
            yield f"Stopped at the cap of {self.max_tokens:,} tokens, with {left} to go. The same command resumes."
        elif unfinished:
            yield f"{left} did not run. The same command resumes."
