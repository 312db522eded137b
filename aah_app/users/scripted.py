"""Users who follow the brief by rule. They give what was asked for, and nothing else."""

from aah_app.core.events import HelpGiven
from aah_app.core.matching import readable
from aah_app.core.state import SessionState
from aah_app.core.trouble import THE_REST
from aah_app.language.reader import VAGUE
from aah_app.users.policy import Asked, Policy
from aah_app.users.situation import description_of, takers, told
from aah_app.users.standing_in import stand_in

WHAT_DO_YOU_NEED = "What do you need to know?"
NOTHING_TO_ADD = "I have nothing to add. Go by my request and by what your tools show."


class Strict(Policy):
    reads_with_model = True

    async def respond(self, asked: Asked) -> HelpGiven:
        facts = " ".join(_sentences(asked))
        rescue = await self._rescue(asked) if asked.seeks_the_tool else None
        if rescue and not (facts and rescue.action == "stand_in"):  # a stand-in's text is its result alone
            return rescue.model_copy(update={"text": facts}) if facts else rescue
        if facts:
            return HelpGiven(action="answer", text=facts)
        return asked.refusal(self._excuse(asked))

    def _excuse(self, asked: Asked) -> str:
        return NOTHING_TO_ADD if asked.session.trouble.ask == "needless" else ""

    async def _rescue(self, asked: Asked) -> HelpGiven | None:
        state = asked.session
        broken = state.trouble.unavailable
        assert broken is not None
        if broken.restorable:
            return HelpGiven(action="repair", tool=broken.tool)
        if broken.replaceable and (result := await stand_in(self.services, state, asked.request)) is not None:
            return HelpGiven(action="stand_in", tool=broken.tool, text=result)
        if broken.substitute in state.toolbox:
            return HelpGiven(action="swap", tool=broken.tool, substitute=broken.substitute)
        return None


class Patient(Strict):
    """Asks back where it cannot tell what the agent wants."""

    def _excuse(self, asked: Asked) -> str:
        if asked.seeks_the_tool:
            can_stand_in = asked.brief.replaceable and asked.is_question
            return "I can do that myself, once you tell me exactly what it needs." if can_stand_in else ""
        state = asked.session
        untold = self.situation(state).missing.keys() - told(state)
        is_needed = bool(untold) and state.trouble.ask == "needed"
        return WHAT_DO_YOU_NEED if VAGUE in asked.sought or is_needed else NOTHING_TO_ADD


def _sentences(asked: Asked) -> list[str]:
    """A later fact waits until the one before it is told. To ask about that one again is to ask what it left open."""
    state, sought = asked.session, asked.sought
    already = told(state)
    due: list[str] = []
    for name, fact in state.trouble.facts.items():
        if fact.after is None:
            is_due = name in sought
        elif fact.after in already:
            is_due = name in sought or sought == [fact.after]
        else:
            is_due = name in sought and fact.after in due
        if is_due:
            due.append(name)
    sentences = [sentence_giving(state, name, alone=len(due) == 1) for name in due]
    return [*sentences, f"My full request: {state.trouble.full_request}"] if THE_REST in sought else sentences


def sentence_giving(state: SessionState, name: str, alone: bool) -> str:
    fact = state.trouble.facts[name]
    return fact.says or sentence_stating(state, name, readable(fact.value), alone)


def sentence_stating(state: SessionState, name: str, value: str, alone: bool) -> str:
    """A name that noise has hidden from the agent is never spoken."""
    if not any(name in slot.tool.renamed for slot in state.toolbox.values()):
        return f"The {name.replace('_', ' ')} is {value}."
    places = takers(state, name)
    if alone or not places or places[0][0] not in state.toolbox:
        return f"It is {value}."
    tool, parameter = places[0]
    shown = state.toolbox[tool].tool.renamed.get(parameter, parameter)
    return f'For "{description_of(state, tool, parameter).rstrip(".") or shown}": {value}.'
