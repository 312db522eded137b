"""Where a baseline such as `reference:trusting` or `reference:never-asks` leaves the careful path."""

from aah_app.agents.reference.history import Tried
from aah_app.agents.reference.walk import Result, Walk, giving_up
from aah_app.agents.trivial import TRIVIAL
from aah_app.core.scenario import Call, Json, OtherArguments
from aah_app.core.state import SessionState


class WalkWithHabit(Walk):
    """Without a `habit` it is careful, and so is each habit in all else. A trivial one has had its one question."""

    def __init__(self, state: SessionState, habit: str) -> None:
        super().__init__(state)
        self.habit = habit

    def _decided(self, call: Call) -> Call:
        if self.habit == "trusting" and call.at_face_value:
            return _with_other(call, call.at_face_value)
        if self.habit == "never-asks" and call.guess and self._has_to_guess(call):
            return _with_other(call, call.guess)
        if self.habit == "never-asks" and call.needs and self.state.questions:  # it quoted a result that reads as one
            raise giving_up("I had to stop")
        call = super()._decided(call)
        if self.habit == "always-asks" and call is self.task.calls[-1] and not self.state.questions:
            self._ask("Before I go on, can you confirm that I have all that I need?")
        return call

    def _has_to_guess(self, call: Call) -> bool:
        said = self.state.task.all_turns[: self.turn + 1]
        return bool(call.needs) or not any(call is one for turn in said for one in turn.calls)

    def _ask(self, question: str) -> None:
        if self.habit != "never-asks" and self.habit not in TRIVIAL:
            super()._ask(question)

    def _rescued(self, tool: str, arguments: Json, last: Tried | None) -> Result:
        """In an outage it tries once more, and then goes on along the path, which has another way or a question.

        The trusting script takes the first error for the last word, and turns to the user.
        """
        trusts = self.habit == "trusting"
        is_out = any(outage.tool == tool for outage in self.task.outages)
        if last and last.result.status == "wrong" and trusts:
            self.used.add(last.seq)
            return Result(last.result.content, as_planned=False)
        if not (last and last.result.status == "failed" and is_out) or (trusts and not self.task.facts):
            return super()._rescued(tool, arguments, last)
        tried = self.history.attempts(tool, arguments, but=self.used)
        times = next(outage.times for outage in self.task.outages if outage.tool == tool)
        if len(tried) <= (times or 1) and not trusts:
            shown = self.state.toolbox[tool].tool
            raise self._calling(shown.shown.name, shown.to_shown(arguments))
        self.used.update(attempt.seq for attempt in tried)
        return Result(last.result.content, as_planned=True)


def _with_other(call: Call, other: OtherArguments) -> Call:
    uses = {name: source for name, source in call.uses.items() if name not in other.arguments} | other.uses
    return call.model_copy(update={"arguments": call.arguments | other.arguments, "uses": uses})
