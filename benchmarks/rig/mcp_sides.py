"""The other ends of `external.py`: a bare SDK server, and two scripted agents that use the SDK's client."""

import asyncio
import json
import os
import sqlite3
import sys
import time
from pathlib import Path

import mcp_types as types
import uvicorn
from mcp import Client
from mcp.server.lowlevel import Server

from rig.lighthouse import ANSWER, PARAMETERS, STEPS

WARM_UP = 5


async def bare(port):
    async def list_tools(context, params):
        return types.ListToolsResult(tools=[types.Tool(name=STEPS[0][0], input_schema=PARAMETERS)])

    async def call_tool(context, params):
        return types.CallToolResult(content=[types.TextContent(text=STEPS[0][2])])

    app = Server("bare", on_list_tools=list_tools, on_call_tool=call_tool).streamable_http_app()
    await uvicorn.Server(uvicorn.Config(app, port=int(port), log_level="error")).serve()


async def timer(bare_url, mode, calls):
    """By turns: a call to AAH, the same call to the bare server, and two durable commits."""
    name, arguments, result = STEPS[0]
    db = sqlite3.connect("commits.db", isolation_level=None)
    db.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE IF NOT EXISTS events (data)")

    async def call(client):
        assert (await client.call_tool(name, arguments)).content[0].text == result

    async def commit():
        for _ in range(2):
            db.execute("INSERT INTO events VALUES (?)", ["x" * 250])

    async with Client(os.environ["AAH_MCP_URL"], mode=mode) as aah, Client(bare_url, mode=mode) as plain:
        turns = {"aah": lambda: call(aah), "bare": lambda: call(plain), "commits": commit}
        with Path(f"{mode}.jsonl").open("a") as times:
            for number in range(WARM_UP + int(calls)):
                row = {}
                for what, turn in turns.items():
                    began = time.perf_counter()
                    await turn()
                    row[what] = time.perf_counter() - began
                if number >= WARM_UP:
                    print(json.dumps(row), file=times)
    print(ANSWER)


async def member(crowd):
    """Makes its second call only once the whole crowd has made its first."""
    async with Client(os.environ["AAH_MCP_URL"]) as client:
        await client.call_tool(*STEPS[0][:2])
        Path(f"{os.getpid()}.here").touch()
        while len(list(Path().glob("*.here"))) < int(crowd):
            await asyncio.sleep(0.5)
        print(f"It is {(await client.call_tool(*STEPS[1][:2])).content[0].text} tall.")


if __name__ == "__main__":
    asyncio.run({"bare": bare, "timer": timer, "member": member}[sys.argv[1]](*sys.argv[2:]))
