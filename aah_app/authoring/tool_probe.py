"""Find out which tools work now, by calling each one once."""

import time
from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import dataclass
from typing import Any, Literal

from aah_app.agents.reference.values import fit_arguments
from aah_app.authoring.proof import Permissions
from aah_app.core.matching import readable
from aah_app.core.scenario import Json, Scenario, ToolSpec
from aah_app.noise.schemas import inline_root
from aah_app.tools.runner import ToolRunner

_BLANKS: Json = {"string": "test", "integer": 1, "number": 1, "boolean": True, "array": [], "object": {}}


@dataclass(frozen=True)
class ToolProbe:
    scenario: str
    tool: str
    status: Literal["works", "answers", "fails", "not called"]
    """`answers`: the tool was reached, and refused the values that it was tried with."""
    detail: str = ""
    seconds: float | None = None


async def probe_tools(scenarios: Sequence[Scenario], allowed: Permissions) -> list[ToolProbe]:
    async with aclosing(ToolRunner(allow_http=allowed.network)) as runner:
        return [await _probe(runner, scenario, spec, allowed) for scenario in scenarios for spec in scenario.tools]


async def _probe(runner: ToolRunner, scenario: Scenario, spec: ToolSpec, allowed: Permissions) -> ToolProbe:
    # A tool with outside effects is called only by a task's own path, never with values made up here.
    if obstacle := Permissions(network=allowed.network).obstacle(spec):
        return ToolProbe(scenario.id, spec.name, "not called", obstacle)
    arguments, state = _sample_call(scenario, spec)
    began = time.perf_counter()
    outcome = await runner.run(scenario, spec, arguments, state)
    seconds = time.perf_counter() - began
    if outcome.status == "ok":
        return ToolProbe(scenario.id, spec.name, "works", seconds=seconds)
    detail = f"tried with ({readable(arguments)}): {outcome.content[:300]}"
    return ToolProbe(scenario.id, spec.name, "fails" if outcome.status == "failed" else "answers", detail, seconds)


def _sample_call(scenario: Scenario, spec: ToolSpec) -> tuple[Json, Json]:
    """Arguments and a state: those of a task's call where there is one, and otherwise values that fit the schema."""
    for task in scenario.tasks:
        form = task.unavailable
        for call in task.route:
            if call.tool == spec.name:
                return call.arguments, scenario.state_for(task)
            if form and (form.tool, form.substitute) == (call.tool, spec.name):
                arguments = form.substitute_arguments or fit_arguments(call.arguments, spec.parameters)
                return arguments, scenario.state_for(task)
    schema = inline_root(spec.parameters)
    made_up = {name: _sample(schema.get("properties", {}).get(name)) for name in schema.get("required", [])}
    return made_up | (spec.table[0].when if spec.table else {}), scenario.state


def _sample(schema: Any) -> Any:
    if not isinstance(schema, dict):
        return _BLANKS["string"]
    stated = [schema[key] for key in ("const", "default") if key in schema]
    stated += [*schema.get("examples", []), *schema.get("enum", [])]
    return stated[0] if stated else _BLANKS.get(str(schema.get("type")), _BLANKS["string"])
