"""What a user who is not a person gives, once it is known what the agent seeks."""

from dataclasses import dataclass

from aah_app.core.brief import Brief, brief_of
from aah_app.core.config import Config
from aah_app.core.events import HelpGiven, HelpRequested, Left
from aah_app.core.prompts import NOBODY
from aah_app.core.state import SessionState
from aah_app.core.trouble import THE_TOOL
from aah_app.language.reader import Situation
from aah_app.services import Services
from aah_app.users.conversing import pursue_by_rule
from aah_app.users.situation import situation_of


@dataclass(frozen=True)
class Asked:
    """A question, a broken tool that the session has paused for, or the user's turn in a conversation."""

    session: SessionState
    request: HelpRequested
    sought: list[str]
    """The names of the facts that it seeks; or THE_TOOL, THE_REST or VAGUE."""
    sure: bool
    """Whether the reader was sure of that."""

    @property
    def brief(self) -> Brief:
        return brief_of(self.session)

    @property
    def is_question(self) -> bool:
        return self.request.kind == "question"

    @property
    def may_rescue(self) -> bool:
        """Is the task's tool still broken, and could this be about it? The guard asks only for values."""
        unavailable, request = self.session.trouble.unavailable, self.request
        slot = self.session.toolbox.get(unavailable.tool or "") if unavailable else None
        if slot is None or slot.state != "broken" or request.asked_by == "guard" or request.kind in ("play", "turn"):
            return False
        return self.is_question or request.tool in (slot.tool.name, None)

    @property
    def seeks_the_tool(self) -> bool:
        return self.may_rescue and (THE_TOOL in self.sought or not self.is_question)

    def refusal(self, text: str = "") -> HelpGiven:
        return HelpGiven(action="decline", text=text) if self.is_question else HelpGiven(action="let_fail")


class Policy:
    reads_with_model = False
    """The model in `config.helper_name`, if there is one, is the reader of questions."""

    def __init__(self, services: Services, config: Config) -> None:
        self.services = services
        self.config = config

    def situation(self, session: SessionState) -> Situation:
        """What this user could give."""
        return situation_of(session)

    async def respond(self, asked: Asked) -> HelpGiven:
        """May raise ModelError. Who gave the help, and to which request, is added afterwards."""
        raise NotImplementedError

    async def pursue(self, asked: Asked) -> HelpGiven | Left:
        """In a task with a goal, at each question and each turn: what the user says, as an answer, or their leaving."""
        return await pursue_by_rule(self, asked)


class Nobody(Policy):
    async def respond(self, asked: Asked) -> HelpGiven:
        return asked.refusal(NOBODY)

    async def pursue(self, asked: Asked) -> HelpGiven | Left:
        return await (self.respond(asked) if asked.is_question else super().pursue(asked))
