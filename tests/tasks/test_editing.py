import re
import uuid
from pathlib import Path

import pytest
import yaml

from aah_app.authoring.editing import reconnect, save_path, save_task, stranded_copies, version_of
from aah_app.authoring.proof import prove_task
from aah_app.core.errors import AahError, Refused
from aah_app.core.scenario import Call, Expect, Scenario, Task, Unavailable
from aah_app.tasks.forms import form_of, task_from
from aah_app.tasks.load import load_scenario, load_what_works
from aah_app.tasks.schema import write_example
from aah_app.tasks.vague_edits import follow_edit
from aah_app.tasks.withholding import span_of, withhold
from aah_app.workbench.catalog import Catalog, saved_scenarios_dir, scenarios_at

pytestmark = pytest.mark.slow

NEW = Task(id="1e3", query="NO", note="two\nlines: #1 ü")
FILE = """\
# Mine.
tasks:
- id: a   # first
  query: |
    One.

# About b.
-
  {id: b, query: Two.}
# The tools.
tools: []
"""


def opened(text):
    Path("t.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return Catalog(None, []), load_scenario(Path("t.yaml"))


@pytest.mark.parametrize(
    ("index", "task", "ids"), [(0, NEW, "1e3 b"), (1, NEW, "a 1e3"), (None, NEW, "a b 1e3"), (0, None, "b")]
)
def test_saving_changes_one_task_and_keeps_comments_and_line_ends(index, task, ids):
    catalog, scenario = opened(FILE.replace("\n", "\r\n").encode("utf-8-sig"))
    saved = save_task(catalog, scenario, task, None if index is None else version_of(scenario.tasks[index]))
    assert [task.id for task in saved.tasks] == ids.split()
    assert load_scenario(Path("t.yaml")) == saved == catalog.scenario("t")
    data = Path("t.yaml").read_bytes()
    assert data.startswith(b"\xef\xbb\xbf# Mine.\r\n")
    assert b"# About b.\r\n" in data
    assert data.endswith(b"# The tools.\r\ntools: []\r\n")


COMMENTED = """\
x-usual: &usual [Leeds]
tools: [{name: find, played: true}, {name: log, played: true}]
tasks:  # 0
  - note: Be brief.  # 1
    id: a
    # 2
    Query: >-  # 3
      Where is
      # no comment
    calls:
      # 4
      - tool: find   # 5
      - {tool: log}  # 6
    expect:
      contains: *usual  # 7
      any_of: ["a # b",  # 8
               c]  # 9
    unavailable: find  # 10
  # 11
  - {id: b, query: Two.}  # 12
"""


@pytest.mark.parametrize(
    ("change", "kept"),
    [
        ({"query": "Two\nlines?"}, "    query: |-  # 3\n      Two\n"),
        ({"note": "", "max_steps": 3}, "    Query: >-  # 3\n      Where is\n"),
        ({"calls": [Call(tool="log"), Call(tool="find")]}, "      contains: *usual  # 7\n"),
        ({"calls": [], "expect": None, "unavailable": None}, "  - note: Be brief.  # 1\n"),
        ({"expect": Expect(contains=["Leeds"], any_of=["d"])}, "      contains: *usual  # 7\n      # 9\n"),
        ({"unavailable": Unavailable(tool="log")}, "    unavailable: {tool: log}  # 10\n"),
    ],
)
def test_saving_keeps_every_comment_and_the_lines_that_did_not_change(change, kept):
    catalog, scenario = opened(COMMENTED)
    new = scenario.tasks[0].model_copy(update=change)
    save_task(catalog, scenario, new, version_of(scenario.tasks[0]))
    assert load_scenario(Path("t.yaml")).tasks == [new, scenario.tasks[1]]
    text = Path("t.yaml").read_text(encoding="utf-8")
    assert sorted(map(int, re.findall(r"(?m)# (\d+)$", text))) == list(range(13))
    assert kept in text


@pytest.mark.parametrize("text", ["tools: []", "tasks: []\ntools: []", "tasks:\ntools: []"])
def test_a_first_task_can_be_added(text):
    assert save_task(*opened(text), NEW).tasks == [NEW]


def test_a_save_that_would_lose_something_is_refused_and_leaves_the_file(tmp_path):
    catalog, scenario = opened(FILE)
    with pytest.raises(Refused, match="already has a task 'b'"):
        save_task(catalog, scenario, NEW.model_copy(update={"id": "b"}))
    Path("t.yaml").write_text(FILE.replace("One.", "Changed."), encoding="utf-8")
    with pytest.raises(Refused, match="changed elsewhere"):
        save_task(catalog, scenario, NEW, version_of(scenario.tasks[0]))
    shared = "tasks:\n- {id: a, query: &q One.}\n- {id: b, query: *q}\n"
    catalog, scenario = opened(shared)
    with pytest.raises(AahError, match="left as it is"):
        save_task(catalog, scenario, NEW, version_of(scenario.tasks[0]))
    assert Path("t.yaml").read_text(encoding="utf-8") == shared
    assert not list(tmp_path.glob(".t*"))


async def test_a_spreadsheets_task_is_copied_to_the_data_folder_with_its_tools(tmp_path):
    write_example(tmp_path / "mine")
    scenario = load_scenario(tmp_path / "mine" / "parcels.csv")
    save_task(Catalog(None, []), scenario, scenario.tasks[0], version_of(scenario.tasks[0]))
    [copy] = load_what_works(saved_scenarios_dir())
    assert (copy.id, copy.tasks) == ("my-parcels", scenario.tasks[:1])
    assert (await prove_task(copy, copy.tasks[0])).status == "proved"
    (tmp_path / "mine" / "parcels.csv").rename(tmp_path / "mine" / "post.csv")
    assert load_what_works(saved_scenarios_dir()) == [copy]

    (tmp_path / "mine").rename(tmp_path / "moved")
    catalog = Catalog(None, [])
    assert list(stranded_copies(catalog)) == [copy.source]
    with pytest.raises(Refused, match="do not fit the tools of 'cinema'"):
        reconnect(catalog, "my-parcels.yaml", load_scenario(tmp_path / "moved" / "cinema.yaml"))
    reconnect(catalog, "my-parcels.yaml", load_scenario(tmp_path / "moved" / "post.csv"))
    assert stranded_copies(catalog) == {}
    assert catalog.scenario("my-parcels").tasks == copy.tasks


def test_saved_copies_stay_apart_where_file_names_ignore_case():
    ids = ["ferry", "Ferry", "FERRY", "ferry:", "ferry?"]
    assert len({save_path(Scenario(id=name, tools=[], tasks=[])).name.lower() for name in ids}) == len(ids)


def test_every_bundled_task_comes_through_the_form_unchanged():
    for scenario in (*scenarios_at([]), load_scenario(Path(__file__).parents[1] / "frozen" / "scenario-format-1.yaml")):
        assert [task_from(scenario, form_of(scenario, task)) for task in scenario.tasks] == scenario.tasks


@pytest.mark.parametrize(
    ("query", "name", "value", "vague"),
    [
        ("Where is the Salty Duchess?", "ship", "salty duchess", "Where is a certain ship?"),
        ('Play "Blue" now.', "songTitle", "Blue", "Play a certain song title now."),
        ("Is room 12 free at 12:30?", "room", 12, "Is a certain room free at 12:30?"),
        ("Send 750 grams.", "grams", 750, "Send some grams."),
        ("Send 12345.67 grams.", "grams", 12345.67, "Send some grams."),
        ("Book the Aquarium room.", "room", "Aquarium", "Book a certain room."),
        ("Encode the word MARMOT.", "text", "MARMOT", "Encode a certain word."),
        ("Find which room Turbo is in.", "device", "Turbo", "Find which room a certain device is in."),
        ("Send it to AC-3096.", "to", "AC-3096", "Send it to a certain one."),
        ("Oslo weather?", "city", "Oslo", "A certain city weather?"),
    ],
)
def test_withholding_names_the_fact_after_its_argument(query, name, value, vague):
    form = withhold(query, [span_of(query, value)], [Call(tool="t", arguments={name: value})])
    assert (form.query, form.withheld) == (vague, {name: value})


@pytest.mark.parametrize(
    ("query", "vague"),
    [
        ("Which depot has parcel PX-1041?", "Which depot has a certain parcel?"),
        ("Parcel PX-1041 is late.", "A certain parcel is late."),
        ("Please track PX-1041.", "Please track a certain code."),
    ],
)
def test_the_word_for_what_a_tool_is_about_stands_for_its_code(query, vague):
    calls = [Call(tool="track_parcel", arguments={"code": "PX-1041"})]
    assert withhold(query, [span_of(query, "PX-1041")], calls).query == vague


@pytest.mark.parametrize(
    ("marked", "arguments", "vague", "facts"),
    [
        ("Send [750 grams] to Oslo.", {"grams": 750}, "Send some grams to Oslo.", {"grams": 750}),
        ("Send [750 grams] to Oslo.", {}, "Send some grams to Oslo.", {"grams": "750 grams"}),
        ("Send [750] grams to [Oslo].", {}, "Send some grams to a certain place.", {"grams": "750", "place": "Oslo"}),
        ("It weighs [750g].", {"grams": 750}, "It weighs a certain number of grams.", {"grams": 750}),
        ("It weighs [2 kg].", {"weight_kg": 2}, "It weighs a certain weight.", {"weight_kg": 2}),
        ("Price a [750] gram parcel.", {"grams": 750}, "Price a parcel.", {"grams": 750}),
        ("Price a [750 gram] parcel.", {"grams": 750}, "Price a parcel.", {"grams": 750}),
        ("Buy [figs].", {"items": ["figs"]}, "Buy certain items.", {"items": ["figs"]}),
        ("Go to [Elm Road].", {"address": "Elm Road"}, "Go to a certain address.", {"address": "Elm Road"}),
        ("Is [Duchess] in?", {"ship": "Salty Duchess"}, "Is a certain ship in?", {"ship": "Salty Duchess"}),
        ("Is [Nosferatu] on?", {"film": ""}, "Is a certain film on?", {"film": "Nosferatu"}),
        (
            "Is room [12] free at [9:30]?",
            {},
            "Is a certain room free at a certain time?",
            {"room": "12", "time": "9:30"},
        ),
        ("Find the [red] van.", {}, "Find a certain van.", {"van": "red"}),
    ],
)
def test_marked_words_give_a_plain_phrase_and_a_fact_with_a_telling_name(marked, arguments, vague, facts):
    spans = [(at.start() - 2 * n, at.end() - 2 * n - 2) for n, at in enumerate(re.finditer(r"\[.*?]", marked))]
    form = withhold(re.sub(r"[][]", "", marked), spans, [Call(tool="t", arguments=arguments)])
    assert (form.query, form.withheld) == (vague, facts)


@pytest.mark.parametrize(
    ("after", "vague", "followed"),
    [
        ("At what time is Nosferatu shown?", "In which room is my film shown?", "At what time is my film shown?"),
        ("In which room is  Nosferatu shown?", "Where is it?", "Where is it?"),
        ("At what time is Nosferatu shown?", "Where is my film shown?", None),
        ("In which room is Metropolis shown?", "In which room is my film shown?", None),
        ("In which room is Nosferatu II shown?", "In which room is my film shown?", None),
    ],
)
def test_an_edit_of_the_request_reaches_its_vague_form_or_is_left_to_the_author(after, vague, followed):
    assert follow_edit("In which room is Nosferatu shown?", after, vague) == followed


def test_saving_a_task_keeps_its_own_keys_as_typed():
    catalog, scenario = opened(
        "tools:\n"
        "- {name: a, played: true, parameters: {properties: {x-key: {type: string}}}}\n"
        "- {name: b, played: true}\n"
        "tasks:\n"
        "- id: one\n"
        "  x-review: {ticket: 0123, at: 14:35, by: [NO, '12'], done: null}\n"
        "  x-notes: |\n    Two\n    lines.\n"
        "  query: One.\n"
        "  calls: [{tool: a, arguments: {x-key: k}, x-why: first}, {tool: b, x-why: second}]\n"
        "  Expect: {contains: one, x-source: page 3}\n"
    )
    [old] = scenario.tasks
    new = old.model_copy(update={"calls": [Call(tool="b"), Call(tool="a")], "expect": Expect(contains=["two"])})
    assert save_task(catalog, scenario, new, version_of(old)).tasks == [new]
    text = Path("t.yaml").read_text(encoding="utf-8")
    [saved] = yaml.load(text, yaml.BaseLoader)["tasks"]
    assert saved["x-review"] == {"ticket": "0123", "at": "14:35", "by": ["NO", "12"], "done": "null"}
    assert "{ticket: 0123, at: 14:35, by: [NO, '12'], done: null}" in text
    assert saved["x-notes"] == "Two\nlines.\n"
    assert saved["calls"] == [{"tool": "b", "x-why": "second"}, {"tool": "a", "x-why": "first"}]
    assert saved["expect"] == {"contains": ["two"], "x-source": "page 3"}


def test_two_projects_sheets_of_one_name_are_each_saved_with_their_own_tools(tmp_path):
    for project in ("first", "second", "first"):
        folder = tmp_path / project
        folder.mkdir(exist_ok=True)
        (folder / "tools.py").write_text(f"def water(): return {project!r}", encoding="utf-8")
        (folder / "watering.csv").write_text("query,tool\nWater it.,water", encoding="utf-8")
        scenario = load_scenario(folder / "watering.csv")
        saved = save_task(Catalog(None, []), scenario, Task(id=uuid.uuid4().hex, query="Again."))
        assert saved.tools[0].python == f"{folder.resolve() / 'tools.py'}:water"
    copies = {copy.id: len(copy.tasks) for copy in load_what_works(saved_scenarios_dir())}
    assert copies == {"my-watering": 2, "my-watering-2": 1}
