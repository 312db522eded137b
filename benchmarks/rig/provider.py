"""A Chat Completions server on loopback, with a scripted agent behind it."""

import asyncio
import json
import time
from contextlib import asynccontextmanager
from dataclasses import dataclass

from aiohttp import web

from rig import lighthouse


@dataclass
class Provider:
    url: str = ""
    first_request: float | None = None
    last_reply: float = 0
    replies: int = 0

    @property
    def spec(self):
        return f"compatible:m@{self.url}"


def call(turn, name, arguments, text=None):
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {"content": text, "tool_calls": [{"id": f"c{turn}", "type": "function", "function": function}]}


def turn_of(body):
    return sum(message["role"] == "assistant" for message in body["messages"])


def lighthouse_agent(latency=0):
    async def reply(body, _sender):
        if latency:
            await asyncio.sleep(latency)
        turn = turn_of(body)
        return (
            call(turn, *lighthouse.STEPS[turn][:2]) if turn < len(lighthouse.STEPS) else {"content": lighthouse.ANSWER}
        )

    return reply


@asynccontextmanager
async def serving(agent):
    """`agent` gets a request's body and its key, and returns the reply's message."""
    provider = Provider()

    async def complete(request):
        provider.first_request = provider.first_request or time.perf_counter()
        try:
            body = await request.json()
        except ConnectionError:  # the sender was killed
            return web.Response(status=400)
        message = await agent(body, request.headers.get("Authorization", "").removeprefix("Bearer "))
        finish = "tool_calls" if "tool_calls" in message else "stop"
        choice = {"index": 0, "message": {"role": "assistant", **message}, "finish_reason": finish}
        usage = {"prompt_tokens": 90, "completion_tokens": 10, "total_tokens": 100}
        provider.last_reply, provider.replies = time.perf_counter(), provider.replies + 1
        about = {"id": "x", "object": "chat.completion", "created": 0, "model": "m"}
        return web.json_response(about | {"choices": [choice], "usage": usage})

    app = web.Application()
    app.router.add_post("/v1/chat/completions", complete)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    provider.url = f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
    try:
        yield provider
    finally:
        await runner.cleanup()
