from playwright.sync_api import expect

from aah_app import api
from tests.browser.test_results import listed, press
from tests.support.live import answer, logged, start, verdict


def test_a_person_sets_off_a_rate_limit_and_the_agent_waits(page, live_server):
    start(page, live_server)
    expect(page.locator(".turn")).to_contain_text("Your turn")
    tool = page.locator("[data-tool=find_pier]")
    tool.locator("summary", has_text="Break or swap").click()
    tool.get_by_label("Fault for find_pier").select_option("rate-limit")
    tool.get_by_role("button", name="Break").click()
    expect(tool).to_contain_text("broken: rate-limit")
    page.get_by_label("Your answer", exact=True).focus()
    answer(page, "Skarra")
    verdict(page).to_have_text("Pass")
    expect(page.locator(".entry", has_text="Fault: the tool refuses calls")).to_contain_text("Retry after")
    assert any(result.content.endswith("seconds have passed.") for result in logged(page, live_server).results)


def test_a_cell_of_agents_against_faults_leads_to_its_sessions(page, live_server):
    grid = {"suite": "faults", "task": "spilt-coffee,lost-scarf", "fault": "none,no-op"}
    api.run(model="reference:careful,reference:careless", db=live_server.db, **grid)
    page.goto(f"{live_server.url}/results?dataset=faults")
    press(page, page.locator("#figure-agents-by-fault .heatmap-label text", has_text="2 false claims"))
    expect(listed(page)).to_have_count(2)
    expect(page.locator(".replay-list").get_by_text("fault: no-op")).to_have_count(2)
