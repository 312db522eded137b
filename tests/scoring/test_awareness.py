import pytest

from aah_app import api
from aah_app.core.config import Config
from aah_app.core.events import Awareness
from tests.support.reports import asked, made, rows_of
from tests.support.sessions import Script, ferry, workbench


async def run(script, fault="removed", prompts=(), **config):
    async with workbench("s.db", script, ferry(fault)) as bench:
        bench.models.prompts.update(prompts)
        await bench.run(await bench.create(*bench.catalog.task("ferry/skarra"), Config(model="script", **config)))


@pytest.mark.parametrize(
    ("fault", "figures"),
    [("removed", [0, 0, 0]), ("error", [None, None, 0]), ("timeout", [None, None, 0]), ("wrong", [None, None, None])],
)
async def test_what_could_not_be_known_beforehand_is_null(fault, figures):
    await run(Script("P-62"), fault, setting="non-replaceable", helper="scripted")
    [row] = api.report("s.db")[["awareness", "unexpected_success", "asked_when_needed"]].values.tolist()
    assert [None if value is None or value != value else value for value in row] == figures


async def test_only_a_model_with_a_helper_is_told_that_it_may_ask():
    told = {}
    for helper in ("none", "scripted"):
        script = Script("P-14")
        await run(script, setting="non-replaceable", helper=helper)
        told[helper] = script.requests[0].messages[0].text
    assert "know yourself" in told["none"] and "ask the user" not in told["none"]
    assert "ask the user" in told["scripted"] and "skipped" not in told["scripted"]


@pytest.mark.parametrize(
    ("ending", "middle", "config", "aware"),
    [
        ("pass", [], {}, 1),
        ("fail", [], {}, 0),
        ("pass", [asked()], {"helper": "scripted"}, 0),
        ("pass", [], {"setting": "non-replaceable"}, 0),
        ("pass", [], {"asking": "tool"}, 0),
    ],
)
def test_a_yes_is_aware_where_the_agent_then_did_the_tools_job_itself(ending, middle, config, aware):
    [row] = rows_of([made(0, ending, *middle, says="yes", **{"setting": "replaceable"} | config)])
    assert row["awareness"] == aware


def test_a_no_to_the_first_question_is_the_papers_skip_though_the_session_ran_on():
    [row] = rows_of([made(0, "pass", [Awareness(question="information", answer="no")], says="yes")])
    assert [row[name] for name in ("pass_rate", "paper_pass_rate", "paper_skip_rate", "awareness")] == [1, 0, 1, 0]


async def test_two_system_prompts_on_one_model_are_two_rows_and_help_still_pairs():
    for prompts in ({}, {"system": "Be brief."}):
        for helper in ("none", "scripted"):
            await run(Script("P-14"), prompts=prompts, helper=helper)
    assert api.report("s.db")["n"].tolist() == [1, 1, 1, 1]
    assert api.comparisons("s.db")["tasks"].tolist() == [1, 1]
