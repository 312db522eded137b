"""Which version of the user's own code a spec stands for."""

import os
import shutil
import sys
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from aah_app.models.registry import Models
from aah_app.models.specs import command_words
from aah_app.tools.code_digest import digest_of_files, digest_of_object, module_file, with_imports
from aah_app.tools.held import held_as

_SCRIPTS = (".py", ".js", ".mjs", ".cjs", ".ts", ".sh", ".rb", ".pl", ".r", ".jl", ".jar", ".ps1")
_last_seen: dict[Path, str] = {}


def code_behind(specs: Sequence[str], models: Models) -> dict[str, str]:
    """A hash for each spec that names the user's code."""
    digests = {spec: _digest(spec, models) for spec in specs}
    return {spec: digest for spec, digest in digests.items() if digest}


def _digest(spec: str, models: Models) -> str:
    if spec in models.functions:
        return digest_of_object(models.functions[spec])
    (kind, target, _), folder = models.resolve(spec), Path.cwd()
    if kind == "command":
        files = [file for named in _files_named(target, folder) for file in with_imports(named, folder)]
        return digest_of_files(files)
    if kind not in ("python", "agent"):
        return ""
    if held := held_as(target):
        return held.digest
    first = module_file(target.rpartition(":")[0].strip(), folder)
    files = with_imports(first, folder) if first else []
    _forget_if_edited(files)
    return digest_of_files(files)


def _files_named(command: str, folder: Path) -> list[Path]:
    """Its scripts, or else the program itself. Any other file may be one that it writes."""
    words = command_words(command)
    named = [folder / word for word in words if word.lower().endswith(_SCRIPTS) and os.path.isfile(folder / word)]  # noqa: PTH113
    for flag, module in pairwise(words):
        if flag == "-m":
            named += filter(None, [module_file(module, folder), module_file(f"{module}.__main__", folder)])
    program = shutil.which(words[0]) if not named else None
    return [file.resolve() for file in ([Path(program)] if program else named) if os.access(file, os.R_OK)]


def _forget_if_edited(files: Sequence[Path]) -> None:
    """A notebook would otherwise run the code that it imported earlier, under the hash of the new."""
    now = {file: digest_of_files([file]) for file in files}
    if any(_last_seen.get(file, digest) != digest for file, digest in now.items()):
        for name, module in list(sys.modules.items()):
            source = getattr(module, "__dict__", {}).get("__file__")
            if name != "__main__" and isinstance(source, str) and Path(source).resolve() in now:
                del sys.modules[name]
    _last_seen.update(now)
