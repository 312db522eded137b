"""Two sessions side by side: their steps aligned, and the first difference found."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple

from aah_app.analysis.report.display import ASKING_RULES
from aah_app.core import events as ev
from aah_app.core.config import NO_FAULT
from aah_app.core.scenario import ASK_TOOL, Json
from aah_app.core.state import SessionState
from aah_app.store.recordings import canonical
from aah_app.views.session import agent_label, heading, result
from aah_app.views.transcript import Entry, transcript

# These are no part of what the agent did or met.
_ASIDES = ("forked", "note", "rated", "paused", "resumed", "reasoning", "classified", "upgraded")


class _Step(NamedTuple):
    entry: Entry
    meaning: Hashable
    """Equal where the same thing happened, whatever the noise and whoever the helper was."""
    names: Sequence[tuple[str, set[str]]] = ()
    """The names in its text, which `meaning` leaves out, each with the true names that it may stand for."""

    @property
    def is_aside(self) -> bool:
        return self.entry["kind"] in _ASIDES

    def same_as(self, other: "_Step") -> bool:
        # A noisy name can be an everyday word, so the same word on both sides is never a difference.
        return self.meaning == other.meaning and all(
            word == other_word or true & other_true
            for (word, true), (other_word, other_true) in zip(self.names, other.names, strict=True)
        )


def compare(left: SessionState, right: SessionState) -> Json:
    rows: list[Json] = []
    names = _any_name(left, right)
    for one, other in _aligned(_steps(left, names), _steps(right, names)):
        aside = all(step is None or step.is_aside for step in (one, other))
        # That only one side was asked about its awareness is no difference in what the agents did.
        aside = aside or [step.entry["kind"] for step in (one, other) if step] == ["awareness"]
        same = one is not None and other is not None and one.same_as(other)
        entries = {"left": one.entry if one else None, "right": other.entry if other else None}
        rows.append(entries | {"differs": not same and not aside})
    ours, theirs = _set_up(left), _set_up(right)
    return {
        "sides": [{"heading": heading(state), "result": result(state)} for state in (left, right)],
        "set_up": [[name, ours[name], theirs[name]] for name in ours if ours[name] != theirs[name]],
        "rows": rows,
        "first_difference": next((index for index, row in enumerate(rows) if row["differs"]), None),
    }


def _set_up(state: SessionState) -> dict[str, str]:
    config = state.config
    return {
        "Task": state.task_key,
        "Model": agent_label(config),
        "Prompts": state.prompts.version or "unknown",
        "Asking rule": ASKING_RULES[config.asking],
        "Setting": config.setting,
        "Fault": config.fault or NO_FAULT,
        "User": config.behaviour or "as written",
        "Noise": config.noise if config.noise == "clean" else f"{config.noise}, seed {config.seed}",
        "Helper": f"{config.helper}: {config.helper_name}" if config.helper_name else config.helper,
    }


def _true_names(state: SessionState) -> dict[str, set[str]]:
    """By shown name. Two tools can show different parameters under one name."""
    true_names = defaultdict(set)
    for tool in state.started.tools:
        for true, shown in ((tool.name, tool.shown.name), *tool.renamed.items()):
            true_names[shown].add(true)
    return true_names


def _any_name(*states: SessionState) -> re.Pattern[str]:
    names = {name for state in states for shown, true in _true_names(state).items() for name in (shown, *true) if name}
    choices = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
    return re.compile(rf"(?<!\w)({choices})(?!\w)", re.ASCII)


def _steps(state: SessionState, names: re.Pattern[str]) -> list[_Step]:
    steps, calls = [], iter([call for reply in state.replies for call in reply.calls])
    true_names = _true_names(state)
    for entry in transcript(state):
        content, words = _content(entry, state), []
        if entry["kind"] == "call":  # entries follow the calls in order, but leave out those that are questions
            call = next((call for call in calls if entry["code"].startswith(f"{call.name}(")), None)
            content = _true_call(call, state) if call and call.name != ASK_TOOL else content
        if content is None:
            parts = names.split("\n".join((entry["title"], entry["text"], entry["code"])))
            content, words = tuple(parts[::2]), parts[1::2]
        steps.append(_Step(entry, (entry["kind"], content), [(word, true_names.get(word, {word})) for word in words]))
    # Awareness is about the request, whenever it was asked.
    return steps[:1] + sorted(steps[1:], key=lambda step: step.entry["kind"] != "awareness")


def _content(entry: Entry, state: SessionState) -> Hashable:
    """None where the entry's own text says what happened."""
    body = state.events[entry["seq"]].body
    match body:
        case ev.HelpGiven():
            return body.action, body.text, body.tool, body.substitute, body.fault
        case ev.Awareness():
            return body.question, body.answer
        case ev.Verdict():
            return body.source, body.passed
    return None


def _true_call(call: ev.ToolCall, state: SessionState) -> Hashable:
    slot = state.slot_shown_as(call.name)
    if slot is None or call.arguments is None:
        return call.name, call.raw, canonical(call.arguments)
    return slot.tool.name, canonical(slot.tool.to_true(call.arguments))


Pair = tuple[_Step | None, _Step | None]


def _aligned(left: list[_Step], right: list[_Step]) -> Iterator[Pair]:
    """The common beginning, then equal steps, then, between those, steps of one kind."""
    shared = 0
    while shared < min(len(left), len(right)) and left[shared].same_as(right[shared]):
        yield left[shared], right[shared]
        shared += 1
    left, right = left[shared:], right[shared:]
    for _, ours, theirs in _blocks([step.meaning for step in left], [step.meaning for step in right]):
        one, other = left[ours], right[theirs]
        for equal, these, those in _blocks([s.entry["kind"] for s in one], [s.entry["kind"] for s in other]):
            yield from zip(one[these], other[those], strict=True) if equal else _unmatched(one[these], other[those])


def _blocks(left: Sequence[Hashable], right: Sequence[Hashable]) -> Iterator[tuple[bool, slice, slice]]:
    for tag, start, end, other_start, other_end in SequenceMatcher(None, left, right, autojunk=False).get_opcodes():
        yield tag == "equal", slice(start, end), slice(other_start, other_end)


def _unmatched(left: list[_Step], right: list[_Step]) -> Iterator[Pair]:
    yield from ((step, None) for step in left if step.is_aside)
    yield from ((None, step) for step in right if step.is_aside)
    yield from zip_longest(*([step for step in side if not step.is_aside] for side in (left, right)))
