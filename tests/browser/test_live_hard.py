from playwright.sync_api import expect

from tests.support.live import answer, logged, press_start, set_up, turn, verdict


def test_a_person_gives_several_facts_from_the_brief_in_their_own_words(page, live_server):
    set_up(page, live_server)
    page.get_by_label("Task", exact=True).fill("")
    page.keyboard.type("hard-shop/replacement")
    page.get_by_role("option", name="hard-shop/replacement").first.click()
    press_start(page)
    turn(page).to_contain_text("Your turn")
    brief = page.locator(".brief")
    expect(brief).to_contain_text("Withheld: quantity")
    expect(brief).to_contain_text("Only when asked for it: colour")
    answer(page, "The wool one, and make it three.")
    expect(page.get_by_text("Which colour?").first).to_be_visible()
    turn(page).to_contain_text("Your turn")
    answer(page, "green")
    verdict(page).to_contain_text("Pass")


def test_the_surprise_of_the_hard_suite_comes_from_it(page, live_server):
    set_up(page, live_server, task="task of the hard suite")
    press_start(page)
    assert logged(page, live_server).task_key.startswith("hard-")
