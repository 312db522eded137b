"""What a public data set provides."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Protocol

if TYPE_CHECKING:  # commands import this at start
    from pandas import DataFrame

    from aah_app.analysis.tables import DatasetTable
    from aah_app.core.scenario import Setting
    from aah_app.core.state import SessionState
    from aah_app.scoring.findings import Finding
    from aah_app.store.sessions import Store


class Download(NamedTuple):
    """A repository on GitHub, at a fixed commit."""

    repository: str
    commit: str
    data: str
    """The paths to keep, as a regular expression."""
    terms: str
    files: Sequence[str] = ()
    """All of those paths, where they are few: they are then downloaded one by one, without the whole repository."""
    notice: str = ""
    """Said before the download, where code is among those paths."""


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
    download: ClassVar[Download | None] = None
    """Where `aah fetch` gets it, if it is public."""
    further_downloads: ClassVar[Sequence[Download]] = ()
    """Other repositories that it needs. Each goes into a folder of that repository's name, inside its own."""
    opening: ClassVar[str]
    """A regular expression for how its files begin, by which one that is too damaged to parse is still known."""
    tables: ClassVar[Mapping[str, "DatasetTable"]] = {}
    """By name, the tables in which reports show what `measure` finds."""
    usual_settings: ClassVar[Sequence["Setting"]] = ()
    """What `--dataset` runs unless `--setting` is given, where its tasks have forms that its authors' do not."""

    def recognises(self, rows: list[Any]) -> bool: ...

    def read(self, store: "Store", files: Sequence[DataFile], leave_out: Callable[[str], None]) -> list[str]:
        """Store the files, inside a transaction, and say what came of them. Raises AahError for a bad one."""

    def findings(self, session: "SessionState") -> "list[Finding] | None":
        """Its checks on an ended session whose task's `case` is `graded`. None where the ending alone fails it."""
        return None

    def is_undone(self, session: "SessionState") -> bool | None:
        """For a `graded` case, or one turn of it: does the state lack a change that is asked for? None if none is."""
        return None

    def measure(self, session: "SessionState") -> Mapping[str, bool | float | None]:
        """Its own measures of an ended session whose task's `case` names it, in the form that a scorer gives."""
        return {}

    def released_score(self, session: "SessionState") -> bool | None:
        """Whether a session passed by its authors' script, or in their file, where AAH's own verdict may differ."""
        return None

    def apply_released_rules(self, store: "Store", sessions: "DataFrame", figures: "DataFrame") -> list[str]:
        """Change each session's figures where the authors' script differs from their text. Returns notes on that."""
        return []
