"""Where AAH keeps the user's data and finds its own."""

import os
from pathlib import Path
from typing import Literal

import platformdirs

_PACKAGE = Path(__file__).parent


def data_dir() -> Path:
    """The user's data folder; `AAH_HOME` overrides it."""
    return Path(os.environ.get("AAH_HOME") or platformdirs.user_data_dir("aah", appauthor=False))


def default_db() -> Path:
    return data_dir() / "sessions.db"


def bundled(folder: Literal["scenarios", "suites", "recordings", "examples"]) -> Path:
    """A bundled folder: beside the package in a checkout, inside it in a wheel."""
    packaged = _PACKAGE / "bundled" / folder
    return packaged if packaged.is_dir() else _PACKAGE.parent / folder
