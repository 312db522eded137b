"""Make a model ready to run, and say how far that has come."""

import shutil
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from aah_app.models.base import ModelError
from aah_app.models.local.sources import DOWNLOAD_SIZES, READY_MADE, Source, locate


class Readiness(NamedTuple):
    ready: bool
    text: str
    fraction: float | None = None
    """How far the present stage has come; null while nothing is under way."""


# This process's work in progress, or its last failure, by the file being made.
_stages: dict[Path, Readiness] = {}


def readiness(source: str | None = None) -> Readiness:
    """Cheap and offline, so a page can poll it."""
    try:
        found = locate(source)
    except (ModelError, OSError) as error:
        return Readiness(False, str(error))
    if found.gguf.exists():
        return Readiness(True, f"{found.name} is ready.")
    if stage := _stages.get(found.gguf):
        return stage
    if found.folder:
        return Readiness(False, f"{found.name} needs a one-time conversion.")
    size = DOWNLOAD_SIZES.get(str(found.repository))
    amount = f"of {size}" if size else "from the Hugging Face hub"
    return Readiness(False, f"{found.name} needs a one-time download {amount}.")


def prepare(source: str | None = None) -> Path:
    """The model's GGUF file, downloaded and converted where need be. Blocks; safe from any thread or process."""
    try:
        found = locate(source)
        if not found.gguf.exists():
            _make_once(found)
    except OSError as error:
        raise ModelError(f"Could not prepare the local model: {error}") from error
    return found.gguf


def _make_once(found: Source) -> None:
    found.gguf.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(found.gguf.with_suffix(".lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        _stages.setdefault(found.gguf, Readiness(False, f"Another AAH process is preparing {found.name}.", 0))
        lock.acquire()
    try:
        if not found.gguf.exists():
            _make(found)
        _stages.pop(found.gguf, None)
    except BaseException as error:
        _stages[found.gguf] = Readiness(False, str(error) or f"Preparing {found.name} was interrupted.")
        raise
    finally:
        lock.release()


def _make(found: Source) -> None:
    def report(text: str, fraction: float) -> None:
        _stages[found.gguf] = Readiness(False, text, fraction)

    def downloading(done: int, total: int) -> None:
        report(f"Downloading {found.name}, once only: {done / 1e9:.2f} of {total / 1e9:.2f} GB.", done / (total or 1))

    report(f"Looking for {found.name}.", 0)
    from aah_app.models.local.convert import convert
    from aah_app.models.local.download import Withheld, download

    scratch = found.gguf.with_suffix(".download")
    fetched = found.folder
    if not found.variant and (build := READY_MADE.get(str(found.repository))):
        with suppress(Withheld):  # a mirror may carry only the publisher's own files
            fetched = download(build, None, scratch, downloading)
    fetched = fetched or download(str(found.repository), found.variant, scratch, downloading)
    if fetched.is_dir():
        convert(fetched, found.gguf, progress=lambda done: report(f"Converting {found.name}, once only.", done))
    else:
        fetched.replace(found.gguf)
    shutil.rmtree(scratch, ignore_errors=True)
