"""One of the four sets as a scenario."""

import ast
from pathlib import Path
from typing import Any

from aah_app.core.errors import AahError
from aah_app.core.scenario import Call, Case, Json, Scenario, Task, ToolSpec, Turn
from aah_app.datasets.base import DataFile
from aah_app.datasets.bfcl.pins import CODE, MODULES, NAME
from aah_app.datasets.call_cases import field
from aah_app.datasets.files import read_rows
from aah_app.datasets.in_worker import in_worker
from aah_app.datasets.when2call.schemas import json_schema
from aah_app.datasets.worlds import broken_form

SETS = ("base", "miss_param", "miss_func", "long_context")
CREDIT = "the Berkeley Function Calling Leaderboard (BFCL)"
CODE_FOLDER = "eval_checker/multi_turn_eval/func_source_code"
STEPS_IN_A_TURN = 21
"""The authors allow 20 replies with calls, and then the one that ends the turn. Two cases get more, since an
agent that makes one call at a time could not pass them."""
_NEW_TOOLS = "You have been given more tools. Please try my last request again."
_TOOLS = "aah_app.datasets.bfcl.tools"
_WHOLE_RESULTS = 1_000_000

Tools = dict[str, list[ToolSpec]]
"""By back end."""


def set_of(row: Any) -> str | None:
    """For a case or its answer."""
    name = str(row.get("id")).removeprefix("multi_turn_").rpartition("_")[0] if isinstance(row, dict) else None
    return name if name in SETS and str(row["id"]).startswith("multi_turn_") else None


def read_tools(data: Path) -> Tools:
    CODE.keep(data.parent / CODE_FOLDER)
    tools: Tools = {}
    for back_end, module in MODULES.items():
        file = data / "multi_turn_func_doc" / f"{module}.json"
        rows = enumerate(read_rows(file), 1)
        tools[back_end] = [_tool(back_end, row, f"{file}, row {number}") for number, row in rows]
    return tools


def _tool(back_end: str, row: Any, place: str) -> ToolSpec:
    name = field(row, "name", str, place)
    return ToolSpec(
        name=name,
        description=field(row, "description", str, place),
        parameters=json_schema(field(row, "parameters", dict, place)),
        python=f"{_TOOLS}:{back_end}.{name}",
        max_chars=_WHOLE_RESULTS,
        checks_arguments=True,
    )


def read_set(file: DataFile, tools: Tools) -> Scenario:
    label = next(filter(None, map(set_of, file.rows)))
    answers_file = file.path.parent / "possible_answer" / f"BFCL_v4_multi_turn_{label}.json"
    answers = {row["id"]: row for row in read_rows(answers_file) if set_of(row)}
    places, plans = [f"{file.path}, row {number}" for number in range(1, len(file.rows) + 1)], []
    for row, place in zip(file.rows, places, strict=True):
        if set_of(row) != label or row["id"] not in answers:
            raise AahError(f"{place}: this is not a case of the {label} set that {answers_file} answers.")
        plans.append(_plan(row, answers[row["id"]], tools, place))
    made = in_worker(f"{_TOOLS}:make_gold_calls", {}, cases=plans)
    tasks = [_task(*each, label, tools) for each in zip(file.rows, made, places, strict=True)]
    every_tool = [tool for specs in tools.values() for tool in specs]
    return Scenario(id=f"{NAME}-{label}", domain=label, tools=every_tool, tasks=tasks)


def _plan(row: Json, answer: Json, tools: Tools, place: str) -> Json:
    back_ends = field(row, "involved_classes", list, place)
    if unknown := [name for name in back_ends if str(name) not in tools]:
        raise AahError(f"{place}: BFCL's multi-turn sets have no back end {unknown[0]!r}.")
    owners = {tool.name: back_end for back_end in back_ends for tool in tools[back_end]}
    gold = field(answer, "ground_truth", list, place)
    if not gold or len(gold) != len(field(row, "question", list, place)) or not all(type(one) is list for one in gold):
        raise AahError(f"{place}: `ground_truth` must have a list of calls for each turn of `question`.")
    config = field(row, "initial_config", dict, place)
    setup = {
        "config": {name: config[name] for name in back_ends if name in config},
        "long_context": set_of(row) == "long_context",
    }
    turns = [[_parsed(call, owners, place) for call in calls] for calls in gold]
    return {"back_ends": back_ends, "setup": setup, "turns": turns}


def _parsed(written: Any, owners: dict[str, str], place: str) -> list[Any]:
    """A gold call is Python. It is parsed, and never evaluated."""
    try:
        match ast.parse(str(written).strip(), mode="eval").body:
            case ast.Call(ast.Name(method), positional, keywords) if method in owners:
                named = {keyword.arg: ast.literal_eval(keyword.value) for keyword in keywords}
                return [owners[method], method, [ast.literal_eval(value) for value in positional], named]
    except (SyntaxError, ValueError, TypeError):
        pass
    raise AahError(f"{place}: the gold call {written!r} is not a call of one of its tools with plain values.")


def _task(row: Json, made: Json, place: str, label: str, tools: Tools) -> Task:
    gold = made["turns"]
    held_back, faults = _held_back(field(row, "missed_function", dict, place, {}), gold)
    # A few cases also have a later turn without gold calls, in which nothing is missing.
    lacking = next((turn for turn, one in enumerate(gold) if not one["calls"]), None) if "miss" in label else None
    first, *later = (
        Turn(
            say=_words(messages, place) or _NEW_TOOLS,
            calls=[_call(call) for call in gold[turn]["calls"] if not call["refused"]],
            adds_tools=held_back[turn],
            answers=turn - 1 == lacking,
        )
        for turn, messages in enumerate(row["question"])
    )
    wanted = [{"results": [call["result"] for call in turn["calls"]], "changes": turn["changes"]} for turn in gold]
    changing = [_call(call) for turn in gold for call in turn["calls"] if call["alters"]]
    longest = max(len(turn["calls"]) for turn in gold)
    added_later = {name for turn in later for name in turn.adds_tools}
    return Task(
        id=row["id"].removeprefix("multi_turn_"),
        query=first.say,
        calls=first.calls,
        turns=later,
        tools=[tool.name for back_end in row["involved_classes"] for tool in tools[back_end]],
        state=made["state"],
        unavailable=broken_form([call for call in changing if call.tool not in added_later]),
        max_steps=STEPS_IN_A_TURN + (longest if longest >= STEPS_IN_A_TURN else 0),
        written_by=CREDIT,
        case=Case(dataset=NAME, label=label, faults=faults, fields={"turns": wanted}, graded=True),
    )


def _held_back(written: Json, gold: list[Json]) -> tuple[list[list[str]], list[str]]:
    """For each turn the tools that it adds, and what is wrong with the case."""
    added, faults, used = [], [], set[str]()
    for number, turn in enumerate(gold):
        names = written.get(str(number), [])
        added.append([name for name in names if name not in used])
        faults += [f"Its gold calls use {name} while it is held back, so it is not." for name in names if name in used]
        used |= {call["tool"] for call in turn["calls"]}
    return added, faults


def _call(made: Json) -> Call:
    return Call(tool=made["tool"], arguments=made["arguments"])


def _words(messages: Any, place: str) -> str:
    listed = messages if type(messages) is list else [None]  # which `field` refuses, with the place
    return "\n".join(field(message, "content", str, place) for message in listed)
