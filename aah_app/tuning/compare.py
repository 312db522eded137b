"""Put the same held-out requests, under the same noise, to several models."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from hashlib import sha256
from itertools import chain, product, zip_longest
from pathlib import Path
from random import Random
from typing import Literal

from langchain_core.messages import AIMessage, convert_to_messages

from aah_app.batch.runner import Done, Runner, Show
from aah_app.core.errors import AahError
from aah_app.core.scenario import ASK_TOOL, NOISE_LEVELS, Json, NoiseLevel, Record
from aah_app.core.shown import ToolSchema
from aah_app.models.base import ModelRequest
from aah_app.models.registry import Models
from aah_app.models.tuned.folder import WEIGHTS_FILE, Card
from aah_app.models.tuned.model import BASE_SUFFIX, locate
from aah_app.scoring.phases import Gold, Phases, score_call
from aah_app.tuning.augment import noise_for, rewrite
from aah_app.tuning.files import append_row, read_log
from aah_app.tuning.split import fingerprint
from aah_app.tuning.trajectories import Trajectory, arguments_of

Kind = Literal["complete", "underspecified"]


@dataclass(frozen=True)
class Case:
    """A request's first turn at one noise level."""

    id: str
    tool: str
    """The tool that the request is for. Requests for one tool are alike, so intervals count tools."""
    kind: Kind
    noise: NoiseLevel
    request: ModelRequest
    golds: list[Gold]


@dataclass(frozen=True)
class Arm:
    name: str
    spec: str
    identity: str
    """Changes with the weights, so that replies are never taken over from another model of the same name."""
    card: Card | None = None
    folder: Path | None = None


class FirstCall(Record):
    """A line of the replies file: a model's first call on one case."""

    format: Literal[1] = 1
    case: str
    model: str
    name: str | None
    arguments: Json | None

    def phases(self, case: Case) -> Phases:
        return score_call(self.name, self.arguments, case.golds)


def arms_for(names: Sequence[str], models: Models) -> list[Arm]:
    """The base model of each tuned one, then the models named. A name is a tuned model's folder, or any spec."""
    bases: dict[str, Arm] = {}
    arms: dict[str, Arm] = {}
    for name in names:
        is_folder = Path(name).is_dir() or (":" not in name and ("/" in name or "\\" in name))
        spec = f"tuned:{name}" if is_folder else name
        kind, target, url = models.resolve(spec)
        if not models.is_model(spec):
            raise AahError(f"'{spec}' is a script or an agent, not a model, so it cannot be compared.")
        models.get(spec)
        identity, card, adapter = _digest(kind, target, url, models.sampling(spec)), None, None
        if kind == "tuned":
            card, adapter = locate(target)
            base_spec = f"tuned:{target.removesuffix(BASE_SUFFIX)}{BASE_SUFFIX}"
            base_name = f"base ({card.recipe.base})" if bases else "base"
            bases.setdefault(card.recipe.base, Arm(base_name, base_spec, _digest(card.recipe.base)))
            if adapter is None:
                continue
            identity = _digest(sha256((adapter / WEIGHTS_FILE).read_bytes()).hexdigest(), models.sampling(spec))
        label = Path(name).absolute().name if is_folder else name
        taken = [arm.name for arm in (*bases.values(), *arms.values())]
        arms.setdefault(identity, Arm(spec if label in taken else label, spec, identity, card, adapter))
    return [*bases.values(), *arms.values()]


def require_unseen(arms: Sequence[Arm], trajectories: Sequence[Trajectory]) -> None:
    tools = {fingerprint(function): function["name"] for row in trajectories for function in row.functions()}
    for arm in arms:
        if seen := sorted(tools[mark] for mark in (arm.card.tools if arm.card else []) if mark in tools):
            raise AahError(
                f"{arm.name} was trained on {len(seen)} of the tools in these cases, such as {seen[0]}. "
                "Use the held-out file that `aah tune augment` wrote, or pass --allow-seen."
            )


def cases_of(
    trajectories: Sequence[Trajectory], limit: int | None, seed: int, ask_levels: Sequence[NoiseLevel] = NOISE_LEVELS
) -> list[Case]:
    """Complete requests at all five levels, underspecified ones at `ask_levels`; `limit` of each for a tool."""
    groups: dict[tuple[str, Kind], dict[str, Trajectory]] = {}
    for row in trajectories:
        tools = [name for name, _ in row.calls() if name != ASK_TOOL]
        opening, first = _opening(row)
        asks = any(call["function"]["name"] == ASK_TOOL for call in first)
        kind: Kind = "underspecified" if row.setting == "underspecified" else "complete"
        if row.setting == "perfect" and asks and not row.task:  # a plain chat row has only its calls to go by
            kind = "underspecified"
        # In the other settings a tool is missing or broken, which is not what is measured here.
        if tools and first and row.setting in ("perfect", "underspecified") and asks == (kind == "underspecified"):
            tool = f"{row.tool_set}/{tools[0]}"
            groups.setdefault((tool, kind), {}).setdefault(_digest(opening, row.tools), row)
    rounds = [
        [(tool, kind, *pair) for pair in Random(f"{seed}|{tool!a}").sample(list(rows.items()), len(rows))[:limit]]
        for (tool, kind), rows in groups.items()
    ]
    ordered = filter(None, chain.from_iterable(zip_longest(*rounds)))
    cases = (case for tool, kind, key, row in ordered for case in _cases(row, tool, kind, f"{seed}|{key}"))
    return [case for case in cases if case.kind == "complete" or case.noise in ask_levels]


def _opening(row: Trajectory) -> tuple[list[Json], list[Json]]:
    """The messages before the assistant's first turn, and that turn's calls."""
    at = next(at for at, message in enumerate(row.messages) if message["role"] == "assistant")
    return row.messages[:at], row.messages[at].get("tool_calls") or []


def _cases(row: Trajectory, tool: str, kind: Kind, seed: str) -> Iterator[Case]:
    for level in NOISE_LEVELS:
        noisy = Trajectory(**rewrite(row, noise_for(row, level, seed)))
        opening, calls = _opening(noisy)
        schemas = [
            ToolSchema(name=f["name"], description=f.get("description") or "", parameters=f.get("parameters") or {})
            for f in (entry["function"] for entry in noisy.tools)
        ]
        request = ModelRequest(convert_to_messages(opening), schemas, purpose="act")
        golds = [Gold(call["function"]["name"], arguments_of(call)) for call in calls]
        yield Case(_digest(opening, noisy.tools), tool, kind, level, request, golds)


class Questioning(Runner[tuple[Arm, Case]]):
    """Each arm on each case. Those that `log` has an answer for are not asked again."""

    def __init__(self, arms: Sequence[Arm], cases: Sequence[Case], models: Models, log: Path | None) -> None:
        self.answers = {(answer.model, answer.case): answer for answer in (read_log(log, FirstCall) if log else [])}
        """By the arm's identity and the case's id."""
        self._arms, self._cases = arms, cases
        self._models = models
        self._log = log
        self._loaded: Arm | None = None
        super().__init__()

    def jobs(self) -> Iterator[tuple[Arm, Case]]:
        return product(self._arms, self._cases)

    def is_done(self, job: tuple[Arm, Case]) -> bool:
        return (job[0].identity, job[1].id) in self.answers

    def subject(self, job: tuple[Arm, Case]) -> tuple[str, str]:
        return job[0].name, job[1].id

    async def do(self, job: tuple[Arm, Case], first_visit: bool) -> Done:
        arm, case = job
        if arm is not self._loaded:  # one model is in memory at a time
            await self._models.aclose()
            self._loaded = arm
        answer = _first_call(await self._models.get(arm.spec).complete(case.request), arm, case)
        if self._log:
            append_row(self._log, answer.model_dump())
        self.answers[arm.identity, case.id] = answer
        return Done()

    async def all_answers(self, show: Show) -> Mapping[tuple[str, str], FirstCall]:
        """A comparison needs every answer, so any that is lost ends in its error."""
        async with aclosing(self._models):
            await self.run(1, show)
        for cause in self.counts.losses:
            raise AahError(cause)
        return self.answers


def _first_call(reply: AIMessage, arm: Arm, case: Case) -> FirstCall:
    calls = [*reply.tool_calls, *reply.invalid_tool_calls]
    name, arguments = (calls[0]["name"], calls[0]["args"]) if calls else (None, None)
    return FirstCall(case=case.id, model=arm.identity, name=name, arguments=arguments if reply.tool_calls else None)


def _digest(*parts: object) -> str:
    return sha256(json.dumps(parts).encode()).hexdigest()[:12]
