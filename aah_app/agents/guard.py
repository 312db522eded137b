"""The grounding guard: it asks before a call whose required values nobody supplied.

It sees what the agent sees, never the brief, and works with any model.
"""

import re
import weakref
from typing import Any, NamedTuple

from aah_app.core.events import HelpGiven, Said, ToolCall, ToolResult
from aah_app.core.message_parts import in_words
from aah_app.core.scenario import Json
from aah_app.core.state import SessionState
from aah_app.models.grounding import Evidence, is_placeholder

_read: dict[int, tuple[Evidence, int]] = {}
"""For each state in memory, by its id: the evidence so far, and how many events that covers."""


class Doubt(NamedTuple):
    question: str
    parameters: list[str]
    """In shown names."""


def doubt(state: SessionState, call: ToolCall) -> Doubt | None:
    """The question to ask before this call runs, if any. No parameter of a tool is doubted twice in a session."""
    slot = state.slot_shown_as(call.name)
    if slot is None or not slot.offered or call.arguments is None:
        return None
    schema = slot.tool.shown.parameters
    # A parameter that noise added has its value in its description, and the user knows nothing of it.
    settled = {*slot.tool.added, *_doubted_before(state, call.name)}
    evidence = _evidence(state)
    doubted = {}
    for name in schema.get("required", []):
        part = _resolved(schema.get("properties", {}).get(name), schema)
        if name in call.arguments and name not in settled:
            value = call.arguments[name]
            if not _grounded(value, part, schema, evidence) or _only_names_it(value, name, part):
                doubted[name] = part
    questions = dict.fromkeys(_question(name, part) for name, part in doubted.items())
    return Doubt(" ".join(questions), list(doubted)) if doubted else None


_GIVE_NOTHING = ("decline", "break", "let_fail")


def _doubted_before(state: SessionState, shown_tool: str) -> list[str]:
    return [
        name
        for request in state.requests
        if request.asked_by == "guard" and request.call_id and state.calls[request.call_id].call.name == shown_tool
        for name in request.parameters
    ]


def _evidence(state: SessionState) -> Evidence:
    """What the agent has been told. A state only grows, so each of its events is read once."""
    if id(state) not in _read:
        _read[id(state)] = Evidence([state.opening, state.task.policy]), 0
        weakref.finalize(state, _read.pop, id(state))
    evidence, count = _read[id(state)]
    for _, _, body in state.events[count:]:
        if isinstance(body, Said) or (isinstance(body, HelpGiven) and body.action not in _GIVE_NOTHING):
            evidence.add(body.text)
        # Errors are left out, because they often repeat the invented value.
        elif isinstance(body, ToolResult) and body.status in ("ok", "wrong") and body.source in ("tool", "played"):
            evidence.add(body.content)
    _read[id(state)] = evidence, len(state.events)
    return evidence


def _resolved(part: Any, root: Json) -> Json:
    if not isinstance(part, dict):
        return {}
    section, _, name = str(part.get("$ref", "")).removeprefix("#/").partition("/")
    definitions = root.get(section)
    target = definitions.get(name) if isinstance(definitions, dict) else None
    return target | part if isinstance(target, dict) else part


def _grounded(value: Any, part: Json, root: Json, evidence: Evidence) -> bool:
    if isinstance(value, bool) or _in_schema(value, part, root):
        return True
    if isinstance(value, list):
        items = _resolved(part.get("items"), root)
        return bool(value) and all(_grounded(item, items, root, evidence) for item in value)
    if isinstance(value, dict):
        properties = part.get("properties", {})
        return all(
            _grounded(item, _resolved(properties.get(key), root), root, evidence)
            for key, item in value.items()
            if not properties or key in part.get("required", [])
        )
    return value is not None and evidence.supports(value)


def _in_schema(value: Any, part: Json, root: Json) -> bool:
    if value in [*part.get("enum", []), *(part[key] for key in ("const", "default") if key in part)]:
        return True
    branches = [*part.get("anyOf", []), *part.get("oneOf", [])]
    return any(_in_schema(value, _resolved(branch, root), root) for branch in branches)


def _only_names_it(value: Any, name: str, part: Json) -> bool:
    return isinstance(value, str) and not _in_schema(value, part, {}) and is_placeholder(value, name, _meaning(part))


def _meaning(part: Json) -> str:
    return str(part.get("description", "")).strip().rstrip(".")


def _question(name: str, part: Json) -> str:
    """As a person would ask for this value, going by the parameter's name, type and description."""
    words = in_words(name)
    meaning = re.split(r"\.\s|\n", _meaning(part))[0]
    first, _, rest = meaning.partition(" ")
    first, is_number = first.lower(), part.get("type") in ("integer", "number")
    if f"{first} {rest}".startswith("how many") and rest.split()[1:2] in ([], ["to"]):
        return f"How many {words}?"
    if first in ("how", "what", "when", "where", "which", "who", "whose"):
        return f"Could you tell me {first} {rest}?"
    if first == "the" or rest.startswith("of "):
        thing = rest if first == "the" else f"{first} {rest}"
        return f"What {'are' if re.search('[^isu]s$', thing.partition(' of ')[0]) else 'is'} the {thing}?"
    if words in ("to", "from"):
        return f"Who or where should it {'go to' if words == 'to' else 'come from'}?"
    if is_number and words.partition(" per ")[0].endswith("s"):
        return f"How many {words}?"
    return f"What is the {words}?" if is_number else f"Which {words} do you mean?"
