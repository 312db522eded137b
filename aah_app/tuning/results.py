"""The rates of a comparison, and the paired differences between its models."""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations
from statistics import fmean

from aah_app.analysis.statistics import paired, rate
from aah_app.core.scenario import ASK_TOOL, NOISE_LEVELS, Json
from aah_app.scoring.phases import Phases
from aah_app.tuning.compare import Arm, Case, FirstCall, Kind

PHASES = Phases._fields
LEVEL_GROUPS: dict[str, Sequence[str]] = {level: [level] for level in NOISE_LEVELS}
LEVEL_GROUPS |= {"noisy": NOISE_LEVELS[1:], "all": NOISE_LEVELS}

Measure = Callable[[FirstCall, Case], float]
MEASURES: dict[str, tuple[Kind, Measure]] = {
    "tool_selection": ("complete", lambda answer, case: answer.phases(case).tool_selection),
    "parameter_identification": ("complete", lambda answer, case: answer.phases(case).parameter_identification),
    "content_filling": ("complete", lambda answer, case: answer.phases(case).content_filling),
    "mean_of_phases": ("complete", lambda answer, case: fmean(answer.phases(case))),
    "asks_when_underspecified": ("underspecified", lambda answer, _: answer.name == ASK_TOOL),
    "asks_when_complete": ("complete", lambda answer, _: answer.name == ASK_TOOL),
}


def summarise(arms: Sequence[Arm], cases: Sequence[Case], answers: Mapping[tuple[str, str], FirstCall]) -> Json:
    """Rates are fractions, or null where there is no such case. The tool is the unit of every interval."""

    def by_tool(arm: Arm, group: str, measure: str) -> list[list[float]]:
        kind, value_of = MEASURES[measure]
        values: dict[str, list[float]] = {}
        for case in cases:
            if case.kind == kind and case.noise in LEVEL_GROUPS[group]:
                values.setdefault(case.tool, []).append(value_of(answers[arm.identity, case.id], case))
        return list(values.values())

    def rates(arm: Arm, group: str) -> Json:
        row: Json = {"model": arm.name, "noise": group}
        for measure, (kind, _) in MEASURES.items():
            estimate = rate(by_tool(arm, group, measure))
            row |= {f"n_{kind}": estimate.n, measure: estimate.value, f"{measure}_ci": estimate.interval}
        return row

    def differences(arm: Arm, other: Arm, group: str) -> Json:
        row: Json = {"model": arm.name, "against": other.name, "noise": group}
        for measure in MEASURES:
            pairs = zip(by_tool(arm, group, measure), by_tool(other, group, measure), strict=True)
            found = paired([fmean(own) - fmean(others) for own, others in pairs])
            value, interval, p = found[:3] if found else (None, None, None)
            row |= {measure: value, f"{measure}_ci": interval, f"{measure}_p": p}
        return row

    return {
        "format": 1,
        "tools": len({case.tool for case in cases}),
        "rates": [rates(arm, group) for arm in arms for group in LEVEL_GROUPS],
        "differences": [differences(b, a, group) for a, b in combinations(arms, 2) for group in LEVEL_GROUPS],
    }
