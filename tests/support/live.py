"""Working the live page as a person does."""

from contextlib import closing

from playwright.sync_api import expect

from aah_app.store.sessions import Store
from tests.support.browser import choose
from tests.support.providers import Provider, Say

MARKUP = "Which `<order_id>`? <img src=//example.invalid/x.png> __init__ ${1+1} **b**"
FIND_PIER = Say(calls=[("find_pier", {"island": "Skarra"})])


def agent(*turns, awareness="yes"):
    """A model server that takes these turns. A turn is what `Provider` takes as a reply."""
    remaining = list(turns)

    def reply(request):
        turn = remaining.pop(0) if request.tools else awareness
        return turn(request) if callable(turn) else turn

    return Provider("compatible", then=reply)


def after(event, turn):
    """A turn that is held back until the test sets the event."""
    return lambda _: (event.wait(120), turn)[1]


def set_up(page, server, setting="Underspecified", noise=None, task="ferry/skarra", model=None):
    """`model` is a `Provider`; without one, the scripted agent runs."""
    page.goto(server.url)
    choose(page, "Task", task)
    choose(page, "Setting", setting)
    if noise:
        choose(page, "Noise", noise)
    if model:
        page.get_by_label("Model", exact=True).fill(model.spec)
        page.keyboard.press("Enter")
    else:
        choose(page, "Model", "reference")


def open_options(page):
    """Gradio sets the fields' values once more a frame after it has drawn them, which would undo an instant edit."""
    page.get_by_role("button", name="Options").click()
    for label in ("Help is on", "Noise seed", "Step limit"):
        expect(page.get_by_label(label)).to_be_visible()
    page.evaluate("async () => { for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame); }")


def toggle(page, option):
    if not page.get_by_label(option).is_visible():
        open_options(page)
    page.get_by_label(option).click()


def press_start(page):
    page.get_by_role("button", name="Start").click()
    expect(page.locator(".entry.request")).to_be_visible()


def start(page, server, *set_up_as, **more):
    set_up(page, server, *set_up_as, **more)
    press_start(page)
    turn(page).to_contain_text("Your turn")


def box(page):
    return page.get_by_label("Your answer", exact=True)


def answer(page, text):
    expect(box(page)).to_be_focused()
    page.keyboard.type(text)
    page.keyboard.press("Enter")


def logged(page, server, session=None):
    with closing(Store(server.db)) as store:
        return store.state(session or page.url.split("s=")[1])


def turn(page):
    return expect(page.locator(".turn"))


def verdict(page):
    return expect(page.locator(".end-card .verdict"))
