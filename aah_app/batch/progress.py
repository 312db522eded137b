"""The one progress display, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

_LOG_EVERY_SECONDS = 30


@contextmanager
def progress_display(label: str, as_bar: bool) -> Iterator[Callable[..., None]]:
    """Gives `update(done, total, note="")`. A bar appears with the first update; a log gets a line now and then."""
    bar, logged = None, time.monotonic()

    def update(done: int, total: int, note: str = "") -> None:
        nonlocal bar, logged
        if as_bar:
            if bar is None:
                # Without `nrows`, a terminal that reports no height gets no bar.
                bar = tqdm(desc=label, total=total, initial=done, smoothing=0, miniters=0, nrows=20)
            bar.set_postfix_str(note, refresh=False)
            bar.update(done - bar.n)
        elif time.monotonic() - logged >= _LOG_EVERY_SECONDS:
            logged = time.monotonic()
            print(f"{time.strftime('%H:%M:%S')}  {label}: {done:,} of {total:,}  {note}".strip(), file=sys.stderr)

    try:
        yield update
    finally:
        if bar is not None:
            bar.close()
