"""A report as JSON, CSV, LaTeX or terminal text."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from textwrap import fill, wrap
from typing import Any

from rich.cells import cell_len

from aah_app.core.collector import collector_paused
from aah_app.core.wording import printable
from aah_app.scoring.tables import Row, Table
from aah_app.service.report.build import Report
from aah_app.service.report.display import INTERVALS, RULES, Cell, Shown, footnote, shown

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
_ESTIMATE = ("", "_ci_low", "_ci_high", "_count", "_n")
_PARTS = {"rate": _ESTIMATE, "chance": _ESTIMATE, "mean": _ESTIMATE, "share": ("",), "plain": ("",)} | {
    "difference": ("", "_ci_low", "_ci_high", "_p", "_tasks")
}
_LATEX = str.maketrans(
    {char: f"\\{char}" for char in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}", "–": "--"}
)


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
    writer.writerow(headings(table))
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
    return [view for view in map(shown, report.tables(names)) if view.rows or names]


def as_latex(report: Report, names: Sequence[str] = ()) -> str:
    rules = RULES[report.query.rules]
    tables = [_latex_table(view, [rules, INTERVALS], report.notes()) for view in views(report, names) if view.rows]
    return "\n".join([f"% {rules}\n% Needs \\usepackage{{adjustbox,booktabs}}.\n", *tables])


def _latex_table(view: Shown, method: list[str], notes: list[str]) -> str:
    caption = " ".join(filter(None, [f"{view.table.title}:", view.table.meaning, *method, footnote(view), *notes]))
    lines = [
        r"\begin{table*}[t]\centering\small",
        rf"\caption{{{caption.replace('?:', '?').translate(_LATEX)}}}",
        r"\begin{adjustbox}{max width=\textwidth, max totalheight=0.85\textheight}",
        rf"\begin{{tabular}}{{{'l' * view.labels}{'r' * (len(view.headings) - view.labels)}}}",
        r"\toprule",
        " & ".join(heading.translate(_LATEX) for heading in view.headings) + r" \\",
        r"\midrule",
        *(" & ".join(map(_latex_cell, cells)) + r" \\" for _, cells in view.rows),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{adjustbox}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def _latex_cell(cell: Cell) -> str:
    small = " ".join(filter(None, cell[1:])).translate(_LATEX)
    return cell.value.translate(_LATEX) + (rf" {{\scriptsize {small}}}" if small else "")


@collector_paused()
def as_text(report: Report, names: Sequence[str] = (), width: int | None = None) -> str:
    """With a terminal's `width`, cells take two lines and a wide table goes on below; without, a row is one line."""

    def prose(*texts: str) -> str:
        return "\n".join(fill(text, width) if width else text for text in texts)

    parts = []
    for view in views(report, names):
        parts.append(prose(view.table.title, view.table.meaning))
        parts += [*_grids(view, width), prose(footnote(view))] if view.rows else ["Nothing to show."]
    parts.append(prose(f"{RULES[report.query.rules]} {INTERVALS}", *report.notes()))
    return "\n\n".join(filter(None, parts)) + "\n"


def _grids(view: Shown, width: int | None) -> Iterator[str]:
    """The table in as many parts as the width needs. Each repeats the group and its count."""
    titles = [heading.split(" ") if width else [heading] for heading in view.headings]
    rows = [[_cell_lines(cell, width) for cell in cells] for _, cells in view.rows]
    widths = [max(cell_len(line) for lines in column for line in lines) for column in zip(titles, *rows, strict=True)]
    repeated = list(range(view.labels + 1))
    parts = [list(repeated)]
    for place in range(len(repeated), len(titles)):
        if width and parts[-1] != repeated and sum(widths[at] + 2 for at in (*parts[-1], place)) > width + 2:
            parts.append(list(repeated))
        parts[-1].append(place)
    rule = [["-" * size] for size in widths]
    for part in parts:
        lines = []
        for row in (titles, rule, *rows):
            for texts in zip_longest(*(row[at] for at in part), fillvalue=""):
                cells = (_padded(text, widths[at], at < view.labels) for at, text in zip(part, texts, strict=True))
                lines.append("  ".join(cells).rstrip())
        yield "\n".join(lines)


def _padded(text: str, width: int, to_left: bool) -> str:
    gap = " " * (width - cell_len(text))
    return text + gap if to_left else gap + text


def _cell_lines(cell: Cell, width: int | None) -> list[str]:
    if width is None:
        return [" ".join(filter(None, [cell.value, cell.interval, cell.detail, cell.warning and f"({cell.warning})"]))]
    first = (
        [f"{cell.value} {cell.detail}".strip()]
        if cell.interval
        else [*wrap(cell.value, max(16, width // 6)), cell.detail]
    )
    return list(filter(None, [*first, cell.interval, *cell.warning.split(", ")]))
