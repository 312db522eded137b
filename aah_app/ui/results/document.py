"""A report as HTML: the body of the results page, and one file that needs nothing else."""

import importlib.util
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from aah_app.analysis.report.build import Report
from aah_app.analysis.report.display import INTERVALS, RULES, footnote
from aah_app.analysis.report.formats import views
from aah_app.analysis.tables import Column, Row, Table
from aah_app.core.scenario import Json
from aah_app.ui.results.figures import KEYS, figures

_HERE = Path(__file__).parent
_STATIC = _HERE.parent / "static"
_MOST_ROWS_ON_PAGE = 300


@cache
def templates() -> Environment:
    loader = FileSystemLoader(_HERE / "templates")
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)


def plotly_script() -> Path:
    spec = importlib.util.find_spec("plotly")
    assert spec and spec.origin
    return Path(spec.origin).parent / "package_data" / "plotly.min.js"


def page_body(report: Report) -> Json:
    context = _context(report, (), live=True)
    return {"html": templates().get_template("body.html").render(context), "figures": context["figures"]}


def as_html(report: Report, tables: Sequence[str] = ()) -> str:
    styles = [(_STATIC / name).read_text(encoding="utf-8") for name in ("base.css", "results.css")]
    scripts = [path.read_text(encoding="utf-8") for path in (plotly_script(), _STATIC / "results-plots.js")]
    context = _context(report, tables, live=False)
    return templates().get_template("saved.html").render(context, styles=styles, plotly=scripts[0], plots=scripts[1])


def _context(report: Report, tables: Sequence[str], live: bool) -> Json:
    def link(row: Row, keys: Sequence[str] = KEYS, table: str = "rates", **narrowing: str) -> str:
        telling = [key for key in keys if key not in report.alike]
        pairs = [pair for pair in report.query.behind(row, telling, table) if pair[0] not in narrowing]
        return f"/replay?{urlencode([*pairs, *narrowing.items()])}" if live else ""

    def cell_link(row: Row, table: Table, column: Column | None) -> str:
        """A count leads to just the sessions that it counts."""
        if column is None or column.kind != "count" or not row[column.name]:
            return ""
        counted = {"cause": column.name} if table.name == "causes" else {column.name: "1"}
        return link(row, table.keys, **counted)

    method = f"{RULES[report.query.rules]} {INTERVALS}"
    drawn = figures(report, link) if report.size and not tables else []
    return {
        "live": live,
        "report": report,
        "method": method,
        "figures": [figure | {"rules": report.query.rules} for figure in drawn],
        "views": views(report, tables),
        "most_rows": _MOST_ROWS_ON_PAGE if live else None,
        "footnote": footnote,
        "link": link,
        "cell_link": cell_link,
    }
