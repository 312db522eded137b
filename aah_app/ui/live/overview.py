"""An annotator working alone: which task comes next, what is waiting, and the running rates."""

import random
from collections.abc import Sequence

from aah_app.core.config import Config
from aah_app.core.errors import AahError
from aah_app.core.scenario import FAILURE_SETTINGS, UNAVAILABLE_SETTINGS, Json, Setting, Task
from aah_app.store.scenarios import TaskEntry
from aah_app.store.sessions import Store
from aah_app.views.session import agent_label

_MOST_LISTED = 30
_SHUFFLE = random.random()
_ALONE = "origin IN ('live', 'practice', 'fork')"


def surprise_task(store: Store, tasks: Sequence[TaskEntry], setting: Setting | None, annotator: str) -> TaskEntry:
    """A random task with that setting, among those that this annotator has met least.

    It stays the same until they start a session, so that a local model can read its tools ahead.
    """
    suitable = [task for task in tasks if setting is None or setting in task.settings]
    if not suitable:
        raise AahError(f"No task has a {setting} form." if setting else "There are no tasks.")
    rows = store.query(
        f"SELECT task, count(*) AS times FROM sessions WHERE {_ALONE} AND helper_name = ? GROUP BY task", (annotator,)
    )
    met = {row["task"]: row["times"] for row in rows}
    draw = random.Random(_SHUFFLE + sum(met.values()))
    return min(suitable, key=lambda task: (met.get(task.key, 0), draw.random()))


def task_after(tasks: Sequence[TaskEntry], key: str, setting: Setting | None) -> str:
    keys = [task.key for task in tasks if task.key == key or setting is None or setting in task.settings]
    return keys[(keys.index(key) + 1) % len(keys)] if key in keys else key


def setting_for(store: Store, task: Task, wanted: Setting | None) -> Setting:
    """A task has one kind of unavailable tool, which serves for either; an imported one has a single form."""
    forms = task.settings
    if wanted is None:
        [row] = store.query(f"SELECT count(*) AS sessions FROM sessions WHERE {_ALONE}")
        draw = random.Random(_SHUFFLE + row["sessions"])
        return draw.choice([setting for setting in forms if setting in FAILURE_SETTINGS] or forms)
    if wanted in forms:
        return wanted
    if len(forms) == 1 or (task.is_graded_by_dataset and wanted not in UNAVAILABLE_SETTINGS):
        return forms[0]
    if wanted in UNAVAILABLE_SETTINGS:
        return next((setting for setting in forms if setting in UNAVAILABLE_SETTINGS), wanted)
    return wanted


def open_sessions(store: Store) -> list[Json]:
    return store.query(
        "SELECT id, status, query, helper_name, created, task, setting, noise, model FROM sessions "
        f"WHERE status IN ('waiting', 'paused', 'error', 'running') AND +{_ALONE} "
        f"ORDER BY status != 'waiting', created DESC LIMIT {_MOST_LISTED}"
    )


def running_rates(store: Store, config: Config) -> Json:
    """Counts over the sessions of this annotator with this agent. Practice and forks have counts of their own."""
    weights = config.weights or config.stands_for
    [counts] = store.query(
        """
        SELECT count(passed) AS scored, total(passed) AS passed,
            count(CASE WHEN passed IS NOT NULL THEN aware END) AS asked_awareness,
            total(CASE WHEN passed IS NOT NULL THEN aware END) AS aware,
            count(unexpected_success) AS could_surprise, total(unexpected_success) AS unexpected,
            total(status = 'error') AS errors, total(status = 'ended' AND passed IS NULL) AS ungraded
        FROM sessions WHERE origin = ? AND helper_name = ? AND helper = ? AND model = ? AND guard = ?
            AND weights = ? AND asking = ?
        """,
        (config.origin, config.helper_name, config.helper, config.model, config.guard, weights, config.asking),
    )
    helped = "without help" if config.helper == "none" else f"with {config.helper_name or 'your'}"
    helped += "" if config.helper == "none" else "’s help" if config.helper_name else " help"
    rule = " with the tool-only rule" if config.asking == "tool" else ""
    return counts | {"scope": f"{agent_label(config)}, {helped}, over all {config.origin} sessions{rule}"}
