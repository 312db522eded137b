import json
import sqlite3
from contextlib import closing

import pytest

from aah_app.core.errors import AahError
from aah_app.models import retrying
from tests.support import cli
from tests.support.sessions import six_ferry_tasks


@pytest.fixture(autouse=True)
def ferries(isolated_home, tmp_path, monkeypatch):
    """`ferry.json` has the tasks t0 to t5, and `open.json` one task without checks."""
    monkeypatch.setattr(retrying, "FIRST_WAIT", 0.001)
    data = six_ferry_tasks()
    (tmp_path / "ferry.json").write_text(json.dumps(data), encoding="utf-8")
    data |= {"id": "open", "domain": "personal-life", "tasks": [{"id": "chat", "query": "Describe the crossing."}]}
    (tmp_path / "open.json").write_text(json.dumps(data), encoding="utf-8")


@pytest.fixture
def aah():
    """Runs a command line. The result's `counts` is its JSON summary."""

    def invoke(line, db="s.db"):
        result = cli.aah(*line.split(), "--db", db, "--format", "json")
        result.counts = json.loads(result.stdout)
        return result

    return invoke


@pytest.fixture
def refused(aah):
    def invoke(line):
        with pytest.raises(AahError) as raised:
            aah(line)
        return str(raised.value)

    return invoke


@pytest.fixture
def rows():
    def select(sql, db="s.db"):
        with closing(sqlite3.connect(db)) as connection:
            return connection.execute(sql).fetchall()

    return select
