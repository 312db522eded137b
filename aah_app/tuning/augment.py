"""Rewrite clean trajectories under noise. Names change where the structure holds them; no text is searched."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from random import Random

from aah_app.core.errors import AahError
from aah_app.core.scenario import NOISE_LEVELS, Json, NoiseLevel
from aah_app.core.shown import ShownTool
from aah_app.noise import add_noise
from aah_app.reading.problems import suggestion
from aah_app.tuning.trajectories import Trajectory, arguments_of

Mix = Mapping[NoiseLevel, float]


def read_mix(text: str) -> Mix:
    """`clean=1,heavy=2`, where a level without a weight has 1, or `all`."""
    mix: dict[NoiseLevel, float] = {}
    for part in NOISE_LEVELS if text.strip().lower() == "all" else text.lower().split(","):
        name, has_weight, written = (piece.strip() for piece in part.partition("="))
        level = next((level for level in NOISE_LEVELS if level == name), None)
        if level is None:
            raise AahError(f"--mix: '{name}' is not a noise level. {suggestion(name, NOISE_LEVELS)}")
        if level in mix or (has_weight and not re.fullmatch(r"(\d{1,9}\.?\d*|\.\d+)%?", written)):
            raise AahError(f"--mix: give {level} one weight of 0 or more, as in clean=1,heavy=2.")
        mix[level] = float(written.removesuffix("%") or 1)
    if not any(mix.values()):
        raise AahError("--mix: at least one level needs a weight above 0.")
    return {level: mix[level] for level in NOISE_LEVELS if mix.get(level)}


def augment(trajectories: Sequence[Trajectory], mix: Mix, copies: int, seed: int) -> Iterator[Json]:
    """`copies` rows for each trajectory. Their order depends on the seed alone, so two mixes give matching files."""
    shuffled = Random(seed).sample(list(trajectories), len(trajectories))
    levels = _levels(mix)
    for number, trajectory in enumerate(shuffled):
        if trajectory.clean_only:
            if mix.get("clean"):
                yield rewrite(trajectory, noise_for(trajectory, "clean", "")) | {"noise": "clean"}
            continue
        for copy in range(copies):
            level = next(levels)
            yield rewrite(trajectory, noise_for(trajectory, level, f"{seed}|{number}|{copy}")) | {"noise": level}


def _levels(mix: Mix) -> Iterator[NoiseLevel]:
    """Always the level that is furthest behind its share, so that any stretch of rows has the mix."""
    owed = dict.fromkeys(mix, 0.0)
    while True:
        owed = {level: owed[level] + weight for level, weight in mix.items()}
        level = max(owed, key=owed.__getitem__)
        owed[level] -= sum(mix.values())
        yield level


def noise_for(trajectory: Trajectory, level: NoiseLevel, seed: str) -> dict[str, ShownTool]:
    """The tools as shown, by true name. The tools and parameters that are called are among those changed."""
    specs = trajectory.specs()
    needed: dict[str, set[str]] = {}
    for name, arguments in trajectory.calls():
        if any(spec.name == name for spec in specs):
            needed.setdefault(name, set()).update(arguments)
    return {tool.name: tool for tool in add_noise(specs, level, seed, needed)}


def rewrite(trajectory: Trajectory, shown: Mapping[str, ShownTool]) -> Json:
    """The `messages` and `tools` of a row, in shown names."""
    tools = [
        shown[name].shown.as_openai() if (name := tool["function"]["name"]) in shown else {"type": "function"} | tool
        for tool in trajectory.tools
    ]
    messages = [
        _message(message, shown)
        | ({"content": _joined(parts, shown)} if (parts := trajectory.mentions.get(at)) else {})
        for at, message in enumerate(trajectory.messages)
    ]
    while messages[-1]["role"] != "assistant":  # OpenAI refuses a row that ends in anything else
        messages.pop()
    return {"messages": messages, "tools": tools}


def with_object_arguments(row: Json) -> Json:
    """Hugging Face's chat templates take a call's arguments as an object, where OpenAI takes a string."""

    def opened(call: Json) -> Json:
        return call | {"function": call["function"] | {"arguments": arguments_of(call)}}

    messages = [
        message | {"tool_calls": [*map(opened, message["tool_calls"])]} if message.get("tool_calls") else message
        for message in row["messages"]
    ]
    return row | {"messages": messages}


def _joined(parts: Sequence[str], shown: Mapping[str, ShownTool]) -> str:
    return "".join(shown[part].shown.name if at % 2 and part in shown else part for at, part in enumerate(parts))


def _message(message: Json, shown: Mapping[str, ShownTool]) -> Json:
    if message.get("tool_calls"):
        return message | {"tool_calls": [_call(call, shown) for call in message["tool_calls"]]}
    if message["role"] == "tool" and message.get("name") in shown:
        return message | {"name": shown[message["name"]].shown.name}
    return message


def _call(call: Json, shown: Mapping[str, ShownTool]) -> Json:
    name, arguments = call["function"]["name"], arguments_of(call)
    if tool := shown.get(name):
        name, arguments = tool.shown.name, tool.to_shown(arguments)
    function = {"name": name, "arguments": json.dumps(arguments, ensure_ascii=False)}
    return {"id": call["id"], "type": "function", "function": function}
