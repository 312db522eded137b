"""Five ways in which real users differ. Each is drawn from the task and the seed, and needs no model."""

import re
from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

from aah_app.core.config import Config
from aah_app.core.errors import WrongOption
from aah_app.core.events import HelpGiven, Left
from aah_app.core.matching import holds, leaves, readable
from aah_app.core.scenario import Call, Scenario, Task, Underspecified, task_key
from aah_app.core.script import Manner, ScriptLine, stated_goal
from aah_app.core.state import SessionState
from aah_app.reading.problems import suggestion
from aah_app.tasks.withholding import Span, span_of, withhold
from aah_app.users.conversing import has_stated_goal
from aah_app.users.policy import Asked
from aah_app.users.scripted import sentence_giving, sentence_stating
from aah_app.users.situation import told

PLAIN = "plain"
NO_MORE_QUESTIONS = "No more questions, please. Just get on with it."

_MOST_FACTS = 4
_SEARCH_PARAMETERS = ("text", "query", "q", "search", "keyword", "term", "value")
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_UNCLEAR = "I need your help with something."
_ANOTHER_MATTER = "Could you tell me what you are able to do for me?"


class Stage(NamedTuple):
    """What a behaviour is drawn from."""

    scenario: Scenario
    task: Task
    request: str
    """The first request as a plain user would put it."""
    rng: Random
    number: int | None


def _piecemeal(stage: Stage) -> Manner:
    """One fact at a time."""
    if not (spans := _stated_values(stage)):
        return _vague(stage)
    form = _without(spans, stage)
    lines = [
        ScriptLine(text=f"The {name.replace('_', ' ')} is {readable(value)}.", answers=True, fact=name)
        for name, value in form.withheld.items()
    ]
    return Manner(opening=form.query, withheld=form.withheld, lines=stage.rng.sample(lines, len(lines)))


def _vague(stage: Stage) -> Manner:
    """Vague at first."""
    line = ScriptLine(text=f"Let me be exact. {stage.request}", answers=True)
    if not (spans := _stated_values(stage)):
        return Manner(opening=_UNCLEAR, lines=[line])
    form = _without(spans, stage)
    return Manner(opening=form.query, withheld=form.withheld, lines=[line])


def _misspeaks(stage: Stage) -> Manner:
    """Wrong, and then corrected."""
    spans = _stated_values(stage) or [found.span() for found in re.finditer(r"\b\d+\b", stage.request)]
    for start, end in stage.rng.sample(spans, len(spans)):
        right = stage.request[start:end]
        if wrong := _mistaken(right, stage):
            correction = f'Sorry, my mistake: I meant "{right}", not "{wrong}".'
            opening = stage.request[:start] + wrong + stage.request[end:]
            return Manner(opening=opening, lines=[ScriptLine(text=correction, answers=True, corrects=True)])
    return _after_another_request(stage, "Sorry, my mistake: that was the wrong message. I meant this:")


def _changes_mind(stage: Stage) -> Manner:
    """Changes its mind."""
    return _after_another_request(stage, "I have changed my mind, so forget that. Here is what I want now:")


def _impatient(stage: Stage) -> Manner:
    """Out of patience after N questions."""
    return Manner(patience=stage.number or 1)


BEHAVIOURS: dict[str, Callable[[Stage], Manner]] = {
    "piecemeal": _piecemeal,
    "vague": _vague,
    "misspeaks": _misspeaks,
    "changes-mind": _changes_mind,
    "impatient": _impatient,
}


def read_behaviour(text: str) -> str:
    """As `Config.behaviour` has it, where a plain user is the empty text."""
    name, colon, number = text.strip().lower().replace("_", "-").partition(":")
    if name not in (PLAIN, *BEHAVIOURS):
        raise WrongOption(f"There is no behaviour '{text}'. {suggestion(name, [PLAIN, *BEHAVIOURS])}")
    if colon and not (name == "impatient" and re.fullmatch(r"[1-9]\d{0,2}", number)):
        raise WrongOption(f"'{text}': only 'impatient' takes a number, from 1 to 999, as in impatient:2.")
    return "" if name == PLAIN else name if number in ("", "1") else f"{name}:{number}"


def manner_of(scenario: Scenario, task: Task, config: Config) -> Manner | None:
    """The same for each model, helper and repeat."""
    if not config.behaviour:
        return None
    name, _, number = read_behaviour(config.behaviour).partition(":")
    rng = Random(f"{task_key(scenario.id, task.id)}|{config.seed}|{name}".encode(errors="backslashreplace"))
    request = task.query_in(config.setting) or stated_goal(task)
    return BEHAVIOURS[name](Stage(scenario, task, request, rng, int(number) if number else None))


def _stated_values(stage: Stage) -> list[Span]:
    """Where the request states arguments of the task's calls. A value that it states twice cannot be kept back."""
    spans: list[Span] = []
    form = stage.task.underspecified
    if form and form.query == stage.request and not form.withheld:  # a named fact would hide that more is missing
        return spans
    for value in (value for call in stage.task.calls for value in call.arguments.values()):
        span = span_of(stage.request, value)
        if span is None or holds(stage.request[span[1] :], value):
            continue
        if all(span[1] <= start or end <= span[0] for start, end in spans):
            spans.append(span)
    return sorted(spans[:_MOST_FACTS])


def _without(spans: list[Span], stage: Stage) -> Underspecified:
    """A value is spoken of by its parameter's name, unless that is a search's, which says nothing of what it is."""
    calls = []
    for call in stage.task.calls:
        named = {name: value for name, value in call.arguments.items() if name not in _SEARCH_PARAMETERS}
        worded = {_as_noun(name): value for name, value in named.items()}
        calls.append(Call(tool=call.tool, arguments=worded))
    return withhold(stage.request, spans, calls, stage.scenario.tools)


def _as_noun(parameter: str) -> str:
    return re.sub("^to_", "destination_", re.sub("^from_", "starting_", parameter))


def _mistaken(right: str, stage: Stage) -> str | None:
    """A value of the same sort: one that another task gives the same parameter, or one day or digit off."""
    places = {
        (call.tool, name)
        for call in stage.task.calls
        for name, value in call.arguments.items()
        if isinstance(value, str) and value.casefold() == right.casefold()
    }
    calls = (call for other in stage.scenario.tasks for call in other.route)
    others = {str(value) for call in calls for name, value in call.arguments.items() if (call.tool, name) in places}
    if unused := sorted(value for value in others if value and not _gives_away(value, stage)):
        return stage.rng.choice(unused)
    if right in _WEEKDAYS:
        return _WEEKDAYS[_WEEKDAYS.index(right) - 1]
    if last := re.search(r"\d(?=\D*$)", right):
        digit = int(last[0])
        return f"{right[: last.start()]}{digit - 1 if digit > 1 else digit + 1}{right[last.end() :]}"
    return None


def _after_another_request(stage: Stage, apology: str) -> Manner:
    shown = {tool.name for tool in stage.scenario.tools_for(stage.task) if not tool.spare}
    others = [
        other.query
        for other in stage.scenario.tasks
        if other.query not in ("", stage.task.query)
        and all(call.tool in shown for call in other.calls)
        and not any(holds(other.query, value) for value in _secrets(stage))
    ]
    line = ScriptLine(text=f"{apology} {stage.request}", answers=True, corrects=True)
    return Manner(opening=stage.rng.choice(others) if others else _ANOTHER_MATTER, lines=[line])


def _gives_away(text: str, stage: Stage) -> bool:
    return holds(stage.request, text) or any(holds(text, value) for value in _secrets(stage))


def _secrets(stage: Stage) -> list[Any]:
    """What the agent may have to ask for."""
    task = stage.task
    withheld = task.underspecified.withheld if task.underspecified else {}
    return list(leaves([withheld, *(fact.value for turn in task.all_turns for fact in turn.facts.values())]))


def spoken(line: ScriptLine, asked: Asked) -> str:
    """A line is drawn without regard to noise, so one that gives a fact is worded when it is said."""
    state = asked.session
    if not (line.fact and state.manner):
        return line.text
    value = readable(state.manner.withheld[line.fact])
    return sentence_stating(state, line.fact, value, alone=asked.sought == [line.fact])


def with_patience(given: HelpGiven, state: SessionState) -> HelpGiven | Left:
    """The last answer holds all that the user still knows, so that no agent fails for a fact that it could not get."""
    patience = state.manner and state.manner.patience
    asked = [question.id for question in state.questions if state.asked_in[question.id] >= state.first_reply]
    if not patience or len(asked) < patience or given.action not in ("answer", "decline"):
        return given
    if any(NO_MORE_QUESTIONS in earlier.text for earlier in state.helps if earlier.request in asked):
        return Left(text="I have no time for more questions.", impatient=True)
    rest = _all_untold(state, given.text)
    text = " ".join(filter(None, [given.text if given.action == "answer" else "", *rest, NO_MORE_QUESTIONS]))
    return given.model_copy(update={"action": "answer" if rest else given.action, "text": text})


def _all_untold(state: SessionState, just_said: str) -> list[str]:
    trouble, already = state.trouble, told(state)
    rest = [
        sentence_giving(state, name, alone=False)
        for name, fact in trouble.facts.items()
        if name not in already and not holds(just_said, fact.value)
    ]
    if trouble.has_unnamed_rest and trouble.full_request not in just_said:
        rest.append(f"My full request: {trouble.full_request}")
    if state.task.goal:
        is_stated = has_stated_goal(state) or state.task.goal in just_said
        rest += [*([] if is_stated else [stated_goal(state.task)]), "You have my yes to what I asked for."]
    return rest
