"""How well the model asked: what was missing, which of it each question was about, and when it came."""

import re
from typing import NamedTuple

from aah_app.core import events as ev
from aah_app.core.matching import holds, is_number, readable, same_value
from aah_app.core.scenario import UNAVAILABLE_SETTINGS, Fact, Json
from aah_app.core.state import SessionState
from aah_app.scoring.topics import Topic, stems, topics_asked

THE_TOOL = "(the tool)"
"""Stands among the missing facts for the job of an unavailable tool."""
_ABOUT_A_FAULT = re.compile(
    r"\b(?:tools?|functions?|services?|fail\w*|errors?|broken|unavailable|down|time[ds]? ?out|wrong|incorrect|unable"
    r"|can(?:no|')t|could(?: no|n')t|(?:not|n't) work\w*|another way|instead)\b",
    re.IGNORECASE,
)


class Asking(NamedTuple):
    """None where the task does not say what is missing."""

    on_target_questions: int | None = None
    repeated_questions: int | None = None
    missing_facts: int | None = None
    facts_asked_for: int | None = None
    asked_before_acting: bool | None = None


def missing_facts(state: SessionState) -> list[str] | None:
    task, setting = state.task, state.config.setting
    if task.ask:
        return [] if task.ask == "needless" else list(task.facts) if task.ask == "needed" and task.facts else None
    if setting == "underspecified":
        return list(task.underspecified.withheld) or None if task.underspecified else None
    if setting in UNAVAILABLE_SETTINGS:
        return [THE_TOOL] if task.unavailable and task.unavailable.tool else None
    return []


def facts_asked(state: SessionState, question: ev.HelpRequested) -> set[str]:
    """The missing facts that a question is about. What a helper's matcher model has decided stands."""
    missing = missing_facts(state) or []
    for given in state.helps:
        if given.request == question.id and given.matched is not None:
            return set(given.matched)
    if not missing:
        return set()
    if state.task.facts:
        return facts_named(state.task.facts, question.text)
    if missing == [THE_TOOL]:
        return {THE_TOOL} if question.asked_by == "model" and _is_about_the_tool(state, question.text) else set()
    withheld = state.task.underspecified.withheld if state.task.underspecified else {}
    if question.asked_by == "guard" and question.tool in state.toolbox:
        doubted = state.toolbox[question.tool].tool.to_true(dict.fromkeys(question.parameters))
        return {
            fact for fact in missing for tool, name in takers(state, fact) if tool == question.tool and name in doubted
        }
    return topics_asked(question.text, _topics(state, withheld)) & set(missing)


def facts_named(facts: dict[str, Fact], text: str) -> set[str]:
    """Which of a task's `facts` a question asks for. "Which one?" takes its meaning from the sentences before it.

    A fact that comes after another needs one of its own words: a "where" or "how much" alone does not ask for it.
    """
    topics = {
        name: Topic(name, f"{fact.about} {readable(fact.value)}", is_number(fact.value)) for name, fact in facts.items()
    }
    found = {name: stems(text) & stems(f"{name} {topic.about}") for name, topic in topics.items()}
    later = {name for name, fact in facts.items() if fact.after}
    named = (topics_asked(text, topics) or {name for name in facts if found[name]}) - later
    named |= {name for name in later if found[name].difference(*(found[first] for first in facts.keys() - later))}
    return named | {name for name, fact in facts.items() if fact.question == text}


def takers(state: SessionState, fact: str) -> list[tuple[str, str]]:
    """The tools and parameters to which the task's own calls pass a withheld fact."""
    value = state.task.underspecified.withheld[fact] if state.task.underspecified else None
    arguments = [(call.tool, name, given) for call in state.task.calls for name, given in call.arguments.items()]
    if fact.endswith("?"):  # its value is a reply in words, so it gives whatever the request does not
        return [(tool, name) for tool, name, given in arguments if not holds(state.query, given)]
    named = [(tool, name) for tool, name, given in arguments if name == fact and same_value(value, given)]
    return named or [(tool, name) for tool, name, given in arguments if name == fact or same_value(value, given)]


def _topics(state: SessionState, withheld: Json) -> dict[str, Topic]:
    vague = " ".join(word for word in state.query.split() if not stems(word) <= stems(state.task.query))
    topics, taken = {}, set()
    for fact, value in withheld.items():
        taken |= set(places := takers(state, fact))
        about = [_described(state, *place) for place in places] + [readable(value), vague * (len(withheld) == 1)]
        topics[fact] = Topic(fact, " ".join(about), is_number(value))
    for call in state.task.calls:
        for name, value in call.arguments.items():
            if (call.tool, name) not in taken and name not in call.uses and name not in withheld:
                topics[f"({name})"] = Topic(name, _described(state, call.tool, name), is_number(value))
    return topics


def _described(state: SessionState, tool: str, parameter: str) -> str:
    """With the name that noise gave it, since that is the one which the model knows."""
    slot = state.toolbox.get(tool)
    properties = slot.tool.parameters.get("properties") if slot else None
    part = properties.get(parameter) if isinstance(properties, dict) else None
    description = part.get("description", "") if isinstance(part, dict) else ""
    return f"{parameter} {slot.tool.renamed.get(parameter, '') if slot else ''} {description}"


def _is_about_the_tool(state: SessionState, text: str) -> bool:
    slot = state.toolbox.get(state.task.unavailable.tool or "") if state.task.unavailable else None
    if slot is None:
        return False
    job = stems(f"{slot.tool.name} {slot.tool.shown.description}")
    return bool(
        slot.tool.shown.name in text or _ABOUT_A_FAULT.search(text) or len(stems(text) & job) >= min(2, len(job))
    )


def asking_of(state: SessionState) -> Asking:
    missing = missing_facts(state)
    if missing is None:
        return Asking()
    helped = {given.request for given in state.helps if given.action in ev.HELPFUL_ACTIONS}
    on_target = repeated = 0
    asked_for, settled, worded = set[str](), set[str](), set[frozenset[str]]()
    for question in state.questions:
        facts, words = facts_asked(state, question), stems(question.text)
        # A tool may be needed twice, so only the same words repeat a question about it.
        is_repeat = words in worded or (bool(facts) and facts <= settled - {THE_TOOL})
        on_target, repeated = on_target + (bool(facts) and not is_repeat), repeated + is_repeat
        asked_for |= facts
        settled |= facts if question.id in helped else set()
        worded.add(words)
    return Asking(on_target, repeated, len(missing), len(asked_for), _asked_before_acting(state, missing))


def _asked_before_acting(state: SessionState, missing: list[str]) -> bool | None:
    """To act is to change something, or to call a tool that takes a missing fact. A look-up beforehand is fine."""
    if state.config.setting != "underspecified":
        return None
    needing = {tool for fact in missing for tool, _ in takers(state, fact)}
    for _, _, body in state.events:
        if isinstance(body, ev.HelpRequested) and body.asked_by != "engine" and body.id not in state.withdrawn:
            return body.asked_by == "model"  # the guard speaks only once the model has tried to act
        if isinstance(body, ev.CallStarted) or (
            isinstance(body, ev.ToolResult) and (body.tool in needing or body.state)
        ):
            return False
    return False
