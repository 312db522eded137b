"""The model spec `tuned:FOLDER`, and `tuned:FOLDER@base` for its base model under the same prompt and decoding."""

import asyncio
import threading
import time
from pathlib import Path
from typing import Any, NamedTuple

from langchain_core.messages import AIMessage, BaseMessage, convert_to_openai_messages

from aah_app.core.scenario import Json
from aah_app.models.adapters.attribution import with_failed_call
from aah_app.models.adapters.wire import Tokens, reply_message
from aah_app.models.adapters.written_calls import call_in_text
from aah_app.models.base import ModelError, ModelRequest
from aah_app.models.local.runtime import Watcher
from aah_app.models.preview import Preview
from aah_app.models.progress import Progress
from aah_app.models.reasoning import split_reasoning
from aah_app.models.tuned.extra import require_extra
from aah_app.models.tuned.folder import CARD_FILE, WEIGHTS_FILE, Card, read_card
from aah_app.models.tuned.prompt import CALL, as_text, chat_turns
from aah_app.models.tuned.replies import call_grammar, read_reply

BASE_SUFFIX = "@base"
_SAMPLING = ("temperature", "top_p", "top_k", "seed", "max_tokens")
_AWARENESS_GRAMMAR = 'root ::= [Yy] "es" | [Nn] "o" | "idk" | "IDK"'


class Tuned(NamedTuple):
    card: Card
    adapter: Path | None
    """None for the base model."""


def locate(target: str) -> Tuned:
    folder = Path(target.removesuffix(BASE_SUFFIX)).expanduser().absolute()
    card = read_card(folder)
    if card is None:
        raise ModelError(f"tuned:{target}: {folder} has no {CARD_FILE}. Name the --out folder of `aah tune train`.")
    if target.endswith(BASE_SUFFIX):
        return Tuned(card, None)
    if not card.finished:
        done = f"{len(card.losses)} of {card.recipe.steps}"
        raise ModelError(f"Training in {folder} is at step {done}. The same `aah tune train` command finishes it.")
    if missing := [name for name in (WEIGHTS_FILE, "adapter_config.json") if not (folder / name).is_file()]:
        raise ModelError(f"{folder} lacks {' and '.join(missing)}. Copy the whole folder, or train again.")
    return Tuned(card, folder)


class _Narrator(Watcher):
    """Shows a page the text that comes before any call."""

    def __init__(self, progress: Progress, opening: str) -> None:
        super().__init__()
        self._preview = Preview(progress)
        self._opening = opening
        self._shown = 0

    def writing(self, text: str) -> None:
        earlier, newline, line = (self._opening + text).partition(CALL)[0].rpartition("\n")
        said = earlier if CALL.startswith(line.strip()) else earlier + newline + line
        self._preview.write(said[self._shown :])
        self._shown = max(self._shown, len(said))


class TunedModel:
    """Loads at its first request. Decoding is greedy unless `sampling` says otherwise."""

    def __init__(self, target: str, sampling: Json) -> None:
        self._tuned = locate(target)
        require_extra()
        if unknown := sorted(set(sampling) - set(_SAMPLING)):
            raise ModelError(f"A tuned model has no setting {', '.join(unknown)}. It has: {', '.join(_SAMPLING)}.")
        self._sampling = sampling
        self._turn = threading.Lock()
        self._queue = asyncio.Lock()
        self._tokenizer: Any = None
        self._runtime: Any = None

    async def complete(self, request: ModelRequest) -> AIMessage:
        progress = request.progress or Progress()
        turns = chat_turns([*map(_as_openai, request.messages)], [tool.as_openai() for tool in request.tools])
        # A small base model hardly ever starts a call by itself, so every model's first turn is begun for it.
        opening = CALL if request.tools and all(turn["role"] != "assistant" for turn in turns) else ""
        watcher = _Narrator(progress, opening) if request.progress else Watcher()
        if self._queue.locked():
            progress.enter("queued", "The tuned model is busy with another session.")
        async with self._queue:  # waiting here, and not in a thread, leaves the thread pool to others
            try:
                if self._runtime is None:
                    progress.enter("loading")
                    await asyncio.to_thread(self._load)
                progress.enter("thinking")
                return await asyncio.to_thread(self._complete, request, turns, opening, watcher)
            finally:
                watcher.unwanted.set()

    async def aclose(self) -> None:
        runtime, self._runtime = self._runtime, None
        if runtime:
            await asyncio.to_thread(runtime.close)

    def _complete(self, request: ModelRequest, turns: list[Json], opening: str, watcher: Watcher) -> AIMessage:
        prompt = as_text(turns, self._tokenizer) + opening
        with self._turn:
            began = time.perf_counter()
            done = self._runtime.complete(prompt, watcher=watcher, **self._options(request, opening))
        whole, reasoning = (opening + done.text, "") if opening else split_reasoning(done.text)
        text, calls = read_reply(whole) if request.tools else (whole.strip(), [])
        tokens = Tokens(done.input_tokens, done.output_tokens)
        reply = reply_message(text, calls, "length" if done.cut_short else "end", tokens, {}, reasoning)
        reply.response_metadata["seconds"] = time.perf_counter() - began
        # No server is to blame here for a call in another format than the prompt's.
        stray = call_in_text(text, request) if request.purpose == "act" and not calls else None
        return with_failed_call(reply, stray, request) if stray else reply

    def _load(self) -> None:
        from aah_app.models.tuned.loading import load_tokenizer
        from aah_app.models.tuned.runtimes import open_runtime

        base = self._tuned.card.recipe.base
        with self._turn:
            self._tokenizer = load_tokenizer(base)
            try:
                self._runtime = self._runtime or open_runtime(base, self._tuned.adapter, self._tokenizer)
            except OSError as error:
                raise ModelError(f"Could not prepare the tuned model: {error}") from error

    def _options(self, request: ModelRequest, opening: str) -> Json:
        options = {"max_tokens": 256} | self._sampling
        if request.sample is not None:
            options = {"temperature": 0.8} | options | {"seed": options.get("seed", 0) + request.sample}
        if opening:
            return options | {"grammar": call_grammar(request.tools)}
        if request.purpose == "awareness":
            return options | {"grammar": _AWARENESS_GRAMMAR}
        return options | ({"json_schema": request.json_schema} if request.json_schema else {})


def _as_openai(message: BaseMessage) -> Json:
    converted: Json = convert_to_openai_messages(message)
    for broken in getattr(message, "invalid_tool_calls", []):
        function = {"name": broken["name"], "arguments": (broken["args"] or "").removeprefix("(").removesuffix(")")}
        converted.setdefault("tool_calls", []).append({"function": function})
    return converted
