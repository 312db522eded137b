"""A chat model in the agent's seat. It gets messages and tools, and nothing else of the session."""

from typing import ClassVar

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage

from aah_app.core.config import Config
from aah_app.core.conversation import conversation
from aah_app.core.events import AwarenessQuestion
from aah_app.core.state import SessionState, fold
from aah_app.models.base import ModelRequest
from aah_app.models.progress import Progress
from aah_app.services import Services


class ModelAgent:
    kind: ClassVar[str] = "model"
    assesses: ClassVar[bool] = True

    def __init__(self, services: Services, config: Config) -> None:
        self._model = services.models.get(config.model, config.weights)
        self._messages: dict[int, list[BaseMessage]] = {}

    async def assess(self, session: SessionState, question: AwarenessQuestion, progress: Progress | None) -> AIMessage:
        asked = [HumanMessage(session.prompts.awareness[question])]
        turn = self._turn(fold(session.events[:1]) if session.replies else session)  # about the request alone
        return await self._model.complete(
            ModelRequest(asked, purpose="awareness", sample=turn.sample, progress=progress, ahead=turn)
        )

    async def act(self, session: SessionState, progress: Progress | None) -> AIMessage:
        return await self._model.complete(self._turn(session, progress))

    def _turn(self, session: SessionState, progress: Progress | None = None) -> ModelRequest:
        sample = session.config.repeat if session.config.sampled else None
        messages = conversation(session, self._messages)
        return ModelRequest(messages, session.offered_tools(), "act", sample=sample, progress=progress)
