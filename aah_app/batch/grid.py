"""A run's options, read: which configs it crosses. They are planned one at a time, so a grid's size costs no memory."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from pkgutil import resolve_name
from typing import Any, Unpack

from aah_app.batch.options import OPTIONS, RunOptions, flag_name, takes_names
from aah_app.batch.planned import PlannedSession
from aah_app.batch.versions import Versions, digest
from aah_app.core.config import Config, FaultPlan
from aah_app.core.errors import WrongOption
from aah_app.core.options import check_asking, listed, shard_of, words
from aah_app.core.scenario import SETTINGS, Scenario, Task
from aah_app.engine.opening import pinned
from aah_app.models.registry import Models
from aah_app.seams import DATASETS
from aah_app.store.scenarios import TaskEntry
from aah_app.users.behaviours import BEHAVIOURS, read_behaviour
from aah_app.users.choice import HelperChoice, read_helper
from aah_app.users.policy import Policy
from aah_app.workbench.catalog import Catalog

Cell = dict[str, Any]
"""One value of each dimension, by the field of a config that it sets."""


class Grid:
    def __init__(self, own_helpers: Mapping[str, Policy] | None = None, **given: Unpack[RunOptions]) -> None:
        """`own_helpers` are those among `helper` that were given as objects. Raises WrongOption."""
        self.own_helpers = own_helpers or {}
        self.options: dict[str, Any] = {name: _read(name, given.get(name)) for name in OPTIONS}
        options = self.options
        if not options["model"]:
            raise WrongOption("--model: name a model, such as local.")
        check_asking(options["asking"], options["classifier"])
        self.models: list[str] = options["model"]
        options["behaviour"] = _behaviours(options["behaviour"])
        self.helpers: list[str] = options["helper"] or ["scripted" if any(options["behaviour"]) else "none"]
        if any(options["behaviour"]) and self.helpers == ["none"]:
            raise WrongOption("--behaviour needs a user who answers. Name one, as with --helper scripted.")
        self.shard = shard_of(options["shard"])
        self.dimensions: dict[str, list[Any]] = {
            "model": self.models,
            "noise": ["clean"],
            "setting": ["perfect"] if options["fault"] else _usual_settings(options["dataset"]),
            "helper": self.helpers,
        }
        """By the field of a config, the values that are crossed. A field that is not here keeps its default."""
        self.fault_plans: dict[tuple[str, str, str], FaultPlan] = {}
        """By task, setting and fault, once `place_faults` has run. What is not here is left out."""
        for name, option in OPTIONS.items():
            if option.sets and options[name] not in (None, []):
                self.dimensions[option.sets] = options[name] if takes_names(name) else [options[name]]
        if options["compare_guard"]:
            self.dimensions["guard"] = [False, True]

    def cells(self) -> Iterator[Cell]:
        for values in product(*self.dimensions.values()):
            cell = dict(zip(self.dimensions, values, strict=True))
            if not (cell.get("behaviour") and (cell["helper"] == "none" or cell["setting"] == "no-tools")):
                yield cell

    def helper_choice(self, helper: str, models: Models) -> HelperChoice:
        return HelperChoice(helper) if helper in self.own_helpers else read_helper(helper, models.settings.models)

    def other_specs(self, models: Models) -> list[str]:
        """Every model that the run uses outside the agent's seat."""
        helpers = [self.helper_choice(helper, models).model for helper in self.helpers]
        others = [self.options[role] for role in ("judge", "player", "classifier")]
        return [spec for spec in dict.fromkeys([*helpers, *others]) if spec]

    def config_of(self, cell: Cell, versions: Versions) -> Config:
        models, model = versions.models, cell["model"]
        helper = self.helper_choice(cell["helper"], models)
        helper_code = helper.model and versions.code_of(helper.model)
        fields = cell | {
            "origin": "batch",
            "code": versions.code_of(model),
            "helper": helper.kind,
            "helper_name": helper.model,
            "helper_weights": f"{helper.model}@{helper_code}" if helper_code else "",
            "player": self.options["player"] or (model if models.is_model(model) else None),
        }
        if cell["noise"] in ("clean", "union"):
            fields["noise_target"] = None
        if self.options["repeats"] > 1 and models.kind_of(model) in ("local", "tuned"):
            if models.sampling(model).get("temperature") == 0:
                raise WrongOption(f"--repeats: {model} has a temperature of 0 in aah.toml, so each repeat is a copy.")
            fields["sampled"] = True
        return pinned(Config(**fields), models)


def _usual_settings(datasets: Sequence[str] | None) -> list[str]:
    usual = [DATASETS[name].usual_settings for name in datasets or ()]
    if usual and all(usual):
        return [name for name in SETTINGS if any(name in own for own in usual)]
    return [name for name in SETTINGS if name != "no-tools"]


def _behaviours(typed: list[str]) -> list[str]:
    if [word.lower() for word in typed] == ["all"]:
        return ["", *BEHAVIOURS]
    return list(dict.fromkeys(map(read_behaviour, typed)))


def _read(name: str, value: Any) -> Any:
    option = OPTIONS[name]
    if not takes_names(name):
        return option.default if value is None else value
    if not option.choices or value is None or (not option.sets and not value):
        return listed(value)
    choices = resolve_name(option.choices)
    return words(flag_name(name), value, list(choices() if callable(choices) else choices))


def planned_sessions(
    grid: Grid, entries: Sequence[TaskEntry], catalog: Catalog, versions: Versions
) -> Iterator[PlannedSession]:
    """Task by task: a run that stops early is balanced, and a local model finds its prompt in the cache."""

    @lru_cache(maxsize=64)
    def scenario_with_tasks(scenario_id: str) -> tuple[Scenario, dict[str, Task]]:
        scenario = catalog.scenario(scenario_id)
        assert scenario is not None
        return scenario, {task.id: task for task in scenario.tasks}

    @lru_cache(maxsize=4096)
    def versions_of_task(scenario_id: str, task_id: str) -> tuple[str, str]:
        """With its player, and without."""
        scenario, tasks = scenario_with_tasks(scenario_id)
        whole = versions.of_task(scenario, tasks[task_id], grid.options["player"], grid.options["allow_http"])
        return whole, versions.of_task(scenario, tasks[task_id], None, False)[:8]

    variants = []
    for cell in grid.cells():
        config = grid.config_of(cell, versions)
        variants.append((config, versions.of_config(config), digest(cell | {"judge": None})))
    for repeat in range(grid.options["repeats"]):
        repeated = [(one.model_copy(update={"repeat": repeat}), version, place) for one, version, place in variants]
        for entry in entries:
            scenario, tasks = scenario_with_tasks(entry.scenario)
            task = tasks[entry.task]
            for config, version, place in repeated:
                plan = grid.fault_plans.get((entry.key, config.setting, config.fault))
                if config.fault and plan is None:
                    continue
                if config.setting in entry.settings and _is_in(grid.shard, entry.key, place, repeat):
                    of_task, of_tools = versions_of_task(entry.scenario, entry.task)
                    fitted = config.fitted_to(task).model_copy(update={"tools_version": of_tools, "fault_plan": plan})
                    struck = [plan.outage.model_dump()] if plan and plan.outage else []
                    session = digest(of_task, version, fitted.max_steps, repeat, *struck)
                    yield PlannedSession(session, scenario, task, fitted)


def _is_in(shard: tuple[int, int], *place: object) -> bool:
    """By the place in the grid and not by the id, so that machines agree on it whatever their environments hold."""
    number, shards = shard
    return shards == 1 or int(digest(*place), 16) % shards == number - 1
