"""A short hash of a user's own code, by which an edit is noticed. Installed libraries are not looked into."""

import ast
import dis
import functools
import hashlib
import importlib.machinery
import inspect
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from aah_app.tools.key_signs import is_called_secret, keys_in_use, looks_like_a_key

_LENGTH = 8
_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}
_NOT_THE_USERS = (Path(inspect.getfile(ast)).parent, Path(__file__).parents[1])
_PLAIN = (str, bytes, int, float, complex, type(None), type(...), Path)
_DEEPEST = 50
_DEEPEST_IN_LIBRARY = 8
_PLUMBING = ("logging", "asyncio", "threading", "concurrent", "http", "aiohttp", "urllib", "requests", "sqlite3")


def hashed(parts: Iterable[bytes]) -> str:
    total = hashlib.sha256()
    for part in parts:
        total.update(hashlib.sha256(part).digest())
    return total.hexdigest()[:_LENGTH]


def digest_of_files(files: Iterable[Path]) -> str:
    """Line ends are left out, so that two checkouts of one commit agree."""
    return hashed(file.read_bytes().replace(b"\r\n", b"\n") for file in files)


def module_file(name: str, folder: Path) -> Path | None:
    """The source of `FILE.py` or of a module, found without importing anything."""
    if name.lower().endswith(".py"):
        file = folder / name.replace("\\", "/")
        return file.resolve() if file.is_file() else None
    places, origin = [*sys.path, str(folder)], None
    for part in name.split("."):
        found = importlib.machinery.PathFinder.find_spec(part, places) if places else None
        if found is None:
            return None
        places, origin = list(found.submodule_search_locations or ()), found.origin
    return Path(origin).resolve() if origin and origin.endswith(".py") else None


def with_imports(file: Path, folder: Path) -> list[Path]:
    """A file, and the user's other Python files that it imports, directly or not."""
    files = [file]
    for known in files:
        imported = _imported(known, folder) if known.suffix == ".py" else ()
        files += [other for other in dict.fromkeys(imported) if other not in files and _is_users(other)]
    return files


def _imported(file: Path, folder: Path) -> Iterator[Path]:
    try:
        tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError):  # importing it says what is wrong
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names, level = [alias.name for alias in node.names], 0
        elif isinstance(node, ast.ImportFrom):
            names, level = [f"{node.module or ''}.{alias.name}".strip(".") for alias in node.names], node.level
        else:
            continue
        for parts in (name.split(".")[:end] for name in names for end in range(1, name.count(".") + 2)):
            beside = file.parent.joinpath(*[".."] * (level - 1), *parts)
            found = [beside.with_name(f"{beside.name}.py"), beside / "__init__.py"]
            found += [] if level else filter(None, [module_file(".".join(parts), folder)])
            yield from (path.resolve() for path in found if path.is_file())


def _is_users(file: Path) -> bool:
    return not (_LIBRARY_FOLDERS & set(file.parts) or any(map(file.is_relative_to, _NOT_THE_USERS)))


def digest_of_object(target: object, key_variables: Collection[str] = ()) -> str:
    """Covers the code that is loaded, whatever its file holds by now, and the user's code and data that it names."""
    return hashed(ascii(part).encode() for part in parts_of_object(target, key_variables))


def parts_of_object(target: object, key_variables: Collection[str] = ()) -> list[object]:
    """Its instructions, names and plain values, without keys."""
    return list(_Walk(keys_in_use(key_variables)).parts(target, 0))


class _Walk:
    def __init__(self, keys: set[str]) -> None:
        self._keys = keys
        self._seen: dict[int, object] = {}

    def parts(self, value: Any, depth: int) -> Iterator[object]:
        if isinstance(value, str) and (value in self._keys or looks_like_a_key(value)):
            yield "a key"
        elif isinstance(value, _PLAIN):
            yield value
        elif depth < _DEEPEST and (isinstance(value, tuple | frozenset) or id(value) not in self._seen):
            self._seen[id(value)] = value  # kept, so that its id is not used again
            yield type(value).__qualname__
            for inner in _within(value):
                yield from self.parts(inner, depth + 1)


def _within(value: Any) -> Iterable[Any]:
    if isinstance(value, dict):
        return list(value.items())
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, set | frozenset):
        return sorted(map(digest_of_object, value))
    if isinstance(value, CodeType):  # without its file and line numbers, which a notebook changes
        return [value.co_code, value.co_consts, value.co_names, value.co_varnames]
    if isinstance(value, FunctionType):
        return _within_function(value)
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, functools.partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, staticmethod | classmethod | property):
        return [value.fget if isinstance(value, property) else value.__func__]
    if isinstance(value, ModuleType):
        return [value.__name__]
    if isinstance(value, type):
        return [value.__qualname__, *(_members(value) if _is_own_class(value) else ())]
    return [type(value), dict(_attributes(value)), *(() if _is_own_class(type(value)) else _handed_to(value))]


def _handed_to(root: object) -> list[Any]:
    """The prompts, model ids and user's functions that a framework's agent keeps, however it hides them.

    Other text is left out, since it may be an id that differs in each process.
    """
    texts: set[str] = set()
    functions: list[FunctionType] = []
    seen, level = {id(root): root}, [root]
    for _ in range(_DEEPEST_IN_LIBRARY):
        found, level = [pair for holder in level for pair in _held_by(holder)], []
        for name, item in found:
            if isinstance(item, str):
                texts.update([item] if " " in item or name.lstrip("_") in ("model", "model_name") else ())
            elif seen.get(id(item)) is not item:
                seen[id(item)] = item
                (functions if isinstance(item, FunctionType) and _is_written(item) else level).append(item)
    return [*sorted(texts), *functions]


def _held_by(holder: Any) -> list[tuple[str, Any]]:
    if isinstance(holder, dict | list | tuple):
        return [("", item) for item in list(holder.values() if isinstance(holder, dict) else holder)]
    if isinstance(holder, FunctionType):
        return [("", _contents(cell)) for cell in holder.__closure__ or ()]
    if isinstance(holder, type | ModuleType) or type(holder).__module__.startswith(_PLUMBING):
        return []
    return list(_kept(holder))


def _attributes(value: Any) -> Iterator[tuple[str, Any]]:
    own = _is_own_class(type(value))
    kept = ((name, item) for name, item in _kept(value) if not (isinstance(item, str) and is_called_secret(name)))
    return ((name, item) for name, item in kept if own or _is_setting(name, item))


def _kept(value: Any) -> Iterator[tuple[str, Any]]:
    for name, item in list((getattr(value, "__dict__", None) or {}).items()):
        if not isinstance(inspect.getattr_static(type(value), name, None), functools.cached_property):
            yield name, item


def _is_own_class(kind: type) -> bool:
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    return kind.__module__ == "__main__" or (file is not None and _is_users(Path(file)))


def _members(kind: type) -> list[Any]:
    """Without what Python and pydantic keep in a class."""
    members = vars(kind).items()
    written = [(name, item) for name, item in members if isinstance(item, FunctionType) or not name.startswith("__")]
    return [*kind.__bases__, *written]


def _is_setting(name: str, item: Any) -> bool:
    """Of a library's object, such as a model's id and temperature. Its clients and caches change as it runs."""
    if isinstance(item, list | tuple | dict):
        return not name.startswith("_") and all(_is_setting(name, part) for part in item)
    return isinstance(item, FunctionType | MethodType) or (isinstance(item, _PLAIN) and not name.startswith("_"))


def _is_written(function: FunctionType) -> bool:
    file = function.__code__.co_filename
    return not file.startswith("<frozen") and _is_users(Path(file))


def _within_function(function: FunctionType) -> list[Any]:
    code = function.__code__
    if not _is_written(function):
        return [function.__qualname__, getattr(function, "__wrapped__", None)]
    steps = list(_instructions(code))
    names = list(dict.fromkeys(step.argval for step in steps if step.opcode in dis.hasname))
    read = {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
    used = [function.__globals__.get(name) for name in names if name in read]
    used += map(_contents, function.__closure__ or ())
    for module in used:  # the list grows, so that `package.module.name` is followed
        if isinstance(module, ModuleType) and _is_own_module(vars(module)):
            used += [vars(module)[name] for name in names if name in vars(module) and not _among(module, name, used)]
    imported = (module_file(step.argval, Path.cwd()) for step in steps if step.opname == "IMPORT_NAME")
    files = [file for first in imported if first and _is_users(first) for file in with_imports(first, Path.cwd())]
    return [code, function.__defaults__, function.__kwdefaults__, *used, digest_of_files(files)]


def _contents(cell: CellType) -> Any:
    try:
        return cell.cell_contents
    except ValueError:  # its variable has no value yet
        return None


def _is_own_module(names: Mapping[str, Any]) -> bool:
    return bool(names.get("__file__")) and _is_users(Path(names["__file__"]))


def _among(module: ModuleType, name: str, used: list[Any]) -> bool:
    return any(item is vars(module)[name] for item in used)


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)
