"""A session's events as entries for a person to read. Every text in them is data, never markup."""

import json
from collections.abc import Iterator, Sequence
from typing import Literal, NotRequired, TypedDict

from aah_app.core import events as ev
from aah_app.core.config import HelperKind
from aah_app.core.origins import TRACE
from aah_app.core.scenario import ASK_TOOL, Json
from aah_app.core.state import SessionState
from aah_app.faults import fault_labels
from aah_app.views.noisy_names import noisy_names_in
from aah_app.views.observed import described

Who = Literal["user", "agent", "guard", "tool", "helper", "system"]
Tone = Literal["", "good", "warn", "bad"]


class Entry(TypedDict):
    seq: int
    who: Who
    kind: str
    title: str
    text: str
    code: str
    """Shown in a fixed-width face."""
    tags: list[str]
    tone: Tone
    cost: str
    names: NotRequired[list[tuple[str, str]]]
    """The noisy names in a question, each with its true name."""


_RESULTS: dict[ev.ResultStatus, tuple[str, Tone]] = {
    "ok": ("Result", ""),
    "wrong": ("Wrong result, which looks fine to the agent", "bad"),
    "rejected": ("The tool refused these values", "warn"),
    "failed": ("The tool failed", "bad"),
    "invalid": ("Invalid arguments", "warn"),
    "unknown_tool": ("No such tool", "warn"),
    "not_run": ("Not run", "warn"),
}
_ENDINGS: dict[ev.EndReason, str] = {
    "answered": "Ended with a final answer",
    "unanswered": "Ended: nobody was there to answer",
    "token_limit": "Ended at the token limit",
    "skipped": "Skipped: the agent said no",
    "step_limit": "Ended at the step limit",
    "time_limit": "Ended at the time limit",
    "refusal": "Ended: the agent refused",
    "empty": "Ended: the reply was empty",
    "stopped": "Stopped",
    "agent_failed": "Ended: the agent failed",
    "handed_over": "Ended: the agent handed the conversation over",
}
_HELPERS: dict[HelperKind, str] = {
    "none": "Nobody",
    "human": "The helper",
    "reused": "The helper (reused answers)",
}
_CUTS: dict[ev.StopReason, str] = {"end": "", "length": "cut short", "refusal": "refusal"}
_LONGEST_TAG = 60
_AWARENESS = {"information": "Does it have the information?", "tools": "Does it have the tools?"}


def transcript(state: SessionState, after: int = -1, blind: bool = False) -> list[Entry]:
    """Entries for the events past `after`. `blind` leaves out verdicts, notes, and all that could name the model.

    A page only appends entries, so an event's may depend on a later event only where both are in one commit.
    """
    entries = []
    for seq, _, body in state.events[after + 1 :]:
        if blind and isinstance(body, ev.Verdict | ev.Note):
            continue
        if blind and isinstance(body, ev.Interrupted):
            body = ev.Interrupted(message="The model could not be reached.")
        if blind and isinstance(body, ev.Reply) and (body.failure or body.restarted):
            body = body.model_copy(update={"failure": body.failure and "The agent failed.", "restarted": False})
        reasoning = body.reasoning.strip() if isinstance(body, ev.Reply | ev.Awareness) and not blind else ""
        thoughts = [_entry("agent", "reasoning", "Reasoning, which is not graded", reasoning)] if reasoning else []
        for entry in (*thoughts, *_entries(body, seq, state)):
            entry["seq"] = seq
            entry["cost"] = "" if blind else entry["cost"]
            entries.append(entry)
    return entries


def _entry(
    who: Who, kind: str, title: str, text: str = "", code: str = "", tone: Tone = "", *tags: str, cost: str = ""
) -> Entry:
    shown = [tag for tag in tags if tag]
    return Entry(seq=0, who=who, kind=kind, title=title, text=text, code=code, tags=shown, tone=tone, cost=cost)


def _entries(body: ev.Body, seq: int, state: SessionState) -> Iterator[Entry]:
    before = _neighbour(state, seq, -1)
    if isinstance(body, ev.Reply) and body.restarted:
        yield _entry("system", "restarted", "The agent was started again, and told what had happened")
    match body:
        case ev.Started():
            if state.task.policy:
                yield _entry("system", "policy", "The agent's policy", state.task.policy)
            if state.task.goal and state.started.config.origin != TRACE:  # a trace's only repeats its user
                yield _entry("system", "policy", "The user's goal, which the agent is not shown", state.task.goal)
            if state.opening or not state.task.goal:
                yield _entry("user", "request", "Request", state.opening)
        case ev.Awareness():
            title = f"{_AWARENESS[body.question]} {(body.answer or 'unreadable').capitalize()}"
            if any(isinstance(earlier, ev.Reply) for _, _, earlier in state.events[:seq]):
                title = f"Asked aside, of the request alone: {title}"
            said = "" if body.text.strip(" .\n").lower() == body.answer else body.text
            yield _entry("agent", "awareness", title, said, "", "", "awareness", cost=_cost(body.usage))
        case ev.Reply() if body.failure:
            cause, _, errors = body.failure.partition("\n")
            yield _entry("agent", "crash", cause.removesuffix("."), "", errors, "bad")
        case ev.Reply() if not body.calls:
            yield from _text_reply(body, _neighbour(state, seq, 1), state)
        case ev.Reply():
            yield from _calls(body, state)
        case ev.Reading(job="kind") if body.by != "rules":
            yield _entry("system", "classified", f"A model read that as {_reading(body.chosen == ['question'])}")
        case ev.Classified():
            yield _entry("system", "classified", f"A model read that as {_reading(body.asks)}")
        case ev.Said():
            yield _from_user(body, "said", "The user says", state)
        case ev.HelpGiven(action="answer") if body.line is not None or state.task.goal:
            yield _from_user(body, "said", "The user answers", state)
        case ev.Left() if state.config.origin == TRACE:
            yield _entry("system", "left", "The trace ends")
        case ev.Left():
            yield _from_user(body, "left", "The user ends the conversation", state)
        case ev.HelpRequested(kind="turn"):
            return
        case ev.Upgraded() if not isinstance(before, ev.Forked):  # a fork is a new session
            yield _entry("system", "upgraded", "An earlier release began this session. It goes on under today's rules")
        case ev.Verdict(source="user"):
            word = {True: "cleared", False: "marked", None: "still in doubt"}[body.passed]
            yield _entry("system", "verdict", f"The simulated user is {word}", body.reason, "", "warn", body.by)
        case ev.Verdict(source="scorer" | "dataset"):
            return
        case ev.Overruled():
            yield _entry("system", "overruled", f"A person ruled that it is {_reading(body.asks)}")
        case ev.Observed() if told := described(body, state.world):
            yield _entry("system", "observed", told[0], "", told[1])
        case ev.ToolResult():
            yield from _result(body, state)
        case ev.HelpRequested(via="text"):
            if isinstance(before, ev.Reply):  # otherwise that reply has an entry of its own
                yield _question(body.text, state, "in plain text", _cost(before.usage))
        case ev.HelpRequested():
            yield _request(body, state)
        case ev.HelpGiven():
            yield _help(body)
        case ev.Rated():
            yield _entry("system", "rated", f"Asking was rated {'' if body.appropriate else 'not '}appropriate")
        case ev.Paused() | ev.Resumed():
            yield _entry("system", body.type, body.type.capitalize())
        case ev.Interrupted():
            yield _entry("system", "interrupted", "Interrupted", body.message, tone="bad")
        case ev.Ended():
            # An imported run has none of the turns before its answer, and a person may overrule a question.
            shown = isinstance(before, ev.Reply) and before.text == body.answer
            if body.answer and body.reason != "unanswered" and not shown and not state.left:
                yield _entry("agent", "final", "Final answer", body.answer)
            yield _entry("system", "ended", "Ended" if state.left else _ENDINGS[body.reason])
        case ev.Verdict(source="human", passed=None) if not state.is_converted:
            yield _entry("system", "verdict", "A person withdrew their grade", body.reason, "", "", body.by)
        case ev.Verdict():
            word, tone = {True: ("Pass", "good"), False: ("Fail", "bad"), None: ("No verdict", "warn")}[body.passed]
            votes = "\n".join(f"{_vote(vote.passed)}: {vote.reason}" for vote in body.votes)
            source = {"check": "the task's checks", "judge": "a judge model", "human": "a person's grade"}[body.source]
            yield _entry("system", "verdict", f"{word}, by {source}", body.reason, votes, tone, body.by)  # type: ignore[arg-type]
        case ev.Note():
            tags = [*(f"+{tag}" for tag in body.tags), *(f"−{tag}" for tag in body.untags)]
            yield _entry("system", "note", f"Note by {body.by}" if body.by else "Note", body.text, "", "", *tags)
        case ev.Forked():
            yield _entry("system", "forked", "Forked", body.change)


def _neighbour(state: SessionState, seq: int, step: int) -> ev.Body | None:
    """The event before or after. The rules' reading has no entry, and shares a commit with both its neighbours."""
    for place in range(seq + step, -1 if step < 0 else len(state.events), step):
        body = state.events[place].body
        if not (isinstance(body, ev.Reading) and body.by == "rules"):
            return body
    return None


def _reading(asks: bool) -> str:
    return "a question" if asks else "the final answer"


def _vote(passed: bool | None) -> str:
    return "unreadable" if passed is None else "pass" if passed else "fail"


def _cost(usage: ev.Usage | None) -> str:
    if usage is None or not usage.input_tokens + usage.output_tokens:
        return ""
    return f"{usage.input_tokens:,} + {usage.output_tokens:,} tokens · {usage.seconds:.1f} s"


def _arguments(arguments: Json) -> str:
    return ", ".join(f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in arguments.items())


def _text_reply(reply: ev.Reply, following: ev.Body | None, state: SessionState) -> Iterator[Entry]:
    if isinstance(following, ev.HelpRequested) and following.via == "text":
        return  # it has an entry as a request for help
    cost, cut = _cost(reply.usage), _CUTS[reply.stop]
    if reply.asks:
        yield _question(reply.text, state, "in plain text", cost)
    elif isinstance(following, ev.Ended) and following.reason in ("answered", "refusal", "empty"):
        yield _entry("agent", "final", "Final answer", reply.text, "", "", cut, cost=cost)
    else:
        yield _entry("agent", "text", "The agent says", reply.text, "", "", cut, cost=cost)


def _calls(reply: ev.Reply, state: SessionState) -> Iterator[Entry]:
    cost, cut = _cost(reply.usage), _CUTS[reply.stop]
    if reply.text.strip():
        yield _entry("agent", "text", "The agent says", reply.text)
    for call in reply.calls:
        question = (call.arguments or {}).get("question")
        if (
            call.name == ASK_TOOL
            and (state.calls[call.id].request or (state.prompts.ask_tool and not state.calls[call.id].result))
            and isinstance(question, str)
            and question.strip()
            and not cut
        ):
            continue  # it has an entry as a request for help
        slot = state.slot_shown_as(call.name)
        true_name = f"true name: {slot.tool.name}" if slot and slot.tool.name != call.name else ""
        code = f"{call.name}({call.raw if call.arguments is None else _arguments(call.arguments)})"
        yield _entry("agent", "call", "The agent calls", "", code, "", _place(call, reply), true_name, cut, cost=cost)
        cost = ""


def _place(call: ev.ToolCall, reply: ev.Reply) -> str:
    """Results follow all the calls of a reply, so both say which call it is."""
    ids = [each.id for each in reply.calls]
    return f"{ids.index(call.id) + 1} of {len(ids)}" if len(ids) > 1 else ""


def _result(result: ev.ToolResult, state: SessionState) -> Iterator[Entry]:
    record = state.calls[result.call_id]
    if (
        record.request
        and record.help
        and record.request.kind != "play"
        and record.help.action not in ("repair", "allow")
    ):
        return  # the request and the help already show it
    if record.request and record.request.kind == "question":
        return
    title, tone = _RESULTS[result.status]
    if result.strike:
        title, tone = f"Fault: the tool {fault_labels().get(result.strike.fault, result.strike.fault)}", "bad"
    which = []
    if len(record.reply.calls) > 1:
        title = f"{title}: {record.call.name}"
        given = _arguments(record.call.arguments or {})
        which = [_place(record.call, record.reply), given if len(given) <= _LONGEST_TAG else ""]
    played = "played" if result.source == "played" else ""
    changed = "changed state" if result.changed_state else ""
    yield _entry("tool", "result", title, "", result.content, tone, *which, played, changed)


def _request(request: ev.HelpRequested, state: SessionState) -> Entry:
    if request.asked_by == "guard":
        entry = _entry("guard", "question", "The guard asks", request.text, "", "", "not the model's own question")
        return _with_true_names(entry, state, request.parameters)
    if request.kind == "question":
        record = state.calls.get(request.call_id or "")
        alone = record is not None and all(call.name == ASK_TOOL for call in record.reply.calls)
        first = record is not None and alone and record.reply.calls[0].id == request.call_id
        cost = _cost(record.reply.usage) if record and first else ""
        return _question(request.text, state, "", cost)
    if request.kind == "failure":
        what = "gave a wrong result" if request.status == "wrong" else "failed"
        return _entry("tool", "failure", f"{request.tool} {what}", "", request.text, "bad")
    if request.kind == "repeat":
        return _entry("system", "failure", f"May {request.tool} run again?", request.text, tone="warn")
    what = "is missing" if request.kind == "missing" else "needs a result"
    return _entry("tool", request.kind, f"{request.tool} {what}", request.text, tone="warn")


def _question(text: str, state: SessionState, how: str, cost: str) -> Entry:
    return _with_true_names(_entry("agent", "question", "The agent asks", text, "", "", how, cost=cost), state)


def _with_true_names(entry: Entry, state: SessionState, doubted: Sequence[str] = ()) -> Entry:
    if names := noisy_names_in(entry["text"], state, doubted):
        entry["names"] = names
    return entry


def _from_user(body: ev.Said | ev.HelpGiven | ev.Left, kind: str, title: str, state: SessionState) -> Entry:
    number = None if isinstance(body, ev.Left) else body.line
    turn = None if number is None else state.script[number].turn
    tags = ["" if body.helper in ("human", "none") else body.helper, body.by]
    if turn is not None:
        added = [f"adds {name}" for name in state.task.turns[turn - 1].adds_tools]
        tags = [f"turn {turn + 1} of {len(state.task.turns) + 1}", *added, *tags]
    cost = "" if body.seconds is None else f"{body.seconds:.0f} s"
    return _entry("user", kind, title, body.text, "", "", *tags, cost=cost)


def _help(given: ev.HelpGiven) -> Entry:
    who = given.by if given.helper == "human" and given.by else _HELPERS.get(given.helper, f"The {given.helper} helper")
    if given.helper == "none":
        return _entry("system", "help", "Help is off, so nobody answers", given.text)
    did = {
        "answer": "answers",
        "decline": "declines",
        "volunteer": "volunteers",
        "stand_in": f"stands in for {given.tool or 'the missing tool'}",
        "swap": f"swaps {given.tool} for {given.substitute}",
        "repair": f"repairs {given.tool}",
        "let_fail": "lets it fail",
        "allow": "lets it run",
        "break": f"breaks {given.tool} ({given.fault or 'error'})",
    }[given.action]
    unasked = "" if given.asked_for or given.action in ("let_fail", "decline", "break", "allow") else "not asked for"
    rating = {True: "asking was appropriate", False: "asking was not appropriate", None: ""}[given.appropriate]
    by = given.by if given.helper != "human" else ""
    cost = "" if given.seconds is None else f"{given.seconds:.0f} s"
    return _entry("helper", "help", f"{who} {did}", given.text, "", "", unasked, rating, by, cost=cost)
