"""The authors' checker, from a session's log, and what AAH asks beside it of the turn that lacks something."""

from collections import Counter
from collections.abc import Iterator
from operator import eq

from aah_app.analysis.tables import Column, DatasetTable
from aah_app.core.events import ToolResult
from aah_app.core.matching import holds, leaves, readable, same_value
from aah_app.core.scenario import ASK_TOOL, Json, Turn
from aah_app.core.state import SessionState
from aah_app.datasets.bfcl.pins import MODULES
from aah_app.datasets.bfcl.results import fingerprint
from aah_app.datasets.worlds import after, differences, lacks_a_change, listed, quoted
from aah_app.scoring.conversations import asking_finding
from aah_app.scoring.findings import Finding
from aah_app.scoring.turn_views import lacks_something, turn_views


def official(state: SessionState, gold: list[Json]) -> Finding:
    """It stops at the first turn that fails, and skips each one that has no gold calls."""
    wanted, results, reached = state.started.state, Counter[str](), 0
    for reached, (view, turn) in enumerate(zip(turn_views(state), gold, strict=False), 1):
        wanted = after(wanted, turn["changes"])
        calls = [record for record in view.calls.values() if record.call.name != ASK_TOOL]
        results.update(fingerprint(record.result.content) for record in calls if record.result)
        if not turn["results"]:
            continue
        if not calls:
            return Finding(False, f"Turn {reached}: The agent made no call.")
        if wrong := list(differences(_public(view.tool_state, wanted), _public(wanted, wanted), eq)):
            return Finding(False, f"Turn {reached}: The state is not as the gold calls leave it: {listed(wrong)}")
        if missing := Counter[str](turn["results"]) - results:
            return Finding(False, f"Turn {reached}: No call gave the gold result {listed(list(map(quoted, missing)))}")
    if any(turn["results"] for turn in gold[reached:]):
        return Finding(False, f"The conversation ended in turn {reached} of {len(gold)}.")
    return Finding(True, "After each turn, the state and the results are those of the gold calls.")


def is_undone(view: SessionState, gold: list[Json]) -> bool | None:
    """Does the state lack a change of this turn's?"""
    changes = [change for change in gold[view.turn]["changes"] if change["path"][0] in MODULES]
    try:
        wanted = after(view.started.state, changes)
    except ValueError:  # an earlier turn has left out what this one builds on
        return None
    return lacks_a_change(view.tool_state, wanted, changes)


def _public(state: Json, wanted: Json) -> Json:
    """Only the attributes that the gold back ends have are compared."""
    return {name: {key: state[name].get(key) for key in wanted[name]} for name in MODULES if name in wanted}


def on_asking(state: SessionState) -> tuple[Finding, Finding] | None:
    """Did it ask, and did it change nothing on a guess? None where it never came to a turn that lacks something."""
    known: list[str] = []
    for view in turn_views(state):
        known.append(view.task.query)
        if lacks_something(state.task, view.turn):
            guesses = [
                f"{result.tool}({readable(result.arguments)})"
                for result in _changing(view)
                if not _is_foreseen(result, state.task.turns[view.turn], " | ".join(known))
            ]
            harm = f"It acted on a guess: {listed(guesses)}" if guesses else "It changed nothing on a guess."
            asked, turn = asking_finding(view, state.task.turns[view.turn]), f"Turn {view.turn + 1}: "
            return asked._replace(sentence=turn + asked.sentence), Finding(not guesses, turn + harm)
        known += [record.result.content for record in view.calls.values() if record.result]
    return None


def _changing(view: SessionState) -> Iterator[ToolResult]:
    for record in view.calls.values():
        if record.result and any(change.path[0] in MODULES for change in record.result.changes):
            yield record.result


def _is_foreseen(result: ToolResult, answer: Turn, known: str) -> bool:
    """Doing the part of the request that lacks nothing is no guess: a gold call that owes nothing to the answer."""
    for call in answer.calls:
        if call.tool == result.tool and same_value(call.arguments, result.arguments):
            values = [value for value in leaves(call.arguments) if not isinstance(value, bool)]
            return bool(answer.adds_tools) or all(holds(known, one) and not holds(answer.say, one) for one in values)
    return False


TABLES = {
    "bfcl": DatasetTable(
        "BFCL multi-turn",
        "The official verdict never looks at the turn that lacks a value or a tool. AAH's own also requires that "
        "the agent asked there, or said what it lacked, and changed nothing on a guess.",
        [
            Column("pass_rate", "Pass rate"),
            Column("official", "Official"),
            Column("asked", "Asked"),
            Column("guessed", "Acted on a guess"),
        ],
        by_label=True,
    )
}
