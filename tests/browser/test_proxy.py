"""A study behind a real nginx with TLS, configured by the block in docs/access.md."""

import re
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import pytest
from playwright.sync_api import expect

from tests.support.browser import Server, free_port
from tests.support.needs import ROOT, skip_outside_ci
from tests.support.study import write_study

pytestmark = pytest.mark.timeout(600)

# What a distribution's nginx.conf would have around the block, kept inside the test's folder.
AROUND = """daemon off; master_process off; pid nginx.pid; error_log stderr;
events {{}}
http {{
    access_log access.log;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
{}
}}
"""
UPLOAD = """async () => {
  const body = new FormData();
  body.append("files", new Blob([new Uint8Array(3e6)]), "large.jsonl");
  return (await fetch("/gradio_api/upload", { method: "POST", body })).status;
}"""


def documented_block(folder, port, upstream):
    """Only the addresses and the certificate's folder differ from the docs."""
    [block] = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs" / "access.md").read_text(encoding="utf-8"), re.DOTALL)
    places = {"listen 443": f"listen 127.0.0.1:{port}", "http://127.0.0.1:7860": upstream, "/etc/ssl/aah": str(folder)}
    for documented, here in places.items():
        assert documented in block
        block = block.replace(documented, here)
    return block


@contextmanager
def nginx(folder, port, upstream):
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if not program or not shutil.which("openssl"):
        skip_outside_ci("nginx and openssl are needed")
    folder.mkdir()
    certificate = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout key.pem -out fullchain.pem"
    subprocess.run(certificate.split(), cwd=folder, check=True, capture_output=True)
    (folder / "nginx.conf").write_text(AROUND.format(documented_block(folder, port, upstream)), encoding="utf-8")
    with subprocess.Popen([program, "-p", str(folder), "-c", "nginx.conf"], cwd=folder) as process:
        try:
            while not is_listening(port):
                assert process.poll() is None, "nginx did not start"
                time.sleep(0.05)
            yield
        finally:
            process.kill()


def is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


def test_a_study_runs_behind_nginx_with_tls(tmp_path, new_page):
    port = free_port()
    public = f"https://127.0.0.1:{port}"
    path = write_study(tmp_path, 1, annotators=["Ana"])
    server = Server(tmp_path, path, "--public-url", public, command=("study", "serve"))
    with nginx(tmp_path / "nginx", port, server.url), server:
        researcher, ana, asked = new_page(ignore_https_errors=True), new_page(ignore_https_errors=True), []
        for page in (researcher, ana):
            page.on("request", lambda request: asked.append(request.url))
        assert researcher.goto(f"{public}/study").status == 401
        researcher.goto(re.search(r"https\S+/aah/login#\w+", server.output)[0])
        researcher.get_by_role("button", name="Make the missing links").click()
        link = researcher.get_by_label("Link for Ana").input_value()
        assert link.startswith(f"{public}/aah/login#")

        ana.goto(link)
        ana.get_by_role("button", name="I agree").click()
        ana.get_by_role("button", name="Next").click()
        expect(ana.get_by_text("Your turn: the agent asks")).to_be_visible()
        ana.get_by_label("Your answer").fill("Skarra")
        ana.keyboard.press("Enter")
        expect(ana.locator(".entry.final")).to_contain_text("P-14")
        followed = [url for url in asked if re.search("/(stream|view)[?]", url)]
        assert len(followed) == 1, "one stream brought both turns, with no fallback to polling"
        assert [cookie["secure"] for page in (researcher, ana) for cookie in page.context.cookies()] == [True, True]
        expect(researcher.locator(".study-tiles")).to_contain_text("1 / 1")

        researcher.get_by_role("row", name="Ana").get_by_role("button", name="Revoke").click()
        researcher.get_by_role("dialog").get_by_role("button", name="Revoke").click()
        expect(ana.get_by_text("You are logged out")).to_be_visible()

        researcher.goto(public)
        researcher.wait_for_function("window.aahModel")  # set once Gradio's own stream has brought the form
        assert researcher.evaluate(UPLOAD) == 200
        assert [url for url in asked if url.startswith("http") and not url.startswith(public)] == []
    assert link.partition("#")[2] not in (tmp_path / "nginx" / "access.log").read_text()
    assert "Traceback" not in server.output
