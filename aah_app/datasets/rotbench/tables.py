"""Results as tables for the terminal."""

from collections.abc import Sequence

from aah_app.core.message_parts import counted, printable
from aah_app.core.scenario import Json
from aah_app.core.text_tables import TextTable
from aah_app.scoring.phases import Phases

_HEADINGS = ("n", "errors", "tool selection", "parameter identification", "content filling", "repaired names")


def as_text(result: Json) -> str:
    subject = f" of {result['model']} with {result['tools']} tools" if "model" in result else ""
    repaired = result["repaired_names"]
    repairs = "repairs cannot be told without clean.json" if repaired is None else f"{repaired:,} repaired a noisy name"
    parts = [
        printable(f"RoTBench scores{subject}, by {result['rules']} rules: percent [95% interval]"),
        _table("level", result["by_level"], result),
        _table("domain", result["by_domain"], None),
        f"Of {counted(result['scored'], 'reply', 'replies')}, {result['no_call']:,} made no call and "
        f"{result['unknown_names']:,} called a tool that is not there ({repairs}).",
    ]
    return "\n\n".join(parts)


def _table(key: str, rows: Sequence[Json], total: Json | None) -> str:
    lines = []
    for row in [*rows, {"turn": "all", key: ""} | total] if total and len(rows) > 1 else rows:
        rates = [_percent(row[phase], row[f"{phase}_ci"]) for phase in Phases._fields]
        repaired = "-" if row["repaired_names"] is None else row["repaired_names"]
        lines.append([row["turn"], row[key], row["n"], row["errors"], *rates, repaired])
    return TextTable.of(["turn", key, *_HEADINGS], lines, labels=2).as_text()


def _percent(value: float | None, interval: Sequence[float]) -> str:
    return "-" if value is None else f"{value * 100:.2f} [{interval[0] * 100:.0f}, {interval[1] * 100:.0f}]"
