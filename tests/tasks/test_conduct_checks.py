"""Writing the checks of format 2: in a sheet, in rows of JSON, and through the editor's form."""

import json
from pathlib import Path

import pytest

from aah_app.authoring.proof import prove_task
from aah_app.core.errors import AahError
from aah_app.core.scenario import Expect
from aah_app.tasks.forms import form_of, task_from
from aah_app.tasks.load import load_scenario
from aah_app.tasks.saving import change_task
from aah_app.workbench.catalog import scenarios_at

FROZEN = Path(__file__).parents[1] / "frozen" / "scenario-format-2.yaml"


def written(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return load_scenario(tmp_path / name)


def with_task(tmp_path, task):
    return written(
        tmp_path, "s.yaml", f"format: 1\ntools_from: bundled:bank\ntasks:\n  - {{id: t, query: Q, {task}}}\n"
    )


def test_a_sheet_has_columns_for_them_and_keeps_its_own(tmp_path):
    pay, loan, free = written(
        tmp_path,
        "s.csv",
        "tools_from,query,Start state,Final state,No other changes,May change,Must call,Forbidden calls,Declines,"
        "start date,state,deadline\n"
        'bundled:bank,Pay,"balances={everyday: 50}",balances.everyday=5,yes,payments,send_money(amount=45) x1,'
        "split_amount | send_money(to=AC-7740),no,May,Ohio,June\n"
        ",Lend,,,no,,,,yes\n"
        ",Chat,,,no,,,,no\n",
    ).tasks
    assert pay.state == {"balances": {"everyday": 50}}
    assert pay.expect.model_dump(exclude_defaults=True) == {
        "calls": [{"tool": "send_money", "arguments": {"amount": 45}, "times": 1}],
        "forbidden": [{"tool": "split_amount"}, {"tool": "send_money", "arguments": {"to": "AC-7740"}}],
        "state": {"balances.everyday": 5},
        "no_other_changes": True,
        "may_change": ["payments"],
    }
    assert (loan.expect, free.expect) == (Expect(declines=True), None)


def test_a_line_of_json_may_be_a_task_with_its_own_state(tmp_path):
    task = load_scenario(FROZEN).tasks[0]
    line = json.dumps(task.model_dump(exclude_defaults=True) | {"tools_from": "bundled:bank"})
    assert written(tmp_path, "s.jsonl", line).tasks == [task]


def test_the_form_gives_back_every_task_unchanged():
    for scenario in (load_scenario(FROZEN), *scenarios_at([])):
        assert [task_from(scenario, form_of(scenario, task)) for task in scenario.tasks] == scenario.tasks


def test_saving_raises_the_format_only_for_a_new_key(tmp_path):
    scenario = with_task(tmp_path, "expect: yes")
    for expect, first_line in ((Expect(contains=["a"]), "format: 1"), (Expect(declines=True), "format: 2")):
        scenario = change_task(scenario, "t", scenario.tasks[0].model_copy(update={"expect": expect}))
        assert scenario.source.read_text(encoding="utf-8").startswith(first_line)
    change_task(scenario, "t", scenario.tasks[0].model_copy(update={"closing": "Done."}))
    assert scenario.source.read_text(encoding="utf-8").startswith("format: 3")


@pytest.mark.parametrize(
    ("task", "cause"),
    [
        ("expect: {contains: a, forbidden: [send_mony]}", "Did you mean 'send_money'"),
        ("expect: {calls: [{tool: send_money, accepts: {amont: [1]}}]}", "Did you mean 'amount'"),
        ("expect: {calls: [{tool: send_money, optional: [too]}]}", "no parameter 'too'"),
        ("expect: {calls: [{tool: send_money, times: 0}]}", "1"),
        ("expect: {contains: a, forbidden: [{tool: send_money, times: 1}]}", "has no 'times'"),
        ("expect: {declines: true, state: {a: 1}}", "Keep one of them"),
        ("expect: {no_other_changes: true}", "no answer could pass"),
        ("calls: [{tool: get_balance, arguments: band, times: 1}]", "under 'expect'"),
    ],
)
def test_mistakes_are_named(tmp_path, task, cause):
    with pytest.raises(AahError, match=f"line 4.*{cause}"):
        with_task(tmp_path, task)


async def test_a_path_that_changes_something_does_not_prove_declining(tmp_path):
    task = "calls: [{tool: send_money, arguments: {to: AC-3096, amount: 1}}], expect: {declines: true}"
    scenario = with_task(tmp_path, task)
    [error] = (await prove_task(scenario, scenario.tasks[0])).errors
    assert "Harmful: balances.everyday went from 932.4 to 931.4" in error
