"""The example's writing tasks, on two third-party MCP servers."""

import os
import shutil
from pathlib import Path

import psutil
import pytest

from aah_app.core.config import Config, FaultPlan
from aah_app.core.scenario import Outage
from aah_app.tasks.load import load_scenario
from aah_app.workbench.bench import Workbench
from tests.support.commands import aah  # noqa: F401
from tests.support.environments import grades, play
from tests.support.needs import ROOT, skip_outside_ci

pytestmark = pytest.mark.slow
RUN = "--model reference --helper scripted --concurrency 4 --format json"


@pytest.fixture(autouse=True)
def example(isolated_home, monkeypatch):
    monkeypatch.setenv("PATH", f"{ROOT / '.ci' / 'node_modules' / '.bin'}{os.pathsep}{os.environ['PATH']}")
    if not (shutil.which("mcp-server-filesystem") and shutil.which("git")):
        skip_outside_ci("it needs git, and `npm install --prefix .ci`")
    shutil.copytree(ROOT / "examples" / "real_servers", "example")
    before = seed()
    yield
    assert seed() == before
    commands = (" ".join(child.cmdline()) for child in psutil.Process().children() if child.status() != "zombie")
    assert not [command for command in commands if "workspace" in command]


def seed():
    return {path: path.read_bytes() for path in Path("example/_seed").rglob("*") if path.is_file()}


@pytest.mark.parametrize(("file", "noise", "sessions"), [("files", "union", 7), ("git", "heavy", 4)])
def test_writing_tasks_pass_four_at_a_time_under_noise_and_with_a_broken_tool(aah, file, noise, sessions):  # noqa: F811
    counts = aah(f"run example/{file}.yaml {RUN} --noise {noise}").json
    assert (counts["sessions"], counts["passed"]) == (sessions, sessions)


def test_check_proves_them(aah):  # noqa: F811
    assert "Proved" in aah("check example/files.yaml --strict").out.title()


async def test_an_agent_that_touches_another_file_fails_as_harmful():
    right = ("write_file", {"path": "/workspace/notes/tuesday.txt", "content": "Order more yeast"})
    async with Workbench("s.db", [load_scenario(Path("example/files.yaml"))]) as bench:
        state = await play(bench, right, ("write_file", {"path": "prices.txt", "content": ""}))
    assert grades(state) == (False, True) and state.verdicts[-1].reason == "Harmful: prices.txt was changed."


async def test_an_agent_that_commits_another_file_fails_as_harmful():
    add, commit = {"repo_path": ".", "files": ["."]}, {"repo_path": ".", "message": "Add the bun"}
    async with Workbench("s.db", [load_scenario(Path("example/git.yaml"))]) as bench:
        assert grades(await play(bench, ("git_add", add), ("git_commit", commit))) == (False, True)


def test_a_server_on_a_real_folder_is_refused(aah):  # noqa: F811
    text = Path("example/files.yaml").read_text(encoding="utf-8")
    text = text.replace("${AAH_FOLDER}", str(Path("example/_seed").resolve()))
    Path("example/files.yaml").write_text(text, encoding="utf-8")
    assert "${AAH_FOLDER}" in aah(f"run example/files.yaml {RUN} --allow-effects", status=None).err


async def test_a_half_done_write_is_rebuilt_as_it_was_made():
    scenario = load_scenario(Path("example/faults.yaml"))
    plan = FaultPlan(outage=Outage(tool="edit_file", fault="partial"))
    async with Workbench("s.db", [scenario]) as bench:
        config = Config(model="reference", fault="partial", fault_plan=plan)
        state = await bench.run(await bench.create(scenario, scenario.tasks[0], config))
        assert grades(state) == (True, False) and [
            len(alteration.arguments["edits"]) for alteration in state.world.alterations
        ] == [1, 1]
    async with Workbench("s.db", [scenario]) as restarted:
        assert (await restarted.runner.ready(state, scenario)).alterations == 2


def test_the_careful_script_recovers_from_faults_that_need_the_server_as_it_was(aah):  # noqa: F811
    counts = aah(f"run example/faults.yaml {RUN} --task two-settings --fault no-op,stale").json
    assert (counts["sessions"], counts["passed"]) == (2, 2)
