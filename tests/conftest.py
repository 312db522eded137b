import os
import sys

import pytest
from hypothesis import settings

from aah_app.core.collector import calm_collector, collect_less_often
from tests.support.needs import SHARED, skip_outside_ci

pytest_plugins = ["tests.support.browser"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")


def pytest_configure():
    collect_less_often()


def pytest_collection_finish():
    calm_collector()


def pytest_collection_modifyitems(items):
    for item in items:
        if {"browser", "shared"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def isolated_home(tmp_path, monkeypatch):
    """No test sees the user's data, configuration or keys."""
    monkeypatch.setenv("AAH_HOME", str(tmp_path / "home"))
    for name in [name for name in os.environ if name.startswith(("OPENAI_", "ANTHROPIC_"))]:
        monkeypatch.delenv(name)
    monkeypatch.delenv("AAH_CONFIG", raising=False)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))  # loading a user's file adds its folder


@pytest.fixture(scope="session")
def shared():
    """The folder with both papers' data and the scores expected from it."""
    if not (SHARED / "data").is_dir():
        skip_outside_ci("the papers' data is not beside this checkout")
    return SHARED
