"""Typed text never becomes a command, is never sent as something else, and is never lost."""

import threading
from contextlib import closing

from playwright.sync_api import expect

from aah_app.store.sessions import Store
from tests.support.live import (
    FIND_PIER,
    after,
    agent,
    answer,
    box,
    logged,
    open_options,
    press_start,
    set_up,
    start,
    turn,
    verdict,
)
from tests.support.providers import Say
from tests.support.sessions import ask

WHICH = Say(calls=[ask("Which island?")])


def helps(page, server):
    return [(given.action, given.text) for given in logged(page, server).helps]


def test_words_typed_as_the_session_ends_are_kept_and_grade_nothing(page, live_server):
    go = threading.Event()
    with agent(after(go, "It leaves from P-62.")) as model:
        set_up(page, live_server, model=model)
        press_start(page)
        box(page).click()
        go.set()
        verdict(page).to_have_text("Fail")
    before = logged(page, live_server)
    page.keyboard.press("Alt+p")  # too late to pause
    for words in ("Puffin Island", "north pier", "fine"):
        page.keyboard.type(words)
        expect(box(page)).to_have_value(words)
        page.keyboard.press("Enter")
        expect(page.locator(".notice")).to_contain_text("This session has ended")
        expect(box(page)).to_have_value(words)
        box(page).fill("")
        page.keyboard.press("Escape")
    assert logged(page, live_server).events == before.events


def test_a_stray_letter_does_not_shut_out_the_next_task(page, live_server):
    start(page, live_server)
    answer(page, "Skarra")
    verdict(page).to_have_text("Pass")
    url = page.url
    page.keyboard.press("x")
    for _ in range(60):
        if page.url == url:
            page.keyboard.press("n", delay=400)
    assert page.url != url


def test_spaces_typed_after_start_begin_no_other_session(page, live_server):
    go = threading.Event()
    with agent(after(go, WHICH)) as model:
        set_up(page, live_server, model=model)
        press_start(page)
        page.keyboard.type("it is an island", delay=50)
        expect(box(page)).to_have_value("it is an island")
        go.set()
        turn(page).to_contain_text("Your turn")
    with closing(Store(live_server.db)) as store:
        assert len(store.query("SELECT id FROM sessions WHERE model = ?", (model.spec,))) == 1


def test_decline_sends_none_of_the_half_typed_text(page, live_server):
    with agent(WHICH, WHICH, FIND_PIER, "P-14") as model:
        start(page, live_server, model=model)
        page.keyboard.type("Ska")
        page.keyboard.press("Alt+k")
        expect(page.locator(".entry.question")).to_have_count(2)
        assert "Ska" not in model.requests[-1].text
        page.reload()
        page.get_by_role("button", name="Restore").click()
        answer(page, "rra")
        verdict(page).to_have_text("Pass")
    assert helps(page, live_server) == [("decline", ""), ("answer", "Skarra")]


def test_a_fact_is_still_volunteered_when_a_tool_fails_meanwhile(page, live_server):
    go = threading.Event()
    with agent(after(go, FIND_PIER), "P-14") as model:
        set_up(page, live_server, "Non-replaceable", model=model)
        press_start(page)
        box(page).press_sequentially("I am in")
        go.set()
        turn(page).to_contain_text("find_pier is not working")
        answer(page, " a hurry")
        expect(page.locator(".entry.helper")).to_contain_text("volunteers")
        turn(page).to_contain_text("find_pier is not working")
        answer(page, "P-14")
        expect(page.locator(".end-card")).to_be_visible()
    assert helps(page, live_server) == [("volunteer", "I am in a hurry"), ("stand_in", "P-14")]


def test_text_left_by_a_swap_is_set_aside_and_does_not_block_the_next_task(page, live_server):
    start(page, live_server, "Non-replaceable")
    url = page.url
    page.keyboard.type("P-1")
    page.keyboard.press("Alt+w")
    verdict(page).to_have_text("Pass")
    page.keyboard.press("n")
    expect(page).not_to_have_url(url)
    page.go_back()
    expect(page.locator(".set-aside")).to_contain_text("P-1")


def test_text_left_by_letting_it_fail_does_not_spoil_the_next_answer(page, live_server):
    with agent(FIND_PIER, WHICH, "P-14") as model:
        start(page, live_server, "Non-replaceable", model=model)
        page.keyboard.type("P-1")
        page.get_by_role("button", name="Let it fail").dblclick(delay=150)
        turn(page).to_contain_text("the agent asks")
        answer(page, "Skarra")
        expect(page.locator(".end-card")).to_be_visible()
    assert helps(page, live_server) == [("let_fail", ""), ("answer", "Skarra")]


def test_a_question_does_not_take_the_focus_from_another_box(page, live_server):
    go = threading.Event()
    with agent(after(go, WHICH)) as model:
        set_up(page, live_server, model=model)
        press_start(page)
        open_options(page)
        page.get_by_label("Your name").press_sequentially("An")
        go.set()
        turn(page).to_contain_text("Your turn")
    page.keyboard.type("a")
    expect(page.get_by_label("Your name")).to_have_value("Ana")


def test_tabbing_through_the_form_leaves_no_list_open(page, live_server):
    set_up(page, live_server)
    labels = ["Task", "Setting", "Noise", "Model"]
    page.get_by_label(labels[0], exact=True).click()
    for label in labels:
        expect(page.get_by_label(label, exact=True)).to_be_focused()
        page.keyboard.press("Tab")
    expect(page.get_by_role("listbox")).to_have_count(0)
