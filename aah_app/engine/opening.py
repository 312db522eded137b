"""A session's first event."""

import secrets
from collections.abc import Sequence

from aah_app.agents import agent_class
from aah_app.core.config import EXTERNAL_AGENT, HUMAN_AGENT, Config
from aah_app.core.errors import AahError
from aah_app.core.events import Prompts, Started
from aah_app.core.prompts import build_prompts, policy_of
from aah_app.core.scenario import Json, Scenario, Task
from aah_app.core.shown import ShownTool, ToolSchema
from aah_app.core.toolbox import opening_toolbox
from aah_app.core.trouble import trouble_of
from aah_app.models.registry import Models
from aah_app.noise import noise_for_task
from aah_app.tasks.suites import suite_of
from aah_app.users.behaviours import manner_of

_MOST_SHOWN = 256
_SHOWN: dict[tuple[object, ...], tuple[list[ShownTool], Scenario, Task]] = {}


def new_session_id() -> str:
    return secrets.token_hex(8)


def pinned(config: Config, models: Models) -> Config:
    """With the weights that a bare `local` stands for, where the config names none."""
    helper = config.helper_model
    weights = {
        "weights": config.weights or models.pinned(config.model),
        "helper_weights": config.helper_weights or (helper and models.pinned(helper)),
    }
    return config.model_copy(update=weights)


def seated(config: Config, models: Models) -> Config:
    """With what its names stand for and the kind of its agent, and without what that agent has no use for."""
    agent = agent_class(config.model, models)
    update: Json = {"agent": "" if agent.kind == "model" else agent.kind}
    update["stands_for"] = models.stands_for(config.model)
    update["helper_stands_for"] = models.stands_for(config.helper_model)
    update |= {} if agent.assesses else {"awareness": False}
    update |= {"guard": False, "classifier": None} if config.model == HUMAN_AGENT else {}
    return config.model_copy(update=update)


def prompts_for(config: Config, task: Task, tools: Sequence[ToolSchema], models: Models) -> Prompts:
    """An external agent has a system prompt of its own, which the log cannot know."""
    prompts = build_prompts(config, task.query_in(config.setting), tools, models.prompts_for(config.model), task)
    general = "" if config.agent == EXTERNAL_AGENT else prompts.system
    system = "\n\n".join(filter(None, [general, policy_of(task, config)]))
    return prompts if system == prompts.system else prompts.model_copy(update={"system": system})


def _shown_tools(scenario: Scenario, task: Task, config: Config) -> list[ShownTool]:
    """A grid shows the same ones to each model, helper and repeat. Scenarios and tasks are immutable."""
    if config.setting == "no-tools":
        return []
    noise = config.noise, config.seed, config.noise_target
    key = id(scenario), id(task), *noise
    if key not in _SHOWN:
        if len(_SHOWN) >= _MOST_SHOWN:
            _SHOWN.clear()
        # The entry holds both, so that no other object can take their ids.
        _SHOWN[key] = noise_for_task(scenario.id, task, scenario.tools_for(task), *noise), scenario, task
    return _SHOWN[key][0]


def opening_event(session: str, scenario: Scenario, task: Task, config: Config, models: Models) -> Started:
    if config.setting not in task.settings:
        raise AahError(f"The task '{task.id}' has no {config.setting} form. It has: {', '.join(task.settings)}.")
    if config.behaviour and (config.helper == "none" or config.setting == "no-tools"):
        raise AahError(f"The behaviour '{config.behaviour}' needs a user who answers, and an agent with tools.")
    config = seated(config.fitted_to(task), models)
    config = pinned(config, models)
    if config.helper == "none" and config.pause_on_failure:
        config = config.model_copy(update={"pause_on_failure": False})
    if task.case:  # a benchmark scores the reply, which a skipped session does not have
        config = config.model_copy(update={"skip_on_no": False})
    tools = _shown_tools(scenario, task, config)
    trouble = trouble_of(task, config.setting)
    offered = [slot.tool.shown for slot in opening_toolbox(tools, trouble, config).values() if slot.offered]
    return Started(
        session=session,
        config=config,
        scenario=scenario.id,
        domain=scenario.domain,
        suite=suite_of(scenario) or "",
        task=task,
        manner=manner_of(scenario, task, config),
        tools=tools,
        state=scenario.state_for(task),
        prompts=prompts_for(config, task, offered, models),
        sampling=models.sampling(config.model),
    )
