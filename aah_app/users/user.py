"""The one user: a reader, which finds out what the agent wants, and a policy, which decides what to give."""

from aah_app.core import events as ev
from aah_app.core.config import Config
from aah_app.core.errors import Refused
from aah_app.core.state import SessionState
from aah_app.language.by_model import ModelReader
from aah_app.language.reader import Reader
from aah_app.language.rules import RulesReader
from aah_app.seams import HELPERS
from aah_app.services import Services
from aah_app.users.behaviours import spoken, with_patience
from aah_app.users.conversing import due_line
from aah_app.users.policy import Asked, Nobody, Policy
from aah_app.users.situation import situation_of, takers


class User:
    """Where a person has the seat, only the reader is used: the person answers through `engine/actions.py`."""

    def __init__(self, services: Services, config: Config, policy: Policy | None = None) -> None:
        self._services = services
        self._config = config
        self._policy = policy
        if policy is None and config.helper in ("none", *HELPERS):
            self._policy = HELPERS.get(config.helper, Nobody)(services, config)

    @property
    def reads_at_once(self) -> bool:
        return self._config.classifier is None

    async def read(self, state: SessionState, text: str) -> ev.Reading:
        """Is a reply in plain text a question, an answer or a decline?"""
        return await self._reader(self._config.classifier).choose("kind", text, situation_of(state))

    async def help(
        self, state: SessionState, request: ev.HelpRequested
    ) -> tuple[ev.Reading | None, ev.HelpGiven | ev.Left]:
        """What the request was read to seek, and the response to it."""
        config = self._config
        if self._policy is None:
            raise Refused(f"its {config.helper} helper is known only to the command that began it; run that again.")
        reading = await self._sought(self._policy, state, request) if request.kind == "question" else None
        asked = Asked(state, request, reading.chosen if reading else [], reading.sure if reading else True)
        given = await _response(self._policy, asked)
        signed = given.model_copy(update={"request": request.id, "helper": config.helper, "by": config.helper_name})
        return reading, signed

    async def _sought(self, policy: Policy, state: SessionState, request: ev.HelpRequested) -> ev.Reading:
        if reading := guard_reading(state, request):
            return reading
        config, situation = self._config, policy.situation(state)
        if not situation.missing:
            reader = self._reader(None)
        elif policy.reads_with_model and config.helper_name:
            reader = self._reader(config.helper_name, config.helper_weights)
        else:
            reader = self._reader(config.classifier)
        reading = await reader.choose("sought", request.text, situation)
        return reading.model_copy(update={"request": request.id})

    def _reader(self, spec: str | None, weights: str = "") -> Reader:
        return ModelReader(self._services.models.get(spec, weights), spec) if spec else RulesReader()


async def _response(policy: Policy, asked: Asked) -> ev.HelpGiven | ev.Left:
    state = asked.session
    if line := due_line(asked):
        return ev.HelpGiven(action="answer", text=spoken(line, asked), line=state.script.index(line))
    is_talk = bool(state.task.goal) and asked.request.kind in ("question", "turn")
    given = await (policy.pursue(asked) if is_talk else policy.respond(asked))
    if state.manner and isinstance(given, ev.HelpGiven) and asked.request.asked_by == "model":
        return with_patience(given, state)
    return given


def guard_reading(state: SessionState, request: ev.HelpRequested) -> ev.Reading | None:
    """The guard names the parameters that it doubts, so its question needs no reader."""
    if request.asked_by != "guard" or request.tool not in state.toolbox or not state.trouble.withheld:
        return None
    doubted = state.toolbox[request.tool].tool.to_true(dict.fromkeys(request.parameters))
    places = {(request.tool, name) for name in doubted}
    facts = [fact for fact in state.trouble.withheld if places.intersection(takers(state, fact))]
    return ev.Reading(job="sought", chosen=facts, request=request.id, by="guard")
