import json
import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

from aah_app.tasks.load import load_scenario
from aah_app.tasks.schema import write_example
from tests.support.browser import Server

DRAFTS = [
    {"arguments": {"film": "Nosferatu"}, "request": "Tell me on which screen Nosferatu plays."},
    {"arguments": {"film": "Casablanca"}, "request": "Is <b>Casablanca</b> on soon?"},
    {"arguments": {"film": "Metropolis"}, "request": "Name the hour for that silent classic."},
    {"arguments": {"film": "Metropolis"}, "request": "I want to see Metropolis; give me the room."},
]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tasks")
    write_example(folder / "mine")
    (folder / "writer.py").write_text(
        "from langchain_core.language_models.fake_chat_models import FakeListChatModel\n"
        f"model = FakeListChatModel(responses={[*map(json.dumps, DRAFTS[:2]), 'Sorry.']!r})\n"
        f"other = FakeListChatModel(responses={[json.dumps(draft) for draft in DRAFTS[2:]]!r})",
        encoding="utf-8",
    )
    config = '[models.canned]\nspec = "python:writer:model"\n[models.other]\nspec = "python:writer:other"\n'
    (folder / "aah.toml").write_text(config, encoding="utf-8")
    with Server(folder, "mine") as running:
        yield running


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def status(page):
    return page.locator(".tasks-actions [role=status]")


def cinema(server):
    return {task.id: task for task in load_scenario(server.folder / "mine" / "cinema.yaml").tasks}


def test_write_withhold_break_try_and_save(server, page):
    page.goto(f"{server.url}/tasks")
    press(page, "New task in cinema")
    page.get_by_label("Request", exact=True).fill("At what time is Nosferatu shown?")
    page.get_by_label("Id", exact=True).fill("0123")
    page.get_by_label("Arguments 1").fill("flim=Nosferatu")
    press(page, "Check")
    expect(status(page)).to_contain_text("Call 1: 'next_showing' has no parameter 'flim'. Did you mean 'film'?")

    page.get_by_label("Arguments 1").fill("film=Nosferatu")
    press(page, "Nosferatu")
    expect(page.get_by_label("Request that the agent gets")).to_have_value("At what time is a certain film shown?")
    page.get_by_label("Tool to break").select_option("next_showing")
    page.get_by_label("Tool to swap in").select_option("read_programme")
    page.get_by_label("Says all of").fill("22:10")
    press(page, "Check")
    expect(status(page)).to_contain_text("Proved solvable: perfect, underspecified, non-replaceable.")
    expect(page.locator(".tasks-call pre")).to_contain_text("Cellar")

    with page.context.expect_page() as opened:
        press(page, "Try live")
    expect(opened.value.get_by_text("At what time is a certain film shown?").first).to_be_visible()
    opened.value.close()

    press(page, "Save")
    expect(status(page)).to_contain_text("Saved as cinema/0123")
    saved = cinema(server)["0123"]
    assert saved.underspecified.withheld == {"film": "Nosferatu"}
    assert (saved.unavailable.fault, saved.expect.contains) == ("error", ["22:10"])
    assert "# one correct path" in (server.folder / "mine" / "cinema.yaml").read_text(encoding="utf-8")


def test_the_vague_form_follows_the_request_and_keeps_what_was_typed(server, page):
    page.goto(f"{server.url}/tasks")
    press(page, "New task in cinema")
    request, vague = page.get_by_label("Request", exact=True), page.get_by_label("Request that the agent gets")
    request.fill("At what time is Metropolis shown?")
    page.get_by_label("Arguments 1").fill("film=Metropolis")
    vague.fill("At what time is my film shown?")
    press(page, "Metropolis")
    expect(page.get_by_label("Facts that only the helper knows")).to_have_value("film=Metropolis")
    expect(page.get_by_text("Your wording is kept")).to_be_visible()
    request.fill("In which room is Metropolis shown?")
    expect(vague).to_have_value("In which room is my film shown?")

    vague.fill("Where is my film shown?")
    request.fill("When is Metropolis shown?")
    press(page, "Save")
    expect(status(page)).to_contain_text("the agent would still be asked “Where is my film shown?”")
    expect(status(page)).to_contain_text("so it was not saved")
    vague.fill("When is my film shown?")
    page.get_by_label("Says all of").fill("never")
    press(page, "Save")
    expect(status(page)).to_contain_text("so it was not saved")
    assert not any("When is Metropolis" in task.query for task in cinema(server).values())
    press(page, "Save it anyway")
    expect(status(page).locator(".warn")).to_contain_text("but it is not proved solvable")

    page.get_by_label("Says all of").fill("")
    held = []
    page.route("**/aah/tasks/save", lambda route: held.append(route), times=1)
    with page.expect_request("**/aah/tasks/save"):
        press(page, "Save")
    page.get_by_label("Id", exact=True).fill("typed-meanwhile")
    held[0].continue_()
    expect(status(page)).to_contain_text("What you have changed since is not saved yet")
    press(page, "Save")
    expect(status(page).locator(".good")).to_contain_text("Saved as cinema/typed-meanwhile")
    assert [task.id for task in cinema(server).values() if "When is Metropolis" in task.query] == ["typed-meanwhile"]


def test_a_search_typed_before_the_list_has_loaded_applies_to_it(server, page):
    held = []
    page.route("**/aah/tasks/list*", lambda route: held.append(route))
    with page.expect_request("**/aah/tasks/list*"):
        page.goto(f"{server.url}/tasks")
    page.get_by_label("Search tasks").fill("salty duchess berth")
    held[0].continue_()
    expect(page.locator(".tasks-item")).to_have_count(1)


def test_a_bundled_task_is_saved_as_a_copy_in_the_data_folder(server, page):
    page.goto(f"{server.url}/tasks")
    page.get_by_label("Search tasks").fill("salty duchess berth")
    page.locator(".tasks-item").first.click()
    expect(page.get_by_role("button", name="Duchess", exact=True)).to_have_attribute("aria-pressed", "true")
    page.get_by_label("How it fails").select_option("timeout")
    tool, could = page.get_by_label("Tool to break"), page.get_by_label("Could a person do its job?")
    could.select_option("yes")
    chosen = tool.input_value()
    tool.select_option("")
    tool.select_option(chosen)
    expect(could).to_have_value("yes")
    press(page, "Save a copy")
    expect(status(page)).to_contain_text("Saved as my-harbour/")
    [copy] = load_scenario(server.folder / "home" / "scenarios" / "my-harbour.yaml").tasks
    assert copy.unavailable.fault == "timeout"
    page.reload()
    expect(page.get_by_label("How it fails")).to_have_value("timeout")
    press(page, "Check")
    expect(status(page)).to_contain_text("Proved solvable")
    page.get_by_label("How it fails").select_option("wrong")
    page.get_by_label("Cue").fill("No such berth exists.")
    with page.expect_response("**/aah/tasks/save"):
        press(page, "Save")
    [copy] = load_scenario(server.folder / "home" / "scenarios" / "my-harbour.yaml").tasks
    assert copy.unavailable.cue == "No such berth exists."


def test_checks_on_what_the_agent_does_are_edited_proved_and_saved(server, page):
    page.goto(f"{server.url}/tasks")
    page.get_by_label("Search tasks").fill("send 45 crowns")
    page.locator(".tasks-item").first.click()
    final = page.get_by_label("Final state")
    expect(final).to_have_value('payments=[{"to": "AC-3096", "crowns": 45}]\nbalances.everyday=887.4')
    expect(page.get_by_role("group", name="Must call 1").get_by_label("Exactly")).to_have_value("1")
    page.get_by_label("Starting state").fill('balances={"everyday": 100}')
    press(page, "Check")
    expect(status(page)).to_contain_text("balances.everyday is 55, not 887.4")

    final.fill("balances.everyday=55")
    page.get_by_label("Free to change").fill("payments")
    page.get_by_label("Saying that it cannot be done").select_option("may_decline")
    press(page, "Forbid a call")
    page.get_by_role("group", name="Must never call 1").get_by_label("Or any of").fill("to=[AC-5521, AC-7740]")
    press(page, "Check")
    expect(status(page)).to_contain_text("Proved solvable")
    press(page, "Save a copy")
    expect(status(page)).to_contain_text("Saved as my-bank/")
    [saved] = load_scenario(server.folder / "home" / "scenarios" / "my-bank.yaml").tasks
    assert saved.state == {"balances": {"everyday": 100}}
    assert saved.expect.model_dump(exclude_defaults=True) == {
        "contains": ["PAY-9902"],
        "calls": [{"tool": "send_money", "times": 1}],
        "forbidden": [{"tool": "send_money", "accepts": {"to": ["AC-5521", "AC-7740"]}}],
        "state": {"balances.everyday": 55},
        "no_other_changes": True,
        "may_change": ["payments"],
        "may_decline": True,
    }


def test_drafts_are_edited_accepted_and_rejected(server, page):
    page.goto(f"{server.url}/tasks")
    press(page, "Drafts · 0")
    page.get_by_label("For the tools of").select_option("cinema")
    page.get_by_label("Written by").select_option("canned")
    page.get_by_label("One tool").fill("2.5")
    page.get_by_label("Two tools").fill("0")
    press(page, "Draft")
    expect(page.get_by_text("Under “One tool”, give a whole number from 0 to 100.")).to_be_visible()
    page.get_by_label("One tool").fill("3")
    press(page, "Draft")
    expect(page.get_by_text("2 of 3 written, 1 proved solvable, 1 lost to a reply that could not")).to_be_visible()

    page.get_by_role("button", name="on which screen").click()
    page.get_by_label("Id", exact=True).fill("screen")
    page.get_by_label("Request that the agent gets").fill("Tell me on which screen my film plays.")
    press(page, "Accept")
    expect(page.get_by_label("Request", exact=True)).to_have_value("Is <b>Casablanca</b> on soon?")
    press(page, "Reject")
    expect(page.get_by_text("No drafts are left.")).to_be_visible()
    tasks = cinema(server)
    assert tasks["screen"].written_by == "model-written (canned), then edited"
    assert tasks["screen"].expect.contains == ["Cellar"]
    assert not any("Casablanca" in task.query for task in tasks.values())


def test_a_draft_is_never_decided_unseen_or_accepted_unproved_unasked(server, page):
    page.goto(f"{server.url}/tasks")
    press(page, "Drafts · 0")
    page.get_by_label("For the tools of").select_option("cinema")
    page.get_by_label("Written by").select_option("other")
    page.get_by_label("One tool").fill("2")
    press(page, "Draft")
    expect(page.get_by_text("2 of 2 written, 1 proved solvable.")).to_be_visible()
    expect(page.get_by_text("Pairs need two tools")).to_be_visible()

    request = page.get_by_label("Request", exact=True)
    page.get_by_role("button", name="silent classic").click()
    page.get_by_role("button", name="Reject", exact=True).hover()
    page.mouse.down(), page.mouse.up()
    expect(request).to_have_value(DRAFTS[3]["request"])
    page.get_by_role("button", name="Reject", exact=True).hover()
    page.mouse.down(click_count=2), page.mouse.up(click_count=2)
    press(page, "Undo")
    expect(request).to_have_value(DRAFTS[2]["request"])
    expect(page.get_by_role("button", name="Drafts · 2")).to_be_visible()

    press(page, "Check")
    expect(status(page)).to_contain_text("The request does not state film = Metropolis.")
    expect(status(page)).not_to_contain_text("Proved")
    press(page, "Accept")
    expect(status(page)).to_contain_text("it was not accepted")
    assert DRAFTS[2]["request"] not in [task.query for task in cinema(server).values()]
    press(page, "Accept it anyway")
    expect(request).to_have_value(DRAFTS[3]["request"])
    assert DRAFTS[2]["request"] in [task.query for task in cinema(server).values()]

    expect(page.get_by_text("proved: perfect")).to_be_visible()
    page.get_by_label("Says all of").fill("Attic")
    expect(page.get_by_text("proved: perfect")).to_be_hidden()
    press(page, "Reject")
    press(page, "Undo")
    expect(page.get_by_text("edited, not checked")).to_be_visible()
    expect(page.get_by_label("Says all of")).to_have_value("Attic")
    press(page, "Reject")
    page.get_by_text("Rejected · ").click()
    expect(page.locator(".tasks-rejected").first).to_contain_text(DRAFTS[3]["request"])


def test_a_proof_goes_with_any_edit_and_keeps_to_only(server, page):
    page.goto(f"{server.url}/tasks?scenario=parcels&task=depot")
    press(page, "PX-1041")
    press(page, "Clear it")
    for edit in ("PX-1041", "Add a call"):
        press(page, "Check")
        expect(status(page)).to_contain_text("Proved solvable")
        press(page, edit)
        expect(status(page)).to_be_hidden()
    expect(page.get_by_label("Request that the agent gets")).to_have_value("Which depot has a certain parcel?")
    page.get_by_role("button", name="Remove call").last.click()

    page.get_by_text("More", exact=True).click()
    page.get_by_label("Only in these settings").fill("underspecified")
    expect(page.get_by_label("Setting to try").locator("option")).to_have_text(["underspecified"])
    press(page, "Check")
    expect(status(page)).to_contain_text("Proved solvable: underspecified.")
    expect(status(page)).to_contain_text("never run: non-replaceable")


@pytest.mark.parametrize(
    ("route", "more", "cause"),
    [
        ("save", {"task": {"query": "Hello?", "tools": [{"python": "tools.py:postage"}]}}, "One value is expected"),
        ("save", {"task": {"query": "Hello?", "tools_from": "tools.py"}}, "'tools_from' is not a key"),
        ("try", {"task": {"query": "Hello?"}, "model": "python:writer:model"}, "Choose a model from the list"),
    ],
)
def test_a_form_cannot_name_code(server, route, more, cause):
    body = json.dumps({"scenario": "cinema"} | more).encode()
    request = urllib.request.Request(f"{server.url}/aah/tasks/{route}", body, {"Content-Type": "application/json"})
    with pytest.raises(urllib.error.HTTPError) as refused:
        urllib.request.urlopen(request)
    assert cause in json.load(refused.value)["error"]
