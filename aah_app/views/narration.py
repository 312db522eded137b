"""A session as plain lines of text."""

import json
from collections.abc import Iterator

from aah_app.core import events as ev
from aah_app.core.config import Config
from aah_app.core.origins import TRACE
from aah_app.core.state import SessionState, fold
from aah_app.scoring.outcome import outcome_of
from aah_app.views.observed import described
from aah_app.views.session import agent_label

_ENDINGS = {"unanswered": "on a question, with nobody to answer it"}


def narrate(state: SessionState, whole: bool = True) -> Iterator[tuple[str, str]]:
    """Pairs of who and what. A session that is not `whole` gets no outcome, since its grades may be lost."""
    started, config = state.started, fold(state.events[:1]).config
    yield "session", state.id
    yield "task", f"{state.task_key} ({config.setting}, {config.noise} noise)"
    yield "model", _cast(config)
    if started.credit:
        yield "from", started.credit
    for tool in started.tools:
        if changes := [(tool.name, tool.shown.name)] * (tool.name != tool.shown.name) + list(tool.renamed.items()):
            yield "noise", f"{tool.name}: " + ", ".join(f"{true} is shown as {shown}" for true, shown in changes)
        for name, value in tool.added.items():
            yield "noise", f'{tool.name}: {name} was added, and must be "{value}"'
    for name in ("policy",) if state.started.config.origin == TRACE else ("policy", "goal"):
        if text := getattr(state.task, name):
            yield name, text
    if state.opening or not state.task.goal:
        yield "0 user", state.opening
    for seq, _, body in state.events[1:]:
        yield from ((f"{seq} {who}", what) for who, what in _told(body, state))
    outcome = outcome_of(state)
    yield "outcome", f"{_grade(outcome.passed)}. {outcome.reason}" if whole else "unknown: the recording is damaged."


def _cast(config: Config) -> str:
    helper = f"{config.helper} {config.helper_name}".strip()
    return f"{agent_label(config)}; helper: {helper}"


def _grade(passed: bool | None) -> str:
    return "not scored" if passed is None else "pass" if passed else "fail"


def _told(body: ev.Body, state: SessionState) -> Iterator[tuple[str, str]]:
    if isinstance(body, ev.Awareness | ev.Reply) and body.reasoning:
        yield "thinks", body.reasoning
    match body:
        case ev.Awareness():
            yield "agent", f"(enough {body.question}? {body.answer or 'unreadable'}) {body.text}"
        case ev.Reply():
            if body.text or not body.calls:
                yield "agent", body.text
            for call in body.calls:
                arguments = call.raw if call.arguments is None else json.dumps(call.arguments, ensure_ascii=False)
                yield "call", f"{call.name} {arguments}"
        case ev.Observed():
            if told := described(body, state.world):
                yield "seen", ": ".join(filter(None, told))
        case ev.ToolResult():
            yield "result", f"({body.status}) {body.content}"
        case ev.HelpRequested(kind="turn"):
            return
        case ev.Left():
            yield "user", f"(ends the conversation; {f'{body.helper} {body.by}'.strip()}) {body.text}"
        case ev.HelpRequested():
            how = " in plain text" if body.via == "text" else ""
            yield "asks", f"({body.kind}{how}, from the {body.asked_by}) {body.text}"
        case ev.Reading():
            what = "that reply is" if body.job == "kind" else f"question {body.request} seeks"
            chosen = ", ".join(body.chosen) or "nothing that is missing"
            yield "read", f"{what}: {chosen} (by {body.by}{'' if body.sure else ', unsure'})"
        case ev.Said():
            yield "user", body.text
        case ev.Upgraded():
            yield "upgraded", "an earlier release began this session; it goes on under today's rules"
        case ev.Classified():
            yield "decided", f"that reply is {'a question' if body.asks else 'the final answer'} (by {body.by})"
        case ev.Overruled():
            what = "a question, so the session goes on and its grades are void" if body.asks else "the final answer"
            yield "overruled", f"that reply is {what} (by {body.by or 'a person'})"
        case ev.HelpGiven():
            about = " ".join(filter(None, (body.action, body.tool, body.substitute and f"for {body.substitute}")))
            yield "helper", f"({about}; {f'{body.helper} {body.by}'.strip()}) {body.text}"
        case ev.Forked():
            yield "fork", f"of {body.parent}: {body.change} Now {_cast(body.config)}"
        case ev.Rated():
            yield "rating", f"question {body.request} was {'' if body.appropriate else 'not '}appropriate"
        case ev.Interrupted():
            yield "error", body.message
        case ev.Ended():
            yield "ended", _ENDINGS.get(body.reason, body.reason.replace("_", " "))
        case ev.Verdict(source="scorer" | "dataset"):
            yield "scores", f"({body.by}) " + ", ".join(f"{name}={value}" for name, value in body.results.items())
        case ev.Verdict():
            yield "verdict", f"{_grade(body.passed)} ({f'{body.source} {body.by}'.strip()}). {body.reason}"
        case ev.Scored():
            yield "scores", f"({body.scorer}) " + ", ".join(f"{name}={value}" for name, value in body.results.items())
        case ev.Note():
            yield "note", " ".join([body.text, *(f"+{tag}" for tag in body.tags), *(f"-{tag}" for tag in body.untags)])
        case _:
            yield "event", body.type.replace("_", " ")
