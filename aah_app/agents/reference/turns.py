"""The walk through a task of several requests."""

from aah_app.agents.reference.walk import EndOfTurn, Result
from aah_app.agents.reference.wary import WaryWalk
from aah_app.agents.trivial import TRIVIAL
from aah_app.core.state import SessionState


class WalkInTurns(WaryWalk):
    """It walks the earlier turns again only for their results, and answers for the turn in hand."""

    def __init__(self, state: SessionState, habit: str) -> None:
        super().__init__(state, habit)
        *self._earlier, self._current = state.task.all_turns[: state.turn + 1]
        following = state.task.turns[state.turn : state.turn + 1]
        self._answer = following[0] if following and following[0].answers else None
        self._first = sum(len(turn.calls) for turn in self._earlier)
        calls = [call for turn in (*self._earlier, self._current) for call in turn.calls]
        if self._answer and habit == "never-asks":  # it acts before it is told
            calls += self._answer.calls
        self.task = state.task.model_copy(update={"calls": calls})

    def final_answer(self) -> str:
        self._take_in_help()
        for call in self.task.calls[len(self.results) : self._first]:
            try:
                self._follow(call)
            except EndOfTurn:
                self.results.append(Result("", as_planned=True))
        if len(self.results) == self._first:
            self.lines = []
            self.used.update(range(self.state.turn_starts[-1] if self.turn else 0))
        for call in self.task.calls[len(self.results) :]:
            self._follow(call)
        if self._answer and self.habit != "never-asks" and self.habit not in TRIVIAL:
            question = f"I lack something for this request: {self._current.say} Can you give me what is missing?"
            if self.history.reply_to(question) is None:
                self._ask(question)
            return "\n".join([*self.lines, question])
        closing = [self.task.closing] if self.task.closing and self.turn == len(self.task.turns) else []
        return (
            f"I cannot do that. {self._current.obstacle}"
            if self._current.obstacle
            else "\n".join([*self.lines, *closing]) or "Noted."
        )
