"""Work through items, several at a time."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

Item = TypeVar("Item")

_WIDEST_GAP = 0.015


class _Spacing:
    """Keeps starts a little apart.

    Sessions that start together get their replies together, and then each waits for the others' turn on the CPU, at
    every step. The gap is half of what even spacing would give the quickest recent sessions, so it sets no limit.
    """

    def __init__(self, concurrency: int) -> None:
        self.durations: deque[float] = deque(maxlen=2 * concurrency)
        self._concurrency = concurrency
        self._next_start = 0.0

    def wait(self) -> float:
        now = time.monotonic()
        start = max(now, self._next_start)
        self._next_start = start + min(_WIDEST_GAP, min(self.durations, default=0) / self._concurrency / 2)
        return start - now


async def for_each(items: Iterable[Item], work: Callable[[Item], Awaitable[None]], concurrency: int) -> None:
    """Items are taken only as workers come free. The first exception stops them all."""
    remaining, spacing = iter(items), _Spacing(concurrency)

    async def worker() -> None:
        for item in remaining:
            await asyncio.sleep(spacing.wait())  # even at 0: work that never waits must not keep Ctrl-C out
            began = time.monotonic()
            await work(item)
            spacing.durations.append(time.monotonic() - began)

    workers = [asyncio.create_task(worker()) for _ in range(concurrency)]
    try:
        await asyncio.gather(*workers)
    finally:
        for task in workers:
            task.cancel()
        await asyncio.gather(*workers, return_exceptions=True)
