"""A person in the agent's seat. The session waits at their turn, which arrives from a page as an action."""

from collections.abc import Sequence

from langchain_core.messages import AIMessage

from aah_app.core import events as ev
from aah_app.core.config import HUMAN_AGENT, Config
from aah_app.core.errors import Refused
from aah_app.core.state import SessionState
from aah_app.models.progress import Progress
from aah_app.services import Services

_OWN_TURN = "A person has the agent's seat, and takes each turn in the page."


class Person:
    kind = "person"
    assesses = False

    def __init__(self, services: Services, config: Config) -> None:
        """A person needs neither."""

    async def assess(
        self, session: SessionState, question: ev.AwarenessQuestion, progress: Progress | None
    ) -> AIMessage:
        raise Refused(_OWN_TURN)

    async def act(self, session: SessionState, progress: Progress | None) -> AIMessage:
        raise Refused(_OWN_TURN)


def take_turn(
    text: str, calls: Sequence[tuple[str, dict[str, object]]], seen: int, state: SessionState
) -> list[ev.Body]:
    """Calls by shown name, or a final answer."""
    if state.ended:
        raise Refused("This session has ended.")
    if state.config.model != HUMAN_AGENT or state.pending or not state.needs_reply or seen != state.seq:
        raise Refused("It is not your turn, or the session has moved on.")
    if not calls and not text.strip():
        raise Refused("Choose a tool or type a final answer.")
    made = [
        ev.ToolCall(id=f"call_{number}", name=name, arguments=arguments)
        for number, (name, arguments) in enumerate(calls, len(state.calls) + 1)
    ]
    return [ev.Reply(seen=seen, text=text, calls=made)]
