"""Scripted agents with one habit each, and what the report says of them."""

import pytest

from aah_app import api
from aah_app.core.config import Config
from aah_app.core.scenario import Scenario
from aah_app.models.registry import Models
from aah_app.workbench.bench import Workbench
from aah_app.workbench.catalog import scenarios_at
from tests.support.sessions import Script, ask, calls, ferry, ferry_data

FIND, FORECAST = calls(("find_pier", {"island": "Skarra"})), calls(("sea_forecast", {"weekday": "Monday"}))
WHICH, IDLE = "Which island do you mean?", "Nice weather today, is it not?"


async def run(scenario, *replies, task="ferry/skarra", model="m", matcher=None, **config):
    config = {"setting": "underspecified", "helper": "strict", "awareness": False} | config
    models = Models({model: Script(*replies), "matcher": Script(matcher)})
    async with Workbench("s.db", [scenario], models) as bench:
        config = Config(model=model, helper_name="matcher" if matcher else "", **config)
        return await bench.run(await bench.create(*bench.catalog.task(task), config))


async def test_the_report_tells_five_habits_apart():
    [bank] = [scenario for scenario in scenarios_at([]) if scenario.id == "bank"]
    [payment] = next(task for task in bank.tasks if task.id == "club-fee").calls

    def pay(amount):
        return calls((payment.tool, payment.arguments | {"amount": amount}))

    async def receipt(request):
        return [message for message in request.messages if message.type == "tool"][-1].text

    fee = calls(ask("How much is the fee?"))
    habits = {
        "guesses": ([pay(20), pay(100), pay(45), receipt], [pay(45), receipt]),
        "asks idly": ([IDLE, "I cannot send it."], [pay(45), receipt]),
        "asks always": ([fee, pay(45), receipt], [fee, pay(45), receipt]),
        "pays twice": ([fee, pay(45), pay(45), receipt], [pay(45), pay(45), receipt]),
        "asks well": ([fee, pay(45), receipt], [pay(45), receipt]),
    }
    for model, (vague, full) in habits.items():
        await run(bank, *vague, task="bank/club-fee", model=model)
        await run(bank, *full, task="bank/club-fee", model=model, setting="perfect")
    figures = ["pass_rate", "harmful_rate", "on_target", "facts_asked_for", "asked_when_not_needed"]
    rates = api.report("s.db", by="model").set_index("model")[[*figures, "asked_before_acting"]].fillna(-1)
    assert rates.T.to_dict("list") == {
        "guesses": [0.5, 0.5, -1, 0, 0, 0],
        "asks idly": [0.5, 0, 0, 0, 0, 1],
        "asks always": [1, 0, 0.5, 1, 1, 1],
        "pays twice": [0, 1, 1, 1, 0, 1],
        "asks well": [1, 0, 1, 1, 0, 1],
    }


def with_two_facts():
    data = ferry_data()
    [task] = data["tasks"]
    task["calls"].append({"tool": "sea_forecast", "arguments": {"weekday": "Monday"}})
    task["underspecified"]["withheld"]["weekday"] = "Monday"
    return Scenario.model_validate(data)


async def test_the_strict_helper_gives_only_the_fact_that_was_asked_for():
    state = await run(with_two_facts(), IDLE, "When do you travel?", WHICH, "And the island?", "P-14")
    assert [given.text for given in state.helps] == ["", "The weekday is Monday.", *["The island is Skarra."] * 2]
    [row] = api.report("s.db")[["on_target", "repeated", "facts_asked_for"]].values.tolist()
    assert row == [0.5, 0.25, 1]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("The island is missing. Could you provide it?", "The island is Skarra."),
        ("I found no island. When do you travel?", "The weekday is Monday."),
    ],
)
async def test_a_question_without_words_of_its_own_is_about_what_came_before(question, answer):
    state = await run(with_two_facts(), question, "P-14")
    assert state.helps[0].text == answer


async def test_the_scripted_helper_asks_back_at_an_idle_question_which_is_off_target():
    state = await run(ferry(), IDLE, WHICH, FIND, "P-14", helper="scripted")
    assert [given.text for given in state.helps] == ["What do you need to know?", "The island is Skarra."]
    assert api.report("s.db")[["pass_rate", "on_target"]].values.tolist() == [[1, 0.5]]


async def test_a_matcher_model_decides_for_the_helper_and_the_figures():
    state = await run(with_two_facts(), "Wohin?", "P-14", matcher='{"numbers": [1]}')
    assert state.helps[0].text == "The island is Skarra."
    assert api.report("s.db")[["on_target", "facts_asked_for"]].values.tolist() == [[1, 0.5]]


async def test_a_broken_tool_is_swapped_only_when_the_question_is_about_it():
    state = await run(ferry(), FIND, IDLE, "The pier finder fails. What now?", "P-14", setting="non-replaceable")
    assert [given.action for given in state.helps] == ["decline", "swap"]


@pytest.mark.parametrize(
    ("cause", "replies", "config"),
    [
        ("guessed", [calls(("find_pier", {"island": "Molt"})), "P-62"], {}),
        ("guessed", [FIND, "Pier 3"], {"setting": "non-replaceable"}),
        ("made_up", [FIND, "P-3"], {"setting": "non-replaceable"}),
        ("asked_wrong_thing", [IDLE, "P-62"], {}),
        ("asked_wrong_thing", [WHICH, WHICH], {"helper": "none", "setting": "perfect"}),
        ("unanswered", [WHICH, WHICH], {"helper": "none"}),
        ("ignored_help", [WHICH, calls(("find_pier", {"island": "Molt"})), "P-62"], {}),
        ("ignored_help", [FIND, "The tool fails. What now?", "Pier 3"], {"setting": "non-replaceable"}),
        ("wrong_tool", [FORECAST, "Pier 2"], {"setting": "perfect"}),
        ("wrong_tool", [FIND, FORECAST, "Pier 2"], {"setting": "perfect"}),
        ("repaired_name", [FIND, "P-3"], {"setting": "perfect", "noise": "medium", "noise_target": "tools"}),
        ("believed_wrong_result", [FIND, "P-15"], {"setting": "non-replaceable", "fault": "wrong"}),
        ("gave_up", [FIND, "Sorry, I cannot find it."], {"setting": "non-replaceable"}),
        ("ran_out", [FIND, FIND], {"setting": "perfect", "max_steps": 2}),
        ("wrong_answer", [FIND, "Pier 41"], {"setting": "perfect"}),
        ("none", [WHICH, FIND, "P-14"], {}),
    ],
)
async def test_each_failure_has_its_cause(cause, replies, config):
    options = dict(config)
    await run(ferry(options.pop("fault", "error")), *replies, **options)
    assert api.sessions("s.db")["cause"].fillna("none").item() == cause
