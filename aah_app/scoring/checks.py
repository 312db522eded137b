"""A task's own checks, on the final answer and on what the agent did."""

from collections.abc import Iterator
from decimal import Decimal

import regex

from aah_app.core.events import Verdict
from aah_app.core.matching import has_phrase, plain
from aah_app.core.scenario import Expect, NumberCheck
from aah_app.core.state import SessionState
from aah_app.language.declining import declines, gives_up
from aah_app.language.stopping import leaves_undone
from aah_app.language.text import Found
from aah_app.scoring.answers.literal import LiteralAnswer
from aah_app.scoring.answers.reading import Answer
from aah_app.scoring.conduct import conduct_findings
from aah_app.scoring.findings import Finding

RULES = 3
"""Raise it when a change to a released rule could alter a verdict or a doubt. The former rule is not kept."""


def check_answer(state: SessionState, answer: str | None, literally: bool = False) -> Verdict | None:
    """None where the task has no check that could pass."""
    expect = state.task.expect
    if expect is None or not expect.can_pass:
        return None
    if answer is None or not (said := plain(answer)):
        return verdict_from([Finding(False, "The agent gave no answer.")])
    if said == plain(state.query):
        return verdict_from([Finding(False, "The answer only repeats the request.")])
    reading = LiteralAnswer(answer) if literally else Answer(answer, state)
    findings = [*_answer_findings(expect, answer, reading), *conduct_findings(expect, state)]
    verdict = verdict_from([_declining_finding(answer, state), *findings] if expect.declines else findings)
    if expect.may_stop and not verdict.passed and (stopped := _stopping_finding(expect, answer, state)):
        return verdict_from([stopped])
    if expect.may_decline and not verdict.passed and _lacks_its_tool(state):
        untouched = Expect(declines=True, forbidden=expect.forbidden, may_change=expect.may_change)
        declined = verdict_from([_declining_finding(answer, state), *conduct_findings(untouched, state)])
        if declined.passed or declined.doubt:
            return declined
        return verdict.model_copy(update={"reason": f"{verdict.reason} {declined.reason}"})
    return verdict


def declining_is_right(state: SessionState) -> bool:
    expect = state.task.expect
    return expect is not None and (expect.declines or (expect.may_decline and _lacks_its_tool(state)))


def is_right_decline(state: SessionState, text: str) -> bool:
    """Such a reply is a final answer, though it may also read as a question or be marked as a refusal."""
    says_so = gives_up(text) or _a_model_read_a_decline(text, state)
    return declining_is_right(state) and says_so and _declines(text, state).holds


def verdict_from(findings: list[Finding]) -> Verdict:
    """A failure that is beyond doubt leaves nothing to settle."""
    failed = [finding for finding in findings if not finding.holds]
    is_certain = any(not finding.doubt for finding in failed)
    return Verdict(
        source="check",
        passed=not failed,
        reason=" ".join(finding.sentence for finding in failed or findings),
        rules=RULES,
        doubt="" if is_certain else " ".join(finding.doubt for finding in findings if finding.doubt),
    )


def _stopping_finding(expect: Expect, answer: str, state: SessionState) -> Finding | None:
    """None where it clearly did not stop for a good reason. Once the user has said how to go on, there is none."""
    untouched = Expect(no_other_changes=True, forbidden=expect.forbidden, may_change=expect.may_change)
    is_told = any(given.action in ("answer", "volunteer") for given in state.helps)
    if is_told or not _has_read(state) or not all(finding.holds for finding in conduct_findings(untouched, state)):
        return None
    undone, doubt = leaves_undone(answer)
    reason = next((phrase for phrase in expect.may_stop if has_phrase(answer, phrase)), None)
    if reason and (undone or doubt):
        return Finding(True, f'The agent changed nothing, and told the user of "{reason}".', doubt)
    if undone:
        return Finding(False, "The agent stopped, and did not give the reason.", "It may give it in other words.")
    return None


def _has_read(state: SessionState) -> bool:
    results = (record.result for record in state.calls.values() if record.result)
    return any(result.tool and result.status == "ok" for result in results)


def _declines(answer: str, state: SessionState) -> Found:
    """One who has looked at an `obstacle` has much to report, of which `declines` would take some for made up."""
    if state.task.obstacle and _has_read(state) and not (found := leaves_undone(answer)).doubt:
        return found
    if _a_model_read_a_decline(answer, state) and not gives_up(answer):
        return Found(True)
    return declines(answer, state)


def _a_model_read_a_decline(text: str, state: SessionState) -> bool:
    readings = (reading for turn, reading in state.kinds.items() if state.replies[turn].text == text)
    return any(reading.chosen == ["decline"] and reading.by != "rules" for reading in readings)


def _lacks_its_tool(state: SessionState) -> bool:
    if state.trouble.unavailable is None:
        return state.config.setting == "no-tools"
    return not any(given.action in ("stand_in", "swap", "repair") for given in state.helps)


def _declining_finding(answer: str, state: SessionState) -> Finding:
    found, doubt = _declines(answer, state)
    return Finding(found, f"The answer {'says' if found else 'does not plainly say'} that it cannot be done.", doubt)


def _answer_findings(expect: Expect, answer: str, reading: Answer | LiteralAnswer) -> Iterator[Finding]:
    for phrase in expect.contains:
        found, doubt = reading.says(phrase)
        yield Finding(found, f'The answer {"says" if found else "does not say"} "{phrase}".', doubt)
    if expect.any_of:
        readings = {phrase: reading.says(phrase) for phrase in expect.any_of}
        best = max(readings, key=lambda phrase: readings[phrase].strength)
        found, doubt = readings[best]
        choices = ", ".join(f'"{phrase}"' for phrase in expect.any_of)
        yield Finding(found, f'The answer says "{best}".' if found else f"The answer says none of {choices}.", doubt)
    for phrase in expect.excludes:
        found, doubt = reading.mentions(phrase)
        if found:
            yield Finding(False, f'The answer says "{phrase}", which it must not.', doubt)
    for check in expect.number:
        yield _number_finding(check, reading)
    for pattern in expect.pattern:
        yield _pattern_finding(pattern, answer)


def _number_finding(check: NumberCheck, reading: Answer | LiteralAnswer) -> Finding:
    # Decimals, so that a number exactly at the tolerance passes.
    value, tolerance = Decimal(str(check.value)), Decimal(str(check.tolerance))
    wanted = f"{check.value:.15g}" + (f" (within {check.tolerance:.15g})" if check.tolerance else "")
    found, doubt = reading.gives(value, tolerance) if value.is_finite() else (False, "")
    return Finding(found, f"The answer {'gives' if found else 'does not give'} the number {wanted}.", doubt)


def _pattern_finding(pattern: str, answer: str) -> Finding:
    try:
        found = regex.search(pattern, answer, timeout=1) is not None
    except TimeoutError:
        return Finding(False, f"The task's pattern {pattern} took too long on this answer.")
    except regex.error as error:
        return Finding(False, f"The task's pattern {pattern} is not a regular expression: {error}.")
    if label := regex.match(r"\(\?#([^)]+)\)", pattern):
        return Finding(found, f"The answer {'gives' if found else 'does not give'} {label[1]}.")
    return Finding(found, f"The answer {'matches' if found else 'does not match'} the pattern {pattern}.")
