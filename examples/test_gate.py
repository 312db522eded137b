"""Fail a build when an agent gets worse.

    python test_gate.py    # on a version that you trust: writes baseline.db, to commit or cache
    pytest test_gate.py    # on every change

The agent here is a script, so that this runs without a key. Put your own in its place.
"""

from pathlib import Path

import pytest
from langchain_core.tools import BaseTool

from aah_app import api

BASELINE = Path(__file__).with_name("baseline.db")
SHELVES = {
    "flour": "A3",
    "rice": "A7",
    "honey": "B2",
    "tea": "B9",
    "soap": "C4",
    "oats": "C8",
    "jam": "D1",
    "oil": "D6",
}


def find_shelf(product: str) -> str:
    """The shelf that a product is on."""
    return SHELVES[product]


def scripted_agent(request: str, tools: list[BaseTool]) -> str:
    named = {tool.name: tool for tool in tools}
    if not any(product in request for product in SHELVES):
        request = named["ask_human"].invoke({"question": "Which product do you mean?"})
    product = next(product for product in SHELVES if product in request)
    return f"It is on shelf {named['find_shelf'].invoke({'product': product})}."


TASKS = [
    {
        "id": product,
        "query": f"Where is the {product}?",
        "calls": [{"tool": "find_shelf", "arguments": {"product": product}}],
        "expect": {"contains": [shelf]},
        "underspecified": {"query": "Where is it?", "withheld": {"product": product}},
    }
    for product, shelf in SHELVES.items()
]


def evaluate(db: Path) -> api.Run:
    return api.run(
        {"id": "shop", "tools": [find_shelf], "tasks": TASKS}, model=scripted_agent, helper="scripted", db=db
    )


@pytest.fixture(scope="module")
def run(tmp_path_factory: pytest.TempPathFactory) -> api.Run:
    return evaluate(tmp_path_factory.mktemp("aah") / "run.db")


def test_it_passes_most_tasks_and_asks_only_when_it_must(run: api.Run) -> None:
    api.gate(run, fail_under=0.8, fail_over={"asked_when_not_needed": 0.1})


def test_it_is_no_worse_than_the_baseline(run: api.Run) -> None:
    api.gate(run, baseline=BASELINE)


if __name__ == "__main__":
    BASELINE.unlink(missing_ok=True)
    evaluate(BASELINE)
