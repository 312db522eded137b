"""What the scripted agent has tried and been told so far."""

from collections import defaultdict
from collections.abc import Container, Hashable, Iterator
from dataclasses import dataclass

from aah_app.core import events as ev
from aah_app.core.matching import numbers_in, plain, same_value
from aah_app.core.scenario import Json
from aah_app.core.state import SessionState


@dataclass(frozen=True)
class Told:
    """One action of a helper's."""

    seq: int
    given: ev.HelpGiven
    question: str | None
    """The agent's question that it settles."""


@dataclass(frozen=True)
class Tried:
    """One result of a tool."""

    seq: int
    result: ev.ToolResult
    by_script: bool
    """The scripted helper supplied it, so it is the tool's true result."""


class History:
    def __init__(self, state: SessionState) -> None:
        self.told: list[Told] = []
        self._state = state
        self._read = 0
        self._requests: dict[str, ev.HelpRequested] = {}
        self._tried: defaultdict[Hashable, list[Tried]] = defaultdict(list)
        """By tool, and again by tool, parameter and value."""

    def catch_up(self) -> list[Told]:
        """Read the events that are new. Returns what it was told in them."""
        state, known = self._state, len(self.told)
        for seq, _, body in state.events[self._read :]:
            if isinstance(body, ev.HelpRequested):
                self._requests[body.id] = body
            elif isinstance(body, ev.ToolResult) and body.tool and body.status != "not_run":
                given = state.calls[body.call_id].help
                tried = Tried(seq, body, given is not None and given.helper == "scripted")
                for key in _keys(body.tool, body.arguments or {}):
                    self._tried[key].append(tried)
            elif isinstance(body, ev.HelpGiven):
                request = self._requests.get(body.request or "")
                if body.action == "stand_in" and request and request.kind in ("failure", "play"):
                    continue  # it arrives as the call's result
                is_reply = request and request.kind == "question" and body.line is None
                self.told.append(Told(seq, body, request.text if request and is_reply else None))
            elif isinstance(body, ev.Said):
                self.told.append(Told(seq, ev.HelpGiven(action="answer", text=body.text, helper=body.helper), None))
        self._read = len(state.events)
        return self.told[known:]

    def attempts(self, tool: str, arguments: Json, but: Container[int]) -> list[Tried]:
        """The calls with at least these arguments, other than the events in `but`."""
        likely = min((self._tried[key] for key in _keys(tool, arguments)), key=len)
        return [one for one in likely if one.seq not in but and same_value(arguments, one.result.arguments or {})]

    def reply_to(self, question: str) -> Told | None:
        return next((told for told in reversed(self.told) if told.question == question), None)

    def mended_at(self, tool: str) -> int:
        """When the tool was last repaired or swapped in; -1 for never."""
        return max(
            (
                told.seq
                for told in self.told
                if (told.given.action, told.given.tool) == ("repair", tool)
                or (told.given.action, told.given.substitute) == ("swap", tool)
            ),
            default=-1,
        )


def _keys(tool: str, arguments: Json) -> Iterator[Hashable]:
    """Values that `same_value` takes for equal have the same key."""
    yield tool
    for name, value in arguments.items():
        if not isinstance(value, dict | list):
            yield tool, name, tuple(numbers_in(str(value))) or plain(str(value))
