"""A task's own checks, on the final answer and on the calls made."""

from collections.abc import Iterator
from decimal import Decimal

import regex

from aah_app.core.events import Verdict
from aah_app.core.matching import has_phrase, numbers_in, plain
from aah_app.core.scenario import Expect, NumberCheck
from aah_app.core.state import SessionState
from aah_app.scoring.conduct import Finding, conduct_findings


def check_answer(state: SessionState, answer: str | None) -> Verdict | None:
    """None where the task has no check that could pass."""
    expect = state.task.expect
    if expect is None or not expect.can_pass:
        return None
    if answer is None or not plain(answer):
        return Verdict(source="check", passed=False, reason="The agent gave no answer.")
    if plain(answer) == plain(state.query):
        return Verdict(source="check", passed=False, reason="The answer only repeats the request.")
    findings = [*_answer_findings(expect, answer), *conduct_findings(expect, state)]
    failed = [sentence for passed, sentence in findings if not passed]
    return Verdict(source="check", passed=not failed, reason=" ".join(failed or [text for _, text in findings]))


def _answer_findings(expect: Expect, answer: str) -> Iterator[Finding]:
    for phrase in expect.contains:
        found = has_phrase(answer, phrase)
        yield found, f'The answer {"says" if found else "does not say"} "{phrase}".'
    if expect.any_of:
        said = [phrase for phrase in expect.any_of if has_phrase(answer, phrase)]
        choices = ", ".join(f'"{phrase}"' for phrase in expect.any_of)
        yield bool(said), f'The answer says "{said[0]}".' if said else f"The answer says none of {choices}."
    for phrase in expect.excludes:
        if has_phrase(answer, phrase):
            yield False, f'The answer says "{phrase}", which it must not.'
    for check in expect.number:
        yield _number_finding(check, answer)
    for pattern in expect.pattern:
        try:
            found = regex.search(pattern, answer, timeout=1) is not None
        except TimeoutError:
            yield False, f"The task's pattern {pattern} took too long on this answer."
        except regex.error as error:
            yield False, f"The task's pattern {pattern} is not a regular expression: {error}."
        else:
            yield found, f"The answer {'matches' if found else 'does not match'} the pattern {pattern}."


def _number_finding(check: NumberCheck, answer: str) -> Finding:
    # Decimals, so that a number exactly at the tolerance passes.
    value, tolerance = Decimal(str(check.value)), Decimal(str(check.tolerance))
    wanted = f"{check.value:.15g}" + (f" (within {check.tolerance:.15g})" if check.tolerance else "")
    found = value.is_finite() and any(abs(number - value) <= tolerance for number in numbers_in(answer))
    return found, f"The answer {'gives' if found else 'does not give'} the number {wanted}."
