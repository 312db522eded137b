"""Agreement on nominal labels. A figure is None where chance alone explains everything, as when all say "pass"."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping

Labels = tuple[Hashable, ...]
"""The labels that one unit got."""
LabelCounts = Mapping[Labels, int]
Statistic = Callable[[LabelCounts], float | None]

_RESAMPLES = 2000
_FEWEST_FOR_INTERVAL = 10


def krippendorff_alpha(units: LabelCounts) -> float | None:
    """Any number of raters, who need not all label every unit. A unit with one label counts for nothing."""
    totals: Counter[Hashable] = Counter()
    disagreeing = 0.0
    for labels, times in units.items():
        if (size := len(labels)) > 1:
            counts = Counter(labels)
            totals.update({label: count * times for label, count in counts.items()})
            disagreeing += times * _unlike_pairs(counts) / (size - 1)
    expected = _unlike_pairs(totals)
    return 1 - (totals.total() - 1) * disagreeing / expected if expected else None


def _unlike_pairs(counts: Counter[Hashable]) -> int:
    return counts.total() ** 2 - sum(count * count for count in counts.values())


def cohen_kappa(pairs: LabelCounts) -> float | None:
    """Two raters, each with a fixed place in the pair."""
    first: Counter[Hashable] = Counter()
    second: Counter[Hashable] = Counter()
    for (one, other), times in pairs.items():
        first[one] += times
        second[other] += times
    n, alike = first.total(), sum(times for (one, other), times in pairs.items() if one == other)
    by_chance = sum(first[label] * second[label] for label in first)
    return (n * alike - by_chance) / (n * n - by_chance) if n * n != by_chance else None


def bootstrap_interval(statistic: Statistic, units: LabelCounts) -> tuple[float, float] | None:
    """A 95% percentile interval over resampled units. None where there are too few, or every resample is alike."""
    import numpy as np

    n, kinds = sum(units.values()), sorted(units, key=repr)
    if n < _FEWEST_FOR_INTERVAL:
        return None
    draws = np.random.default_rng(0).multinomial(n, [units[kind] / n for kind in kinds], _RESAMPLES).tolist()
    values = [value for draw in draws if (value := statistic(dict(zip(kinds, draw, strict=True)))) is not None]
    if len(set(values)) < 2:
        return None
    low, high = np.percentile(values, [2.5, 97.5])
    return float(low), float(high)
