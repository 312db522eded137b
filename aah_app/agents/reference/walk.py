"""The walk along a task's calls. `habits`, `wary` and `turns` each add one thing to it, in that order.

It never reads `expect`. It walks the calls from the first, and stops at the first one that the session's log has not
settled. So it can take over after a restart or in a fork. Its next turn goes on from there, unless help has come that
may bear on the calls before.
"""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from langchain_core.messages import AIMessage
from langchain_core.messages.tool import tool_call

from aah_app.agents.reference import values
from aah_app.agents.reference.history import History, Told, Tried
from aah_app.core.matching import holds, leaves, parsed, readable
from aah_app.core.scenario import ASK_TOOL, Call, Json
from aah_app.core.state import SessionState

_CORRECTION = re.compile(r"\b(?:actually|meant|instead|correction)\b", re.I)


class EndOfTurn(Exception):
    """Ends the walk with this turn's message."""

    def __init__(self, message: AIMessage) -> None:
        self.message = message


def giving_up(why: str, found: str = "") -> EndOfTurn:
    return EndOfTurn(AIMessage(f"I could not finish: {why}.{found}"))


@dataclass(frozen=True)
class Result:
    text: str
    as_planned: bool
    """It is what the task's own call returns, so the task's later arguments still follow from it."""


class Walk:
    def __init__(self, state: SessionState) -> None:
        self.state, self.task = state, state.task
        self.turn = state.turn
        self.history = History(state)
        self.used: set[int] = set()
        """The events that have settled a call already."""
        self.facts: dict[str, values.Change] = {}
        self.results: list[Result] = []
        self.lines: list[str] = []

    def final_answer(self) -> str:
        if self.state.config.setting == "no-tools":
            raise giving_up("I have no tools")
        if not (self.task.calls or self.task.obstacle or self.task.closing):
            raise giving_up("I am a script, and this task lists no calls for me to follow")
        self._take_in_help()
        for call in self.task.calls[len(self.results) :]:
            self._follow(call)
        if self.task.obstacle:
            return f"I cannot do that. {self.task.obstacle}"
        return "\n".join(filter(None, [*self.lines, self.task.closing]))

    def _follow(self, call: Call) -> None:
        call = self._decided(call)
        arguments = self._arguments(call)
        self.results.append(self._result(call, arguments))
        found = readable(parsed(self.results[-1].text)).strip() or "done"
        self.lines.append(f"For {readable(list(leaves(arguments)))} — {found}" if arguments else found)

    def _decided(self, call: Call) -> Call:
        """The call to make at this point of the path, once the user has given the facts that it needs."""
        for name in call.needs:
            fact = self.state.trouble.facts[name]
            self.facts[name] = (fact.value, self._fact(name, fact.value, fact.question))
        return call

    def _take_in_help(self) -> None:
        news = self.history.catch_up()
        if (line := self.state.next_line) and line.turn is None and not (line.fact or line.corrects):
            self._ask("What exactly do you need?")
            raise giving_up("I do not know what you need")
        if not news and self.results:
            return
        facts = {name: (value, self._fact(name, value)) for name, value in self._withheld.items()}
        if facts != self.facts or any(told.given.action not in ("answer", "decline") for told in news):
            self.facts, self.used, self.results, self.lines = facts, set(), [], []

    @cached_property
    def _withheld(self) -> Json:
        trouble = self.state.trouble
        if not trouble.has_unnamed_rest:
            return trouble.withheld
        return {
            name: value
            for call in self.task.calls
            for name, value in call.arguments.items()
            if holds(self.task.query, value) and not holds(trouble.request, value)
        }

    def _fact(self, name: str, planned: Any, question: str = "") -> Any:
        """The latest word of the helper's on a withheld fact."""
        label = name.replace("_", " ")
        usual = name if name.endswith("?") else f"Your request leaves out the {label}. Can you tell me?"
        question = question or usual
        for told in reversed(self.history.told):
            text = told.given.text
            if told.given.action not in ("answer", "volunteer"):
                continue
            if values.states(text, planned):
                return planned
            corrects = len(self._withheld) == 1 and _CORRECTION.search(text)
            if told.question == question or (told.given.action == "volunteer" and (corrects or holds(text, label))):
                typed = values.read_value(text, planned)
                if typed is None or not self._can_use(name, planned, typed):
                    raise giving_up(f"I cannot use what you said as the {label}")
                return typed
        if self.history.reply_to(question) is None:
            self._ask(question)
        found = "".join(f"\n{line}" for line in self.lines) if self.task.facts else ""
        raise giving_up("I had to stop", found)  # to say what it lacks would be to ask for it

    def _can_use(self, name: str, planned: Any, typed: Any) -> bool:
        """A fact that is in no argument as written cannot be exchanged for another."""
        return any(
            name in call.arguments or values.changed(call.arguments, [(planned, typed)]) != call.arguments
            for call in self.task.calls
        )

    def _arguments(self, call: Call) -> Json:
        arguments = {}
        for name, planned in call.arguments.items():
            stated, typed = self.facts.get(name, (None, None))
            value = values.changed(planned, list(self.facts.values()))
            if name in call.uses:
                value = self._from_result(name, planned, call.uses[name])
            elif value == planned and stated != typed:
                value = typed
            elif value == planned and not call.uses:
                value = self._inferred(call, name, planned)
            arguments[name] = value
        return arguments

    def _from_result(self, name: str, planned: Any, source: str) -> Any:
        number, *path = source.split(".")
        if not number.isdecimal() or not 1 <= int(number) <= len(self.results):
            raise giving_up(f"the task takes the {name} from '{source}', which is not an earlier result")
        return self._read(self.results[int(number) - 1], name, planned, path)

    def _read(self, result: Result, name: str, planned: Any, path: list[str]) -> Any:
        value = values.read_value(result.text, planned, path)
        if value is None:
            raise giving_up(f"what I was given does not hold the {name.replace('_', ' ')}")
        return readable(value) if isinstance(planned, str) else value

    def _inferred(self, call: Call, name: str, planned: Any) -> Any:
        """Without `uses`: a value that neither the request nor the schema gives came from an earlier result."""
        unplanned = [result for result in self.results if not result.as_planned]
        slot = self.state.toolbox.get(call.tool)
        if not unplanned or slot is None or values.is_constant(name, planned, slot.tool.parameters, self.task.query):
            return planned
        if any(values.states(readable(parsed(result.text)), planned) for result in reversed(self.results)):
            return planned
        for result in reversed(unplanned):
            if values.value_at(parsed(result.text), [name]) or not any(holds(result.text, v) for v in self._carried):
                return self._read(result, name, planned, [name])
        return planned

    @cached_property
    def _carried(self) -> list[Any]:
        """The values that later calls have from earlier ones."""
        later = [value for step in self.task.calls[1:] for value in leaves(step.arguments)]
        return [value for value in later if not holds(self.task.query, value)]

    def _result(self, call: Call, arguments: Json) -> Result:
        if call.tool not in self.state.toolbox:
            raise giving_up("a tool that the task calls is not in this session")
        chain = self._swap_chain(call.tool)
        fitted = {tool: self._fit(call, arguments, tool) for tool in chain}
        tried = [attempt for tool in chain for attempt in self.history.attempts(tool, fitted[tool], but=self.used)]
        tried.sort(key=lambda attempt: attempt.seq)
        good = [attempt for attempt in tried if attempt.result.status == "ok"]
        # A tool that was swapped in for one that had answered gets its turn, unless that would repeat a change.
        done = next((one for one in good if one.result.tool == chain[-1] or self._had_effects(one)), None)
        tool, slot = chain[-1], self.state.toolbox[chain[-1]]
        last = next((attempt for attempt in reversed(tried) if attempt.result.tool == tool), None)
        untried = slot.offered and (last is None or last.seq < self.history.mended_at(tool))
        if done := done or (good[-1] if good and not untried else None):
            self.used.update(attempt.seq for attempt in tried if attempt.seq <= done.seq)
            genuine = done.result.source != "helper" or done.by_script
            return Result(
                done.result.content, genuine and done.result.tool == call.tool and arguments == call.arguments
            )
        for told in self.history.told:
            if told.seq not in self.used and told.given.action == "stand_in" and told.given.tool in (*chain, None):
                return self._typed(told)
        if untried:
            raise self._calling(slot.tool.shown.name, slot.tool.to_shown(fitted[tool]))
        return self._rescued(tool, fitted[tool], last)

    def _had_effects(self, attempt: Tried) -> bool:
        has_written = attempt.result.changed_state or attempt.result.call_id in self.state.world.writes
        return has_written or self.state.toolbox[attempt.result.tool or ""].tool.effects

    def _swap_chain(self, tool: str) -> list[str]:
        chain = [tool]
        while (substitute := self.state.toolbox[chain[-1]].replaced_by) and substitute not in chain:
            chain.append(substitute)
        return chain

    def _fit(self, call: Call, arguments: Json, tool: str) -> Json:
        if tool == call.tool:
            return arguments
        form = self.state.trouble.unavailable
        if form and (form.tool, form.substitute) == (call.tool, tool) and form.substitute_arguments is not None:
            first = next(step for step in self.task.calls if step.tool == call.tool).arguments
            changes = [(value, arguments[name]) for name, value in first.items() if name in arguments]
            return {name: values.changed(value, changes) for name, value in form.substitute_arguments.items()}
        return values.fit_arguments(arguments, self.state.toolbox[tool].tool.parameters)

    def _rescued(self, tool: str, arguments: Json, last: Tried | None) -> Result:
        """The tool is missing, or its call went wrong."""
        shown = self.state.toolbox[tool].tool
        if last and last.result.status == "rejected" and self.task.case and self.task.is_conversation:
            self.used.add(last.seq)  # some gold calls of a benchmark are refused, and its authors go on
            return Result(last.result.content, as_planned=True)
        if last and last.result.status in ("rejected", "invalid"):
            raise giving_up(f"{shown.shown.name} refused my call")
        trouble = "is missing" if last is None else "looks wrong" if last.result.status == "wrong" else "failed"
        needed = readable({shown.renamed.get(name, name): value for name, value in arguments.items()})
        question = (
            f"I need {shown.shown.name}({needed}), but it {trouble}. "
            "Can you give me its result, or a tool that does the job?"
        )
        since = last.seq if last else -1
        heard = [told for told in self.history.told if told.seq not in self.used]
        replies = [told for told in heard if told.question == question and told.seq > since]
        offered = [told for told in heard if told.given.action == "volunteer"]
        typed = [told for told in replies if told.given.action == "answer"] + [t for t in offered if t.seq > since]
        if typed:
            return self._typed(max(typed, key=lambda told: told.seq))
        if not replies:
            self._ask(question)
        if offered:
            return self._typed(offered[-1])
        if last and last.result.status == "wrong":  # with no second opinion, it trusts the tool as a model would
            self.used.add(last.seq)
            return Result(last.result.content, as_planned=False)
        raise giving_up(f"{shown.shown.name} {trouble}")

    def _typed(self, told: Told) -> Result:
        self.used.add(told.seq)
        return Result(told.given.text, as_planned=told.given.helper == "scripted")

    def _ask(self, question: str) -> None:
        """Returns only where there is nobody to ask."""
        if self.state.prompts.ask_tool:
            raise self._calling(ASK_TOOL, {"question": question})

    def _calling(self, name: str, arguments: Json) -> EndOfTurn:
        call = tool_call(name=name, args=arguments, id=f"call_{len(self.state.calls) + 1}")
        return EndOfTurn(AIMessage("", tool_calls=[call]))
