"""What a report is asked for: its sessions, rules and rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from aah_app.analysis import twins
from aah_app.analysis.group_sums import union
from aah_app.analysis.pairing import HELP_KEYS
from aah_app.analysis.report.layouts import LAYOUTS
from aah_app.analysis.tables import DEFAULT_GROUPS, DIMENSIONS, KEPT_APART, OF_AGENT, Row, Rules
from aah_app.core.config import Asking
from aah_app.core.errors import AahError
from aah_app.core.origins import ORIGINS
from aah_app.core.scenario import NOISE_LEVELS, SETTINGS
from aah_app.reading.problems import quoted, suggestion
from aah_app.scoring.causes import CAUSES
from aah_app.seams import DATASETS, HELPERS

SET_ASIDE = ("fork", "practice", "bundled")
"""Origins that stay out of a report unless asked for."""
OUTDATED = "outdated"
"""Likewise the sessions of a task that has since run in another version."""
DETECT = 10.0
"""The difference, in percentage points, for which comparisons say how many tasks they need."""
Pairs = Sequence[tuple[str, str]]
_VALUES: dict[str, Sequence[str]] = {
    "setting": SETTINGS,
    "noise": NOISE_LEVELS,
    "asking": get_args(Asking),
    "cause": [*CAUSES, "null"],
}


def require(what: str, words: Sequence[str], allowed: Sequence[str]) -> None:
    for word in words:
        if word not in allowed:
            raise AahError(f"{what}: {quoted(word)} is not possible. {suggestion(word, allowed)}")


@dataclass(frozen=True)
class Query:
    by: Sequence[str] = DEFAULT_GROUPS
    rules: Rules = "paper"
    filters: Pairs = ()
    """As `store.search.where` reads them."""
    include: Sequence[str] = ()
    pool: Sequence[str] = ()
    detect: float = DETECT
    latest_only: bool = False
    """A report sets this where it finds outdated sessions."""

    def __post_init__(self) -> None:
        require("rules", [self.rules], get_args(Rules))
        require("by", self.by, list(DIMENSIONS))
        require("include", self.include, [*SET_ASIDE, OUTDATED])
        require("pool", self.pool, [*KEPT_APART, "protocol"])
        if not isinstance(self.detect, int | float) or not 1 <= self.detect <= 100:
            raise AahError(f"detect: give percentage points from 1 to 100, such as 10, not {self.detect}.")
        if not self.by:
            raise AahError("Name at least one thing to group by.")
        if both := [key for key in self.pool if key in self.by]:
            raise AahError(f"'{both[0]}' cannot be both pooled and grouped by.")
        for key, value in self.filters:
            known = _VALUES | {"helper": ["none", *HELPERS, "reused", "human"], "origin": [*ORIGINS, *DATASETS]}
            if key.endswith("helper") and value.startswith("function:"):
                continue
            require(key, [value], known.get(key.removeprefix("not_"), [value]))

    @property
    def keys(self) -> list[str]:
        """The chosen dimensions and those that are kept apart, in the order in which rows are sorted."""
        apart = [key for key in KEPT_APART if key not in self.pool]
        if "helper" in self.pool:
            apart = [key for key in apart if key != "helper_model"]
        of_agent = [key for key in apart if key in OF_AGENT]
        chosen = [key for choice in self.by for key in ([choice, *of_agent] if choice == "model" else [choice])]
        return union([] if "model" in self.by else of_agent, chosen, ["help"] * ("helper" in apart), apart)

    @property
    def set_aside(self) -> list[str]:
        named = any(key in ("origin", "id") for key, _ in self.filters)
        return [] if named else [origin for origin in SET_ASIDE if origin not in self.include]

    @property
    def narrowing(self) -> list[tuple[str, str]]:
        """The filters. Where they name origins, those to include are among them."""
        by_origin = any(key == "origin" for key, _ in self.filters)
        origins = [("origin", origin) for origin in self.include if by_origin and origin in SET_ASIDE]
        return list(dict.fromkeys([*self.filters, *origins]))

    @property
    def wants_every_version(self) -> bool:
        named = {*self.by, *self.include, *(key for key, _ in self.filters)}
        return bool(named & {OUTDATED, "task_version", "tools_version", "id"})

    @property
    def selection(self) -> list[tuple[str, str]]:
        latest = [(OUTDATED, "0")] if self.latest_only else []
        return [*self.narrowing, *(("not_origin", origin) for origin in self.set_aside), *latest]

    def behind(self, row: Row, keys: Sequence[str], table: str = "rates") -> list[tuple[str, str]]:
        """The filter that finds the sessions of a row; for a comparison, those on both of its sides."""
        own = [(key, filter_value(row[key])) for key in keys]
        if table in ("help", "crossed"):
            own = [pair for pair in own if pair[0] == "helper" or pair[0] not in HELP_KEYS]
            own += [("helper", "none")] if "helper" in keys else []
        if table in ("noise", "crossed"):
            own = [pair for pair in own if pair[0] != "noise_target"]
            own += [("noise", "clean")] if "noise" in keys else []
        if table == "behaviours":
            own += [("behaviour", "")] if "behaviour" in keys else []
        if table == "agents":
            own += [(key, filter_value(row[f"against_{key}"])) for key in keys if f"against_{key}" in row]
        if table not in LAYOUTS:
            own.append(("dataset", row["dataset"]))
        if table == "twins" and row["kind"] != twins.ALL_KINDS:
            own.append(("kind", row["kind"]))
        if table == "judge":
            own.append(("not_judge_passed", "null"))
        if table == "causes":
            own.append(("outcome", "fail"))
        own = list(dict.fromkeys(own))
        decided = {key for key, _ in own}
        return [*own, *(pair for pair in self.selection if pair[0] not in decided)]


def filter_value(value: object) -> str:
    return "null" if value is None else str(int(value)) if isinstance(value, bool) else str(value)
