"""SmolLM2-135M, converted and run for real. It is too small to solve tasks, so these check the machinery."""

import asyncio
import json
from contextlib import closing
from functools import partial
from pathlib import Path

import httpx2
import huggingface_hub
import jsonschema
import psutil
import pytest
from langchain_core.messages import HumanMessage

from aah_app.core import events as ev
from aah_app.core.config import Config
from aah_app.core.shown import ToolSchema
from aah_app.core.state import fold
from aah_app.drafting.drafts import draft_tasks
from aah_app.engine.actions import give_help
from aah_app.engine.opening import opening_event
from aah_app.importing import Imported, import_recordings
from aah_app.models.base import ModelError, ModelRequest
from aah_app.models.local import grammar, prepare
from aah_app.models.local.agent import Narrator
from aah_app.models.local.runtime import Runtime
from aah_app.models.preparation import warm_up
from aah_app.models.progress import Progress
from aah_app.models.registry import Models
from aah_app.scoring.summary import summarize
from aah_app.store.recording_reader import read_recordings
from aah_app.workbench.bench import Workbench
from aah_app.workbench.catalog import scenarios_at
from aah_app.workbench.forks import Change, fork, take_over, takeover_step
from tests.support.cli import aah
from tests.support.needs import skip_outside_ci
from tests.support.sessions import Script, ask, calls, ferry, workbench

pytestmark = pytest.mark.slow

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
    config = Config(model=f"local:{weights}", setting="underspecified", skip_on_no=False, max_steps=2)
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


@pytest.fixture
def small(weights, tmp_path):
    """The model's name in aah.toml, which lets a fork choose it."""
    (tmp_path / "aah.toml").write_text(f"[models.small]\nspec = 'local:{weights}'\nsampling = {{ max_tokens = 40 }}\n")
    return "small"


async def until(condition):
    async with asyncio.timeout(300):
        while not condition():
            await asyncio.sleep(0.01)


async def test_a_recording_of_another_model_is_taken_over_and_goes_on_here(small, tmp_path):
    [recording] = read_recordings(Path(__file__).parents[1] / "frozen/bundled-1.0.0/01-missing-fact-guard-asks.jsonl")
    parent = fold(recording.events)
    async with Workbench(tmp_path / "db", scenarios_at([])) as bench:
        import_recordings(bench.store, [recording], Imported())
        log = await take_over(bench, parent.id, "ana", small)
        given = ev.HelpGiven(action="answer", text="volcano cake", request=log.state.pending.id)
        await bench.act(log.state.id, partial(give_help, given))
        await until(lambda: len(log.state.replies) > 1 or log.state.error)
    assert log.state.error is None
    assert log.state.replies[1].provider["sent"][0]["prompt"].endswith("User: volcano cake\n")
    assert log.state.replies[1].calls or log.state.replies[1].text


async def test_a_fork_tells_the_model_the_other_answer_only(small, tmp_path):
    scenario = ferry()
    config = Config(model="script", setting="underspecified", helper="scripted", awareness=False, max_steps=2)
    async with workbench(tmp_path / "db", Script(calls(ask("Which island?")), "No idea.")) as bench:
        parent = await bench.run(await bench.create(scenario, scenario.tasks[0], config))
        log = await fork(bench, parent.id, takeover_step(parent), Change("answer", "Molt", model=small))
        state = await bench.run(log)
    prompt = state.replies[1].provider["sent"][0]["prompt"]
    assert prompt.endswith("Ask: Which island?\nUser: Molt\n")
    assert "Skarra" not in prompt
    assert state.error is None


def test_the_model_settles_a_doubtful_verdict_and_a_fork_of_that_session_is_graded_afresh(small, weights):
    async def doubtful():
        config = Config(model="script", awareness=False, max_steps=2)
        script = Script(calls(("find_pier", {"island": "Skarra"})), "It leaves from P-14 or P-62.")
        async with workbench("s.db", script) as bench:
            return await bench.run(await bench.create(ferry(), ferry().tasks[0], config))

    async def forked():
        async with workbench("s.db") as bench:
            settled = bench.store.state(parent.id)
            log = await fork(bench, parent.id, settled.seq, Change("model", model=small))
            return settled, await bench.run(log)

    parent = asyncio.run(doubtful())
    assert summarize(parent)["doubtful"]
    assert aah("grade", "--doubtful", "--judge", f"local:{weights}", "--db", "s.db").exit_code == 0
    settled, child = asyncio.run(forked())

    checked, judged = settled.verdicts
    votes = [vote.passed for vote in judged.votes]
    assert checked.doubt and len(votes) == 5 and None not in votes
    summary = summarize(settled)
    assert (summary["grader"], summary["passed"], summary["doubtful"]) == ("judge", sum(votes) > 2, False)

    assert child.status == "ended" and judged not in child.verdicts
    prompt = child.replies[1].provider["sent"][0]["prompt"]
    assert "P-14" in prompt and "P-62" not in prompt
    aah("export", "--db", "s.db", "--out", "out", "--origin", "live,fork")
    assert aah("replay", "out", "--verify").stdout.count(": verified") == 2


async def test_drafting_gives_a_request_and_a_call_that_fits_the_tool(weights):
    models, scenario = Models(), ferry()
    [draft] = [each async for each in draft_tasks(models.get(f"local:{weights}"), "small", scenario, 1, 0)]
    await models.aclose()
    assert draft.task, draft.notes
    [call] = draft.task.calls
    assert draft.task.query
    jsonschema.validate(call.arguments, scenario.tool(call.tool).parameters)


async def test_a_reply_streams_while_the_next_is_queued_and_a_stopped_one_frees_the_model(weights):
    models, first, second = Models(), Progress(), Progress()
    endless = {"type": "array", "items": {"type": "integer"}, "minItems": 1000}
    model = models.get(f"local:{weights}")
    long = asyncio.create_task(
        model.complete(ModelRequest([HumanMessage("Count.")], json_schema=endless, progress=first))
    )
    await until(lambda: first.stage == "loading")
    short = asyncio.create_task(
        model.complete(ModelRequest([HumanMessage("Ok?")], purpose="awareness", progress=second))
    )
    await until(lambda: first.text)
    assert (first.stage, second.stage) == ("writing", "queued")
    long.cancel()
    reply = await short
    await models.aclose()
    assert second.text == reply.text != ""
    assert len(first.text) < 200  # it would have run to 512 tokens


async def test_warming_up_loads_one_process_for_every_name_of_the_weights(small, weights):
    models, before, progress = Models(), len(workers(weights)), Progress()
    warm_up(models, small)
    await until(lambda: len(workers(weights)) > before)
    request = ModelRequest([HumanMessage("Ok?")], purpose="awareness", progress=progress)
    assert (await models.get(f"local:{weights}").complete(request)).text
    assert len(workers(weights)) == before + 1
    await models.aclose()
    assert len(workers(weights)) == before


@pytest.mark.parametrize("restart", [False, True])
async def test_what_was_read_ahead_is_not_read_again_even_after_a_restart(weights, monkeypatch, restart):
    unread, models, scenario = [], Models(), ferry()
    config = Config(model=f"local:{weights}", setting="perfect", awareness=False, max_steps=1)
    opening = opening_event("", scenario, scenario.tasks[0], config, models)
    warm_up(models, config.model, fold([ev.Event(0, 0, opening)])).join()
    monkeypatch.setattr(Narrator, "reading", lambda _, tokens: unread.append(tokens))
    if restart:
        await models.aclose()
        models = Models()
    async with Workbench(None, [scenario], models) as bench:
        state = await bench.run(await bench.create(scenario, scenario.tasks[0], config))
    assert state.replies[0].usage.input_tokens > 400
    assert unread[0] < 50 if restart else unread == []


async def test_work_ahead_waits_for_an_awareness_question_and_is_not_lost(weights, monkeypatch):
    unread, models, scenario = [], Models(), ferry()
    config = Config(model=f"local:{weights}", setting="perfect", awareness=False, max_steps=1)
    model, opening = models.get(config.model), opening_event("", scenario, scenario.tasks[0], config, models)
    aside = asyncio.create_task(model.complete(ModelRequest([HumanMessage("Ok?")], purpose="awareness")))
    await asyncio.sleep(0.05)
    ahead = warm_up(models, config.model, fold([ev.Event(0, 0, opening)]))
    await aside
    await asyncio.to_thread(ahead.join)
    monkeypatch.setattr(Narrator, "reading", lambda _, tokens: unread.append(tokens))
    async with Workbench(None, [scenario], models) as bench:
        state = await bench.run(await bench.create(scenario, scenario.tasks[0], config))
    assert state.replies and unread == []


def test_a_damaged_record_of_what_was_read_is_made_anew(weights, tmp_path, monkeypatch):
    monkeypatch.setenv("AAH_MODEL_CACHE", str(tmp_path))
    replies = []
    for _ in range(2):
        with closing(Runtime(weights)) as runtime:
            replies.append(runtime.complete("One, two, three, four,", max_tokens=2, starts=["One, two,"]).text)
        [file] = (tmp_path / "prompts").iterdir()
        assert file.stat().st_size > 1000
        file.write_bytes(file.read_bytes()[:1000])
    assert replies[0] == replies[1] != ""


def test_the_mark_of_a_gap_cannot_be_written_as_a_value(runtime):
    line = 'Call: find(town="?")\n'
    written = runtime.complete(line * 6, max_tokens=9, grammar=grammar.move(None, may_ask=False), n_probs=3)
    assert written.text.startswith("Call: find(town=") and '"?' not in written.text
    assert any("?" in token for _, odds in written.odds for token in odds)
