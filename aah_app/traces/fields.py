"""Values out of a record whose keys and types differ from one program to the next."""

import json
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

_LATEST_TIME = 32_503_680_000


def first(record: Any, *keys: str) -> Any:
    """The value of the first of these keys that has one."""
    values = (record.get(key) for key in keys) if isinstance(record, dict) else ()
    return next((value for value in values if value is not None and value != ""), None)


def decoded(value: Any) -> Any:
    """An object or a list that was stored as JSON text; anything else as it is."""
    if isinstance(value, str) and value.lstrip()[:1] in ("{", "["):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)


def seconds_of(time: Any) -> float:
    """Unix time from ISO 8601, or from seconds or any finer unit. It is 0 where there is none."""
    with suppress(ValueError, TypeError, OverflowError):
        if isinstance(time, str) and not time.replace(".", "", 1).isdecimal():
            moment = datetime.fromisoformat(time)
            return max(0, moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
        return next((s for unit in (1, 1e3, 1e6, 1e9) if 0 < (s := float(time) / unit) < _LATEST_TIME), 0)
    return 0
