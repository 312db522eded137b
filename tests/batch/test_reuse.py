"""A session is reused only if all that shaped it is unchanged. Every agent here is a script."""

import json
import sys
from pathlib import Path

import pytest

from aah_app import api
from tests.support.sessions import ferry_data

pytestmark = pytest.mark.slow

ONE = {"setting": "perfect", "db": "s.db"}
CALL = {"tool": "find_pier", "arguments": {"island": "Skarra"}}
TASK = {"id": "a", "query": "Which pier for Skarra?", "calls": [CALL], "expect": {"contains": ["P-14"]}}
FILES = {
    "tasks.json": json.dumps({"tools": [{"python": "piers.py:find_pier"}], "tasks": [TASK]}),
    "piers.py": """
import json, os
from pathlib import Path
from spelling import tidy
TABLE = Path(__file__).parent / "data" / "piers.json"
def find_pier(island: str) -> str:
    "Where a boat leaves from."
    with open("calls.log", "a") as log:
        log.write(Path("calls.log").read_text()[:1])
    return json.loads(TABLE.read_text())[tidy(island)] + os.getenv("PIER_NOTE", "")
""",
    "spelling.py": "def tidy(name): return name.title()",
    "data/piers.json": '{"Skarra": "P-14"}',
    "calls.log": "",
    "mine.py": """
import os
SETTINGS = [os.environ.get(name) for name in ("AGENT_MOOD", "AGENT_SERVER", "MY_API_KEY", "LAB_ACCESS", "PATH")]
def agent(request, tools):
    return open("prompt.md").read()
""",
    "prompt.md": "Be brief.",
    "mine.js": "console.log(process.env.AGENT_MOOD)",
    "aah.toml": """
[models.lab]
spec = "compatible:first@http://127.0.0.1:1/v1"
key_variable = "LAB_ACCESS"
prompts.system = "Go."
""",
}


@pytest.fixture(autouse=True)
def files(isolated_home, monkeypatch):
    Path("data").mkdir()
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")
    monkeypatch.setenv("AGENT_SERVER", "http://ana:first@127.0.0.1:1/v1?key=first")


def planned(tasks="tasks.json", **options):
    return api.run(tasks, dry_run=True, **ONE | {"model": "reference"} | options).ids


def edit(name, old, new):
    assert old in FILES[name]
    Path(name).write_text(FILES[name].replace(old, new), encoding="utf-8")


def test_a_tool_that_is_broken_after_a_pass_fails_and_passes_again_when_mended():
    def counts():
        done = api.run("tasks.json", model="reference", **ONE).counts
        return done["already_done"], done["passed"], done["failed"]

    assert [counts(), counts()] == [(0, 1, 0), (1, 0, 0)]
    edit("piers.py", "[tidy(island)]", "[island.lower()]")
    assert counts() == (0, 0, 1)
    edit("piers.py", "", "")
    assert counts() == (1, 0, 0)


@pytest.mark.parametrize(
    ("options", "name", "old", "new"),
    [
        ({}, "spelling.py", "title", "lower"),
        ({}, "data/piers.json", "P-14", "P-15"),
        ({"model": "agent:mine.py:agent"}, "prompt.md", "brief", "kind"),
        ({"model": "lab"}, "aah.toml", "first", "second"),
        ({"model": "lab"}, "aah.toml", ":1/", ":2/"),
        ({"classifier": "lab"}, "aah.toml", "first", "second"),
        ({"helper": "strict:lab"}, "aah.toml", "first", "second"),
        ({"helper": "lab"}, "aah.toml", "Go.", "Stay."),
    ],
)
def test_an_edit_to_a_file_runs_afresh(options, name, old, new):
    before = planned(**options)
    assert planned(**options) == before
    edit(name, old, new)
    assert planned(**options) != before


@pytest.mark.parametrize(
    ("imported", "opened"),
    [("import gzip", "gzip.open(TABLE)"), ("from PIL import Image", "Image.open('map.png')")],
)
def test_a_modules_own_open_is_a_read_and_hides_no_other(imported, opened):
    edit("piers.py", "def find_pier", f"def other():\n    {imported}\n    return {opened}\ndef find_pier")
    before = planned()
    edit("data/piers.json", "P-14", "P-15")
    assert planned() != before


def test_what_the_player_stands_for_counts_only_where_a_tool_is_played():
    played = ferry_data()
    played["tools"] = [tool | {"table": None, "played": True} for tool in played["tools"]]
    before = [planned(player="lab"), planned(played, player="lab")]
    edit("aah.toml", "first", "second")
    assert planned(player="lab") == before[0] and planned(played, player="lab") != before[1]


def test_weights_that_are_trained_again_run_afresh():
    Path("mine.gguf").write_bytes(b"first" * 10**6)
    before = planned(model="local:mine.gguf")
    Path("mine.gguf").write_bytes(b"other" * 10**6)
    assert planned(model="local:mine.gguf") != before


def moody(request, tools):
    import os

    return os.environ.get("AGENT_MOOD", "") + os.environ.get("MY_API_KEY", "")[:0]


@pytest.mark.parametrize(
    ("model", "variable", "value", "counts"),
    [
        ("reference", "PIER_NOTE", "closed", True),
        ("reference", "AGENT_MOOD", "calm", False),
        ("agent:mine.py:agent", "AGENT_MOOD", "calm", True),
        ("agent:mine.py:agent", "AGENT_SERVER", "http://127.0.0.1:2/v1", True),
        ("agent:mine.py:agent", "OPENAI_BASE_URL", "http://127.0.0.1:2/v1", True),
        (f"command:{sys.executable} mine.js", "AGENT_MOOD", "calm", True),
        (moody, "AGENT_MOOD", "calm", True),
        ("openai:x", "OPENAI_BASE_URL", "http://127.0.0.1:2/v1", True),
        (moody, "MY_API_KEY", "another-key", False),
        ("agent:mine.py:agent", "MY_API_KEY", "another-key", False),
        ("agent:mine.py:agent", "LAB_ACCESS", "another-key", False),
        ("agent:mine.py:agent", "AGENT_SERVER", "http://ana:second@127.0.0.1:1/v1?key=second", False),
        ("agent:mine.py:agent", "PATH", "elsewhere", False),
        ("agent:mine.py:agent", "UNREAD", "1", False),
    ],
)
def test_a_variable_counts_if_the_code_reads_it_and_it_is_no_key(monkeypatch, model, variable, value, counts):
    before = planned(model=model)
    monkeypatch.setenv(variable, value)
    assert (planned(model=model) != before) == counts


def test_a_key_that_an_object_holds_is_not_hashed():
    def agent_with(key):
        from openai import OpenAI

        client = OpenAI(api_key=key, base_url="http://127.0.0.1:1/v1")
        return lambda request, tools: client.base_url

    assert planned(model=agent_with("sk-first-0123456789")) == planned(model=agent_with("sk-second-0123456789"))


def test_a_tool_given_as_an_object_may_change_itself_and_an_edit_runs_afresh():
    piers, asked = {"Skarra": "P-14"}, []

    def find_pier(island: str) -> str:
        """Where a boat leaves from."""
        asked.append(island)
        return piers[island]

    def counts():
        done = api.run({"tools": [find_pier], "tasks": [TASK]}, model="reference", **ONE).counts
        return done["already_done"], done["passed"]

    assert [counts(), counts()] == [(0, 1), (1, 0)]
    piers["Skarra"] = "P-15"
    assert counts() == (0, 0)


def test_machines_with_different_environments_split_a_grid_alike(monkeypatch):
    sizes = []
    for number in (1, 2, 3):
        monkeypatch.setenv("PIER_NOTE", f"node {number}")
        run = api.run("tasks.json", model="reference", repeats=30, shard=f"{number}/3", dry_run=True, **ONE)
        sizes.append(run.counts["sessions"])
    assert all(sizes) and sum(sizes) == 30
