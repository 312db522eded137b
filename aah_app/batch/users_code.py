"""Which version of the user's own code a spec, a tool or an object stands for, with what that code reads."""

import json
import os
import shutil
import sys
from collections.abc import Collection, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from aah_app.core.scenario import ToolSpec
from aah_app.models.registry import Models
from aah_app.models.specs import command_words
from aah_app.tools.code_digest import (
    digest_of_files,
    digest_of_object,
    hashed,
    module_file,
    parts_of_object,
    with_imports,
)
from aah_app.tools.code_inputs import files_read, libraries_imported, variables_named
from aah_app.tools.held import held_as
from aah_app.tools.key_signs import address_of

_SCRIPTS = (".py", ".js", ".mjs", ".cjs", ".ts", ".sh", ".rb", ".pl", ".r", ".jl", ".jar", ".ps1")
_last_seen: dict[Path, str] = {}
_before_its_run: dict[str, str] = {}
"""By the hash that an object had after a run, the one that it had before."""


def code_of_spec(spec: str, models: Models) -> str:
    """Empty where it names none of the user's code."""
    keys = _key_variables(models)
    (kind, target, _), folder = models.resolve(spec), Path.cwd()
    if kind == "command":
        return _of_command(command_words(target), folder, keys, calls_models=True)
    if kind not in ("python", "agent"):
        return ""
    if held := held_as(target):
        return _with(held.digest, _variables_of_object(held.target, keys, calls_models=True))
    files = _module_files(target, folder)
    code = _of_files(files, [], keys, calls_models=True)
    _forget_if_edited(files, code)
    return code


def code_of_tool(tool: ToolSpec, folder: Path, models: Models) -> str:
    keys = _key_variables(models)
    if tool.python:
        return _of_files(_module_files(tool.python, folder), [], keys)
    if tool.mcp and tool.mcp.command:
        return _of_command(tool.mcp.command, folder, keys)
    source = tool.mcp or tool.http
    url = source.url if source else None
    # Only the server, since any other variable in an address may be a key.
    return address_of(os.path.expandvars(url or "")).partition("/")[0]


def code_of_object(target: object, keys: Collection[str] = (), calls_models: bool = False) -> str:
    return _with(digest_of_object(target, keys), _variables_of_object(target, keys, calls_models))


class ObjectsInUse:
    """The tools and agents of a run that were given as objects. What they change in themselves is no edit."""

    def __init__(self, models: Models) -> None:
        self._keys = _key_variables(models)
        self._at_start: dict[int, tuple[object, bool, str]] = {}

    def code_of(self, target: object, calls_models: bool = False) -> str:
        if id(target) not in self._at_start:
            code = code_of_object(target, self._keys, calls_models)
            self._at_start[id(target)] = target, calls_models, _before_its_run.get(code, code)
        return self._at_start[id(target)][-1]

    def note_their_changes(self) -> None:
        for target, calls_models, code in self._at_start.values():
            _before_its_run[code_of_object(target, self._keys, calls_models)] = code


def _key_variables(models: Models) -> set[str]:
    return {entry.key_variable for entry in models.settings.models.values() if entry.key_variable}


def _variables_of_object(target: object, keys: Collection[str], calls_models: bool) -> dict[str, str]:
    texts = (part for part in parts_of_object(target, keys) if isinstance(part, str))
    return variables_named(texts, keys, calls_models)


def _module_files(reference: str, folder: Path) -> list[Path]:
    first = module_file(reference.rpartition(":")[0].strip(), folder)
    return with_imports(first, folder) if first else []


def _of_command(words: Sequence[str], folder: Path, keys: Collection[str], calls_models: bool = False) -> str:
    files = [file for named in _files_named(words, folder) for file in with_imports(named, folder)]
    return _of_files(files, words, keys, calls_models)


def _of_files(files: Sequence[Path], words: Sequence[str], keys: Collection[str], calls_models: bool = False) -> str:
    sources = (file.read_bytes() for file in files)
    texts = [*words, *(source.decode(errors="replace") for source in sources if b"\0" not in source)]
    data = [digest_of_files([file]) for file in files_read(files)]
    return _with(digest_of_files(files), variables_named(texts, keys, calls_models), data, libraries_imported(files))


def _with(code: str, *inputs: Any) -> str:
    """The code's own hash comes first, since an earlier release logged only that."""
    return f"{code}-{hashed([json.dumps(inputs, sort_keys=True).encode()])}" if any(inputs) else code


def _files_named(words: Sequence[str], folder: Path) -> list[Path]:
    """A command's scripts, or else the program itself. Any other file may be one that it writes."""
    named = [folder / word for word in words if word.lower().endswith(_SCRIPTS) and os.path.isfile(folder / word)]  # noqa: PTH113
    for flag, module in pairwise(words):
        if flag == "-m":
            named += filter(None, [module_file(module, folder), module_file(f"{module}.__main__", folder)])
    program = None if named else shutil.which(words[0]) or shutil.which(folder / words[0])
    return [file.resolve() for file in ([Path(program)] if program else named) if os.access(file, os.R_OK)]


def _forget_if_edited(files: Sequence[Path], code: str) -> None:
    """A notebook would otherwise run the code that it imported earlier, under the hash of the new."""
    if files and _last_seen.setdefault(files[0], code) != code:
        _last_seen[files[0]] = code
        for name, module in list(sys.modules.items()):
            source = getattr(module, "__dict__", {}).get("__file__")
            if name != "__main__" and isinstance(source, str) and Path(source).resolve() in files:
                del sys.modules[name]
