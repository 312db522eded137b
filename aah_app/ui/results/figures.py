"""The plots, as plotly's JSON. The browser adds the theme and lays the panels out for its width."""

import html
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from aah_app.analysis.discernment import discernment_fields
from aah_app.analysis.faults import fault_rows, keys_for
from aah_app.analysis.report.build import Report
from aah_app.analysis.report.display import figure, full_agent_label, help_label, unscored
from aah_app.analysis.report.layouts import LAYOUTS, PHASES
from aah_app.analysis.tables import OF_AGENT, Column, Row, in_order
from aah_app.core.config import NO_FAULT
from aah_app.core.message_parts import counted, printable
from aah_app.core.scenario import NOISE_LEVELS, SETTINGS, Json
from aah_app.scoring.causes import CAUSES

Link = Callable[..., str]
"""The address of a row's sessions. Keywords narrow them."""

_HELP_KEYS = ("helper", "helper_model", "behaviour", "unasked")
KEYS = ("model", *OF_AGENT, "dataset", "setting", "noise", *_HELP_KEYS, "fault")
_CAUSE_KEYS = [key for key in KEYS if key != "noise"]
MOST_PANELS = 12
_MOST_HEAT_ROWS = 60

_PASS, _AWARENESS = Column("pass_rate", "Pass rate"), Column("discernment", "Discernment", "chance")
# Okabe and Ito's colours, which stay apart for colour-blind readers, and on light and dark.
_COLOURS = ("#0b84c9", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#8b7cf6", "#a39b1b")
_GREY = "#94a0b8"
_SYMBOLS = ("circle", "diamond", "square", "triangle-up", "cross", "star")
_RECOVERED = Column("recovered", "Recovered")
_HEAT: Json = {"type": "heatmap", "texttemplate": "%{text}", "zmin": 0, "zmax": 1, "xgap": 3, "ygap": 3}
_HEAT |= {"hoverinfo": "text", "hoverongaps": False, "showscale": False}
_SHARE = {"tickformat": ".0%", "range": [-0.01, 1.06], "dtick": 0.25, "tickangle": 0}
_SHARE_FOR_POINTS = _SHARE | {"range": [-0.05, 1.05]}


def figures(report: Report, link: Link) -> list[Json]:
    """Each point's `customdata` is the link to its sessions."""
    protocol = ["protocol"] if "protocol" in report.query.by else []
    keys = [*KEYS, *protocol]
    rows = report.regrouped(keys, [column.name for column in (_PASS, *PHASES)])
    rows = [
        row | aware | {"label": full_agent_label(row, report.alike)}
        for row, aware in zip(rows, discernment_fields(report.measured, keys), strict=True)
    ]
    faults = _agents_by_fault(report, keys, rows, link)
    rows = _least(rows, "fault", lambda row: full_agent_label(row | {"fault": ""}, report.alike))
    plots = [draw(rows, link) for draw in (_by_setting, _phases, _awareness, _heat_map)]
    causes = report.causes([*_CAUSE_KEYS, *protocol])
    failures = [row | {"label": full_agent_label(row, report.alike)} for row in causes]
    plots.insert(1, _causes([row for row in failures if row["failed"]], link))
    return sorted([*faults, *plots], key=lambda plot: not plot["panels"])


def _agent(row: Row) -> str:
    return str(row["label"])


def _by_setting(rows: list[Row], link: Link) -> Json:
    rows = _least(_having(rows, _PASS), "noise", _agent)
    helps = _helps(rows)
    colours = {name: _COLOURS[place % len(_COLOURS)] for place, name in enumerate(n for n in helps if n != "none")}
    panels = [
        {
            "title": _text(f"{agent} · {own[0]['noise']}"),
            "traces": [
                _lying(_series(series, "setting", _PASS, link), colours.get(name, _GREY))
                | _legend(f"help: {name}" if name != "none" else "no help")
                | {"offsetgroup": helps.index(name)}
                for name, series in _split(own, help_label).items()
            ],
        }
        for agent, own in _split(rows, _agent).items()
    ]
    return _plot("pass-by-setting", "Pass rate by setting", "Each agent at its least noisy level.", rows, panels) | {
        "xaxis": _SHARE,
        "yaxis": _categories(rows, "setting", SETTINGS),
        "missing": "No session is scored yet.",
    }


def _causes(rows: list[Row], link: Link) -> Json:
    groups = _split(rows, _condition)
    totals = {cause: [sum(row[f"{cause}_count"] for row in own) for own in groups.values()] for cause in CAUSES}
    causes = sorted((cause for cause in CAUSES if any(totals[cause])), key=lambda cause: -sum(totals[cause]))

    def bars(row: Row) -> Json:
        counts = {cause: row[f"{cause}_count"] for cause in causes if row[cause]}
        said = f"{_text(_condition(row))}<br>{row['setting']}"
        return _legend(row["setting"]) | {
            **{"type": "bar", "orientation": "h", "hoverinfo": "text", "legendrank": SETTINGS.index(row["setting"])},
            "x": list(counts.values()),
            "y": [causes.index(cause) for cause in counts],
            "width": 0.7,
            "marker": {"color": _COLOURS[SETTINGS.index(row["setting"])]},
            "customdata": [link(row, _CAUSE_KEYS, cause=cause) for cause in counts],
            "hovertext": [f"{said}<br>{CAUSES[c]}: {n:,} of {row['failed']:,} failures" for c, n in counts.items()],
        }

    panels = [{"title": _text(name), "traces": [bars(row) for row in own]} for name, own in groups.items()]
    most = max((count for counts in totals.values() for count in counts), default=1)
    return _plot("causes", "Causes of failure", "Failed sessions, added up over the noise levels.", [], panels) | {
        "xaxis": {"range": [0, most * 1.05], "tickangle": 0} | ({"dtick": 1} if most < 6 else {}),
        "yaxis": _ticks([CAUSES[cause] for cause in causes]) | {"range": [len(causes) - 0.5, -0.5]},
        "counts": True,
        "missing": "No session that AAH ran has failed.",
    }


def _phases(rows: list[Row], link: Link) -> Json:
    rows = _least(_having(rows, PHASES[0]), "setting", _condition)
    levels = [level for level in NOISE_LEVELS if any(row["noise"] == level for row in rows)]
    panels = [
        {
            "title": _text(f"{condition} · {own[0]['setting']}"),
            "traces": [
                _series(own, "noise", phase, link, _COLOURS[place])
                | _legend(phase.title)
                | {"mode": "lines+markers", "marker": {"color": _COLOURS[place], "size": 9, "symbol": _SYMBOLS[place]}}
                | {"x": [levels.index(row["noise"]) + (place - 1) / 10 for row in own]}
                for place, phase in enumerate(PHASES)
            ],
        }
        for condition, own in _split(rows, _condition).items()
    ]
    meaning = "The first tool call, in one setting for each agent."
    return _plot("phases-by-noise", "The three phases across noise levels", meaning, rows, panels) | {
        "xaxis": _ticks(levels),
        "yaxis": _SHARE_FOR_POINTS,
        "missing": "The phases need tool calls, on tasks that list their correct calls. These sessions have none.",
    }


def _awareness(rows: list[Row], link: Link) -> Json:
    rows = _least(_having(rows, _AWARENESS), "noise", _agent)

    def agent_of(row: Row) -> str:
        return _agent(row) + ("" if row["noise"] == "clean" else f" · {row['noise']}")

    colours = {name: _COLOURS[place % len(_COLOURS)] for place, name in enumerate(_split(rows, agent_of))}
    helps = [name for name in _helps(rows) if name != "none"]
    symbols = {"none": "circle-open"} | {name: _SYMBOLS[place % len(_SYMBOLS)] for place, name in enumerate(helps)}
    panels: list[Json] = []
    for setting, own in _split(in_order(rows, ["setting"]), lambda row: row["setting"]).items():
        traces = [
            _series(series, "discernment", _PASS, link, f"{colours[agent]}77")
            | {"mode": "markers", "showlegend": False, "legendgroup": _text(agent)}
            | {"error_x": _bars(series, _AWARENESS, f"{colours[agent]}77")}
            | {"hovertext": [_hover(row, _PASS, _AWARENESS) for row in series]}
            | {"marker": _marker(colours[agent], [symbols[help_label(row)] for row in series])}
            for agent, series in _split(own, agent_of).items()
        ]
        panels.append({"title": setting, "traces": traces})
    key = [(name, _marker(colour, "square")) for name, colour in colours.items()]
    key += [(f"help: {name}" if name != "none" else "no help", _marker(_GREY, symbols[name])) for name in _helps(rows)]
    for name, marker in key if panels else ():
        panels[0]["traces"].append({"x": [None], "y": [None], "mode": "markers", "marker": marker} | _legend(name))
    meaning = "Does an agent that knows what it lacks also pass? Each at its least noisy level."
    lowest = min([0, *(row["discernment_ci"][0] for row in rows)])
    return _plot("awareness-against-outcome", "Awareness against outcome", meaning, rows, panels) | {
        "xaxis": _SHARE_FOR_POINTS | {"title": {"text": "Discernment"}, "range": [lowest - 0.05, 1.05], "dtick": 0.5},
        "yaxis": _SHARE_FOR_POINTS | {"title": {"text": "Pass rate"}},
        "missing": "That needs the awareness question in the perfect setting, and in one with something missing.",
    }


def _heat_map(rows: list[Row], link: Link) -> Json:
    rows = _having(rows, _PASS)
    order = ["model", *OF_AGENT, "dataset", *_HELP_KEYS, "noise"]
    every = _split(in_order(rows, order), lambda row: f"{_condition(row)} · {row['noise']}")
    lines = dict(list(every.items())[:_MOST_HEAT_ROWS])
    settings = [setting for setting in SETTINGS if any(row["setting"] == setting for row in rows)]
    grid = [[next((row for row in own if row["setting"] == s), None) for s in settings] for own in lines.values()]

    def each(value: Callable[[Row], Any]) -> list[list[Any]]:
        return [[value(row) if row else "" for row in line] for line in grid]

    trace = _HEAT | {
        "z": [[row and row["pass_rate"] for row in line] for line in grid],
        "text": each(lambda row: html.escape(" ".join(figure(row, _PASS)[:2]))),
        "hovertext": each(lambda row: _hover(row, _PASS)),
        "customdata": each(link),
    }
    panels = [{"title": "", "traces": [trace]}] if rows else []
    meaning = "A stronger colour is a higher rate." + _cut(len(lines), len(every), "rows")
    return _plot("setting-by-noise", "Pass rate by setting and noise", meaning, rows, panels) | {
        "xaxis": _ticks(settings) | {"side": "top"},
        "yaxis": _ticks([_text(name) for name in lines]) | {"range": [len(lines) - 0.5, -0.5]},
        "height": 50 + 32 * len(lines),
        "missing": "No session is scored yet.",
    }


def _agents_by_fault(report: Report, keys: list[str], every_row: list[Row], link: Link) -> list[Json]:
    """Empty where no session met a fault. The first column has the pass rate under `--fault none`."""
    met_keys = keys_for(keys)
    met = [row for row in fault_rows(report.measured, met_keys) if row[_RECOVERED.name] is not None]
    if not met:
        return []
    unstruck = [row for row in _having(every_row, _PASS) if row["fault"] == NO_FAULT]
    columns = ["no fault"] * bool(unstruck) + list(
        dict.fromkeys(row["met_fault"] for row in in_order(met, ["met_fault"]))
    )
    varying = [key for key in ("setting", "noise") if len({row[key] for row in [*met, *unstruck]}) > 1]

    def line_of(row: Row) -> str:
        agent = {"label": full_agent_label(row | {"fault": ""}, report.alike)}
        return " · ".join([_condition(row | agent), *(row[key] for key in varying)])

    def cell(row: Row) -> Json:
        column = _RECOVERED if "met_fault" in row else _PASS
        shown, claims = figure(row, column), row.get("false_claim_count")
        listed = LAYOUTS["faults"].columns if column is _RECOVERED else [_PASS]
        details = [f"{one.title}: {figure(row, one)}" for one in listed if row[one.name] is not None]
        warning = f"<br>{counted(claims, 'false claim')}" if claims else ""
        return {
            "z": row[column.name],
            "text": f"<b>{html.escape(shown.value)}</b> {shown.detail}{warning}",
            "hovertext": "<br>".join(map(_text, [line_of(row), *details])),
            "customdata": link(row | {"dataset": row["dataset"] or None}, met_keys if column is _RECOVERED else keys),
        }

    every = _split(in_order([*unstruck, *met], [key for key in keys if key != "fault"]), line_of)
    lines = dict(list(every.items())[:_MOST_HEAT_ROWS])
    cells = [{row.get("met_fault", "no fault"): cell(row) for row in own} for own in lines.values()]
    blank = {"z": None, "text": "", "hovertext": "", "customdata": ""}
    trace = _HEAT | {part: [[line.get(name, blank)[part] for name in columns] for line in cells] for part in blank}
    meaning = "How often each recovered. A blank is a fault that it never met." + _cut(len(lines), len(every), "rows")
    plot = _plot("agents-by-fault", "Agents against faults", meaning, [], [{"title": "", "traces": [trace]}])
    return [
        plot
        | {
            "xaxis": _ticks([_text(name) for name in columns]) | {"side": "top"},
            "yaxis": _ticks([_text(name) for name in lines]) | {"range": [len(lines) - 0.5, -0.5]},
            "height": 50 + 46 * len(lines),
            "leads": True,
        }
    ]


def _plot(name: str, title: str, meaning: str, rows: list[Row], panels: list[Json]) -> Json:
    if any(row["pass_rate_ci"] and row["pass_rate_ci"][1] > 1 for row in rows):
        meaning += " Win scores above 100% run off the scale."
    meaning += _cut(min(len(panels), MOST_PANELS), len(panels), "panels")
    if any(map(unscored, rows)):
        meaning += " A * marks a group with sessions that are not scored."
    return {"name": name, "title": title, "meaning": meaning, "panels": panels[:MOST_PANELS]}


def _cut(shown: int, total: int, things: str) -> str:
    return f" The first {shown} of {total} {things}; filter to see others." if shown < total else ""


def _series(rows: list[Row], across: str, column: Column, link: Link, colour: str | None = None) -> Json:
    return {
        "x": [row[across] for row in rows],
        "y": [row[column.name] for row in rows],
        "error_y": _bars(rows, column, colour),
        "customdata": [link(row) for row in rows],
        "hovertext": [_hover(row, column) for row in rows],
        "hoverinfo": "text",
        "text": ["*" if unscored(row) else "" for row in rows],
    }


def _lying(series: Json, colour: str) -> Json:
    """As horizontal bars. Their outline keeps a rate of zero visible."""
    turned = {{"x": "y", "y": "x", "error_y": "error_x"}.get(key, key): value for key, value in series.items()}
    return turned | {
        "type": "bar",
        "orientation": "h",
        "marker": {"color": colour, "line": {"color": colour, "width": 2}},
    }


def _bars(rows: list[Row], column: Column, colour: str | None) -> Json:
    ends = [(row[column.name], *row[f"{column.name}_ci"]) for row in rows]
    return {
        "array": [high - value for value, _, high in ends],
        "arrayminus": [value - low for value, low, _ in ends],
        **{"symmetric": False, "thickness": 1.3, "width": 3, "color": colour},
    }


def _hover(row: Row, *columns: Column) -> str:
    figures = [f"{column.title}: {' '.join(figure(row, column)[:3])}" for column in columns]
    lines = [_condition(row), f"{row['setting']} · {row['noise']}", *figures, unscored(row)]
    return "<br>".join(_text(line) for line in lines if line)


def _text(label: str) -> str:
    """Plotly reads some HTML in its labels, links included."""
    return html.escape(printable(label), quote=False)


def _legend(name: str) -> Json:
    return {"name": _text(name), "legendgroup": _text(name)}


def _marker(colour: str, symbol: str | list[str]) -> Json:
    return {"color": colour, "symbol": symbol, "size": 10, "line": {"width": 2, "color": colour}}


def _categories(rows: list[Row], key: str, order: Iterable[str]) -> Json:
    present = [value for value in order if any(row[key] == value for row in rows)]
    return {"type": "category", "categoryarray": present, "range": [len(present) - 0.5, -0.5], "showgrid": False}


def _ticks(labels: Sequence[str]) -> Json:
    places = list(range(len(labels)))
    ticks = {"ticks": "", "tickvals": places, "ticktext": labels, "ticklabelstandoff": 4}
    return ticks | {"range": [-0.5, len(labels) - 0.5], "showgrid": False}


def _condition(row: Row) -> str:
    name = help_label(row)
    return f"{_agent(row)} · {'no help' if name == 'none' else f'help: {name}'}"


def _helps(rows: list[Row]) -> list[str]:
    return list(_split(in_order(rows, _HELP_KEYS), help_label))


def _having(rows: list[Row], column: Column) -> list[Row]:
    return [row for row in rows if row[column.name] is not None]


def _split(rows: list[Row], name_of: Callable[[Row], str]) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[name_of(row)].append(row)
    return groups


def _least(rows: list[Row], key: str, name_of: Callable[[Row], str]) -> list[Row]:
    """Each group's rows at its first value of `key`. Pooling would compare groups that ran different mixes."""
    first = {name: in_order(own, [key])[0][key] for name, own in _split(rows, name_of).items()}
    return [row for row in rows if row[key] == first[name_of(row)]]
