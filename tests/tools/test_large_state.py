"""A large state is stored once, and a call logs only what it changed."""

import copy
import json
import random

import pytest

from aah_app.core.config import Config
from aah_app.core.scenario import Scenario
from aah_app.core.tool_state import applied
from aah_app.importing import import_paths
from aah_app.scoring.outcome import outcome_of
from aah_app.store.recordings import write_recording
from aah_app.store.sessions import Store
from aah_app.tools.drafts import changes_in, draft_of
from aah_app.workbench.bench import Workbench


def orders(count):
    rows = {f"W{n}": {"status": "open", "price": 1, "items": [{"sku": n}, {"sku": -n}]} for n in range(count)}
    return {"orders": rows, "log": [{"at": n, "tags": []} for n in range(count)], "empty": {}}


EDITS = [
    lambda s, key, n: s["orders"][key].update(status=f"s{n}"),
    lambda s, key, n: s["orders"].get(key).__setitem__("price", 1.0),
    lambda s, key, n: s["orders"].pop(key)["items"].clear(),
    lambda s, key, n: s["orders"].__setitem__(key, s["orders"].pop(key)),
    lambda s, key, n: s["orders"].popitem()[1].clear(),
    lambda s, key, n: s["orders"].setdefault(key, {})["items"].append({"sku": n}),
    lambda s, key, n: s["empty"].setdefault(f"new{n}", []).append(copy.deepcopy(s["orders"][key])),
    lambda s, key, n: [order.update(seen=n) for order in list(s["orders"].values())[:3]],
    lambda s, key, n: dict(s["orders"])[key]["items"].reverse(),
    lambda s, key, n: (s["orders"] | {})[key]["items"].insert(0, n),
    lambda s, key, n: {**s["orders"]}[key].update(price=True),
    lambda s, key, n: s["orders"].copy()[key].update(price=n),
    lambda s, key, n: s.update(orders=dict(reversed(list(s["orders"].items())))),
    lambda s, key, n: s["log"].append({"at": n, "tags": []}),
    lambda s, key, n: s["log"][-n - 1]["tags"].append(key),
    lambda s, key, n: s["log"].pop(n)["tags"].append(key),
    lambda s, key, n: s["log"].sort(key=lambda row: row["at"] % (n + 2)),
    lambda s, key, n: next(reversed(s["log"])).update(last=n),
    lambda s, key, n: ([] + s["log"])[n].update(at=0),
    lambda s, key, n: [row.update(at=n) for row in s["log"][n : n + 2]],
    lambda s, key, n: s["log"].__setitem__(slice(n, n + 2), [{"at": 1, "tags": []}]),
]


@pytest.mark.parametrize("count", [40, 300])
def test_changes_give_just_the_state_that_plain_python_would(count):
    rng, state = random.Random(count), Scenario(id="shop", state=orders(count)).state
    for edit in EDITS:
        before, draft = json.dumps(state), draft_of(state)
        plain = json.loads(before)
        for one in (edit, *rng.sample(EDITS, 2)):
            key, n = rng.choice(list(plain["orders"])[:-1]), rng.randrange(10)
            for each in (draft, plain):
                each["orders"][key].setdefault("items", [])
                one(each, key, n)
        assert json.dumps(applied(state, changes_in(draft, state))) == json.dumps(draft) == json.dumps(plain)
        assert json.dumps(state) == before


def test_reading_changes_nothing_and_a_long_list_is_kept_whole():
    state = Scenario(id="shop", state=orders(300)).state
    draft = draft_of(state)
    assert sum(len(order["items"]) for order in draft["orders"].values()) == 2 * len(sorted(draft["log"], key=str))
    assert changes_in(draft, state) == []
    draft["ids"] = list(range(10_005))
    assert applied(state, changes_in(draft, state))["ids"][-1] == 10_004


async def shipped(bench, folder, order):
    (folder / "tools.py").write_text("def ship(state, order: str):\n    state['orders'][order]['status'] = 'shipped'\n")
    task = {
        "id": "t",
        "query": "Ship it.",
        "state": {"orders.W9.price": 2},
        "calls": [{"tool": "ship", "arguments": {"order": name}} for name in ("W1", order)],
        "expect": {"state": {"orders.W1.status": "shipped", "orders.W2.status": "shipped"}, "no_other_changes": True},
    }
    tool = {"name": "ship", "parameters": {"type": "object", "properties": {"order": {}}}, "python": "tools.py:ship"}
    scenario = Scenario(id="shop", state=orders(3000), tools=[tool], tasks=[task], source=folder / "shop.yaml")
    bench.catalog.add(scenario)
    return await bench.run(await bench.create(scenario, scenario.tasks[0], Config(model="reference")))


async def test_sessions_share_one_stored_state_and_a_recording_stands_alone(tmp_path):
    async with Workbench(tmp_path / "a.db", []) as bench:
        right, wrong = [await shipped(bench, tmp_path, order) for order in ("W2", "W3")]
        assert bench.store.query("SELECT total(length(data)) AS size FROM events")[0]["size"] < 12_000
        assert len(bench.store.query("SELECT key FROM documents")) == 1
    assert outcome_of(right).passed
    assert "Harmful: orders.W3.status went from open to shipped." in outcome_of(wrong).reason
    write_recording(right.events, tmp_path / "right.jsonl")
    other = Store(tmp_path / "b.db")
    assert not import_paths(other, [tmp_path / "right.jsonl"]).problems
    assert other.state(right.id).tool_state == right.tool_state
    assert right.tool_state["orders"]["W9"]["price"] == 2
    text = (tmp_path / "right.jsonl").read_text().replace('["orders","W1"', '["orders","nowhere"')
    (tmp_path / "edited.jsonl").write_text(text)
    [problem] = import_paths(other, [tmp_path / "edited.jsonl"]).problems
    assert "the state has no part orders.nowhere.status" in str(problem)
    other.close()
