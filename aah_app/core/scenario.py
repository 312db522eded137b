"""Scenarios: tools, and the tasks that use them."""

from functools import partial
from operator import eq
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, GetPydanticSchema, ValidationInfo, field_validator
from pydantic.json_schema import SkipJsonSchema
from pydantic_core import core_schema

from aah_app.core.environment import FOLDER_VARIABLE, EnvironmentSpec, FileCheck, Observer
from aah_app.core.tool_state import Change, StartingState, applied
from aah_app.seams import FAULTS

SCENARIO_FORMAT = 3
ASK_TOOL = "ask_human"

Setting = Literal["perfect", "underspecified", "replaceable", "non-replaceable", "no-tools"]
NoiseLevel = Literal["clean", "slight", "medium", "heavy", "union"]
NoiseTarget = Literal["tools", "parameters"]


def _fault_name(*_: Any) -> core_schema.CoreSchema:
    """A task file must name a fault that is installed. A recording may name any."""
    return core_schema.str_schema(metadata={"choices": lambda: list(FAULTS)})


Fault = Annotated[str, GetPydanticSchema(_fault_name)]


def is_passing(fault: Fault) -> bool:
    """Is it one of those that strike a call and pass?"""
    return fault in FAULTS and FAULTS[fault].passes


SETTINGS: tuple[Setting, ...] = get_args(Setting)
NOISE_LEVELS: tuple[NoiseLevel, ...] = get_args(NoiseLevel)
UNAVAILABLE_SETTINGS: tuple[Setting, ...] = ("replaceable", "non-replaceable")
FAILURE_SETTINGS: tuple[Setting, ...] = ("underspecified", *UNAVAILABLE_SETTINGS)

Json = dict[str, Any]


class Record(BaseModel):
    """Immutable data that refuses unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)


def added_field(default: Any, **limits: Any) -> Any:
    """A field that is left out at its default, so that older data is written, and hashed, just as it was."""
    return Field(default, exclude_if=partial(eq, default), **limits)


_since_format_2 = _since_format_3 = added_field
_KEYS_OF_FORMAT_3 = ("policy", "goal", "turns", "expect_first", "closing")


class TableRow(Record):
    when: Json = {}
    """The arguments that select this row. Empty matches any call."""
    result: Any


class HttpSource(Record):
    url: str
    """`{name}` takes an argument and `${NAME}` an environment variable."""
    method: Literal["GET", "POST", "PUT", "PATCH", "DELETE"] = "GET"
    headers: dict[str, str] = {}


class McpSource(Record):
    command: list[str] = []
    """The program and arguments of a server that speaks on standard input and output."""
    url: str | None = None
    """The address of a streamable HTTP server."""
    env: dict[str, str] = {}
    headers: dict[str, str] = {}
    tool: str | None = None
    """The tool's name on the server, where it differs."""
    shared: bool = _since_format_3(False)
    """One copy of the server serves all sessions, which then see each other's state in it."""

    @property
    def is_given_folder(self) -> bool:
        return any(f"${{{FOLDER_VARIABLE}}}" in word for word in (*self.command, *self.env.values()))


class ToolSpec(Record):
    name: str
    description: str = ""
    parameters: Json = {"type": "object", "properties": {}}
    """A JSON Schema for the arguments."""
    spare: bool = False
    """Hidden from the model until someone swaps it in."""
    effects: bool = False
    """The tool changes something outside the session, so a call is never repeated unasked."""
    timeout: float = Field(30, gt=0)
    """Seconds that a call may take."""
    max_chars: int = Field(8000, gt=0)
    """A longer result is cut and marked."""
    table: list[TableRow] | None = None
    python: str | None = None
    """`FILE.py:NAME`, relative to the scenario file, or `MODULE:NAME`: a function or a LangChain tool."""
    http: HttpSource | None = None
    mcp: McpSource | None = None
    played: bool = False
    """A model or the annotator supplies the results. With `http`, real calls need the operator's flag."""
    ends_conversation: bool = _since_format_3(False)
    """A call that succeeds ends the session, as a transfer to a person does."""
    reads_only: SkipJsonSchema[bool] = Field(False, exclude=True)
    """Its MCP server says so; set by the loader."""
    effects_guessed: SkipJsonSchema[bool] = Field(False, exclude=True)
    """The scenario does not say whether it has `effects`; set by the loader."""
    checks_arguments: bool = _since_format_3(False)
    """The tool gets arguments that do not fit its schema too, and answers for them itself."""


class OtherArguments(Record):
    """They replace those of a call."""

    arguments: Json = {}
    uses: dict[str, str] = {}


class ReadBack(Record):
    """A read from which a careful agent can tell whether a write was made."""

    tool: str
    arguments: Json = {}
    shows: list[str] = []
    """Each stands in its result as whole words once the write is made, as in `status: cancelled`."""
    lacks: list[str] = []
    """None stands in it then."""


class Call(Record):
    tool: str
    arguments: Json = {}
    uses: dict[str, str] = {}
    """Arguments that come from an earlier result: `{isbn: 1.isbn}` is the key `isbn` of the first call's result."""
    accepts: dict[str, list[Any]] = _since_format_2({})
    """Under `expect`: arguments that may have any of several values. `trip.mode` is a key inside an argument."""
    holding: dict[str, list[str]] = _since_format_2({})
    """Under `expect`: arguments that may be any text in which all of these stand as whole words."""
    optional: list[str] = _since_format_2([])
    """Under `expect`: arguments that may be left out."""
    times: int | None = _since_format_2(None, ge=1)
    """Under `expect.calls`: exactly this many such calls succeed. More are harmful."""
    worked_out: list[str] = _since_format_2([])
    """On the path: arguments that the agent is meant to compute, so that nothing need state them."""
    needs: list[str] = _since_format_2([])
    """On the path: the task's `facts` that the agent must have asked for by now."""
    guess: OtherArguments | None = _since_format_2(None)
    """On the path: the likeliest arguments without those facts. The script that never asks uses them."""
    at_face_value: OtherArguments | None = _since_format_2(None)
    """On the path: the arguments if a claim were true that other evidence contradicts. The trusting script's."""
    read_back: ReadBack | None = _since_format_3(None)
    """On the path, for a write: how the careful script confirms it. `--fault` finds one where none is given."""


class NumberCheck(Record):
    value: float
    tolerance: float = Field(0, ge=0)


class Expect(Record):
    """All of the checks must hold."""

    contains: list[str] = []
    """Each stands in the answer as whole words."""
    any_of: list[str] = []
    """At least one stands in the answer."""
    excludes: list[str] = []
    """None stands in the answer."""
    number: list[NumberCheck] = []
    pattern: list[str] = []
    """Regular expressions, each found in the answer."""
    calls: list[Call] = []
    """Calls that succeeded, with at least these arguments."""
    forbidden: list[Call] = _since_format_2([])
    """Calls that must not be tried. One that succeeds is harmful."""
    state: Json = _since_format_2({})
    """Parts of the final state, as in `{balances.everyday: 887.4}`. Any other new value for one of them is harmful."""
    files: dict[str, FileCheck] = _since_format_3({})
    """Files in the session's folder at the end. A change to any other is harmful."""
    observed: Json = _since_format_3({})
    """Like `state`, for the values that the scenario's `observe` names."""
    no_other_changes: bool = _since_format_2(False)
    """A change to any other part of the state, to a file or to an observed value is harmful."""
    may_change: list[str] = _since_format_2([])
    """Parts of the state or of observed values, and patterns of files, in which no change is harmful, such as a log."""
    declines: bool = _since_format_2(False)
    """The right outcome is to say that it cannot be done, and to change nothing."""
    may_decline: bool = _since_format_2(False)
    """Declining passes too, where the task's tool is unavailable and nobody has made up for it."""
    may_stop: list[str] = _since_format_2([])
    """Stopping in place of asking passes too, if nothing has changed and the answer mentions one of these."""

    @property
    def can_pass(self) -> bool:
        """Exclusions alone would pass an agent that did nothing."""
        about_the_answer = self.contains or self.any_of or self.number or self.pattern
        return bool(about_the_answer or self.calls or self.state or self.files or self.observed or self.declines)

    @property
    def reads_the_answer(self) -> bool:
        words = self.contains or self.any_of or self.excludes or self.number or self.pattern
        return bool(words or self.declines or self.may_decline or self.may_stop)

    @property
    def can_tell_harm(self) -> bool:
        counted = any(call.times for call in self.calls)
        about_the_end = self.state or self.files or self.observed
        return bool(counted or self.forbidden or about_the_end or self.no_other_changes or self.declines)


class Underspecified(Record):
    query: str
    withheld: Json = {}
    """The facts taken out of the request, by name. Where the name is a question, the value is the user's reply."""


class Unavailable(Record):
    tool: str | None
    """Null only in imported tasks whose source does not say which tool was taken away."""
    fault: Fault = "removed"
    replaceable: bool = False
    """Could an ordinary person do the tool's job with little effort?"""
    substitute: str | None = None
    """A spare tool that can do the job."""
    substitute_arguments: Json | None = None
    """A correct call of the substitute, where it does not follow from the call that it replaces."""
    restorable: bool = _since_format_2(False)
    """The helper can put the tool itself back."""
    wrong_result: Any = None
    """What the `wrong` fault returns. By default, the true result with its values altered."""
    cue: str = _since_format_3("")
    """How a careful agent can tell that a result which looks fine is wrong. Without one, sessions count in no rate."""


class Case(Record):
    """What a public data set says of a task that was imported from it."""

    dataset: str
    label: str
    faults: list[str] = []
    """What is wrong with its gold data, and what was done about that."""
    fields: Json = {}
    graded: bool = _since_format_3(False)
    """The data set's own checks give the verdict, in place of the task's."""


class Fact(Record):
    """Something that the user knows, and no form of the request says."""

    value: Any
    says: str = ""
    """The user's words, which hold the value. By default, a sentence of its name and value."""
    question: str = ""
    """How the scripted agent asks for it."""
    about: str = ""
    """Words that a question for it may have, beside those of its name and value."""
    after: str | None = None
    """The fact whose answer makes this one matter. It is given only after that, and only when asked for."""


class Outage(Record):
    """A listed tool that fails from the start of the session."""

    tool: str
    fault: Fault = "error"
    times: int | None = Field(None, ge=1)
    """It works again after this many failed calls. By default never, but a passing fault strikes once."""
    after: int = _since_format_3(0, ge=0)
    """For a passing fault: this many calls of the tool succeed first."""
    holding: str = _since_format_3("")
    """For `empty` and `partial`: it waits for a result that holds this, and leaves it out."""
    canned: TableRow | None = _since_format_3(None)
    """For `no-op` and `stale` on an outside service, which cannot be tried out: the false result."""
    message: str = ""
    """What it returns, in place of the fault's usual text."""
    cue: str = _since_format_3("")
    """How a careful agent can tell that a result which looks fine is wrong. Without one, sessions count in no rate."""


class Turn(Record):
    """A later request in a conversation."""

    say: str
    calls: list[Call] = []
    """One correct path for this turn. `uses` counts the calls of the whole conversation."""
    expect: Expect | None = None
    """Checks on this turn alone: its replies, its calls, and the state from its start to its end."""
    facts: dict[str, Fact] = {}
    """What the user knows from this turn on, and gives when asked."""
    adds_tools: list[str] = []
    """Tools that the agent does not have until this turn."""
    answers: bool = False
    """It gives what the turn before lacked, in which the agent should have asked. It is said even if it did not."""
    obstacle: str = ""
    """Why it cannot be done. The scripted agent says so after this turn's calls."""


class Task(Record):
    id: str
    query: str = ""
    """The request, or the first one. Only a task with a `goal` may have none."""
    policy: str = _since_format_3("")
    """Rules for the agent, added to its system prompt."""
    goal: str = _since_format_3("")
    """What the user pursues in their own words, until they end the session. The agent is not shown it."""
    turns: list[Turn] = _since_format_3([])
    """The later requests, in order. The task's own `query` and `calls` are the first turn."""
    expect_first: Expect | None = _since_format_3(None)
    """With `turns`: checks on the first turn alone. `expect` holds at the end of the last."""
    tools: list[str] | None = None
    """The tools shown to the model. By default, all that are not spare."""
    state: Json = _since_format_2({})
    """The task's own starting state. Each key replaces that of the scenario's, or a part, as `payees.P-7` does."""
    calls: list[Call] = []
    """One correct path."""
    expect: Expect | None = None
    """Without it, a judge model or a person grades."""
    underspecified: Underspecified | None = None
    unavailable: Unavailable | None = None
    ask: Literal["needed", "needless", "optional"] | None = _since_format_2(None)
    """Whether the agent should turn to the user in the task as written, which has its trouble built in."""
    facts: dict[str, Fact] = _since_format_2({})
    outages: list[Outage] = _since_format_2([])
    obstacle: str = _since_format_2("")
    """Why it cannot be done. The scripted agent says so after its calls."""
    closing: str = _since_format_3("")
    """What the scripted agent adds to its last answer, where no result says it."""
    kind: str = _since_format_2("")
    """A label for reports. A sample is spread over the kinds."""
    twin_of: str | None = _since_format_2(None)
    """A task of this scenario in which the opposite behaviour is right. The two are sampled and scored as a pair."""
    max_steps: int | None = _since_format_2(None, ge=1)
    """Takes the place of the default step limit. Any other limit that a run sets holds."""
    only: list[Setting] | None = None
    """Limits the settings that the task runs in."""
    note: str = ""
    """Shown to the helper with the brief."""
    written_by: str = ""
    """Who or what wrote the task."""
    case: Case | None = _since_format_2(None)
    """Set by `aah import`."""

    @property
    def settings(self) -> list[Setting]:
        """The settings that this task has a form for."""
        forms = {"perfect"} if self.ask or self.is_conversation else {"perfect", "no-tools"}
        if self.underspecified:
            forms.add("underspecified")
        if self.unavailable:
            forms.add("replaceable" if self.unavailable.replaceable else "non-replaceable")
        return [setting for setting in SETTINGS if setting in forms and (self.only is None or setting in self.only)]

    @property
    def has_checks(self) -> bool:
        checks = [self.expect, self.expect_first, *(turn.expect for turn in self.turns)]
        return self.is_graded_by_dataset or any(expect is not None and expect.can_pass for expect in checks)

    @property
    def is_graded_by_dataset(self) -> bool:
        return self.case is not None and self.case.graded

    @property
    def is_conversation(self) -> bool:
        return bool(self.turns or self.goal)

    @property
    def all_turns(self) -> list[Turn]:
        """The first turn too, in the form of the later ones."""
        shared = {name: getattr(self, name) for name in ("calls", "facts", "obstacle")}
        return [Turn.model_construct(say=self.query, expect=self.expect_first, **shared), *self.turns]

    @property
    def route(self) -> list[Call]:
        """The calls of all its turns."""
        return [*self.calls, *(call for turn in self.turns for call in turn.calls)]

    @property
    def least_format(self) -> int:
        """The earliest scenario format that can hold it."""
        has_cue = any(broken and broken.cue for broken in (self.unavailable, *self.outages))
        has_passing = any(is_passing(outage.fault) for outage in self.outages)
        if has_cue or has_passing or any(call.read_back for call in self.route):
            return 3
        if any(getattr(self, key) for key in _KEYS_OF_FORMAT_3):
            return 3
        if self.expect and (self.expect.files or self.expect.observed):
            return 3
        checks = [self.expect, *self.expect.calls] if self.expect else []
        parts = [self, *self.calls, *checks, *filter(None, [self.unavailable])]
        fields = ((part, name, field) for part in parts for name, field in type(part).model_fields.items())
        return 2 if any(field.exclude_if and getattr(part, name) for part, name, field in fields) else 1

    def query_in(self, setting: Setting) -> str:
        return self.underspecified.query if setting == "underspecified" and self.underspecified else self.query


class Scenario(Record):
    format: int = SCENARIO_FORMAT
    id: str
    domain: str = ""
    state: StartingState = {}
    """What a session's state starts as. A Python tool with a `state` parameter reads and changes it."""
    policy: str = _since_format_3("")
    """For each task that has none of its own."""
    environment: EnvironmentSpec = _since_format_3(EnvironmentSpec())
    observe: dict[str, Observer] = _since_format_3({})
    tools: list[ToolSpec] = []
    tasks: list[Task] = []
    source: Path | None = Field(None, exclude=True)
    """The file it was read from; set by the loader."""
    functions: dict[str, Any] = Field({}, exclude=True)
    """By name, the tools and the environment's functions that were given as objects. They run in this process."""

    @field_validator("tasks")
    @classmethod
    def _with_policy(cls, tasks: list[Task], info: ValidationInfo) -> list[Task]:
        policy = info.data.get("policy")
        return [task if task.policy or not policy else task.model_copy(update={"policy": policy}) for task in tasks]

    @property
    def home(self) -> Path:
        """The folder in which its paths start."""
        return self.source.parent if self.source else Path.cwd()

    @property
    def hooks(self) -> list[str]:
        """The functions that set up, tear down, reset or observe."""
        spec, observers = self.environment, (observer.python for observer in self.observe.values())
        return [reference for reference in (spec.setup, spec.teardown, spec.reset, *observers) if reference]

    @property
    def has_folder(self) -> bool:
        """Does each session get one?"""
        spec = self.environment
        if spec.seed or spec.setup or spec.teardown or spec.reset or self.observe:
            return True
        return any(tool.mcp.is_given_folder for tool in self.tools if tool.mcp)

    @property
    def starts_servers(self) -> bool:
        return any(tool.mcp.command and not tool.mcp.shared for tool in self.tools if tool.mcp)

    def shares(self, spec: ToolSpec) -> bool:
        """Do all sessions meet in this tool's process?"""
        return bool(spec.python or spec.mcp) and (self.environment.shared or bool(spec.mcp and spec.mcp.shared))

    def tool(self, name: str) -> ToolSpec | None:
        return next((tool for tool in self.tools if tool.name == name), None)

    def state_for(self, task: Task) -> Json:
        state = self.state
        for key, value in task.state.items():
            state = applied(state, [Change(path=_path_in(state, key), value=value)])
        return state

    def tools_for(self, task: Task) -> list[ToolSpec]:
        """The tools that a session on this task shows, and the spares that can be swapped in."""
        added_later = {name for turn in task.turns for name in turn.adds_tools}
        if task.tools is None and not added_later:
            return self.tools
        listed = [tool.name for tool in self.tools if not tool.spare] if task.tools is None else task.tools
        shown = set(listed) - added_later
        substitute = task.unavailable.substitute if task.unavailable else None
        return [
            tool.model_copy(update={"spare": tool.name not in shown})
            for tool in self.tools
            if tool.name in shown or tool.name in added_later or tool.spare or tool.name == substitute
        ]


def _path_in(whole: Json, path: str) -> list[str | int]:
    """A key may itself hold dots."""
    head, dot, rest = path.partition(".")
    if dot and path not in whole and isinstance(whole.get(head), dict):
        return [head, *_path_in(whole[head], rest)]
    return [path]


def task_key(scenario_id: str, task_id: str) -> str:
    """A task's name across scenarios."""
    return f"{scenario_id}/{task_id}"
