"""How long a server asks to be left alone. Each says so in its own way."""

import email.utils
import math
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime

_UNITS = {"ms": 0.001, "mil": 0.001, "s": 1, "sec": 1, "m": 60, "min": 60, "h": 3600, "hou": 3600}
_SPAN = r"(\d{1,9}(?:\.\d+)?) ?(ms|milliseconds?|s|sec(?:ond)?s?|m|min(?:ute)?s?|h|hours?)(?![a-z])"
_IN_BODY = re.compile(rf"""(?:(?:try again|retry) (?:in|after) |retry_?delay\W+)((?:{_SPAN} ?)+)""", re.IGNORECASE)
_RESET_HEADER = re.compile(r"rate-?limit.*reset")
_UNIX_TIME = 10**9  # no wait is this long, so a larger number is a moment


def stated_wait(headers: Mapping[str, str], body: str, limited: bool) -> float | None:
    """In seconds. Servers state their limits' resets with every reply, so those count only when `limited`."""
    for value in (f"{headers.get('retry-after-ms')}ms", headers.get("retry-after", "")):
        if (seconds := _seconds(value)) is not None:
            return seconds
    if said := _IN_BODY.search(body):
        return _seconds(said[1])
    resets = [
        _seconds(value)
        for name, value in headers.items()
        if limited and _RESET_HEADER.search(name) and headers.get(name.replace("reset", "remaining"), "0") == "0"
    ]
    return max((seconds for seconds in resets if seconds is not None), default=None)


def _seconds(value: str) -> float | None:
    """From seconds, a span such as 2m59.5s, a Unix time in seconds or milliseconds, or a date."""
    if spans := re.findall(_SPAN, value.lower()):
        return sum(float(count) * _UNITS[unit[:3]] for count, unit in spans)
    with suppress(ValueError, OverflowError):
        number = float(value)
        if not math.isfinite(number):
            return None
        if number < _UNIX_TIME:
            return max(number, 0)
        return _until(number if number < 1000 * _UNIX_TIME else number / 1000)
    for read in (email.utils.parsedate_to_datetime, datetime.fromisoformat):
        with suppress(ValueError, OverflowError):
            date = read(value)
            return _until(date.replace(tzinfo=date.tzinfo or UTC).timestamp())
    return None


def _until(moment: float) -> float:
    return max(math.ceil(moment - time.time()), 0)
