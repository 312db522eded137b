"""The study file."""

import hashlib
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from pydantic import Field, field_validator

from aah_app.core.config import HUMAN_AGENT, Asking
from aah_app.core.errors import AahError
from aah_app.core.people import RESEARCHER
from aah_app.core.scenario import Json, NoiseLevel, Record, Scenario, Setting
from aah_app.models.registry import Models
from aah_app.reading.documents import Reader
from aah_app.reading.nodes import Node
from aah_app.reading.problems import quoted, suggestion
from aah_app.seams import DATASETS
from aah_app.store import search
from aah_app.store.database import Database
from aah_app.store.scenarios import TaskEntry, entries_of, stored_scenario, stored_tasks
from aah_app.tasks.load import BUNDLED, bundled_file, load_scenarios
from aah_app.tasks.suites import SUITE, suite_sources
from aah_app.users.choice import read_helper

STUDY_FORMAT = 2

_LONGEST_NAME = 60
_INSTRUCTIONS = (
    "An AI agent is doing small tasks for you. Now and then it gets stuck and asks for help. "
    "Answer as the person who made the request would: briefly, and from your brief."
)
_CONSENT = (
    "What you type and choose here is recorded, with the time that it takes, and may be published under a pseudonym. "
    "You may stop whenever you like, and ask the researcher to erase your contributions."
)


class Study(Record):
    """What the database keeps of the file. It names no person and no path."""

    format: int = STUDY_FORMAT
    id: str
    title: str = ""
    models: list[str] = []
    settings: list[Setting] = []
    noise: list[NoiseLevel] = []
    overlap: int = Field(1, ge=1, le=1000)
    seed: int = 0
    repeat_tasks: bool = False
    compare_with: list[str] = []
    instructions: str = _INSTRUCTIONS
    consent: str = _CONSENT
    practice: bool = True
    claim_minutes: float = Field(10, gt=0, le=7 * 24 * 60)
    grades_per_session: int = Field(0, ge=0)
    graders_see_expected: bool = False
    judge: str | None = None
    player: str | None = None
    asking: Asking = "text"
    classifier: str | None = None
    guard: bool = False
    awareness: bool = True
    skip_on_no: bool = False
    pause_on_failure: bool = False
    unasked_help: bool = False
    max_steps: int | None = Field(None, ge=1)
    concurrency: int = Field(4, ge=1, le=256)

    @field_validator("id")
    @classmethod
    def _readable(cls, value: str) -> str:
        if not value or len(value) > 100 or not value.isprintable():
            raise ValueError("It should be 1 to 100 printable characters")
        return value

    @property
    def specs(self) -> list[str]:
        """Every model that the study calls."""
        helpers = [read_helper(text).model for text in self.compare_with]
        named = [*self.models, *helpers, self.judge, self.player, self.classifier]
        return [spec for spec in dict.fromkeys(named) if spec and spec != HUMAN_AGENT]

    @property
    def consent_digest(self) -> str:
        return hashlib.sha256(ascii(self.consent).encode()).hexdigest()[:16]


# The rest would change what a session means, so it is fixed once the study has begun.
CHANGEABLE = frozenset(
    {"format", "title", "instructions", "consent", "claim_minutes", "grades_per_session", "concurrency"}
)


class BegunStudy(Study):
    """With what was fixed when it began."""

    weights: str = ""
    """What a bare `local` stood for."""
    graded_models: list[str] = Field([], exclude_if=lambda models: not models)
    """Those of the stored sessions that it grades."""

    def weights_of(self, spec: str | None, models: Models) -> str:
        """Empty for a model that is no bare `local`."""
        return self.weights if spec and models.pinned(spec) else ""


class StudyFile(Study):
    models: list[str] = Field(min_length=1)
    settings: list[Setting] = Field(min_length=1)
    noise: list[NoiseLevel] = Field(min_length=1)
    scenarios: list[str] = Field(min_length=1)
    annotators: list[str] = Field(min_length=1)
    tasks: list[str] = []


class GradingFile(StudyFile):
    """A study that runs nothing: its people grade stored sessions, such as imported traces."""

    grade: list[str] = Field(min_length=1)
    models: list[str] = Field([], max_length=0)
    settings: list[Setting] = Field([], max_length=0)
    noise: list[NoiseLevel] = Field([], max_length=0)
    scenarios: list[str] = Field([], max_length=0)
    grades_per_session: int = Field(1, ge=1)
    instructions: str = "An AI agent has talked with its users. Read each conversation, and say whether it did right."


class Design(NamedTuple):
    """A study file with all that it refers to."""

    path: Path
    study: Study
    annotators: list[str]
    scenarios: list[Scenario]
    tasks: list[TaskEntry]
    to_grade: Sequence[Json] = ()
    """The summaries of stored sessions."""


def name_problem(name: str, others: list[str]) -> str | None:
    if not name or len(name) > _LONGEST_NAME or not name.isprintable():
        return f"An annotator's name has 1 to {_LONGEST_NAME} printable characters."
    if "," in name or ";" in name:
        return f"{quoted(name)} holds a comma or semicolon, so it may be several names. Write a list, as in [a, b]."
    if name.casefold() in (RESEARCHER, HUMAN_AGENT, "none", "scripted"):
        return f"{quoted(name)} means something else in a session's log. Choose another name."
    if name.casefold() in map(str.casefold, others):
        return f"There is already an annotator named {quoted(name)}. Give each a name of their own."
    return None


def read_study(reader: Reader) -> tuple[StudyFile, Node]:
    root = reader.document()
    reader.check_format(root, STUDY_FORMAT)
    file = reader.read(root, GradingFile if isinstance(root.value, dict) and root.get("grade") else StudyFile)
    reader.raise_problems()
    return file, root


def load_design(path: Path, models: Models, store: Database | None = None) -> Design:
    """Raises BadFile with every problem. `store` supplies imported scenarios."""
    reader = Reader(path)
    file, root = read_study(reader)
    for place, cause in _problems(file, root, models):
        reader.note(place, cause)
    if isinstance(file, GradingFile):
        to_grade = _to_grade(file, root, reader, store)
        reader.raise_problems()
        return Design(
            path, Study(**file.model_dump(include=set(Study.model_fields))), file.annotators, [], [], to_grade
        )
    scenarios = _scenarios(file, root, reader, store)
    reader.raise_problems()
    tasks = _tasks(file, scenarios, root, reader)
    reader.raise_problems()
    study = Study(**file.model_dump(include=set(Study.model_fields), exclude_unset=True))
    return Design(path, study, file.annotators, scenarios, tasks)


def _problems(file: StudyFile, root: Node, models: Models) -> Iterator[tuple[str, str]]:
    for key in ("models", "settings", "noise", "compare_with"):
        values = getattr(file, key)
        for index, value in enumerate(values):
            if value in values[:index]:
                yield root.place_of(key, index), f"{quoted(value)} is listed twice. For repeats, set 'overlap'."
    for index, name in enumerate(file.annotators):
        if cause := name_problem(name, file.annotators[:index]):
            yield root.place_of("annotators", index), cause
    specs: list[tuple[tuple[str | int, ...], str | None]]
    specs = [(("models", index), spec) for index, spec in enumerate(file.models) if spec != HUMAN_AGENT]
    helpers = [read_helper(text, models.settings.models).model for text in file.compare_with]
    specs += [(("compare_with", index), spec) for index, spec in enumerate(helpers) if spec]
    specs += [((key,), getattr(file, key)) for key in ("judge", "player", "classifier")]
    if file.classifier and file.asking == "tool":
        yield root.place_of("classifier"), "With 'asking: tool' no reply is classified. Leave out one of the two."
    for where, spec in specs:
        try:
            if spec is not None:
                models.resolve(spec)
        except AahError as error:
            yield root.place_of(*where), str(error)


def _to_grade(file: GradingFile, root: Node, reader: Reader, store: Database | None) -> list[Json]:
    """They are chosen once, when the study begins."""
    if file.grades_per_session > len(file.annotators):
        reader.note(root.place_of("grades_per_session"), "That is more than there are annotators.")
    if store and store.query("SELECT 1 FROM studies WHERE id = ?", [file.id]):
        return []
    try:
        pairs = [(key.strip(), value.strip()) for key, _, value in (text.partition("=") for text in file.grade)]
        condition, parameters = search.where(pairs)
    except AahError as error:
        reader.note(root.place_of("grade"), f"Write each filter as KEY=VALUE, as in origin=trace. {error}")
        return []
    free = "id NOT IN (SELECT session FROM assignments) AND ending IN ('answered', 'handed_over')"
    sql = f"SELECT id, task, model, setting, noise, repeat, helper FROM sessions WHERE {condition} AND {free}"
    if not (found := store.query(sql, parameters) if store else []):
        reader.note(root.place_of("grade"), "No session matches that has a final answer and is in no other study.")
    return found


def _scenarios(file: StudyFile, root: Node, reader: Reader, store: Database | None) -> list[Scenario]:
    files, imported = [], {}
    for index, entry in enumerate(file.scenarios):
        if entry.startswith(SUITE):
            try:
                files += suite_sources(entry.removeprefix(SUITE))
            except AahError as error:
                reader.note(root.place_of("scenarios", index), str(error))
        elif found := _find(entry, Path(reader.file).parent):
            files.append(found)
        elif store and (scenario := stored_scenario(store, entry)):
            imported[entry] = scenario
        elif store and (several := _imported_under(entry, store)):
            imported |= several
        else:
            cause = f"{quoted(entry)} is no file or folder beside this one, and no bundled or imported scenario's id."
            cause += f" Get that data set with `aah fetch {entry}`." if entry in DATASETS else ""
            reader.note(root.place_of("scenarios", index), cause)
    return list((imported | {scenario.id: scenario for scenario in load_scenarios(files, file.seed)}).values())


def _imported_under(name: str, store: Database) -> dict[str, Scenario]:
    """All of a data set's scenarios, or those whose ids fit a pattern."""
    tasks = stored_tasks(store)
    ids = [one.scenario for one in tasks if (one.is_of(name) if name in DATASETS else fnmatchcase(one.scenario, name))]
    return {each: scenario for each in ids if (scenario := stored_scenario(store, each))}


def _find(entry: str, folder: Path) -> Path | None:
    try:
        path = Path(entry.replace("\\", "/")).expanduser()
        found = next((candidate for candidate in (folder / path, path) if entry and candidate.exists()), None)
        return found or bundled_file(entry.removeprefix(BUNDLED).strip())
    except (OSError, RuntimeError, ValueError):
        return None


def _tasks(file: StudyFile, scenarios: list[Scenario], root: Node, reader: Reader) -> list[TaskEntry]:
    entries = [entry for scenario in scenarios for entry in entries_of(scenario)]
    chosen: set[str] = set()
    for index, pattern in enumerate(file.tasks):
        matching = {e.key for e in entries if any(pattern == n or fnmatchcase(n, pattern) for n in (e.key, e.task))}
        if not matching:
            fix = suggestion(pattern, [entry.key if "/" in pattern else entry.task for entry in entries])
            reader.note(root.place_of("tasks", index), f"No task matches {quoted(pattern)}. {fix}")
        chosen |= matching
    entries = [entry for entry in entries if entry.key in chosen or not file.tasks]
    usable = [entry for entry in entries if set(entry.settings) & set(file.settings)]
    if not usable and not reader.problems:
        reader.note(root.place_of("settings"), "None of the tasks has a form for any of these settings.")
    return sorted(usable, key=lambda entry: entry.key)
