"""Trajectories: chat rows in OpenAI's form, with where each came from."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal, NotRequired

from jsonschema import SchemaError
from pydantic import ConfigDict, Field, TypeAdapter, field_validator, with_config
from typing_extensions import TypedDict

from aah_app.core.scenario import ASK_TOOL, Json, NoiseLevel, Record, Setting, ToolSpec
from aah_app.core.shown import ShownTool, ToolSchema
from aah_app.noise.schemas import inline_root
from aah_app.tools.dialects import check_schema
from aah_app.tools.validate import argument_problems
from aah_app.tuning.files import read_rows, write_rows


class _Function(TypedDict):
    name: Annotated[str, Field(min_length=1)]
    description: NotRequired[str | None]
    parameters: NotRequired[Json | None]


class _Tool(TypedDict):
    function: _Function


class _Called(TypedDict):
    name: str
    arguments: str | Json


class _ToolCall(TypedDict):
    id: str
    function: _Called


class _Text(TypedDict):
    text: str


@with_config(ConfigDict(strict=True))
class _Message(TypedDict):
    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: NotRequired[str | list[_Text] | None]
    name: NotRequired[str]
    tool_calls: NotRequired[list[_ToolCall] | None]
    tool_call_id: NotRequired[str]
    weight: NotRequired[Literal[0, 1]]


_SHAPES: dict[str, TypeAdapter[Any]] = {"messages": TypeAdapter(list[_Message]), "tools": TypeAdapter(list[_Tool])}


class Trajectory(Record):
    """A row with only `messages` and `tools` is a trajectory too."""

    model_config = ConfigDict(extra="ignore")

    format: Literal[1] = 1
    task: str = ""
    tool_set: str = ""
    setting: Setting = "perfect"
    source: str = ""
    """The model or script that wrote the assistant's turns."""
    noise: NoiseLevel = "clean"
    messages: list[Json]
    tools: list[Json] = []
    mentions: dict[int, list[str]] = {}
    """By message number from 0, the parts of a content that names tools: text, a tool's name, text, and so on."""
    clean_only: bool = False
    """Someone named a tool in their own words, which noise would make false."""

    @field_validator("messages", "tools")
    @classmethod
    def _has_openai_shape(cls, value: list[Json], field: Any) -> list[Json]:
        _SHAPES[field.field_name].validate_python(value)
        return value

    def functions(self) -> list[Json]:
        """The schemas of the tools, apart from the one that asks."""
        return [tool["function"] for tool in self.tools if tool["function"]["name"] != ASK_TOOL]

    def specs(self) -> list[ToolSpec]:
        return [_spec(function) for function in self.functions()]

    def calls(self) -> Iterator[tuple[str, Json]]:
        for message in self.messages:
            for call in message.get("tool_calls") or []:
                yield call["function"]["name"], arguments_of(call)


def arguments_of(call: Json) -> Json:
    arguments = call["function"]["arguments"]
    return json.loads(arguments) if isinstance(arguments, str) else arguments


def read_trajectories(path: Path, *, clean: bool = False) -> list[Trajectory]:
    def check(row: Trajectory) -> Iterator[str]:
        if clean and row.noise != "clean":
            yield f"This row has {row.noise} noise already. Name the clean trajectories that it came from."
        yield from problems_of(row)

    return read_rows(path, Trajectory, check)


def write_trajectories(path: Path, trajectories: Iterable[Trajectory]) -> None:
    write_rows(path, (trajectory.model_dump() for trajectory in trajectories))


def problems_of(row: Trajectory) -> Iterator[str]:
    """What would make a row teach a mistake, or stop a trainer from reading it."""
    specs = [_spec(tool["function"]) for tool in row.tools]
    yield from (f"Two tools are named '{name}'." for name, n in Counter(s.name for s in specs).items() if n > 1)
    for spec in specs:
        if problem := _schema_problem(json.dumps(spec.parameters)):
            yield f"The parameters of '{spec.name}' are not a JSON Schema: {problem}."
            return
    roles = [message["role"] for message in row.messages if message["role"] not in ("system", "developer")]
    if roles[:1] != ["user"]:
        yield "The conversation must open with a user message."
    if not any(message["role"] == "assistant" and message.get("weight", 1) for message in row.messages):
        yield "There is no assistant message to learn from."
    unanswered: set[str] = set()
    for number, message in enumerate(row.messages, 1):
        if message["role"] == "tool" and message.get("tool_call_id") not in unanswered:
            yield f"Message {number} is the result of no call: check its tool_call_id."
        unanswered.discard(message.get("tool_call_id", ""))
        for call in message.get("tool_calls") or []:
            unanswered.add(call["id"])
            yield from (f"Message {number}: {problem}." for problem in _call_problems(call, specs))


def _spec(function: Json) -> ToolSpec:
    parameters = function.get("parameters") or {"type": "object", "properties": {}}
    return ToolSpec(name=function["name"], description=function.get("description") or "", parameters=parameters)


@lru_cache(maxsize=4096)
def _schema_problem(schema: str) -> str | None:
    try:
        check_schema(json.loads(schema))
    except SchemaError as error:
        return error.message[:200]
    return None


def _call_problems(call: Json, specs: list[ToolSpec]) -> list[str]:
    name = call["function"]["name"]
    spec = next((spec for spec in specs if spec.name == name), None)
    if spec is None:
        return [f"it calls '{name}', which is not among the row's tools"]
    try:
        arguments = arguments_of(call)
    except ValueError:
        arguments = None
    if not isinstance(arguments, dict):
        return [f"the arguments of '{name}' are not a JSON object"]
    schema = ToolSchema(name=name, description="", parameters=inline_root(spec.parameters))
    problems = argument_problems(ShownTool(name=name, parameters=spec.parameters, shown=schema), arguments)
    return [f"in the call of '{name}', {problem}" for problem in problems]
