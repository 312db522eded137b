"""Tokens by kind, dollars, and what else `aah.toml` sets for a model or the judge."""

import json
import shutil
from pathlib import Path

import pytest
from langchain_core.messages import AIMessage

from aah_app import api
from aah_app.analysis.report.formats import as_text
from aah_app.core import events as ev
from aah_app.core.config import Config
from aah_app.core.errors import AahError
from aah_app.core.scenario import Scenario
from aah_app.models.prices import price_of
from aah_app.models.registry import Models
from aah_app.models.settings import Settings, load_settings
from aah_app.workbench import forks
from aah_app.workbench.bench import Workbench
from tests.support import commands
from tests.support.needs import ROOT
from tests.support.providers import Provider, Say
from tests.support.reports import made, replied, report_of, rows_of
from tests.support.sessions import Script, calls, ferry, ferry_data

pytestmark = pytest.mark.slow

aah = commands.aah


@pytest.fixture
def configure(isolated_home, monkeypatch):
    def write(text):
        Path("aah.toml").write_text(text, encoding="utf-8")
        monkeypatch.setenv("AAH_CONFIG", "aah.toml")

    return write


def test_format_2_means_what_it_meant(configure):
    configure("")
    shutil.copy(ROOT / "tests/frozen/aah-format-2.toml", "aah.toml")
    models = Models()
    assert models.prompts_for("lab") == {"system": "Ask before you guess.", "system_help": "You may ask."}
    assert models.prompts_for("local")["system"] == "Use the tools."
    assert price_of("lab", models.settings).of(4_000_000, 2_000_000, 1_000_000, 1_000_000) == 0.5 + 0.2 + 1 + 2
    assert "names its source" in models.settings.judge.rubric


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[models.local]\nprice = { input = 1, output = 2, cache = 1 }", "Did you mean 'cached'"),
        ("[models.local]\nprice = { input = -1, output = 2 }", "models.local.price.input"),
        ('[models.local]\nprompts = { sistem = "x" }', "models.local: prompts.sistem"),
        ('[judge]\nrubrik = "x"', "Did you mean 'rubric'"),
    ],
)
def test_a_mistake_is_named(configure, text, said):
    configure(text)
    with pytest.raises(AahError, match=said):
        load_settings(Path("aah.toml"))


def test_list_prices_are_known_only_for_a_providers_own_models():
    listed = price_of("openai:gpt-4o", Settings())
    assert (listed.input, listed.cached, listed.output) == (2.5, 1.25, 10)
    for spec in ("openai:no-such-model", "compatible:gpt-4o@http://127.0.0.1:1/v1", "python:own:chat", "gpt_4o"):
        assert price_of(spec, Settings()) is None


def test_each_model_is_billed_at_its_own_price_and_an_unknown_price_is_null(configure):
    configure('[models.m]\nspec = "local"\nprice = { input = 1, output = 10, cached = 0.5 }')
    reply = ev.Reply(
        seen=0, usage=ev.Usage(input_tokens=3000, cached_tokens=2000, output_tokens=100, reasoning_tokens=60)
    )
    vote = ev.Verdict(source="judge", passed=True, by="openai:gpt-4o", usage=ev.Usage(input_tokens=400))
    sessions = [made(0, "ungraded", [reply], then=[vote]), made(1, "error", replied(1000, 0))]
    sessions += [made(0, "pass", replied(9, 9), model="other"), made(0, "pass", model="reference")]
    priced, unknown, script = rows_of(sessions, "cost")
    assert (priced["cached_tokens"], priced["reasoning_tokens"]) == (2000, 60)
    assert (priced["dollars"], priced["dollars_total"]) == (0.004, 0.005)
    for row in (unknown, script, *rows_of(sessions[:3], by=["setting"])):
        assert (row["dollars"], row["dollars_total"]) == (None, None)
    assert "No price is known for other" in as_text(report_of(sessions))
    configure("[models")
    assert "There are no dollars" in as_text(report_of(sessions))


def test_a_dry_run_gives_dollars_and_says_what_they_assume(aah):
    def dollars(options):
        return json.loads(aah(f"run ferry.json {options} --dry-run --format json").out)["estimate"]["dollars"]

    once = dollars("--model openai:gpt-4o")
    assert 0.05 < once < 1 and dollars("--model openai:gpt-4o --repeats 2") == pytest.approx(2 * once)
    assert (dollars("--model openai:gpt-4o,openai:no-such-model"), dollars("--model reference")) == (None, 0)
    done = aah("run ferry.json --model openai:gpt-4o --dry-run")
    assert "no reasoning or caching" in done.out + done.err


def test_own_prompts_reach_only_their_model_and_change_only_its_sessions(aah, configure):
    run = "run ferry.json --model plain,careful --setting perfect --sample 1 --no-awareness --db s.db"
    with Provider("compatible", then="P-14") as provider:
        models = f'[models.plain]\nspec = "{provider.spec}"\n[models.careful]\nspec = "{provider.spec}"\n'
        for own in ("", 'prompts = { system = "Ask first." }'):
            configure(models + own)
            aah(run)
    starts = api.events("s.db").query("type == 'started'")
    told = sorted((row.config["model"], "Ask first." in row.prompts["system"]) for row in starts.itertuples())
    assert told == [("careful", False), ("careful", True), ("plain", False)]
    assert len(api.report("s.db")) == len(api.comparisons("s.db", of="agents")) == 3


def test_a_new_rubric_reaches_the_judge_and_grades_again(aah, configure):
    aah("run ferry.json --model reference --setting perfect --sample 1 --db s.db")

    def judge(request):
        return "Verdict: fail" if "Pass only {rhymes}." in request.text else "Verdict: pass"

    with Provider("compatible", then=judge) as provider:
        for text in ("", *['[judge]\nrubric = "Pass only {rhymes}."'] * 2):
            configure(text)
            aah(f"grade --judge {provider.spec} --with-checks --db s.db")
    verdicts = api.events("s.db").query("source == 'judge'")
    assert list(zip(verdicts.passed, verdicts.rubric.notna(), strict=True)) == [(True, False), (False, True)]


CACHED, REASONED = {"cached_tokens": 6}, {"reasoning_tokens": 3}
USAGES = {
    "openai": {"input_tokens_details": CACHED, "output_tokens_details": REASONED},
    "compatible": {"prompt_tokens_details": CACHED, "completion_tokens_details": REASONED},
    "anthropic": {"input_tokens": 4, "cache_read_input_tokens": 6, "output_tokens_details": {"thinking_tokens": 3}},
}


@pytest.mark.parametrize("kind", USAGES)
def test_cached_and_reasoning_tokens_are_read_from_each_api(aah, monkeypatch, kind):
    with Provider(kind, Say("P-14", usage=USAGES[kind])) as provider:
        aah(f"run ferry.json --model {provider.use(monkeypatch)} --setting perfect --sample 1 --no-awareness --db s.db")
    counts = api.sessions("s.db")[["input_tokens", "cached_tokens", "output_tokens", "reasoning_tokens"]]
    assert counts.values.tolist() == [[10, 6, 5, 3]]


async def test_the_player_is_counted_where_it_first_played_a_call():
    data = ferry_data()
    data["tools"] = [
        {key: tool[key] for key in ("name", "parameters") if key in tool} | {"played": True} for tool in data["tools"]
    ]
    used = {"input_tokens": 30, "output_tokens": 4, "total_tokens": 34}
    find = calls(("find_pier", {"island": "Skarra"}))
    models = Models({"m": Script(*[find, "P-14"] * 2), "p": Script(AIMessage("P-14", usage_metadata=used))})
    async with Workbench("s.db", [Scenario.model_validate(data)], models) as bench:
        for _ in range(2):
            config = Config(model="m", player="p", awareness=False)
            await bench.run(await bench.create(*bench.catalog.task("ferry/skarra"), config))
    assert sorted(api.sessions("s.db").player_tokens.fillna(0)) == [0, 34]


async def test_a_fork_to_a_model_with_prompts_of_its_own_uses_them(configure):
    configure('[models.careful]\nspec = "local"\nprompts = { system = "Ask first." }')
    async with Workbench("s.db", [ferry()], Models({"m": Script("P-14"), "careful": Script()})) as bench:
        parent = await bench.run(await bench.create(ferry(), ferry().tasks[0], Config(model="m", awareness=False)))
        fork = await forks.fork(bench, parent.id, 0, forks.Change(kind="model", model="careful"))
    assert fork.state.prompts.system.startswith("Ask first.") and "Ask first." not in parent.prompts.system
