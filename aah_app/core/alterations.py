"""Which call an event adds to those that rebuild a session's world."""

from typing import TYPE_CHECKING

from aah_app.core.events import Observed
from aah_app.core.shown import ShownTool
from aah_app.core.world import Alteration

if TYPE_CHECKING:
    from aah_app.core.state import SessionState


def observed_alteration(state: "SessionState", seen: Observed) -> Alteration:
    """The call that was seen to change something. Raises KeyError where the session has no such call or tool."""
    call = state.calls[seen.during or ""].call
    slot = state.slot_shown_as(call.name)
    if slot is None:
        raise KeyError(call.name)
    arguments = seen.arguments or slot.tool.to_true(call.arguments or {})
    return Alteration(slot.tool.name, arguments, state.tool_state, seen.result)


def helpers_alteration(state: "SessionState", tool: ShownTool) -> Alteration | None:
    """The job that a helper takes over: the call that has failed, or else the task's own next call of the tool."""
    alterations = state.world.alterations
    for record in reversed(state.calls.values()):
        if record.call.name != tool.shown.name or (record.result is None and record.request is None):
            continue
        if record.result is None or record.result.status in ("failed", "wrong"):
            failed = Alteration(tool.name, tool.to_true(record.call.arguments or {}), state.tool_state, by_helper=True)
            if record.result is None or failed not in alterations:
                return failed
            break
    done = sum(alteration.by_helper and alteration.tool == tool.name for alteration in alterations)
    on_the_path = [call for call in state.task.route if call.tool == tool.name][done:]
    return Alteration(tool.name, on_the_path[0].arguments, state.tool_state, by_helper=True) if on_the_path else None
