"""Tools behind a real MCP server, a loopback HTTP server and LangChain."""

import asyncio
import json
import shutil
import socket
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from aah_app.core.config import Config
from aah_app.core.events import to_json
from aah_app.core.scenario import Scenario, ToolSpec
from aah_app.reading.problems import BadFile
from aah_app.tasks.load import load_scenario
from aah_app.tools.runner import ToolRunner
from aah_app.workbench.bench import Workbench
from tests.support.browser import free_port

pytestmark = pytest.mark.slow

DEPOT = Path(__file__).with_name("mcp_depot.py")
SECRET = "hunter/two+2"
CRATE = {"sizes": [3, 4], "cargo": "tea"}
TASK = {
    "id": "tea",
    "query": "Where is a tea crate of sizes 3 and 4 loaded?",
    "calls": {"tool": "find_dock", "arguments": {"crate": CRATE}},
    "expect": "D-7",
    "unavailable": {"tool": "find_dock", "fault": "error", "substitute": "ask_foreman"},
}


def scenario_with(folder, *tools, tasks=(TASK,)):
    (folder / "depot.json").write_text(json.dumps({"tools": tools, "tasks": tasks}), encoding="utf-8")
    return load_scenario(folder / "depot.json")


async def assert_rescued_by_a_swap(scenario, model="reference", levels=("slight", "heavy", "union")):
    async with Workbench("sessions.db", [scenario]) as bench:
        for noise in levels:
            config = Config(
                model=model, setting="non-replaceable", noise=noise, helper="scripted", awareness=False,
                pause_on_failure=True,
            )  # fmt: skip
            state = await bench.run(await bench.create(scenario, scenario.tasks[0], config))
            results = [record.result for record in state.calls.values() if record.result.status == "ok"]
            assert any(tool.shown.name != tool.name or tool.renamed or tool.added for tool in state.started.tools)
            assert [given.action for given in state.helps] == ["swap"]
            assert (results[-1].tool, results[-1].arguments) == ("ask_foreman", {"load": CRATE})
            assert state.verdicts[-1].passed
            assert "hunter" not in "".join(to_json(event.body.model_dump()) for event in state.events)


@pytest.fixture
async def runner():
    runner = ToolRunner()
    yield runner
    await runner.aclose()


@pytest.fixture(autouse=True)
def secret(monkeypatch):
    monkeypatch.setenv("DEPOT_PASS", SECRET)


async def test_a_session_on_an_mcp_server_over_stdio(tmp_path):
    shutil.copy(DEPOT, tmp_path / "my depot.py")
    scenario = scenario_with(tmp_path, {"mcp": 'python "my depot.py"'})
    assert {tool.name: tool.effects for tool in scenario.tools} == {
        "find_dock": False,
        "ask_foreman": False,
        "misbehave": True,
    }
    assert scenario.tools[0].parameters["properties"] == {"crate": {"$ref": "#/$defs/Crate"}}
    await assert_rescued_by_a_swap(scenario)


async def test_a_session_on_an_mcp_server_over_http(tmp_path):
    port = free_port()
    source = {"url": f"http://127.0.0.1:{port}/mcp", "headers": {"X-Pass": "${DEPOT_PASS}"}}
    with subprocess.Popen([sys.executable, DEPOT, str(port)]) as server:
        try:
            while server.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            with pytest.raises(BadFile, match=r"no tool 'find_dok'\. Did you mean 'find_dock'"):
                scenario_with(tmp_path, {"name": "find_dok", "mcp": source})
            await assert_rescued_by_a_swap(scenario_with(tmp_path, {"mcp": source}), levels=["union"])
        finally:
            server.kill()
    with pytest.raises(BadFile, match="MCP server could not be reached"):
        scenario_with(tmp_path, {"mcp": source})


async def test_a_shared_mcp_server_that_dies_or_blocks_is_started_afresh(runner):
    source = {"command": ["python", str(DEPOT)], "env": {"DEPOT_PASS": "${DEPOT_PASS}"}, "shared": True}

    async def call(how, timeout=60):
        spec = ToolSpec(name="misbehave", mcp=source, timeout=timeout)
        return await runner.run(Scenario(id="s"), spec, {"how": how}, {})

    first, refused = await call("pid"), await call("refuse")
    assert (refused.status, refused.content) == ("rejected", "Not with [secret].")
    assert [(await call(how)).status for how in ("crash", "exit")] == ["failed", "failed"]
    second = await call("pid")
    assert (await call("block", timeout=0.2)).content == "The tool timed out."
    while (third := await call("pid")).status != "ok":
        await asyncio.sleep(0.1)
    assert len({int(outcome.content) for outcome in (first, second, third)}) == 3


def test_an_mcp_server_that_cannot_start_says_why(tmp_path):
    (tmp_path / "broken.py").write_text("import missing_library", encoding="utf-8")
    with pytest.raises(BadFile, match="No module named 'missing_library'"):
        scenario_with(tmp_path, {"mcp": "python broken.py"})


class Endpoint(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        self.server.seen.append((self.command, self.path, body, self.headers.get("X-Pass")))
        route = urlsplit(self.path).path.split("/")[1]
        if route == "hang":
            self.server.release.wait()
            return
        status = int(route) if route.isdigit() else {"moved": 307, "away": 307}.get(route, 200)
        self.send_response(status)
        self.send_header("Location", f"https://127.0.0.1:{self.server.server_port}/" if route == "away" else "/200")
        self.end_headers()
        dock = f"D-{sum(json.loads(body)['load']['sizes'])}" if route == "foreman" else "x" * 10**6 * (route == "big")
        self.wfile.write(f"{dock} for {self.headers.get('X-Pass')} at {self.path}".encode())

    do_POST = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def endpoint():
    with ThreadingHTTPServer(("127.0.0.1", 0), Endpoint) as server:
        server.seen, server.release, server.url = [], threading.Event(), f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.release.set()
        server.shutdown()


async def test_a_session_on_http_tools(tmp_path, endpoint):
    crate = {"type": "object", "properties": {"sizes": {"type": "array"}, "cargo": {"enum": ["fish", "tea"]}}}

    def tool(name, path, parameter):
        parameters = {"properties": {parameter: {"$ref": "#/$defs/c"}}, "required": parameter, "$defs": {"c": crate}}
        http = {"url": endpoint.url + path, "method": "post", "headers": {"X-Pass": "${DEPOT_PASS}"}}
        return {"name": name, "parameters": parameters, "http": http}

    scenario = scenario_with(tmp_path, tool("find_dock", "/dock", "crate"), tool("ask_foreman", "/foreman", "load"))
    assert all(tool.effects for tool in scenario.tools)
    await assert_rescued_by_a_swap(scenario)
    assert endpoint.seen == [("POST", "/foreman", json.dumps({"load": CRATE}), SECRET)] * 3


async def test_arguments_fill_the_address_as_text_only(endpoint, runner):
    spec = ToolSpec(name="t", http={"url": endpoint.url + "/200/{name}?key=${DEPOT_PASS}"})
    outcome = await runner.run(Scenario(id="s"), spec, {"name": "a/b?${HOME}", "tag": ["x y", 2], "all": True}, {})
    assert endpoint.seen[0][1] == "/200/a%2Fb%3F%24%7BHOME%7D?key=hunter%2Ftwo%2B2&tag=x+y&tag=2&all=true"
    assert "?key=[secret]" in outcome.content and "hunter" not in outcome.content
    assert (await runner.run(Scenario(id="s"), spec, {"name": ".."}, {})).status == "rejected"
    assert len(endpoint.seen) == 1


@pytest.mark.parametrize(
    ("path", "status", "content"),
    [
        ("/404", "rejected", "HTTP 404 Not Found"),
        ("/401", "failed", "for [secret]"),
        ("/503", "failed", "HTTP 503"),
        ("/moved", "ok", "at /200"),
        ("/away", "failed", "redirects to another address"),
        ("/big", "ok", "Result truncated"),
        ("/hang", "failed", "timed out"),
        ("/${DEPOT_UNSET}", "failed", "DEPOT_UNSET is not set"),
    ],
)
async def test_whatever_an_endpoint_does_is_an_outcome(endpoint, runner, path, status, content):
    http = {"url": endpoint.url + path, "headers": {"X-Pass": "${DEPOT_PASS}"}}
    outcome = await runner.run(
        Scenario(id="s"), ToolSpec(name="t", http=http, timeout=0.2 if "hang" in path else 30), {}, {}
    )
    assert outcome.status == status
    assert content in outcome.content


LANGCHAIN = '''
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.tools import tool
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import BaseModel

class Crate(BaseModel):
    sizes: list[int]
    cargo: str

@tool
def find_dock(crate: Crate) -> str:
    """Where a crate is loaded."""
    return f"D-{sum(crate.sizes)}"

@tool
def ask_foreman(load: Crate) -> str:
    """What the foreman says of a load."""
    return f"Take it to D-{sum(load.sizes)}"

class Scripted(BaseChatModel):
    """Calls whichever tool it is shown, by the names that it is shown, until one answers."""
    _llm_type = "scripted"

    def bind_tools(self, tools, **_):
        return self.bind(tools=[convert_to_openai_tool(one)["function"] for one in tools])

    def _generate(self, messages, stop=None, run_manager=None, tools=(), **_):
        reply = AIMessage(messages[-1].text)
        if "D-" not in reply.text:
            [shown] = [one for one in tools if one["name"] != "ask_human"]
            arguments = {name: {"sizes": [3, 4], "cargo": "tea"} for name in shown["parameters"]["properties"]}
            reply = AIMessage("", tool_calls=[{"name": shown["name"], "args": arguments, "id": str(len(messages))}])
        return ChatResult(generations=[ChatGeneration(message=reply)])

model = Scripted()
'''


async def test_a_session_on_langchain_tools_with_a_langchain_chat_model(tmp_path):
    (tmp_path / "depot_agent.py").write_text(LANGCHAIN, encoding="utf-8")
    scenario = scenario_with(tmp_path, "depot_agent:find_dock", "depot_agent:ask_foreman")
    await assert_rescued_by_a_swap(scenario, "python:depot_agent:model", levels=["slight", "medium"])
