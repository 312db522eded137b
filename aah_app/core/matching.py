"""Find words, numbers and values in free text, whole and however they are dressed."""

import json
import math
import re
import unicodedata
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import lru_cache
from typing import Any

_UNITS = r"st|nd|rd|th|[kcm]?m|[km]?g|m?l|k?wh?|h|hrs?|mins?|ms|s|[ap]m|ft|lbs?|oz|mph|kph|[kmgt]b|eur|usd|gbp|x"
# A number is not whole where a sign, a code (F-14), a date, a time or more digits run into it.
_NUMBER_START = r"(?<![\w-])(?<!\d[,:/])(?<!(?<![^\W\d])\.)(?<!-[$€£¥])"
_NUMBER_END = rf"(?![.,:/-]\d)(?:{_UNITS})?(?!\w)"
NUMBER = re.compile(rf"{_NUMBER_START}(-?)[$€£¥]?(\d+(?:\.\d+)?(?:e[-+]?\d{{1,3}})?|\.\d+){_NUMBER_END}")
_FLOAT_DIGITS = 14
_FLOAT_NOISE = re.compile(r"(?:(?<=[.1-9])0{6,20}|(?<=[.0-8])9{6,20})\d{0,5}[1-9]$")
_PIECE = re.compile(r"\d+(?:\.\d+)?|[^\W\d]+|\S")
_THIN_SEPARATOR = re.compile(r"(?<=\d)[\u2009\u202f](?=\d{3}(?!\d))")
_WITH_COMMAS = re.compile(r"(?<![\d.])\d+(?:,\d+)+")


def rewriting(*rules: tuple[str, str]) -> Callable[[str], str]:
    """A function that replaces each pattern in turn."""
    compiled = [(re.compile(pattern).sub, replacement) for pattern, replacement in rules]

    def rewrite(text: str) -> str:
        for replace, replacement in compiled:
            text = replace(replacement, text)
        return text

    return rewrite


_tidy = rewriting(
    (r"[\u00ad\u200b-\u200d\ufeff]|\\(?=[^\w\s])", ""),
    (r"(?<!\d)[*`]|[*`](?!\d)", ""),
    (r"_", " "),
    (r"[\u2010-\u2013\u2212]", "-"),
    (r"--+|\u2014", " \u2014 "),
    (r"[‘’]", "'"),
    (r"[“”]", '"'),
    (r"([\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff])", r" \1 "),  # scripts without spaces between words
    (r"(?<=\d{4}-\d\d-\d\d)t(?=\d\d:)", " "),
    (r"(?<=\d:\d\d)-(?=\d\d?:\d\d)", " - "),
    (r"(?<![\d:])0(?=\d:\d\d)", ""),
    (r"\s+", " "),
)


@lru_cache(maxsize=64)  # the reader and each check go over the same reply
def plain(text: str) -> str:
    """The text without case, markdown, odd spacing or thousands separators."""
    text = unicodedata.normalize("NFKC", _THIN_SEPARATOR.sub(",", text)).casefold()
    return _WITH_COMMAS.sub(_without_commas, _tidy(text)).strip()


def _without_commas(match: re.Match[str]) -> str:
    digits = match[0]
    if re.fullmatch(r"[1-9]\d{0,2}(?:,\d{3})+", digits):
        return digits.replace(",", "")
    return digits.replace(",", ", ") if digits.count(",") > 1 else digits  # a list; one comma may be a decimal mark


@lru_cache(maxsize=1024)  # a task's phrases are looked for in every session of it
def phrase_pattern(phrase: str) -> re.Pattern[str] | None:
    """What finds the phrase, whole, in a `plain` text; None for a blank phrase."""
    phrase = plain(phrase)
    pieces = list(_PIECE.finditer(phrase.removesuffix(".") or phrase))
    if not pieces:
        return None
    pattern = ""
    for before, piece in zip([None, *pieces], pieces, strict=False):
        if before:
            spaced = before.end() < piece.start()
            same_kind = (before[0][-1].isdigit() and piece[0][0].isdigit()) or (before[0] + piece[0]).isalpha()
            pattern += "[ -]" if spaced and same_kind else " ?"
        joins_letters = re.match(r"[^\W\d]-\w|\w-[^\W\d]", phrase[max(piece.start() - 1, 0) : piece.end() + 1])
        pattern += "-?" if piece[0] == "-" and before and joins_letters else re.escape(piece[0])
    first, last = pieces[0][0], pieces[-1][0]
    start = _NUMBER_START if first[0].isdigit() or first == "-" else r"(?<!\w)" if first.isalpha() else ""
    zeros = "0*" if "." in last else r"(?:\.0+)?"
    end = zeros + _NUMBER_END if last[-1].isdigit() else r"(?!\w)" if last.isalpha() else ""
    return re.compile(start + pattern + end)


def has_phrase(text: str, phrase: str) -> bool:
    pattern = phrase_pattern(phrase)
    return pattern is not None and pattern.search(plain(text)) is not None


def numbers_in(text: str) -> list[Decimal]:
    """The numbers that stand on their own: not those inside codes, dates or times."""
    return [decimal_of(sign + digits) for sign, digits in NUMBER.findall(plain(text))]


def decimal_of(digits: str) -> Decimal:
    """Without the error that floats leave in their last places: 100 - 64.1 is 35.9, not 35.900000000000006."""
    number = Decimal(digits)
    if len(digits) < _FLOAT_DIGITS or "." not in digits:
        return number
    if abs(number) < Decimal("1e-12") and len(number.as_tuple().digits) >= _FLOAT_DIGITS:
        return Decimal(0)
    noise = _FLOAT_NOISE.search(digits, digits.index(".") + 1)
    return Decimal(f"{number:.{noise.start() - digits.index('.') - 1}f}") if noise else number


def is_number(value: Any) -> bool:
    return not isinstance(value, bool) and (
        isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))
    )


def leaves(value: Any) -> Iterator[Any]:
    """The single values inside lists and objects."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves(item)
    elif value is not None:
        yield value


def holds(text: str, value: Any) -> bool:
    """Does the text state this value, or every value inside it?"""
    found = [
        decimal_of(str(leaf)) in numbers_in(text) if is_number(leaf) else has_phrase(text, str(leaf))
        for leaf in leaves(value)
    ]
    return bool(found) and all(found)


def same_value(expected: Any, actual: Any, in_any_order: bool = False) -> bool:
    """Equal but for case, spacing and how a number is written. An object may have more keys than expected."""
    if isinstance(expected, dict):
        return isinstance(actual, dict) and all(
            name in actual and same_value(value, actual[name], in_any_order) for name, value in expected.items()
        )
    if isinstance(expected, list):
        if not isinstance(actual, list) or len(actual) != len(expected):
            return False
        if all(same_value(one, other, in_any_order) for one, other in zip(expected, actual, strict=True)):
            return True
        fitting = ([at for at, other in enumerate(actual) if same_value(one, other, True)] for one in expected)
        return in_any_order and len(pair_off(list(fitting))) == len(expected)
    one, other = plain(str(expected)), plain(str(actual))
    if is_number(expected) or is_number(actual):
        return bool(NUMBER.fullmatch(one) and NUMBER.fullmatch(other)) and numbers_in(one) == numbers_in(other)
    return one == other


def parsed(text: str) -> Any:
    """The object or list that a text holds as JSON; otherwise the text."""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return text
    return value if isinstance(value, dict | list | str) else text


def readable(value: Any) -> str:
    """A value as a person would write it: no braces, quotes or escapes."""
    if isinstance(value, dict):
        return ", ".join(f"{name}: {readable(item)}" for name, item in value.items())
    if isinstance(value, list):
        return ("; " if any(isinstance(item, dict | list) for item in value) else ", ").join(map(readable, value))
    return value if isinstance(value, str) else json.dumps(value, default=str)


def pair_off(fitting: list[list[int]]) -> dict[int, int]:
    """Give as many wants as possible an item each. `fitting[want]` lists its items; the result maps item to want."""
    taken: dict[int, int] = {}

    def assign(want: int, tried: set[int]) -> bool:
        """A loose want gives up an item that a stricter one needs."""
        for item in sorted(fitting[want], key=taken.__contains__):
            if item not in tried:
                tried.add(item)
                if item not in taken or assign(taken[item], tried):
                    taken[item] = want
                    return True
        return False

    for want in range(len(fitting)):
        assign(want, set())
    return taken
