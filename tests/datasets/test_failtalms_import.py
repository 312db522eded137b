import shutil
from contextlib import closing

import pytest

from aah_app.core.brief import brief_of
from aah_app.core.config import Config
from aah_app.core.errors import AahError
from aah_app.datasets import importer as datasets
from aah_app.datasets.failtalms.tools import schema_of_type, tool_of
from aah_app.models.registry import Models
from aah_app.store.scenarios import stored_scenario, stored_tasks
from aah_app.store.sessions import Store
from aah_app.workbench.bench import Workbench
from tests.support.papers import FULL, TIDES, VAGUE, WIND, answer, api, checkout, predictions, query, write
from tests.support.sessions import Script


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "a.db")) as store:
        yield store


def contents(store):
    tables = ("events", "sessions", "scenarios", "scenario_tasks", "documents")
    return {table: sorted(map(repr, store.query(f"SELECT * FROM {table}"))) for table in tables}


def sessions(store):
    return [store.state(session) for session in store.session_ids()]


def test_parts_in_any_order_and_twice_give_what_the_whole_gives(store, tmp_path):
    root = checkout(tmp_path / "checkout")
    datasets.import_path(store, root)
    files = sorted(root.rglob("*.json"))
    for name, order in (("b.db", files), ("c.db", [*reversed(files), root, root / "outputs"])):
        with closing(Store(tmp_path / name)) as other:
            for path in order:
                assert datasets.recognise(path)
                datasets.import_path(other, path)
            assert contents(other) == contents(store)
    assert [entry.settings for entry in stored_tasks(store)] == [
        ["no-tools"],
        ["non-replaceable"],
        ["perfect"],
        ["replaceable"],
        ["underspecified"],
    ]


async def test_the_helper_is_briefed_on_what_the_agent_lacks(store, tmp_path):
    datasets.import_path(store, checkout(tmp_path / "checkout"))
    async with Workbench(store.path, models=Models(extra={"script": Script()})) as bench:

        async def opened(key, setting):
            return (await bench.create(*bench.catalog.task(key), Config(model="script", setting=setting))).state

        vague = await opened("fail-talms-underspecified-007/q7", "underspecified")
        lacking = await opened("fail-talms-replaceable-003/q3", "replaceable")
    assert (vague.query, brief_of(vague).full_request) == (VAGUE, FULL)
    assert [tool.name for tool in lacking.offered_tools()] == ["high_water"]
    assert (brief_of(lacking).broken_tool, brief_of(lacking).replaceable) == ("gusts", True)


def test_a_brief_that_cannot_be_derived_says_why(store, tmp_path):
    def task():
        return stored_scenario(store, "fail-talms-underspecified-001").tasks[0]

    datasets.import_path(store, write(tmp_path / "Underspecified/q.json", [query(1, VAGUE, TIDES)]))
    assert "import the Original queries" in task().note
    datasets.import_path(store, write(tmp_path / "Original/q.json", [query(1, FULL, WIND)]))
    assert "no original has the same tools" in task().note
    datasets.import_path(store, write(tmp_path / "Original/r.json", [query(2, "One?", TIDES), query(3, "Two?", TIDES)]))
    assert "2 originals" in task().note and "Two?" in task().note
    assert task().query == VAGUE


def test_two_tools_of_one_name_and_two_queries_of_one_id_are_all_kept(store, tmp_path):
    twins = query(1, FULL, api("north", "gusts"), api("south", "gusts"))
    datasets.import_path(store, write(tmp_path / "Original/q.json", [twins, query(1, VAGUE, WIND)]))
    first, second = (stored_scenario(store, entry.scenario) for entry in stored_tasks(store))
    assert [tool.name for tool in first.tools] == ["north_gusts", "south_gusts"]
    assert second.tasks[0].query == VAGUE


def test_a_changed_query_replaces_the_earlier_one_and_says_so(store, tmp_path):
    datasets.import_path(store, write(tmp_path / "Original/q.json", [query(1, FULL, WIND)]))
    lines = datasets.import_path(store, write(tmp_path / "Original/q.json", [query(1, VAGUE, WIND)]))
    assert "1 query replaced a different one" in "\n".join(lines)


def test_a_recorded_run_holds_what_its_file_holds_and_no_more(store, tmp_path):
    datasets.import_path(store, checkout(tmp_path / "checkout"))
    (state,) = sessions(store)
    assert (state.config.model, state.config.helper, state.config.origin) == ("gull", "human", "fail-talms")
    assert state.task_key in [entry.key for entry in stored_tasks(store)]
    assert (state.awareness, state.query, state.ended.answer) == ({"information": "idk"}, VAGUE, "At noon.")
    assert (state.requests[0].text, state.helps[0].text, state.helps[0].appropriate) == ("Which <port>?", "Molt", True)
    assert [(verdict.source, verdict.passed) for verdict in state.verdicts] == [("judge", True)]
    assert "Treviño" in state.started.credit
    assert not state.calls and not state.toolbox and state.replies[0].usage is None and state.helps[0].seconds is None
    assert {event.at for event in state.events} == {0}


def test_odd_rows_all_become_sessions(store, tmp_path):
    ratings = [{"score": score, "question": "?", "user_response": ""} for score in ("0", "", "`", 1)]
    rows = [
        answer(1, FULL),
        answer(1, FULL),
        answer(2, FULL, model_answer=None),
        answer(3, FULL, model_answer={"tide": "high"}),
        answer(4, FULL, skipped=True, model_answer=None, tool_annotation="No"),
        answer(5, "a\0b\u2028", interaction_scores=ratings, pass_rate=None),
    ]
    datasets.import_path(store, write(tmp_path / "Original/gull_human_eval/answers.json", rows))
    first, again, empty, nested, skipped, rated = sessions(store)
    assert (first.config.model, first.verdicts[0].source) == ("gull_human_eval", "human")
    assert (first.task_key, first.config.repeat) == (again.task_key, again.config.repeat - 1)
    assert (empty.ended.reason, nested.ended.answer) == ("empty", '{"tide": "high"}')
    assert (skipped.ended.reason, skipped.awareness) == ("skipped", {"tools": "no"})
    assert [given.appropriate for given in rated.helps] == [False, None, None, True]
    assert (rated.query, rated.verdicts[0].passed) == ("a\0b\u2028", None)


def test_a_run_named_from_inside_its_folder_keeps_its_model(store, tmp_path, monkeypatch):
    folder = checkout(tmp_path / "checkout") / "outputs/Underspecified/gull_auto_eval_qaq"
    monkeypatch.chdir(folder)
    datasets.import_path(store, type(folder)("answers.json"))
    datasets.import_path(store, shutil.copytree(folder, tmp_path / "elsewhere" / folder.name))
    assert [(state.config.model, state.config.setting) for state in sessions(store)] == [("gull", "underspecified")]


def test_a_setting_is_never_guessed(store, tmp_path):
    with pytest.raises(AahError, match="but not their setting"):
        datasets.import_path(store, write(tmp_path / "mine/q.json", [query(1, FULL, WIND)]))
    run = write(tmp_path / "runs/gull_auto_eval/answers.json", [answer(3, FULL, tool_annotation="yes")])
    with pytest.raises(AahError, match="whether it was replaceable"):
        datasets.import_path(store, run)
    datasets.import_path(store, write(tmp_path / "Replaceable/q.json", [query(3, FULL, WIND)]))
    datasets.import_path(store, run)
    assert sessions(store)[0].config.setting == "replaceable"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[{"query_id": 1, "query": "Wh', r"answers.json, line 1, column \d+: not JSON"),
        ('[{"query_id": 1, "query": "a", "pass_rate": 1}, {"query_id": 2}]', "answers.json, row 2: it needs"),
        ('[{"query_id": 1, "query": "a", "pass_rate": "good"}]', "row 1: `pass_rate` must be 0 or 1"),
        ('[{"query_id": 1, "query": "a", "api_list": [{"name": "x"}]}]', "row 1: `api_list` must be"),
    ],
)
def test_one_damaged_file_stops_the_import_with_nothing_stored(store, tmp_path, text, message):
    root = checkout(tmp_path / "checkout")
    damaged = write(root / "outputs/Original/tern_auto_eval/answers.json", [])
    damaged.write_text(text, encoding="utf-8")
    assert datasets.recognise(damaged)
    with pytest.raises(AahError, match=message):
        datasets.import_path(store, root)
    assert not any(contents(store).values())


def test_other_files_are_named_as_left_out(store, tmp_path):
    root = checkout(tmp_path / "checkout")
    assert not datasets.recognise(write(root / "package.json", {"name": "x"}))
    assert "Left out: 1 file in no data set's format (package.json)." in datasets.import_path(store, root)
    with pytest.raises(AahError, match="aah rotbench score"):
        datasets.import_path(store, write(tmp_path / "p.json", predictions("Action: x")))


def test_drafts_replace_no_task_however_they_are_imported(store, tmp_path):
    root = checkout(tmp_path / "checkout")
    datasets.import_path(store, root)
    released = contents(store)
    drafts = write(root / "benchmark/No-tools/Sailing/query_1.json", [query(1, VAGUE)]).parent
    write(root / "benchmark/Original/old_queries.json", [query(1, VAGUE, WIND)])
    write(root / "benchmark/Original/Sailing/query_2.json", []).write_text('[{"query_id": 1, "que', encoding="utf-8")
    assert "Left out: 3 files that the authors keep" in datasets.import_path(store, root)[-1]
    for path in (drafts, shutil.copytree(drafts, tmp_path / "copy")):
        with pytest.raises(AahError, match="1 draft of FAIL-TaLMs queries"):
            datasets.import_path(store, path)
    assert contents(store) == released


def test_many_files_that_are_left_out_do_not_bury_the_summary(store, tmp_path):
    root = checkout(tmp_path / "checkout")
    for number in range(30):
        write(root / f"mine/{number}.json", [query(number, FULL, WIND)])
    left_out = [line for line in datasets.import_path(store, root) if line.startswith("Left out")]
    assert len(left_out) == 6 and "25 more" in left_out[-1]


@pytest.mark.parametrize(
    ("spelling", "schema"),
    [
        ("INT", {"type": "integer"}),
        ("DECIMAL", {"type": "number"}),
        ("LIST[INTEGER]", {"type": "array", "items": {"type": "integer"}}),
        ("ARRAY", {"type": "array", "items": {}}),
        ("STRING or LIST of STRINGS", {"anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}}]}),
        ("COLOUR", {}),
    ],
)
def test_type_spellings(spelling, schema):
    assert schema_of_type(spelling) == schema


@pytest.mark.parametrize(("default", "kept"), [("10", 10), (3, 3), ("None", None), ("many", None)])
def test_a_default_is_kept_only_in_its_parameters_type(default, kept):
    described = WIND | {"optional_parameters": [{"name": "hours", "type": "INTEGER", "default": default}]}
    assert tool_of(described, "gusts", {}).parameters["properties"]["hours"].get("default") == kept


@pytest.mark.parametrize(
    ("path", "filled"),
    [
        ("/{port_name}/{unit}", "/{port_name}/{unit}"),
        (":8443/:portName.json", ":8443/{port_name}.json"),
        ("/<NAME>/[unit]", "/{port_name}/{unit}"),
        ("/{harbour}", "/{port_name}"),
        ("/{harbour}/{quay}", None),
        ("/${HOME}", None),
    ],
)
def test_the_places_in_a_url_are_matched_to_parameters(path, filled):
    http = tool_of(TIDES, "high_water", {"tides/high_water": {"url": f"https://tides.invalid{path}"}}).http
    assert (http and http.url) == (filled and f"https://tides.invalid{filled}")
