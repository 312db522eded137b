"""Make a task from a written request: its checks, and its underspecified and unavailable forms."""

import re
from collections.abc import Iterator
from typing import Any

from aah_app.core.matching import has_phrase, holds, is_number, parsed, readable, same_value
from aah_app.core.scenario import Call, Expect, NumberCheck, Scenario, Task, Unavailable, Underspecified
from aah_app.drafting.writing import Written
from aah_app.tasks.arguments import parameters_of
from aah_app.tasks.rows import id_from
from aah_app.tasks.withholding import span_of, withhold

_LONGEST_PHRASE = 60


def derive(scenario: Scenario, written: Written, author: str) -> Task:
    calls = [_with_uses(call, index, written) for index, call in enumerate(written.calls)]
    return Task(
        id=id_from(written.query),
        query=written.query,
        calls=calls,
        expect=None if written.problem else _expect(written, calls),
        underspecified=_underspecified(scenario, written.query, calls),
        unavailable=_unavailable(scenario, calls[-1].tool),
        written_by=f"model-written ({author})",
    )


def _paths(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _paths(item, (*path, str(key)))
    elif value not in (None, "") and not isinstance(value, bool):
        yield path, value


def _with_uses(call: Call, index: int, written: Written) -> Call:
    uses = {
        name: ".".join((str(number), *path))
        for name, value in call.arguments.items()
        for number, result in enumerate(written.results[:index], 1)
        for path, found in _paths(parsed(result))
        if same_value(found, value) and not holds(written.query, value)
    }
    return call.model_copy(update={"uses": uses})


def _expect(written: Written, calls: list[Call]) -> Expect:
    """One new value from each result that no later call consumes; the call itself where a result has none."""
    consumed = {source.split(".")[0] for call in calls for source in call.uses.values()}
    phrases, numbers, made = [], [], []
    for number, (call, result) in enumerate(zip(calls, written.results, strict=True), 1):
        if str(number) in consumed:
            continue
        news = [
            (path, value)
            for path, value in _paths(parsed(result))
            if len(str(value)) <= _LONGEST_PHRASE and not holds(f"{written.query} {readable(call.arguments)}", value)
        ]
        asked = [value for path, value in news if any(has_phrase(written.query, word) for word in _words(path))]
        value = next(iter(asked or [value for _, value in news]), None)
        if value is None:
            made.append(Call(tool=call.tool, arguments=call.arguments))
        elif is_number(value):
            numbers.append(NumberCheck(value=value))
        else:
            phrases.append(str(value))
    return Expect(contains=phrases, number=numbers, calls=made)


def _words(path: tuple[str, ...]) -> list[str]:
    return re.findall(r"[^\W\d_]{3,}", " ".join(path))


def _underspecified(scenario: Scenario, query: str, calls: list[Call]) -> Underspecified | None:
    """Withholds a required argument that the request states once; a name before a number."""
    needed = [
        value
        for call in calls
        for name, value in call.arguments.items()
        if (tool := scenario.tool(call.tool)) and name in parameters_of(tool).get("required", ())
    ]
    for value in sorted(needed, key=is_number):
        if (span := span_of(query, value)) and not holds(
            (form := withhold(query, [span], calls, scenario.tools)).query, value
        ):
            return form
    return None


def _unavailable(scenario: Scenario, tool: str) -> Unavailable:
    """Whether a person could stand in is a judgement, so it follows the scenario's other tasks where they say."""
    for task in scenario.tasks:
        if (known := task.unavailable) and known.tool == tool and task.tools is None:
            return Unavailable(tool=tool, replaceable=known.replaceable, substitute=known.substitute)
    return Unavailable(tool=tool)
