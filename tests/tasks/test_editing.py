from pathlib import Path

import pytest

from aah_app.core.errors import AahError, Refused
from aah_app.core.scenario import Call, Scenario, Task
from aah_app.service.catalog import Catalog, saved_scenarios_dir, scenarios_at
from aah_app.service.proof import prove_task
from aah_app.service.task_editing import save_path, save_task, version_of
from aah_app.tasks.forms import form_of, task_from
from aah_app.tasks.load import load_scenario, load_what_works
from aah_app.tasks.schema import write_example
from aah_app.tasks.withholding import span_of, withhold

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


async def test_a_spreadsheets_task_is_copied_to_the_data_folder_with_its_tools(tmp_path, caplog):
    write_example(tmp_path / "mine")
    scenario = load_scenario(tmp_path / "mine" / "parcels.csv")
    save_task(Catalog(None, []), scenario, scenario.tasks[0], version_of(scenario.tasks[0]))
    [copy] = load_what_works(saved_scenarios_dir())
    assert (copy.id, copy.tasks) == ("my-parcels", scenario.tasks[:1])
    assert (await prove_task(copy, copy.tasks[0])).status == "proved"
    (tmp_path / "mine" / "parcels.csv").unlink()
    assert load_what_works(saved_scenarios_dir()) == []
    assert "parcels.csv" in caplog.text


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
        ("Oslo weather?", "city", "Oslo", "A certain city weather?"),
    ],
)
def test_withholding_names_the_fact_after_its_argument(query, name, value, vague):
    form = withhold(query, [span_of(query, value)], [Call(tool="t", arguments={name: value})])
    assert (form.query, form.withheld) == (vague, {name: value})
