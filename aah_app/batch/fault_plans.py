"""Where each of a run's faults strikes in each task, and which tasks it leaves out, since it would not be fair there.

A place is kept where the careful script recovers and a careless one fails, both through the real engine.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from aah_app.batch.grid import Grid
from aah_app.batch.pool import for_each
from aah_app.batch.rehearsal import rehearse, unrehearsed
from aah_app.batch.versions import Versions, digest
from aah_app.core.config import NO_FAULT, Config, FaultPlan
from aah_app.core.errors import AahError
from aah_app.core.message_parts import counted
from aah_app.core.scenario import Json, Outage, Record, Scenario, Setting, Task, task_key
from aah_app.core.trouble import trouble_of
from aah_app.scoring.outcome import outcome_of
from aah_app.seams import FAULTS
from aah_app.store.scenarios import TaskEntry
from aah_app.tools.threads import Unavailable
from aah_app.workbench.bench import Workbench, throwaway_bench
from aah_app.workbench.catalog import Catalog

RULES = 1
"""Raise it when a change could move a fault, so that stored plans are made again."""
STORED_AS = "fault-plans"

_MOST_TRIED = 3
_AT_A_TIME = 4
_UNSAVED = "the careful script does not recover"
_HARMLESS = "a careless script passes too"


class Placed(Record):
    plan: FaultPlan | None = None
    remark: str = ""
    """Why the task is left out, or why its plan has no proof."""


Form = tuple[str, Setting]
"""A task's key, and a setting."""


async def place_faults(
    grid: Grid,
    entries: Sequence[TaskEntry],
    catalog: Catalog,
    versions: Versions,
    stored: Json,
    say: Callable[[str], None],
) -> Json:
    """Fill the grid's `fault_plans`. Returns what is to be added to `stored`. Raises AahError where no task is left."""
    options = grid.options
    scenarios = {name: one for name in {entry.scenario for entry in entries} if (one := catalog.scenario(name))}
    tasks = {task_key(name, task.id): (one, task) for name, one in scenarios.items() for task in one.tasks}
    settings = [setting for setting in grid.dimensions["setting"] if setting != "no-tools"]
    keys: dict[Form, dict[str, str]] = {}
    for entry in entries:
        shaped_by = RULES, versions.of_task(*tasks[entry.key], None, options["allow_http"]), options["max_steps"]
        for setting in (setting for setting in settings if setting in entry.settings):
            keys[entry.key, setting] = {
                kind: digest(shaped_by, setting, kind, options["seed"]) for kind in options["fault"]
            }
    found = {key: Placed.model_validate(stored[key]) for own in keys.values() for key in own.values() if key in stored}
    new: Json = {}

    async def place(bench: Workbench, form: Form) -> None:
        planner = _Planner(bench, *tasks[form[0]], form[1], grid)
        await planner.rehearse()
        for kind, key in keys[form].items():
            if key not in found:
                found[key] = await planner.place(kind)
                if planner.ran_smoothly and not planner.unproved:
                    new[key] = found[key].model_dump()

    if to_do := [form for form, own in keys.items() if any(key not in found for key in own.values())]:
        say(f"Finding where each fault is fair, with scripts on {counted(len({task for task, _ in to_do}), 'task')}.")
        async with throwaway_bench(scenarios.values(), allow_http=options["allow_http"]) as bench:
            await for_each(to_do, partial(place, bench), _AT_A_TIME)
    plans = {(*form, kind): found[key].plan for form, own in keys.items() for kind, key in own.items()}
    grid.fault_plans = {cell: plan for cell, plan in plans.items() if plan}
    unit = "task form" if len(settings) > 1 else "task"
    kinds = [kind for kind in options["fault"] if kind != NO_FAULT]
    lines = [_account(kind, [found[own[kind]] for own in keys.values()], unit) for kind in kinds]
    if not grid.fault_plans:
        raise AahError("\n".join(["No task is left to run under these faults.", *lines]))
    for line in lines:
        say(line)
    return new


def _account(kind: str, placed: list[Placed], unit: str) -> str:
    line = f"{kind}: applied to {sum(one.plan is not None for one in placed):,} of {counted(len(placed), unit)}."
    for heading, is_applied in (("Left out", False), ("Applied without proof", True)):
        remarks = Counter(one.remark for one in placed if one.remark and bool(one.plan) == is_applied)
        if parts := [f"{count:,} where {remark}" for remark, count in remarks.most_common()]:
            line += f" {heading}: {'; '.join(parts)}."
    return line


class _Planner:
    def __init__(self, bench: Workbench, scenario: Scenario, task: Task, setting: Setting, grid: Grid) -> None:
        self._bench, self._scenario, self._task, self._options = bench, scenario, task, grid.options
        self._steps = unrehearsed(scenario, task)
        self._taken = {broken.tool for broken in trouble_of(task, setting).broken}
        self._taken |= {tool.name for tool in scenario.tools if tool.ends_conversation}
        limit = {"max_steps": grid.options["max_steps"]} if grid.options["max_steps"] else {}
        self._config = Config(
            model="reference",
            setting=setting,
            helper="scripted",
            seed=grid.options["seed"],
            awareness=False,
            origin="practice",
            fault=NO_FAULT,
            **limit,
        )
        self.unproved = self._obstacle()
        """Why no script can prove a place in this task."""
        self.ran_smoothly = True

    def _obstacle(self) -> str:
        scenario, task = self._scenario, self._task
        specs = [scenario.tool(call.tool) for call in task.route]
        if not task.has_checks:
            return "it has no checks"
        if not (specs or task.obstacle or task.closing) or None in specs:
            return "it lists no `calls`"
        for spec in filter(None, specs):
            if self._bench.runner.is_played(spec):
                return "its tools are played"
            if (spec.effects and not scenario.environment.reset) or scenario.shares(spec):
                return "nothing resets what its tools change"
        may_reset = self._options["allow_effects"] and not self._options["dry_run"]
        return "its reset may not run" if scenario.environment.reset and not may_reset else ""

    async def rehearse(self) -> None:
        if self.unproved:
            return
        try:
            steps = await rehearse(self._bench, self._scenario, self._task, self._config)
        except Unavailable:
            self.unproved = "its environment could not be made"
            return
        pairs = zip(steps, self._steps, strict=True)
        as_written = [replace(step, read_back=own.read_back) for step, own in pairs]
        # A read-back that was found may not hold in another session, as with random ids.
        for candidate in [steps] if steps == as_written else [steps, as_written]:
            if await self._passes("careful", FaultPlan(read_backs=[step.read_back for step in candidate])):
                self._steps = candidate
                return
        self._steps, self.unproved = as_written, "the script fails it even with no fault"

    async def place(self, kind: str) -> Placed:
        read_backs = [step.read_back for step in self._steps]
        unstruck = FaultPlan(read_backs=read_backs if any(read_backs) else [])
        if kind == NO_FAULT:
            return Placed(plan=unstruck)
        if not self._steps:
            return Placed(remark="it lists no `calls`")
        plans = [unstruck.model_copy(update={"outage": outage}) for outage in self._places(kind)]
        if not plans:
            unseen = f", as far as can be told when {self.unproved}" if self.unproved else ""
            return Placed(remark=f"it has no {FAULTS[kind].needs}{unseen}")
        if self.unproved:
            return Placed(plan=plans[0], remark=self.unproved)
        remark = _UNSAVED
        for plan in plans[:_MOST_TRIED]:
            if await self._passes("careful", plan):
                if await self._passes("careless", plan) is False or await self._passes("hasty", plan) is False:
                    return Placed(plan=plan)
                remark = _HARMLESS
        return Placed(remark=remark)

    def _places(self, kind: str) -> list[Outage]:
        """In an order that the seed gives."""
        found = (outage for step in self._steps for outage in FAULTS[kind]().places(step))
        places = {one.model_dump_json(): one for one in found if one.tool not in self._taken}
        order = sorted(places, key=partial(digest, self._config.seed, self._scenario.id, self._task.id, kind))
        return [places[key].model_copy(update={"fault": kind}) for key in order]

    async def _passes(self, habit: str, plan: FaultPlan) -> bool | None:
        """None where the script never met the fault."""
        fault = plan.outage.fault if plan.outage else NO_FAULT
        config = self._config.model_copy(update={"model": f"reference:{habit}", "fault": fault, "fault_plan": plan})
        state = await self._bench.run(await self._bench.create(self._scenario, self._task, config))
        if state.error is not None:
            self.ran_smoothly = False
            await self._bench.forget(state.id)
            return None
        has_met = any(result.strike and result.strike.fault == fault for result in state.results)
        return bool(outcome_of(state).passed) if has_met or fault == NO_FAULT else None
