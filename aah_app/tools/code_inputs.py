"""What a user's code takes from outside itself, as far as its text tells: variables, data files and libraries.

No key is among what is returned, so that none is hashed, and a new key changes nothing.
"""

import ast
import os
import re
import sys
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from aah_app.tools.key_signs import address_of, is_called_secret, looks_like_a_key

# These differ between terminals and machines, and say nothing of what the code does.
_OF_THE_MACHINE = re.compile(
    r"_|(PYTHON|LD_LIBRARY_|NODE_)?PATH|HOME|OLDPWD|SHELL|SHLVL|TERM\w*|TE?MP(DIR)?|USER(NAME)?|LOGNAME"
    r"|HOSTNAME|LINES|COLUMNS|DISPLAY|\w*PROXY|CUDA_VISIBLE_DEVICES|(AAH|SLURM|SSH|XDG|PYTEST)_\w*",
    re.IGNORECASE,
)
_READ_BY_SDKS = re.compile(r"\w+_(MODEL|BASE_URL|API_BASE)|AZURE_OPENAI_(ENDPOINT|DEPLOYMENT)|OLLAMA_HOST")
_MODE = re.compile(r"'[rwaxbt+]{1,3}'")
_READING = {"read_text", "read_bytes", "read_csv", "read_json", "read_excel", "read_parquet"}
_WRITING = {"write_text", "write_bytes", "to_csv", "to_json", "to_excel", "to_parquet", "touch", "unlink"}


def variables_named(texts: Iterable[str], key_variables: Collection[str], calls_models: bool) -> dict[str, str]:
    """The environment's variables whose names stand in this code, of any language, with their values."""
    words = {word for text in texts for word in re.findall(r"\w+", text)}
    words |= {word.upper() for word in words if "_" in word}  # a settings class spells them in small letters
    found = {}
    for name, value in os.environ.items():
        if name not in words and not (calls_models and _READ_BY_SDKS.fullmatch(name)):
            continue
        if name in key_variables or is_called_secret(name) or looks_like_a_key(value.strip()):
            continue
        if not _OF_THE_MACHINE.fullmatch(name):
            found[name] = address_of(value) if "://" in value else value
    return found


def _trees(files: Iterable[Path]) -> Iterator[tuple[Path, ast.Module]]:
    for file in files:
        if file.suffix == ".py":
            with suppress(SyntaxError, ValueError):  # importing it says what is wrong
                yield file, ast.parse(file.read_bytes())


def libraries_imported(files: Iterable[Path]) -> dict[str, str]:
    """The versions of the installed packages that these files import by the package's own name."""
    modules: set[str] = set()
    for _, tree in _trees(files):
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                modules.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                modules.add(node.module)
    versions = {}
    for name in {module.partition(".")[0] for module in modules} - sys.stdlib_module_names:
        with suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    return versions


def files_read(files: Iterable[Path]) -> list[Path]:
    """The files that this Python code names and only reads. One that it writes would change with every run."""
    read: list[Path] = []
    written: set[str] = set()
    for file, tree in _trees(files):
        for names, writes in _file_uses(tree):
            if writes and not names:
                return []
            if writes:
                written.update(Path(name).name for name in names)
                continue
            tails = (names[start:] for start in range(len(names)))
            places = (folder.joinpath(*tail) for tail in tails for folder in (file.parent, Path.cwd()))
            read += filter(os.path.isfile, places)
    holds_no_keys = (file for file in read if not is_called_secret(file.name) and ".env" not in file.name)
    return [file for file in dict.fromkeys(holds_no_keys) if file.name not in written and os.access(file, os.R_OK)]


def _file_uses(tree: ast.Module) -> Iterator[tuple[list[str], bool]]:
    """For each call that opens a file: the texts that its path is made of, and whether it writes."""
    assigned: defaultdict[str, list[ast.expr]] = defaultdict(list)
    imported: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.alias):
            imported.add(node.asname or node.name)
        elif isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                assigned[ast.unparse(target)].append(node.value)
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        owner = call.func.value if isinstance(call.func, ast.Attribute) else None
        action = call.func.attr if isinstance(call.func, ast.Attribute) else getattr(call.func, "id", "")
        if action != "open" and action not in _READING | _WRITING:
            continue
        is_on_a_path = action in ("open", "touch", "unlink") or action.endswith(("_text", "_bytes"))
        if action == "open" and owner and ast.unparse(owner) in imported and call.args:  # as in gzip.open(path)
            is_on_a_path = _MODE.fullmatch(ast.unparse(call.args[0])) is not None
        path, *others = [owner, *call.args] if owner and is_on_a_path else call.args or [call]
        modes = [*others[:1], *(keyword.value for keyword in call.keywords if keyword.arg == "mode")]
        opens_to_write = action == "open" and any(set(ast.unparse(mode)) - set("rbt'") for mode in modes)
        yield _texts_in(path, assigned, set()), action in _WRITING or opens_to_write


def _texts_in(node: ast.AST, assigned: dict[str, list[ast.expr]], followed: set[str]) -> list[str]:
    if isinstance(node, ast.Constant):
        return [node.value] if isinstance(node.value, str) else []
    inner: Iterable[ast.AST] = ast.iter_child_nodes(node)
    if isinstance(node, ast.Name | ast.Attribute) and (name := ast.unparse(node)) in assigned and name not in followed:
        followed.add(name)
        inner = assigned[name]
    return [text for child in inner for text in _texts_in(child, assigned, followed)]
