"""Sessions that live in memory, and whose agent is the caller: the engine runs until it is the agent's turn."""

import time
from collections.abc import Mapping
from contextvars import ContextVar

from langchain_core.messages import AIMessage

from aah_app.core import events as ev
from aah_app.core.config import Config
from aah_app.core.errors import AahError
from aah_app.core.scenario import Json, Scenario, Task
from aah_app.core.shown import ShownTool
from aah_app.core.state import SessionState, fold
from aah_app.engine.calls import CallRunner, Played
from aah_app.engine.log import Decide
from aah_app.engine.loop import Engine
from aah_app.engine.opening import opening_event
from aah_app.models.base import ModelError, ModelRequest
from aah_app.models.registry import Models
from aah_app.scoring.grading import grade
from aah_app.scoring.judge import judge_session
from aah_app.services import Services
from aah_app.tools.runner import ToolRunner
from aah_app.users.player import play_tool
from aah_app.users.policy import Policy
from aah_app.workbench.bench import needs_judge
from aah_app.workbench.played_tools import played_spec

POLICY = "policy"
"""The model name of the caller."""

_replies: ContextVar[list[AIMessage]] = ContextVar("replies")


class _CallersTurn(Exception):
    def __init__(self, request: ModelRequest) -> None:
        self.request = request


class Caller:
    """Stands in the agent's seat as a model, so that the caller is sent just what a model would be."""

    async def complete(self, request: ModelRequest) -> AIMessage:
        if replies := _replies.get():
            return replies.pop()
        raise _CallersTurn(request)

    async def aclose(self) -> None:
        pass


class MemoryLog:
    def __init__(self, started: ev.Started) -> None:
        self.state = fold([ev.Event(0, time.time(), started)])

    async def append(self, decide: Decide) -> None:
        await self.append_or_keep(decide)

    async def append_or_keep(self, decide: Decide, then: Decide | None = None) -> None:
        state, now = self.state, time.time()
        had_ended = state.ended
        for step in filter(None, [decide, then]):
            for body in step(state):
                state.apply(ev.Event(state.seq + 1, now, body))
        if state.ended is not had_ended:
            grade(state, now)


class _PlayedInMemory:
    def __init__(self, models: Models) -> None:
        self._models = models
        self._results: dict[str, Played] = {}

    async def result(self, config: Config, tool: ShownTool, arguments: Json) -> Played:
        spec = played_spec(tool)
        key = ev.to_json([spec.model_dump(), sorted(arguments.items())])
        if key not in self._results:
            if config.player is None:
                raise ModelError(f"Nobody plays the tool '{tool.name}'. Name a model for that with player=SPEC.")
            content, _ = await play_tool(self._models.get(config.player), spec, arguments)
            self._results.setdefault(key, Played(content, config.player))
        return self._results[key]

    async def remember(self, tool: ShownTool, arguments: Json, content: str, played_by: str) -> None:
        """Only a person's results come this way."""


class Episodes:
    """Belongs to one event loop. `models` has a `Caller` under the name POLICY."""

    def __init__(
        self, scenarios: Mapping[str, Scenario], models: Models, helpers: Mapping[str, Policy], allow_http: bool
    ) -> None:
        self._models, self._helpers = models, helpers
        self._runner = ToolRunner(allow_http=allow_http)
        calls = CallRunner(scenarios.get, self._runner, _PlayedInMemory(models))
        self._engine = Engine(Services(models, scenarios.get, self._runner), calls)

    def open(self, session: str, scenario: Scenario, task: Task, config: Config) -> MemoryLog:
        return MemoryLog(opening_event(session, scenario, task, config, self._models))

    async def advance(self, log: MemoryLog, reply: AIMessage | None = None) -> ModelRequest | None:
        """What the agent is sent next, or None once the session has ended. Raises AahError where it is lost."""
        _replies.set([reply] if reply else [])
        try:
            await self._engine.advance(log, self._helpers.get(log.state.config.helper))
        except _CallersTurn as turn:
            return turn.request
        await self.drop(log)
        if log.state.error is not None:
            raise AahError(log.state.error)
        if needs_judge(log.state):
            await self._judge(log.state)
        return None

    async def drop(self, log: MemoryLog) -> None:
        """End what the session has running."""
        await self._engine.dismiss(log.state.id)

    async def _judge(self, state: SessionState) -> None:
        spec, rubric = state.config.judge or "", self._models.settings.judge.rubric
        verdict = await judge_session(state, self._models.get(spec).complete, spec, rubric)
        state.apply(ev.Event(state.seq + 1, time.time(), verdict))

    async def aclose(self) -> None:
        await self._engine.aclose()
        await self._runner.aclose()
        await self._models.aclose()
