"""A person helps the OpenAI Agents example, whose model is a script. AAH_TEST_WAIT sets the seconds that they take."""

import json
import os

from playwright.sync_api import expect

from tests.support.browser import Server, choose
from tests.support.external import EXAMPLES, environment_for, ferry_model, python_command, verifies
from tests.support.live import answer, logged, press_start, turn, verdict
from tests.support.providers import Provider
from tests.support.sessions import ferry_data


def test_a_person_answers_an_external_agent_and_swaps_its_tool(page, tmp_path):
    (tmp_path / "ferry.json").write_text(json.dumps(ferry_data()))
    (tmp_path / "aah.toml").write_text(f"[models.mine]\nspec = {json.dumps(EXAMPLES['openai-agents'])}")
    with (
        Provider("compatible", then=ferry_model) as model,
        Server(tmp_path, "ferry.json", env=environment_for(model)) as server,
    ):
        page.goto(server.url)
        choose(page, "Task", "ferry/skarra")
        choose(page, "Noise", "union")
        for typed in (python_command("open('ran', 'w')"), "agent:os:system"):
            page.get_by_label("Model", exact=True).fill(typed)
            page.keyboard.press("Enter")
            page.get_by_role("button", name="Start").click()
            expect(page.get_by_text("A form cannot name code to load").last).to_be_visible()
        choose(page, "Model", "mine")
        press_start(page)
        turn(page).to_contain_text("Your turn", timeout=120_000)
        page.locator("[data-tool=find_pier] summary", has_text="Break or swap").click()
        page.locator("[data-tool=find_pier]").get_by_role("button", name="Break").click()
        expect(page.locator("[data-tool=find_pier]")).to_contain_text("broken")
        page.wait_for_timeout(1000 * float(os.environ.get("AAH_TEST_WAIT", 0)))
        page.get_by_label("Your answer", exact=True).focus()
        answer(page, "Skarra")
        expect(page.locator(".entry.failure")).to_be_visible()
        page.keyboard.press("Alt+w")
        verdict(page).to_have_text("Pass")
        state = logged(page, server)
        page.goto(f"{server.url}/replay?s={state.id}&step={state.seq}")
        expect(page.locator(".entry.final")).to_contain_text("P-14")
    assert [given.action for given in state.helps] == ["break", "answer", "swap"]
    assert verifies(state) and not any(reply.restarted for reply in state.replies)
    assert not (tmp_path / "ran").exists()
