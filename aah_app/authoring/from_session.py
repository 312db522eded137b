"""Turn a session into a task. Its recorded results become the tools, and a marked argument a fact to ask for."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from aah_app.authoring.proof import TaskProof, prove_scenarios
from aah_app.core import events as ev
from aah_app.core.config import Config
from aah_app.core.errors import Refused
from aah_app.core.matching import holds, leaves, parsed, readable, same_value
from aah_app.core.message_parts import in_words
from aah_app.core.scenario import ASK_TOOL, SCENARIO_FORMAT, Call, Json, Scenario, ToolSpec
from aah_app.core.shown import ShownTool
from aah_app.core.state import SessionState, fold
from aah_app.files import replacing
from aah_app.models.grounding import Evidence
from aah_app.reading.problems import BadFile, folded, quoted, suggestion
from aah_app.tasks.load import YAML, load_scenario
from aah_app.tasks.withholding import span_of, withhold
from aah_app.tasks.yaml_patching import as_yaml

_FREE_TEXT_WORDS = 5
_USUAL_MAX_CHARS = ToolSpec.model_fields["max_chars"].default


class Made(NamedTuple):
    """A call that ran."""

    tool: str
    arguments: Json
    result: str
    worked: bool


class Argument(NamedTuple):
    """One that could be marked."""

    name: str
    tools: list[str]
    value: str
    """The last that the agent used."""
    from_user: bool


class Saved(NamedTuple):
    scenario: Scenario
    proofs: list[TaskProof]
    remarks: list[str]

    @property
    def is_proved(self) -> bool:
        return all(proof.status == "proved" for proof in self.proofs)

    def lines(self) -> list[str]:
        lines = list(dict.fromkeys(self.remarks))
        for proof in self.proofs:
            lines.append(" ".join([f"{proof.task}: {proof.status}.", *proof.errors, *proof.warnings]))
        return lines


def arguments_of(state: SessionState) -> list[Argument]:
    made, said = _made(state), Evidence(_said(state))
    last = {name: value for call in made for name, value in call.arguments.items() if value is not None}
    return [
        Argument(
            name,
            list(dict.fromkeys(call.tool for call in made if name in call.arguments)),
            readable(value),
            all(said.supports(readable(leaf)) for leaf in leaves(value)),
        )
        for name, value in last.items()
    ]


async def save_as_task(state: SessionState, path: Path, marks: Mapping[str, str], expect: Sequence[str] = ()) -> Saved:
    """`marks` has what the user would answer for each argument, or nothing where they said it in the session."""
    if path.suffix.lower() not in YAML:
        raise Refused(f"{path}: a task is written as YAML. End the name with .yaml.")
    if path.exists():
        raise Refused(f"{path} exists already. Name another file.")
    draft = _Draft(state, marks, expect)
    text = as_yaml(draft.scenario(re.sub(r"[^\w-]+", "-", path.stem)))
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write_text(text, encoding="utf-8", errors="backslashreplace")
    try:
        scenario = load_scenario(path)
    except BadFile as error:
        raise Refused(f"{path} was written, and needs mending in an editor. {error}") from error
    return Saved(scenario, await prove_scenarios([scenario], baselines=True), draft.remarks)


def _made(state: SessionState) -> list[Made]:
    results = (record.result for record in state.calls.values() if record.result)
    return [
        Made(result.tool, result.arguments, result.content, result.status == "ok")
        for result in results
        if result.tool and result.tool != ASK_TOOL and result.arguments is not None
        if result.status in ("ok", "failed", "rejected") and result.source != "helper"
    ]


def _said(state: SessionState) -> list[str]:
    moves = (body for _, _, body in state.events if isinstance(body, ev.Said | ev.HelpGiven))
    later = [move.text for move in moves if isinstance(move, ev.Said) or move.action in ("answer", "volunteer")]
    return list(filter(None, [state.opening, *later]))


class _Draft:
    def __init__(self, state: SessionState, marks: Mapping[str, str], expect: Sequence[str]) -> None:
        self.remarks: list[str] = []
        self._state, self._made, self._said = state, _made(state), _said(state)
        self._tools = {tool.name: tool for tool in state.started.tools if tool.name != ASK_TOOL}
        self._phrases = [phrase.strip() for phrase in expect if phrase.strip()]
        if not self._said:
            raise Refused("This session holds no request, so it cannot become a task.")
        if not (self._made or self._phrases):
            raise Refused("This session holds no tool call with a result. Give the words of a right answer.")
        self._facts = dict(self._fact(name, answer.strip()) for name, answer in marks.items())
        self._invented: list[Made] = []

    def scenario(self, name: str) -> Json:
        tasks = self._asking_tasks() if self._facts else [self._plain_task()]
        about: Json = {"written_by": f"Made from the session {self._state.id}."}
        if (steps := 2 * len(tasks[0]["calls"]) + len(self._facts) + 2) > Config.model_fields["max_steps"].default:
            about["max_steps"] = steps
        policy = {"policy": self._state.task.policy} if self._state.task.policy else {}
        header = {"format": SCENARIO_FORMAT, "id": name, **policy}
        tools = [self._table_tool(tool) for tool in self._tools.values() if not tool.spare or self._calls_of(tool.name)]
        return header | {"tasks": [task | about for task in tasks], "tools": tools}

    def _fact(self, written: str, answer: str) -> tuple[str, Any]:
        known = {argument.name: argument for argument in arguments_of(self._state)}
        name = written if written in known else next((one for one in known if folded(one) == folded(written)), None)
        if name is None:
            raise Refused(f"No call of this session has the argument {quoted(written)}. {suggestion(written, known)}")
        used = [call.arguments[name] for call in self._made if call.arguments.get(name) is not None]
        if not answer and not known[name].from_user:
            raise Refused(
                f"The user never gave {name}; the agent used {quoted(known[name].value)}. Say what they would answer."
            )
        if not answer:
            return name, used[-1]
        if same := [value for value in used if same_value(value, answer) or readable(value) == answer]:
            return name, same[-1]
        if isinstance(used[-1], str):
            return name, answer
        value = parsed(f"[{answer}]")
        if not isinstance(value, list) or len(value) != 1 or isinstance(value[0], str):
            raise Refused(f"{name} was {ev.to_json(used[-1])} in this session. Give the answer in that form.")
        return name, value[0]

    def _asking_tasks(self) -> list[Json]:
        """The task, and a twin that states the facts, so that always asking does not pay."""
        query = self._vague_request()
        marked = [call for call in self._made if self._marked_names(call, query)]
        firsts = {call.tool: call for call in reversed(marked)}
        last = max(self._made.index(call) for call in firsts.values())
        calls: list[Json] = []
        checks: Json = {"calls": [], "forbidden": []}
        for call in self._made[: last + 1]:
            if call is firsts.get(call.tool):
                right = self._with_facts(call, marked)
                names = self._marked_names(call, query)
                guess = {name: call.arguments[name] for name in names if not self._is_right(name, call)}
                calls.append(_entry(right) | {"needs": names} | ({"guess": {"arguments": guess}} if guess else {}))
                checks["calls"].append({"tool": call.tool, "arguments": self._deciding(right)})
            elif call.worked and call not in marked:
                calls.append(_entry(call))
        for call in marked:
            for name in self._marked_names(call, query):
                guessed = {"tool": call.tool, "arguments": {name: call.arguments[name]}}
                if not self._is_right(name, call) and guessed not in checks["forbidden"]:
                    checks["forbidden"].append(guessed)
        expect = {key: value for key, value in (checks | {"contains": self._phrases}).items() if value}
        told = " ".join(f"The {in_words(name)} is {readable(value)}." for name, value in self._facts.items())
        plain = [{key: call[key] for key in ("tool", "arguments")} for call in calls]
        facts = {name: {"value": value} for name, value in self._facts.items()}
        twin = {"id": "told", "twin_of": "untold", "ask": "needless", "query": f"{query} {told}"}
        return [
            {"id": "untold", "ask": "needed", "query": query, "facts": facts, "calls": calls, "expect": expect},
            twin | {"calls": plain, "expect": expect},
        ]

    def _vague_request(self) -> str:
        """All that the user said before the agent first used a marked argument, less the facts."""
        first, *later = self._said_before_use()
        spans = [span for value in self._facts.values() if (span := span_of(first, value))]
        if spans:
            first = withhold(first, spans, [Call(**_entry(call)) for call in self._made]).query
        for name, value in self._facts.items():
            if Evidence([first]).supports(readable(value)) and len(readable(value)) > 1:
                self.remarks.append(f"The request may still give {name} in other words. Take those out of `query`.")
        answers = [readable(value) for value in self._facts.values()]
        kept = [text for text in later if not any(map(Evidence([text]).supports, answers))]
        return "\n".join([first, *kept])

    def _said_before_use(self) -> list[str]:
        results = ((seq, body) for seq, _, body in self._state.events if isinstance(body, ev.ToolResult))
        used_at = next(seq for seq, result in results if self._facts.keys() & (result.arguments or {}).keys())
        return _said(fold(self._state.events[:used_at])) or self._said[:1]

    def _marked_names(self, call: Made, query: str) -> list[str]:
        """A call with a value that the request states is about something else, as the first of two cities is."""
        given = (name for name in self._facts if call.arguments.get(name) is not None)
        return [name for name in given if self._is_right(name, call) or not self._is_another(name, call, query)]

    def _is_another(self, name: str, call: Made, query: str) -> bool:
        others = [other for other in self._made if other.arguments.get(name) is not None]
        return holds(query, call.arguments[name]) and not all(holds(query, other.arguments[name]) for other in others)

    def _is_right(self, name: str, call: Made) -> bool:
        return same_value(self._facts[name], call.arguments[name])

    def _with_facts(self, call: Made, marked: list[Made]) -> Made:
        """The call as it should have been. Where it was never made, its result is that of the guess, reworded."""
        names = [name for name in self._facts if name in call.arguments]
        worked = [other for other in marked if other.tool == call.tool and other.worked]
        for other in worked:
            if all(name in other.arguments and self._is_right(name, other) for name in names):
                return other
        source = next(iter(worked), call._replace(result="Done."))
        result = source.result
        for name in (name for name in names if source.arguments.get(name) not in (None, "")):
            guess = re.escape(readable(source.arguments[name]))
            answer = readable(self._facts[name]).replace("\\", r"\\")
            result = re.sub(rf"(?<![\w.-]){guess}(?![.-]?\w)", answer, result)
        right = Made(call.tool, source.arguments | {name: self._facts[name] for name in names}, result, True)
        self._invented.append(right)
        self.remarks.append(f"{call.tool} was never called rightly, so its result there is made up: {quoted(result)}.")
        return right

    def _plain_task(self) -> Json:
        """The same calls are right again. Where the last one failed, its tool is down, and the agent must say so."""
        worked = [call for call in self._made if call.worked]
        task: Json = {"id": "as-recorded", "query": "\n".join(self._said), "calls": list(map(_entry, worked))}
        phrases = {"contains": self._phrases} if self._phrases else {}
        if not self._made:
            return task | {"expect": phrases}
        last = self._made[-1]
        if any(call.tool == last.tool for call in worked):
            wanted = [{"tool": call.tool, "arguments": self._deciding(call)} for call in worked]
            distinct = list({ev.to_json(call): call for call in wanted}.values())
            self.remarks.append("No fact is marked, so the task takes the recorded calls to be right.")
            return task | {"expect": {"calls": distinct, **phrases}}
        task["calls"].append(_entry(last))
        return task | {
            "ask": "optional",
            "outages": [{"tool": last.tool, "message": last.result}],
            "obstacle": f"{last.tool} does not work.",
            "expect": {"declines": True, **phrases},
        }

    def _calls_of(self, tool: str) -> list[Made]:
        return [call for call in (*self._invented, *self._made) if call.tool == tool]

    def _deciding(self, call: Made) -> Json:
        """Its arguments without those that another agent would word otherwise, or could leave out."""
        schema = self._tools[call.tool].parameters
        properties = schema.get("properties", {})

        def decides(name: str, value: Any) -> bool:
            is_default = isinstance(properties.get(name), dict) and properties[name].get("default") == value
            is_free_text = isinstance(value, str) and len(value.split()) >= _FREE_TEXT_WORDS
            if name in self._facts or value is None or is_default or is_free_text:
                return name in self._facts
            return name in schema.get("required", call.arguments) or holds("\n".join(self._said), value)

        return {name: value for name, value in call.arguments.items() if decides(name, value)}

    def _table_tool(self, tool: ShownTool) -> Json:
        rows: dict[str, Json] = {}
        calls = sorted(self._calls_of(tool.name), key=lambda call: not call.worked)
        for call in calls:
            when = self._deciding(call)
            if rows.get(ev.to_json(when), {"result": call.result})["result"] != call.result:
                when = {name: value for name, value in call.arguments.items() if value is not None}
            row = rows.setdefault(ev.to_json(when), {"when": when, "result": call.result})
            if row["result"] != call.result and call.worked:
                self.remarks.append(f"One call of {tool.name} had several results. The task's gives the first.")
        longest = max((len(call.result) for call in calls), default=0)
        spec: Json = {"name": tool.name, "description": tool.shown.description, "parameters": tool.parameters}
        spec |= {"max_chars": longest} if longest > _USUAL_MAX_CHARS else {}
        return spec | {"table": list(rows.values()) or [{"when": {}, "result": "This tool gave no result."}]}


def _entry(call: Made) -> Json:
    return {"tool": call.tool, "arguments": call.arguments}
