"""What an annotator is shown of a session: no model, no verdict, no cost, and nobody else's name."""

import json
from dataclasses import replace
from functools import partial

from aah_app.core import events as ev
from aah_app.core.brief import brief_of
from aah_app.core.scenario import Json
from aah_app.core.state import SessionState
from aah_app.noise.schemas import inline_root
from aah_app.study.contributions import answered_by
from aah_app.study.masking import ModelNames
from aah_app.views.session import live_view
from aah_app.views.transcript import Entry, Who, transcript

_FOR_GRADERS = ("request", "text", "call", "result", "question", "failure", "missing", "play", "help", "final")
_OF_CONVERSATIONS = ("policy", "said", "left")


def helper_view(names: ModelNames, name: str, state: SessionState, after: int) -> Json:
    view, hide = live_view(state, after, blind=True), partial(names.hidden, state)
    if request := view["request"]:
        # A call's id has the shape that its provider gives it.
        view["request"] = request | {"call_id": None, "text": hide(request["text"])}
    own = answered_by(name, state)
    view["unrated"] = [each | {"text": hide(each["text"])} for each in view["unrated"] if each["id"] in own]
    return view | {"entries": _entries(names, state, after, name)}


def grader_view(names: ModelNames, state: SessionState, with_expected: bool) -> Json:
    """It does not tell a person's help from a model's either."""
    entries = _as_overruled(_entries(names, state, -1, None), state)
    task = state.task
    expected = task.expect.model_dump(exclude_defaults=True) if task.expect and with_expected else None
    return {
        "entries": [entry | {"tags": []} for entry in entries if entry["kind"] in (*_FOR_GRADERS, *_OF_CONVERSATIONS)],
        "full_request": task.goal or brief_of(state).full_request,
        "expected": expected,
    }


def _as_overruled(entries: list[Entry], state: SessionState) -> list[Entry]:
    """Each reply stands once, as what it was taken for in the end: only a person overrules."""
    withdrawn = {
        seq for seq, _, body in state.events if isinstance(body, ev.HelpRequested) and body.id in state.withdrawn
    }
    kept = [entry for entry in entries if entry["seq"] not in withdrawn]
    for entry in [entry for entry in kept if entry["kind"] == "final"][:-1]:
        entry["kind"], entry["title"] = "question", "The agent asks"
    return kept


def _entries(names: ModelNames, state: SessionState, after: int, viewer: str | None) -> list[Entry]:
    def anonymous(event: ev.Event) -> ev.Event:
        given = event.body
        if not isinstance(given, ev.UserMove) or (given.helper == "human" and given.by == viewer):
            return event
        unrated = {"appropriate": None} if isinstance(given, ev.HelpGiven) else {}
        return event._replace(body=given.model_copy(update={"helper": "human", "by": "", **unrated}))

    entries = transcript(replace(state, events=[anonymous(event) for event in state.events]), after, blind=True)
    for entry in entries:
        # A model also writes as a simulated helper or a played tool, and the guard and tools quote it.
        if (entry["who"] != "helper" and entry["kind"] != "said") or viewer is None:
            entry["text"], entry["code"] = names.hidden(state, entry["text"]), names.hidden(state, entry["code"])
        if entry["kind"] == "result":  # a tag may quote the call
            entry["tags"] = [names.hidden(state, tag) for tag in entry["tags"]]
    return entries


def seat_view(state: SessionState, after: int) -> Json:
    """Only what a model in that seat would be sent: shown names, no brief, and no hint that a result is wrong."""
    entries = []
    for seq, _, body in state.events[after + 1 :]:
        if isinstance(body, ev.Started):
            if state.task.policy:
                entries.append(_entry(seq, "system", "policy", "Your policy", text=state.task.policy))
            if state.opening:
                entries.append(_entry(seq, "user", "request", "Request", text=state.opening))
        elif isinstance(body, ev.Said):
            entries.append(_entry(seq, "user", "said", "The user says", text=body.text))
        elif isinstance(body, ev.ToolResult):
            entries.append(_entry(seq, "tool", "result", "Result", code=body.content))
        elif isinstance(body, ev.Reply) and not body.calls:
            entries.append(
                _entry(
                    seq, "agent", "final", "Your answer" if state.task.turns else "Your final answer", text=body.text
                )
            )
        elif isinstance(body, ev.Reply):
            for call in body.calls:
                code = f"{call.name}({json.dumps(call.arguments, ensure_ascii=False)})"
                entries.append(_entry(seq, "agent", "call", "You call", code=code))
    return {
        "seq": state.seq,
        "status": state.status,
        "entries": entries,
        "tools": [tool.model_dump() | {"parameters": inline_root(tool.parameters)} for tool in state.offered_tools()],
        "turns_left": state.steps_left,
    }


def _entry(seq: int, who: Who, kind: str, title: str, text: str = "", code: str = "") -> Entry:
    return Entry(seq=seq, who=who, kind=kind, title=title, text=text, code=code, tags=[], tone="", cost="")
