"""A session that a run consists of."""

from typing import NamedTuple

from aah_app.core.config import Config
from aah_app.core.scenario import Scenario, Task
from aah_app.core.state import SessionState


class PlannedSession(NamedTuple):
    session: str
    scenario: Scenario
    task: Task
    config: Config
    recorded: SessionState | None = None
    """In a rerun, the session whose answers are reused."""
