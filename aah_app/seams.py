"""The four places where AAH is extended: a protocol and a registry for each. docs/extending.md has examples.

A part is one file, and one line in its registry below. It is imported when it is first used.
"""

from collections import UserDict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, Protocol, TypeVar

if TYPE_CHECKING:
    from collections.abc import Callable

    from langchain_core.messages import AIMessage
    from pandas import DataFrame

    from aah_app.analysis.tables import DatasetTable
    from aah_app.core.events import AwarenessQuestion, Config, HelpGiven, HelpRequested
    from aah_app.core.scenario import Scenario
    from aah_app.core.state import SessionState
    from aah_app.models.progress import Progress
    from aah_app.models.registry import Models
    from aah_app.store.sessions import Store
    from aah_app.tools.runner import ToolRunner

Part = TypeVar("Part")


@dataclass(frozen=True)
class Services:
    """What an agent or a helper is built with."""

    models: "Models"
    find_scenario: "Callable[[str], Scenario | None]"
    tools: "ToolRunner"


class Agent(Protocol):
    """Whoever takes the agent's turn in one session. After a wait or a restart, a new one may be built to go on.

    One that has an async `aclose` is kept through waits, and closed when its session can go no further.
    """

    kind: ClassVar[str]
    """What reports call it, such as `model`, `scripted` or `person`."""
    assesses: ClassVar[bool]
    """Can it be put the awareness question?"""

    def __init__(self, services: Services, config: "Config") -> None: ...

    async def assess(
        self, session: "SessionState", question: "AwarenessQuestion", progress: "Progress | None"
    ) -> "AIMessage":
        """Reply to `session.prompts.awareness[question]`."""

    async def act(self, session: "SessionState", progress: "Progress | None") -> "AIMessage":
        """Calls in shown names, a question or a final answer, in the form that a model gives. May raise ModelError."""


class Helper(Protocol):
    """Whoever answers the agent when no person does. `config.helper_name` is its model's spec, if it has one."""

    def __init__(self, services: Services, config: "Config") -> None: ...

    async def help(self, state: "SessionState", request: "HelpRequested") -> "HelpGiven":
        """Settle one request, or raise ModelError. The engine adds who gave the help, and to which request."""


class Scorer(Protocol):
    def __call__(self, session: "SessionState", /) -> Mapping[str, bool | float | None]:
        """Named results for a session that has ended: a truth is reported as a rate, a number as a mean.

        A name that is left out, or None, does not apply. It depends on the session alone, and may be called again.
        """


class Download(NamedTuple):
    """A repository on GitHub, at a fixed commit."""

    repository: str
    commit: str
    data: str
    """The paths to keep, as a regular expression. No code is among them."""
    terms: str


class DataFile(NamedTuple):
    path: Path
    rows: list[Any]
    """The items of a JSON array, the lines of JSON Lines, or one object."""


class Dataset(Protocol):
    """A public data set. Subclass it, since its measures and released rules are optional.

    Its scenarios' ids begin with its registered name and a hyphen. Its authors' recorded runs become sessions
    whose origin is its registered name.
    """

    title: ClassVar[str]
    download: ClassVar[Download]
    further_downloads: ClassVar[Sequence[Download]] = ()
    """Other repositories that it needs. Each goes into a folder of that repository's name, inside its own."""
    opening: ClassVar[str]
    """A regular expression for how its files begin, by which one that is too damaged to parse is still known."""
    tables: ClassVar[Mapping[str, "DatasetTable"]] = {}
    """By name, the tables in which reports show what `measure` finds."""

    def recognises(self, rows: list[Any]) -> bool: ...

    def read(self, store: "Store", files: Sequence[DataFile], leave_out: "Callable[[str], None]") -> list[str]:
        """Store the files, inside a transaction, and say what came of them. Raises AahError for a bad one."""

    def measure(self, session: "SessionState") -> Mapping[str, bool | float | None]:
        """Its own measures of an ended session whose task's `case` names it, in the form that a scorer gives."""
        return {}

    def released_score(self, session: "SessionState") -> bool | None:
        """Whether one of its authors' runs passed by their script, where that reads it from their file."""
        return None

    def apply_released_rules(self, store: "Store", sessions: "DataFrame", figures: "DataFrame") -> list[str]:
        """Change each session's figures where the authors' script differs from their text. Returns notes on that."""
        return []


class Registry(UserDict[str, Any], Generic[Part]):
    """Parts by name. Each is given as itself, or as `MODULE:ATTRIBUTE`."""

    def register(self, name: str, part: Part | str) -> None:
        self.data[name] = part

    def __getitem__(self, name: str) -> Part:
        if isinstance(self.data[name], str):
            self.data[name] = resolve_name(self.data[name])
        return self.data[name]


# By the first word of a spec. Any other spec is a model's.
AGENTS: Registry[type[Agent]] = Registry(
    {
        "reference": "aah_app.agents.reference:ReferenceAgent",
        "human": "aah_app.agents.person:Person",
        "agent": "aah_app.agents.external.function:FunctionAgent",
        "command": "aah_app.agents.external.command:CommandAgent",
    }
)
HELPERS: Registry[type[Helper]] = Registry(
    {
        "scripted": "aah_app.helpers.scripted:ScriptedHelper",
        "strict": "aah_app.helpers.strict:StrictHelper",
        "simulated": "aah_app.helpers.simulated:SimulatedHelper",
    }
)
SCORERS: Registry[Scorer] = Registry(
    {
        "phases": "aah_app.scoring.phases:phase_results",
        "repairs": "aah_app.scoring.phases:repair_results",
    }
)
DATASETS: Registry[type[Dataset]] = Registry(
    {
        "fail-talms": "aah_app.datasets.failtalms.dataset:FailTalms",
        "rotbench": "aah_app.datasets.rotbench.dataset:RotBench",
        "when2call": "aah_app.datasets.when2call.dataset:When2Call",
        "noisytoolbench": "aah_app.datasets.noisytoolbench.dataset:NoisyToolBench",
    }
)
