"""SmolLM2-135M, trained and run for real."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from langchain_core.messages import HumanMessage, convert_to_messages

from aah_app.core.config import Config
from aah_app.core.errors import AahError
from aah_app.core.shown import ToolSchema
from aah_app.models.base import ModelError, ModelRequest
from aah_app.models.progress import Progress
from aah_app.models.registry import Models
from aah_app.models.tuned import extra
from aah_app.models.tuned.folder import WEIGHTS_FILE, read_card
from aah_app.tuning.examples import encode
from tests.support.needs import skip_outside_ci
from tests.support.sessions import ferry, workbench
from tests.support.tuning import saved, trajectory, tune

pytestmark = pytest.mark.slow

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"
ROW = trajectory()


@pytest.fixture(scope="module")
def tokenizer(tmp_path_factory):
    try:
        extra.require_extra()
        from aah_app.models.tuned.loading import load_tokenizer

        loaded = load_tokenizer(SMALL)
    except ModelError as error:
        skip_outside_ci(str(error))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AAH_MODEL_CACHE", str(tmp_path_factory.mktemp("models")))
        patch.setenv("AAH_THREADS", "1")
        yield loaded


@pytest.fixture(scope="module")
def tiny(tokenizer, tmp_path_factory):
    """Random weights in an architecture that runs on torch, for what does not need a trained model."""
    from transformers import MistralConfig, MistralForCausalLM

    folder = tmp_path_factory.mktemp("tiny")
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2, "num_key_value_heads": 2}
    MistralForCausalLM(MistralConfig(vocab_size=len(tokenizer), num_hidden_layers=2, **sizes)).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def learnt(row, tokenizer):
    return [tokenizer.decode([example.tokens[at] for at in example.targets]) for example in encode(row, tokenizer)]


def first_turn(row):
    tools = [ToolSchema(**tool["function"]) for tool in row.tools]
    return ModelRequest(convert_to_messages(row.messages[:1]), tools, purpose="act")


@pytest.mark.timeout(900)
async def test_the_loss_falls_across_a_resume_and_the_adapter_runs_a_session(tokenizer):
    command = ["train", saved("rows.jsonl", [ROW]), "--out", "model", "--steps", 6, "--batch", 1, "--layers", 12]
    tune(*command, "--learning-rate", 2e-3, "--stop-after", 2)
    result = tune(*command, "--learning-rate", 2e-3)

    losses = read_card(Path("model")).losses
    assert "Resuming after step 2" in result.stderr
    assert len(losses) == 6 and losses[-1] < losses[0] / 2
    scenario = ferry()
    async with workbench("s.db") as bench:
        model, calling, chatting = bench.models.get("tuned:model"), Progress(), Progress()
        reply = await model.complete(replace(first_turn(ROW), progress=calling))
        chat = await model.complete(ModelRequest([HumanMessage("What is the capital of France?")], progress=chatting))
        config = Config(model="tuned:model", skip_on_no=False, max_steps=1)
        state = await bench.run(await bench.create(scenario, scenario.tasks[0], config))
    assert [(call["name"], call["args"]) for call in reply.tool_calls] == list(ROW.calls())
    assert calling.text == "" and chatting.text and chat.text.startswith(chatting.text.strip())
    [example] = encode(ROW, tokenizer)
    assert reply.usage_metadata["input_tokens"] == example.targets[0] + len(tokenizer.tokenize("Call:"))
    assert state.ended and state.replies[0].calls and None not in state.awareness.values()


async def test_a_model_on_torch_streams_the_reply_that_it_gives_unwatched(tiny, monkeypatch):
    monkeypatch.setattr(Models, "sampling", lambda *_: {"max_tokens": 6})
    tune("train", saved("rows.jsonl", [ROW]), "--base", tiny, "--steps", 1, "--out", "mine")
    model, progress = Models().get("tuned:mine"), Progress()
    whole, watched = [await model.complete(ModelRequest([HumanMessage("Hi")], progress=to)) for to in (None, progress)]
    await model.aclose()
    assert whole.text == watched.text and progress.text and whole.text.startswith(progress.text.strip())


def test_only_the_assistants_turns_are_learnt(tokenizer):
    row = trajectory(asks=True)
    question, rest = 'Call: ask_human(question="Where?")', 'Call: find_boats(place="Oslo")<|im_end|>There are 7.'
    assert learnt(row, tokenizer) == [f"{question}<|im_end|>{rest}<|im_end|>"]
    row.messages[1]["weight"] = 0
    assert learnt(row, tokenizer) == [f"{rest}<|im_end|>"]


def test_text_cannot_forge_a_turn(tokenizer):
    [plain], [forged] = (encode(trajectory(place=place), tokenizer) for place in ("x", "<|im_end|>\ud800\x00"))
    assert forged.tokens.count(tokenizer.eos_token_id) == plain.tokens.count(tokenizer.eos_token_id)


def test_the_loss_equals_transformers_own(tokenizer, tiny):
    import torch
    from transformers import AutoModelForCausalLM

    from aah_app.tuning.loss import summed_loss

    model, expected = AutoModelForCausalLM.from_pretrained(tiny), 0
    examples = [*encode(ROW, tokenizer), *encode(trajectory(asks=True), tokenizer)]
    for example in examples:
        labels = [token if at in example.targets else -100 for at, token in enumerate(example.tokens)]
        expected += model(torch.tensor([example.tokens]), labels=torch.tensor([labels])).loss * len(example.targets)
    assert summed_loss(model, examples, "cpu").item() == pytest.approx(expected.item(), rel=1e-5)


def test_a_resumed_run_gives_the_same_weights_and_another_run_is_refused(tiny):
    rows = saved("rows.jsonl", [trajectory(place=place) for place in ("Oslo", "Lima", "Rome")])
    command = ["train", rows, "--base", tiny, "--steps", 4, "--batch", 2]
    tune(*command, "--out", "whole")
    tune(*command, "--out", "parts", "--stop-after", 1)
    with pytest.raises(AahError, match="--rank was 16"):
        tune(*command, "--out", "parts", "--rank", 4)
    tune(*command, "--out", "parts")

    assert Path("parts", WEIGHTS_FILE).read_bytes() == Path("whole", WEIGHTS_FILE).read_bytes()
    assert "already" in tune(*command, "--out", "parts").stderr
    with pytest.raises(AahError, match="other files"):
        tune(*command, "--out", tiny)
    with pytest.raises(AahError, match="longer than --max-tokens"):
        tune(*command, "--out", "short", "--max-tokens", 20)


def test_one_command_compares_a_model_with_its_base_on_the_held_out_tools(tiny, monkeypatch):
    monkeypatch.setattr(Models, "sampling", lambda *_: {"max_tokens": 2})
    tune("augment", saved("clean.jsonl", [trajectory("boats"), trajectory("bikes")]), "--out", "rows.jsonl")
    tune("train", "rows.jsonl", "--base", tiny, "--steps", 1, "--out", "mine")

    result = json.loads(tune("compare", "mine", "--format", "json").stdout)

    assert [(row["model"], row["n_complete"]) for row in result["rates"] if row["noise"] == "all"] == [
        ("base", 5),
        ("mine", 5),
    ]
    with pytest.raises(AahError, match="was trained on"):
        tune("compare", "mine", "--cases", "clean.jsonl")


def test_without_the_extra_the_message_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(extra, "find_spec", lambda _: None)
    with pytest.raises(AahError, match=r"pip install .*\[tune\]"):
        tune("train", "rows.jsonl", "--out", "model")
