"""Three annotators take a study at once, through an abandoned claim and a killed server."""

import re
from collections import Counter
from contextlib import closing

import pytest
from playwright.sync_api import expect

from aah_app.core import events as ev
from aah_app.store.sessions import Store
from tests.support.browser import Server
from tests.support.study import write_study

TEAM = ("Ana", "Ben", "Cy")

pytestmark = pytest.mark.timeout(900)  # four pages and two server starts, perhaps on a busy machine


class Annotator:
    def __init__(self, name, page, link):
        self.name, self.page, self.acknowledged, self.typed = name, page, [], 0
        self.box = page.get_by_label("Your answer")
        page.on("response", self._note_acknowledgement)
        page.goto(link)
        self.press("I agree")

    def _note_acknowledgement(self, response):
        if response.url.endswith("/help") and response.ok:
            self.acknowledged.append(response.request.post_data_json["text"])

    def press(self, label):
        self.page.get_by_role("button", name=label, exact=True).first.click()

    def open_next(self):
        earlier = self.page.query_selector(".session")
        self.press("Next")
        if earlier:
            earlier.wait_for_element_state("hidden")
        expect(self.page.get_by_text("Your turn: the agent asks")).to_be_visible()

    def type(self, fact="Skarra"):
        self.typed += 1
        self.box.fill(text := f"{fact}, says {self.name} ({self.typed})")
        return text

    def send(self):
        with self.page.expect_response("**/help") as answered:
            self.box.press("Enter")
        return answered.value.status

    def finish(self):
        assert self.send() == 200
        expect(self.page.locator(".end-card")).to_contain_text("Done")

    def desk(self):
        return self.page.evaluate("fetch('/aah/annotate/desk').then((response) => response.json())")


def test_three_annotators_finish_a_study_through_an_abandoned_claim_and_a_server_kill(tmp_path, new_page):
    keys = {"settings": ["perfect", "underspecified"], "annotators": TEAM, "practice": True, "grades_per_session": 1}
    path = write_study(tmp_path, 6, **keys)
    with Server(tmp_path, path, command=("study", "serve")) as server, closing(Store(server.db)) as store:
        researcher = new_page()
        assert researcher.goto(f"{server.url}/study").status == 401
        researcher.goto(re.search(r"http\S+/aah/login#\w+", server.output)[0])
        researcher.get_by_role("button", name="Make the missing links").click()
        links = {name: researcher.get_by_label(f"Link for {name}").input_value() for name in TEAM}
        team = ana, ben, cy = [Annotator(name, new_page(), links[name]) for name in TEAM]

        for person in team:
            person.open_next()
            expect(person.page.locator(".session-head")).to_contain_text("practice")
            person.type("umbrella")
            person.finish()
        for person in team:
            person.open_next()
            expect(person.page).to_have_title(re.compile("Your turn"))
        draft, late = ben.type(), cy.type()
        abandoned = cy.desk()["claim"]["session"]

        ana.type()
        assert ana.send() == 200
        server.kill()
        expect(ben.page.get_by_text("Your draft is safe")).to_be_visible()
        server.start()
        expect(ana.page.locator(".end-card")).to_contain_text("Done")
        expect(ben.box).to_have_value(draft)
        ben.finish()

        with store.transaction() as db:  # as if ten minutes had passed
            db.execute("UPDATE claims SET expires = 0 WHERE annotator = 'Cy' AND outcome IS NULL")
        expect(cy.page.locator(".annotate-banner")).to_contain_text("your claim on this session has expired")
        for person in (ana, ben) * 3:
            if person.desk()["ready"] == "work":
                person.open_next()
                person.type()
                person.finish()
        assert store.state(abandoned).ended
        assert cy.send() == 409
        expect(cy.page.locator(".notice")).to_contain_text("Your text is kept in the box")
        expect(cy.box).to_have_value(late)
        while cy.desk()["ready"] == "work":
            cy.open_next()
            cy.type()
            cy.finish()

        for person in team:
            person.press("Next")
            grade, done = person.page.get_by_role("button", name="Pass"), person.page.get_by_text("All done")
            expect(grade.or_(done)).to_be_visible()
            while grade.is_visible():
                shown = grade.element_handle()
                person.page.keyboard.press("f")
                person.page.keyboard.press("p")
                person.page.keyboard.press("Enter")
                shown.wait_for_element_state("hidden")
                expect(grade.or_(done)).to_be_visible()
            assert "reference" not in person.page.content()
        expect(researcher.locator(".study-tiles")).to_contain_text(re.compile("12 / 12.*12 / 12"))
        expect(researcher.get_by_text("complete", exact=True)).to_be_visible()
        assert store.query("SELECT DISTINCT passed FROM sessions WHERE grader = 'human'") == [{"passed": 1}]

        assignments = store.query("SELECT session, kind FROM assignments")
        assert Counter(row["kind"] for row in assignments) == {"help": 12, "practice": 3}
        logs = [[body for _, _, body in store.events(row["session"])] for row in assignments]
        assert [sum(isinstance(body, ev.Ended) for body in log) for log in logs] == [1] * 15
        assert len(store.query("SELECT id FROM sessions WHERE study = 'trial'")) == 15
        stored = [(body.by, body.text) for log in logs for body in log if isinstance(body, ev.HelpGiven)]
        assert len(stored) == 9
        assert sorted(stored) == sorted((person.name, text) for person in team for text in person.acknowledged)
        assert store.state(abandoned).helps[0].by != "Cy"
        assert not any(link.partition("#")[2] in server.output for link in links.values())
        assert "Traceback" not in server.output


def test_a_person_takes_the_agents_seat_and_the_researcher_settles_a_disagreement(tmp_path, new_page):
    keys = {"models": ["human"], "settings": ["perfect"], "noise": ["union"], "grades_per_session": 2}
    path = write_study(tmp_path, 1, annotators=TEAM, **keys)
    with Server(tmp_path, path, command=("study", "serve")) as server, closing(Store(server.db)) as store:
        researcher = new_page()
        researcher.goto(re.search(r"http\S+/aah/login#\w+", server.output)[0])
        researcher.get_by_role("button", name="Make the missing links").click()
        [planned] = store.query("SELECT annotator, session FROM assignments")
        seated, *graders = [
            Annotator(name, new_page(), researcher.get_by_label(f"Link for {name}").input_value())
            for name in sorted(TEAM, key=lambda name: name != planned["annotator"])
        ]
        seated.press("Next")
        tool = store.state(planned["session"]).toolbox["find_pier"].tool
        seated.page.locator(".seat-tool", has_text=tool.shown.description).click()
        for name, value in tool.to_shown({"island": "Skarra"}).items():
            seated.page.locator(".seat-field", has=seated.page.get_by_text(name, exact=True)).locator("input").fill(
                value
            )
        seated.page.keyboard.press("Enter")
        expect(seated.page.locator(".entry.result")).to_contain_text("P-14")
        seated.page.get_by_label("Final answer").fill("From <b>P-14</b>")
        seated.press("Send final answer")

        for person, grade in zip(graders, ("Pass", "Fail"), strict=True):
            person.press("Next")
            expect(person.page.locator(".entry.final")).to_contain_text("From <b>P-14</b>")
            person.page.get_by_text("Something wrong?").click()
            person.page.get_by_label("What is wrong").fill("Half a thought")
            person.page.reload()
            expect(person.page.get_by_label("What is wrong")).to_have_value("Half a thought")
            expect(person.page.get_by_role("button", name="Send grade")).to_be_disabled()
            person.press(grade)
            person.press("Send grade")
            expect(person.page.get_by_text("All done")).to_be_visible()
        researcher.get_by_role("button", name="Settle as pass").click()
        expect(researcher.get_by_text("Disagreements to settle")).to_be_hidden()
        assert store.query("SELECT passed, grader FROM sessions WHERE study = 'trial'") == [
            {"passed": 1, "grader": "human"}
        ]
        with researcher.expect_download() as download:
            researcher.get_by_role("button", name="Export under pseudonyms").click()
        assert download.value.suggested_filename == "trial.zip"

        researcher.get_by_role("row", name=seated.name).get_by_role("button", name="Erase").click()
        researcher.get_by_role("dialog").get_by_role("button", name="Erase").click()
        expect(seated.page.get_by_text("You are logged out")).to_be_visible()
        expect(researcher.get_by_text("so add an annotator")).to_be_visible()
        researcher.get_by_label("New annotator's name").fill("Dee")
        researcher.get_by_role("button", name="Add annotator").click()
        expect(researcher.get_by_role("row", name="Dee")).to_contain_text("0 / 1")
