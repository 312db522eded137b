"""What annotators read of a model that names itself."""

import json

import pytest

from aah_app.models.registry import Models
from tests.support.sessions import Script, ask, calls
from tests.support.study import Parrot, served, until, write_study

pytestmark = pytest.mark.slow

QWEN = "compatible:Qwen/qwen3-32b@http://127.0.0.1:9/v1"


@pytest.fixture
def parrot(monkeypatch):
    """Stands in for whatever model a spec names."""
    model = Parrot()
    monkeypatch.setattr(Models, "get", lambda *_: model)
    return model


@pytest.mark.parametrize(
    ("spec", "signature", "shown"),
    [
        ("big", "This is qwen3-32b.", "This is [the model]."),
        ("big", "I am Qwen, or Qwen 3 32B, a big one.", "I am [the model], or [the model], a big one."),
        ("openai:o3", "私はo3です。 Not o30.", "私は[the model]です。 Not o30."),
        ("anthropic:claude-sonnet-5-6", "Claude (Sonnet 5.6)", "[the model] ([the model])"),
        ("compatible:llama3.2:latest@http://127.0.0.1:9/v1", "Llama 3.2, no llama", "[the model], no llama"),
        ("local", "SmolLM3-3B, a local one", "[the model], a local one"),
        ("local:C:\\models\\Phi-4-Q4_K_M.gguf", "phi-4, for Q4", "[the model], for Q4"),
        ("openai:ferry-2", "Your Ferry? I am ferry-2", "Your Ferry? I am [the model]"),
    ],
)
async def test_a_model_is_hidden_under_each_of_its_names(tmp_path, monkeypatch, parrot, spec, signature, shown):
    (tmp_path / "aah.toml").write_text(f'[models.big]\nspec = "{QWEN}"\n')
    monkeypatch.setenv("AAH_CONFIG", str(tmp_path / "aah.toml"))
    parrot.signature = signature
    async with served(write_study(tmp_path, 1, models=[spec], annotators=["Ana"])) as study:
        ana = await study.annotator("Ana")
        await until(ana.next)
        view = await ana.view("waiting")
        assert view["request"]["text"] == view["entries"][-1]["text"] == f"Which pier? {shown}"


async def test_a_result_does_not_quote_a_name_from_its_call(tmp_path):
    signed = ("find_pier", {"island": "agent-9b"})
    agent = Script(calls(signed, signed), calls(ask("Which pier?")))
    path = write_study(tmp_path, 1, models=["vendor:agent-9b"], annotators=["Ana"])
    async with served(path, **{"vendor:agent-9b": agent}) as study:
        ana = await study.annotator("Ana")
        await until(ana.next)
        entries = (await ana.view("waiting"))["entries"]
        tags = [entry["tags"] for entry in entries if entry["kind"] == "result"]
        assert tags == [["1 of 2", 'island="[the model]"'], ["2 of 2", 'island="[the model]"']]


async def test_a_grader_cannot_tell_a_simulated_helper_by_its_signature(tmp_path):
    class User(Parrot):
        async def complete(self, request):
            return await Script("Skarra, says helper-9b").complete(request)

    keys = {"compare_with": ["vendor:helper-9b"], "grades_per_session": 1}
    async with served(write_study(tmp_path, 1, **keys), **{"vendor:helper-9b": User()}) as study:
        await study.run_ahead()
        [session] = study.store.session_ids("helper = 'simulated'")
        shown = json.dumps(await study.researcher.get("study/disputed", study="trial", session=session))
        assert "Skarra, says [the model]" in shown
        assert "helper-9b" not in shown
