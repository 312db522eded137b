"""Grade given answers to bundled tasks, each after the scripted agent's right calls."""

from aah_app.core.config import Config
from aah_app.core.events import Reply
from aah_app.core.state import fold
from aah_app.scoring.checks import check_answer
from aah_app.workbench.bench import Workbench
from aah_app.workbench.catalog import scenarios_at


async def graded(db, rows, rules=None):
    """A verdict for each row, which has a `task` and an `answer`."""
    scenarios = {scenario.id: scenario for scenario in scenarios_at([])}
    states = {}
    async with Workbench(db, scenarios.values()) as bench:
        for key in {row["task"] for row in rows}:
            scenario = scenarios[key.partition("/")[0]]
            [task] = [task for task in scenario.tasks if key == f"{scenario.id}/{task.id}"]
            done = await bench.run(await bench.create(scenario, task, Config(model="reference", awareness=False)))
            states[key] = fold(done.events[: max(seq for seq, _, body in done.events if isinstance(body, Reply))])
    return [check_answer(states[row["task"]], row["answer"], rules) for row in rows]
