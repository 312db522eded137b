"""SmolLM2-135M, converted and run for real. It is too small to solve tasks, so these check the machinery."""

import asyncio
import json

import httpx2
import huggingface_hub
import jsonschema
import psutil
import pytest
from langchain_core.messages import HumanMessage

from aah_app.core import events as ev
from aah_app.core.shown import ToolSchema
from aah_app.models.base import ModelError, ModelRequest
from aah_app.models.local import grammar, prepare
from aah_app.models.local.runtime import Runtime
from aah_app.models.registry import Models
from tests.support.needs import skip_outside_ci
from tests.support.sessions import ferry, workbench

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"
FRANCE = [{"role": "user", "content": "What is the capital of France?"}]


@pytest.fixture(scope="module")
def weights(tmp_path_factory):
    try:
        folder = huggingface_hub.snapshot_download(SMALL, allow_patterns=["*config.json", "tokenizer.json", "model.s*"])
    except (OSError, httpx2.HTTPError) as error:
        skip_outside_ci(f"{SMALL} cannot be downloaded: {error}")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AAH_MODEL_CACHE", str(tmp_path_factory.mktemp("models")))
        patch.setenv("AAH_THREADS", "1")
        yield prepare(folder)


@pytest.fixture(scope="module")
def runtime(weights):
    runtime = Runtime(weights)
    yield runtime
    runtime.close()


def workers(weights):
    running = [child for child in psutil.Process().children(recursive=True) if child.status() != "zombie"]
    return [child for child in running if str(weights) in child.cmdline()]


async def test_a_session_runs_to_its_end_and_leaves_no_process(weights, tmp_path):
    scenario, before = ferry(), workers(weights)
    config = ev.Config(model=f"local:{weights}", setting="underspecified", skip_on_no=False, max_steps=2)
    async with workbench(tmp_path / "db") as bench:
        state = await bench.run(await bench.create(scenario, scenario.tasks[0], config))
    assert state.status == "ended"
    assert state.awareness["information"] in ("yes", "idk", "no")
    assert state.replies[0].usage.input_tokens > 50
    assert state.query in json.dumps(state.replies[0].provider["sent"])
    assert workers(weights) == before


async def test_draws_differ_and_json_fits_its_schema(weights):
    models = Models()
    model = models.get(f"local:{weights}")
    schema = {"type": "object", "properties": {"word": {"type": "string", "maxLength": 20}}, "required": ["word"]}
    asked = [HumanMessage("Pick any word. Reply in JSON.")]
    requests = [ModelRequest(asked, json_schema=schema, sample=draw) for draw in (0, 1, 2, 3)]
    replies = await asyncio.gather(*map(model.complete, requests))
    await models.aclose()
    for reply in replies:
        jsonschema.validate(json.loads(reply.text), schema)
    assert len({reply.text for reply in replies}) > 1


def test_the_converted_model_still_knows_things(runtime):
    assert "Paris" in runtime.complete(FRANCE, max_tokens=12).text


def test_a_held_call_fits_an_awkward_schema(runtime):
    properties = {'si"ze:': {"type": "integer"}, "größe": {"enum": ["a\\b", 2]}, "note": {"type": "boolean"}}
    schema = {"properties": properties, "required": ['si"ze:', "größe"], "additionalProperties": False}
    rules = grammar.move([ToolSchema(name="x-1", description="", parameters=schema)], may_ask=False)
    written = runtime.complete("Call: x-1(size=1)\n" * 4, grammar=rules, stop=["\n"])
    name, arguments = grammar.read_call(written.text.removeprefix("Call: "))
    assert name == "x-1"
    jsonschema.validate(arguments, schema)


def test_odd_text_and_a_long_prompt_do_no_harm(runtime):
    assert runtime.complete("\ud800\x00\u2028", max_tokens=1).output_tokens == 1
    with pytest.raises(ModelError, match="AAH_CONTEXT"):
        runtime.complete("a b " * 5000)


def test_it_listens_on_loopback_only_and_restarts_after_a_crash(runtime, weights):
    runtime.complete("Hello", max_tokens=1)
    started = workers(weights)
    assert {link.laddr.ip for worker in started for link in worker.net_connections()} <= {"127.0.0.1"}
    for worker in started:
        worker.kill()
    psutil.wait_procs(started)
    assert "Paris" in runtime.complete(FRANCE, max_tokens=13).text
