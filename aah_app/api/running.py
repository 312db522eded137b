"""`aah run` as a function."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

import pandas as pd
from pydantic import Field, ValidationError

from aah_app import paths as places
from aah_app.api import frames
from aah_app.api.frames import Names
from aah_app.core.errors import WrongOption
from aah_app.core.events import Asking
from aah_app.core.options import listed, shard_of
from aah_app.core.scenario import NoiseTarget, Record
from aah_app.core.state import SessionState
from aah_app.helpers.function import HelperFunction

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel
    from langchain_core.tools import BaseTool

Model: TypeAlias = "str | BaseChatModel"
Agent: TypeAlias = "Model | Callable[[str, list[BaseTool]], str | Awaitable[str]]"
Helper: TypeAlias = "Model | HelperFunction"
Score: TypeAlias = Mapping[str, bool | float | None] | bool | float | None
Scorer: TypeAlias = Callable[[SessionState], Score | Awaitable[Score]]
Tasks: TypeAlias = str | Path | Mapping[str, Any]
Positive = Annotated[int, Field(ge=1)]


@dataclass(frozen=True)
class Run(frames.Sessions):
    """The sessions of one grid, whether this call ran them or an earlier one. It stands for `db` in any function."""

    counts: Mapping[str, Any]
    """What `aah run --format json` prints."""

    @cached_property
    def rates(self) -> pd.DataFrame:
        return frames.report(self)

    @cached_property
    def sessions(self) -> pd.DataFrame:
        return frames.sessions(self)

    @cached_property
    def events(self) -> pd.DataFrame:
        return frames.events(self)


class _Checked(Record):
    """The plain options, with the limits that Typer sets on the command line."""

    repeats: Positive
    seed: int
    concurrency: Annotated[int, Field(ge=1, le=1000)] | None
    awareness: bool
    skip: bool
    guard: bool
    compare_guard: bool
    noise_target: NoiseTarget | None
    max_steps: Positive
    time_limit: Annotated[int, Field(ge=1, le=10**9)]
    sample: Positive | None
    imported: bool
    asking: Asking | None
    allow_http: bool
    max_tokens: Positive | None
    shard: str
    dry_run: bool
    db: Path | None
    setting: Names | None
    noise: Names | None
    task: Names
    exclude: Names
    domain: Names


def run(
    paths: Tasks | Sequence[Tasks] | None = None,
    *,
    model: "Agent | Sequence[Agent] | Mapping[str, Agent]",
    setting: Names | None = None,
    noise: Names | None = None,
    helper: "Helper | Sequence[Helper] | Mapping[str, Helper]" = "none",
    judge: "Model | None" = None,
    scorers: Scorer | Sequence[Scorer] | Mapping[str, Scorer] = (),
    repeats: int = 1,
    seed: int = 0,
    concurrency: int | None = None,
    awareness: bool = True,
    skip: bool = True,
    guard: bool = False,
    compare_guard: bool = False,
    noise_target: NoiseTarget | None = None,
    max_steps: int = 8,
    time_limit: int = 600,
    task: Names = (),
    exclude: Names = (),
    domain: Names = (),
    sample: int | None = None,
    imported: bool = False,
    player: "Model | None" = None,
    asking: Asking | None = None,
    classifier: "Model | None" = None,
    allow_http: bool = False,
    max_tokens: int | None = None,
    shard: str = "1/1",
    dry_run: bool = False,
    db: Path | str | None = None,
    progress: bool = True,
) -> Run:
    """Run a grid of sessions, with the options of `aah run`. The same call again resumes it.

    `paths` also takes scenarios as dicts, `model` LangChain models and agent functions, and `helper` functions. Lost
    sessions give a warning. It blocks, and may be called where an event loop is running, as in a notebook.
    """
    given = _checked(locals())

    from aah_app.api.console import PythonConsole
    from aah_app.api.objects import Seats, scorers_of, sources_of
    from aah_app.batch.grid import grid_of
    from aah_app.batch.jobs import run_grid

    file = (given.db or places.default_db()).expanduser().absolute()
    console = PythonConsole(file, given.concurrency, given.max_tokens, given.dry_run, progress)
    seats = Seats(console.models)
    grid = grid_of(
        seats.agent_specs(model),
        None if given.setting is None else _listed(given.setting),
        None if given.noise is None else _listed(given.noise),
        seats.helper_specs(helper),
        own_helpers=seats.helpers,
        guards=(False, True) if given.compare_guard else (given.guard,),
        skip_on_no=given.skip,
        judge=seats.model_spec("judge", judge),
        player=seats.model_spec("player", player),
        classifier=seats.model_spec("classifier", classifier),
        shard=shard_of(given.shard),
        **given.model_dump(include={"repeats", "seed", "noise_target", "awareness", "max_steps", "time_limit"}),
        **given.model_dump(include={"allow_http", "asking"}),
    )
    names = {"tasks": given.task, "exclude": given.exclude, "domains": given.domain}
    filters = {key: _listed(wanted) for key, wanted in names.items()} | {"sample": given.sample}
    planned: list[str] = []
    console.execute(run_grid(console, grid, sources_of(paths), given.imported, filters, scorers_of(scorers), planned))
    return Run(file, planned, console.summary())


def _checked(arguments: Mapping[str, Any]) -> _Checked:
    try:
        return _Checked(**{name: arguments[name] for name in _Checked.model_fields})
    except ValidationError as error:
        first = error.errors()[0]
        raise WrongOption(f"{first['loc'][0]}: {first['msg']}, not {first['input']!r:.80}.") from None


def _listed(names: Names) -> list[str]:
    return listed([names] if isinstance(names, str) else names)
