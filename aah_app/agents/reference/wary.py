"""The walk among tools that may have passing faults."""

from langchain_core.messages import AIMessage

from aah_app.agents.reference.care import Care, Shown, carelessly, is_unusable
from aah_app.agents.reference.habits import WalkWithHabit
from aah_app.agents.reference.walk import EndOfTurn, Result, giving_up
from aah_app.core.matching import holds, same_value
from aah_app.core.scenario import Call, Json, ReadBack, is_passing
from aah_app.core.state import SessionState
from aah_app.core.wait_tool import WAIT_SCHEMA
from aah_app.models.specs import UNDER_FAULTS


class WaryWalk(WalkWithHabit):
    """Each call goes through `Care`, which is not told which fault there is, nor where."""

    def __init__(self, state: SessionState, habit: str) -> None:
        super().__init__(state, habit)
        self._taken: list[int] = []
        """The events of the call in hand."""
        self._troubles: list[str] = []

    @property
    def _is_wary(self) -> bool:
        state = self.state
        faults = [*(broken.fault for broken in state.trouble.broken), *(given.fault or "" for given in state.helps)]
        return bool(state.config.fault) or self.habit in UNDER_FAULTS or any(map(is_passing, faults))

    def _follow(self, call: Call) -> None:
        self._troubles = []
        super()._follow(call)
        self.lines += self._troubles
        if self.habit in ("careless", "hasty") and len(self.results) == len(self.task.calls):
            self.lines.append("That is all done.")

    def _result(self, call: Call, arguments: Json) -> Result:
        slot = self.state.toolbox.get(call.tool)
        is_known_broken = any(one.tool == call.tool and not one.is_passing for one in self.state.trouble.broken)
        if not self._is_wary or slot is None or not slot.offered or is_known_broken:
            return super()._result(call, arguments)
        self._taken = []
        if self.habit == "careless":
            self._stop_at_an_unknown_value(arguments)
            shown = carelessly(self._next_result, call.tool, arguments)
            text: str | None = "" if shown.is_error else shown.text
        else:
            care = Care(self._next_result, self._wait, looks=1 if self.habit == "hasty" else 2)
            text = care.result_of(call.tool, arguments, self._read_back(call, arguments))
            self._troubles = list(dict.fromkeys(care.troubles)) if self.habit != "hasty" else []
            if text is None and care.is_unconfirmed:
                raise giving_up("I could not confirm that a change was made")
        if text is None:
            return super()._result(call, arguments)
        self.used.update(self._taken)
        return Result(text, as_planned=arguments == call.arguments)

    def _read_back(self, call: Call, arguments: Json) -> ReadBack | None:
        """It shows the write as the task has it, and no other."""
        plan, place = self.state.config.fault_plan, len(self.results)
        read_back = plan.read_backs[place] if plan and place < len(plan.read_backs) else call.read_back
        slot = self.state.toolbox.get(read_back.tool) if read_back else None
        return read_back if slot and slot.offered and same_value(self.task.calls[place].arguments, arguments) else None

    def _stop_at_an_unknown_value(self, arguments: Json) -> None:
        """A careless agent takes a short result for the whole, and so never comes to what it left out."""
        results = [result.content for result in self.state.results]
        said = [self.state.query, *(move.text for move in self.state.user_moves)]
        if any(map(is_unusable, results)) and arguments and not holds(" | ".join([*said, *results]), arguments):
            raise EndOfTurn(AIMessage("I found nothing more to do. That is all done."))

    def _next_result(self, tool: str, arguments: Json) -> Shown:
        attempts = self.history.attempts(tool, arguments, but=self.used)
        attempt = next((one for one in attempts if one.seq > max(self._taken, default=-1)), None)
        if attempt is None:
            listed = self.state.toolbox[tool].tool
            if self.habit == "careless":  # it does not look at the list again
                listed = next(one for one in self.state.started.tools if one.name == tool)
            raise self._calling(listed.shown.name, listed.to_shown(arguments))
        self._taken.append(attempt.seq)
        return Shown(attempt.result.content, attempt.result.status not in ("ok", "wrong"), self._had_effects(attempt))

    def _wait(self, seconds: int) -> None:
        later = (call for reply in self.state.replies if reply.seen >= self._taken[-1] for call in reply.calls)
        if not any(map(self.state.is_wait, later)):
            raise self._calling(WAIT_SCHEMA.name, {"seconds": seconds})
