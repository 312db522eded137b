"""A report as JSON, CSV, LaTeX or terminal text."""

import csv
import io
import json
import re
from collections.abc import Sequence
from textwrap import fill
from typing import Any

from aah_app.analysis.report.build import Report
from aah_app.analysis.report.display import INTERVALS, RULES, Shown, footnote, shown
from aah_app.analysis.report.layouts import LAYOUTS, MAIN_TABLES
from aah_app.analysis.tables import Row, Table
from aah_app.core.collector import collector_paused
from aah_app.core.message_parts import printable

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
_ADVICE = re.compile(r" [^.]*`[^.]*\.")
"""A note's sentence about a command to run, which has no place in a caption."""
_ESTIMATE = ("", "_ci_low", "_ci_high", "_count", "_n")
_PARTS = {
    **dict.fromkeys(("rate", "chance", "mean", "count"), _ESTIMATE),
    **dict.fromkeys(("share", "amount", "plain"), ("",)),
    "difference": ("", "_ci_low", "_ci_high", "_p", "_tasks"),
}


def as_json(table: Table) -> str:
    return json.dumps(table.rows, indent=1, allow_nan=False) + "\n"


def flat(row: Row) -> Row:
    """A row with each interval as two numbers, `<name>_ci_low` and `<name>_ci_high`."""
    cells: Row = {}
    for key, value in row.items():
        if key.endswith("_ci"):
            cells[f"{key}_low"], cells[f"{key}_high"] = value or (None, None)
        else:
            cells[key] = value
    return cells


def headings(table: Table) -> list[str]:
    """The keys of its flat rows. An empty table still has its main ones."""
    if table.rows:
        return list(flat(table.rows[0]))
    counts = ["n", "scored", "errors"] if table.name == "rates" else []
    figures = [f"{column.name}{part}" for column in table.columns for part in _PARTS[column.kind]]
    return [*table.keys, *counts, *figures, "rules"]


def as_csv(table: Table) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(spreadsheet_safe, headings(table)))
    writer.writerows([spreadsheet_safe(value) for value in flat(row).values()] for row in table.rows)
    return text.getvalue()


def spreadsheet_safe(value: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe. Numbers stay numbers."""
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        return value
    return f"'{printable(value)}" if _FORMULA.match(value) else printable(value)


@collector_paused()
def views(report: Report, names: Sequence[str] = ()) -> list[Shown]:
    """The named tables; by default, all that have something to show."""
    tables = [each._replace(keys=[k for k in each.keys if k not in report.alike]) for each in report.tables(names)]
    return [view for view in map(shown, tables) if view.rows or names]


def as_latex(report: Report, names: Sequence[str] = ()) -> str:
    rules = RULES[report.query.rules]
    chosen, notes = views(report, names or ["settings", *report.usual_tables]), report.notes()
    tables = [_latex_table(view, rules, notes) for view in chosen if view.rows]
    return "\n".join([f"% {rules}\n% Needs \\usepackage{{booktabs,graphicx}}.\n", *tables])


def _latex_table(view: Shown, rules: str, notes: list[str]) -> str:
    method = [rules, INTERVALS if any(cell.interval for _, cells in view.rows for cell in cells) else ""]
    caption = " ".join(
        filter(
            None,
            [
                f"{view.table.title}:",
                view.table.meaning,
                *method,
                footnote(view),
                *(_ADVICE.sub("", note) for note in notes),
            ],
        )
    )
    return view.text_table.as_latex(caption.replace("?:", "?"))


@collector_paused()
def as_text(report: Report, names: Sequence[str] = (), width: int | None = None, brief: bool = False) -> str:
    """A `brief` report has the main tables, and names the others."""

    def prose(*texts: str) -> str:
        return "\n".join(fill(text, width) if width else text for text in texts)

    parts, more = [], []
    for view in views(report, names):
        if brief and view.table.name in LAYOUTS.keys() - MAIN_TABLES:
            more.append(view.table.name)
            continue
        parts.append(prose(view.table.title, view.table.meaning))
        parts += [view.text_table.as_text(width), prose(footnote(view))] if view.rows else ["Nothing to show."]
    parts.append(prose(f"{RULES[report.query.rules]} {INTERVALS}", *report.notes()))
    parts += [prose(f"There is more: add --table {','.join(more)}")] if more else []
    return "\n\n".join(filter(None, parts)) + "\n"
