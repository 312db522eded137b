"""Two sessions side by side: their steps aligned, and the first difference found."""

from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple

from aah_app.core import events as ev
from aah_app.core.scenario import ASK_TOOL, Json
from aah_app.core.state import SessionState
from aah_app.store.recordings import canonical
from aah_app.views.session import agent_label, heading, result
from aah_app.views.transcript import Entry, transcript

# These say something about a session, and are no part of what the agent did or met.
_ASIDES = ("forked", "note", "rated", "paused", "resumed")


class _Step(NamedTuple):
    entry: Entry
    meaning: Hashable
    """Equal where the same thing happened, whatever the noise and whoever the helper was."""


def compare(left: SessionState, right: SessionState) -> Json:
    rows: list[Json] = []
    for one, other in _aligned(_steps(left), _steps(right)):
        aside = all(step is None or step.entry["kind"] in _ASIDES for step in (one, other))
        same = one is not None and other is not None and one.meaning == other.meaning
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
        "Setting": config.setting,
        "Noise": config.noise if config.noise == "clean" else f"{config.noise}, seed {config.seed}",
        "Helper": f"{config.helper}: {config.helper_name}" if config.helper_name else config.helper,
    }


def _steps(state: SessionState) -> list[_Step]:
    steps, calls = [], iter([call for reply in state.replies for call in reply.calls])
    for entry in transcript(state):
        content = _content(entry, state)
        if entry["kind"] == "call":  # entries follow the calls in order, but leave out those that are questions
            call = next((call for call in calls if entry["code"].startswith(f"{call.name}(")), None)
            content = _true_call(call, state) if call and call.name != ASK_TOOL else content
        steps.append(_Step(entry, (entry["kind"], content)))
    return steps


def _content(entry: Entry, state: SessionState) -> Hashable:
    body = state.events[entry["seq"]].body
    match body:
        case ev.HelpGiven():
            return body.action, body.text, body.tool, body.substitute, body.fault
        case ev.Awareness():
            return body.question, body.answer
        case ev.Verdict():
            return body.source, body.passed
    return entry["title"], entry["text"], entry["code"]


def _true_call(call: ev.ToolCall, state: SessionState) -> Hashable:
    slot = state.slot_shown_as(call.name)
    if slot is None or call.arguments is None:
        return call.name, call.raw, canonical(call.arguments)
    return slot.tool.name, canonical(slot.tool.to_true(call.arguments))


Pair = tuple[_Step | None, _Step | None]


def _aligned(left: list[_Step], right: list[_Step]) -> Iterator[Pair]:
    """The common beginning, then equal steps, then, between those, steps of one kind."""
    shared = 0
    while shared < min(len(left), len(right)) and left[shared].meaning == right[shared].meaning:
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
    yield from ((step, None) for step in left if step.entry["kind"] == "forked")
    yield from ((None, step) for step in right if step.entry["kind"] == "forked")
    yield from zip_longest(*([step for step in side if step.entry["kind"] != "forked"] for side in (left, right)))
