"""A session's first event."""

import secrets
from collections.abc import Sequence

from aah_app.agents import agent_class
from aah_app.core.errors import AahError
from aah_app.core.events import EVENT_FORMAT, EXTERNAL_AGENT, FORMAT_1_WEIGHTS, HUMAN_AGENT, Config, Prompts, Started
from aah_app.core.prompts import build_prompts
from aah_app.core.scenario import Json, Scenario, Task
from aah_app.core.shown import ToolSchema
from aah_app.core.state import opening_toolbox
from aah_app.models.registry import Models
from aah_app.noise import noise_for_task
from aah_app.tasks.suites import suite_of


def new_session_id() -> str:
    return secrets.token_hex(8)


def pinned(config: Config, models: Models, as_in_format_1: bool = False) -> Config:
    """With the weights that a bare `local` stands for, where the config names none; or as release 1.0 would run it."""

    def weights_of(spec: str) -> str:
        present = spec and models.pinned(spec)
        return FORMAT_1_WEIGHTS if present and as_in_format_1 else present

    weights = {
        "weights": config.weights or weights_of(config.model),
        "helper_weights": config.helper_weights or weights_of(config.helper_model),
    }
    return config.model_copy(update=weights | {"in_format_1": config.in_format_1 or as_in_format_1})


def seated(config: Config, models: Models) -> Config:
    """With the kind of its agent, and without what that agent has no use for."""
    agent = agent_class(config.model, models)
    unnamed = agent.kind == "model" or (config.in_format_1 and agent.kind != EXTERNAL_AGENT)
    update: Json = {"agent": "" if unnamed else agent.kind}
    update |= {} if agent.assesses else {"awareness": False}
    update |= {"guard": False, "classifier": None} if config.model == HUMAN_AGENT else {}
    return config.model_copy(update=update)


def prompts_for(config: Config, query: str, tools: Sequence[ToolSchema], models: Models) -> Prompts:
    """An external agent has a system prompt of its own, which the log cannot know."""
    prompts = build_prompts(config, query, tools, models.prompts_for(config.model))
    return prompts.model_copy(update={"system": ""}) if config.agent == EXTERNAL_AGENT else prompts


def opening_event(session: str, scenario: Scenario, task: Task, config: Config, models: Models) -> Started:
    if config.setting not in task.settings:
        raise AahError(f"The task '{task.id}' has no {config.setting} form. It has: {', '.join(task.settings)}.")
    config = seated(config.fitted_to(task), models)
    config = pinned(config, models)
    if config.helper == "none" and config.pause_on_failure:
        config = config.model_copy(update={"pause_on_failure": False})
    if task.case:  # a benchmark scores the reply, which a skipped session does not have
        config = config.model_copy(update={"skip_on_no": False})
    specs = [] if config.setting == "no-tools" else scenario.tools_for(task)
    event_format = 1 if config.in_format_1 else EVENT_FORMAT
    tools = noise_for_task(scenario.id, task, specs, config.noise, config.seed, config.noise_target, event_format)
    offered = [slot.tool.shown for slot in opening_toolbox(tools, task, config).values() if slot.offered]
    return Started(
        format=event_format,
        session=session,
        config=config.model_copy(update={"in_format_1": False}),
        scenario=scenario.id,
        domain=scenario.domain,
        suite=suite_of(scenario) or "",
        task=task,
        tools=tools,
        state=scenario.state_for(task),
        prompts=prompts_for(config, task.query_in(config.setting), offered, models),
        sampling=models.sampling(config.model),
    )
