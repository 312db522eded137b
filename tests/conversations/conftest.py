import json

import pytest

from aah_app.core.config import Config
from aah_app.core.scenario import Scenario
from aah_app.models.registry import Models
from aah_app.tasks.load import load_scenarios
from aah_app.tasks.suites import suite_sources
from aah_app.workbench.bench import Workbench
from tests.support.sessions import Script


@pytest.fixture(scope="session")
def suite():
    return load_scenarios(suite_sources("conversations"))


@pytest.fixture(scope="session")
def in_process(suite):
    """The suite with its tools as objects, which spares each test a worker."""
    from runpy import run_path

    functions = run_path(str(suite[0].source.with_name("counters.py")))
    return [
        Scenario(**dict(one) | {"functions": {tool.name: functions[tool.name] for tool in one.tools}}) for one in suite
    ]


class Stage:
    def __init__(self, bench, models):
        self.bench, self.models = bench, models

    def task(self, name):
        return next((one, task) for one in self.bench.catalog.scenarios for task in one.tasks if task.id == name)

    async def open(self, name, *replies, user=(), change=None, **config):
        """With replies the agent is a scripted model, and with `user` so is the user."""
        self.models["script"].replies = list(replies)
        self.models["actor"].replies = [json.dumps({"action": action, "text": text}) for action, text in user]
        seats = {"model": "script" if replies else "reference", "helper": "scripted"}
        seats |= {"helper": "simulated", "helper_name": "actor"} if user else {}
        scenario, task = self.task(name)
        return await self.bench.create(scenario, task.model_copy(update=change), Config(**seats | config))

    async def run(self, *arguments, **options):
        return await self.bench.run(await self.open(*arguments, **options))

    async def act(self, state, decide):
        await self.bench.act(state.id, decide)
        return await self.bench.run(self.bench.log(state.id))


@pytest.fixture
async def stage(tmp_path, in_process):
    models = {name: Script() for name in ("script", "actor", "judge")}
    async with Workbench(tmp_path / "s.db", in_process, Models(extra=models)) as bench:
        yield Stage(bench, models)
