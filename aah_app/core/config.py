"""How a session is run: its agent, user, trouble and limits."""

from typing import Literal

from pydantic import Field

from aah_app.core.scenario import Json, NoiseLevel, NoiseTarget, Outage, ReadBack, Record, Setting, Task, added_field

HUMAN_AGENT = "human"
"""The model name of a session in which a person has the agent's seat."""
EXTERNAL_AGENT = "external"
"""The kind of an agent that has a loop of its own."""

STEPS_FOR_A_GOAL = 30
NO_FAULT = "none"
"""Under `--fault`, the session that the others are compared with. It has their policy, tools and step limit."""

HelperKind = str
"""`none`, `human`, `reused` (in a rerun), or a registered helper's name."""
Origin = str
"""One of OWN_ORIGINS, or the name of the data set from whose files the session was converted."""
OWN_ORIGINS = ("live", "batch", "study", "practice", "fork", "bundled")
Asking = Literal["text", "tool"]


class FaultPlan(Record):
    """What `--fault` worked out for one task. No agent is shown it."""

    outage: Outage | None = None
    read_backs: list[ReadBack | None] = []
    """The careful script's, one for each call of the task's path. They are the same under every fault, and none."""


class Config(Record):
    """How a session is run."""

    model: str
    weights: str = added_field("")
    """The spec that `model` stood for when the session began, where it is a bare `local`."""
    code: str = added_field("")
    """In a batch, a hash of the user's code behind `model`."""
    stands_for: str = added_field("")
    """The model that `model` stood for when the session began, where it is a name from aah.toml."""
    tools_version: str = added_field("")
    """In a batch, a hash of the task with its tools, their code, and what its scenario gives to all tasks."""
    agent: str = added_field("")
    """The agent's kind, where it is not a model."""
    setting: Setting = "perfect"
    noise: NoiseLevel = "clean"
    noise_target: NoiseTarget | None = None
    """By default the seed chooses."""
    fault: str = added_field("")
    """The kind that `--fault` named, or NO_FAULT."""
    fault_plan: FaultPlan | None = added_field(None)
    seed: int = 0
    repeat: int = 0
    sampled: bool = added_field(False)
    """A model that decodes greedily samples instead, seeded by `repeat`. Otherwise repeats would be copies."""
    guard: bool = False
    helper: HelperKind = "none"
    helper_name: str = ""
    """The annotator, or the spec of the model that plays the user."""
    helper_weights: str = added_field("")
    helper_stands_for: str = added_field("")
    behaviour: str = added_field("")
    """How the user behaves, as `users/behaviours.py` names it. By default, plainly."""
    asking: Asking = "text"
    """`text`: a question in plain text counts, as does a call of the ask tool. `tool`: only that call does."""
    classifier: str | None = added_field(None)
    """The spec of the model that reads the agent's text for the user, in place of the rules."""
    judge: str | None = None
    player: str | None = None
    """The spec of the model that supplies the results of played tools."""
    awareness: bool = True
    skip_on_no: bool = False
    pause_on_failure: bool = False
    """Off is the paper's rule: help comes only when the model asks."""
    max_steps: int = Field(8, ge=1)
    """For each request. For a goal, in all. Where it is not given, a task's own limit takes its place."""
    time_limit: float = Field(600, gt=0)
    """Seconds of model and tool time. Waiting for a person does not count, and each request has its own."""
    origin: Origin = "live"
    study: str | None = None

    @property
    def helper_model(self) -> str:
        """The spec of the automatic helper's model, if it has one."""
        return "" if self.helper == "human" else self.helper_name

    @property
    def reads_text(self) -> bool:
        """Can a reply in plain text be a question? A person in the agent's seat gives only a final answer so."""
        return self.asking == "text" and self.model != HUMAN_AGENT

    def fitted_to(self, task: Task) -> "Config":
        """A built-in trouble, or a later turn, does not show in the request that the awareness question is about."""
        update: Json = {"awareness": False} if task.ask or task.is_conversation or self.behaviour else {}
        own_steps = task.max_steps or (STEPS_FOR_A_GOAL if task.goal else None)
        if self.fault:  # to read back, wait and try again
            own_steps = 2 * (own_steps or self.max_steps)
        if own_steps and "max_steps" not in self.model_fields_set:
            update["max_steps"] = own_steps
        return self.model_copy(update=update) if update else self
