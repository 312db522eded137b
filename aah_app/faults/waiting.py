"""The time that an agent has let pass. It is counted from the log, so none of it need be real."""

import math

from aah_app.core import events as ev
from aah_app.core.config import EXTERNAL_AGENT
from aah_app.core.state import SessionState
from aah_app.core.wait_tool import seconds_asked


def seconds_waited(state: SessionState, since: int) -> float:
    """A model's latency does not count, or a slow one would pass for patient. A user's reply takes long enough."""
    can_sleep = state.config.agent == EXTERNAL_AGENT
    waited = 0.0
    for _, _, body in state.events[since + 1 :]:
        if isinstance(body, ev.Said) or (isinstance(body, ev.HelpGiven) and body.asked_for and body.helper != "none"):
            return math.inf
        if isinstance(body, ev.Reply) and can_sleep and body.usage:
            waited += body.usage.seconds
        elif isinstance(body, ev.ToolResult) and body.status == "ok" and state.is_wait(state.calls[body.call_id].call):
            waited += seconds_asked(state.calls[body.call_id].call) or 0
    return waited
