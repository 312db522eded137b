"""All the scorers' results for one session: those that were logged, and those of the registered scorers."""

import logging
import math
from collections.abc import Mapping
from typing import Any

from aah_app.core.state import SessionState
from aah_app.seams import DATASETS, SCORERS, Scorer

Results = dict[str, bool | float]

logger = logging.getLogger(__name__)


def results_of(state: SessionState) -> Results:
    if not state.ended:
        return {}
    results: Results = {}
    for logged in state.scores.values():
        results |= logged.results
    for name, scorer in SCORERS.items():
        results |= _results(name, scorer, state)
    return results


def measures_of(state: SessionState) -> Results:
    """Those of the data set that the task is a case of."""
    case = state.task.case
    if case is None or case.dataset not in DATASETS or not state.ended:
        return {}
    return _results(case.dataset, DATASETS[case.dataset]().measure, state)


def as_results(name: str, returned: Any) -> Results:
    """What a scorer returned, where a single value takes the scorer's name. Raises TypeError for anything else."""
    results: Results = {}
    for key, value in returned.items() if isinstance(returned, Mapping) else [(name, returned)]:
        plain = value.item() if hasattr(value, "item") else value  # NumPy's truths are not bools
        if not isinstance(plain, int | float | None):
            raise TypeError(f"'{key}' is a {type(value).__name__}, where a truth, a number or None is needed")
        if plain is not None and math.isfinite(plain):
            results[str(key)] = plain
    return results


def _results(name: str, scorer: Scorer, state: SessionState) -> Results:
    """A scorer runs as the session is saved, so its fault must cost no more than its own results."""
    try:
        return as_results(name, scorer(state))
    except Exception as error:
        logger.warning("The scorer '%s' failed on session %s: %r", name, state.id, error)
        return {}
