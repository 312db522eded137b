"""What a session of ten changing calls costs on a state of about 5 MB, against the same session on a tiny state.

Each shape is run in turn with its tiny twin, after one session that loads the worker and stores the starting state.
"""

import asyncio
import time
from statistics import median

from rig.place import options_of, print_ratio, scratch

from aah_app.core.config import Config
from aah_app.core.scenario import Scenario
from aah_app.scoring.outcome import outcome_of
from aah_app.workbench.bench import Workbench

TOOLS = """
def ship(state, order: int):
    orders = state["orders"]
    orders[order if isinstance(orders, list) else f"W{order}"]["status"] = "shipped"
    return "Shipped."
"""
ROUNDS = 9
SHAPES = {"5,000 orders by id": (5_000, 16, dict), "5,000 orders in a list": (5_000, 16, list)}
SHAPES["40,000 small orders by id"] = (40_000, 1, dict)


def shop(folder, name, orders, items, kind):
    rows = [
        {"status": "open", "customer": f"customer-{n}", "items": [item(n, line) for line in range(items)]}
        for n in range(orders)
    ]
    prefix = "W" if kind is dict else ""
    expect = {"state": {f"orders.{prefix}{n}.status": "shipped" for n in range(10)}, "no_other_changes": True}
    calls = [{"tool": "ship", "arguments": {"order": n}} for n in range(10)]
    parameters = {"type": "object", "properties": {"order": {"type": "integer"}}}
    return Scenario(
        id=name,
        state={"orders": {f"W{n}": row for n, row in enumerate(rows)} if kind is dict else rows},
        tools=[{"name": "ship", "parameters": parameters, "python": "tools.py:ship"}],
        tasks=[{"id": "t", "query": "Ship the first ten orders.", "calls": calls, "expect": expect}],
        source=folder / "shop.yaml",
    )


def item(order, line):
    return {"sku": f"{order:06}-{line:02}", "name": "a plain thing", "price": 12.5}


async def session(bench, scenario):
    """Its milliseconds, and the bytes that it adds to the database."""
    size = "SELECT (SELECT total(length(data)) FROM events) + (SELECT total(length(data)) FROM documents) AS bytes"
    before, began = bench.store.query(size)[0]["bytes"], time.perf_counter()
    config = Config(model="reference", awareness=False, max_steps=12)
    state = await bench.run(await bench.create(scenario, scenario.tasks[0], config))
    taken = time.perf_counter() - began
    assert outcome_of(state).passed, outcome_of(state)
    return taken * 1000, bench.store.query(size)[0]["bytes"] - before


async def compare(folder, label, orders, items, kind):
    large, tiny = shop(folder, "large", orders, items, kind), shop(folder, "tiny", 10, 1, kind)
    async with Workbench(folder / f"{orders}-{kind.__name__}.db", [large, tiny]) as bench:
        first, *later = [(await session(bench, large), await session(bench, tiny)) for _ in range(1 + ROUNDS)]
    print(f"{label}: {first[0][1] / 1e6:.1f} MB are stored once")
    for place, unit in enumerate(("ms", "bytes")):
        on_large, on_tiny = (median(pair[side][place] for pair in later) for side in (0, 1))
        print_ratio(f"  {on_large:,.0f} {unit} against {on_tiny:,.0f}", on_large / on_tiny, at_most=2)


async def main(options):
    async with scratch(options.keep) as place:
        (place.folder / "tools.py").write_text(TOOLS)
        for label, shape in SHAPES.items():
            await compare(place.folder, label, *shape)


if __name__ == "__main__":
    asyncio.run(main(options_of(__doc__).parse_args()))
