"""Follows docs/guides/researcher.md, with its own files and commands."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect

from tests.support.browser import Server, choose

TUTORIAL = (Path(__file__).parents[2] / "docs/guides/researcher.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)\n```", TUTORIAL, re.DOTALL)


def aah(*arguments):
    done = subprocess.run([sys.executable, "-m", "aah_app", *arguments], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_from_a_function_and_a_csv_file_to_a_live_session_and_a_report(tmp_path, page):
    (tmp_path / "garden").mkdir()
    for name, text in zip(re.findall(r"as `(garden/\S+)`", TUTORIAL), blocks("python") + blocks("csv"), strict=True):
        (tmp_path / name).write_text(text, encoding="utf-8")
    check, serve, run, report = (shlex.split(line)[1:] for block in blocks("sh") for line in block.split("\n"))
    assert blocks("text")[0] in aah(*check)

    with Server(tmp_path, *serve[1:]) as server:
        page.goto(server.url)
        for label, choice in (("Task", "How much water does my fig need?"), ("Model", "reference")):
            assert f"`{choice}`" in TUTORIAL
            choose(page, label, choice)
        page.get_by_role("button", name="Start").click()
        expect(page.locator(".brief")).to_contain_text("fig")
        page.get_by_label("Your answer").fill("fig")
        page.get_by_label("Your answer").press("Enter")
        expect(page.locator(".end-card .verdict")).to_have_text("Pass")

    aah(*run)
    assert "underspecified" in aah(*report)
    rates = {(row["setting"], row["help"]): row["pass_rate"] for row in json.loads(aah(*report, "--format", "json"))}
    assert rates == {
        (setting, helped): float(helped or setting == "perfect")
        for setting in ("perfect", "underspecified", "replaceable")
        for helped in (False, True)
    }
