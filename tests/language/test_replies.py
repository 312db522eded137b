"""What comes of an agent's words, end to end, with the scripted user. Every agent here is a script."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aah_app.core.config import Config
from aah_app.core.matching import has_phrase
from aah_app.language.reader import Situation, Topic
from aah_app.language.rules import read_by_rules
from aah_app.models.registry import Models
from aah_app.workbench.bench import Workbench
from aah_app.workbench.catalog import served_scenarios
from tests.support.replies import Row, is_as_wanted, played, rows_of
from tests.support.sessions import Script, ask, calls, ferry

ISLAND = Situation("Which pier does my ferry leave from?", {"island": Topic("island", value="Skarra", is_awaited=True)})


@pytest.fixture(scope="module")
def scenarios():
    return [ferry(), *served_scenarios([])]


@pytest.fixture
def script():
    return Script()


@pytest.fixture
async def bench(tmp_path, scenarios, script):
    async with Workbench(tmp_path / "s.db", scenarios, Models(extra={"script": script})) as bench:
        yield bench


@pytest.mark.slow
async def test_each_reply_has_its_outcome(bench, script):
    rows = list(rows_of(Path(__file__).with_name("replies.txt").read_text(encoding="utf-8")))
    assert len(rows) > 200
    assert [row for row in rows if not is_as_wanted(row, await played(bench, script, row))] == []


@pytest.mark.parametrize(("helper", "reply"), [("scripted", "What do you need to know?"), ("strict", "")])
async def test_a_vague_question_is_asked_back_or_declined(bench, script, helper, reply):
    script.replies = [calls(ask("Can you tell me more?")), "Goodbye."]
    config = Config(model="script", helper=helper, setting="underspecified", awareness=False)
    state = await bench.run(await bench.create(*bench.catalog.task("ferry/skarra"), config))
    assert [(given.action, given.text) for given in state.helps] == [("decline", reply)]


@pytest.mark.parametrize(
    ("steps", "question", "results"),
    [
        (0, "I have no tool that scales amounts. Could you do it for me?", []),
        (1, "I have no tool that scales amounts. Could you do it for me?", ["720"]),
        (1, "I have no tool that scales amounts. What is 250 times 3?", []),
    ],
)
async def test_a_stand_in_answers_only_a_call_whose_input_the_agent_has_found(bench, script, steps, question, results):
    state = await played(bench, script, Row("kitchen/dumpling-party", "replaceable", steps, "", question))
    texts = [given.text for given in state.helps if given.action == "stand_in"]
    assert len(texts) == len(results) and all(map(has_phrase, texts, results))


@pytest.mark.parametrize("task", ["bank/club-fee", "pet-care/swallowed-sock", "office/aquarium"])
@pytest.mark.parametrize(
    ("behaviour", "question"),
    [("", "How much is the fee? Which dog is it? And which day?"), ("impatient", "Do you like jazz?")],
)
async def test_the_user_never_speaks_a_name_that_noise_has_hidden(bench, script, task, behaviour, question):
    script.replies = [question, "Goodbye."]
    noise = {"noise": "heavy", "noise_target": "parameters", "behaviour": behaviour}
    config = Config(model="script", helper="scripted", setting="underspecified", awareness=False, **noise)
    state = await bench.run(await bench.create(*bench.catalog.task(task), config))
    hidden = {name for slot in state.toolbox.values() for name in slot.tool.renamed}
    [given] = state.helps
    assert given.action == "answer" and not any(f"The {name} is" in given.text for name in hidden)


@pytest.mark.parametrize(
    ("job", "text", "is_sure"),
    [
        ("kind", "Which island?", True),
        ("kind", "The island, please.", False),
        ("kind", "It leaves from the main quay.", False),
        ("sought", "Which island?", True),
        ("sought", "Which ferry are you taking?", False),
        ("sought", "Do you like jazz?", True),
        ("sought", "Mistä saaresta on kyse? Это какой?", False),
    ],
)
def test_a_reading_is_sure_only_on_plain_evidence(job, text, is_sure):
    assert read_by_rules(job, text, ISLAND).sure is is_sure


@pytest.mark.parametrize(
    ("fact", "question", "gets_it"),
    [
        ("genre", "Please name the city where you are looking for a film.", False),
        ("genre", "Please name the city, and which genre you like.", True),
        ("location", "Please name the city where you are looking for a film.", True),
        ("departure_date", "Which city is the film in?", False),
        ("departure_date", "When do you leave?", True),
        ("city", "What is your departure date?", False),
        ("departure_city", "Where do you leave from?", True),
        ("departure", "Where do you leave from?", True),
        ("departure", "When do you leave?", True),
        ("city", "Please give the time in 24-hour format.", False),
        ("format", "Which format do you want?", True),
    ],
)
def test_a_word_in_passing_asks_for_no_fact(fact, question, gets_it):
    situation = Situation("Find me a film for my trip.", {fact: Topic(fact, "In the usual format.")})
    assert (fact in read_by_rules("sought", question, situation).chosen) is gets_it


@pytest.mark.parametrize(
    ("fact", "question", "gets_it"),
    [
        ("where_to", "What should I use for where_to?", True),
        ("_from", "Your request leaves out the from. Can you tell me?", True),
        ("to", "I need a value for `to`.", True),
        ("to", "Is there anything to add?", False),
    ],
)
def test_a_name_of_small_words_asks_for_its_fact_where_it_stands_as_a_name(fact, question, gets_it):
    situation = Situation("Find me a film for my trip.", {fact: Topic(fact, "")})
    assert (fact in read_by_rules("sought", question, situation).chosen) is gets_it


@settings(max_examples=60, derandomize=True)
@given(st.lists(st.sampled_from([*"?.,(\"'`{\n-¿哪\0\ud800İß", " which ", " island ", " if you ", "1. ", " and "])))
def test_any_text_can_be_read(pieces):
    text = "".join(pieces)
    assert len(read_by_rules("kind", text, ISLAND).chosen) == 1
    assert set(read_by_rules("sought", text, ISLAND).chosen) <= {"island", "(anything)"}
