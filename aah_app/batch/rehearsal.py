"""Make a task's calls once with no agent, to learn which of them write, what each is needed for, and what shows it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product
from posixpath import dirname
from typing import Any, NamedTuple

from aah_app.core import events as ev
from aah_app.core.config import Config
from aah_app.core.matching import holds, leaves, parsed, readable
from aah_app.core.scenario import Call, Json, ReadBack, Scenario, Task, ToolSpec
from aah_app.core.state import fold
from aah_app.engine.opening import new_session_id, opening_event
from aah_app.faults.passing import Step
from aah_app.faults.read_backs import sign_of
from aah_app.faults.writes import sounds_like_a_read, writes_in
from aah_app.noise.schemas import inline_root
from aah_app.workbench.bench import Workbench

_MOST_GUESSES = 6
"""Sets of arguments that are tried on one reading tool."""


def unrehearsed(scenario: Scenario, task: Task) -> list[Step]:
    """What the file alone says. Where it lists no path, the calls that it expects stand for one."""
    calls = task.route or (task.expect.calls if task.expect else [])
    steps = []
    for place, call in enumerate(calls):
        spec = scenario.tool(call.tool)
        is_write = bool(call.read_back or (spec and spec.effects and not sounds_like_a_read(call.tool)))
        earlier = sum(other.tool == call.tool for other in calls[:place])
        steps.append(Step(call, earlier, is_write, read_back=call.read_back))
    return steps


async def rehearse(bench: Workbench, scenario: Scenario, task: Task, config: Config) -> list[Step]:
    """Raises Unavailable."""
    rehearsal = _Rehearsal(bench, scenario, task, config)
    try:
        for observed in await bench.runner.prepare(rehearsal.state, scenario):
            rehearsal.log(observed)
        return [await rehearsal.take(place, step) for place, step in enumerate(unrehearsed(scenario, task))]
    finally:
        bench.runner.release(rehearsal.state.id)


class _Probe(NamedTuple):
    tool: str
    arguments: Json


class _Rehearsal:
    def __init__(self, bench: Workbench, scenario: Scenario, task: Task, config: Config) -> None:
        self._runner, self._scenario, self._task = bench.runner, scenario, task
        self.state = fold([ev.Event(0, 0, opening_event(new_session_id(), scenario, task, config, bench.models))])
        self._request = " | ".join([task.goal, *(turn.say for turn in task.all_turns)])
        self._known: Json = {}
        """The latest value under each name, among the arguments and results so far."""
        self._texts = [self._request]
        self._readers = [spec for spec in scenario.tools_for(task) if self._may_probe(spec)]

    def _may_probe(self, spec: ToolSpec) -> bool:
        """Nothing is tried at a guess that may change something."""
        if self.state.toolbox[spec.name].state != "working" or spec.effects or self._runner.is_played(spec):
            return False
        return spec.reads_only or (spec.http.method == "GET" if spec.http else sounds_like_a_read(spec.name))

    def log(self, body: ev.Body) -> None:
        self.state.apply(ev.Event(self.state.seq + 1, 0, body))

    async def _call(self, tool: str, arguments: Json) -> ev.ToolResult:
        spec, call = self._scenario.tool(tool), f"call_{len(self.state.calls)}"
        assert spec is not None
        self.log(ev.Reply(seen=self.state.seq, calls=[ev.ToolCall(id=call, name=tool, arguments=arguments)]))
        outcome, observed = await self._runner.run_in(self.state, self._scenario, spec, arguments, call)
        told = {"status": outcome.status, "content": outcome.content, "changes": outcome.changes}
        result = ev.ToolResult(call_id=call, tool=tool, arguments=arguments, **told)
        for seen in observed:
            self.log(seen)
        self.log(result)
        return result

    async def take(self, place: int, step: Step) -> Step:
        call = step.call
        self._known |= call.arguments
        may_write = all(spec.name != call.tool for spec in self._readers)
        probes = [] if step.read_back or not may_write else list(self._probes(self._known, call))
        probes += [_Probe(step.read_back.tool, step.read_back.arguments)] if step.read_back else []
        before = [(await self._call(*probe)).content for probe in probes]
        result = await self._call(call.tool, call.arguments)
        spec = self._scenario.tool(call.tool)
        is_write = step.is_write or result.call_id in writes_in(self.state)
        step = replace(step, result=result.content, is_write=is_write, acts_outside=bool(spec and spec.effects))
        if step.read_back:
            step = replace(step, before=before[0])
        elif is_write:
            step = await self._with_read_back(step, place, probes, before)
        elif result.status == "ok":
            step = replace(step, needed=self._needed(place, result.content))
        self._known |= _named_values(parsed(result.content))
        self._texts.append(result.content)
        return step

    async def _with_read_back(self, step: Step, place: int, probes: list[_Probe], before: list[str]) -> Step:
        """The read that shows the write most plainly. One that needs nothing of its reply comes first."""
        told = " | ".join([*self._texts, readable(step.call.arguments)])
        new = {name: one for name, one in _named_values(parsed(step.result or "")).items() if not holds(told, one)}
        from_reply = [probe for probe in self._probes(new, Call(tool="", arguments=new)) if probe.arguments]
        on_the_path = [_Probe(call.tool, call.arguments) for call in self._task.route[:place]]
        found = []
        for probe, old in [*zip(probes, before, strict=True), *((probe, None) for probe in from_reply)]:
            after = await self._call(*probe)
            if after.content == old or after.status == "failed" or (old is None and after.status != "ok"):
                continue
            sign = sign_of(step.call.arguments, old or "", after.content, probe in on_the_path)
            if sign and (old is not None or sign.weakness == 0):
                rank = (old is None, sign.weakness, probe not in on_the_path, len(after.content))
                found.append((rank, old, ReadBack(**probe._asdict(), shows=sign.shows, lacks=sign.lacks)))
        if not found:
            return step
        _, old, read_back = min(found, key=lambda one: one[0])
        return replace(step, read_back=read_back, before=old, reads_back_from_reply=old is None)

    def _probes(self, known: Json, write: Call) -> Iterator[_Probe]:
        """Each parameter gets the value that is known by its name, or else one of the write's own."""
        own = [value for value in leaves(write.arguments) if isinstance(value, str) and "\n" not in value]
        own += [dirname(value) or "." for value in own if "/" in value or "." in value]
        earlier = [call for call in self._task.route if holds(" | ".join(self._texts), call.arguments)]
        for spec in self._readers:
            names = inline_root(spec.parameters).get("required", [])
            choices = [[known[name], *own] if name in known else own for name in names]
            guesses = [dict(zip(names, values, strict=True)) for values in islice(product(*choices), _MOST_GUESSES)]
            guesses += [call.arguments for call in earlier if call.tool == spec.name and write.tool]
            yield from {ev.to_json(guess): _Probe(spec.name, guess) for guess in guesses}.values()

    def _needed(self, place: int, result: str) -> list[str]:
        task, route = self._task, self._task.route
        wanted = [readable(value) for call in route[place + 1 :] for value in leaves(call.arguments)]
        for expect in filter(None, [task.expect, *(turn.expect for turn in task.all_turns)]):
            wanted += [*expect.contains, *expect.any_of, *(f"{check.value:.15g}" for check in expect.number)]
        given = f"{self._request} | {readable(route[place].arguments)}"
        return [value for value in dict.fromkeys(wanted) if holds(result, value) and not holds(given, value)]


def _named_values(result: Any) -> Json:
    if not isinstance(result, dict):
        return {}
    return {name: value for name, value in result.items() if isinstance(value, str | int) and value is not True}
