"""The inside of a worker process. It answers one request at a time; each request and reply is a line of JSON.

A folder's first worker imports the code and describes it. Those that run it are forked from that one where this is
safe, and otherwise started as it was.
"""

import atexit
import contextvars
import importlib
import json
import os
import random
import re
import sys
import threading
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, Any

from aah_app.core.environment import FOLDER_VARIABLE
from aah_app.core.scenario import Json
from aah_app.tools import code, functions, secrets
from aah_app.tools.forking import Forker, has_children
from aah_app.tools.langchain_tools import is_langchain_tool
from aah_app.tools.memory import Change, Memory, is_users_module
from aah_app.tools.outcome import as_json, failure
from aah_app.tools.state_files import unpacked
from aah_app.tools.threads import ToolError

_SPARE_CHARACTERS = 100_000  # kept past the cap, so that a secret is never cut in two before it is hidden
_QUICK_TO_WATCH = 5_000


def main(door: str) -> None:
    requests, replies = take_over_standard_streams()
    worker = _Worker(Forker(int(door), requests, replies))
    for line in requests:
        request = json.loads(line)
        worker.take_variables(request.pop("variables"))
        try:
            reply = getattr(worker, request.pop("do"))(**request)
        except BaseException as error:
            reply = {"error": str(error) if isinstance(error, ToolError) else f"{type(error).__name__}: {error}"}
        if reply is not None:
            # The first line break ends whatever was printed while Python started.
            written = json.dumps({"aah": reply, "secrets": worker.new_secrets()}, default=as_json)
            with suppress(OSError):
                replies.write(f"\n{written}\n".encode())
                replies.flush()
    worker.finish()


def take_over_standard_streams() -> tuple[IO[bytes], IO[bytes]]:
    """Leaves tools, their C code and their children no input, and standard error for all output."""
    # The app takes the end of the replies for the end of this process, so only the system may close them.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", closefd=False)
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(2, 1)
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    if sys.platform != "win32":  # a forked child that kept the pipe open would hide this process's end
        os.register_at_fork(after_in_child=partial(os.dup2, nothing, replies.fileno()))
    return requests, replies


class _Loaded:
    """A scenario's code, and what it held just after its import."""

    def __init__(self, folder: Path, references: list[str]) -> None:
        self.targets = {reference: code.resolve(reference, folder) for reference in references}
        for target in self.targets.values():
            functions.prepare(target)
        self._modules = [code.load_module(module, folder) for module in set(map(code.module_of, references))]
        self.start = self.memory()

    def memory(self) -> Memory:
        packages = {module.__name__.partition(".")[0] for module in self._modules}
        return Memory(self._modules, packages - {"aah_app"})  # a benchmark's tools keep all in the session's state


class _Worker:
    """Each public method but the first three answers a request."""

    def __init__(self, forker: Forker) -> None:
        self._forker = forker
        self._all_loaded: dict[int, _Loaded] = {}
        self._loaded: _Loaded
        self._latest: Memory | None = None
        """As the last call left it. None once it has changed, until it is looked at again."""
        self._has_changed = False
        self._folder: Path | None = None
        self._teardown: Json | None = None
        self._unseeded = self._random = random.getstate()
        self._secrets: list[str] = []
        self._mark_start()

    def take_variables(self, changes: dict[str, str | None]) -> None:
        for name, value in changes.items():
            for variables in (os.environ, self._variables):
                if value is None:
                    variables.pop(name, None)
                else:
                    variables[name] = value

    def new_secrets(self) -> list[str]:
        """The user's code may have read keys of its own into this process's environment."""
        known, self._secrets = self._secrets, secrets.held_here()
        return [secret for secret in self._secrets if secret not in known]

    def finish(self) -> None:
        if self._teardown:  # the app was killed
            for stream in (1, 2):
                os.dup2(0, stream)
            entry = Path(self._teardown.pop("entry"))
            with suppress(Exception):
                self.evaluate(**self._teardown)
            entry.unlink(missing_ok=True)
        if self._forker.is_child:
            atexit._run_exitfuncs()
            if self._has_changed:
                with suppress(Exception):
                    self._loaded.start.restore()  # which closes the files that calls have left open
            os._exit(0)

    def describe(self, folder: str, reference: str, is_module: bool, has_schema: bool) -> Json:
        if not is_module:
            return {"tools": [_described(reference, code.resolve(reference, Path(folder)), has_schema)]}
        targets = functions.tools_in(code.load_module(reference, Path(folder)))
        if not targets:
            raise ToolError(f"{reference} has no public functions or LangChain tools.")
        return {"tools": [_described(f"{reference}:{name}", target, False) for name, target in targets.items()]}

    def check_hook(self, folder: str, reference: str) -> Json:
        functions.check_hook(code.resolve(reference, Path(folder)))
        return {}

    def load(self, number: int, folder: str, references: list[str], libraries: list[str]) -> Json:
        for library in libraries:
            with suppress(Exception):
                importlib.import_module(library)
        self._loaded = self._all_loaded[number] = _Loaded(Path(folder), references)
        self._latest, self._random = self._loaded.start, random.getstate()
        self._mark_start()
        return {"obstacle": self._forker.obstacle()}

    def fork(self, number: int, gone: list[int]) -> Json | None:
        if pid := self._forker.fork(gone):
            return {"pid": pid}
        self._loaded = self._all_loaded[number]
        self._latest = self._loaded.start
        self._reset_random()
        return None

    def status(self, pid: int) -> Json:
        return {"status": self._forker.status_of(pid)}

    def enter(self, folder: str, teardown: Json | None) -> Json:
        self._folder, self._teardown = Path(folder), teardown
        os.chdir(folder)
        os.environ[FOLDER_VARIABLE] = folder
        self._mark_start()
        return {}

    def evaluate(self, reference: str, state: Json, timeout: float, is_teardown: bool = False) -> Json:
        self._teardown = None if is_teardown else self._teardown
        self._latest = None
        return {"value": functions.evaluate(self._loaded.targets[reference], unpacked(state), timeout, self._folder)}

    def call(
        self, reference: str, arguments: Json, state: Json, timeout: float, max_chars: int, is_first: bool
    ) -> Json:
        """`is_first`: the calls before it were another session's."""
        start = self._loaded.start
        if is_first and self._has_changed:
            start.restore()
            self._reset_random()
            self._latest, self._has_changed = start, False
        if self._latest is None and start.size < _QUICK_TO_WATCH:
            self._latest = self._loaded.memory()
        drawn = start.uses_random and random.getstate()
        try:
            run = partial(functions.call, self._loaded.targets[reference], arguments, unpacked(state), timeout)
            outcome = contextvars.Context().run(run, self._folder)  # without what an earlier call has set
        except BaseException as error:
            outcome = failure(error)
        changes = [change.model_dump() for change in outcome.changes]
        reply = {"status": outcome.status, "content": outcome.content[: max_chars * 4 + _SPARE_CHARACTERS]}
        return reply | {"changes": changes} | self._what_changed(bool(drawn) and drawn != random.getstate())

    def _what_changed(self, has_drawn: bool) -> Json:
        start = self._loaded.start
        change: Change = self._latest.change() if self._latest else "maybe"
        imported = sys.modules.keys() - self._modules if len(sys.modules) != len(self._modules) else set()
        libraries = [name for name in imported if name in start.names and not is_users_module(name)]
        is_altered = any(map(is_users_module, imported)) or (os.environ.copy(), _here()) != (self._variables, self._at)
        if change == "none" and (is_altered or (has_drawn and self._random != self._unseeded)):
            change = "maybe"
        if change != "none":
            self._latest = None
        self._has_changed |= change != "none" or has_drawn
        is_busy = threading.active_count() > self._threads or has_children()
        has_library = any(name.partition(".")[0] not in sys.stdlib_module_names for name in libraries)
        draws_with_numpy = "numpy.random" in sys.modules and "random" in start.names
        is_reusable = not (is_altered or is_busy or has_library or draws_with_numpy) and start.can_restore()
        return {"change": change, "is_reusable": is_reusable, "is_clean": not self._has_changed, "libraries": libraries}

    def _mark_start(self) -> None:
        self._variables, self._at = os.environ.copy(), _here()
        self._modules, self._threads = set(sys.modules), threading.active_count()

    def _reset_random(self) -> None:
        """As in a new process: the same numbers each time only if the code has seeded them."""
        if self._random == self._unseeded:
            random.seed()
        else:
            random.setstate(self._random)
        if (numpys := sys.modules.get("numpy.random")) and numpys.get_bit_generator().seed_seq is not None:
            numpys.seed()


def _here() -> str:
    try:
        return os.getcwd()  # noqa: PTH109
    except OSError:
        return ""


def _described(reference: str, target: Any, has_schema: bool) -> Json:
    name = target.name if is_langchain_tool(target) else re.split(r"[:.]", reference)[-1].strip()
    try:
        found = {"name": name, "python": reference, "description": functions.description_of(target)}
        return found if has_schema else found | {"parameters": functions.schema_of(target)}
    except ToolError as error:
        raise ToolError(f"'{name}' cannot be a tool. {error}") from error
