"""Make a task's underspecified form, by taking words out of its request."""

import re
from collections.abc import Sequence
from typing import Any

from aah_app.core.matching import holds, readable
from aah_app.core.scenario import Call, ToolSpec, Underspecified

Span = tuple[int, int]
_DETERMINER = r"""(?:\b(?:the|an?|my|our)\s+)?"""
_NO_NOUN = re.compile(r"\w?|to|from|by|for|with|in|on|at|of|and|or|is|as|after|before|since|until|when|where|who|what")
_KINDS_OF_TEXT = ("word", "phrase", "text", "name", "number", "code")
_QUOTES = "\"'“”‘’"


def span_of(query: str, value: Any) -> Span | None:
    """Where a request states a value, word for word."""
    if isinstance(value, bool | dict | list) or value in (None, ""):
        return None
    text = f"{value:g}" if isinstance(value, float) else str(value)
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
        named = [(name, value) for name, value in arguments if name not in facts and holds(words, value)]
        name, value = max(named, key=lambda pair: len(readable(pair[1])), default=(None, words))
        facts[name or f"detail {len(facts) + 1}"] = value
        noun = " ".join(_words(name or ""))
        noun = "" if _NO_NOUN.fullmatch(noun) else noun
        before = query[done:start]
        if before.endswith(tuple(_QUOTES)) and query[end : end + 1] in tuple(_QUOTES):
            before, end = before[:-1], end + 1
        is_amount = re.fullmatch(r"[\d.,]+", words) and re.match(r" [^\W\d]", query[end:])
        label = _label(before, query[end:], noun, nouns)
        if not (label or is_amount) and (
            after := re.match(rf" {re.escape(noun or '?')}\b", query[end:], re.IGNORECASE)
        ):
            end += after.end()  # the Aquarium room
        noun = label or noun
        before = before.rstrip()[: -len(label)] if label else before
        before = re.sub(rf"{_DETERMINER}$", "", before, count=1, flags=re.IGNORECASE)
        phrase = "some" if is_amount and not label else f"a certain {noun or 'one'}"
        vague, done = vague + before + (phrase if vague + before else phrase.capitalize()), end
    return Underspecified(query=vague + query[done:], withheld=facts)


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
    return {word for word in found if not _NO_NOUN.fullmatch(word)}


def _words(name: str) -> list[str]:
    return re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", name).lower().split()
