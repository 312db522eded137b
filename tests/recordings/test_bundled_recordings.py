import pytest

from aah_app.core.state import fold
from aah_app.engine.verify import first_difference
from aah_app.store.bundled_recordings import bundled_files, caption_of
from aah_app.store.recording_reader import read_recordings


def test_at_least_twelve_recordings_are_bundled_each_with_an_id_of_its_own():
    ids = {fold(read_recordings(file)[0].events).id for file in bundled_files()}
    assert len(ids) == len(bundled_files()) >= 12


@pytest.mark.parametrize("file", bundled_files(), ids=lambda file: file.stem)
def test_a_bundled_recording_verifies_and_has_a_caption(file):
    [recording] = read_recordings(file)
    assert (recording.has_checksums, recording.damage, first_difference(recording)) == (True, None, None)
    assert all(caption_of(fold(recording.events)))
