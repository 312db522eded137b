"""All the scorers' results for one session."""

import logging
import math

from aah_app.core.state import SessionState
from aah_app.seams import SCORERS, Scorer

Results = dict[str, bool | float]

logger = logging.getLogger(__name__)


def results_of(state: SessionState) -> Results:
    results: Results = {}
    for name, scorer in SCORERS.items() if state.ended else ():
        results |= _results(name, scorer, state)
    return results


def _results(name: str, scorer: Scorer, state: SessionState) -> Results:
    """A scorer runs as the session is saved, so its fault must cost no more than its own results."""
    try:
        return {str(key): value for key, value in scorer(state).items() if value is not None and math.isfinite(value)}
    except Exception as error:
        logger.warning("The scorer '%s' failed on session %s: %r", name, state.id, error)
        return {}
