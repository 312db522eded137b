"""The process that holds llama.cpp: a JSON request on each line in, and the pieces of its reply on lines out.

An empty line in cuts the present request short. It runs as a script and imports nothing of AAH's. It ends when
its input closes, so it never outlives the app.
"""

import json
import os
import queue
import secrets
import signal
import sys
import threading
import time
from typing import IO, Any


def load(path: str, threads: int, context: int) -> Any:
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
    # The binding always listens. Nothing uses the port, so it gets a key that nobody is told.
    params.hostnames = ["127.0.0.1"]
    params.api_keys = [secrets.token_hex(16)]
    params.ui = params.endpoint_slots = False
    params.n_threads_http = 1
    return xllamacpp.Server(params)


def read_requests(requests: queue.Queue[tuple[bytes, threading.Event]]) -> None:
    unwanted = threading.Event()
    for line in sys.stdin.buffer:
        if line.strip():
            unwanted = threading.Event()
            requests.put((line, unwanted))
        else:
            unwanted.set()
    os._exit(0)


def serve(server: Any, body: dict[str, Any], unwanted: threading.Event, replies: IO[str]) -> None:
    def send(piece: dict[str, Any]) -> bool:
        replies.write(json.dumps(piece) + "\n")
        return unwanted.is_set()

    began = time.perf_counter()
    handle = server.handle_chat_completions if "messages" in body else server.handle_completions
    try:
        handle(body | {"stream": True, "stream_options": {"include_usage": True}, "return_progress": True}, send)
    except Exception as error:
        send({"error": {"message": str(error)}})
    send({"seconds": time.perf_counter() - began})


def main() -> None:
    replies = os.fdopen(os.dup(1), "w", encoding="ascii", buffering=1)
    os.dup2(2, 1)  # llama.cpp's own output must not mix with the replies
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the app's to handle
    try:
        server = load(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
    except Exception as error:
        print(error, file=sys.stderr, flush=True)
        os._exit(1)
    requests: queue.Queue[tuple[bytes, threading.Event]] = queue.Queue()
    threading.Thread(target=read_requests, args=(requests,), daemon=True).start()
    while True:
        line, unwanted = requests.get()
        serve(server, json.loads(line), unwanted, replies)


if __name__ == "__main__":
    main()
