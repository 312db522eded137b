"""The rates of each group of sessions, and pass^k."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from math import fsum
from statistics import median_low

import pandas as pd

from aah_app.analysis.group_sums import REPEAT_KEYS, GroupSums, union
from aah_app.analysis.metrics import MEANS, Measured
from aah_app.analysis.statistics import Estimate, mean_of_tallies, pass_power, rate, rate_of_tallies
from aah_app.analysis.tables import UNSCORED, Row, in_order

COUNTS = ("n", "scored", *UNSCORED, "played_sessions")


def rate_rows(
    measured: Measured, keys: Sequence[str], names: Sequence[str], means: Collection[str] = MEANS
) -> list[Row]:
    """The figures that are not among `means` are rates."""
    signed = {name for name in names if name in means and (measured.values[name] < 0).any()}
    numbers = [measured.sessions[list(COUNTS)], measured.values[list(names)], measured.weights[list(names)]]
    cells = GroupSums(measured, union(keys, ["task"]), pd.concat(numbers, axis=1, ignore_index=True))
    rows = []
    for row, tasks in cells.groups(keys):
        columns = cells.sums[tasks].T.tolist()
        row |= {name: int(sum(column)) for name, column in zip(COUNTS, columns, strict=False)}
        row["tasks"] = len(tasks)
        figures = columns[len(COUNTS) :]
        for name, values, weights in zip(names, figures, figures[len(names) :], strict=False):
            tallies = [(value, int(weight)) for value, weight in zip(values, weights, strict=True) if value or weight]
            if name == "human_seconds_per_rescue":
                estimate = mean_of_tallies([(milliseconds / 1000, rescues) for milliseconds, rescues in tallies])
            elif name in means:
                estimate = mean_of_tallies(tallies, signed=name in signed)
            else:
                estimate = rate_of_tallies(tallies)
            row |= fields_of(name, estimate)
        if "on_target" in names and "facts_asked_for" in names:
            row["question_f1"] = _f1(row["on_target"], row["facts_asked_for"])
        rows.append(row)
    return in_order(rows, keys)


def _f1(precision: float | None, recall: float | None) -> float | None:
    """An agent that never asks has no precision, and scores 0."""
    if recall is None:
        return None
    return 2 * precision * recall / (precision + recall) if precision and recall else 0.0


def fields_of(name: str, estimate: Estimate) -> Row:
    total = estimate.total
    return {
        name: estimate.value,
        f"{name}_ci": list(estimate.interval) if estimate.interval else None,
        f"{name}_count": int(total) if total == int(total) else total,
        f"{name}_n": estimate.n,
    }


def pass_power_rows(measured: Measured, keys: Sequence[str]) -> list[Row]:
    """pass^k for each group in which most tasks were repeated."""
    passes = measured.values["pass_rate"]
    numbers = pd.DataFrame({"passes": passes, "trials": passes.notna()}).join(measured.sessions[list(UNSCORED)])
    cells = GroupSums(measured, union(keys, REPEAT_KEYS), numbers)
    tasks, counts = cells.numbered_by(["task"]), cells.sums.astype("int64")
    rows = [
        label | row
        for label, group in cells.groups(keys)
        for row in _pass_powers(list(zip(tasks[group].tolist(), counts[group].tolist(), strict=True)))
    ]
    return in_order(rows, [*keys, "k"])


def _pass_powers(cells: list[tuple[int, list[int]]]) -> Iterator[Row]:
    usual = median_low(counts[1] for _, counts in cells)
    unscored = {name: sum(counts[place] for _, counts in cells) for place, name in enumerate(UNSCORED, 2)}
    for k in sorted({usual, 2, 3, 4, 5, 10}):
        if not 2 <= k <= usual:
            continue
        by_task: defaultdict[int, list[float]] = defaultdict(list)
        for task, (passes, trials, *_) in cells:
            if trials >= k:
                by_task[task].append(pass_power(passes, trials, k))
        estimate = rate(by_task.values())
        once = fsum(passes / trials for _, (passes, trials, *_) in cells if trials >= k) / estimate.n
        yield {"k": k, "tasks": estimate.tasks, **unscored, "pass_1": once, **fields_of("pass_k", estimate)}
