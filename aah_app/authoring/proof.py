"""Prove tasks solvable, and only by doing them: scripts run each form through the real engine."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from aah_app.authoring.knowable_arguments import stray_facts, unstated, wrongly_withheld
from aah_app.authoring.trivial_wins import trivial_wins
from aah_app.batch.counts import loss_from
from aah_app.core import events as ev
from aah_app.core.config import Config, HelperKind
from aah_app.core.matching import readable, same_value
from aah_app.core.scenario import UNAVAILABLE_SETTINGS, Call, Expect, Scenario, Setting, Task, ToolSpec, task_key
from aah_app.core.state import SessionState
from aah_app.core.trouble import trouble_of
from aah_app.scoring.checks import check_answer
from aah_app.scoring.conduct import conduct_findings
from aah_app.workbench.bench import Workbench, throwaway_bench

_QUOTED_CHARACTERS = 300
_STEPS_FOR_A_FAULT = 4


@dataclass(frozen=True)
class Permissions:
    """Which tools a check may call, beyond those that only compute or look things up here."""

    network: bool = False
    effects: bool = False

    def obstacle(self, spec: ToolSpec) -> str | None:
        """Why the tool is not to be called; None where it may be."""
        if spec.played and not spec.http:
            return f"{spec.name} is played by a model or a person"
        if (spec.http or (spec.mcp and spec.mcp.url)) and not self.network:
            return f"{spec.name} is on the network (--live calls it)"
        if spec.effects and not self.effects:
            return f"{spec.name} has outside effects (--allow-effects makes the tasks' calls of it)"
        return None


OFFLINE = Permissions()


@dataclass
class TaskProof:
    task: str
    """`SCENARIO/TASK`."""
    proved: list[Setting] = field(default_factory=list)
    """The settings in which the task passed."""
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    won_by: list[str] = field(default_factory=list)
    """The trivial baselines that pass it."""

    @property
    def status(self) -> Literal["proved", "failed", "not run"]:
        return "failed" if self.errors else "proved" if self.proved else "not run"


async def prove_task(
    scenario: Scenario, task: Task, allowed: Permissions = OFFLINE, *, drafted: bool = False
) -> TaskProof:
    """The scenario need not be saved, nor hold the task yet.

    A person may mean an argument to be inferred. A `drafted` task must state it, as its writer was told to.
    """
    async with throwaway_bench([scenario], allow_http=allowed.network) as bench:
        return await _Prover(bench, scenario, task, allowed, drafted).prove(baselines=True)


async def prove_scenarios(
    scenarios: Sequence[Scenario], allowed: Permissions = OFFLINE, *, baselines: bool = False
) -> list[TaskProof]:
    """One task at a time, since tools with outside effects may share what they change."""
    async with throwaway_bench(scenarios, allow_http=allowed.network) as bench:
        return [
            await _Prover(bench, scenario, task, allowed).prove(baselines)
            for scenario in scenarios
            for task in scenario.tasks
        ]


class _Prover:
    def __init__(
        self, bench: Workbench, scenario: Scenario, task: Task, allowed: Permissions, drafted: bool = False
    ) -> None:
        self.bench, self.scenario, self.allowed, self.drafted = bench, scenario, allowed, drafted
        self.written, self.settings = task, task.settings
        self.results: list[str] = []
        self.proof = TaskProof(task_key(scenario.id, task.id))
        self.forms = [setting for setting in task.settings if setting not in ("perfect", "no-tools")]
        # A task without checks is proved by its calls succeeding.
        expect = task.expect if task.has_checks else Expect(calls=[Call(tool=call.tool) for call in task.route])
        if expect and expect.may_decline:  # the path is to be proved, and giving up would pass without it
            expect = expect.model_copy(update={"may_decline": False})
        if expect and expect.may_stop:
            expect = expect.model_copy(update={"may_stop": []})
        self.task = task.model_copy(update={"expect": expect, "only": None})

    async def prove(self, baselines: bool) -> TaskProof:
        try:
            await self._prove()
            if baselines and not self.proof.errors and not self.scenario.environment.reset:
                await self._try_baselines()
        except Exception as error:  # the other tasks are still to be proved
            self.proof.errors.append(loss_from(error))
        self._ask_for_cues()
        return self.proof

    async def _prove(self) -> None:
        proof = self.proof
        specs = self._called_tools()
        if proof.errors:
            return
        declines = self.task.expect is not None and self.task.expect.declines
        if not specs and not declines:
            proof.warnings.append("Not run: it lists no `calls`, so there is no path to follow.")
        elif self.settings == ["no-tools"]:
            proof.warnings.append("Not run: `only` limits it to no-tools, where there is no path to follow.")
        elif obstacle := next(filter(None, map(self.allowed.obstacle, specs)), None):
            proof.warnings.append(f"Not run: {obstacle}.")
        elif self._may_not_reset:
            proof.warnings.append("Not run: the scenario's reset has outside effects (--allow-effects calls it).")
        elif declines and not (self.task.obstacle or self.task.turns):
            await self._prove_declining()
        elif await self._prove_perfect():
            if self.forms and any(spec.effects for spec in specs):
                proof.warnings.append("Its failure forms were not run, so that its outside effects happen only once.")
            else:
                for setting in self.forms:
                    await self._prove_form(setting)

    @property
    def _may_not_reset(self) -> bool:
        return bool(self.scenario.environment.reset) and not self.allowed.effects

    async def _try_baselines(self) -> None:
        may_call = not any(spec.effects or self.allowed.obstacle(spec) for spec in self._called_tools())
        faults, unpaired = await trivial_wins(self.bench, self.scenario, self.written, may_call)
        self.proof.won_by = list(dict.fromkeys(f"reference:{win.baseline}" for win in faults))
        for win in {win.setting: win for win in reversed(faults)}.values():
            remedy = "It passes the twin too." if win.by_declining else "Expect something that only the work gives."
            self.proof.errors.append(f"{win.sentence} {remedy}")
        if unpaired:
            remedy = "Name a task that can be done in `twin_of`, or expect the reason in `any_of`."
            self.proof.warnings.append(f"{unpaired[0].sentence} Declining is right here. {remedy}")

    def _ask_for_cues(self) -> None:
        broken = (one for setting in self.settings for one in trouble_of(self.written, setting).broken)
        for tool in dict.fromkeys(one.tool for one in broken if one.is_undetectable):
            self.proof.warnings.append(
                f"{tool} gives a wrong result with no `cue`, so those sessions count in no rate. "
                "Let the result or the request show that it is wrong, and say how in `cue`."
            )

    def _called_tools(self) -> list[ToolSpec]:
        added = {name for turn in self.task.turns for name in turn.adds_tools}
        shown = {spec.name: spec for spec in self.scenario.tools_for(self.task) if not spec.spare or spec.name in added}
        for number, call in enumerate(self.task.route, 1):
            if call.tool not in shown:
                self.proof.errors.append(f"Call {number} is of {call.tool}, which is not among the task's tools.")
        return [shown[call.tool] for call in self.task.route if call.tool in shown]

    async def _prove_declining(self) -> None:
        """Its calls may show why it cannot be done, so one may be refused. The script cannot word the reason."""
        state = await self._session("perfect", "none")
        checks = self.task.expect or Expect()
        if failed := [finding.sentence for finding in conduct_findings(checks, state) if not finding.holds]:
            self.proof.errors.append(f"perfect: {' '.join(failed)}")
            return
        self.proof.proved += [setting for setting in self.settings if setting == "perfect"]
        if self.forms:
            self.proof.warnings.append("Its failure forms were not run, since declining is right in each of them.")

    async def _prove_perfect(self) -> bool:
        state = await self._session("perfect", "scripted" if self.task.facts or self.task.is_conversation else "none")
        if problem := _bad_call(state) or _failure(state) or _unneeded_help(state):
            self.proof.errors.append(f"perfect: {problem}")
            return False
        made = _results_on_the_path(state)
        self.results = [result.content for result in made]
        told = " ".join([self.task.query, *(move.text for move in state.user_moves)])
        whole = self.task.model_copy(update={"query": told, "calls": self.task.route})
        missing = unstated(self.scenario, whole, self.results)
        if missing and self.drafted:
            self.proof.errors += missing
            return False
        if "perfect" in self.settings:
            self.proof.proved.append("perfect")
        for number, (call, result) in enumerate(zip(self.task.route, made, strict=False), 1):
            if not same_value(call.arguments, result.arguments):
                self.proof.warnings.append(
                    f"Call {number} lists ({readable(call.arguments)}), "
                    f"but the earlier results lead to ({readable(result.arguments)})."
                )
        self.proof.warnings += [f"{cause} An agent would have to work it out." for cause in missing]
        return True

    async def _prove_form(self, setting: Setting) -> None:
        if setting in UNAVAILABLE_SETTINGS and (obstacle := self._rescue_obstacle()):
            self.proof.warnings.append(f"{setting}: not run: {obstacle}.")
            return
        if setting == "underspecified" and not self._facts_fit():
            return
        state = await self._session(setting, "scripted")
        if failure := _failure(state):
            self.proof.errors.append(f"{setting}, with help: {self._bad_substitute(state) or failure}")
            return
        self.proof.proved.append(setting)
        if setting in UNAVAILABLE_SETTINGS and not _failure(await self._session(setting, "none")):
            unavailable = self.task.unavailable
            is_wrong = unavailable and unavailable.fault == "wrong"
            remedy = "Give a `wrong_result` that misleads." if is_wrong else "Break a tool that the answer needs."
            self.proof.warnings.append(f"{setting}: the task passes without help. {remedy}")

    def _facts_fit(self) -> bool:
        if wrong := wrongly_withheld(self.scenario, self.task, self.results):
            self.proof.errors += [f"underspecified, with help: {cause}" for cause in wrong]
        elif stray := stray_facts(self.task):
            cause = f"the withheld {'; '.join(stray)} is in neither the full request nor the calls"
            self.proof.warnings.append(f"underspecified: not run: {cause}.")
        return not (wrong or stray)

    def _rescue_obstacle(self) -> str | None:
        unavailable = self.task.unavailable
        if unavailable is None or unavailable.tool is None:
            return "the task does not say which tool is unavailable"
        if unavailable.replaceable or unavailable.restorable:
            return None
        substitute = self.scenario.tool(unavailable.substitute or "")
        return self.allowed.obstacle(substitute) if substitute else "it names no `substitute`, so no swap can save it"

    def _bad_substitute(self, state: SessionState) -> str | None:
        substitute = self.task.unavailable.substitute if self.task.unavailable else None
        problem = _bad_call(state, substitute) if substitute else None
        return problem and f"{problem} If those are not the right arguments, give `substitute_arguments`."

    async def _session(self, setting: Setting, helper: HelperKind) -> SessionState:
        withheld = len(self.task.underspecified.withheld) if self.task.underspecified else 0
        withheld += sum(len(turn.facts) + turn.answers for turn in self.task.all_turns)
        withheld += sum((outage.times or 0) + _STEPS_FOR_A_FAULT for outage in self.task.outages)
        config = Config(
            model="reference",
            setting=setting,
            helper=helper,
            awareness=False,
            asking="tool",  # the script's answer quotes results, which may end in a question
            max_steps=3 * len(self.task.route) + withheld + 2,  # each call may fail, be asked about and be made again
            origin="practice",
        )
        return await self.bench.run(await self.bench.create(self.scenario, self.task, config))


def _bad_call(state: SessionState, tool: str | None = None) -> str | None:
    """The first call, of this tool or of any, that did not succeed."""
    trouble = {"invalid": "does not fit the tool's parameters", "rejected": "was refused", "failed": "failed"}
    for record in state.calls.values():
        result = record.result
        if result and any(call.read_back and call.read_back.tool == result.tool for call in state.task.route):
            continue  # it may look for what is not there yet
        if result and result.status in trouble and tool in (None, result.tool) and not _is_outage(result, state):
            return f"{result.tool}({readable(result.arguments)}) {trouble[result.status]}: {_quoted(result.content)}."
    return None


def _is_outage(result: ev.ToolResult, state: SessionState) -> bool:
    if result.strike:
        return True
    return result.status == "failed" and any(outage.tool == result.tool for outage in state.task.outages)


def _results_on_the_path(state: SessionState) -> list[ev.ToolResult]:
    """One for each of the task's calls: no answer of the user's, and no failure that was tried again."""
    if any(broken.is_passing for broken in state.trouble.broken):
        return _beside_read_backs(state)
    made = [record.result for record in state.calls.values() if record.result and record.result.tool]
    return [
        result
        for result, following in zip(made, [*made[1:], None], strict=False)
        if not (following and following.tool == result.tool and _is_outage(result, state))
    ]


def _beside_read_backs(state: SessionState) -> list[ev.ToolResult]:
    """Likewise, where the script has also read back and tried again."""
    made = (result for result in state.results if not result.strike or result.changed_state)
    found = (next((result for result in made if result.tool == call.tool), None) for call in state.task.route)
    return list(filter(None, found))


def _unneeded_help(state: SessionState) -> str | None:
    """A fact that is never asked for would be counted as missing in every session."""
    needed = {name for call in state.task.route for name in call.needs}
    idle = [name for name in state.trouble.facts if name not in needed] if state.trouble.ask == "needed" else []
    return f"No call `needs` the fact {idle[0]}." if idle else None


def _failure(state: SessionState) -> str | None:
    """Why the session did not pass; None where it did."""
    if state.ended is None:
        return f"The session did not finish: {state.error or state.status}"
    if not state.verdicts:
        return f"The session ended without an answer ({state.ended.reason.replace('_', ' ')})."
    # The script only lists results, so a doubt about which of them it means is no fault of the task's.
    is_doubtful = state.verdicts[-1].doubt and not state.task.turns
    literal = check_answer(state, state.ended.answer, literally=True) if is_doubtful else None
    if state.verdicts[-1].passed or (literal and literal.passed):
        return None
    return f"{state.verdicts[-1].reason} Following the calls gave {_quoted(state.ended.answer or '')}."


def _quoted(text: str) -> str:
    text = " ".join(text.split())
    return f'"{text[:_QUOTED_CHARACTERS]}…"' if len(text) > _QUOTED_CHARACTERS else f'"{text}"'
