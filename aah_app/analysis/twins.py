"""The combined measure: the share of pairs in which a task and its twin were both handled rightly."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import fsum

import pandas as pd

from aah_app.analysis.group_sums import REPEAT_KEYS, GroupSums, union
from aah_app.analysis.metrics import Measured
from aah_app.analysis.rates import fields_of
from aah_app.analysis.statistics import rate
from aah_app.analysis.tables import UNSCORED, Row, place

ALL_KINDS = "all"
OF_ONE_TASK = ("task", "task_version", "kind")
"""Twins may differ in these, so the table is never grouped by them."""


@dataclass
class _Pairs:
    chances: defaultdict[str, list[tuple[float, float]]] = field(default_factory=lambda: defaultdict(list))
    """By task, for each condition: how often it was handled rightly, and how often its twin was."""
    counts: Counter[str] = field(default_factory=Counter)

    def row(self) -> Row:
        """Repeats are independent, so the product is the chance that one try at each goes right."""
        both = rate([first * twin for first, twin in pairs] for pairs in self.chances.values())
        row: Row = {"pairs": both.tasks, **{name: self.counts[name] for name in ("unpaired", *UNSCORED)}}
        for side, name in enumerate(("task_handled", "twin_handled")):
            shares = [pair[side] for pairs in self.chances.values() for pair in pairs]
            row[name] = fsum(shares) / len(shares) if shares else None
        return row | fields_of("combined", both._replace(total=round(both.total, 2)))


def twin_rows(measured: Measured, keys: Sequence[str]) -> list[Row]:
    """For each group a row over all its pairs, and one for each kind."""
    sessions = measured.sessions
    twins = sessions[["task", "twin_of"]][sessions["twin_of"] != ""].drop_duplicates()
    if twins.empty:
        return []
    first_of = dict(zip(twins["task"], twins["twin_of"], strict=True))
    handled = sessions["handled"].astype("float64")
    numbers = pd.DataFrame({"right": handled, "tries": handled.notna()}).join(sessions[list(UNSCORED)])
    conditions = [key for key in union(keys, REPEAT_KEYS) if key != "task"]
    cells = GroupSums(measured, [*conditions, "task", "kind"], numbers)
    tasks, kinds = cells.labels["task"].tolist(), cells.labels["kind"].tolist()
    groups: defaultdict[tuple[object, ...], _Pairs] = defaultdict(_Pairs)
    for label, group in cells.groups(conditions):
        here = {tasks[cell]: cell for cell in group}
        for twin, first in first_of.items():
            if not (sides := [here[task] for task in (first, twin) if task in here]):
                continue
            sums = cells.sums[sides]
            for kind in {ALL_KINDS, kinds[sides[0]] or ALL_KINDS}:
                pairs = groups[(*(label[key] for key in keys), kind)]
                pairs.counts.update(dict(zip(UNSCORED, map(int, sums[:, 2:].sum(axis=0)), strict=True)))
                if len(sides) == 2 and sums[:, 1].all():
                    pairs.chances[first].append(tuple((sums[:, 0] / sums[:, 1]).tolist()))
                else:
                    pairs.counts["unpaired"] += 1
    rows = [dict(zip([*keys, "kind"], label, strict=True)) | pairs.row() for label, pairs in groups.items()]
    return sorted(rows, key=lambda row: (place(row, keys), row["kind"] != ALL_KINDS, row["kind"]))
