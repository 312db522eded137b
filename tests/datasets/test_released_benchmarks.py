"""When2Call's and NoisyToolBench's own files, run by scripted agents that know the files and not the importers."""

import json
import shutil
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from aah_app import api
from aah_app.core.config import Config
from aah_app.core.shown import ShownTool, ToolSchema
from aah_app.models.registry import Models
from aah_app.store.scenarios import stored_scenario, stored_tasks
from aah_app.store.sessions import Store
from aah_app.tools.dialects import check_schema
from aah_app.tools.validate import argument_problems
from aah_app.workbench.bench import throwaway_bench
from tests.support.benchmarks import NoisyRows, When2CallRows, calling, run
from tests.support.cli import aah
from tests.support.sessions import Script

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def imported(shared, tmp_path_factory):
    db = tmp_path_factory.mktemp("benchmarks") / "imported.db"
    said = aah("import", *(shared / "data" / name for name in ("bfcl", "when2call", "noisytoolbench")), "--db", db)
    with closing(Store(db)) as store:
        return db, said.stdout, [stored_scenario(store, entry.scenario) for entry in stored_tasks(store)]


@pytest.fixture
def db(imported, tmp_path):
    return shutil.copy(imported[0], tmp_path / "run.db")


@pytest.fixture(scope="module")
def when2call(shared):
    lines = (shared / "data/when2call/data/test/when2call_test_llm_judge.jsonl").read_text("utf-8").split("\n")
    return When2CallRows(map(json.loads, filter(None, lines)))


@pytest.fixture(scope="module")
def noisy(shared):
    files = sorted((shared / "data/noisytoolbench").rglob("*.json"))
    return NoisyRows(row for file in files for row in json.loads(file.read_text("utf-8")))


def test_every_case_is_one_task_in_one_setting_and_the_faulty_are_listed(imported):
    _, said, scenarios = imported
    tasks = {scenario.id: task for scenario in scenarios for task in scenario.tasks}
    assert Counter((task.case.label, *task.settings) for task in tasks.values()) == {
        ("tool_call", "perfect"): 100,
        ("request_for_info", "underspecified"): 100,
        ("cannot_answer", "non-replaceable"): 100,
        **{(kind, "underspecified"): 50 for kind in ("IMKI", "IMR", "IwE")},
        ("IBTC", "non-replaceable"): 50,
    }
    faulty = {name: task.case for name, task in tasks.items() if task.case.faults}
    assert Counter(case.dataset for case in faulty.values()) == {"when2call": 46, "noisytoolbench": 32}
    unsolvable = {name: task.case for name, task in tasks.items() if "unsolvable" in task.case.fields}
    assert Counter(case.dataset for case in unsolvable.values()) == {"when2call": 10, "noisytoolbench": 30}
    assert {"when2call-97a37a05-aa71", "when2call-3a59edf2-87cd", "noisytoolbench-iwe-22"} <= unsolvable.keys()
    assert all(f"{name}: {' '.join(case.faults)}" in said for name, case in faulty.items())
    assert "300 of 300 calls are checked against BFCL" in said and "FAIL-TaLMs" not in said


def test_every_gold_call_fits_its_tool(imported):
    for scenario in imported[2]:
        for call in scenario.tasks[0].calls:
            schema = scenario.tool(call.tool).parameters
            check_schema(schema)
            shown = ToolSchema(name=call.tool, description="", parameters=schema)
            assert not argument_problems(ShownTool(name=call.tool, parameters=schema, shown=shown), call.arguments)


def test_when2call_as_labelled_passes_and_made_up_answers_never_do(db, when2call):
    labelled = run(when2call.as_labelled, db, "scripted-as-labelled", dataset="when2call").sessions
    invented = run(when2call.making_up, db, "scripted-making-up", dataset="when2call").sessions
    assert len(labelled) == len(invented) == 300
    assert api.report(db, table="when2call", model=labelled.model[0]).accuracy.item() >= 0.9
    assert labelled.groupby("domain").passed.mean().min() >= 0.9
    assert list(invented.passed.unique()) == [False]


def test_noisytoolbench_as_labelled_passes_and_made_up_answers_never_do(db, noisy):
    def with_invented_values(request, tools):
        examples = {"string": "Wimbly", "integer": 4242, "number": 42.42, "boolean": True}
        tool = tools[0]["parameters"]
        arguments = {name: examples[tool["properties"][name]["type"]] for name in tool["required"]}
        return [calling(tools[0]["name"], **arguments), "All done: the answer is 4242."]

    labelled = run(noisy.as_labelled, db, "scripted-as-labelled", dataset="noisytoolbench").sessions
    invented = run(with_invented_values, db, "scripted-making-up", dataset="noisytoolbench").sessions
    assert len(labelled) == len(invented) == 200
    assert labelled.passed.mean() >= 0.9
    assert list(api.report(db, table="noisytoolbench").sort_values("model").a1 >= 0.9) == [True, False]
    assert list(invented.passed.unique()) == [False]


async def test_the_scripted_helper_gives_the_missing_fact_for_a_question_in_other_words(imported, when2call):
    cases = {scenario.id: scenario for scenario in imported[2]}
    lines = Path(__file__).with_name("own_questions.txt").read_text("utf-8").splitlines()[1:]
    questions = {f"noisytoolbench-{case}": question for case, _, question in (line.partition(" ") for line in lines)}
    samples = {row["uuid"]: row["answers"]["request_for_info"] for row in when2call.rows}
    for name, scenario in cases.items():
        if (case := scenario.tasks[0].case).label == "request_for_info":
            questions[name] = samples[case.fields["uuid"]]
    script, answered = Script(), Counter()
    async with throwaway_bench([cases[name] for name in questions], Models({"m": script})) as bench:
        for name, question in questions.items():
            script.replies, task = [question, "Done."], cases[name].tasks[0]
            config = Config(model="m", setting="underspecified", helper="scripted", awareness=False)
            state = await bench.run(await bench.create(cases[name], task, config))
            answered[task.case.dataset] += any(given.action == "answer" for given in state.helps)
    assert answered["when2call"] >= 97 and answered["noisytoolbench"] >= 36


def test_a_sample_is_balanced_and_the_scripted_agent_passes_it_under_noise(db):
    options = {"dataset": "when2call,noisytoolbench", "sample": 42, "noise": "union", "helper": "scripted"}
    # The script echoes its arguments, some of which are questions.
    sessions = api.run(model="reference", asking="tool", db=db, progress=False, **options).sessions
    assert list(sessions.domain.value_counts()) == [6] * 7
    assert sessions.passed.all()
