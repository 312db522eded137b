import os

import pytest

from aah_app.core.config import Config
from aah_app.models import retrying
from aah_app.models.registry import Models
from tests.support.sessions import ferry, workbench


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(retrying, "FIRST_WAIT", 0.002)


@pytest.fixture(autouse=True)
def restored_environment(isolated_home):
    """Reading `.env` sets variables behind monkeypatch's back."""
    before = dict(os.environ)
    yield
    os.environ.clear()
    os.environ.update(before)


@pytest.fixture
async def configured(tmp_path):
    """Makes `Models` under the given `aah.toml`, and closes them afterwards."""
    made = []

    def make(config=""):
        (tmp_path / "aah.toml").write_text(config, encoding="utf-8")
        made.append(Models())
        return made[-1]

    yield make
    for models in made:
        await models.aclose()


@pytest.fixture
def session(tmp_path, monkeypatch):
    async def run(server, scenario=None, **config):
        scenario = scenario or ferry()
        config = Config(**{"model": server.use(monkeypatch), "awareness": False} | config)
        async with workbench(tmp_path / "s.db", scenario=scenario) as bench:
            state = await bench.run(await bench.create(scenario, scenario.tasks[0], config))
        assert server.rejected == []
        return state

    return run


@pytest.fixture
def model_on(configured, monkeypatch):
    return lambda server, entry="": configured(f'[models.m]\nspec = "{server.use(monkeypatch)}"\n{entry}').get("m")
