"""The tools' state, which is never changed in place: a call's changes give a new state that shares all else."""

import hashlib
import json
from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Any, Literal
from weakref import WeakValueDictionary

from pydantic import BaseModel, ConfigDict, Field, WrapValidator

_MOST_PARTS = 1000
"""A state with more is large. Copying a smaller one costs less than the rest of a call."""
_CHARACTERS_IN_A_PART = 20


class Change(BaseModel):
    """`set` the part at `path`, `remove` it from its object, or `splice` the list there: `value` in place of `cut`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    op: Literal["set", "remove", "splice"] = "set"
    path: list[str | int] = Field(min_length=1)
    value: Any = None
    cut: tuple[int, int] | None = Field(None, exclude_if=lambda cut: cut is None)


class Base:
    """A large starting state. It is held, stored and handed to workers once, however many sessions begin with it."""

    _in_use: "WeakValueDictionary[str, Base]" = WeakValueDictionary()

    def __init__(self, digest: str, text: str) -> None:
        self.digest, self.text = digest, text
        self.value: dict[str, Any] = json.loads(text)

    @classmethod
    def of(cls, text: str) -> "Base":
        digest = hashlib.sha256(text.encode()).hexdigest()[:32]
        return cls.in_use(digest) or cls._in_use.setdefault(digest, cls(digest, text))

    @classmethod
    def in_use(cls, digest: str) -> "Base | None":
        return cls._in_use.get(digest)


class LargeState(dict[str, Any]):
    """An ordinary state to read, which also knows how it came from its base."""

    def __init__(self, base: Base, changes: Sequence[Change] = (), value: dict[str, Any] | None = None) -> None:
        super().__init__(_applied(base.value, changes) if value is None else value)
        self.base, self.changes = base, tuple(changes)

    @cached_property
    def in_brief(self) -> dict[str, Any]:
        return {"base": self.base.digest, "changes": [change.model_dump() for change in self.changes]}


def applied(state: dict[str, Any], changes: Sequence[Change]) -> dict[str, Any]:
    """Raises ValueError where the changes do not fit."""
    if not changes:
        return state
    value = _applied(state, changes)
    return LargeState(state.base, (*state.changes, *changes), value) if isinstance(state, LargeState) else value


def _applied(state: dict[str, Any], changes: Sequence[Change]) -> dict[str, Any]:
    root = dict(state)
    copies: dict[int, Any] = {}
    for change in changes:
        outer, last = (change.path, None) if change.op == "splice" else (change.path[:-1], change.path[-1])
        try:
            holder: Any = root
            for key in outer:
                if id(holder[key]) not in copies:
                    holder[key] = holder[key].copy()
                    copies[id(holder[key])] = holder[key]
                holder = holder[key]
            if change.op == "set":
                holder[last] = change.value
            elif change.op == "remove":
                del holder[last]
            else:
                list.__setitem__(holder, slice(*change.cut or ()), change.value)
        except (LookupError, TypeError, AttributeError):
            raise ValueError(f"the state has no part {'.'.join(map(str, change.path))} to change") from None
    return root


def _is_large(state: dict[str, Any]) -> bool:
    parts = 0
    unseen: list[Any] = [state]
    while unseen and parts <= _MOST_PARTS:
        part = unseen.pop()
        if isinstance(part, dict | list):
            parts += len(part)
            unseen.extend(part.values() if isinstance(part, dict) else part)
        elif isinstance(part, str):
            parts += len(part) // _CHARACTERS_IN_A_PART
    return parts > _MOST_PARTS


def _marked_if_large(given: Any, validate: Any) -> dict[str, Any]:
    if isinstance(given, LargeState):
        return given
    state = validate(given)
    return LargeState(Base.of(json.dumps(state, separators=(",", ":"), default=str))) if _is_large(state) else state


StartingState = Annotated[dict[str, Any], WrapValidator(_marked_if_large)]
