"""Make a task's underspecified form, by taking words out of its request."""

import re
from collections.abc import Sequence
from typing import Any

from aah_app.core.matching import holds, is_number, readable
from aah_app.core.scenario import Call, ToolSpec, Underspecified

Span = tuple[int, int]
_DETERMINERS = ("the", "a", "an", "my", "our")
_NUMBERED = (
    "room",
    "floor",
    "page",
    "order",
    "ticket",
    "invoice",
    "account",
    "flight",
    "seat",
    "gate",
    "parcel",
    "bus",
)
_NO_NOUN = re.compile(r"\w?|to|from|by|for|with|in|on|at|of|and|or|is|as|after|before|since|until|when|where|who|what")
_KINDS_OF_TEXT = ("word", "phrase", "text", "name", "number", "code")
_AMOUNT = re.compile(r"(\d[\d.,]*) ?([^\W\d]+)?")
_UNITS = ("g", "kg", "mg", "lb", "ml", "m", "cm", "mm", "km", "s", "ms", "min", "mb", "gb", "eur", "usd", "gbp")
_SHAPES = {
    "time": r"(?i)\d\d?[:.]\d\d ?([ap]m)?|\d\d? ?[ap]m|noon|midnight",
    "day": r"(?i)today|tomorrow|yesterday|(mon|tues|wednes|thurs|fri|satur|sun)day",
    "date": r"(?i)\d+[-./]\d+[-./]\d+|(?=.*\d)(.* )?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*( .*)?",
    "address": r"\S+@\S+",
    "number": r"[\d.,]+",
    "code": r"(?=.*\d)[A-Z]\S*",
}
_QUOTES = "\"'“”‘’"


def span_of(query: str, value: Any) -> Span | None:
    """Where a request states a value, word for word."""
    if isinstance(value, bool | dict | list) or value in (None, ""):
        return None
    text = f"{value:.15g}" if isinstance(value, float) else str(value)
    match = re.search(rf"(?<![\w.:-]){re.escape(text)}(?![.:-]?\w)", query, re.IGNORECASE)
    return match.span() if match else None


def withhold(
    query: str, spans: Sequence[Span], calls: Sequence[Call], tools: Sequence[ToolSpec] = ()
) -> Underspecified:
    """Each span gives way to a vague phrase. Its fact takes the name of the argument that holds it."""
    arguments = [(name, value) for call in calls for name, value in call.arguments.items()]
    nouns = _nouns(calls, tools)
    facts: dict[str, Any] = {}
    vague, done = "", 0
    for start, end in sorted(spans):
        if start < done or not (words := query[start:end].strip()):
            continue
        before, after = query[done:start], query[end:]
        if before.endswith(tuple(_QUOTES)) and after.startswith(tuple(_QUOTES)):
            before, after = before[:-1], after[1:]
        name, value = _argument_for(words, [pair for pair in arguments if pair[0] not in facts], len(spans) == 1)
        name = name or _kind_of(before, words, after)
        facts[_unused(name, facts)] = value
        before, phrase, after = _blurred(before, words, after, name, value, nouns)
        vague += before + (phrase if vague + before else phrase.capitalize())
        done = len(query) - len(after)
    return Underspecified(query=vague + query[done:], withheld=facts)


def _argument_for(words: str, arguments: list[tuple[str, Any]], is_alone: bool) -> tuple[str | None, Any]:
    """The argument that the words state, or state a part of, or that is still waiting for a value."""
    amount = _AMOUNT.fullmatch(words)
    stated = [(name, value) for name, value in arguments if holds(amount[1] if amount else words, value)]
    stated = [(name, value) for name, value in arguments if holds(words, value)] or stated
    if stated:
        return max(stated, key=lambda pair: len(readable(pair[1])))
    for name, value in arguments:
        if isinstance(value, str) and holds(value, words):
            return name, value
    empty = [name for name, value in arguments if value in (None, "")]
    return (empty[0] if is_alone and len(empty) == 1 else None), words


def _kind_of(before: str, words: str, after: str) -> str:
    """A name for words that no argument holds, from their shape and their neighbours."""
    shape = next((kind for kind, pattern in _SHAPES.items() if re.fullmatch(pattern, words)), None)
    if shape not in (None, "number", "code"):
        return shape
    if (amount := _AMOUNT.fullmatch(words)) and amount[2]:
        return amount[2].lower()
    previous, following = re.search(r"(\w*)\s*$", before), re.match(r" ([a-z]+)\b", after)
    lead = previous[1].lower() if previous else ""
    if shape and lead in _NUMBERED:
        return lead
    if following and _is_noun(following[1]) and (shape == "number" or lead in _DETERMINERS):
        return following[1]
    if shape or not words[0].isupper():
        return shape or "thing"
    return "place" if lead in ("in", "at", "to", "from", "near") else "name"


def _unused(name: str, facts: dict[str, Any]) -> str:
    return next(free for free in (name, *(f"{name} {n}" for n in range(2, len(facts) + 2))) if free not in facts)


def _blurred(before: str, words: str, after: str, name: str, value: Any, nouns: set[str]) -> tuple[str, str, str]:
    """The phrase that stands for the words, between what is left of the text around them."""
    parts = _words(name)
    noun = " ".join(parts[:-1] if len(parts) > 1 and parts[-1] in _UNITS else parts)
    noun = noun if _is_noun(noun) or noun in _UNITS else ""
    amount = _AMOUNT.fullmatch(words)
    label = _label(before, after, noun, nouns)
    if label:
        before, noun = before.rstrip()[: -len(label)], label
    elif amount and re.search(r"\ban? $", before, re.IGNORECASE):  # a 750 gram parcel
        unit = "" if amount[2] else r"(?:[- ]\w+)?"
        if (thing := re.match(rf"{unit} (?=(\w+))", after)) and _is_noun(thing[1]):
            article = "an " if thing[1][0] in "aeiou" else "a "
            return _without_determiner(before), article, after[thing.end() :]
    unit_word = not label and amount and not amount[2] and re.match(r" ([^\W\d]+)", after)
    if unit_word and (_is_noun(unit_word[1]) or unit_word[1] in _UNITS):
        return _without_determiner(before), "some", after
    if not label and (repeated := re.match(rf" {re.escape(noun or '?')}\b", after, re.IGNORECASE)):
        after = after[repeated.end() :]  # the Aquarium room
    if not (_is_plural(noun) or noun in _UNITS):
        phrase = f"a certain {noun or 'one'}"
    elif amount and amount[2] and amount[2].lower() == noun:
        phrase = f"some {noun}"
    else:
        phrase = f"a certain number of {noun}" if amount or is_number(value) else f"certain {noun}"
    return _without_determiner(before), phrase, after


def _without_determiner(before: str) -> str:
    return re.sub(rf"\b(?:{'|'.join(_DETERMINERS)})\s+$", "", before, flags=re.IGNORECASE)


def _is_noun(word: str) -> bool:
    return not _NO_NOUN.fullmatch(word)


def _is_plural(noun: str) -> bool:
    return bool(re.search(r"\w[^siu]s$", noun)) and not noun.endswith(("series", "species", "news", "alias", "gas"))


def _label(before: str, after: str, noun: str, nouns: set[str]) -> str:
    """The words that say what the value is, as in `room 12` or `parcel PX-1041`. They stand for it once it is gone."""
    before = before.lower().rstrip()
    label = noun if noun and re.search(rf"\b{re.escape(noun)}$", before) else re.split(r"\W", before)[-1]
    lead = before.removesuffix(label)
    is_verb = re.search(r"(^|[.!?,]\s*|\b(please|then|and|you) )$", lead) and not re.match(r" (is|was|has)\b", after)
    is_asked = lead.endswith(("which ", "what "))  # which room Turbo is in
    return label if label in {noun, *nouns} and not (is_verb or is_asked) else ""


def _nouns(calls: Sequence[Call], tools: Sequence[ToolSpec]) -> set[str]:
    """What the called tools are about. A tool's name often starts with a verb, as a request does."""
    called = {call.tool for call in calls}
    about = " ".join(f"{tool.description} {readable(tool.parameters)}" for tool in tools if tool.name in called)
    found = [*_KINDS_OF_TEXT]
    found += re.findall(r"\b(?:the|an?|one|each)\s+(\w+)", about.lower())
    found += [word for name in called for word in _words(name)[1:]]
    found += [word for call in calls for name in call.arguments for word in _words(name)]
    return {word for word in found if _is_noun(word)}


def _words(name: str) -> list[str]:
    return re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", name).lower().split()
