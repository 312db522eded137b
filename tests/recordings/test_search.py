from contextlib import closing

import pytest

from aah_app.core import events as ev
from aah_app.core.config import Config
from aah_app.core.errors import AahError
from aah_app.core.scenario import Task
from aah_app.store import search
from aah_app.store.sessions import Store


def session(number):
    helper = {"helper": "human", "helper_name": f"annotator-{number % 4}"} if number % 2 else {}
    config = Config(model=f"model-{number % 3}", **helper)
    task = Task(id="t", query="Straße 100% sure" if number == 7 else "Plain request")
    bodies = [ev.Started(session=f"s{number}", config=config, scenario="x", task=task), ev.Ended(reason="answered")]
    if number % 5:
        bodies.append(ev.Verdict(source="judge", passed=number % 5 == 1))
    if number == 9:
        bodies.append(ev.Note(text="It's odd_", tags=["late-ask"]))
    return [ev.Event(seq, 0, body) for seq, body in enumerate(bodies)]


@pytest.fixture
def store():
    with closing(Store("s.db")) as store:
        store.add_sessions(map(session, range(12)))
        yield store


@pytest.mark.parametrize(
    ("pairs", "numbers"),
    [
        ([("model", "model-1"), ("outcome", "pass")], [1]),
        ([("model", "model-1"), ("model", "model-2"), ("help", "0")], [10, 8, 4, 2]),
        ([("not_model", "model-1"), ("not_model", "model-2")], [9, 6, 3, 0]),
        ([("helper_name", "annotator-3"), ("not_study", "pilot")], [11, 7, 3]),
        ([("outcome", "unscored")], [10, 5, 0]),
        ([("passed", "null")], [10, 5, 0]),
        ([("passed", "1"), ("guard", "false")], [11, 6, 1]),
        ([("q", "SURE strasse")], [7]),
        ([("q", "%")], [7]),
        ([("q", "it's _")], [9]),
        ([("tag", "late-ask")], [9]),
        ([("tag", "late")], []),
        ([("q", "LATE-ask")], [9]),
        ([("q", "#late")], [9]),
        ([("model", "model-0"), ("not_tag", "late-ask")], [6, 3, 0]),
        ([("model", "model-1"), ("not_outcome", "pass")], [10, 7, 4]),
        ([("model", "model-1"), ("help", "true")], [7, 1]),
        ([("model", "' OR 1 --\ud800")], []),
    ],
)
def test_filters(store, pairs, numbers):
    assert [row["id"] for row in search.find(store, pairs).rows] == [f"s{number}" for number in numbers]


def test_pages_hold_each_session_once_while_more_arrive(store):
    page = search.find(store, [], size=4)
    seen = page.rows
    while page.older is not None:
        store.add_sessions([session(100 + len(seen))])
        page = search.find(store, [], page.older, size=4)
        seen += page.rows
    assert [row["id"] for row in seen] == [f"s{number}" for number in reversed(range(12))]


@pytest.mark.parametrize("pair", [('id" OR "1', "1"), ("outcome", "good"), ("passed", "yes"), ("q", "a " * 999)])
def test_a_bad_filter_is_refused_and_never_ignored(store, pair):
    with pytest.raises(AahError):
        search.find(store, [pair])


def test_choices_are_the_values_in_use(store):
    assert search.choices(store, "helper_name") == ["annotator-1", "annotator-3"]
    assert search.tags(store) == ["late-ask"]
