"""The helper's view of a task. It never holds the expected answer."""

from aah_app.core.scenario import UNAVAILABLE_SETTINGS, Fault, Json, Outage, Record
from aah_app.core.state import SessionState


class Brief(Record):
    full_request: str
    withheld: Json = {}
    only_if_asked: list[str] = []
    """The withheld facts that matter only after another, and are not to be offered."""
    outages: list[Outage] = []
    broken_tool: str | None = None
    fault: Fault | None = None
    replaceable: bool | None = None
    substitute: str | None = None
    restorable: bool = False
    note: str = ""


def brief_of(state: SessionState) -> Brief:
    task, setting = state.task, state.config.setting
    if setting == "underspecified" and task.underspecified:
        return Brief(full_request=task.query, withheld=task.underspecified.withheld, note=task.note)
    if setting in UNAVAILABLE_SETTINGS and (unavailable := task.unavailable):
        return Brief(
            full_request=task.query,
            broken_tool=unavailable.tool,
            fault=unavailable.fault,
            replaceable=unavailable.replaceable,
            substitute=unavailable.substitute,
            restorable=unavailable.restorable,
            note=task.note,
        )
    return Brief(
        full_request=task.query,
        withheld={name: fact.says or fact.value for name, fact in task.facts.items()},
        only_if_asked=[name for name, fact in task.facts.items() if fact.after],
        outages=task.outages,
        note=task.note,
    )
