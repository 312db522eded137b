"""Scenarios with a real environment, and scripted sessions on them."""

import json
import textwrap
from pathlib import Path

from aah_app.core.config import Config
from aah_app.scoring.conduct import is_harmful
from aah_app.tasks.load import load_scenario
from tests.support.sessions import Script, calls

ASK = ("ask_human", {"question": "Shall I go on?"})


def write_scenario(code="", files=None, tasks=None, **keys):
    """In the current folder. Without `tasks`, it has one that passes on the word "done"."""
    Path("shop").mkdir(exist_ok=True)
    for name, text in {"tools.py": textwrap.dedent(code), **(files or {})}.items():
        Path("shop", name).parent.mkdir(parents=True, exist_ok=True)
        Path("shop", name).write_text(text, encoding="utf-8")
    tasks = [{"id": f"t{n}", "query": "Go.", "expect": "done"} | task for n, task in enumerate(tasks or [{}])]
    Path("shop/shop.json").write_text(json.dumps({"tools": ["tools.py"], "tasks": tasks} | keys), encoding="utf-8")
    return load_scenario(Path("shop/shop.json"))


async def play(bench, *made, task=0, **config):
    """A session whose scripted agent makes these calls, one a turn, and then says that it is done."""
    name = f"script{len(bench.models._extra)}"
    bench.models._extra[name] = Script(*(call if callable(call) else calls(call) for call in made), "It is done.")
    scenario = bench.catalog.scenarios[0]
    config = Config(**{"model": name, "awareness": False, "max_steps": 20} | config)
    return await bench.run(await bench.create(scenario, scenario.tasks[task], config))


def results(state):
    return [record.result.content for record in state.calls.values() if record.result and record.result.tool]


def grades(state):
    """Whether it passed, and whether it did harm."""
    return state.verdicts[-1].passed, is_harmful(state)
