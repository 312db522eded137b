"""What the model did counts against the model, and what the server did never does."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from langchain_core.messages import HumanMessage
from typer.testing import CliRunner

from aah_app.cli import doctor
from aah_app.core.config import Config
from aah_app.core.scenario import Scenario
from aah_app.models.base import ModelError, ModelRequest
from aah_app.scoring.outcome import outcome_of
from aah_app.scoring.phases import repair_results, session_phases
from tests.support.providers import APIS, Provider, Say, Status
from tests.support.providers_dialects import BAD_CALL_REPORTS, Gemini, groq_report
from tests.support.sessions import ferry, ferry_data, workbench

pytestmark = pytest.mark.slow

streamed_or_not = pytest.mark.parametrize("origin", ["batch", "live"])
PIER = ("find_pier", {"island": "Skarra"})
CALL = '{"name": "find_pier", "arguments": {"island": "Skarra"}}'
BROKEN = '{"island": "Ska'
ANSWER = "It leaves from P-14."


@pytest.mark.parametrize("server_kind", BAD_CALL_REPORTS)
async def test_a_model_scores_the_same_behind_every_server(server_kind, tmp_path):
    """Eight first draws of twenty are malformed, and the model then gives up. A second draw would be right."""
    draws = iter([BAD_CALL_REPORTS[server_kind]("find_pier", BROKEN), Say(calls=[PIER])] * 8)

    def model(request):
        if (last := request.body["messages"][-1])["role"] == "tool":
            return ANSWER if "P-14" in last["content"] else "I give up."
        return next(draws, Say(calls=[PIER]))

    with Provider("compatible", then=model) as server:
        config = Config(model=server.spec, awareness=False, origin="batch")
        async with workbench(tmp_path / "s.db") as bench:
            states = [await bench.run(await bench.create(ferry(), ferry().tasks[0], config)) for _ in range(20)]
    passes = [outcome_of(state).passed for state in states]
    assert (passes.count(True), passes.count(False), len(server.requests), server.rejected) == (12, 8, 40, [])
    assert sum(session_phases(state).content_filling for state in states) == 12


@streamed_or_not
@pytest.mark.parametrize(
    ("server_kind", "name", "raw"),
    [("groq", "find_pier", BROKEN), ("vllm", "find_pier", BROKEN), ("ollama", "", BROKEN), ("gemini", "", "")],
)
async def test_a_reported_call_is_logged_as_far_as_the_server_gives_it(server_kind, name, raw, origin, session):
    with Provider(
        "compatible", BAD_CALL_REPORTS[server_kind]("find_pier", BROKEN), Say(calls=[PIER]), ANSWER
    ) as server:
        state = await session(server, origin=origin)
    bad, good = state.calls.values()
    assert (bad.call.name, bad.call.arguments, bad.reply.text) == (name, None, "") and raw in bad.call.raw
    assert (bad.result.status, good.result.status) == ("invalid", "ok") and outcome_of(state).passed


@pytest.mark.parametrize(
    "reply",
    [
        groq_report(CALL, "tool call validation failed: attempted to call tool 'find_pier' which was not in request"),
        groq_report("", "tool call validation failed: attempted to call tool 'find_pier' which was not in request"),
        Say(f"<tool_call>{CALL}</tool_call>"),
        Say(CALL),
    ],
)
async def test_a_true_name_that_noise_had_hidden_is_counted_as_a_repair(reply, session):
    data = ferry_data()
    data["tasks"][0]["tools"] = ["find_pier"]
    with Provider("compatible", reply, "I give up.") as server:
        state = await session(server, Scenario.model_validate(data), noise="medium", noise_target="tools")
    [record] = state.calls.values()
    assert "find_pier" not in server.requests[0].tools
    assert (record.call.name, record.result.status, repair_results(state).get("repaired_name")) == (
        "find_pier",
        "unknown_tool",
        True,
    )


@pytest.mark.parametrize(
    ("written", "message", "arguments"),
    [
        ('<function=find_pier{"island": "Skarra"}</function>', "Failed to call a function.", None),
        (CALL, "Failed to call a function.", None),
        (CALL.replace('"Skarra"', "7"), "parameters for tool find_pier did not match schema", {"island": 7}),
    ],
)
async def test_a_call_that_the_server_refused_is_not_mended_and_run(written, message, arguments, session):
    with Provider("compatible", groq_report(written, message), "I give up.") as server:
        [record] = (await session(server)).calls.values()
    assert (record.call.name, record.call.arguments, record.result.status) == ("find_pier", arguments, "invalid")


async def test_gemini_takes_back_the_call_that_it_never_signed(tmp_path):
    with Gemini(BAD_CALL_REPORTS["gemini"]("", ""), Say(calls=[PIER]), ANSWER) as server:
        async with workbench(tmp_path / "s.db") as bench:
            config = Config(model=server.spec, awareness=False)
            state = await bench.run(await bench.create(ferry(), ferry().tasks[0], config))
    assert outcome_of(state).passed and "signed-2" in server.requests[-1].text


@pytest.mark.parametrize(
    "text",
    [
        CALL,
        f"```json\n{CALL}\n```",
        f"[{CALL}, {CALL}]",
        f"I will look up P-14.\n{CALL}\nOne moment.",
        "Here is the call: " + CALL.replace("arguments", "parameters"),
        json.dumps({"tool_calls": [{"type": "function", "function": {"name": "find_pier", "arguments": "{}"}}]}),
        f"<think>P-14, maybe.</think>Let me see. <tool_call>\n{CALL}\n</tool_call>",
        f"<tool_call>{CALL}",
        f"[TOOL_CALLS][{CALL}]",
        '[TOOL_CALLS]find_pier[ARGS]{"island": "Skarra"}',
        f"<|python_tag|>{CALL}",
        '<function=find_pier>{"island": "Skarra"}</function>',
        "<tool_call>\n<function=find_pier>\n<parameter=island>\nSkarra\n</parameter>\n</function>\n</tool_call>",
        "<tool_call>find_pier\n<arg_key>island</arg_key><arg_value>Skarra</arg_value></tool_call>",
        "<|tool_calls_section_begin|><|tool_call_begin|>functions.find_pier:0<|tool_call_argument_begin|>{}",
        '[find_pier(island="Skarra")]',
    ],
)
async def test_a_call_that_the_server_left_as_text_is_no_answer_and_is_unscored(text, session):
    with Provider("compatible", text) as server:
        state = await session(server)
    assert state.status == "error" and "--tool-call-parser" in state.error and outcome_of(state).passed is None
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    "text",
    [
        '{"pier": "P-14"}',
        '{"name": "Skarra", "pier": "P-14"}',
        '```json\n{"name": "P-14", "parameters": {"length": 80}}\n```',
        '{"name": "find_pier", "arguments": {"island": "Skarra"}, "result": "P-14"}',
        f"It is P-14. I found that with {CALL}",
        f"It is P-14. My call was:\n```json\n{CALL}\n```",
        f"It is P-14, from <tool_call>{CALL}</tool_call>.",
        'It is P-14. You could send {"name": "sea_forecast", "arguments": {}} for the waves.',
        "It is P-14. Calls go between <tool_call> and </tool_call> tags, as in `<tool_call>{...}</tool_call>`.",
        'find_pier(island="Skarra") gave P-14 (the north pier)',
    ],
)
async def test_an_answer_may_be_json_or_quote_a_call(text, session):
    with Provider("compatible", Say(calls=[PIER]), text) as server:
        state = await session(server)
    assert state.ended.answer == text and outcome_of(state).passed


async def test_a_call_as_text_is_the_models_own_fault_where_it_was_cut_off_or_had_no_tools(session):
    with Provider("compatible", Say(f"<tool_call>{CALL[:40]}", stop="length"), "No.") as server:
        assert [record.result.status for record in (await session(server)).calls.values()] == ["not_run"]
    with Provider("compatible", f"<tool_call>{CALL}</tool_call>", "No.") as server:
        state = await session(server, setting="no-tools")
    assert [record.result.status for record in state.calls.values()] == ["unknown_tool"]


@streamed_or_not
@pytest.mark.parametrize("reason", ["insufficient_system_resource", "aborted", "abort", "error"])
async def test_an_abort_is_asked_for_again_and_never_scored(reason, origin, session):
    with Provider("compatible", Say("It leaves fr", stop=reason), ANSWER) as server:
        assert [reply.text for reply in (await session(server, origin=origin)).replies] == [ANSWER]
    with Provider("compatible", then=Say("It leaves fr", stop=reason)) as server:
        state = await session(server, origin=origin)
    assert "gave up part way" in state.error and outcome_of(state).passed is None


@streamed_or_not
@pytest.mark.parametrize(
    ("api", "reply", "cause"),
    [
        ("compatible", Say("It leaves fr", stop="content_filter"), "content filter"),
        ("openai", Say("It leaves fr", stop="content_filter"), "content filter"),
        ("compatible", Status(400, body=b'{"error": {"code": "content_filter", "message": "No."}}'), "content filter"),
        ("anthropic", Say("It leaves fr", stop="model_context_window_exceeded"), "context window"),
    ],
)
async def test_a_reply_that_the_server_stopped_has_its_true_cause(api, reply, cause, origin, session):
    with Provider(api, then=reply) as server:
        state = await session(server, origin=origin)
    assert cause in state.error and "sampling" not in state.error and outcome_of(state).passed is None
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("message", "headers"),
    [
        ("Rate limit reached. Please try again in 9m59.56s.", {}),
        ("Please retry after 600 seconds.", {}),
        ("Quota exceeded. 'retryDelay': '600s'", {}),
        ("", {"retry-after-ms": 600_000}),
        ("", {"x-ratelimit-reset-tokens": "10m0s"}),
        ("", {"RateLimit-Reset": 600, "x-ratelimit-reset-requests": "9h", "x-ratelimit-remaining-requests": 5}),
        ("", {"X-RateLimit-Reset": lambda moment: int(moment.timestamp() * 1000)}),
        ("", {"X-RateLimit-Reset": lambda moment: int(moment.timestamp())}),
        ("", {"anthropic-ratelimit-tokens-reset": lambda moment: moment.strftime("%Y-%m-%dT%H:%M:%SZ")}),
    ],
)
async def test_a_wait_is_understood_however_it_is_stated(message, headers, model_on):
    moment = datetime.now(UTC) + timedelta(minutes=10)
    limit = Status(429, message, {name: value(moment) if callable(value) else value for name, value in headers.items()})
    with Provider("compatible", limit) as server, pytest.raises(ModelError, match="pause of 10 minutes"):
        await model_on(server).complete(ModelRequest([HumanMessage("Hello")]))


@pytest.mark.parametrize("api", APIS)
async def test_a_schema_with_a_choice_at_its_top_is_offered_and_still_enforced(api, session):
    data, text = ferry_data(), {"type": "string"}
    data["tools"][0]["parameters"] = {
        "type": "object",
        "properties": {"island": text, "span": {"type": "array", "items": [text, text]}},
        "oneOf": [{"required": ["island"]}, {"properties": {"code": text}, "required": ["code"]}],
        "$schema": "http://json-schema.org/draft-07/schema#",
    }
    with Provider(api, Say(calls=[("find_pier", {})]), Say(calls=[PIER]), ANSWER) as server:
        state = await session(server, Scenario.model_validate(data))
    assert [record.result.status for record in state.calls.values()] == ["invalid", "ok"]
    if api != "compatible":
        tool = server.requests[0].body["tools"][0]
        schema = tool.get("input_schema") or tool["parameters"]
        assert (set(schema["properties"]), schema["required"]) == ({"island", "span", "code"}, [])
        assert "oneOf" in schema["description"]


@pytest.mark.parametrize(("port", "warned"), [(11434, True), (8000, False)])
def test_doctor_warns_that_ollama_cuts_a_long_prompt(port, warned):
    result = CliRunner().invoke(doctor.app, [f"compatible:qwen3@http://localhost:{port}/v1"])  # it sends nothing
    assert result.exit_code == 0 and ("OLLAMA_CONTEXT_LENGTH" in result.output) == warned


@pytest.mark.parametrize(("with_the_tool", "blamed"), [(10, True), (90, False)])
def test_doctor_finds_a_server_that_drops_the_tools(with_the_tool, blamed):
    with Provider("compatible", Say("Ding", stop="length", tokens=(with_the_tool, 2)), "Ding.") as server:
        output = CliRunner().invoke(doctor.app, [server.spec, "--live"]).output
    assert "called no tool" in output and ("drops tools" in output) == blamed
