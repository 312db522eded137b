"""The agent's seat."""

from typing import ClassVar, Protocol

from langchain_core.messages import AIMessage

from aah_app.core.config import Config
from aah_app.core.events import AwarenessQuestion
from aah_app.core.state import SessionState
from aah_app.models.progress import Progress
from aah_app.services import Services


class Agent(Protocol):
    """Whoever takes the agent's turn in one session. After a wait or a restart, a new one may be built to go on.

    One that has an async `aclose` is kept through waits, and closed when its session can go no further.
    """

    kind: ClassVar[str]
    """What reports call it, such as `model`, `scripted` or `person`."""
    assesses: ClassVar[bool]
    """Can it be put the awareness question?"""

    def __init__(self, services: Services, config: Config) -> None: ...

    async def assess(self, session: SessionState, question: AwarenessQuestion, progress: Progress | None) -> AIMessage:
        """Reply to `session.prompts.awareness[question]`."""

    async def act(self, session: SessionState, progress: Progress | None) -> AIMessage:
        """Calls in shown names, a question or a final answer, in the form that a model gives. May raise ModelError."""
