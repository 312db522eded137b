import json
import re

import pytest
from langchain_core.messages import AIMessage, ToolMessage

from aah_app.core.errors import AahError
from aah_app.datasets.rotbench.cases import read_cases
from aah_app.models import registry
from aah_app.models.base import ModelError
from tests.support.cli import aah, aah_json
from tests.support.papers import call, case, tool, tools, write
from tests.support.providers import APIS, Provider, Say
from tests.support.sessions import Script, calls

MOLT = call("tide_table", port="Molt")
EARLIER = [
    ("assistant", call("ask_to_user", question="Which port?")),
    ("user", "Molt"),
    ("assistant", call("tide_table", day="Monday")),
    ("function", "tide_table() lacks the argument 'port'"),
]


@pytest.fixture
def run(monkeypatch):
    """Runs `aah rotbench run` on a scripted model, which it returns beside the result."""
    real = registry.Models

    def run(cases, replies, *options):
        script = Script(*replies)
        monkeypatch.setattr(registry, "Models", lambda: real(extra={"script": script}))
        run.requests = script.requests
        return aah_json("rotbench", "run", cases, "--model", "script", "--concurrency", 1, *options)

    return run


def numbered(tmp_path, count):
    return write(tmp_path / "clean.json", [case(MOLT, request=f"Request {n}") for n in range(count)])


def test_the_text_format_sends_the_cases_own_messages_and_never_the_gold(run, tmp_path):
    row = case(MOLT, earlier=EARLIER)
    result = run(write(tmp_path / "clean.json", [row]), [MOLT])
    (request,) = run.requests
    assert [message.type for message in request.messages] == ["system", "human", "ai", "human", "ai", "human"]
    assert request.messages[0].text == row["conversations"][0]["value"]
    assert request.messages[-1].text == f"Observation: {EARLIER[-1][1]}"
    assert not request.tools
    assert [(row["turn"], row["level"], row["content_filling"]) for row in result["by_level"]] == [
        ("third", "clean", 1)
    ]


def test_native_tools_get_legal_unique_names_and_are_scored_in_the_cases_own(run, tmp_path):
    listed = [tool("a.b", "code:"), tool("a_b", "x"), tool("twin", "x"), tool("twin", "y"), *tools()]
    golds = [call("a.b", **{"code:": "1"}), call("a_b", x="1"), call("twin", y="1")]
    cases = write(tmp_path / "clean.json", [case(gold, listed=listed) for gold in golds])
    replies = [calls(("a_b_2", {"code_": "1"})), calls(("a_b", {"x": "1"})), calls(("twin_2", {"y": "1"}))]
    assert run(cases, replies, "--native", "--rules", "released")["content_filling"] == 1
    offered = run.requests[0].tools
    assert len({each.name for each in offered}) == len(listed)
    assert all(
        re.fullmatch(r"[\w-]+", name) for each in offered for name in [each.name, *each.parameters["properties"]]
    )


def test_native_history_pairs_each_call_with_its_result(run, tmp_path):
    run(write(tmp_path / "clean.json", [case(MOLT, earlier=EARLIER)]), ["Noon."], "--native")
    _, _, asked, answered, tried, failed = run.requests[0].messages
    for made, result in ((asked, answered), (tried, failed)):
        assert isinstance(result, ToolMessage) and result.tool_call_id == made.tool_calls[0]["id"]
    assert (tried.tool_calls[0]["args"], answered.text) == ({"day": "Monday"}, "Molt")


@pytest.mark.parametrize("api", APIS)
def test_each_provider_accepts_both_forms_of_an_awkward_case(api, tmp_path, monkeypatch):
    listed = [tool("twin", "code:"), tool("twin", "code:"), *tools()]
    earlier = [*EARLIER[:2], ("assistant", call("not listed", x="1")), ("function", "")]
    gold = call("twin", **{"code:": "1"})
    cases = write(tmp_path / "clean.json", [case(gold, listed=listed, earlier=earlier)])
    with Provider(api, gold, Say(calls=[("twin", {"code_": "1"})])) as server:
        for form in ("--text", "--native"):
            assert aah_json("rotbench", "run", cases, "--model", server.use(monkeypatch), form)["content_filling"] == 1
    assert not server.rejected


def test_natively_text_is_no_call_and_broken_arguments_select_the_tool(run, tmp_path):
    broken = AIMessage("", invalid_tool_calls=[{"name": "tide_table", "args": '{"port', "id": "1"}])
    result = run(numbered(tmp_path, 2), [MOLT, broken], "--native")
    assert (result["no_call"], result["tool_selection"], result["parameter_identification"]) == (1, 0.5, 0)


def test_an_error_stands_beside_the_rates_and_the_same_command_retries_only_that_case(run, tmp_path):
    cases, out = numbered(tmp_path, 3), tmp_path / "p.jsonl"
    with pytest.raises(AahError, match=r"no reply to 1 case.*timed out"):
        run(cases, [MOLT, ModelError("It timed out."), MOLT], "--out", out)
    partial = aah_json("rotbench", "score", cases, out)
    assert (partial["n"], partial["scored"], partial["errors"], partial["tool_selection"]) == (3, 2, 1, 1)
    result = run(cases, ["No idea."], "--out", out)
    assert [request.messages[1].text for request in run.requests] == ["Request 1"]
    assert (result["errors"], result["tool_selection"]) == (0, 2 / 3)
    assert aah_json("rotbench", "score", cases, out)["tool_selection"] == 2 / 3
    assert run(cases, [], "--out", out)["tool_selection"] == 2 / 3
    assert run(cases, [MOLT] * 3, "--out", out, "--fresh")["tool_selection"] == 1


def test_a_stopped_run_resumes_even_after_a_torn_line(run, tmp_path):
    async def interrupt(_):
        raise KeyboardInterrupt

    cases = numbered(tmp_path, 3)
    with pytest.raises(AssertionError, match="The same command resumes"):
        run(cases, [MOLT, interrupt])
    (journal,) = (tmp_path / "home").rglob(".journal")
    journal.write_bytes(journal.read_bytes() + b'{"format": 1, "ke')
    assert run(cases, [MOLT, MOLT])["content_filling"] == 1
    assert run(cases, ["", "", ""])["content_filling"] == 0


def test_replies_in_the_other_format_are_not_reused(run, tmp_path):
    cases = numbered(tmp_path, 1)
    run(cases, [MOLT], "--out", "p.json")
    assert run(cases, ["Noon."], "--out", "p.json", "--native")["tool_selection"] == 0


def test_a_model_out_of_reach_stops_the_run_early(run, tmp_path):
    with pytest.raises(AahError, match=r"no reply to 30 cases.*10 failures in a row.*No key"):
        run(numbered(tmp_path, 30), [ModelError("No key.")] * 30)
    assert len(run.requests) == 10


def test_a_folder_runs_by_level_with_a_limit_and_one_file_of_predictions_for_each(run, tmp_path):
    write(tmp_path / "data/First_Turn/clean.json", [case(MOLT)] * 3)
    write(tmp_path / "data/First_Turn/heavy.json", [case(call("harbour_clock", port="Molt"))] * 3)
    write(tmp_path / "data/First_Turn/slight.json", [case(call("tide", port="Molt"), listed=tools("tide"))] * 3)
    write(tmp_path / "data/package.json", {"name": "something else"})
    result = run(tmp_path / "data", [MOLT] * 6, "--limit", 2, "--out", "out")
    levels = [(row["level"], row["n"], row["tool_selection"], row["repaired_names"]) for row in result["by_level"]]
    assert levels == [("clean", 2, 1, 0), ("slight", 2, 0, 2), ("heavy", 2, 0, 0)]
    assert len(json.loads((tmp_path / "out/first_turn_slight.json").read_text(encoding="utf-8"))) == 2
    assert aah_json("rotbench", "score", "data", "out", "--limit", 2)["by_level"] == result["by_level"]
    assert aah_json("rotbench", "score", "data", "out", "--limit", 1)["n"] == 3


def test_imported_cases_run_by_name(run, tmp_path):
    write(tmp_path / "data/clean.json", [case(MOLT)])
    write(tmp_path / "data/slight.json", [case(call("tide", port="Molt"), listed=tools("tide"))])
    assert "2 cases in 2 files (2 new)" in aah("import", tmp_path / "data").stdout
    assert "(0 new)" in aah("import", tmp_path / "data").stdout
    assert run("first-turn/slight", [MOLT])["repaired_names"] == 1
    assert run("all", [MOLT] * 2)["n"] == 2
    with pytest.raises(AahError, match="Imported: all, first-turn/clean, first-turn/slight"):
        run("third-turn", [])


def test_predictions_never_overwrite_cases(run, tmp_path):
    cases = numbered(tmp_path, 1)
    with pytest.raises(AahError, match="would overwrite"):
        run(cases, [MOLT], "--out", cases)


def test_fresh_cases_follow_the_seed_and_change_what_the_task_needs(tmp_path):
    clean = write(tmp_path / "clean.json", [case(MOLT, earlier=EARLIER)])
    for folder, seed in (("a", 1), ("b", 1), ("c", 2)):
        aah("rotbench", "noise", clean, "--seed", seed, "--out", folder)
    a, b, c = ([read_cases(path).cases for path in sorted((tmp_path / name).rglob("*.json"))] for name in "abc")
    assert a == b
    assert [each.system for file in a for each in file] != [each.system for file in c for each in file]
    assert {file[0].level: len(file) for file in a} == {"slight": 2, "medium": 2, "heavy": 2, "union": 1}
    for noisy in (each for file in a for each in file):
        (gold,), shown = noisy.gold, noisy.tools[0]
        assert (gold.name, gold.arguments) != ("tide_table", {"port": "Molt"})
        assert gold.name == shown["name"] and set(gold.arguments) == set(shown["parameters"]["required"])
        port = next(name for name, value in gold.arguments.items() if value == "Molt")
        assert f"Action: {gold.name}\n" in noisy.history[3].text
        assert noisy.history[4].text == f"{gold.name}() lacks the argument '{port}'"
        assert noisy.true_names == [each["name"] for each in tools()]


def test_fresh_noise_refuses_noisy_cases(tmp_path):
    with pytest.raises(AahError, match="needs clean ones"):
        aah("rotbench", "noise", write(tmp_path / "heavy.json", [case(MOLT)]), "--seed", 1, "--out", "new")
