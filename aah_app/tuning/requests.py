"""Model-written requests for scenarios: write them to a file, and take them from it as tasks."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import aclosing
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Literal

from aah_app.core.errors import AahError
from aah_app.core.scenario import Record, Scenario, Task
from aah_app.drafting.expand import expand
from aah_app.models.registry import Models
from aah_app.reading.problems import suggestion
from aah_app.tuning.files import append_row, read_log, read_rows


class Request(Record):
    """A line of the file that `aah tune expand` writes."""

    format: Literal[1] = 1
    scenario: str
    query: str
    written_by: str = ""


async def expand_scenarios(
    scenarios: Sequence[Scenario],
    spec: str,
    out: Path,
    count: int,
    threshold: float,
    seed: int,
    on_progress: Callable[[int, int], None],
) -> list[str]:
    """Add to `out` until each scenario has `count` requests there. Returns a line of report for each."""
    earlier = read_log(out, Request)
    have = Counter(request.scenario for request in earlier)

    def keep(scenario_id: str, query: str) -> None:
        append_row(out, Request(scenario=scenario_id, query=query, written_by=f"model-written: {spec}").model_dump())
        have[scenario_id] += 1
        on_progress(sum(min(count, have[one.id]) for one in scenarios), count * len(scenarios))

    report = []
    async with aclosing(Models()) as models:
        for scenario in scenarios:
            known = [task.query for task in scenario.tasks] + [r.query for r in earlier if r.scenario == scenario.id]
            found = await expand(
                models.get(spec),
                [tool for tool in scenario.tools if not tool.spare],
                known,
                count - have[scenario.id],
                threshold=threshold,
                seed=seed + have[scenario.id],
                on_request=partial(keep, scenario.id),
            )
            report.append(
                f"{scenario.id}: {have[scenario.id]} of {count} requests, {len(found.requests)} of them new. "
                f"Near duplicates dropped: {found.duplicates}. Unreadable replies: {found.unreadable}."
            )
    if not any(have[scenario.id] for scenario in scenarios):
        raise AahError("\n  ".join([f"{spec} wrote no usable request.", *report]))
    return report


def with_requests(scenarios: Sequence[Scenario], path: Path) -> list[Scenario]:
    """The scenarios, with the requests in this file as further tasks."""
    ids = [scenario.id for scenario in scenarios]

    def check(request: Request) -> Iterable[str]:
        if request.scenario not in ids:
            yield f"No scenario '{request.scenario}' is loaded. {suggestion(request.scenario, ids)}"

    added: dict[str, dict[str, Task]] = {scenario_id: {} for scenario_id in ids}
    for request in read_rows(path, Request, check):
        task_id = f"request-{sha256(request.query.encode(errors='replace')).hexdigest()[:8]}"
        added[request.scenario][task_id] = Task(id=task_id, query=request.query, written_by=request.written_by)
    return [one.model_copy(update={"tasks": [*one.tasks, *added[one.id].values()]}) for one in scenarios]
