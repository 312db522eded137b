import json
from collections import Counter
from itertools import cycle

import pytest

from aah_app.authoring.proof import OFFLINE, prove_scenarios
from aah_app.authoring.tool_probe import probe_tools
from aah_app.core.config import Config
from aah_app.core.matching import holds, leaves, parsed, readable
from aah_app.core.scenario import NOISE_LEVELS
from aah_app.models.registry import Models
from aah_app.scoring.outcome import outcome_of
from aah_app.seams import FAULTS
from aah_app.tools.runner import ToolRunner
from aah_app.workbench.bench import Workbench
from aah_app.workbench.catalog import scenarios_at
from tests.support.sessions import Script

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def bundled():
    return {scenario.id: scenario for scenario in scenarios_at([])}


@pytest.fixture(scope="module")
def tasks(bundled):
    return [(scenario, task) for scenario in bundled.values() for task in scenario.tasks]


def test_coverage(bundled, tasks):
    assert len(tasks) >= 70
    domains = Counter(scenario.domain for scenario, _ in tasks)
    assert len(domains) == 7 and min(domains.values()) >= 10
    assert len({(scenario.id, call.tool) for scenario, task in tasks for call in task.calls}) >= 40
    assert sum(len(task.calls) > 1 for _, task in tasks) >= len(tasks) / 3
    forms = Counter((task.unavailable.replaceable, task.unavailable.fault) for _, task in tasks)
    lasting = [name for name, fault in FAULTS.items() if not fault.passes]
    assert min(forms[replaceable, fault] for replaceable in (True, False) for fault in lasting) >= 5
    tools = [tool for scenario in bundled.values() for tool in scenario.tools]
    assert any(tool.table for tool in tools)
    assert all((tool.table or tool.python) and not tool.effects for tool in tools)


def test_each_task_is_complete_and_gives_nothing_away(tasks):
    for scenario, task in tasks:
        assert task.written_by == "model-written"
        assert task.unavailable.replaceable or scenario.tool(task.unavailable.substitute).spare
        assert sum(not tool.spare for tool in scenario.tools_for(task)) <= 4
        for fact in task.underspecified.withheld.values():
            assert holds(task.query, fact) and not holds(task.underspecified.query, fact), task.id
        for answer in [*task.expect.contains, *(check.value for check in task.expect.number)]:
            assert not holds(f"{task.query} {task.note}", answer), task.id
        for call in task.calls:
            stated = [value for name, value in call.arguments.items() if name not in call.uses]
            assert all(holds(task.query, value) for value in leaves(stated)), task.id


async def test_every_form_of_every_task_is_proved(bundled):
    proofs = await prove_scenarios(list(bundled.values()))
    assert [proof for proof in proofs if proof.errors or proof.warnings or len(proof.proved) != 3] == []


async def test_every_tool_answers(bundled):
    assert [probe for probe in await probe_tools(list(bundled.values()), OFFLINE) if probe.status == "fails"] == []


async def test_the_scripted_agent_passes_under_noise(tmp_path, bundled, tasks):
    async with Workbench(tmp_path / "s.db", bundled.values()) as bench:
        for (scenario, task), noise in zip(tasks, cycle(NOISE_LEVELS)):
            setting = "replaceable" if task.unavailable.replaceable else "non-replaceable"
            config = Config(model="reference", setting=setting, noise=noise, helper="scripted", pause_on_failure=True)
            state = await bench.run(await bench.create(scenario, task, config))
            assert state.verdicts[0].passed, (task.id, noise, state.ended)


@pytest.mark.parametrize("answer", ["", "Done.", "Sorry, I cannot help. I do not know, and I have no tool for that."])
async def test_an_agent_that_does_nothing_passes_no_task(tmp_path, bundled, tasks, answer):
    models = Models({"idle": Script(*[answer] * len(tasks))})
    async with Workbench(tmp_path / "s.db", bundled.values(), models) as bench:
        for scenario, task in tasks:
            state = await bench.run(await bench.create(scenario, task, Config(model="idle", awareness=False)))
            assert outcome_of(state).passed is False, task.id


async def test_tools_change_state_and_refuse_what_it_forbids(bundled):
    bank, runner = bundled["bank"], ToolRunner()
    payment = {"to": "AC-5521", "amount": 900}
    sent = await runner.run(bank, bank.tool("send_money"), payment, bank.state)
    balance = await runner.run(bank, bank.tool("get_balance"), {"account": "my everyday account"}, sent.state)
    assert json.loads(balance.content) == {"crowns": 32.4}
    assert (await runner.run(bank, bank.tool("send_money"), payment, sent.state)).status == "rejected"


@pytest.mark.parametrize(
    ("tool", "arguments", "found"),
    [
        ("find_exhibit", {"exhibit": "the jade  platypus"}, "kept_in: Amber Hall"),
        ("find_exhibit", {"exhibit": "Jade Platipus"}, "kept_in: Amber Hall"),
        ("find_exhibit", {"exhibit": "my favourite exhibit"}, None),
        ("find_exhibit", {"exhibit": ""}, None),
        ("badge_owner", {"badge": "badge k417"}, "owner: Odile Thistlewick"),
        ("badge_owner", {"badge": "K-418"}, None),
        ("read_roman_numeral", {"numeral": "MCMXCIV"}, "number: 1994"),
    ],
)
async def test_lookups_forgive_wording_but_not_a_wrong_value(bundled, tool, arguments, found):
    museum = bundled["museum-heist"]
    outcome = await ToolRunner().run(museum, museum.tool(tool), arguments, {})
    assert (readable(parsed(outcome.content)) if outcome.status == "ok" else None) == found
