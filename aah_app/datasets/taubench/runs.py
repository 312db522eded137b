"""A file of recorded runs as sessions. Each keeps the results that it met; its changes come from making its calls."""

import hashlib
import json
import re
from collections.abc import Iterator
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from aah_app.core import events as ev
from aah_app.core.config import Config
from aah_app.core.errors import AahError, Refused
from aah_app.core.message_parts import counted, first_few
from aah_app.core.scenario import Call, Json, Scenario, Task
from aah_app.core.state import SessionState
from aah_app.datasets.base import DataFile
from aah_app.datasets.call_cases import decoded
from aah_app.datasets.recorded import Recorder
from aah_app.datasets.taubench import domains
from aah_app.datasets.taubench.pins import NAME
from aah_app.noise import noise_for_task
from aah_app.scoring.outcome import outcome_of
from aah_app.seams import AGENTS
from aah_app.store.scenarios import stored_scenario
from aah_app.store.sessions import Store

_STOP = "###STOP###"
_USER = "tau-bench's user model"


class _Function(BaseModel):
    name: str
    arguments: Json | str = ""


class _Call(BaseModel):
    function: _Function


class _Message(BaseModel):
    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: str | list[Json] | None = None
    tool_calls: list[_Call] | None = None

    @property
    def text(self) -> str:
        parts = self.content or ""
        return parts if isinstance(parts, str) else "".join(str(part.get("text", "")) for part in parts)


class _Run(BaseModel):
    task_id: int
    trial: int = 0
    reward: float
    info: Json = {}
    traj: list[_Message]

    @property
    def policy(self) -> str:
        return "\n\n".join(message.text for message in self.traj if message.role in ("system", "developer"))

    def calls(self) -> dict[int, list[ev.ToolCall]]:
        """By message. The authors make only a reply's first call, so those without a result are left out."""
        made = {}
        for place, message in enumerate(self.traj):
            roles = [later.role for later in self.traj[place + 1 : place + 1 + len(message.tool_calls or ())]]
            answered = next((count for count, role in enumerate(roles) if role != "tool"), len(roles))
            calls = enumerate((message.tool_calls or [])[:answered])
            made[place] = [_tool_call(f"call_{place}_{number}", call.function) for number, call in calls]
        return made


def _tool_call(name: str, function: _Function) -> ev.ToolCall:
    """It gets an id of its own, since a run may use one twice."""
    arguments = decoded(function.arguments or "{}")
    if isinstance(arguments, dict):
        return ev.ToolCall(id=name, name=function.name, arguments=arguments)
    return ev.ToolCall(id=name, name=function.name, arguments=None, raw=str(function.arguments))


def is_run(row: Any) -> bool:
    return isinstance(row, dict) and row.keys() >= {"task_id", "reward", "traj"}


def is_pass(reward: float) -> bool:
    return abs(reward - 1) <= 1e-6


def import_runs(store: Store, file: DataFile) -> Iterator[str]:
    places = [f"{file.path}, row {number}" for number in range(1, len(file.rows) + 1)]
    runs = dict(zip(places, map(_read, file.rows, places), strict=True))
    scenarios = [scenario for name in domains.TABLES if (scenario := stored_scenario(store, domains.scenario_id(name)))]
    found = {place: _scenario_of(run, scenarios) for place, run in runs.items()}
    usual = next(filter(None, found.values()), None)
    for place, run in runs.items():
        if found[place] is None and (usual is None or run.traj):
            raise AahError(
                f"{place}: this run is of no domain that has been imported, so its calls cannot be made again. "
                f"Run `aah fetch {NAME}` or import a checkout first."
            )
    model, sessions = _model_in(file.path.stem), list[SessionState]()
    for scenario in scenarios:
        if own := {place: run for place, run in runs.items() if (found[place] or usual) is scenario}:
            sessions += _sessions(scenario, own, model)
    added, present = store.add_sessions(session.events for session in sessions)
    passes = [outcome_of(session).passed for session in sessions]
    yield (
        f"tau-bench, {file.path.name}: {counted(len(sessions), 'recorded run')} of '{model}', as the file's name has "
        f"it ({added:,} added, {present:,} already there). With their calls made again, {passes.count(True):,} pass."
    )
    stored = [is_pass(session.started.source["reward"]) for session in sessions]
    if others := [one.id for one, ours, theirs in zip(sessions, passes, stored, strict=True) if ours != theirs]:
        yield f"  The stored reward, which `--rules released` uses, differs in {len(others):,}: {first_few(others)}."


def _read(row: Any, place: str) -> _Run:
    try:
        run = _Run.model_validate(row)
    except ValidationError as error:
        first = error.errors()[0]
        raise AahError(f"{place}: `{'.'.join(map(str, first['loc'])) or 'it'}` is wrong: {first['msg']}.") from None
    if any(message.role == "user" and message.text.startswith("API output: ") for message in run.traj):
        raise AahError(f"{place}: this agent wrote its calls as text. Only runs with tool calls can be imported.")
    return run


def _scenario_of(run: _Run, scenarios: list[Scenario]) -> Scenario | None:
    """By the title of its policy, or else by its customer."""
    task, title = run.info.get("task"), run.policy.strip().partition("\n")[0].lower()
    if any(domain in title for domain in domains.TABLES):
        return next((scenario for scenario in scenarios if scenario.domain in title), None)
    customer = str(task.get("user_id")) if isinstance(task, dict) else ""
    return next((scenario for scenario in scenarios if customer in scenario.state["users"]), None)


def _model_in(stem: str) -> str:
    """The authors name a file `MODEL-DOMAIN`, and their script `tool-calling-MODEL-TEMPERATURE_range_...`."""
    if written := re.match(r"tool-calling-(.+)-[\d.]+_range_", stem):
        return written[1]
    model = re.sub(r"[-_ ]+(?:airline|retail)$", "", stem, flags=re.IGNORECASE)
    return f"{model} (recorded)" if not model or model.partition(":")[0] in (*AGENTS, "local") else model


def _sessions(scenario: Scenario, runs: dict[str, _Run], model: str) -> Iterator[SessionState]:
    tasks = _tasks(scenario, runs)
    calls = [
        [call for made in run.calls().values() for call in made if _can_be_made(call, scenario)]
        for run in runs.values()
    ]
    again = [[Call(tool=call.name, arguments=call.arguments) for call in made] for made in calls]
    for (place, run), made, results in zip(runs.items(), calls, domains.make_calls(scenario, again), strict=True):
        effects = {call.id: result for call, result in zip(made, results, strict=True)}
        yield _session(Recorder(_started(scenario, tasks[place], run, model)), run, effects, place)


def _can_be_made(call: ev.ToolCall, scenario: Scenario) -> bool:
    return call.arguments is not None and scenario.tool(call.name) is not None


def _tasks(scenario: Scenario, runs: dict[str, _Run]) -> dict[str, Task]:
    """As each run had it. One that crashed holds no task, and gets today's."""
    golds = {
        place: (run.task_id, domains.read_gold(run.info["task"], place))
        for place, run in runs.items()
        if run.info.get("task")
    }
    tasks = dict(zip(golds, domains.tasks_of(scenario, list(golds.values()), ""), strict=True))
    todays = {task.id: task for task in scenario.tasks}
    for place, run in runs.items():
        if not (task := tasks.get(place) or todays.get(str(run.task_id))):
            raise AahError(f"{place}: it holds no `info.task`, and {scenario.domain} has no task {run.task_id}.")
        tasks[place] = task.model_copy(update={"policy": run.policy or scenario.tasks[0].policy})
    return tasks


def _started(scenario: Scenario, task: Task, run: _Run, model: str) -> ev.Started:
    """Its id is of its content, so a file under another name adds nothing twice."""
    identity = json.dumps([scenario.id, run.model_dump(), "" if run.traj else model], sort_keys=True)
    replies = sum(message.role == "assistant" for message in run.traj)
    config = Config(
        model=model,
        repeat=run.trial,
        helper="simulated",
        helper_name=_USER,
        awareness=False,
        max_steps=max(replies, domains.MOST_TURNS),
        origin=NAME,
    )
    return ev.Started(
        session=f"tb{hashlib.sha256(identity.encode()).hexdigest()[:14]}",
        config=config,
        scenario=scenario.id,
        domain=scenario.domain,
        task=task,
        tools=noise_for_task(scenario.id, task, scenario.tools, "clean", 0),
        state=scenario.state,
        prompts=ev.Prompts(system=task.policy),
        credit=domains.CREDIT,
        source={"reward": run.reward} | {key: run.info[key] for key in ("user_cost", "error") if key in run.info},
    )


def _session(recorder: Recorder, run: _Run, effects: Json, place: str) -> SessionState:
    calls = run.calls()
    for number, message in enumerate(run.traj):
        try:
            if message.role == "user" and _STOP in message.text and recorder.state.replies:
                recorder.user_leaves(message.text)
                break
            if message.role == "user":
                recorder.user_says(message.text if message.text.strip() else "(an empty message)")
            elif message.role == "assistant" and (calls[number] or not message.tool_calls):
                recorder.agent_replies(message.text, calls[number])
                for call, result in zip(calls[number], run.traj[number + 1 :], strict=False):
                    _returns(recorder, call, result.text, effects.get(call.id))
        except Refused:
            raise AahError(f"{place}, message {number + 1} of `traj`: it is not the user's turn here.") from None
    return recorder.finish("step_limit" if run.traj else "agent_failed")


def _returns(recorder: Recorder, call: ev.ToolCall, content: str, effect: Json | None) -> None:
    if effect is None:
        recorder.tool_returns(call, "invalid" if call.arguments is None else "unknown_tool", content, source="engine")
    else:
        status: ev.ResultStatus = "rejected" if effect["refusal"] else "ok"
        is_last = call.name == domains.HAND_OVER
        recorder.tool_returns(call, status, content, changes=effect["changes"], ends_conversation=is_last)
