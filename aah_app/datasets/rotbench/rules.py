"""Score one reply as the paper's text says, or as the authors' released script does."""

from collections.abc import Callable
from typing import Literal

from aah_app.datasets.rotbench.calls import read_as_released, read_call
from aah_app.datasets.rotbench.cases import Case
from aah_app.scoring.phases import ANY_VALUE, Gold, Phases, score_call

Rules = Literal["paper", "released"]

_ASK, _FINISH = "ask_to_user", "finish"


def by_paper(case: Case, reply: str) -> Phases:
    call = read_call(reply)
    golds = [gold._replace(free=_free_text(case, gold)) for gold in case.gold]
    return score_call(call.name, call.arguments, golds) if call else Phases()


def _free_text(case: Case, gold: Gold) -> list[str]:
    """The parameters of the ask or finish tool, but for one that noise added: its description gives its value."""
    tool = next((tool for tool in case.tools[-2:] if tool["name"] == gold.name), None)
    if tool is None:
        return []
    described = tool.get("parameters", {}).get("properties", {})
    if gold.name in case.names[:-2] and not gold.arguments.keys() <= described.keys():
        return []  # the call is to an ordinary tool of the same name
    return [name for name, value in gold.arguments.items() if f'"{value}"' not in str(described.get(name, ""))]


def by_released_script(case: Case, reply: str) -> Phases:
    call = read_as_released(reply)
    if call is None:
        return Phases()
    name, arguments = call
    unchecked = {*case.names[-2:], _ASK, _FINISH}
    best = Phases()
    for gold in case.gold:
        if name == _FINISH and gold.name == case.names[-1]:
            name = gold.name
        if name != gold.name:
            continue
        if not isinstance(arguments, dict) or arguments.keys() != gold.arguments.keys():
            best = max(best, Phases(True))
            continue
        # What this gold call leaves open stays out of the prediction for the gold calls that follow.
        arguments = {key: value for key, value in arguments.items() if gold.arguments[key] != ANY_VALUE}
        if name in unchecked or all(value == gold.arguments[key] for key, value in arguments.items()):
            return Phases(True, True, True)
        best = Phases(True, True)
    return best


SCORERS: dict[Rules, Callable[[Case, str], Phases]] = {"paper": by_paper, "released": by_released_script}
