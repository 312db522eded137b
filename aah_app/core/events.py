"""The events of a session. The log of them is the only truth; `state.py` folds it."""

import json
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BeforeValidator, Field, FiniteFloat, TypeAdapter, WrapSerializer

from aah_app.core.config import Asking, Config, HelperKind
from aah_app.core.scenario import Fault, Json, Record, Task, added_field
from aah_app.core.script import Manner
from aah_app.core.shown import ShownTool, ToolSchema
from aah_app.core.tool_state import Change, StartingState

EVENT_FORMAT = 3
"""Raise it when a released event, the routing or the noise changes. `upcast.py` reads the earlier ones."""

AwarenessQuestion = Literal["information", "tools"]
AwarenessAnswer = Literal["yes", "idk", "no"]
StopReason = Literal["end", "length", "refusal"]
EndReason = Literal[
    "answered",
    "unanswered",
    "skipped",
    "step_limit",
    "time_limit",
    "token_limit",
    "refusal",
    "empty",
    "stopped",
    "agent_failed",
    "handed_over",  # to a tool that ends the conversation
]
ReadingJob = Literal["kind", "sought", "claim", "trouble"]
RequestKind = Literal["question", "failure", "missing", "play", "repeat", "turn"]
"""`turn`: in a conversation the agent has finished, or the user speaks first."""
Action = Literal["answer", "decline", "stand_in", "swap", "repair", "let_fail", "break", "volunteer", "allow"]
ResultStatus = Literal[
    "ok",
    "wrong",  # the `wrong` fault: it looks fine to the model
    "rejected",  # the tool ran and refused these values
    "failed",  # an injected or a real fault
    "invalid",  # the arguments do not fit the schema
    "unknown_tool",
    "not_run",
]


HELPFUL_ACTIONS: tuple[Action, ...] = ("answer", "stand_in", "swap", "repair", "volunteer")


def _read_config(stored: Any) -> Any:
    return {"asking": "tool"} | stored if isinstance(stored, dict) else stored


def _write_config(config: Config, write: Any) -> Json:
    written = write(config)
    if config.asking == "tool":
        written.pop("asking", None)
    return written


LoggedConfig = Annotated[Config, BeforeValidator(_read_config), WrapSerializer(_write_config)]
"""In the log, a config without `asking` has the tool-only rule."""


class Prompts(Record):
    system: str = ""
    awareness: dict[AwarenessQuestion, str] = {}
    """The whole text of each awareness request, in the order asked."""
    ask_tool: ToolSchema | None = None
    version: str = added_field("")
    """Names the texts that these were built from. It is the same with help and without."""


class Usage(Record):
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = added_field(0)
    """Of the input, those that were read from the provider's cache."""
    cache_write_tokens: int = added_field(0)
    reasoning_tokens: int = added_field(0)
    """Of the output."""
    seconds: float = 0


class Started(Record):
    """Holds all that replay needs, and no code or endpoint that would be used."""

    type: Literal["started"] = "started"
    format: int = EVENT_FORMAT
    session: str
    config: LoggedConfig
    scenario: str
    domain: str = ""
    suite: str = added_field("")
    """The bundled suite that the scenario is of."""
    task: Task
    manner: Manner | None = added_field(None)
    """What was drawn for the config's behaviour."""
    tools: list[ShownTool] = []
    state: StartingState = {}
    prompts: Prompts = Prompts()
    sampling: Json = {}
    """The sampling settings that the user gave the model."""
    credit: str = ""
    """Where an imported session comes from."""
    source: Json = {}
    """Fields of an imported session that have no other place."""


class Forked(Record):
    """Ends the prefix that was copied from the parent."""

    type: Literal["forked"] = "forked"
    parent: str
    config: LoggedConfig
    prompts: Prompts
    sampling: Json = {}
    change: str = ""


class Awareness(Record):
    type: Literal["awareness"] = "awareness"
    question: AwarenessQuestion
    answer: AwarenessAnswer | None
    """Null where the reply could not be read."""
    text: str = ""
    reasoning: str = added_field("")
    usage: Usage | None = None


class ToolCall(Record):
    """A call as the model wrote it, in shown names."""

    id: str
    name: str
    arguments: Json | None
    """Null where they are not a JSON object; `raw` then has the text."""
    raw: str = ""


class Reply(Record):
    type: Literal["reply"] = "reply"
    seen: int
    """The last event that the request took into account. A person may act while the model writes."""
    text: str = ""
    reasoning: str = added_field("")
    """Shown apart, and never graded."""
    asks: bool = added_field(False)
    """Format 2 only; now a `Reading` follows."""
    calls: list[ToolCall] = []
    stop: StopReason = "end"
    usage: Usage | None = None
    provider: Json = {}
    """The adapter's own data, handed back to it with later requests."""
    restarted: bool = added_field(False)
    """An external agent was started again for this reply, and knew the earlier ones only from its request."""
    failure: str = added_field("")
    """Why an external agent gave no reply: the cause on the first line, then its last error lines."""

    @property
    def is_text(self) -> bool:
        """A whole reply without a call: a final answer, or a question in plain text."""
        return not self.calls and self.stop == "end" and bool(self.text.strip())


class Reading(Record):
    """What the reader made of the agent's text."""

    type: Literal["reading"] = "reading"
    job: ReadingJob
    """`kind`: is the last reply a question, an answer or a decline? `sought`: which things does a question seek?

    Of an ended session, `claim`: does the agent say that it is done? `trouble`: does it tell of a fault?
    """
    chosen: list[str]
    request: str | None = None
    """The question, where the job is `sought`."""
    sure: bool = True
    by: str = "rules"
    """`rules`, or a model's spec."""
    rules: int | None = None
    """The version of the rules."""
    usage: Usage | None = None


class Said(Record):
    """The user goes on of their own accord, with a further request or a correction."""

    type: Literal["said"] = "said"
    text: str
    request: str | None = None
    """The request that gave the user their turn."""
    line: int | None = None
    """The line of the user's script that this is, in whatever words."""
    helper: HelperKind = "human"
    by: str = ""
    seconds: float | None = None
    usage: Usage | None = None


class Left(Record):
    """The user ends a conversation."""

    type: Literal["left"] = "left"
    text: str = ""
    """Parting words, which the agent does not get."""
    request: str | None = None
    impatient: bool = False
    helper: HelperKind = "human"
    by: str = ""
    seconds: float | None = None
    usage: Usage | None = None


class Upgraded(Record):
    """A session that an earlier release began goes on under today's rules."""

    type: Literal["upgraded"] = "upgraded"
    format: int = EVENT_FORMAT


class Classified(Record):
    """Format 2 only; now a `Reading`."""

    type: Literal["classified"] = "classified"
    asks: bool
    by: str = ""
    usage: Usage | None = None


class Overruled(Record):
    """A person's word on whether the last reply is a question. One reopens the session, and voids its verdicts."""

    type: Literal["overruled"] = "overruled"
    asks: bool
    by: str = ""


class CallStarted(Record):
    """Logged before a tool with outside effects runs, so that a crash never repeats it."""

    type: Literal["call_started"] = "call_started"
    call_id: str


class FileSeen(Record):
    digest: str
    text: str | None = added_field(None)
    """Null for a folder, a link, and a file that is long or not UTF-8."""


class Observed(Record):
    """The evidence of the session's real environment: all of it at the start, and later what has changed."""

    type: Literal["observed"] = "observed"
    during: str | None = added_field(None)
    """The call that has just run. Its result follows in the same commit."""
    changed: bool = added_field(False)
    """That call has to be made again to rebuild the environment."""
    result: str = added_field("")
    """A digest of what it must then return."""
    arguments: Json | None = added_field(None)
    """Those with which it was really made, where a fault changed them."""
    files: dict[str, FileSeen | None] = added_field({})
    """By path, where a folder's ends in `/`. Null for one that is gone."""
    values: Json = added_field({})
    """By their names under the scenario's `observe`."""
    errors: dict[str, str] = added_field({})
    """Why a value could not be read this time. The folder's name is empty."""


class Strike(Record):
    """What a passing fault did to a call. No agent is shown it."""

    fault: Fault
    made: Json | None = added_field(None)
    """The arguments with which the tool did its job, whatever the result says."""
    wait: int = added_field(0)
    """The seconds that must pass before the tool works."""
    renamed: dict[str, str] = added_field({})
    """By their true names, what parameters are called from now on."""


class ToolResult(Record):
    type: Literal["tool_result"] = "tool_result"
    call_id: str
    status: ResultStatus
    content: str
    """Exactly what the model is told."""
    tool: str | None = None
    """The true name."""
    arguments: Json | None = None
    """In true names."""
    source: Literal["tool", "helper", "played", "engine"] = "tool"
    played_by: str = ""
    ends_conversation: bool = added_field(False)
    strike: Strike | None = added_field(None)
    usage: Usage | None = added_field(None)
    """The player's tokens, in the session that first made this call."""
    state: Json | None = None
    """Before format 3: the whole state after the call, where the call changed it."""
    changes: list[Change] = added_field([])
    """What the call changed in the session's tool state."""
    seconds: float = 0

    @property
    def made(self) -> Json | None:
        """The arguments with which the tool did its job. None where it did not."""
        if self.strike:
            return self.strike.made
        return (self.arguments or {}) if self.status == "ok" else None

    @property
    def changed_state(self) -> bool:
        return bool(self.changes) or self.state is not None


class HelpRequested(Record):
    type: Literal["help_requested"] = "help_requested"
    id: str
    kind: RequestKind
    asked_by: Literal["model", "guard", "engine"]
    text: str
    """The question, or what the broken tool returned."""
    via: Asking = added_field("tool")
    """How the model asked."""
    call_id: str | None = None
    tool: str | None = None
    parameters: list[str] = []
    """The shown names of the arguments that the guard doubts."""
    status: ResultStatus | None = None
    """What a failure's result would be without help."""


class HelpGiven(Record):
    type: Literal["help_given"] = "help_given"
    action: Action
    request: str | None = None
    """The request that this settles; null for an intervention."""
    text: str = ""
    tool: str | None = None
    substitute: str | None = None
    fault: Fault | None = None
    appropriate: bool | None = None
    """Was asking appropriate?"""
    asked_for: bool = False
    """True only where this settles a question of the agent's."""
    helper: HelperKind = "human"
    by: str = ""
    seconds: float | None = None
    """The person's time, from when the request was put to them."""
    usage: Usage | None = None
    """A simulated helper's tokens."""
    line: int | None = added_field(None)
    """The line of the user's script that this is, in whatever words."""
    matched: list[str] | None = added_field(None)
    """Format 2 only; now a `Reading`."""


UserMove = HelpGiven | Said | Left


class Rated(Record):
    """A rating of a question, given or changed after its answer."""

    type: Literal["rated"] = "rated"
    request: str
    appropriate: bool
    by: str = ""


class Paused(Record):
    type: Literal["paused"] = "paused"
    by: str = ""


class Resumed(Record):
    """Ends a pause or an interruption."""

    type: Literal["resumed"] = "resumed"
    by: str = ""


class Interrupted(Record):
    """The infrastructure failed. The session is unscored until a retry ends it."""

    type: Literal["interrupted"] = "interrupted"
    message: str


class Ended(Record):
    type: Literal["ended"] = "ended"
    reason: EndReason
    answer: str | None = None
    by: str = ""


class Vote(Record):
    passed: bool | None
    reason: str = ""


class Verdict(Record):
    """A score of an ended session, whoever gave it. A later one takes its place, and both stay in the log."""

    type: Literal["verdict"] = "verdict"
    source: Literal["check", "judge", "human", "scorer", "dataset", "user"]
    """`user`: whether a simulated user kept to its brief, by the rules or a judge."""
    passed: bool | None
    """Null where the verdict could not be read. From a person, that withdraws their earlier grade."""
    reason: str = ""
    by: str = ""
    votes: list[Vote] = []
    settles: bool = False
    """A researcher's ruling, which outranks the graders' majority."""
    rules: int = added_field(1)
    """The version of the checks that gave it."""
    rubric: str = added_field("")
    """The version of the user's own rubric, where the judge had one."""
    doubt: str = added_field("")
    """Why the checks cannot be sure. A judge's or a person's verdict then settles the session."""
    turn: int | None = added_field(None)
    """The reply that held the answer, counted from 0, where it was read as a question."""
    results: dict[str, bool | FiniteFloat] = added_field({})
    """What a scorer or a data set measured. Those two give no `passed`, and their name is in `by`."""
    usage: Usage | None = None


class Scored(Record):
    """Format 2 only; now a `Verdict`."""

    type: Literal["scored"] = "scored"
    scorer: str
    results: dict[str, bool | FiniteFloat] = {}


class Note(Record):
    type: Literal["note"] = "note"
    text: str = ""
    tags: list[str] = []
    untags: list[str] = []
    by: str = ""


Body = (
    Started
    | Forked
    | Awareness
    | Reply
    | Reading
    | Said
    | Left
    | Upgraded
    | Classified
    | Overruled
    | CallStarted
    | Observed
    | ToolResult
    | HelpRequested
    | HelpGiven
    | Rated
    | Paused
    | Resumed
    | Interrupted
    | Ended
    | Verdict
    | Scored
    | Note
)


class Event(NamedTuple):
    seq: int
    """Counts from 0."""
    at: float
    """Unix time; 0 where an imported session has none."""
    body: Body


@cache
def _bodies() -> TypeAdapter[Body]:
    return TypeAdapter(Annotated[Body, Field(discriminator="type")])


def parse_body(data: Any) -> Body:
    """Raises pydantic's ValidationError."""
    return _bodies().validate_python(data)


_encode = json.JSONEncoder(separators=(",", ":"), default=str, check_circular=False).encode


def to_json(value: Any) -> str:
    """ASCII-only JSON, which carries lone surrogates, NUL and U+2028 through SQLite and files."""
    return _encode(value)
