"""Keys in the exceptions of a user's own code, and in what an outside agent says."""

import os
import warnings
from pathlib import Path

import pytest

from aah_app import api

pytestmark = pytest.mark.slow

KEY = "lab-7f3k2m9q-real"
TASK = {
    "id": "a",
    "query": "Install postgres.",
    "calls": {"tool": "install", "arguments": {"name": "postgres"}},
    "expect": {"contains": "postgres", "state": {"installed": "postgres"}},
    "underspecified": {"query": "Install it.", "withheld": "postgres"},
}


def install(name: str, state: dict) -> str:
    state["installed"] = name
    return f"Installed {name}."


def leak(*_):
    raise RuntimeError(f"401 for {os.environ['LAB_ENTRY']}")


@pytest.fixture
def run(monkeypatch):
    monkeypatch.setenv("LAB_ENTRY", KEY)
    monkeypatch.setenv("DB_PASSWORD", "postgres")
    Path("aah.toml").write_text('[models.lab]\nspec = "compatible:m@http://127.0.0.1:9/v1"\nkey_variable = "LAB_ENTRY"')
    scenario = {"tools": [install], "tasks": [TASK]}
    return lambda **options: api.run(scenario, **{"model": "reference", "setting": "perfect", "db": "s.db"} | options)


@pytest.mark.parametrize("seat", [{"model": leak}, {"scorers": leak}])
def test_a_key_in_an_exception_reaches_no_warning_and_no_log(run, seat, capsys, caplog):
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        events = run(**seat).events
    said = " ".join([*(str(one.message) for one in warned), *capsys.readouterr(), caplog.text, events.to_json()])
    assert "401 for [secret]" in said and KEY not in said
    assert not any(KEY.encode() in file.read_bytes() for file in Path().glob("s.db*") if file.is_file())


def test_an_outside_agents_calls_and_answer_keep_a_word_that_is_also_a_password(run):
    def agent(request, tools):
        return f"{tools[0].invoke({'name': 'postgres'})} My key is {os.environ['LAB_ENTRY']}."

    done = run(model=agent)
    assert done.sessions.passed.tolist() == [True] and KEY not in done.events.to_json()


@pytest.mark.parametrize("name", ["DB_PASS", "GITHUB_PAT", "SESSION_COOKIE", "PROXY_AUTH", "SSH_AUTH_SOCK", "BYPASS"])
def test_a_variable_is_hidden_where_its_last_word_names_a_secret(run, monkeypatch, name):
    monkeypatch.setenv(name, "c81e728d9d4c")

    def fail(*_):
        raise RuntimeError(f"401 for {os.environ[name]}")

    with warnings.catch_warnings(action="ignore"):
        logged = run(model=fail).events.to_json()
    assert ("c81e728d9d4c" in logged) == (name in ("SSH_AUTH_SOCK", "BYPASS"))
