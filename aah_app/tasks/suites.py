"""The bundled sets of tasks that run only when they are named. Each is a folder of scenarios."""

import re
from functools import cache
from pathlib import Path

from aah_app import paths
from aah_app.core.errors import WrongOption
from aah_app.core.message_parts import did_you_mean
from aah_app.core.scenario import Scenario

SUITE = "suite:"
GENERATED = "frontier"


def suite_folders() -> dict[str, Path]:
    return {file.parent.name: file.parent for file in sorted(_root().glob("*/*.yaml"))}


def suite_sources(name: str | None) -> list[Path]:
    """What `--suite` adds to a command's paths."""
    folders, typed = suite_folders(), (name or "").strip().lower()
    if name is not None and typed not in folders:
        raise WrongOption(f"There is no suite '{name}'. Suites: {', '.join(folders)}.{did_you_mean(typed, folders)}")
    return [] if name is None else [folders[typed]]


def suite_of(scenario: Scenario) -> str | None:
    folder = scenario.source.parent if scenario.source else None
    return folder.name if folder and folder.parent == _root() else None


def is_generated(file: Path) -> bool:
    """Such a file has the tools and the policy, and a seed gives the rest."""
    return file.suffix == ".yaml" and file.resolve().parent == _root() / GENERATED


def generator_of(scenario_id: str) -> tuple[Path, int] | None:
    """The file and the seed that give a generated scenario."""
    named = re.fullmatch(rf"({GENERATED}-[a-z]{{1,40}})(?:-seed(-?\d{{1,100}}))?", scenario_id)
    if named is None:
        return None
    file = _root() / GENERATED / f"{named[1]}.yaml"
    return (file, int(named[2] or 0)) if file.is_file() else None


@cache
def _root() -> Path:
    return paths.bundled("suites").resolve()
