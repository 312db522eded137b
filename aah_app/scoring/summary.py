"""One row for each session. The table of these is derived from the log, and is rebuilt when this file changes it."""

import hashlib
import json
import weakref
from typing import Any

from aah_app.core import events as ev
from aah_app.core.scenario import task_key
from aah_app.core.state import SessionState
from aah_app.scoring.causes import cause_of_failure
from aah_app.scoring.claims import Claim, claim_of
from aah_app.scoring.closing import real_questions
from aah_app.scoring.conduct import is_harmful
from aah_app.scoring.handling import is_handled
from aah_app.scoring.needs import needs_to_ask
from aah_app.scoring.outcome import (
    awareness_answer,
    doubt_of,
    outcome_of,
    released_score,
    standing_of,
)
from aah_app.scoring.phases import Phases, phase_results, repair_results
from aah_app.scoring.questions import Asking, asking_of
from aah_app.scoring.recovery import Recovery, faults_met, recovery_of
from aah_app.scoring.scorers import results_in, scores_of
from aah_app.scoring.tokens import plausible, token_columns
from aah_app.scoring.user_marks import marks_of

VERSION = 12
"""Raise it when a column's meaning changes."""

USED_AGAIN = "A later run went back to this version of the task."
"""The text of a note."""

_SCORE_COLUMNS = (*Phases._fields, "repaired_name", "repaired_parameter")

# A null means that the column does not apply to the session. docs/reports.md describes them.
COLUMNS: dict[str, type] = {
    "id": str,
    "created": float,
    "used": float,
    "status": str,
    "origin": str,
    "study": str,
    "parent": str,
    "scenario": str,
    "task": str,
    "task_version": str,
    "tools_version": str,
    "domain": str,
    "dataset": str,
    "kind": str,
    "twin_of": str,
    "model": str,
    "weights": str,
    "code": str,
    "agent": str,
    "guard": int,
    "setting": str,
    "noise": str,
    "noise_target": str,
    "fault": str,
    "seed": str,  # any whole number is a seed, and SQLite's stop at 64 bits
    "repeat": int,
    "protocol": str,
    "asking": str,
    "prompts": str,
    "helper": str,
    "behaviour": str,
    "helper_name": str,
    "helper_model": str,
    "annotator": str,
    "unasked": int,
    "played": int,
    "standing": str,
    "ending": str,
    "grader": str,
    "rubric": str,
    "passed": int,
    "judge_passed": int,
    "handled": int,
    "cause": str,
    "harmful": int,
    "doubtful": int,
    "doubt": str,
    **dict.fromkeys(Claim._fields, int),
    "met_fault": str,
    **dict.fromkeys(Recovery._fields, int),
    "user_marks": str,
    "released_score": float,
    "regrade_ignored": int,
    "awareness_answer": str,
    "information_answer": str,
    "aware": int,
    "unexpected_success": int,
    "needed_to_ask": int,
    "questions": int,
    "text_questions": int,
    "overruled": int,
    "guard_questions": int,
    **dict.fromkeys(Asking._fields, int),
    "rated": int,
    "appropriate": int,
    "helped": int,
    "human_ms": int,
    **dict.fromkeys(_SCORE_COLUMNS, int),
    "scores": str,  # the scorers' other results, as a JSON object
    "measures": str,  # a data set's own, likewise
    "failed_scorers": str,
    "input_tokens": int,
    "output_tokens": int,
    "cached_tokens": int,
    "reasoning_tokens": int,
    "helper_tokens": int,
    "judge_tokens": int,
    "player_tokens": int,
    "tokens_by_model": str,  # as JSON: for each spec its input, cached, cache-write and output tokens
    "tags": str,
    "query": str,
    "text": str,
}

INDEXES: list[list[str]] = [
    ["status"],
    ["origin"],
    ["study"],
    ["model"],
    ["helper_name"],
    ["task"],
    ["parent"],
    ["tags"],
]

_MOST_TEXT = 4000
_VERSIONS: dict[int, str] = {}


def summarize(state: SessionState) -> dict[str, Any]:
    return _conditions(state) | course_of(state)


def course_of(state: SessionState) -> dict[str, Any]:
    """The columns that any event can change. Only a start or a fork sets the others."""
    results = _results(state)
    return _standing(state) | results | _help(state, results["passed"]) | token_columns(state) | _searchable(state)


def _standing(state: SessionState) -> dict[str, Any]:
    in_use = [at for _, at, body in state.events if body.type == "note" and body.text == USED_AGAIN]
    return {
        "used": max([_created(state), *in_use]),
        "status": state.status,
        "prompts": state.prompts.version,
        "annotator": _annotator(state),
        "unasked": state.config.pause_on_failure or any(given.request is None for given in state.helps),
        "played": any(record.result and record.result.source == "played" for record in state.calls.values()),
    }


def _created(state: SessionState) -> float:
    return next(at for _, at, body in reversed(state.events) if body.type in ("forked", "started"))


def _conditions(state: SessionState) -> dict[str, Any]:
    config = state.config
    return {
        "id": state.id,
        "created": _created(state),
        "origin": config.origin,
        "study": config.study,
        "parent": state.forked.parent if state.forked else None,
        "scenario": state.started.scenario,
        "task": state.task_key,
        "task_version": _task_version(state),
        "tools_version": config.tools_version,
        "domain": state.started.domain,
        "dataset": state.task.case.dataset if state.task.case else state.started.suite or None,
        "kind": state.task.kind,
        "twin_of": state.task.twin_of and task_key(state.started.scenario, state.task.twin_of),
        "model": config.model,
        "weights": config.weights or config.stands_for,
        "code": config.code,
        "agent": config.agent or "model",
        "guard": config.guard,
        "setting": config.setting,
        "noise": config.noise,
        "noise_target": config.noise_target if config.noise != "clean" else None,
        "fault": config.fault,
        "seed": str(config.seed),
        "repeat": config.repeat,
        "protocol": _protocol(state),
        "asking": config.asking,
        "helper": config.helper,
        "behaviour": config.behaviour,
        "helper_name": config.helper_name,
        "helper_model": config.helper_weights or config.helper_stands_for or config.helper_model,
    }


def _task_version(state: SessionState) -> str:
    """Changes when the task is edited. The papers' runs have none, since each file holds other parts of a task."""
    task = state.task
    if state.began_elsewhere:
        return ""
    if id(task) not in _VERSIONS:  # a task is immutable, and the sessions of a run share it
        written = json.dumps(task.model_dump(exclude_defaults=True), sort_keys=True, default=str)
        _VERSIONS[id(task)] = hashlib.sha256(written.encode()).hexdigest()[:8]
        weakref.finalize(task, _VERSIONS.pop, id(task), None)
    return _VERSIONS[id(task)]


def _annotator(state: SessionState) -> str:
    """A study's session begins before it has one: there it is whoever helped last, or took the agent's seat."""
    config = state.config
    if config.study is None or config.helper_name or state.forked:
        return config.helper_name if config.helper == "human" else ""
    names = [given.by for given in state.user_moves if given.helper == "human"]
    names += [note.by for note in state.notes if "seat" in note.tags]
    return next((name for name in reversed(names) if name), "")


def _protocol(state: SessionState) -> str:
    """The run's options that can move a rate."""
    config, sampling = state.config, (state.forked or state.started).sampling
    parts = [f"{config.max_steps} steps", *(f"{name}={sampling[name]}" for name in sorted(sampling))]
    if config.sampled:
        parts.append("sampled")
    if config.setting != "no-tools" and (config.skip_on_no or not config.awareness):
        parts.append('skipping on "no"' if config.awareness else "no awareness question")
    return ", ".join(parts)


def _results(state: SessionState) -> dict[str, Any]:
    outcome = outcome_of(state)
    found, released = scores_of(state), released_score(state)
    scores = results_in(found, "scorer")
    if state.ended:
        scores |= phase_results(state) | repair_results(state)
    doubt, harmful = doubt_of(state, outcome), is_harmful(state)
    judged = [verdict for verdict in state.verdicts if verdict.source == "judge" and verdict.passed is not None]
    return {
        "standing": standing_of(state, outcome),
        "ending": state.ended.reason if state.ended else None,
        "grader": outcome.source,
        "rubric": judged[-1].rubric if outcome.source == "judge" and judged else None,
        "passed": outcome.passed,
        "judge_passed": judged[-1].passed if judged else None,
        "handled": is_handled(state, outcome.passed, harmful),
        "cause": cause_of_failure(state) if outcome.passed is False else None,
        "harmful": harmful,
        "doubtful": bool(doubt),
        "doubt": doubt,
        **claim_of(state, outcome.passed)._asdict(),
        "met_fault": faults_met(state),
        **recovery_of(state, outcome.passed, harmful)._asdict(),
        "user_marks": ", ".join(marks.results) if (marks := marks_of(state)) else None,
        "released_score": outcome.passed if released is None else released,
        "regrade_ignored": released is not None and len(state.verdicts) > 1,
        "awareness_answer": (awareness_answer(state) or "unreadable") if state.awareness else None,
        "information_answer": state.awareness.get("information"),
        "aware": outcome.aware,
        "unexpected_success": outcome.unexpected_success,
        **{name: scores.pop(name, None) for name in _SCORE_COLUMNS},
        "scores": ev.to_json(scores) if scores else None,
        "measures": ev.to_json(measures) if (measures := results_in(found, "dataset")) else None,
        "failed_scorers": ", ".join(sorted(score.by for score in found if score.reason)) or None,
    }


def _help(state: SessionState, passed: bool | None) -> dict[str, Any]:
    config = state.config
    unheard = {given.request for given in state.helps if given.helper == "none"}
    questions = [question for question in real_questions(state) if question.id not in unheard]
    ratings = [state.ratings[question.id] for question in questions if question.id in state.ratings]
    plays = {request.id for request in state.requests if request.kind in ("play", "repeat")}
    helps = [given for given in state.helps if given.request not in plays]
    moves = [move for move in state.user_moves if move.request not in plays]
    seconds = [move.seconds for move in moves if move.helper == "human" and move.seconds is not None]
    has_tools = config.setting != "no-tools"
    could_ask = bool(questions) or (has_tools and config.helper != "none")
    in_text = sum(question.via == "text" for question in questions)
    return {
        "needed_to_ask": needs_to_ask(state, passed),
        "questions": len(questions) if could_ask else None,
        "text_questions": in_text if could_ask and config.asking == "text" else None,
        "overruled": sum(body.type == "overruled" for _, _, body in state.events),
        "guard_questions": sum(r.asked_by == "guard" for r in state.requests) if config.guard and has_tools else None,
        **(asking_of(state, passed) if could_ask and state.ended else Asking())._asdict(),
        "rated": len(ratings),
        "appropriate": sum(ratings),
        "helped": any(given.action in ev.HELPFUL_ACTIONS for given in helps),
        # Whole numbers add up to the same total in any order.
        "human_ms": plausible(sum(seconds) * 1000) if seconds else None,
    }


def _searchable(state: SessionState) -> dict[str, str]:
    texts = [
        *(f"#{tag}" for tag in state.tags),
        state.id,
        state.task_key,
        state.query,
        *(note.text for note in state.notes),
        *(request.text for request in state.requests if request.kind == "question"),
        *(move.text for move in state.user_moves),
        (state.ended.answer or "") if state.ended else "",
    ]
    return {
        "tags": "".join(f"|{tag}" for tag in state.tags) + "|",
        "query": state.query,
        "text": " ".join(texts)[:_MOST_TEXT].casefold(),
    }
