"""What a suggestion from the room does, since phones send only text."""

import re
from functools import partial

from aah_app.core.events import HelpGiven
from aah_app.core.state import SessionState


def as_help(text: str, state: SessionState) -> HelpGiven:
    """While a tool is broken, naming one spare tool swaps it in, and naming a restorable one gives it back.

    Other text answers, or stands in for the tool.
    """
    request = state.pending
    assert request is not None
    given = partial(HelpGiven, request=request.id, by="The audience")
    broken = [name for name, slot in state.toolbox.items() if slot.state == "broken"]
    substitute = state.task.unavailable and state.task.unavailable.substitute
    candidates = [name for name, slot in state.toolbox.items() if slot.state == "spare" or name == substitute]
    named = [name for name in candidates if name not in broken and f" {_words(name)} " in f" {_words(text)} "]
    if broken and len(named) == 1 and request.kind != "play" and request.asked_by != "guard":
        return given(action="swap", tool=broken[0], substitute=named[0])
    restorable = state.task.unavailable and state.task.unavailable.restorable and request.asked_by != "guard"
    if restorable and (back := [name for name in broken if f" {_words(name)} " in f" {_words(text)} "]):
        return given(action="repair", tool=back[0])
    return given(action="answer" if request.kind == "question" else "stand_in", text=text)


def _words(text: str) -> str:
    """On a phone, underscores are hard to type."""
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))
