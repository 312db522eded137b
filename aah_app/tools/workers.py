"""Where worker processes come from: one for each folder imports the code, and sessions get copies of it."""

import atexit
import itertools
import logging
import os
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from aah_app.core.scenario import Json
from aah_app.tools import process
from aah_app.tools.code import module_of
from aah_app.tools.process import Lost, NotSent, WorkerProcess
from aah_app.tools.threads import ToolError, start

_MOST_FOLDERS = 8
_MOST_IDLE = 40

logger = logging.getLogger(__name__)


class ImportFailed(ToolError):
    """The import crashed or hung, as it would for each other tool of that file."""


class Code(NamedTuple):
    """All the functions that a session may call, in one version of their files."""

    folder: str
    references: tuple[str, ...]
    versions: tuple[tuple[int, int], ...]

    @classmethod
    def at(cls, folder: Path, references: list[str]) -> "Code":
        home, versions = os.path.abspath(folder), []  # noqa: PTH100
        for module in dict.fromkeys(map(module_of, references)):
            with suppress(OSError):
                status = os.stat(os.path.join(home, module.replace("\\", "/")))  # noqa: PTH116, PTH118
                versions.append((status.st_mtime_ns, status.st_size))
        return cls(home, tuple(references), tuple(versions))

    @property
    def modules(self) -> str:
        return ", ".join(dict.fromkeys(map(module_of, self.references)))


@dataclass
class _Importer:
    worker: WorkerProcess
    loaded: dict[Code, tuple[int, str | None]] = field(default_factory=dict)
    """The number that it was loaded under, and why it cannot be forked."""
    libraries: set[str] = field(default_factory=set)
    """Those that tools import only when called, which each session would otherwise import again."""
    lock: threading.Lock = field(default_factory=threading.Lock)


_importers: dict[str, _Importer] = {}
"""By folder. The most recently used comes last."""
_idle: list[tuple[Code, WorkerProcess]] = []
_numbers = itertools.count()
_lock = threading.Lock()


def describe(reference: str, folder: Path, *, is_module: bool, has_schema: bool) -> list[Json]:
    """The fields of a ToolSpec, for one tool or for each of a module's. Blocks."""
    request = {"do": "describe", "reference": reference, "is_module": is_module, "has_schema": has_schema}
    return _ask_importer(folder, request, reference if is_module else module_of(reference))["tools"]


def check_hook(reference: str, folder: Path) -> None:
    """Raises ToolError unless it is a function that AAH can call by itself. Blocks."""
    _ask_importer(folder, {"do": "check_hook", "reference": reference}, module_of(reference))


def _ask_importer(folder: Path, request: Json, module: str) -> Json:
    home = os.path.abspath(folder)  # noqa: PTH100
    with suppress(NotSent):
        return _importing(_importer_for(home).worker, request | {"folder": home}, module, may_be_gone=True)
    return _importing(_importer_for(home).worker, request | {"folder": home}, module)


def idle_worker(code: Code) -> WorkerProcess | None:
    """One that has served other sessions, and can undo all that they changed."""
    with _lock:
        place = next((place for place in reversed(range(len(_idle))) if _idle[place][0] == code), None)
        return None if place is None else _idle.pop(place)[1]


def new_worker(code: Code) -> WorkerProcess:
    """Blocks. Raises ToolError."""
    with suppress(Lost):
        return _new_worker(code)
    try:
        return _new_worker(code)
    except Lost as lost:
        raise ImportFailed(f"The process that imported {code.modules} {lost}.") from None


def _new_worker(code: Code) -> WorkerProcess:
    importer = _importer_for(code.folder)
    with importer.lock:
        request = {"do": "load", "folder": code.folder, "references": code.references}
        request["libraries"] = sorted(importer.libraries)
        if code not in importer.loaded:
            number = next(_numbers)
            reply = _importing(importer.worker, request | {"number": number}, code.modules, may_be_gone=True)
            obstacle = reply["obstacle"]
            importer.loaded[code] = number, obstacle
            if obstacle:
                logger.warning(
                    "Importing %s %s, so sessions may each have to import it again. Doing that in a tool is quicker.",
                    code.modules,
                    obstacle,
                )
        number, obstacle = importer.loaded[code]
        if obstacle is None:
            return importer.worker.forked(number)
    worker = WorkerProcess.started()
    try:
        _importing(worker, request | {"number": number}, code.modules)
    except ToolError:
        worker.close()
        raise
    return worker


def import_ahead(code: Code, libraries: list[str]) -> None:
    with _lock:
        importer = _importers.get(code.folder)
    if importer and not importer.libraries.issuperset(libraries):
        start(lambda: _add_libraries(importer, libraries))


def _add_libraries(importer: _Importer, libraries: list[str]) -> None:
    with importer.lock:
        importer.libraries.update(libraries)
        importer.loaded.clear()


def give_back(code: Code, worker: WorkerProcess) -> None:
    with _lock:
        _idle.append((code, worker))
        if len(_idle) > _MOST_IDLE:
            start(_idle.pop(0)[1].close)


def _importing(worker: WorkerProcess, request: Json, module: str, may_be_gone: bool = False) -> Json:
    try:
        return worker.ask_within(process.IMPORT_SECONDS, request)
    except TimeoutError:
        cause = f"Importing {module} took over {process.IMPORT_SECONDS} seconds."
        raise ImportFailed(f"{cause} Does it run something at import?") from None
    except Lost as lost:
        if may_be_gone and isinstance(lost, NotSent):
            raise
        raise ImportFailed(f"Importing {module} {lost}.") from None


def _importer_for(folder: str) -> _Importer:
    with _lock:
        importer = _importers.pop(folder, None)
        if importer and not importer.worker.is_alive:
            start(importer.worker.close)
            importer = None
        _importers[folder] = importer or _Importer(WorkerProcess.started())
        unused = [key for key, other in _importers.items() if not other.lock.locked() and key != folder]
        for key in unused[:-_MOST_FOLDERS]:
            start(_importers.pop(key).worker.close)
        return _importers[folder]


@atexit.register
def _close_all() -> None:
    with _lock:
        workers = [worker for _, worker in _idle] + [importer.worker for importer in _importers.values()]
    for worker in workers:
        worker.close()
