"""recording-format-1.jsonl is never written again: every later version must read it, and find the same in it."""

from contextlib import closing
from pathlib import Path
from typing import get_args

from aah_app.core import events as ev
from aah_app.engine.verify import first_difference
from aah_app.importing import import_paths
from aah_app.scoring.outcome import outcome_of
from aah_app.store.recording_reader import read_recordings
from aah_app.store.sessions import Store

SAMPLE = Path(__file__).with_name("recording-format-1.jsonl")


def test_the_sample_holds_every_type_of_event_and_verifies():
    [recording] = read_recordings(SAMPLE)
    assert {type(event.body) for event in recording.events} == set(get_args(ev.Body))
    assert (recording.has_checksums, recording.damage, first_difference(recording)) == (True, None, None)


def test_the_sample_imports_as_the_session_that_it_was():
    with closing(Store("sessions.db")) as store:
        assert import_paths(store, [SAMPLE]).sessions == {"added": 1}
        [state] = map(store.state, store.session_ids())
    outcome = outcome_of(state)
    assert (outcome.passed, outcome.source, outcome.aware) == (True, "check", True)
    assert (state.config.origin, state.config.noise, state.tags) == ("fork", "union", ["sample"])
    assert ([given.text for given in state.helps], state.ratings) == (["Skarra"], {"r1": True})
    assert state.requests[0].text.startswith("Which island? a\ud800b\0c\u2028d")
