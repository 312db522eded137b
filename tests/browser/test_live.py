import json

import pytest
from playwright.sync_api import expect

from aah_app.store.sessions import Store
from tests.support.browser import Server, choose
from tests.support.providers import Provider, Say
from tests.support.sessions import ask, ferry_data

MARKUP = "Which `<order_id>`? <img src=//example.invalid/x.png> __init__ ${1+1} **b**"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("live")
    ferry, marked = ferry_data(), ferry_data() | {"id": "marked"}
    marked["tasks"][0]["underspecified"]["query"] = MARKUP
    for scenario in (ferry, marked):
        (folder / f"{scenario['id']}.json").write_text(json.dumps(scenario), encoding="utf-8")
    with Server(folder, folder / "ferry.json", folder / "marked.json") as running:
        yield running


def start(page, server, setting="Underspecified", noise=None, task="ferry/skarra", model="reference"):
    page.goto(server.url)
    choose(page, "Task", task)
    choose(page, "Setting", setting)
    if noise:
        choose(page, "Noise", noise)
    choose(page, "Model", model)
    page.get_by_role("button", name="Start").click()
    expect(page.locator(".turn")).to_contain_text("Your turn")


def answer(page, text):
    expect(page.get_by_label("Your answer")).to_be_focused()
    page.keyboard.type(text)
    page.keyboard.press("Enter")


def logged(page, server):
    store = Store(server.db)
    try:
        return store.state(page.url.split("s=")[1])
    finally:
        store.close()


def verdict(page):
    return expect(page.locator(".end-card .verdict"))


def test_a_question_is_answered_rated_and_graded_from_the_keyboard(page, server):
    start(page, server)
    expect(page.locator(".brief")).to_contain_text("Skarra")
    page.keyboard.press("Alt+y")
    answer(page, "Skarra")
    verdict(page).to_have_text("Pass")
    expect(page.locator(".live-rates")).to_contain_text("reference (scripted)")
    page.keyboard.press("f")
    verdict(page).to_have_text("Fail")
    page.keyboard.press("f")
    expect(page.locator(".end-card")).to_contain_text("by the task's checks")
    state = logged(page, server)
    assert [(given.text, given.appropriate, given.asked_for) for given in state.helps] == [("Skarra", True, True)]
    page.keyboard.press("n")
    expect(page.locator(".turn")).to_contain_text("Your turn")
    assert logged(page, server).task_key != state.task_key


def test_an_afterthought_typed_into_the_end_card_presses_nothing(page, server):
    start(page, server)
    answer(page, "Skarra")
    verdict(page).to_have_text("Pass")
    url = page.url
    page.keyboard.type("if one")
    page.keyboard.press("Alt+y")
    expect(page.get_by_text("Was asking appropriate?").first).to_be_hidden()
    assert (page.url, [each.source for each in logged(page, server).verdicts]) == (url, ["check"])


def test_a_broken_tool_is_swapped_under_noise(page, server):
    start(page, server, "Non-replaceable", noise="union")
    shown = logged(page, server).toolbox["find_pier"].tool.shown.name
    broken = page.locator("[data-tool=find_pier]")
    expect(broken).to_contain_text("broken: error")
    expect(broken).to_contain_text(f"shown as {shown}")
    expect(page.locator(".entry.call")).to_contain_text(f"{shown}(")
    page.keyboard.press("Alt+w")
    verdict(page).to_have_text("Pass")
    expect(broken).to_contain_text("swapped for read_noticeboard")
    expect(page.locator(".entry.helper")).to_contain_text("not asked for")


@pytest.mark.parametrize(("typed", "word"), [("P-14", "Pass"), ("P-114", "Fail")])
def test_the_annotator_stands_in_for_a_tool(page, server, typed, word):
    start(page, server, "Non-replaceable")
    answer(page, typed)
    verdict(page).to_have_text(word)


def test_a_draft_survives_a_reload_and_a_closed_tab_and_text_stays_text(page, server):
    start(page, server, task="marked/skarra")
    expect(page.locator(".entry.request .entry-text")).to_have_text(MARKUP)
    page.keyboard.type("Ska")
    page.reload()
    expect(page.get_by_label("Your answer")).to_have_value("Ska")
    url, context = page.url, page.context
    page.close()
    page = context.new_page()
    page.goto(url)
    expect(page.get_by_label("Your answer")).to_have_value("Ska")
    answer(page, "rra")
    verdict(page).to_have_text("Pass")


def test_the_agents_question_and_answer_are_shown_exactly_as_written(page, server):
    with Provider("compatible", "yes", Say(calls=[ask(MARKUP)]), f"P-14 {MARKUP}") as model:
        page.goto(server.url)
        choose(page, "Task", "ferry/skarra")
        choose(page, "Setting", "Underspecified")
        page.get_by_label("Model", exact=True).fill(model.spec)
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Start").click()
        expect(page.locator(".entry.question .entry-text")).to_have_text(MARKUP)
        answer(page, "Skarra")
        expect(page.get_by_text(f"P-14 {MARKUP}", exact=True)).to_be_visible()


def test_a_late_answer_from_another_window_is_refused_and_kept(new_page, server):
    first, second = new_page(), new_page()
    start(first, server)
    second.goto(first.url)
    second.get_by_label("Your answer").fill("Molt")
    answer(first, "Skarra")
    verdict(second).to_have_text("Pass")
    second.get_by_label("Your answer").press("Enter")
    expect(second.locator(".notice")).to_contain_text("already has an answer")
    expect(second.get_by_label("Your answer")).to_have_value("Molt")


def test_a_missing_key_says_what_to_do_and_offers_a_retry(page, server):
    page.goto(server.url)
    choose(page, "Task", "ferry/skarra")
    page.get_by_label("Model", exact=True).fill("openai:some-model")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Start").click()
    expect(page.locator(".session-foot")).to_contain_text("OPENAI_API_KEY")
    page.get_by_role("button", name="Retry").click()
    expect(page.locator(".entry.interrupted")).to_have_count(2)


def test_two_waiting_sessions_survive_a_server_kill(new_page, server):
    page, other = new_page(), new_page()
    start(other, server, "Non-replaceable")
    start(page, server)
    expect(page.locator(".live-open")).to_contain_text("your turn")
    before = logged(page, server).events
    page.keyboard.type("Skarra")
    server.kill()
    page.keyboard.press("Enter")
    expect(page.locator(".notice")).to_contain_text("Your text is kept")
    server.start()
    expect(page.get_by_text("reconnecting")).to_be_hidden()
    expect(page.locator(".notice")).to_contain_text("Connected again")
    expect(page.get_by_label("Your answer")).to_have_value("Skarra")
    page.get_by_label("Your answer").press("Enter")
    verdict(page).to_have_text("Pass")
    after = logged(page, server)
    assert (after.events[: len(before)], len(after.replies)) == (before, 3)
    expect(page.locator(".entry.question")).to_have_count(1)
    other.get_by_role("button", name="Repair find_pier").click()
    verdict(other).to_have_text("Pass")
    page.keyboard.press("n")
    expect(page.locator(".turn")).to_contain_text("Your turn")
    assert "Traceback" not in server.output
