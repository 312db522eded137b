"""A MODULE:ATTRIBUTE for a chat model that cannot be imported, such as a notebook's."""

import hashlib
from typing import Any
from weakref import WeakValueDictionary

from aah_app.tools.code_digest import digest_of_object
from aah_app.tools.threads import on_users_loop

_held: "WeakValueDictionary[str, Held]" = WeakValueDictionary()


class _OnUsersLoop:
    def __init__(self, model: Any) -> None:
        self._model = model

    def bind_tools(self, tools: Any) -> "_OnUsersLoop":
        return _OnUsersLoop(self._model.bind_tools(tools))

    async def ainvoke(self, *arguments: Any, **options: Any) -> Any:
        return await on_users_loop(self._model.ainvoke(*arguments, **options))


class Held:
    """`reference` resolves in this process, for as long as this is kept. The same name and code give the same one."""

    def __init__(self, name: str, target: object) -> None:
        self.target = target
        self.model = _OnUsersLoop(target)
        self.digest = digest_of_object(target)
        key = f"object_{hashlib.sha256(ascii(name).encode()).hexdigest()[:8]}_{self.digest}"
        self.reference = f"{__name__}:{key}.model"
        _held[key] = self


def held_as(reference: str) -> Held | None:
    module, _, attribute = reference.partition(":")
    return _held.get(attribute.removesuffix(".model")) if module == __name__ else None


def __getattr__(key: str) -> Held:
    try:
        return _held[key]
    except KeyError:
        raise AttributeError(key) from None
