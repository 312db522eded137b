"""The tasks on offer: the operator's scenario files, and scenarios imported into the database."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from aah_app import paths
from aah_app.core.errors import NotFound
from aah_app.core.message_parts import did_you_mean
from aah_app.core.scenario import Scenario, Task
from aah_app.models.settings import Environment
from aah_app.store.database import Database
from aah_app.store.scenarios import TaskEntry, entries_of, stored_scenario, stored_tasks, stored_version
from aah_app.tasks.load import load_scenarios, load_what_works
from aah_app.tasks.suites import GENERATED, generator_of, suite_folders, suite_of


def scenarios_at(sources: Sequence[Path], seed: int = 0) -> list[Scenario]:
    """The scenarios in these files and folders, or the bundled ones where none is named."""
    Environment().load()  # a tool may need a secret while it loads
    return load_scenarios(list(sources) or [paths.bundled("scenarios")], seed)


def saved_scenarios_dir() -> Path:
    """Where the Tasks page saves."""
    return paths.data_dir() / "scenarios"


def served_scenarios(sources: Sequence[Path]) -> list[Scenario]:
    """The operator's files, then those saved from the page, then the bundled ones. Of one id, the first stands."""
    suites = [folder for name, folder in suite_folders().items() if name != GENERATED]  # that one takes seconds to make
    bundled = scenarios_at([paths.bundled("scenarios"), *suites])
    served: dict[str, Scenario] = {}
    for scenario in (*load_scenarios(sources), *load_what_works(saved_scenarios_dir()), *bundled):
        served.setdefault(scenario.id, scenario)
    return list(served.values())


@lru_cache(maxsize=8)
def _generated(scenario_id: str) -> Scenario | None:
    """So that a session of any seed can be forked or run again."""
    if generator := generator_of(scenario_id):
        file, seed = generator
        return load_scenarios([file], seed)[0]
    return None


class Catalog:
    def __init__(self, store: Database | None, scenarios: Iterable[Scenario]) -> None:
        self._store = store
        self._loaded = {scenario.id: scenario for scenario in scenarios}
        # Each tool call looks its scenario up, and one may hold hundreds of tasks.
        self._stored = lru_cache(maxsize=32)(lambda store, scenario_id, version: stored_scenario(store, scenario_id))

    @property
    def scenarios(self) -> list[Scenario]:
        """Those read from files."""
        return list(self._loaded.values())

    def add(self, scenario: Scenario) -> None:
        self._loaded[scenario.id] = scenario

    def scenario(self, scenario_id: str) -> Scenario | None:
        if scenario_id in self._loaded:
            return self._loaded[scenario_id]
        stored = self._store and self._stored(self._store, scenario_id, stored_version(self._store, scenario_id))
        return stored or _generated(scenario_id)

    def tasks(self) -> list[TaskEntry]:
        """Those read from files."""
        return [entry for scenario in self._loaded.values() for entry in entries_of(scenario)]

    def tasks_of_suite(self, suite: str | None) -> list[TaskEntry]:
        """With None, those read from files that are in no suite."""
        return [entry for one in self._loaded.values() if suite_of(one) == suite for entry in entries_of(one)]

    def imported_tasks(self) -> list[TaskEntry]:
        stored = stored_tasks(self._store) if self._store else []
        return [entry for entry in stored if entry.scenario not in self._loaded]

    def task(self, key: str) -> tuple[Scenario, Task]:
        """Look up `SCENARIO/TASK`. Either id may itself hold slashes."""
        for cut in (index for index, character in enumerate(key) if character == "/"):
            scenario = self.scenario(key[:cut])
            if scenario and (task := next((task for task in scenario.tasks if task.id == key[cut + 1 :]), None)):
                return scenario, task
        raise NotFound(f"There is no task '{key}'.{did_you_mean(key, [entry.key for entry in self.tasks()])}")
