"""The room, opened on loopback beside sessions of the scripted agent that wait for an answer."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from tests.support.browser import Server
from tests.support.recordings import start
from tests.support.sessions import ferry_data, workbench

PHONE = {"viewport": {"width": 390, "height": 500}, "is_mobile": True, "has_touch": True}


async def waiting_sessions(db):
    async with workbench(db) as bench:
        return [(await start(bench)).state.id for _ in range(5)]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("room")
    (folder / "ferry.json").write_text(json.dumps(ferry_data()), encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch, ThreadPoolExecutor(1) as apart_from_playwright:
        patch.setenv("AAH_HOME", str(folder / "home"))
        waiting = apart_from_playwright.submit(asyncio.run, waiting_sessions(folder / "sessions.db")).result()
    with Server(folder, folder / "ferry.json", "--workshop", env={"HF_HUB_OFFLINE": "1"}) as server:
        server.waiting = waiting
        yield server


@pytest.fixture
def presenter(page, site):
    page.goto(f"{site.url}/?s={site.waiting.pop()}")
    yield page
    page.request.post(f"{site.url}/aah/stage/close", data={})


def open_room(presenter):
    """The link in the QR code."""
    presenter.get_by_label("Network address").select_option("127.0.0.1")
    presenter.get_by_role("button", name="Open", exact=True).click()
    link = f"{presenter.locator('.stage-url').inner_text()}/aah/room#{presenter.locator('.stage-code').inner_text()}"
    presenter.get_by_role("button", name="Back to the talk").click()
    return link


@pytest.fixture
def phones(presenter, new_page):
    presenter.get_by_role("button", name="Open to the room").click()
    link = open_room(presenter)
    pages = [new_page(**PHONE) for _ in range(2)]
    for phone in pages:
        phone.goto(link)
    return pages


def suggest(phone, text):
    phone.get_by_label("Suggest an answer").fill(text)
    phone.get_by_role("button", name="Suggest", exact=True).tap()
    expect(phone.get_by_label("Suggest an answer")).to_have_value("")


def test_the_list_holds_still_under_the_pointer_and_is_ranked_otherwise(presenter, phones):
    texts, votes = presenter.locator(".stage-suggestion .entry-text"), presenter.locator(".stage-suggestion .chip")
    suggest(phones[0], "Skarra")
    suggest(phones[1], "A rude joke")
    expect(texts).to_have_text(["Skarra", "A rude joke"])
    presenter.mouse.move(0, 0)
    phones[0].locator(".room-choice", has_text="joke").tap()
    expect(texts).to_have_text(["A rude joke", "Skarra"])
    for phone in phones:
        phone.locator(".room-choice", has_text="Skarra").tap()
    expect(texts).to_have_text(["Skarra", "A rude joke"])

    send = presenter.locator(".stage-suggestion", has_text="Skarra").get_by_role("button", name="Send")
    send.hover()
    for phone in phones:
        phone.locator(".room-choice", has_text="joke").tap()
    expect(votes).to_have_text(["0", "2"])
    expect(send).to_be_enabled()
    presenter.mouse.down()
    presenter.mouse.up()
    expect(presenter.locator(".entry.helper")).to_contain_text("Skarra")
    expect(phones[0].get_by_text("It passed.")).to_be_visible()


def test_a_second_window_leaves_the_phones_alone_until_it_is_told_to_take_over(presenter, phones, new_page, site):
    box = phones[0].get_by_label("Suggest an answer")
    box.fill("Skar")
    second = new_page()
    second.goto(f"{site.url}/?s={site.waiting.pop()}")
    expect(second.locator(".stage-card")).to_contain_text("another window")
    for _ in range(3):
        with phones[0].expect_response(lambda response: "/room/question" in response.url) as polled:
            pass
        assert polled.value.json()["topic"].startswith(presenter.url.split("s=")[1])
    expect(box).to_be_focused()
    expect(box).to_have_value("Skar")
    for window, typed in ((second, ""), (presenter, "Skar")):
        window.get_by_role("button", name="Show this one to the room").click()
        expect(box).to_have_value(typed)
    presenter.goto("about:blank")
    expect(second.locator(".stage-card")).to_contain_text("Nothing yet.")


def test_a_refusal_is_in_sight_and_the_new_link_joins_a_reopened_room(presenter, phones):
    phone = phones[0]
    for text in "abc":
        suggest(phone, text)
    phone.get_by_label("Suggest an answer").fill("d")
    phone.evaluate("scrollTo(0, document.body.scrollHeight)")
    phone.keyboard.press("Enter")
    expect(phone.get_by_role("alert")).to_contain_text("You have made 3 suggestions")
    expect(phone.get_by_role("alert")).to_be_in_viewport(ratio=1)
    expect(phone.get_by_label("Suggest an answer")).to_have_value("d")

    presenter.get_by_role("button", name="2 joined").click()
    presenter.keyboard.press("Alt+k")  # behind the dialog, this declines
    presenter.get_by_role("button", name="Close the room").click()
    expect(phone.get_by_text("The room is closed")).to_be_visible()
    phone.goto(open_room(presenter))
    expect(presenter.get_by_role("button", name="1 joined")).to_be_visible()
    suggest(phone, "Skarra")
    expect(presenter.locator(".stage-suggestion .entry-text")).to_have_text(["Skarra"])
