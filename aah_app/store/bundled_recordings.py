"""The bundled recordings: real sessions with a title, which stay out of the user's own totals."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from aah_app import paths
from aah_app.core import events as ev
from aah_app.core.state import SessionState, fold
from aah_app.store.recording_reader import read_recordings

CAPTION_BY = "AAH"


class Caption(NamedTuple):
    title: str
    description: str


def bundled_files() -> list[Path]:
    return sorted(paths.bundled("recordings").glob("*.jsonl"))


def bundled_sessions() -> dict[str, SessionState]:
    """By file name, without the suffix."""
    return {file.stem: fold(read_recordings(file)[0].events) for file in bundled_files()}


def as_example(events: Sequence[ev.Event], caption: Caption, tags: Sequence[str] = ()) -> list[ev.Event]:
    """The same session with the origin `bundled`, and its caption as a last note."""
    marked = [event._replace(body=_as_bundled(event.body)) for event in events]
    note = ev.Note(text=f"{caption.title}\n\n{caption.description}", tags=list(tags), by=CAPTION_BY)
    return [*marked, ev.Event(len(marked), marked[-1].at, note)]


def _as_bundled(body: ev.Body) -> ev.Body:
    if not isinstance(body, ev.Started | ev.Forked):
        return body
    # A batch's ids follow from its grid. The user's own run of that grid would take the example for its work.
    if isinstance(body, ev.Started) and body.config.origin == "batch":
        body = body.model_copy(update={"session": f"example-{body.session}"})
    return body.model_copy(update={"config": body.config.model_copy(update={"origin": "bundled"})})


def caption_of(state: SessionState) -> Caption | None:
    note = next((note for note in state.notes if note.by == CAPTION_BY), None)
    if note is None or state.config.origin != "bundled":
        return None
    title, _, description = note.text.partition("\n\n")
    return Caption(title, description)
