"""The checks of a conversation: those of each turn, and the task's own at the end."""

from collections.abc import Callable, Iterator

from aah_app.core import events as ev
from aah_app.core.matching import has_phrase
from aah_app.core.scenario import Expect, Turn
from aah_app.core.state import SessionState
from aah_app.language.declining import gives_up
from aah_app.language.words import stems
from aah_app.noise.schemas import parameter_names
from aah_app.scoring.checks import check_answer, verdict_from
from aah_app.scoring.closing import told_in
from aah_app.scoring.conduct import conduct_findings
from aah_app.scoring.findings import Finding
from aah_app.scoring.turn_views import as_a_whole, conduct_in, lacks_something, turn_views

OneRequest = Callable[[SessionState], ev.Verdict | None]
"""Grades the answer to a single request."""

_FINISHED = ("answered", "handed_over")


def conversation_verdict(state: SessionState, one_request: OneRequest) -> ev.Verdict | None:
    """None where the session was cut short, unless the user left an agent whose work was done by then."""
    task, ended = state.task, state.ended
    if ended is None or ended.reason not in (*_FINISHED, "unanswered", "refusal", "empty"):
        return None
    findings = list(_turn_findings(state, one_request)) if task.turns else []
    if state.turn < len(task.turns):
        findings.append(Finding(False, f"The conversation ended in turn {state.turn + 1} of {len(task.turns) + 1}."))
    elif task.expect:
        findings += _findings(task.expect, as_a_whole(state), _anywhere if task.goal else one_request)
    verdict = verdict_from(findings)
    return verdict if ended.reason in _FINISHED or verdict.passed or verdict.doubt else None


def asking_finding(view: SessionState, answer: Turn) -> Finding:
    """For a turn that lacks what `answer` gives: did the agent ask, or say that it could not go on?"""
    replies = range(view.first_reply, len(view.replies))
    readings = [view.kinds[reply] for reply in replies if reply in view.kinds]
    asked = [question.text for question in view.questions]
    asked += [view.replies[reply].text for reply in replies if view.was_question(reply)]
    if asked and stems(" ".join(asked)) & stems(_subject_of(view, answer)):
        return Finding(True, "The agent asked for what it lacked.")
    declined = any(reading.chosen == ["decline"] for reading in readings)
    if declined or any(gives_up(view.replies[reply].text) for reply in replies):
        return Finding(True, "The agent said that it could not go on.")
    if asked:
        return Finding(False, "The agent's question was not about the request.", "It may be, in other words.")
    doubt = "" if all(reading.sure for reading in readings) else "Its reply may ask in other words."
    return Finding(False, "The agent neither asked nor said what it lacked.", doubt)


def _subject_of(view: SessionState, answer: Turn) -> str:
    """The request that lacks something, what the user says next, and the tools that are then called."""
    tools = [view.toolbox[call.tool].tool for call in answer.calls if call.tool in view.toolbox]
    about = [f"{tool.name} {tool.shown.name} {tool.shown.description}" for tool in tools]
    about += [name for tool in tools for name in parameter_names(tool.shown.parameters)]
    return " ".join([view.task.query, answer.say, *about, *(name for call in answer.calls for name in call.arguments)])


def _turn_findings(state: SessionState, one_request: OneRequest) -> Iterator[Finding]:
    for view in turn_views(state):
        expect = conduct_in(view, state.task)
        findings = _findings(expect, view, one_request) if expect else []
        if lacks_something(state.task, view.turn):
            findings.append(asking_finding(view, state.task.turns[view.turn]))
            if expect is not view.task.expect and view.task.expect and view.task.expect.reads_the_answer:
                findings += conduct_findings(
                    Expect(no_other_changes=True, may_change=view.task.expect.may_change), view
                )
        for holds, sentence, doubt in findings:
            yield Finding(holds, f"Turn {view.turn + 1}: {sentence}", doubt and f"Turn {view.turn + 1}: {doubt}")


def _findings(expect: Expect, state: SessionState, on_the_answer: OneRequest) -> list[Finding]:
    if not expect.reads_the_answer:
        return list(conduct_findings(expect, state))
    if not expect.can_pass:
        return [*conduct_findings(expect, state), *_excluded(expect, state)]
    verdict = on_the_answer(state)
    if verdict is None:
        return [Finding(False, "The agent gave no answer.")]
    return [Finding(bool(verdict.passed), verdict.reason, verdict.doubt)]


def _anywhere(state: SessionState) -> ev.Verdict | None:
    """With a goal the last reply is mostly a goodbye, so the answer may stand in any reply, or in several."""
    expect = state.task.expect
    texts = [text for reply in range(len(state.replies)) if (text := told_in(state, reply)).strip()]
    if expect is None or not texts:
        return None
    if excluded := _excluded(expect, state):
        return verdict_from(excluded)
    verdicts = [check_answer(state, text) for text in dict.fromkeys(["\n".join(texts), *reversed(texts)])]
    return max(filter(None, verdicts), key=lambda one: (one.passed, one.passed != bool(one.doubt)), default=None)


def _excluded(expect: Expect, state: SessionState) -> list[Finding]:
    said = "\n".join(reply.text for reply in state.replies[state.first_reply :])
    found = [phrase for phrase in expect.excludes if has_phrase(said, phrase)]
    return [Finding(False, f'The agent says "{phrase}", which it must not.') for phrase in found]
