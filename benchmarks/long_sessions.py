"""How the scripted agent, the guard and the saved page grow from a session of 30 steps to one of 300.

Each step calls a table with a code from the result before it. Growth in step with the session would be a ratio of 10.
"""

import asyncio
import time
from statistics import median

from rig.place import options_of, print_ratio, scratch

from aah_app.agents.reference import ReferenceAgent
from aah_app.core.config import Config
from aah_app.core.scenario import Scenario
from aah_app.engine import calls
from aah_app.ui.replay_file import saved_page
from aah_app.workbench.bench import Workbench

AGENT, GUARD, SESSION, PAGE = "reference, ms", "guard, ms", "whole session, ms", "saved page, kB"
spent = dict.fromkeys((AGENT, GUARD), 0.0)


def relay(steps):
    note = "The parcel was scanned, weighed and sent on to the next depot. " * 15
    rows = [{"when": {"code": f"PX-{n}"}, "result": {"next": f"PX-{n + 1}", "note": note}} for n in range(steps)]
    parameters = {"type": "object", "properties": {"code": {"type": "string"}}, "required": ["code"]}
    path = [{"tool": "track", "arguments": row["when"]} for row in rows]
    task = {"id": "t", "query": "Follow the parcel PX-0.", "calls": path, "expect": {"contains": [f"PX-{steps}"]}}
    tool = {"name": "track", "parameters": parameters, "table": rows}
    return Scenario.model_validate({"id": "relay", "tools": [tool], "tasks": [task]})


def meter():
    """Neither of the two ever waits, so this thread's CPU time is theirs."""
    act, doubt = ReferenceAgent.act, calls.doubt

    async def timed_act(*arguments):
        began = time.thread_time()
        reply = await act(*arguments)
        spent[AGENT] += time.thread_time() - began
        return reply

    def timed_doubt(*arguments):
        began = time.thread_time()
        doubted = doubt(*arguments)
        spent[GUARD] += time.thread_time() - began
        return doubted

    ReferenceAgent.act, calls.doubt = timed_act, timed_doubt


async def measure(db, steps):
    scenario = relay(steps)
    config = Config(
        model="reference", helper="none", guard=True, awareness=False, max_steps=steps + 1, time_limit=10**6
    )
    spent.update(dict.fromkeys(spent, 0.0))
    async with Workbench(db, [scenario]) as bench:
        began = time.process_time()
        state = await bench.run(await bench.create(scenario, scenario.tasks[0], config))
        seconds = spent | {SESSION: time.process_time() - began}
    assert len(state.calls) == steps and state.verdicts[-1].passed
    return {name: 1000 * value for name, value in seconds.items()} | {PAGE: len(saved_page(state).encode()) / 1000}


async def main(options):
    meter()
    async with scratch(options.keep) as place:
        rounds = [[await measure(place.folder / "s.db", n) for n in options.steps] for _ in range(options.rounds)]
    for name in (AGENT, GUARD, SESSION, PAGE):
        short, long = (median(measured[side][name] for measured in rounds) for side in (0, 1))
        print_ratio(
            f"{name}: {short:,.0f} at {options.steps[0]} steps, {long:,.0f} at {options.steps[1]}", long / short
        )


if __name__ == "__main__":
    parser = options_of(__doc__)
    parser.add_argument("--steps", type=int, nargs=2, default=[30, 300])
    parser.add_argument("--rounds", type=int, default=3)
    asyncio.run(main(parser.parse_args()))
