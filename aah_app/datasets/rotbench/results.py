"""The three phase rates of a set of predictions: in all, by level and by domain."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from aah_app.analysis.statistics import rate
from aah_app.core.scenario import Json
from aah_app.datasets.rotbench.calls import read_call
from aah_app.datasets.rotbench.cases import DOMAINS, Case, Prediction
from aah_app.datasets.rotbench.rules import SCORERS, Rules
from aah_app.scoring.phases import Phases, is_repaired

_GROUPS = {
    "by_level": ("turn", "level"),
    "by_domain": ("turn", "domain"),
    "by_level_and_domain": ("turn", "level", "domain"),
}


class ScoredCase(NamedTuple):
    case: Case
    phases: Phases | None
    """Null where the model could not be asked."""
    called: str | None


def results(pairs: Iterable[tuple[Case, Prediction]], rules: Rules) -> Json:
    scored = [_score(case, prediction, rules) for case, prediction in pairs]
    return {"rules": rules, **_rates(scored), **{name: _grouped(scored, keys) for name, keys in _GROUPS.items()}}


def _score(case: Case, prediction: Prediction, rules: Rules) -> ScoredCase:
    if prediction.error:
        return ScoredCase(case, None, None)
    call = read_call(prediction.reply)
    return ScoredCase(case, SCORERS[rules](case, prediction.reply), call.name if call else None)


def _grouped(scored: Sequence[ScoredCase], keys: Sequence[str]) -> list[Json]:
    """Turns and levels in the order in which they come, and domains in the paper's."""
    groups: dict[tuple[str, ...], list[ScoredCase]] = defaultdict(list)
    for each in scored:
        groups[tuple(getattr(each.case, key) for key in keys)].append(each)
    order = list(dict.fromkeys([*DOMAINS.values(), *(value for group in groups for value in group)]))
    return [
        dict(zip(keys, group, strict=True)) | _rates(groups[group])
        for group in sorted(groups, key=lambda group: [order.index(value) for value in group])
    ]


def _rates(scored: Sequence[ScoredCase]) -> Json:
    # One request stands behind several cases, so it is the unit of the intervals.
    by_request: dict[str, list[Phases]] = defaultdict(list)
    for case, phases, _ in scored:
        if phases is not None:
            by_request[case.history[0].text].append(phases)
    answered = [each for each in scored if each.phases is not None]
    row: Json = {"n": len(scored), "scored": len(answered), "errors": len(scored) - len(answered)}
    for index, phase in enumerate(Phases._fields):
        estimate = rate([phases[index] for phases in repeats] for repeats in by_request.values())
        row |= {phase: estimate.value, f"{phase}_ci": estimate.interval}
    repairs = [is_repaired(called, case.names, case.true_names) for case, _, called in answered if case.true_names]
    return row | {
        "no_call": sum(called is None for _, _, called in answered),
        "unknown_names": sum(called is not None and called not in case.names for case, _, called in answered),
        "repaired_names": sum(repairs) if len(repairs) == len(answered) else None,
    }
