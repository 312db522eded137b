"""Runs that release 1.0 left half-finished go on under its rules, and are never pooled with later ones."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from aah_app import api
from aah_app.store.recordings import recording_text
from aah_app.store.sessions import Store
from tests.support import commands
from tests.support.commands import sql

aah = commands.aah
GRID = "run ferry.json --model reference --setting underspecified --helper scripted --db s.db"


@pytest.fixture(autouse=True)
def begun(isolated_home):
    with closing(sqlite3.connect("s.db")) as connection:
        connection.executescript(Path(__file__).with_name("runs-begun-in-1.0.sql").read_text(encoding="utf-8"))


def counts(done):
    summary = json.loads(done.out)
    return summary["sessions"], summary["already_done"], summary["passed"]


def test_the_same_command_finishes_the_grid_as_one_row_and_says_which_rules_hold(aah):
    done = aah(f"{GRID} --format json")
    assert counts(done) == (6, 2, 4) and "--asking text" in done.err
    assert api.report("s.db", helper="scripted")[["asking", "n"]].values.tolist() == [["tool", 6]]
    assert counts(aah(f"{GRID} --format json --asking text")) == (6, 0, 6)
    assert api.report("s.db", helper="scripted")[["asking", "n"]].values.tolist() == [["tool", 6], ["text", 6]]


def test_a_bundled_task_that_has_gained_checks_is_not_run_again(aah):
    assert counts(aah("run --model reference --setting perfect --task bank/club-fee --db s.db --format json"))[1] == 1


def test_a_rerun_goes_on(aah):
    assert counts(aah("rerun --model reference --scenarios ferry.json --db s.db --format json")) == (2, 1, 1)


def test_local_keeps_its_weights_and_reports_keep_the_two_apart(aah, monkeypatch):
    monkeypatch.setenv("AAH_MODEL_CACHE", "cache")
    Path("cache").mkdir()
    for name in ("SmolLM2-1.7B-Instruct", "SmolLM3-3B"):
        Path(f"cache/HuggingFaceTB--{name}.gguf").write_text("not weights")
    command = "run ferry.json --model local --setting perfect --task t0 --db s.db"
    old, new = aah(command, status=1).err, aah(f"{command} --asking text", status=1).err
    assert "SmolLM2-1.7B-Instruct.gguf" in old and "SmolLM3" not in old and "SmolLM3-3B.gguf" in new
    pooled = api.report("s.db", model="local", pool=["asking", "prompts"])
    assert [weights.rpartition("/")[2] for weights in pooled["weights"]] == ["SmolLM2-1.7B-Instruct", "SmolLM3-3B"]


def test_an_old_session_is_exported_with_nothing_that_its_format_lacks():
    with closing(Store("s.db")) as store:
        for session in store.session_ids():
            lines = [json.loads(line) for line in recording_text(store.events(session)).splitlines()]
            bodies = [{key: line[key] for key in line if key not in ("seq", "at", "sum", "events")} for line in lines]
            stored = sql("s.db", "SELECT data FROM events WHERE session = ? ORDER BY seq", session)
            assert bodies == [json.loads(data) for (data,) in stored]
