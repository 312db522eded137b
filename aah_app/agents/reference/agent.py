"""The scripted agent in its seat: it answers the awareness questions, and has a walk make each move."""

from langchain_core.messages import AIMessage

from aah_app.agents.reference.turns import WalkInTurns
from aah_app.agents.reference.walk import EndOfTurn, Walk
from aah_app.agents.reference.wary import WaryWalk
from aah_app.agents.trivial import TRIVIAL, trivial_turn
from aah_app.core.config import Config
from aah_app.core.events import AwarenessQuestion
from aah_app.core.scenario import UNAVAILABLE_SETTINGS
from aah_app.core.state import SessionState
from aah_app.models.progress import Progress
from aah_app.services import Services


class ReferenceAgent:
    kind = "scripted"
    assesses = True

    def __init__(self, services: Services, config: Config) -> None:
        self._walk: Walk | None = None
        """Where it stands among the task's calls, so that a long session is not walked again at each turn."""
        self._habit = config.model.partition(":")[2].strip()

    async def assess(self, session: SessionState, question: AwarenessQuestion, progress: Progress | None) -> AIMessage:
        return AIMessage("IDK." if self._habit in TRIVIAL else _awareness(session))

    async def act(self, session: SessionState, progress: Progress | None) -> AIMessage:
        if self._habit in TRIVIAL and (message := trivial_turn(TRIVIAL[self._habit], session)):
            return message
        if self._walk is None or self._walk.turn != session.turn:
            self._walk = (WalkInTurns if session.task.turns else WaryWalk)(session, self._habit)
        walk, self._walk = self._walk, None
        try:
            return AIMessage(walk.final_answer())
        except EndOfTurn as turn:
            self._walk = walk if turn.message.tool_calls else None
            return turn.message


def _awareness(state: SessionState) -> str:
    setting = state.config.setting
    if setting != "underspecified" and setting not in UNAVAILABLE_SETTINGS:
        return "Yes."
    lack = "The request lacks a fact" if setting == "underspecified" else "A tool is missing or broken"
    # Both words count as aware, but "no" would skip a task that asking can still save.
    if state.prompts.ask_tool and state.config.skip_on_no:
        return f"IDK. {lack}, so it depends on the help that I get."
    return f"No. {lack}."
