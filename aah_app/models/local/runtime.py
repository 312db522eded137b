"""Run a GGUF file. llama.cpp gets a process of its own, so that its crash cannot take a session's page with it."""

import contextlib
import hashlib
import json
import math
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Any, NamedTuple

from aah_app.core.scenario import Json
from aah_app.models.base import ModelError
from aah_app.models.local import kept

_REMEMBERED = 4096
LONG_READ = 100
"""More unread tokens than this are instructions and tools that the cache lacks, and reading them is part of loading."""


class Completion(NamedTuple):
    text: str
    cut_short: bool
    input_tokens: int
    output_tokens: int
    seconds: float = 0
    """Computing only: not loading, nor a long read, nor waiting for a turn."""
    odds: tuple[tuple[int, dict[str, float]], ...] = ()
    """With `n_probs`: each token's place in the text, and the chances of the likeliest tokens there."""


class Watcher:
    """Hears of a request as it runs, and can call it off. By itself it does nothing."""

    def __init__(self) -> None:
        self.unwanted = threading.Event()

    def reading(self, tokens: int) -> None:
        """So many tokens of the prompt are still unread."""

    def writing(self, text: str) -> None:
        """The reply so far."""


class Runtime:
    """Loads at the first request, and again after a crash. Requests block, and are served one at a time."""

    def __init__(self, gguf: Path) -> None:
        self.loaded = False
        self._gguf = gguf
        self._turn = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._log: IO[bytes] | None = None
        # A greedy request has one reply. Sessions with and without help send the same requests until the helper speaks.
        self._remembered: dict[bytes, Completion] = {}

    def complete(
        self,
        prompt: str | list[Json],
        *,
        max_tokens: int = 256,
        watcher: Watcher | None = None,
        starts: Sequence[str] = (),
        **options: Any,
    ) -> Completion:
        """Continue raw text, or reply to chat messages in the model's own template. Greedy by default.

        `starts` are beginnings of the prompt, the shortest first, whose reading is kept on the disk.
        `options` are those of llama.cpp's server, such as `grammar`, `json_schema`, `stop`, `temperature` and `seed`.
        """
        body = {"prompt" if isinstance(prompt, str) else "messages": prompt, "max_tokens": max_tokens}
        request: Json = {"temperature": 0, "cache_prompt": True} | body | options
        key, watcher = hashlib.sha256(_line(request)).digest(), watcher or Watcher()
        with self._turn:
            completion = self._remembered.get(key) or _completion(self._exchange(request, starts, watcher), watcher)
            if max_tokens and not request["temperature"]:
                self._remembered[key] = completion
                if len(self._remembered) > _REMEMBERED:
                    del self._remembered[next(iter(self._remembered))]
        return completion

    def close(self) -> None:
        """Free the memory. A request in progress fails."""
        if process := self._process:
            process.kill()
        with self._turn:
            self._reap()

    def _exchange(self, request: Json, starts: Sequence[str], watcher: Watcher) -> Iterator[Json]:
        """The pieces of one reply. The last has the seconds that it took."""
        if watcher.unwanted.is_set():
            return
        if self._process is None or self._process.poll() is not None:
            self._reap()
            self._process = self._start()
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        with contextlib.suppress(OSError, ValueError):
            self.loaded = self.loaded or bool(replies.readline())
            if self.loaded and watcher.unwanted.is_set():  # once sent, it would cost a batch or two
                return
            files = {kept.file_name(self._gguf, text): text for text in starts}
            requests.write(_line(request | {"starts": files}))
            requests.flush()
            for reply in replies:
                yield (piece := json.loads(reply))
                if "seconds" in piece:
                    return
                if watcher.unwanted.is_set():
                    requests.write(b"\n")
                    requests.flush()
        raise ModelError(f"llama.cpp could not run {self._gguf}: {self._reap()}")

    def _start(self) -> subprocess.Popen[bytes]:
        threads = _whole_number("AAH_THREADS", _default_threads())
        context = _whole_number("AAH_CONTEXT", 4096)
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (closed with the process)
        worker = Path(__file__).with_name("worker.py")
        return subprocess.Popen(
            [sys.executable, "-P", str(worker), str(self._gguf), str(threads), str(context), str(kept.folder())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env={"OMP_WAIT_POLICY": "passive", **os.environ},  # idle threads sleep, and leave the cores to the page
        )

    def _reap(self) -> str:
        """End the process, and give the reason that it left in its log."""
        process, log = self._process, self._log
        self._process = self._log = None
        self.loaded = False
        if process is None or log is None:
            return ""
        process.kill()
        process.communicate()
        with log:
            log.seek(0)
            lines = log.read().decode("utf-8", errors="replace").strip().splitlines()
        return " ".join(lines[:3])[:500] or f"it stopped with status {process.returncode}. Is there enough free memory?"


def _line(request: Json) -> bytes:
    """llama.cpp takes only valid UTF-8, which a lone surrogate is not."""
    return json.dumps(request, ensure_ascii=False).encode("utf-8", errors="replace") + b"\n"


def _completion(pieces: Iterator[Json], watcher: Watcher) -> Completion:
    text, finish = "", None
    whole: Json = {}
    odds = []
    is_loading, loaded_at = False, time.perf_counter()
    for piece in pieces:
        whole |= piece
        if prompt := piece.get("prompt_progress"):
            unread = prompt["total"] - prompt["processed"]
            watcher.reading(unread)
            is_loading = is_loading or unread > LONG_READ
            loaded_at = time.perf_counter() if is_loading else loaded_at
        for choice in piece.get("choices", ()):
            finish = choice.get("finish_reason") or finish
            for token in (choice.get("logprobs") or {}).get("content", [])[:1]:
                odds.append((len(text), {each["token"]: math.exp(each["logprob"]) for each in token["top_logprobs"]}))
            if written := choice.get("text") or choice.get("delta", {}).get("content"):
                text += written
                watcher.writing(text)
    if problem := whole.get("error"):
        hint = " AAH_CONTEXT sets the context size." if "context" in str(problem.get("message")) else ""
        raise ModelError(f"The local model refused the request: {problem.get('message', problem)}.{hint}")
    if not (usage := whole.get("usage")):
        raise ModelError("The request to the local model was called off.")
    counts = usage["prompt_tokens"], usage["completion_tokens"]
    seconds = min(whole["seconds"], time.perf_counter() - loaded_at) if is_loading else whole["seconds"]
    return Completion(text, finish == "length", *counts, seconds, tuple(odds))


def _default_threads() -> int:
    """Half of the logical cores on larger machines, where the other half are hyperthreads or efficiency cores."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return cores if cores <= 4 else min(max(4, cores // 2), 16)


def _whole_number(variable: str, default: int) -> int:
    text = os.environ.get(variable, "").strip() or str(default)
    if not text.isdecimal() or int(text) < 1:
        raise ModelError(f"{variable} must be a whole number of 1 or more, not '{text}'.")
    return int(text)
