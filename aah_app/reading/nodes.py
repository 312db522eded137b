"""A parsed file that remembers where each value stood and how it was typed."""

import json
import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from aah_app.reading.problems import Problem, quoted, refuse

MAX_DEPTH = 64
MAX_VALUES = 1_000_000
TOO_DEEP = f"Values are nested more than {MAX_DEPTH} deep, which is the limit."
TOO_MANY = f"The file holds more than {MAX_VALUES:,} values, which is the limit. Split it into smaller files."

_WORDS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_NUMBER = re.compile(r"[-+]?(?:0|[1-9][0-9]{0,99})(\.[0-9]*)?([eE][-+]?[0-9]{1,3})?|[-+]?(\.[0-9]+)")


@dataclass(slots=True)
class Node:
    value: Any
    """A dict of nodes, a list of nodes, or a single JSON value."""
    place: str = ""
    typed: str | None = None
    """How a number, boolean or null was typed, for places where text is meant."""
    guessed: bool = False
    """The format does not tell text from numbers, as with unquoted YAML."""

    @classmethod
    def of(cls, value: Any, place: str = "") -> "Node":
        if isinstance(value, dict):
            return cls({str(key): cls.of(item, place) for key, item in value.items()}, place)
        if isinstance(value, list | tuple):
            return cls([cls.of(item, place) for item in value], place)
        return cls(value, place)

    @classmethod
    def bare(cls, text: str, place: str) -> "Node":
        """Unquoted text, read as YAML 1.2 does, except that `0123` and `0x1F` stay codes."""
        if text in _WORDS:
            return cls(_WORDS[text], place, text, guessed=True)
        if (match := _NUMBER.fullmatch(text)) and math.isfinite(float(text)):
            return cls(float(text) if any(match.groups()) else int(text), place, text, guessed=True)
        return cls(text, place, guessed=True)

    @property
    def is_single(self) -> bool:
        return not isinstance(self.value, dict | list)

    @property
    def is_blank(self) -> bool:
        return self.value is None or (isinstance(self.value, str) and not self.value.strip())

    @property
    def text(self) -> str:
        """The value as it was typed."""
        if self.typed is not None:
            return self.typed
        return self.value if isinstance(self.value, str) else json.dumps(self.plain(), ensure_ascii=False, default=str)

    def plain(self) -> Any:
        if isinstance(self.value, dict):
            return {key: item.plain() for key, item in self.value.items()}
        return [item.plain() for item in self.value] if isinstance(self.value, list) else self.value

    def get(self, *path: str | int) -> "Node | None":
        node = self
        for step in path:
            is_key = isinstance(node.value, dict) and step in node.value
            if not (is_key or (isinstance(node.value, list) and step in range(len(node.value)))):
                return None
            node = node.value[step]
        return node

    def items_at(self, *path: str | int) -> list["Node"]:
        """The list at `path`, where one value stands for a list of one."""
        node = self.get(*path)
        return [] if node is None or node.is_blank else node.value if isinstance(node.value, list) else [node]

    def place_of(self, *path: str | int) -> str:
        """Where the value at `path` stands, or else the nearest thing that would hold it."""
        return next(node.place for end in range(len(path), -1, -1) if (node := self.get(*path[:end])))

    def copy(self, copy_item: "Callable[[Node], Node]" = lambda item: item.copy()) -> "Node":
        value = self.value
        if isinstance(value, dict):
            value = {key: copy_item(item) for key, item in value.items()}
        elif isinstance(value, list):
            value = list(map(copy_item, value))
        return Node(value, self.place, self.typed, self.guessed)

    def keep_as_typed(self) -> None:
        """Where no type is declared, a number that would be written back differently, like `1.10`, is text."""
        if not self.is_single:
            for item in self.value.values() if isinstance(self.value, dict) else self.value:
                item.keep_as_typed()
        elif self.guessed and type(self.value) in (int, float) and str(self.value) != self.typed:
            self.value = self.typed


class Builder:
    """What a parser's hooks share: the limits, and the rule that a key stands once."""

    def __init__(self, file: Path | str, problems: list[Problem]) -> None:
        self.file, self.problems = file, problems
        self.values = self._depth = 0

    def value(self, place: str) -> "Builder":
        """Build each value inside `with builder.value(place)`."""
        self.values += 1
        if self._depth > MAX_DEPTH or self.values > MAX_VALUES:
            raise refuse(self.file, place, TOO_DEEP if self._depth > MAX_DEPTH else TOO_MANY)
        return self

    def __enter__(self) -> None:
        self._depth += 1

    def __exit__(self, *_: object) -> None:
        self._depth -= 1

    def mapping(self, pairs: Iterable[tuple[str, Node]]) -> dict[str, Node]:
        items: dict[str, Node] = {}
        for key, item in pairs:
            if (first := items.setdefault(key, item)) is not item:
                cause = f"The key {quoted(key)} is also at {first.place}. Remove one, or start a new item."
                self.problems.append(Problem(self.file, item.place, cause))
        return items


def is_too_deep(value: Any, limit: int = MAX_DEPTH) -> bool:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return limit < 0 or any(is_too_deep(item, limit - 1) for item in items if isinstance(item, dict | list))
