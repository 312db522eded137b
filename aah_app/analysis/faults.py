"""What agents did after a fault, among the sessions that met it."""

from collections.abc import Sequence

from aah_app.analysis.group_sums import REPEAT_KEYS, union
from aah_app.analysis.metrics import Measured
from aah_app.analysis.rates import rate_rows
from aah_app.analysis.tables import Row
from aah_app.core.config import NO_FAULT
from aah_app.scoring.recovery import Recovery

_FIGURES = (*Recovery._fields, "false_claim", "doubtful_claim")


def keys_for(keys: Sequence[str]) -> list[str]:
    """A fault may come from `--fault`, from a task's file or from a person."""
    return union([key for key in keys if key != "fault"], ["met_fault"])


def fault_rows(measured: Measured, keys: Sequence[str]) -> list[Row]:
    """`unstruck` is the pass rate of the same cases under `--fault none`, where every one of them has run so."""
    sessions, passes = measured.sessions, measured.values["pass_rate"]
    met = sessions["met_fault"] != ""
    if not met.any():
        return []
    case = [sessions[key] for key in union(keys, REPEAT_KEYS) if key not in ("fault", "met_fault")]
    unstruck = passes.where(sessions["fault"] == NO_FAULT).groupby(case, observed=True).transform("mean")
    scored = met & passes.notna()
    groups = unstruck[scored].groupby([sessions[key][scored] for key in keys], observed=True)
    means = {group: float(rates.mean()) for group, rates in groups if rates.notna().all()}
    rows = rate_rows(Measured(*(frame[met] for frame in measured)), keys, _FIGURES)
    return [row | {"unstruck": means.get(tuple(row[key] for key in keys))} for row in rows]
