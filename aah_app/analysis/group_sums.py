"""Sessions added up by cell. The work for each cell is done on arrays, which leaves Python only the report's rows."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from aah_app.analysis.metrics import Measured
from aah_app.analysis.tables import KEPT_APART, Row

REPEAT_KEYS = ("model", "setting", "noise", *KEPT_APART, "task")
"""Sessions that agree in all of these are repeats of one another."""


def union(*groups: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(name for group in groups for name in group))


class GroupSums:
    """Each combination of `keys` that occurs is a cell, and cells are known by their number."""

    def __init__(self, measured: Measured, keys: Sequence[str], numbers: pd.DataFrame) -> None:
        sums = numbers.groupby([measured.sessions[key] for key in keys], observed=True, sort=False).sum()
        self.labels = sums.index.to_frame(index=False)
        self.sums = np.ascontiguousarray(sums, dtype="float64")
        """A row for each cell, with the columns of `numbers`."""

    def numbered_by(self, keys: Sequence[str]) -> np.ndarray:
        """For each cell a number, which it shares with the cells that agree with it in `keys`."""
        if not keys:
            return np.zeros(len(self.sums), dtype="int64")
        return self.labels.groupby(list(keys), observed=True, sort=False).ngroup().to_numpy()

    def groups(self, keys: Sequence[str], among: np.ndarray | None = None) -> Iterator[tuple[Row, np.ndarray]]:
        """Each combination of `keys`, with its cells. `among` says for each cell whether it is wanted."""
        cells = np.arange(len(self.sums)) if among is None else np.flatnonzero(among)
        if not len(cells):
            return
        numbers = self.numbered_by(keys)
        cells = cells[np.argsort(numbers[cells], kind="stable")]
        groups = np.split(cells, np.flatnonzero(np.diff(numbers[cells])) + 1)
        firsts = self.labels.take([group[0] for group in groups])
        for group, *label in zip(groups, *(firsts[key].tolist() for key in keys), strict=True):
            yield dict(zip(keys, label, strict=True)), group
