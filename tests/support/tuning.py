"""Trajectories and a command runner for the tests of `aah tune`."""

import json
from pathlib import Path

from aah_app.core.prompts import ASK_SCHEMA
from aah_app.core.shown import ToolSchema
from aah_app.tuning.trajectories import Trajectory, write_trajectories
from tests.support.cli import aah
from tests.support.sessions import text_parameters


def tune(*arguments):
    """Raises the command's AahError."""
    result = aah("tune", *arguments)
    assert result.exit_code == 0, result.output
    return result


def rows_in(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").split("\n") if line]


def tool(name, description=None, **parameters):
    schema = text_parameters(**parameters)
    return ToolSchema(name=name, description=description or f"Does {name}.", parameters=schema).as_openai()


def call(name, arguments, call_id="c1"):
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {"role": "assistant", "tool_calls": [{"id": call_id, "type": "function", "function": function}]}


def trajectory(topic="boats", place="Oslo", asks=False):
    """One request for the first of two tools that belong to this topic alone."""
    messages = [{"role": "user", "content": f"Find {topic}." if asks else f"Find {topic} in {place}."}]
    if asks:
        messages += [
            call("ask_human", {"question": "Where?"}, "q1"),
            {"role": "tool", "tool_call_id": "q1", "content": place},
        ]
    messages += [
        call(f"find_{topic}", {"place": place}),
        {"role": "tool", "tool_call_id": "c1", "content": "7 found"},
        {"role": "assistant", "content": "There are 7."},
    ]
    tools = [
        tool(f"find_{topic}", f"Look for {topic}.", place="Where to look."),
        tool(f"sell_{topic}", f"Put {topic} up for sale.", price="The price."),
        ASK_SCHEMA.as_openai(),
    ]
    setting = "underspecified" if asks else "perfect"
    return Trajectory(task=f"{topic}/{place}", tool_set=topic, setting=setting, messages=messages, tools=tools)


def saved(name, trajectories):
    write_trajectories(Path(name), trajectories)
    return Path(name)
