"""An MCP server of the older, stateful kind, as most written in TypeScript are."""

import asyncio
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from aah_app.core.scenario import Scenario, ToolSpec
from aah_app.tools.runner import ToolRunner

UNKNOWN_SESSION = {404: "Session not found", 400: "Bad Request: No valid session ID provided"}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, request = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if server.locked:
            return self.reply(401, {"error": "invalid_token"})
        if request["method"] == "initialize":
            server.sessions.add(session := str(next(server.numbers)))
            result = {"protocolVersion": "2025-06-18", "capabilities": {}, "serverInfo": {"name": "s", "version": "1"}}
            return self.reply(200, {"id": request["id"], "result": result}, session)
        if (session := self.headers["Mcp-Session-Id"]) not in server.sessions:
            status = server.expired_status if session else 400
            return self.reply(status, {"id": None, "error": {"code": -32000, "message": UNKNOWN_SESSION[status]}})
        if "id" not in request:
            return self.reply(202, {})
        if request["method"] == "tools/list":
            return self.reply(200, {"id": request["id"], "result": {"tools": []}})
        server.calls.append(arguments := request["params"]["arguments"])
        content = [{"type": "text", "text": text} for text in arguments.get("texts", ["done"])]
        return self.reply(200, {"id": request["id"], "result": {"content": content} | arguments.get("more", {})})

    def do_GET(self):
        self.reply(405, {})

    do_DELETE = do_GET

    def reply(self, status, body, session=None):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        if session:
            self.send_header("Mcp-Session-Id", session)
        self.end_headers()
        self.wfile.write(json.dumps({"jsonrpc": "2.0"} | body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
async def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.sessions, server.calls, server.numbers, server.locked = set(), [], iter(range(99)), False
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        spec = ToolSpec(name="book", effects=True, mcp={"url": f"http://127.0.0.1:{server.server_port}/mcp"})
        runner = ToolRunner()
        server.call = lambda **arguments: runner.run(Scenario(id="s"), spec, arguments, {})
        yield server
        await runner.aclose()
        server.shutdown()


@pytest.mark.parametrize("status", UNKNOWN_SESSION)
async def test_an_expired_session_is_renewed_and_each_call_is_made_once(server, status):
    assert (await server.call(n=0)).content == "done"
    server.sessions, server.expired_status = set(), status
    outcomes = await asyncio.gather(*(server.call(n=n) for n in (1, 2, 3)))
    assert [outcome.content for outcome in outcomes] == ["done"] * 3
    assert (sorted(call["n"] for call in server.calls), len(server.sessions)) == ([0, 1, 2, 3], 1)


@pytest.mark.parametrize("from_the_start", [True, False])
async def test_a_refused_key_is_named_as_the_cause(server, from_the_start):
    if not from_the_start:
        await server.call()
    server.locked = True
    outcome = await server.call()
    assert outcome.status == "failed" and "HTTP 401 Unauthorized; check the key" in outcome.content


async def test_a_structured_result_is_shown_unless_the_text_holds_it(server):
    for texts, structured, shown in [
        (["Found 1 dock."], {"docks": ["D-7"]}, 'Found 1 dock.\n{"docks": ["D-7"]}'),
        ([], {"dock": 7}, '{"dock": 7}'),
        (['{"dock":7}'], {"dock": 7}, '{"dock":7}'),
        (["D-7"], {"result": "D-7"}, "D-7"),
        (["7", "8"], {"result": [7, 8]}, "7\n8"),
    ]:
        assert (await server.call(texts=texts, more={"structuredContent": structured})).content == shown
