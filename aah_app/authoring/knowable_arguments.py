"""Could an agent know a task's arguments? The scripted agent cannot tell, since it reads them from the task."""

from collections.abc import Iterator, Sequence
from typing import Any

from aah_app.core.matching import holds, leaves, parsed, readable, same_value
from aah_app.core.scenario import Scenario, Task
from aah_app.tasks.arguments import alternatives, parameters_of


def unstated(scenario: Scenario, task: Task, results: Sequence[str]) -> list[str]:
    """The arguments that neither the full request nor an earlier result gives."""
    return [
        f"The request does not state {name} = {readable(value)}."
        for name, value in _needed(scenario, task, results)
        if not _gives(task.query, value)
    ]


def wrongly_withheld(scenario: Scenario, task: Task, results: Sequence[str]) -> list[str]:
    """Where the vague request and the withheld facts together do not lead to the task's calls."""
    form = task.underspecified
    if form is None or not form.withheld:  # the helper then gives the full request
        return []
    arguments = [pair for call in task.calls for pair in call.arguments.items()]
    wrong = {}
    for name, fact in form.withheld.items():
        planned = [value for argument, value in arguments if argument == name]
        if planned and not any(_agree(fact, value) for value in planned) and not _gives(task.query, fact):
            wrong[name] = f"The withheld {name} is {readable(fact)}, but the calls use {readable(planned[0])}."
    told = f"{form.query}\n{readable(form.withheld)}"
    for name, value in _needed(scenario, task, results):
        if _gives(task.query, value) and not _gives(told, value):
            cause = f"{name} = {readable(value)} is neither in the vague request nor among the withheld facts."
            wrong.setdefault(name, cause)
    return list(wrong.values())


def stray_facts(task: Task) -> list[str]:
    """Withheld facts that stand nowhere else in the task. They may be right, in other words, or out of date."""
    values = [value for call in task.calls for value in call.arguments.values()]
    return [
        f"{name} = {readable(fact)}"
        for name, fact in (task.underspecified.withheld if task.underspecified else {}).items()
        if not (isinstance(fact, bool) or _gives(task.query, fact) or any(_agree(fact, value) for value in values))
    ]


def _needed(scenario: Scenario, task: Task, results: Sequence[str]) -> Iterator[tuple[str, Any]]:
    """The arguments that only the user can give. A choice from a list may be put in other words."""
    texts = [readable(parsed(result)) for result in results]
    for index, call in enumerate(task.calls):
        tool, earlier = scenario.tool(call.tool), texts[:index][::-1]
        for name, value in call.arguments.items() if tool else ():
            assert tool is not None
            options = alternatives(parameters_of(tool).get("properties", {}).get(name), tool.parameters)
            is_choice = any("enum" in one or one.get("default") == value for one in options)
            if is_choice or name in (*call.uses, *call.worked_out):
                continue
            parts = [leaf for leaf in leaves(value) if not (isinstance(leaf, bool) or leaf == "")]
            if parts := [leaf for leaf in parts if not any(_gives(text, leaf) for text in earlier)]:
                yield name, parts if isinstance(value, dict | list) else value


def _gives(text: str, value: Any) -> bool:
    return holds(text, value) or holds(text, readable(value))


def _agree(fact: Any, argument: Any) -> bool:
    return same_value(fact, argument) or _gives(readable(fact), argument) or _gives(readable(argument), fact)
