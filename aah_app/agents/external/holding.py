"""The calls of an external agent that must not run, because it made them without knowing something."""

from aah_app.core import events as ev
from aah_app.core.state import CallRecord, SessionState


def predates_an_answer(state: SessionState, record: CallRecord) -> bool:
    """Was the call made while a question of the agent's was still open?"""
    return bool(_answers_since(state, record.reply.seen))


def repetition(state: SessionState, record: CallRecord) -> str | None:
    """Why not to run a call that an agent may be making again only because it was started again.

    One that was cut off may word the same act differently, so there any call of a tool with outside effects counts.
    """
    start = next((n for n in reversed(range(len(state.replies))) if state.replies[n].restarted), None)
    if start is None:
        return None
    if any(given.action == "answer" for given in _answers_since(state, state.replies[start].seen)):
        return None
    reached_outside = {body.call_id for _, _, body in state.events if isinstance(body, ev.CallStarted)}
    was_cut_off = bool(state.replies[start - 1].calls)
    for earlier in (state.calls[call.id] for reply in reversed(state.replies[:start]) for call in reply.calls):
        result = earlier.result
        if earlier.call.name != record.call.name or result is None or result.status == "rejected":
            continue
        outside = earlier.call.id in reached_outside
        if not outside and result.state is None:
            continue
        if record.call.arguments == earlier.call.arguments or (was_cut_off and outside):
            return (
                f"Not run: you called {record.call.name} earlier, and the result was: {result.content}\n"
                "It is called again only after you have asked the user."
            )
    return None


def _answers_since(state: SessionState, seq: int) -> list[ev.HelpGiven]:
    return [body for _, _, body in state.events[seq + 1 :] if isinstance(body, ev.HelpGiven) and body.asked_for]
