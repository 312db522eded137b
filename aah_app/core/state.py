"""A session's state: a pure fold over its events."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from aah_app.core import events as ev
from aah_app.core.alterations import helpers_alteration, observed_alteration
from aah_app.core.config import HUMAN_AGENT, OWN_ORIGINS, Config
from aah_app.core.origins import ORIGINS
from aah_app.core.scenario import Json, Task, task_key
from aah_app.core.script import Manner, ScriptLine, script_of
from aah_app.core.shown import ToolSchema
from aah_app.core.tool_state import applied
from aah_app.core.toolbox import Toolbox, ToolSlot, bring_out, count_failure, intervene, opening_toolbox
from aah_app.core.trouble import Trouble, in_manner, trouble_of, with_outage
from aah_app.core.upcast import upcast
from aah_app.core.wait_tool import WAIT_SCHEMA
from aah_app.core.world import World

Status = Literal["running", "waiting", "paused", "error", "ended"]

TURNS_AFTER_LATE_HELP = 4
"""What the agent gets when a person's help comes too late for a call and an answer."""


@dataclass
class CallRecord:
    """One call of the model's, with all that happened to it."""

    call: ev.ToolCall
    reply: ev.Reply
    started: bool = False
    request: ev.HelpRequested | None = None
    help: ev.HelpGiven | None = None
    result: ev.ToolResult | None = None
    state_after: Json | None = None
    """The tool state that the call left, once it has a result."""


@dataclass
class SessionState:
    started: ev.Started
    """As it is stored. `config` and `prompts` are today's reading of it, or those of the latest fork."""
    format: int
    """That of the events which come next."""
    trouble: Trouble
    config: Config
    prompts: ev.Prompts
    toolbox: Toolbox
    tool_state: Json
    events: list[ev.Event] = field(default_factory=list)
    world: World = field(default_factory=World)
    forked: ev.Forked | None = None
    awareness: dict[ev.AwarenessQuestion, ev.AwarenessAnswer | None] = field(default_factory=dict)
    replies: list[ev.Reply] = field(default_factory=list)
    calls: dict[str, CallRecord] = field(default_factory=dict)
    unsettled: list[str] = field(default_factory=list)
    """The ids of the calls that have no result yet."""
    requests: list[ev.HelpRequested] = field(default_factory=list)
    helps: list[ev.HelpGiven] = field(default_factory=list)
    ratings: dict[str, bool] = field(default_factory=dict)
    """Whether asking was appropriate, by request id."""
    pending: ev.HelpRequested | None = None
    pending_since: float = 0
    last_help_seq: int = -1
    """The last event in which a helper told the model something outside a tool result."""
    said: list[ev.Said] = field(default_factory=list)
    replies_heard: int = 0
    """How many replies there were when the user last went on."""
    left: ev.Left | None = None
    script: list[ScriptLine] = field(default_factory=list)
    lines_left: list[ScriptLine] = field(default_factory=list)
    turn_starts: list[int] = field(default_factory=list)
    """The event with which each of the task's later turns began."""
    corrected_at: int = -1
    """The event in which the user took back a mistake."""
    first_reply: int = 0
    """The place in `replies` of the first one to the request in hand."""
    steps_from: int = 0
    """The number of replies that the step limit does not count."""
    seconds_from: float = 0
    """Likewise, of the agent's seconds."""
    kinds: dict[int, ev.Reading] = field(default_factory=dict)
    """What each reply in plain text was read as, by its place in `replies`."""
    sought: dict[str, ev.Reading] = field(default_factory=dict)
    """What each question seeks, by request id."""
    reports: dict[ev.ReadingJob, ev.Reading] = field(default_factory=dict)
    """What a model read in the agent's report of its work."""
    asked_in: dict[str, int] = field(default_factory=dict)
    """The place in `replies` of the reply that led to each request."""
    text_question: ev.HelpRequested | None = None
    """The request that passed the last reply on, where that is a question in plain text."""
    fruitless_questions: int = 0
    """Those in plain text that were declined since the session last got anywhere."""
    withdrawn: list[str] = field(default_factory=list)
    """The requests that a person called a final answer."""
    turns_owed_until: int = 0
    """No limit ends the session before the agent has made this many replies."""
    paused: bool = False
    error: str | None = None
    ended: ev.Ended | None = None
    verdicts: list[ev.Verdict] = field(default_factory=list)
    """Those of the checks, of judges and of people."""
    scores: dict[tuple[str, str], ev.Verdict] = field(default_factory=dict)
    """The latest of each scorer and data set, and of each word on a simulated user, by source and name."""
    notes: list[ev.Note] = field(default_factory=list)
    agent_seconds: float = 0
    can_wait: bool = False
    """The agent is offered the tool for that."""

    @property
    def id(self) -> str:
        return self.started.session

    @property
    def seq(self) -> int:
        """The number of the last event."""
        return len(self.events) - 1

    @property
    def began_elsewhere(self) -> bool:
        """Was it, or the session that it is a fork of, recorded by another program?"""
        return self.started.config.origin not in OWN_ORIGINS

    @property
    def is_converted(self) -> bool:
        """Is it another program's run whose files hold its questions, answer and grade, but no tools or calls?"""
        return self.started.config.origin not in ORIGINS and not self.started.tools

    @property
    def task(self) -> Task:
        return self.started.task

    @property
    def task_key(self) -> str:
        return task_key(self.started.scenario, self.task.id)

    @property
    def query(self) -> str:
        """The first request as the agent gets it."""
        return self.opening or (self.said[0].text if self.said else "")

    @property
    def request(self) -> str:
        """The one in hand."""
        if self.turn:
            return self.task.turns[self.turn - 1].say
        return self.said[-1].text if self.task.goal and self.said else self.trouble.request

    @property
    def opening(self) -> str:
        """The first request, where it is set. A user with a goal may have to word it."""
        return (self.manner and self.manner.opening) or self.trouble.request

    @property
    def manner(self) -> Manner | None:
        return self.started.manner

    @property
    def turn(self) -> int:
        """Which of the task's turns is under way. The first is 0."""
        return len(self.turn_starts)

    @property
    def next_line(self) -> ScriptLine | None:
        return self.lines_left[0] if self.lines_left else None

    @property
    def user_moves(self) -> list[ev.UserMove]:
        return [*self.helps, *self.said, *filter(None, [self.left])]

    @property
    def mistake_stands(self) -> bool:
        """Has the user asked for something that they have yet to take back?"""
        return bool(self.lines_left) and self.lines_left[0].corrects

    @property
    def user_speaks_first(self) -> bool:
        return bool(self.task.goal) and not (self.opening or self.said or self.replies)

    @property
    def results(self) -> list[ev.ToolResult]:
        return [record.result for record in self.calls.values() if record.result]

    @property
    def open_call(self) -> CallRecord | None:
        """The first call that has no result yet."""
        return self.calls[self.unsettled[0]] if self.unsettled else None

    @property
    def needs_reply(self) -> bool:
        """Is it the agent's turn to write?"""
        if self.open_call or self.user_speaks_first or self.left:
            return False
        return not self.replies or bool(self.replies[-1].calls) or self.last_help_seq > self.replies[-1].seen

    @property
    def awaits_reading(self) -> bool:
        """Is the last reply plain text that nobody has read yet?"""
        if not self.replies or not self.replies[-1].is_text:
            return False
        return self.config.reads_text and len(self.replies) - 1 not in self.kinds

    def was_question(self, turn: int) -> bool:
        """Was the reply at this place in `replies` read as a question?"""
        return turn in self.kinds and self.kinds[turn].chosen == ["question"]

    @property
    def has_unput_question(self) -> bool:
        """Has the agent asked in plain text, with no request for it yet?"""
        if self.config.helper == "none" and self.lines_left:  # nobody answers, and the next request follows
            return False
        is_open = self.text_question is None and len(self.replies) > self.replies_heard
        return is_open and self.was_question(len(self.replies) - 1)

    @property
    def questions(self) -> list[ev.HelpRequested]:
        """The model's own, asked in either way."""
        return [asked for asked in self.requests if asked.asked_by == "model" and asked.id not in self.withdrawn]

    @property
    def limit_reached(self) -> Literal["step_limit", "time_limit"] | None:
        if len(self.replies) < self.turns_owed_until:
            return None
        if self.steps_left <= 0:
            return "step_limit"
        return "time_limit" if self.seconds_left <= 0 else None

    @property
    def steps_left(self) -> int:
        return self.config.max_steps + self.steps_from - len(self.replies)

    @property
    def seconds_left(self) -> float:
        return self.config.time_limit + self.seconds_from - self.agent_seconds

    @property
    def status(self) -> Status:
        if self.ended:
            return "ended"
        if self.error is not None:
            return "error"
        if self.pending:
            return "waiting"
        if self.paused:
            return "paused"
        seated = self.config.model == HUMAN_AGENT and not self.limit_reached
        return "waiting" if seated and self.needs_reply else "running"

    @property
    def tags(self) -> list[str]:
        tags: set[str] = set()
        for note in self.notes:
            tags = (tags | set(note.tags)) - set(note.untags)
        return sorted(tags)

    def offered_tools(self) -> list[ToolSchema]:
        """What the model can call now."""
        tools = [slot.tool.shown for slot in self.toolbox.values() if slot.offered]
        if self.can_wait and not self.slot_shown_as(WAIT_SCHEMA.name):
            tools.append(WAIT_SCHEMA)
        return [*tools, self.prompts.ask_tool] if self.prompts.ask_tool else tools

    def is_wait(self, call: ev.ToolCall) -> bool:
        return self.can_wait and call.name == WAIT_SCHEMA.name and not self.slot_shown_as(call.name)

    def slot_shown_as(self, name: str) -> ToolSlot | None:
        return next((slot for slot in self.toolbox.values() if slot.tool.shown.name == name), None)

    def apply(self, event: ev.Event) -> None:
        self.events.append(event)
        if self.format == ev.EVENT_FORMAT:
            self._apply(event.body, event)
            return
        for body in upcast(event.body, self.format, self.config):
            self._apply(body, event)

    def _apply(self, body: ev.Body, event: ev.Event) -> None:
        match body:
            case ev.Reply():
                self.replies.append(body)
                self.calls.update({call.id: CallRecord(call, body) for call in body.calls})
                self.unsettled += [call.id for call in body.calls]
                self.agent_seconds += body.usage.seconds if body.usage else 0
                self.text_question = None
            case ev.Reading(job="kind"):
                self.kinds[len(self.replies) - 1] = body
            case ev.Reading(job="claim" | "trouble"):
                self.reports[body.job] = body
            case ev.Reading():
                self.sought[body.request or ""] = body
            case ev.Overruled():
                self._apply_overruling(body)
            case ev.Said():
                self._apply_said(body, event.seq)
            case ev.Left():
                self.left, self.pending = body, None
            case ev.ToolResult():
                self.calls[body.call_id].result = body
                self.unsettled = [call for call in self.unsettled if call != body.call_id]
                self.tool_state = applied(self.tool_state, body.changes) if body.state is None else body.state
                self.calls[body.call_id].state_after = self.tool_state
                self.agent_seconds += body.seconds
                count_failure(self.toolbox, body, event.seq)
                if self.config.helper != "none":  # with nobody there, the agent may go on only once
                    self.fruitless_questions = 0
            case ev.Awareness():
                self.awareness[body.question] = body.answer
                self.agent_seconds += body.usage.seconds if body.usage else 0
            case ev.Observed():
                if body.changed:
                    self.world = self.world.after_alteration(observed_alteration(self, body))
                self.world = self.world.after(body)
            case ev.CallStarted():
                self.calls[body.call_id].started = True
            case ev.HelpRequested():
                self._apply_request(body, event.at)
            case ev.HelpGiven():
                self._apply_help(body, event.seq)
            case ev.Rated():
                self.ratings[body.request] = body.appropriate
            case ev.Paused():
                self.paused = True
            case ev.Resumed():
                self.paused, self.error = False, None
            case ev.Interrupted():
                self.error = body.message
            case ev.Ended():
                self.ended, self.pending, self.error = body, None, None
            case ev.Verdict(source="scorer" | "dataset" | "user"):
                self.scores[body.source, body.by] = body
            case ev.Verdict():
                self.verdicts.append(body)
            case ev.Note():
                self.notes.append(body)
            case ev.Forked():
                self.forked, self.config, self.prompts = body, body.config, body.prompts
                self.paused, self.error, self.pending_since = False, None, event.at
                self.fruitless_questions = 0
            case ev.Upgraded():
                self.format = body.format
                if self.prompts.version:  # so that reports pool it with neither the old sessions nor the new
                    self.prompts = self.prompts.model_copy(update={"version": f"{self.prompts.version}, resumed"})

    def _apply_said(self, said: ev.Said, seq: int) -> None:
        self.said.append(said)
        self.last_help_seq, self.fruitless_questions, self.replies_heard = seq, 0, len(self.replies)
        if self.pending and self.pending.id == said.request:
            self.pending = None
        self._hear(said.line, seq)
        if not self.task.goal:
            self.steps_from = len(self.replies)
        elif said.helper == "human" and self._turns_to_come() < 2:
            self.turns_owed_until = len(self.replies) + TURNS_AFTER_LATE_HELP
        self.seconds_from = self.agent_seconds

    def _hear(self, number: int | None, seq: int) -> None:
        """A line of the script was said. Steps spent while waiting for it do not count against the agent."""
        if number is None:
            return
        line = self.script[number]
        self.lines_left.remove(line)
        self.steps_from, self.seconds_from = len(self.replies), self.agent_seconds
        if line.corrects:
            self.corrected_at, self.first_reply = seq, len(self.replies)
        if line.turn is None:
            return
        turn = self.task.turns[line.turn - 1]
        self.turn_starts.append(seq)
        self.first_reply = len(self.replies)
        self.trouble = replace(self.trouble, facts=self.trouble.facts | turn.facts)
        bring_out(self.toolbox, turn.adds_tools, self.trouble)

    def _apply_overruling(self, overruled: ev.Overruled) -> None:
        if self.pending and self.pending is self.text_question:
            self.withdrawn.append(self.pending.id)
            self.pending = self.text_question = None
        kind = "question" if overruled.asks else "answer"
        self.kinds[len(self.replies) - 1] = ev.Reading(job="kind", chosen=[kind], by="a person")
        self.ended, self.verdicts, self.scores, self.reports = None, [], {}, {}

    def _apply_request(self, request: ev.HelpRequested, at: float) -> None:
        self.requests.append(request)
        self.asked_in[request.id] = len(self.replies) - 1
        self.pending, self.pending_since = request, at
        if request.via == "text":
            self.text_question = request
        if request.call_id is not None:
            record = self.calls[request.call_id]
            record.request, record.help = request, None

    def _apply_help(self, given: ev.HelpGiven, seq: int) -> None:
        self.helps.append(given)
        request = self.pending if self.pending and self.pending.id == given.request else None
        if given.action == "stand_in" and self.world.start:
            slot = self.toolbox.get(given.tool or (request and request.tool) or "")
            if slot and slot.broken and (alteration := helpers_alteration(self, slot.tool)):
                self.world = self.world.after_alteration(alteration)
        if request:
            self.pending = None
            if given.appropriate is not None:
                self.ratings[request.id] = given.appropriate
        if request and request.call_id is not None:
            record = self.calls[request.call_id]
            record.help, record.started = given, False
        elif given.action in ev.HELPFUL_ACTIONS or (request and request.via == "text"):
            self.last_help_seq = seq
        if given.action in ev.HELPFUL_ACTIONS:
            self.fruitless_questions = 0
        elif request and request.via == "text":
            self.fruitless_questions += 1
        self._hear(given.line, seq)
        if self.task.goal and given.action == "answer":
            self.seconds_from = self.agent_seconds
        if self._comes_too_late(given, request):
            self.turns_owed_until = len(self.replies) + TURNS_AFTER_LATE_HELP
        if given.tool is not None and given.action in ("break", "repair", "swap"):
            broken = intervene(self.toolbox, given.tool, given)
            self.can_wait |= broken is not None and broken.takes_time

    def _comes_too_late(self, given: ev.HelpGiven, request: ev.HelpRequested | None) -> bool:
        """Only a person's help moves a limit: a script would answer an agent that never stops asking."""
        by_person = given.helper == "human" and given.action in ev.HELPFUL_ACTIONS
        if not by_person or not self.replies or (request and request.kind == "play"):
            return False
        return self._turns_to_come() < 2

    def _turns_to_come(self) -> int:
        return max(self.steps_left if self.seconds_left > 0 else 0, self.turns_owed_until - len(self.replies))


def fold(events: Iterable[ev.Event]) -> SessionState:
    """The state after these events. Raises ValueError or KeyError where they are not a session's."""
    remaining = iter(events)
    first = next(remaining, None)
    if first is None or not isinstance(first.body, ev.Started):
        raise ValueError("the first event must be 'started'")
    started = first.body
    [current] = upcast(started, started.format, started.config)
    assert isinstance(current, ev.Started)
    config, trouble = current.config, in_manner(trouble_of(started.task, started.config.setting), started.manner)
    trouble = with_outage(trouble, config.fault_plan.outage if config.fault_plan else None)
    toolbox = opening_toolbox(started.tools, trouble, config)
    state = SessionState(started, started.format, trouble, config, current.prompts, toolbox, started.state, [first])
    state.script = script_of(started.task, started.manner)
    state.lines_left = list(state.script)
    state.can_wait = bool(toolbox) and (bool(config.fault) or any(broken.takes_time for broken in trouble.broken))
    for event in remaining:
        state.apply(event)
    return state
