import json
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from aah_app.cli import build_app
from aah_app.core.errors import AahError
from aah_app.core.scenario import NOISE_LEVELS
from aah_app.models.registry import Models
from aah_app.store.scenarios import TaskEntry, save_scenarios
from aah_app.store.sessions import Store
from aah_app.study.definition import Design, Study, load_design
from aah_app.study.plan import cells_of, plan
from tests.support.environments import write_scenario
from tests.support.sessions import ferry, ferry_data
from tests.support.study import write_study

FROZEN = Path(__file__).parents[1] / "frozen"


def aah(*arguments):
    return CliRunner().invoke(build_app(), ["study", *map(str, arguments)], catch_exceptions=False).stdout


def design(forms, annotators, **keys):
    tasks = [TaskEntry("s", f"t{number}", "", "", list(each)) for number, each in enumerate(forms)]
    study = Study(**{"id": "x", "settings": ["perfect", "underspecified"], "noise": ["clean"]} | keys)
    return Design(Path("study.yaml"), study, [f"a{number}" for number in range(annotators)], [], tasks)


@settings(max_examples=60)
@given(
    forms=st.lists(st.sampled_from([("perfect",), ("perfect", "underspecified")]), min_size=1, max_size=7),
    models=st.integers(1, 3),
    noise=st.integers(1, 2),
    overlap=st.integers(1, 2),
    annotators=st.integers(1, 13),
    repeat_tasks=st.booleans(),
)
def test_each_cell_gets_its_overlap_with_even_loads(forms, models, noise, overlap, annotators, repeat_tasks):
    keys = {"models": list("xyz"[:models]), "noise": NOISE_LEVELS[:noise], "overlap": overlap}
    wanted = design(forms, annotators, repeat_tasks=repeat_tasks, **keys)
    needed = overlap if repeat_tasks else max(map(len, forms)) * models * noise * overlap
    if annotators < needed:
        with pytest.raises(AahError, match=f"needs {needed} annotators and has {annotators}"):
            plan(wanted)
        return
    planned = plan(wanted)
    assert sorted(cell for _, cell in planned) == sorted(c for t in wanted.tasks for c in cells_of(wanted.study, t))
    loads = [sum(name == each for name, _ in planned) for each in wanted.annotators]
    assert max(loads) - min(loads) <= 1
    met = Counter((name, cell[:4] if repeat_tasks else cell.task) for name, cell in planned)
    assert max(met.values()) == 1


def test_everyone_meets_every_model_about_equally_often():
    planned = plan(design([("perfect",)] * 20, 5, models=["x", "y", "z"]))
    met = Counter((name, cell.model) for name, cell in planned)
    assert len(met) == 15
    assert set(met.values()) <= {3, 4, 5}


def test_only_the_seed_changes_a_plan():
    one = design([("perfect", "underspecified")] * 6, 4, models=["x", "y"])
    assert plan(one) == plan(one._replace(tasks=one.tasks[::-1]))
    assert plan(one) != plan(one._replace(study=one.study.model_copy(update={"seed": 1})))


@pytest.mark.parametrize("file", ["study-1.yaml", "study-2.yaml"])
def test_a_released_study_file_gives_the_plan_that_it_always_gave(file):
    printed = json.loads(aah("plan", FROZEN / file, "--format", "json"))
    assert printed == json.loads((FROZEN / "study-1-plan.json").read_text(encoding="utf-8"))


def test_the_least_form_as_people_type_it_needs_no_key_and_no_database(tmp_path):
    (tmp_path / "my tasks").mkdir()
    (tmp_path / "my tasks" / "ferry.json").write_text(json.dumps(ferry_data()))
    text = "ID: 2026\r\nscenarios: .\\my tasks\r\nmodels: [openai:some-id]\r\nsettings: Perfect, underspecified\r\n"
    (tmp_path / "s.yaml").write_text(text + "noise: clean\r\nannotators: [NO, 007]\r\n", encoding="utf-16")
    rows = json.loads(aah("plan", tmp_path / "s.yaml", "--format", "json"))
    assert {row["annotator"] for row in rows} == {"NO", "007"}
    assert {(row["task"], row["model"], row["setting"], row["noise"]) for row in rows} == {
        ("ferry/skarra", "openai:some-id", setting, "clean") for setting in ("perfect", "underspecified")
    }
    assert not (tmp_path / "home").exists()


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"annotators": ["Ana", "ana"]}, r"line \d+.*already an annotator named 'ana'"),
        ({"annotators": ["Ana, Ben, Cy"]}, "holds a comma"),
        ({"annotators": ["Researcher"]}, "means something else"),
        ({"annotators": []}, "annotators"),
        ({"models": ["opnai:x"]}, "Did you mean openai:ID"),
        ({"models": ["reference", "reference"]}, "listed twice"),
        ({"scenarios": ["nowhere.yaml"]}, "'nowhere.yaml' is no file"),
        ({"tasks": ["t00"]}, "Did you mean 't0'"),
        ({"settings": ["replaceable"]}, "None of the tasks has a form"),
        ({"overlapp": 2}, "Did you mean 'overlap'"),
        ({"format": 3}, "Upgrade AAH"),
        ({"asking": "tool", "classifier": "reference"}, "no reply is classified"),
        ({"grades_per_session": 2}, "needs 3 annotators and has 2.*nobody grades their own"),
        ({"noise": ["clean", "heavy", "union"]}, "needs 3 annotators and has 2.*3 noise levels.*repeat_tasks"),
    ],
)
def test_a_bad_study_file_names_the_cause(tmp_path, keys, message):
    with pytest.raises(AahError, match=f"study.json.*{message}"):
        plan(load_design(write_study(tmp_path, **keys), Models()))


def test_an_imported_scenario_is_named_by_its_id(tmp_path):
    store = Store(tmp_path / "a.db")
    save_scenarios(store, [ferry().model_copy(update={"id": "imported"})])
    store.close()
    assert "imported/skarra" in aah("plan", write_study(tmp_path, scenarios=["imported"]), "--db", store.path)


def test_the_example_passes_its_preflight_without_a_key():
    aah("example")
    assert "6 of 6 were solved" in aah("check", "study.yaml")
    with pytest.raises(AahError, match="exists already"):
        aah("example")


def test_a_study_acts_outside_only_with_consent(tmp_path, monkeypatch):
    served = []
    monkeypatch.setattr("aah_app.ui.server.serve", lambda options, port, design: served.append(design))
    post = {"name": "post", "description": "Post a letter.", "python": "tools.py:post", "effects": True}
    tasks = [{"tools": ["post"]}, {"tools": ["look"]}]
    code = 'def post(): return "sent"\ndef look():\n    "Look."\n    return "done"'
    write_scenario(code, tools=[post, "tools.py:look"], tasks=tasks)
    keys = {"scenarios": [str(Path("shop/shop.json").resolve())], "settings": ["perfect"]}
    path = write_study(tmp_path, **keys)
    with pytest.raises(AahError, match=r"post may change things outside.*--allow-effects"):
        aah("serve", path, "--no-check")
    assert served == []
    assert "serving takes --allow-effects" in aah("check", path)
    aah("serve", path, "--no-check", "--allow-effects")
    aah("serve", write_study(tmp_path, **keys, tasks=["t1"]), "--no-check")
    assert len(served) == 2

    write_scenario(tools=[{"name": "post", "http": {"url": "http://127.0.0.1:9/post", "method": "POST"}}])
    with pytest.raises(AahError, match="each session would meet what others have done"):
        aah("serve", write_study(tmp_path, **keys), "--no-check", "--allow-effects")


def test_a_study_does_not_begin_until_its_models_and_tools_work(tmp_path):
    path = write_study(tmp_path, models=["reference", "openai:some-id"])
    tasks = tmp_path / "ferry.json"
    tasks.write_text(tasks.read_text().replace('{"pier": "P-14"}', '{"pier": "closed"}'))
    result = CliRunner().invoke(build_app(), ["study", "serve", str(path), "--db", "a.db", "--no-browser"])
    assert "found 3 problems" in str(result.exception)
    assert "OPENAI_API_KEY" in result.stdout
    assert "problem  ferry/t1" in result.stdout
    with pytest.raises(AahError, match="has no study 'trial'"):
        aah("invite", path, "--db", "a.db")
