"""The page says what it is waiting for."""

import re
import threading

from playwright.sync_api import expect

from tests.support.live import FIND_PIER, after, agent, box, logged, press_start, set_up, turn, verdict
from tests.support.providers import Say, rate_limit

REPLY = "The ferry to <b>Skarra</b> leaves twice a day, and you will find it at P-14."


def test_text_and_reasoning_stream_apart_across_a_reload_and_are_logged_whole(page, live_server):
    go, writing = threading.Event(), page.locator(".entry.writing")
    with agent(FIND_PIER, Say(REPLY, thinking="The tool gave the pier.", midway=go)) as model:
        set_up(page, live_server, "Perfect", model=model)
        press_start(page)
        expect(writing).to_contain_text("The ferry to <b>Skarra</b>")
        page.reload()
        expect(writing).to_contain_text("The ferry to <b>Skarra</b>")
        expect(writing.locator(".thought")).to_have_text("The tool gave the pier.")
        expect(writing).not_to_contain_text("P-14")
        assert len(logged(page, live_server).replies) == 1
        go.set()
        verdict(page).to_have_text("Pass")
    expect(writing).to_be_hidden()
    expect(page.locator(".entry.final .entry-text")).to_have_text(REPLY)
    page.get_by_text("Reasoning, which is not graded").click()
    expect(page.locator(".entry.reasoning .thought")).to_be_visible()
    reply = logged(page, live_server).replies[-1]
    assert (reply.text, reply.reasoning) == (REPLY, "The tool gave the pier.")


def test_an_answer_begun_while_its_question_streams_in_is_that_answer(page, live_server):
    go = threading.Event()
    with agent(Say("Which island do you mean?", midway=go), FIND_PIER, "P-14") as model:
        set_up(page, live_server, model=model)
        press_start(page)
        expect(page.locator(".entry.writing")).to_contain_text("Which")
        box(page).press_sequentially("Skarra")
        go.set()
        turn(page).to_contain_text("Your turn")
        page.keyboard.press("Enter")
        verdict(page).to_have_text("Pass")
    assert [(given.action, given.text) for given in logged(page, live_server).helps] == [("answer", "Skarra")]


def test_a_slow_reply_and_a_rate_limit_are_named_and_retry_now_ends_the_wait(page, live_server):
    go = threading.Event()
    with agent(after(go, rate_limit(80)), FIND_PIER, REPLY) as model:
        set_up(page, live_server, "Perfect", model=model)
        press_start(page)
        turn(page).to_have_text(re.compile(r"Thinking for \d+ s"))
        go.set()
        turn(page).to_have_text(re.compile(r"ate limited.*, next try in \d\d s"))
        page.get_by_role("button", name="Retry now").click()
        verdict(page).to_have_text("Pass")
