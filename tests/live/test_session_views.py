"""What a helper is told and offered beside the conversation. Every agent here is scripted."""

from functools import partial
from pathlib import Path

import pytest

from aah_app.core import events as ev
from aah_app.core.config import Config
from aah_app.core.scenario import Scenario, Task
from aah_app.core.shown import ShownTool, ToolSchema
from aah_app.core.state import fold
from aah_app.engine import actions
from aah_app.views.session import live_view
from aah_app.workshop.suggestions import as_help, tool_moves
from tests.frozen.test_database_format import thaw
from tests.support.recordings import start
from tests.support.sessions import Script, ask, calls, ferry_data, workbench

EXCHANGED = {"amount": "to", "to": "amount"}


def names_beside(question, renamed, shown_as="send_money", **asked):
    shown = ToolSchema(name=shown_as, description="", parameters={})
    tools = [ShownTool(name="send_money", parameters={}, shown=shown, renamed=renamed)]
    tools.append(ShownTool(name="pay_bill", parameters={}, shown=shown.model_copy(update={"name": "pay_bill"})))
    started = ev.Started(session="s", config=Config(model="m"), scenario="s", task=Task(id="t", query="Pay."))
    request = ev.HelpRequested(**{"id": "r1", "kind": "question", "asked_by": "model", "text": question} | asked)
    state = fold([ev.Event(0, 0, started.model_copy(update={"tools": tools})), ev.Event(1, 0, request)])
    return dict(live_view(state, 0)["entries"][0].get("names", []))


@pytest.mark.parametrize(
    ("question", "renamed", "told"),
    [
        ("What amount should I send to Mirela?", EXCHANGED, {}),
        ("What should `amount` be, to pay Mirela?", EXCHANGED, {"amount": "to"}),
        ("Is amount=40 right?", EXCHANGED, {"amount": "to"}),
        ("What goes in the amount field?", EXCHANGED, {"amount": "to"}),
        ("What should I do?", {"to": "do"}, {}),
        ("Which tnuoma do you want?", {"amount": "tnuoma"}, {"tnuoma": "amount"}),
    ],
)
def test_a_plain_word_is_not_taken_for_a_noisy_name(question, renamed, told):
    assert names_beside(question, renamed) == told


def test_an_exchanged_name_is_explained_where_it_is_meant_as_one():
    assert names_beside("Shall I pay bill 12?", {}, "pay_bill") == {}
    assert names_beside("Shall I use pay_bill?", {}, "pay_bill") == {"pay_bill": "send_money"}
    guard = {"asked_by": "guard", "parameters": ["amount"]}
    assert names_beside("Which amount do you mean to use?", EXCHANGED, **guard) == {"amount": "to"}


def ferry_with(**keys):
    data = ferry_data()
    data["tasks"][0] |= keys
    return Scenario.model_validate(data)


@pytest.mark.parametrize(("reply", "passed"), [("I cannot do that: no tool books ferries.", True), ("Booked.", False)])
async def test_a_hint_is_offered_only_where_there_is_something_to_mend(reply, passed):
    async with workbench("s.db", Script(reply), ferry_with(expect={"declines": True})) as bench:
        view = live_view((await start(bench, model="script", setting="perfect")).state, -1)
    assert (view["result"]["passed"], view["nobody_asked"], view["can_hint"]) == (passed, True, not passed)


async def test_a_task_that_lacks_a_fact_and_has_broken_tools_shows_each_and_the_room_mends_the_right_one():
    unavailable = {"tool": "sea_forecast", "fault": "error", "substitute": "read_noticeboard", "restorable": True}
    keys = {"ask": "needed", "facts": {"day": {"value": "Monday"}}, "outages": [{"tool": "find_pier"}]}
    async with workbench(
        "s.db", Script(calls(ask("Which day?"))), ferry_with(**keys, unavailable=unavailable)
    ) as bench:
        state = (await start(bench, model="script", setting="non-replaceable")).state
    view = live_view(state, -1)
    assert view["heading"]["chips"][0] == "non-replaceable"
    assert (view["brief"]["withheld"], view["brief"]["broken_tool"]) == ({"day": "Monday"}, "sea_forecast")
    assert list(tool_moves(state)) == ["read_noticeboard", "sea_forecast"]
    assert as_help("read the noticeboard", state).tool == "sea_forecast"


@pytest.mark.parametrize(("version", "session"), [(2, "e05647dbe002e9cf"), (3, "56946cf65f782dd8")])
async def test_an_old_waiting_session_says_before_and_after_its_answer_that_todays_rules_hold(version, session):
    thaw(version)
    async with workbench(Path("s.db"), Script("It leaves from P-14.", '{"kind": "answer"}')) as bench:
        log = bench.log(session)
        assert live_view(log.state, -1)["is_of_earlier_release"]
        given = ev.HelpGiven(action="answer", request=log.state.pending.id, text="Skarra")
        await log.append(partial(actions.give_help, given))
        view = live_view(await bench.run(log), -1)
    assert view["result"]["passed"] and not view["is_of_earlier_release"]
    assert [entry["kind"] for entry in view["entries"]].count("upgraded") == 1
