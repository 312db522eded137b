"""The process that holds llama.cpp: a JSON request on each line in, and the pieces of its reply on lines out.

Its first line out says that the model is loaded. An empty line in cuts the present request short. It runs as a script
and imports nothing of AAH's. It ends when its input closes, so it never outlives the app.
"""

import http.client
import json
import os
import queue
import secrets
import signal
import sys
import threading
import time
import zlib
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import IO, Any

_KEY = secrets.token_hex(16)
_STREAMED = {"stream": True, "stream_options": {"include_usage": True}, "return_progress": True}


def load(path: str, threads: int, context: int, folder: Path) -> Any:
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = path
    params.n_ctx = context
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads
    params.cache_ram_mib = 1024  # earlier prompts, so that returning to a tool list costs nothing
    params.slot_prompt_similarity = 0  # always look in that cache for the longest prefix
    params.n_batch = 32  # a request can be cut short only between batches
    params.warmup = params.fit_params = False
    params.verbosity = 1
    params.slot_save_path = f"{folder}{os.sep}" if folder.is_dir() else ""
    # The binding always listens. Only this process uses the port, so nobody is told its key.
    params.hostnames = ["127.0.0.1"]
    params.api_keys = [_KEY]
    params.ui = params.endpoint_slots = False
    params.n_threads_http = 1
    return xllamacpp.Server(params)


class Starts:
    """Saves and restores what was read of a prompt's start. Where either fails, the text is simply read."""

    def __init__(self, server: Any, folder: Path) -> None:
        self._server = server
        self._folder = folder
        self._met: set[str] = set()
        """From then on, llama.cpp's own cache has it."""

    def read(self, texts: dict[str, str], send: Callable[[dict[str, Any]], bool], unwanted: threading.Event) -> None:
        """`texts` are by file name, and each goes on from the one before."""
        for name, text in texts.items():
            if name in self._met:
                continue
            if not self._restore(name, next(iter(texts.values()))):
                self._feed(text, lambda piece: send({"prompt_progress": piece.get("prompt_progress")}))
                if unwanted.is_set():
                    return
                self._save(name)
            self._met.add(name)

    def _restore(self, name: str, shortest: str) -> bool:
        for file in self._folder.glob(f"{name}-*"):
            with suppress(OSError):
                if file.name != _checked_name(name, file):  # llama.cpp aborts on a damaged one
                    file.unlink()
                    continue
                if self._met:  # moves another session's text into llama.cpp's cache, before this takes its place
                    self._feed(shortest, lambda _: False)
                file.touch()
                return self._slot("restore", file.name)
        return False

    def _save(self, name: str) -> None:
        part = self._folder / f"{name}.{os.getpid()}.part"
        with suppress(OSError):
            if self._slot("save", part.name):
                part.replace(self._folder / _checked_name(name, part))
            part.unlink(missing_ok=True)

    def _feed(self, text: str, send: Callable[[dict[str, Any]], bool]) -> None:
        self._server.handle_completions({"prompt": text, "max_tokens": 0, "cache_prompt": True} | _STREAMED, send)

    def _slot(self, action: str, name: str) -> bool:
        address = self._server.listening_address.removeprefix("http://")
        with suppress(OSError), closing(http.client.HTTPConnection(address, timeout=60)) as connection:
            body, headers = json.dumps({"filename": name}), {"Authorization": f"Bearer {_KEY}"}
            connection.request("POST", f"/slots/0?action={action}", body, headers)
            return connection.getresponse().status == 200
        return False


def _checked_name(name: str, file: Path) -> str:
    return f"{name}-{zlib.crc32(file.read_bytes()):08x}"


def read_requests(requests: queue.Queue[tuple[bytes, threading.Event]]) -> None:
    unwanted = threading.Event()
    for line in sys.stdin.buffer:
        if line.strip():
            unwanted = threading.Event()
            requests.put((line, unwanted))
        else:
            unwanted.set()
    os._exit(0)


def serve(server: Any, starts: Starts, body: dict[str, Any], unwanted: threading.Event, replies: IO[str]) -> None:
    def send(piece: dict[str, Any]) -> bool:
        replies.write(json.dumps(piece) + "\n")
        return unwanted.is_set()

    began = time.perf_counter()
    handle = server.handle_chat_completions if "messages" in body else server.handle_completions
    try:
        starts.read(body.pop("starts"), send, unwanted)
        if not unwanted.is_set():
            handle(body | _STREAMED, send)
    except Exception as error:
        send({"error": {"message": str(error)}})
    send({"seconds": time.perf_counter() - began})


def main() -> None:
    replies = os.fdopen(os.dup(1), "w", encoding="ascii", buffering=1)
    os.dup2(2, 1)  # llama.cpp's own output must not mix with the replies
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the app's to handle
    folder = Path(sys.argv[4])
    try:
        server = load(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), folder)
    except Exception as error:
        print(error, file=sys.stderr, flush=True)
        os._exit(1)
    requests: queue.Queue[tuple[bytes, threading.Event]] = queue.Queue()
    threading.Thread(target=read_requests, args=(requests,), daemon=True).start()
    starts = Starts(server, folder)
    replies.write("loaded\n")
    while True:
        line, unwanted = requests.get()
        serve(server, starts, json.loads(line), unwanted, replies)


if __name__ == "__main__":
    main()
