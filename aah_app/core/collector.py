"""Python's cycle collector, where it is in the way."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def collect_less_often() -> None:
    """Libraries then load faster, and sessions' objects mostly get to die before a collection is due."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def calm_collector() -> None:
    """For a process that has loaded its libraries and now runs sessions. Their objects are left out of collections."""
    gc.freeze()
    collect_less_often()


@contextmanager
def collector_paused() -> Iterator[None]:
    """For code that makes very many objects and no cycles. The collector would walk them all, again and again."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()
