"""The form, and what stands around the session."""

from playwright.sync_api import expect

from tests.support.browser import Server, choose
from tests.support.live import box, logged, open_options, press_start, set_up, start


def test_any_whole_number_is_a_seed_and_a_bad_number_is_explained(page, live_server):
    set_up(page, live_server)
    open_options(page)
    seed, steps = page.get_by_label("Noise seed"), page.get_by_label("Step limit")
    seed.fill("98765432109876543211")
    press_start(page)
    assert logged(page, live_server).config.seed == 98765432109876543211
    steps.fill("98765432109876543211")
    page.get_by_role("button", name="Start").click()
    message = page.get_by_text("Step limit: it must be from 1 to 1,000").bounding_box()
    assert message["y"] > steps.bounding_box()["y"], "the message covers the form"
    seed.fill("seven")
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_text("'seven' is not a whole number")).to_be_visible()
    assert "Traceback" not in live_server.output


def test_the_rates_are_in_sight_open_sessions_differ_and_a_phone_has_the_brief_first(new_page, live_server):
    page = new_page(viewport={"width": 1280, "height": 800})
    start(page, live_server, "Non-replaceable", noise="union")
    for noise in ("slight", "clean"):
        url = page.url
        choose(page, "Noise", noise)
        press_start(page)
        expect(page).not_to_have_url(url)
    others = page.locator(".live-open a")
    expect(others.nth(0)).to_contain_text("non-replaceable · slight · reference")
    expect(others.nth(1)).to_contain_text("non-replaceable · union · reference")
    expect(page.locator(".live-rates")).to_be_in_viewport(ratio=1)
    page.set_viewport_size({"width": 390, "height": 844})
    assert page.locator(".brief").bounding_box()["y"] < box(page).bounding_box()["y"]
    page.get_by_role("button", name="Start").click()
    expect(others.nth(0)).to_contain_text("non-replaceable · reference")
    for turn in (page.locator(".entry.failure"), box(page)):
        expect(turn).to_be_in_viewport(ratio=0.9)


def test_a_second_server_works_in_the_same_tab(page, live_server, tmp_path):
    with Server(tmp_path) as second:
        for server in (live_server, live_server, second):
            page.goto(server.url)
            expect(page.locator(".welcome")).to_be_visible()


def test_a_panel_that_does_not_load_says_so(page, live_server):
    page.route("**/aah/static/panel.js", lambda route: route.abort())
    page.goto(live_server.url)
    expect(page.get_by_role("alert").filter(has_text="did not load")).to_be_visible()
