"""References of the form MODULE:ATTRIBUTE for objects that cannot be imported, such as a notebook's."""

import hashlib
from weakref import WeakValueDictionary

from aah_app.tools.code_digest import digest_of_object

_held: "WeakValueDictionary[str, Held]" = WeakValueDictionary()


class Held:
    """`reference` resolves in this process, for as long as this is kept. The same name and code give the same one."""

    def __init__(self, name: str, target: object) -> None:
        self.target = target
        self.digest = digest_of_object(target)
        key = f"object_{hashlib.sha256(ascii(name).encode()).hexdigest()[:8]}_{self.digest}"
        self.reference = f"{__name__}:{key}.target"
        _held[key] = self


def held_as(reference: str) -> Held | None:
    module, _, attribute = reference.partition(":")
    return _held.get(attribute.removesuffix(".target")) if module == __name__ else None


def __getattr__(key: str) -> Held:
    try:
        return _held[key]
    except KeyError:
        raise AttributeError(key) from None
