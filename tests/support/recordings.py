"""Sessions to export, replay and fork. Every agent and helper here is scripted."""

from functools import partial

import pytest
from langchain_core.messages import AIMessage

from aah_app.core import events as ev
from aah_app.core.config import Config
from aah_app.core.scenario import Scenario
from aah_app.engine import actions
from aah_app.models.base import ModelError
from aah_app.workbench import forks
from tests.support.cli import through_main
from tests.support.sessions import Script, ask, calls, ferry_data, find_pier_as_shown, workbench

ODD = "a\ud800b\0c\u2028d \x1b[31m</script><img src=x onerror=alert(1)> ${x} 日本語 🙂"


def ferry_with_effects():
    data = ferry_data()
    data["tools"][0]["effects"] = True
    return Scenario.model_validate(data)


async def start(bench, **config):
    scenario = bench.catalog.scenarios[0]
    defaults = {"model": "reference", "setting": "underspecified", "helper": "human", "helper_name": "tester"}
    log = await bench.create(scenario, scenario.tasks[0], Config(**defaults | config))
    await bench.run(log)
    return log


async def helped(bench, log, action="answer", **given):
    given = ev.HelpGiven(action=action, request=log.state.pending.id, by="tester", **given)
    await log.append(partial(actions.give_help, given))
    return await bench.run(log)


async def answered(bench, text, **config):
    """The ferry task without its island, and this answer to the agent's question."""
    return await helped(bench, await start(bench, **config), text=text)


async def odd_sessions(db):
    """An invented tool, broken JSON, odd characters, a provider's error and a wait for help."""
    broken = AIMessage("", invalid_tool_calls=[{"name": "find_pier", "args": '{"island": ' + ODD, "id": None}])
    script = Script(
        *(calls(("teleport", {ODD: [ODD, 1.0, 1e300, 10**30]})), broken, calls(ask(ODD)), f"P-14 {ODD}"),
        *("No idea.", ModelError(f"timeout {ODD}")),
    )
    async with workbench(db, script) as bench:
        await answered(bench, ODD, model="script")
        await start(bench, model="script", setting="perfect", helper="none", noise="union")
        await start(bench, model="script", setting="perfect", helper="none")
        await answered(bench, "Skarra", noise="heavy")
        await start(bench)
        return [bench.store.events(session) for session in bench.store.session_ids()]


async def eventful_session(db):
    """One session with an event of every type."""

    async def call_as_shown(request):
        return find_pier_as_shown(request)

    script = Script(calls(ask(f"Which island? {ODD}")), ModelError("timeout"), call_as_shown, "P-14", awareness="idk")
    async with workbench(db, script, ferry_with_effects()) as bench:
        parent = await start(bench, model="script", noise="union", skip_on_no=True)  # so that awareness comes first
        log = await forks.fork(bench, parent.state.id, parent.state.seq, forks.Change("answer"), "tester")
        await log.append(partial(actions.pause, "tester"))
        await log.append(partial(actions.resume, "tester"))
        await helped(bench, log, text="Skarra")
        await log.append(partial(actions.resume, "tester"))
        await bench.run(log)
        await log.append(partial(actions.rate, ev.Rated(request="r1", appropriate=True, by="tester")))
        await log.append(lambda _: [ev.Note(text="The agent and the helper are test scripts.", tags=["sample"])])
        return log.state.events


@pytest.fixture
def aah(capsys):
    """Runs the command in this process, and returns whether it succeeded and all that it printed."""

    def run(*arguments):
        done = through_main(capsys, *arguments)
        return not done.status, done.out + done.err

    return run
