"""AAH's verdicts on BFCL's multi-turn sets, against the gold calls and against the authors' own checker.

The scripted agents run the cases. Then seeded corruptions of the gold calls go through whole sessions, and through the
checker of the checkout, which this script imports and which evaluates them.
"""

import asyncio
import json
import sys
from collections import Counter
from functools import cache
from pathlib import Path
from random import Random

from langchain_core.messages import AIMessage
from rig.place import options_of, scratch

from aah_app.core.config import Config
from aah_app.datasets.importer import import_path
from aah_app.scoring.outcome import outcome_of, released_score
from aah_app.seams import AGENTS
from aah_app.workbench.bench import Workbench

ANSWERS = "possible_answer"
PLANS = {}


class Planned:
    """Makes each turn's planned calls in one reply."""

    kind, assesses = "scripted", False

    def __init__(self, services, config):
        self.plan = PLANS[config.repeat]

    async def act(self, session, progress):
        calls = self.plan[session.turn] if len(session.replies) == session.first_reply else []
        made = [{"name": name, "args": args, "id": f"c{session.turn}-{n}"} for n, (name, args) in enumerate(calls)]
        return AIMessage("" if made else "That is done.", tool_calls=made)


def altered(value, rng):
    if isinstance(value, bool):
        return rng.choice([not value, int(value)])
    if isinstance(value, int | float):
        return rng.choice([value + 1, float(value), str(value), -value])
    if isinstance(value, str):
        return rng.choice([value.upper(), value + "x", "", None])
    return rng.choice([value[::-1], value[1:], value * 2]) if isinstance(value, list) else {}


def corrupted(task, tasks, rng):
    """One to three slips. A tool is never called before the agent has it, which only the authors' executor allows."""
    plan = [[(call.tool, dict(call.arguments)) for call in turn.calls] for turn in task.all_turns]
    for _ in range(rng.randint(1, 3)):
        if not (busy := [number for number, calls in enumerate(plan) if calls]):
            break
        calls = plan[turn := rng.choice(busy)]
        name, arguments = calls[place := rng.randrange(len(calls))]
        slip = rng.choice(["drop", "repeat", "shuffle", "move", "copy", "stray", "value", "value", "omit", "unknown"])
        if slip in ("drop", "move"):
            del calls[place]
        if slip in ("move", "copy"):
            plan[max(0, min(len(plan) - 1, turn + rng.choice([-1, 1])))].append((name, dict(arguments)))
        elif slip == "repeat":
            calls.insert(place, (name, dict(arguments)))
        elif slip == "shuffle":
            rng.shuffle(calls)
        elif slip == "stray":
            stray = rng.choice([call for other in tasks for call in other.route if call.tool in task.tools])
            calls.insert(place, (stray.tool, dict(stray.arguments)))
        elif slip == "unknown":
            arguments["verbose"] = True
        elif slip in ("value", "omit") and arguments:
            value = arguments.pop(key := rng.choice(list(arguments)))
            arguments |= {key: altered(value, rng)} if slip == "value" else {}
    for number, turn in enumerate(task.all_turns):
        plan[:number] = [[call for call in calls if call[0] not in turn.adds_tools] for calls in plan[:number]]
    return plan


@cache
def rows_in(file):
    rows = map(json.loads, file.read_text(encoding="utf-8").splitlines())
    return {row["id"].removeprefix("multi_turn_"): row for row in rows}


def authors_verdict(data, task, plan, number):
    from bfcl_eval.eval_checker.multi_turn_eval.multi_turn_checker import multi_turn_checker

    label = task.case.label
    case, answer = (rows_in(folder / f"BFCL_v4_multi_turn_{label}.json")[task.id] for folder in (data, data / ANSWERS))
    written = [
        [[f"{name}({', '.join(f'{key}={value!r}' for key, value in arguments.items())})"] for name, arguments in calls]
        for calls in plan
    ]
    return multi_turn_checker(written, answer["ground_truth"], case, label, f"model{number}")["valid"]


async def run(bench, key, model, **options):
    config = Config(model=model, helper="scripted", awareness=False, origin="batch", **options)
    return await bench.run(await bench.create(*bench.catalog.task(key), config))


async def scripts(bench, keys):
    for model, wanted in (("reference", ""), ("reference:never-asks", "miss_param")):
        counts = Counter()
        for key in (key for key in keys if wanted in key):
            state = await run(bench, key, model)
            counts.update(cases=1, own=outcome_of(state).passed is True, released=released_score(state) is True)
            if model == "reference" and not outcome_of(state).passed:
                print(f"{key}: {outcome_of(state).reason}")
        passes = f"{counts['own']} under AAH's rules and {counts['released']} under the released ones"
        print(f"{model} passes {passes}, of {counts['cases']} {wanted}".strip(), flush=True)


async def corruptions(bench, keys, data, count, rng):
    AGENTS.register("planned", Planned)
    counts = Counter()
    for number in range(count):
        scenario, task = bench.catalog.task(key := rng.choice(keys))
        PLANS[number] = corrupted(task, scenario.tasks, rng)
        ours = released_score(await run(bench, key, "planned", repeat=number))
        theirs = authors_verdict(data, task, PLANS[number], number)
        counts.update(agree=ours == theirs, valid=theirs)
        if ours != theirs:
            print(f"{key}: AAH says {ours}, the checker {theirs}: {PLANS[number]}")
    print(f"The verdicts agree on {counts['agree']} of {count} corruptions, of which {counts['valid']} pass")


async def main(options):
    package = next(options.checkout.resolve().rglob("bfcl_eval"))
    sys.path.append(str(package.parent))
    rng = Random(options.seed)
    async with scratch(options.keep) as place, Workbench(place.folder / "bfcl.db", []) as bench:
        import_path(bench.store, package)
        keys = [entry.key for entry in bench.catalog.imported_tasks()]
        await scripts(bench, rng.sample(keys, options.cases))
        await corruptions(bench, keys, package / "data", options.corruptions, rng)


if __name__ == "__main__":
    parser = options_of(__doc__)
    parser.add_argument("checkout", type=Path, help="of ShishirPatil/gorilla, at the pinned commit")
    parser.add_argument("--cases", type=int, default=800)
    parser.add_argument("--corruptions", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    asyncio.run(main(parser.parse_args()))
