"""RoTBench's cases, and files of predictions for them."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from aah_app.core.errors import AahError
from aah_app.core.message_parts import counted
from aah_app.core.scenario import NOISE_LEVELS, Json
from aah_app.datasets.files import json_files, read_rows
from aah_app.datasets.rotbench.calls import read_call
from aah_app.scoring.phases import Gold

DOMAINS = {
    "TG": "text generation",
    "DU": "data understanding",
    "RS": "real-time search",
    "AM": "application manipulation",
    "PL": "personal life",
    "IR": "information retrieval",
    "FT": "financial transactions",
}
UNKNOWN = "unknown"
_TURNS = {1: "first", 2: "second", 3: "third"}


class Message(NamedTuple):
    role: str
    text: str


@dataclass(frozen=True)
class Case:
    row: Json
    """As in the file."""
    id: str
    domain: str
    level: str
    system: str
    tools: list[Json]
    """The last two are the ask and finish tools."""
    tools_span: tuple[int, int]
    """Where the tools stand in the system message."""
    history: list[Message]
    """The request, and any earlier turns."""
    gold: list[Gold]
    true_names: list[str] | None
    """The tools' names without noise, where those are known."""

    @property
    def names(self) -> list[str]:
        return [tool["name"] for tool in self.tools]

    @property
    def turn(self) -> str:
        number = 1 + sum(message.role == "assistant" for message in self.history)
        return _TURNS.get(number, str(number))


class CaseFile(NamedTuple):
    label: str
    """Where it comes from, for messages."""
    name: str
    """Such as `first-turn/slight`."""
    cases: list[Case]


class Prediction(NamedTuple):
    reply: str
    error: str | None = None
    """Why the model could not be asked. Such a case is not scored."""


def is_case(row: Any) -> bool:
    """Does the row open with a system message and end with gold calls?"""
    messages = row.get("conversations") if isinstance(row, dict) else None
    if not isinstance(messages, list) or len(messages) < 2 or not all(isinstance(each, dict) for each in messages):
        return False
    return messages[0].get("from") == "system" and isinstance(messages[-1].get("value"), list)


def level_named(stem: str) -> str:
    return next((word for word in re.split(r"[^a-z]+", stem.lower()) if word in NOISE_LEVELS), UNKNOWN)


def parse_cases(rows: Sequence[Any], label: str, stem: str) -> CaseFile:
    if not rows:
        raise AahError(f"{label} holds no cases.")
    cases = []
    for number, row in enumerate(rows, 1):
        try:
            cases.append(parse_case(row, level_named(stem)))
        except ValueError as error:
            raise AahError(f"{label}, case {number}: {error}") from None
    return CaseFile(label, f"{cases[0].turn}-turn/{stem}", cases)


def parse_case(row: Any, level: str = UNKNOWN) -> Case:
    """Raises ValueError."""
    messages = row.get("conversations") if isinstance(row, dict) else None
    if not isinstance(messages, list) or len(messages) < 3 or not all(isinstance(each, dict) for each in messages):
        raise ValueError(
            "a RoTBench case has `conversations` with a system message, a request and the gold calls. "
            "Is this a file of predictions?"
        )
    *given, last = messages
    if not all(isinstance(message.get("value"), str) for message in given):
        raise ValueError("each message before the last needs a `value` that is text")
    system = given[0]["value"]
    tools, span = _embedded_tools(system)
    history = [Message(str(message.get("from")), message["value"]) for message in given[1:]]
    noise = row["noise"] if isinstance(row.get("noise"), dict) else {}
    true_names = noise.get("true_names")
    if not (isinstance(true_names, list) and [type(name) for name in true_names] == [str] * len(tools)):
        true_names = [tool["name"] for tool in tools] if level == "clean" else None
    return Case(
        row=row,
        id=str(row.get("id", history[0].text)),
        domain=DOMAINS.get(str(row.get("scenario")), str(row.get("scenario") or UNKNOWN)),
        level=str(noise.get("level", level)),
        system=system,
        tools=tools,
        tools_span=span,
        history=history,
        gold=_gold_calls(last.get("value")),
        true_names=true_names,
    )


def _embedded_tools(system: str) -> tuple[list[Json], tuple[int, int]]:
    for opening in re.finditer(r"\[\s*\{", system):
        try:
            tools, end = json.JSONDecoder().raw_decode(system, opening.start())
        except (ValueError, RecursionError):
            continue
        if all(_is_tool(tool) for tool in tools):
            return tools, (opening.start(), end)
    raise ValueError("the system message holds no JSON list of tools, each with a `name`")


def _is_tool(tool: Any) -> bool:
    if not isinstance(tool, dict) or not isinstance(tool.get("name"), str):
        return False
    schema = tool.get("parameters", {})
    return isinstance(schema, dict) and isinstance(schema.get("properties", {}), dict)


def _gold_calls(value: Any) -> list[Gold]:
    gold = []
    for number, text in enumerate(value if isinstance(value, list) and value else [value], 1):
        call = read_call(text) if isinstance(text, str) else None
        if call is None or call.arguments is None:
            raise ValueError(f"gold call {number} is not `Action: NAME` and `Action Input:` with a JSON object")
        gold.append(Gold(call.name, call.arguments))
    return gold


def with_true_names(file: CaseFile, clean: Sequence[Case]) -> CaseFile:
    """Take the true names from the clean cases of the same id. Noise keeps the tools' order and descriptions."""

    def identity(case: Case) -> tuple[str, ...]:
        return (case.id, *(str(tool.get("description")) for tool in case.tools))

    names = {identity(case): case.names for case in clean}
    cases = [replace(case, true_names=case.true_names or names.get(identity(case))) for case in file.cases]
    return file._replace(cases=cases)


def read_cases(path: Path) -> CaseFile:
    """One file. A `clean.json` beside it supplies the true names."""
    file = parse_cases(read_rows(path), str(path), path.stem)
    if all(case.true_names for case in file.cases):
        return file
    try:
        return with_true_names(file, parse_cases(read_rows(path.with_name("clean.json")), "", "clean").cases)
    except AahError:
        return file


def find_cases(path: Path) -> list[CaseFile]:
    """A file, or each file of cases under a folder."""
    if not path.is_dir():
        return [read_cases(path)]
    files = [read_cases(found) for found in json_files(path) if holds_cases(found)]
    if not files:
        raise AahError(f"{path} holds no RoTBench cases. `aah fetch rotbench` downloads them.")
    return sorted(files, key=file_order)


def holds_cases(path: Path) -> bool:
    try:
        return any(is_case(row) for row in read_rows(path))
    except AahError:
        if level_named(path.stem) != UNKNOWN:  # leaving a damaged level out would change the totals
            raise
        return False


def file_order(file: CaseFile) -> tuple[str, int, str]:
    first = file.cases[0]
    return first.turn, [*NOISE_LEVELS, first.level].index(first.level), file.name


def read_predictions(path: Path, file: CaseFile, limit: int | None = None) -> tuple[list[Prediction], list[str]]:
    """One prediction for each case, and warnings."""
    rows = read_rows(path)[:limit]
    if len(rows) != len(file.cases):
        partial = f" If they are for the first {len(rows)}, add --limit {len(rows)}."
        raise AahError(
            f"{path} has {counted(len(rows), 'prediction')}, but {file.label} has {counted(len(file.cases), 'case')}. "
            f"They are matched by their order.{partial if 0 < len(rows) < len(file.cases) else ''}"
        )
    predictions = [_prediction(row, f"{path}, prediction {number}") for number, row in enumerate(rows, 1)]
    return predictions, [*_misplaced(path, rows, file), *_for_other_cases(path, rows, file)]


def _misplaced(path: Path, rows: Sequence[Json], file: CaseFile) -> Iterator[str]:
    ids = {case.id for case in file.cases}
    misplaced = [
        number
        for number, (row, case) in enumerate(zip(rows, file.cases, strict=True), 1)
        if str(row.get("id")) in ids and str(row["id"]) != case.id
    ]
    if misplaced:
        yield (
            f"{path}: {counted(len(misplaced), 'prediction')} with the id of another case, the first at {misplaced[0]}."
            " They were scored by their order, as the authors' scorer does."
        )


def _for_other_cases(path: Path, rows: Sequence[Json], file: CaseFile) -> Iterator[str]:
    """The noise levels have the same ids, and three of them as many cases, so a mix-up would go unnoticed."""
    named, level = level_named(path.stem), file.cases[0].level
    firsts = [row["conversations"][0] for row in rows]
    other_tools = sum(
        isinstance(first, dict) and first.get("from") == "system" and first.get("value") != case.system
        for first, case in zip(firsts, file.cases, strict=True)
    )
    if UNKNOWN not in (named, level) and named != level:
        yield f"{path} is named for {named} noise, but {file.label} holds {level} cases."
    elif other_tools:
        yield f"{path}: {counted(other_tools, 'prediction')} with another system message than the case in {file.label}."


def _prediction(row: Any, place: str) -> Prediction:
    messages = row.get("conversations") if isinstance(row, dict) else None
    if not (isinstance(messages, list) and messages and isinstance(messages[-1], dict) and "value" in messages[-1]):
        raise AahError(f"{place}: it needs `conversations`, with the reply as the last `value`.")
    reply = messages[-1]["value"]
    if isinstance(reply, list) and reply:  # a file of cases, given as its own predictions
        reply = reply[0]
    if not isinstance(reply, str | None):
        raise AahError(f"{place}: the reply must be text, not {json.dumps(reply)[:40]}.")
    return Prediction(reply or "", str(row["error"]) if row.get("error") and not reply else None)


def prediction_row(case: Case, prediction: Prediction) -> Json:
    row: Json = {"id": case.id, "conversations": [{"from": "assistant", "value": prediction.reply}]}
    return row | {"error": prediction.error} if prediction.error else row
