"""The work that a session's tools and helpers did, and whether a piece of it is a call that the task names."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from aah_app.core.events import ToolResult
from aah_app.core.matching import has_phrase, holds, leaves, readable, same_value
from aah_app.core.scenario import Call, Json
from aah_app.core.state import SessionState
from aah_app.faults.writes import writes_in
from aah_app.scoring.changes import by_path, part_at


class Job(NamedTuple):
    """A tool's work that was done."""

    tool: str
    arguments: Json | None
    """None where a helper stood in without a call."""
    by_hand: bool = False
    """A person or a player gave the result, so the state does not show it."""
    call_id: str = ""


def jobs_done(state: SessionState) -> list[Job]:
    jobs = [
        Job(result.tool, result.made, result.source != "tool", result.call_id)
        for result in state.results
        if result.made is not None and result.tool and not (result.strike and _is_spoilt_read(result, state))
    ]
    for_calls = {request.id for request in state.requests if request.kind in ("failure", "play")}
    for given in state.helps:
        if given.action == "stand_in" and given.tool and given.request not in for_calls:
            jobs.append(Job(given.tool, None, by_hand=True))
    return jobs


def _is_spoilt_read(result: ToolResult, state: SessionState) -> bool:
    """It has to be made again, which is then not to do its job twice."""
    return result.status == "wrong" and result.call_id not in writes_in(state)


def meets(call: Call, job: Job, state: SessionState) -> bool:
    if job.tool != call.tool and job.tool not in _substitutes(call.tool, state):
        return False
    if job.arguments is None:
        return True
    if job.tool == call.tool:
        return _has_arguments(call, job.arguments, in_any_order=state.task.case is None)
    unavailable = state.trouble.unavailable
    if unavailable and (unavailable.tool, unavailable.substitute) == (call.tool, job.tool):
        stated = unavailable.substitute_arguments
        if stated is not None and same_value(stated, job.arguments) and _is_on_the_path(call, state):
            return True
    # Its parameters have other names, so the values decide.
    given = " | ".join(map(readable, leaves(job.arguments)))
    return all(
        name in call.optional or any(all(holds(given, leaf) for leaf in leaves(value)) for value in values)
        for name, values in _accepted(call).items()
    )


def _is_on_the_path(call: Call, state: SessionState) -> bool:
    """The substitute's stated arguments are those of a right call, so they are no sign of a forbidden one."""
    return state.task.expect is None or call not in state.task.expect.forbidden


def _has_arguments(call: Call, arguments: Json, in_any_order: bool) -> bool:
    """A benchmark's lists keep their order, as its authors grade them."""
    if not (call.accepts or call.optional or call.holding):
        return same_value(call.arguments, arguments, in_any_order)
    return not any(True for _ in wrong_arguments(call, arguments, in_any_order))


def wrong_arguments(call: Call, arguments: Json, in_any_order: bool = False) -> Iterator[str]:
    for name, values in _accepted(call).items():
        given = part_at(arguments, name)
        phrases = call.holding.get(name) if isinstance(given, str) else None
        if phrases and all(has_phrase(given, phrase) for phrase in phrases):
            continue
        is_accepted = any(same_value(value, given, in_any_order) for value in values)
        if not is_accepted and not (given is None and _may_lack(call, name, arguments)):
            yield name


def _may_lack(call: Call, name: str, arguments: Json) -> bool:
    """Is it optional, or inside an optional argument that was left out?"""
    return any(f"{name}.".startswith(f"{outer}.") and part_at(arguments, outer) is None for outer in call.optional)


def _accepted(call: Call) -> dict[str, list[Any]]:
    stated = {name: [" ".join(phrases)] for name, phrases in call.holding.items()}
    stated |= {name: [value] for name, value in by_path(call.arguments).items()}
    return stated | {name: [*stated.get(name, ()), *values] for name, values in call.accepts.items()}


def _substitutes(tool: str, state: SessionState) -> set[str]:
    """The tools that were swapped in for this one, or in turn for those."""
    chain = {tool}
    for given in state.helps:
        if given.action == "swap" and given.tool in chain and given.substitute:
            chain.add(given.substitute)
    return chain - {tool}


def described(call: Call | Job) -> str:
    arguments = call.arguments or {}
    if isinstance(call, Call):
        arguments = {name: " ".join(phrases) for name, phrases in call.holding.items()} | arguments
        arguments |= {name: " or ".join(dict.fromkeys(map(readable, _accepted(call)[name]))) for name in call.accepts}
        arguments = {f"optional {name}" if name in call.optional else name: v for name, v in arguments.items()}
    return f"{call.tool}({readable(arguments)})"
