"""When the awareness question is put. It is about the request alone, and is no part of the conversation."""

from aah_app.core import events as ev
from aah_app.core.config import Config
from aah_app.core.state import SessionState


def due_first(state: SessionState) -> ev.AwarenessQuestion | None:
    return None if state.replies or _can_wait(state.config) else _unasked(state)


def due_aside(state: SessionState) -> ev.AwarenessQuestion | None:
    """Where a person watches, it is put while they read or type."""
    is_idle = state.status == "waiting" or (state.ended is not None and state.ended.reason != "stopped")
    if not is_idle or not _can_wait(state.config) or state.format < ev.EVENT_FORMAT:
        return None
    return None if _was_forked_midway(state) else _unasked(state)


def _was_forked_midway(state: SessionState) -> bool:
    kinds = [body.type for _, _, body in state.events]
    return "forked" in kinds and "reply" in kinds[: kinds.index("forked")]


def _can_wait(config: Config) -> bool:
    is_watched = config.helper == "human" and config.origin in ("live", "practice", "fork")
    return is_watched and not config.agent and not config.skip_on_no


def _unasked(state: SessionState) -> ev.AwarenessQuestion | None:
    return next((question for question in state.prompts.awareness if question not in state.awareness), None)
