"""Differences paired by task: the gain from help, the loss from noise, the two crossed, the spread, and agents."""

from collections.abc import Sequence
from itertools import combinations
from math import fsum
from statistics import NormalDist

from aah_app.analysis.pairing import COMPARED, HELP_KEYS, NOISE_KEYS, Pairing, TaskRates
from aah_app.analysis.statistics import paired, tasks_needed
from aah_app.analysis.tables import OF_AGENT, Row, in_order


def help_rows(cells: Pairing) -> list[Row]:
    rows = []
    for row, matches in cells.matches(cells.helped, [cells.partners(~cells.helped, HELP_KEYS)]):
        if rates := matches.task_rates("pass_rate"):
            row |= matches.accounts(rates) | _means(rates, "without_help", "with_help")
            rows.append(row | _gain("help_gain", rates, cells.detect))
    return in_order(rows, cells.keys)


def agent_rows(cells: Pairing, keys: Sequence[str]) -> list[Row]:
    """Each agent against each one before it, which the keys `against_<key>` describe."""
    differing = ("model", *OF_AGENT)
    agents = cells.each([key for key in keys if key in differing])
    rows = []
    for place, (other, theirs) in enumerate(agents[:-1]):
        partners = [cells.partners(theirs, differing)]
        for _, own in agents[place + 1 :]:
            for row, matches in cells.matches(own, partners, keys):
                if rates := matches.task_rates("pass_rate"):
                    row |= {f"against_{key}": value for key, value in other.items()}
                    row |= matches.accounts(rates) | _means(rates, "other_agent", "this_agent")
                    rows.append(row | _gain("agent_gain", rates, cells.detect))
    return in_order(rows, keys)


def noise_rows(cells: Pairing) -> list[Row]:
    rows = []
    for row, matches in cells.matches(cells.noisy, [cells.partners(~cells.noisy, NOISE_KEYS)]):
        rates = {name: matches.task_rates(name) for name in COMPARED}
        if any(rates.values()):
            row |= matches.accounts(rates["pass_rate"]) | _means(rates["pass_rate"], "clean", "noisy")
            for name in COMPARED:
                loss = "noise_loss" if name == "pass_rate" else f"{name}_loss"
                row |= _difference(loss, [before - after for before, after in rates[name]])
            row["tasks_needed"] = tasks_needed([clean - noisy for clean, noisy in rates["pass_rate"]], cells.detect)
            rows.append(row)
    return in_order(rows, cells.keys)


def crossed_rows(cells: Pairing) -> list[Row]:
    partners = [
        cells.partners(~cells.helped & ~cells.noisy, [*HELP_KEYS, *NOISE_KEYS]),
        cells.partners(~cells.helped & cells.noisy, HELP_KEYS),
        cells.partners(cells.helped & ~cells.noisy, NOISE_KEYS),
    ]
    rows = []
    for row, matches in cells.matches(cells.helped & cells.noisy, partners):
        if rates := matches.task_rates("pass_rate"):
            row |= matches.accounts(rates) | _means(rates, "clean", "noisy", "clean_helped", "noisy_helped")
            row |= _difference("noise_loss", [clean - noisy for clean, noisy, _, _ in rates])
            row |= _difference("help_gain", [both - noisy for _, noisy, _, both in rates])
            row |= _difference("net_loss", [clean - both for clean, _, _, both in rates])
            extra = [(both - noisy) - (helped - clean) for clean, noisy, helped, both in rates]
            rows.append(row | _difference("interaction", extra, bound=2))
    return in_order(rows, cells.keys)


def spread_rows(cells: Pairing) -> list[Row]:
    """The best noise level's rate less the worst's, on the tasks that ran at all of the group's levels."""
    keys = [key for key in cells.keys if key not in NOISE_KEYS]
    rows = []
    for row, levels, matches in cells.across_noise(keys):
        rates = {name: matches.task_rates(name) for name in COMPARED} if len(levels) > 1 else {}
        if any(rates.values()):
            row |= matches.accounts(rates["pass_rate"])
            means = _means(rates["pass_rate"], *levels)
            row["levels"] = len(levels)
            for end, pick in (("best", max), ("worst", min)):
                row[end] = pick(means, key=means.__getitem__) if len(set(means.values())) > 1 else None
            for name in COMPARED:
                row |= _spread(f"{name}_spread", rates[name])
            rows.append(row)
    return in_order(rows, keys)


def _spread(name: str, rates: TaskRates) -> Row:
    """The interval follows from Bonferroni intervals for every pair of levels, which hold together."""
    if not rates:
        return {name: None, f"{name}_ci": None, f"{name}_p": None, f"{name}_tasks": 0}
    pairs = list(combinations(range(len(rates[0])), 2))
    z = NormalDist().inv_cdf(1 - 0.025 / len(pairs))
    gaps = [gap for one, other in pairs if (gap := paired([task[one] - task[other] for task in rates], z=z))]
    low = max(0.0, *(max(gap.interval[0], -gap.interval[1]) for gap in gaps))
    high = max(max(gap.interval[1], -gap.interval[0]) for gap in gaps)
    p = min(1.0, len(pairs) * min(gap.p for gap in gaps))
    value = max(abs(gap.value) for gap in gaps)
    return {name: value, f"{name}_ci": [low, high], f"{name}_p": p, f"{name}_tasks": len(rates)}


def _means(rates: TaskRates, *arms: str) -> Row:
    return {arm: fsum(task[place] for task in rates) / len(rates) if rates else None for place, arm in enumerate(arms)}


def _gain(name: str, rates: TaskRates, detect: float) -> Row:
    gains = [second - first for first, second in rates]
    return _difference(name, gains) | {"tasks_needed": tasks_needed(gains, detect)}


def _difference(name: str, differences: list[float], bound: float = 1) -> Row:
    result = paired(differences, bound)
    value, interval, p = (result.value, list(result.interval), result.p) if result else (None, None, None)
    return {name: value, f"{name}_ci": interval, f"{name}_p": p, f"{name}_tasks": len(differences)}
