import asyncio
import inspect
import re
import socket
from contextlib import asynccontextmanager
from typing import Annotated

import gradio as gr
import httpx2
import pytest
import uvicorn
from fastapi import Depends, FastAPI, Request, Response
from fastapi.routing import iter_route_contexts
from gradio.context import LocalContext
from starlette.routing import Mount
from typer.testing import CliRunner

from aah_app.cli import build_app
from aah_app.core.config import Config
from aah_app.core.errors import AahError
from aah_app.store import links
from aah_app.ui import pages
from aah_app.ui.access import IDENTITIES, Identity, Logins, allow, sign_in
from aah_app.ui.context import App, ServeOptions
from aah_app.ui.gate import protect, rules_of
from aah_app.ui.server import create_server, own_routes, serve
from tests.support.sessions import workbench
from tests.support.study import URL, served, write_study

pytestmark = pytest.mark.slow

ROLES = ("researcher", "annotator", "audience", "nobody")
# Every route that is not the researcher's alone. A change here is a change to docs/access.md.
OPEN_TO = {
    r"/aah/(health|login|static/\{name\})": set(ROLES),
    r"/aah/annotate(/.*)?": {"annotator"},
}
ROOM = r"/aah/room(/.*)?|/join"
"""The workshop's routes. Each is held to its own rule, which must not name annotators."""


def client(server, url=URL, **options):
    transport = httpx2.ASGITransport(server, raise_app_exceptions=False)
    return httpx2.AsyncClient(transport=transport, base_url=url, **options)


def cookies_of(app, role):
    if role == "nobody":
        return {}
    store, whose = app.bench.store, ("Ana", "trial") if role == "annotator" else ()
    link = "" if role == "audience" else links.open_link(store, links.new_link(store, role, *whose)).digest
    return dict([Logins(store).cookie(Identity(role, "Ana", "trial", link))])


def small_server(tmp_path, **options):
    app = App(workbench(tmp_path / "a.db"), ServeOptions(**options))
    server = own_routes(app, [])

    @server.api_route("/aah/who", methods=["GET", "POST"])
    def who(identity: Annotated[Identity, Depends(allow("researcher", "annotator", "audience"))]):
        return [identity.role, identity.name]

    @server.post("/aah/enter", dependencies=[Depends(allow("nobody"))])
    def enter(request: Request, response: Response):
        sign_in(response, request, app, Identity("audience", "Row 3"))

    protect(server, app)
    return app, server


@asynccontextmanager
async def listening(server, *listeners):
    runner = uvicorn.Server(uvicorn.Config(server, log_level="error", lifespan="off", timeout_graceful_shutdown=1))
    task = asyncio.create_task(runner.serve(list(listeners)))
    try:
        yield
    finally:
        runner.should_exit = True
        await task


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """The real server with every page. Nothing that is allowed in gets to do anything."""
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("access")
        patch.setenv("AAH_HOME", str(folder))
        app = App(workbench(folder / "a.db"), ServeOptions(public_url="https://aah.test"))
        server = create_server(app)
    yield app, server, next(route for route in server.routes if isinstance(route, Mount)).app.app
    app.bench.store.close()


def concrete(path):
    return re.sub(r"\{[^}]*\}", "x", path)


async def test_every_own_route_has_a_rule_and_keeps_it_for_every_role(whole):
    app, server, _ = whole
    routes = [route for route in iter_route_contexts(server.routes) if not isinstance(route.original_route, Mount)]
    assert len(routes) > 30

    def stop_once_admitted(rule):
        async def admitted(request: Request):
            await rule(request)
            raise AahError("admitted")

        return admitted

    for route in routes:
        rules = set(rules_of(route.dependant))
        assert rules, f"{route.path} has no rule"
        server.dependency_overrides = {rule: stop_once_admitted(rule) for rule in rules}
        meant = next((roles for pattern, roles in OPEN_TO.items() if re.fullmatch(pattern, route.path)), {"researcher"})
        if re.fullmatch(ROOM, route.path):
            named = {role for rule in rules for role in rule.roles}
            assert "annotator" not in named or "nobody" in named
            meant = set(ROLES) if "nobody" in named else named
        for method in route.methods:
            answers = {}
            for role in ROLES:
                async with client(server, cookies=cookies_of(app, role)) as http:
                    answers[role] = await http.request(method, concrete(route.path), json={})
            admitted = {role for role, answer in answers.items() if answer.json() == {"error": "admitted"}}
            assert admitted == meant, (method, route.path)
            assert {answers[role].status_code for role in set(ROLES) - meant} <= {401, 403}
    server.dependency_overrides = {}


async def test_every_gradio_route_is_the_researchers_alone(whole):
    app, server, gradio = whole
    requests = [("GET", path) for path in ("/", *(page[2] for page in pages.PAGES), "/aah/unknown")]
    for route in iter_route_contexts(gradio.routes):
        requests += [(method, concrete(route.path)) for method in getattr(route, "methods", None) or ["GET"]]
    assert {"/config", "/gradio_api/queue/join", "/gradio_api/upload", "/gradio_api/file=x"} <= {p for _, p in requests}
    for role, status in (("annotator", 403), ("audience", 403), ("nobody", 401)):
        async with client(server, cookies=cookies_of(app, role)) as http:
            for method, path in requests:
                assert (await http.request(method, path)).status_code == status, (role, method, path)
    async with client(server, cookies=cookies_of(app, "researcher")) as http:
        for path in ("/config", "/", *(page[2] for page in pages.PAGES)):
            assert (await http.get(path)).status_code == 200, path


@pytest.mark.parametrize("role", ROLES)
async def test_every_gradio_handler_checks_the_role_itself(whole, role):
    handlers = [handler.fn for handler in whole[2].get_blocks().fns.values() if handler.fn]
    assert handlers
    identities = [] if role == "nobody" else [Identity(role)]
    LocalContext.request.set(gr.Request(Request({"type": "http", IDENTITIES: identities})))
    for handler in handlers:
        # No handler takes this argument, so one that is let through stops before it does anything.
        with pytest.raises(TypeError if role == "researcher" else gr.Error) as raised:
            result = handler(no_such_argument=1)
            if inspect.isasyncgen(result):
                await anext(result)
            await result if inspect.isawaitable(result) else next(result)
        assert ("no_such_argument" if role == "researcher" else "Only the researcher") in str(raised.value)


def test_a_route_without_a_rule_keeps_the_server_from_starting(whole):
    server = FastAPI(openapi_url=None)
    server.get("/aah/new")(lambda: None)
    with pytest.raises(RuntimeError, match="/aah/new has no access rule"):
        protect(server, whole[0])


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:9000"}, 200),
        ({"Host": "[::1]:7860"}, 200),
        ({"Origin": URL, "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "rebound.test:7860"}, 403),
        ({"Host": "localhost.rebound.test"}, 403),
        ({"Origin": "http://other.test"}, 403),
        ({"Origin": "http://127.0.0.1:8000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 403),
        ({"X-Forwarded-For": "127.0.0.1"}, 401),
        ({"X-Forwarded-Proto": "https"}, 401),
        ({"Forwarded": "for=127.0.0.1"}, 401),
        ({"Via": "1.1 proxy"}, 401),
    ],
)
async def test_only_a_direct_request_from_this_machine_is_the_operator(tmp_path, headers, status):
    async with client(small_server(tmp_path)[1]) as http:
        assert (await http.post("/aah/who", headers=headers)).status_code == status


async def test_another_site_may_link_here_and_not_embed(tmp_path):
    async with client(small_server(tmp_path)[1], headers={"Sec-Fetch-Site": "cross-site"}) as http:
        assert (await http.get("/aah/who", headers={"Sec-Fetch-Dest": "script"})).status_code == 403
        linked = await http.get("/aah/who", headers={"Sec-Fetch-Dest": "document"})
    assert linked.status_code == 200
    assert "default-src 'self'" in linked.headers["Content-Security-Policy"]
    assert linked.headers["Referrer-Policy"] == "same-origin"


@pytest.mark.parametrize("options", [{"host": "0.0.0.0"}, {"public_url": "https://aah.test"}, {"study": "study.yaml"}])
async def test_login_is_required_and_survives_a_restart(tmp_path, options):
    app, server = small_server(tmp_path, **options)  # called in this process; nothing listens
    token = links.new_link(app.bench.store, "researcher")
    async with client(server) as http:
        assert (await http.get("/aah/who")).status_code == 401
        assert (await http.post("/aah/login", json={"token": token[:-1]})).status_code == 401
        logged_in = await http.post("/aah/login", json={"token": token})
        assert "HttpOnly" in logged_in.headers["Set-Cookie"]
        assert (await http.post("/aah/login", json={"token": token})).status_code == 401, "it opens once"
    async with client(small_server(tmp_path, **options)[1], cookies=http.cookies) as later:
        assert (await later.get("/aah/who")).json() == ["researcher", ""]
    stored = b"".join(file.read_bytes() for file in tmp_path.glob("a.db*") if file.is_file())
    assert token.encode() not in stored


async def test_a_cookie_is_good_only_for_its_own_role_and_server(tmp_path):
    app, server = small_server(tmp_path, study="study.yaml")
    other, _ = small_server(tmp_path / "other", study="study.yaml")
    [researchers_name] = cookies_of(app, "researcher")
    foreign = [cookies_of(app, "annotator"), cookies_of(app, "audience"), cookies_of(other, "researcher"), {"": "x.y"}]
    for cookies in foreign:
        async with client(server, cookies={researchers_name: next(iter(cookies.values()))}) as http:
            assert (await http.get("/aah/who")).status_code == 401


async def test_behind_a_tls_proxy_the_cookie_is_secure(tmp_path):
    app, server = small_server(tmp_path, public_url="https://aah.test")
    async with client(server, headers={"Origin": "https://aah.test", "X-Forwarded-Proto": "https"}) as http:
        response = await http.post("/aah/login", json={"token": links.new_link(app.bench.store, "researcher")})
    assert "Secure" in response.headers["Set-Cookie"]


async def test_behind_a_tls_proxy_the_pages_call_the_public_address(whole):
    app, server, _ = whole
    forwarded = {"Host": "aah.test", "X-Forwarded-Host": "aah.test", "X-Forwarded-Proto": "https"}
    async with client(server, headers=forwarded, cookies=cookies_of(app, "researcher")) as http:
        assert (await http.get("/config")).json()["root"] == "https://aah.test"


def test_a_public_url_with_a_path_is_refused():
    with pytest.raises(AahError, match="no path"):
        serve(ServeOptions(public_url="https://aah.test/tools/aah"), 0)


async def test_the_login_command_prints_a_link_and_can_end_all_logins(tmp_path):
    app, server = small_server(tmp_path, study="study.yaml")
    links.remember_address(app.bench.store, URL)
    async with client(server, cookies=cookies_of(app, "researcher")) as http:
        printed = CliRunner().invoke(build_app(), ["login", "--revoke", "--db", str(tmp_path / "a.db")]).stdout.strip()
        assert (await http.get("/aah/who")).status_code == 401
    assert printed.startswith(f"{URL}/aah/login#")
    assert links.open_link(app.bench.store, printed.partition("#")[2]).role == "researcher"


async def test_a_second_listener_is_never_the_operator(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as own, socket.create_server(("127.0.0.1", 0)) as room:
        own_url, room_url = (f"http://127.0.0.1:{listener.getsockname()[1]}" for listener in (own, room))
        _, server = small_server(tmp_path, port=own.getsockname()[1])
        async with listening(server, own, room), httpx2.AsyncClient(trust_env=False, timeout=60) as http:
            assert (await http.get(f"{own_url}/aah/who")).json() == ["researcher", ""]
            assert (await http.get(f"{room_url}/aah/who")).status_code == 401
            as_if_own = {"Host": own_url.removeprefix("http://")}
            assert (await http.get(f"{room_url}/aah/who", headers=as_if_own)).status_code == 401
            assert (await http.get(f"{room_url}/aah/health", headers={"Host": "laptop.test"})).status_code == 200
            await http.post(f"{room_url}/aah/enter")
            assert (await http.get(f"{room_url}/aah/who")).json() == ["audience", "Row 3"]

            reader, writer = await asyncio.open_connection(*own.getsockname())
            writer.write(b"GET /aah/who HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n")  # as nginx does by default
            assert b" 401 " in await reader.readline()
            writer.close()


@pytest.mark.parametrize("role", ["annotator", "researcher"])
async def test_revoking_a_link_ends_its_open_stream(tmp_path, role):
    async with served(write_study(tmp_path)) as study:
        ana = await study.annotator("Ana")
        await study.run_ahead()
        session = await ana.next()
        person, prefix = (ana, "annotate/") if role == "annotator" else (study.researcher, "")
        with socket.create_server(("127.0.0.1", 0)) as listener:
            url = f"http://127.0.0.1:{listener.getsockname()[1]}/aah/{prefix}sessions/{session}"
            http = httpx2.AsyncClient(trust_env=False, timeout=60, cookies=person.http.cookies)
            async with listening(study.server, listener), http, http.stream("GET", f"{url}/stream") as stream:
                views = 0
                async for line in stream.aiter_lines():
                    if line.startswith("data:"):
                        views += 1
                        links.revoke_links(study.store, role, *(("Ana", "trial") if role == "annotator" else ()))
                assert views == 1
                assert (await http.get(f"{url}/view")).status_code == 401


async def test_an_annotator_reaches_only_the_session_that_they_have_claimed(tmp_path):
    async with served(write_study(tmp_path, grades_per_session=1)) as study:
        ana, ben = await study.annotator("Ana"), await study.annotator("Ben")
        await study.run_ahead()
        live = await study.bench.create(*study.bench.catalog.task("ferry/t0"), Config(model="reference"))
        await ana.next()
        forms = {
            "help": {"action": "answer", "request": "r1", "text": "Molt"},
            "final": {"request": "r1"},
            "reopen": {"text": "Molt", "turn": 1},
            "control": {"action": "pause"},
            "rating": {"request": "r1", "appropriate": True},
            "turn": {"seen": 0, "text": "P-14"},
            "flag": {"text": "Wrong"},
            "grade": {"passed": True},
            "leave": {"request": "r1"},
        }
        routes = [r for r in iter_route_contexts(study.server.routes) if r.path.startswith("/aah/annotate/sessions/")]
        assert len(routes) > len(forms)
        for session in (await ben.next(), live.state.id, "unknown"):
            before = study.store.events(session)
            for route in routes:
                [method], form = route.methods, forms.get(route.path.rpartition("/")[2], {})
                response = await ana.http.request(method, route.path.format(session=session), json=form)
                assert response.json() == {"error": "You have no such session."}, route.path
            assert study.store.events(session) == before
        await ana.do("grade", 404, passed=True)
        await ana.do("control", 422, action="stop")
        await ana.do("help", 422, action="answer", request="r1", text="Skarra", by="Ben")
