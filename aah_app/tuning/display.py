"""A comparison as tables and as a plot."""

import html
from typing import Any

from aah_app.core.scenario import NOISE_LEVELS, Json
from aah_app.core.text_tables import TextTable
from aah_app.tuning.results import PHASES

_SCORES = (*PHASES, "mean_of_phases")
_ASKS = ("asks_when_underspecified", "asks_when_complete")
_KINDS = ("complete", "underspecified")
_COLOURS = ("#8c8c8c", "#e69f00", "#0072b2", "#009e73", "#cc79a7", "#d55e00")  # told apart with colour blindness


def tables(result: Json) -> dict[str, TextTable]:
    """By title."""
    order = list(dict.fromkeys(row["noise"] for row in result["rates"]))
    by_level = sorted(result["rates"], key=lambda row: order.index(row["noise"]))
    models = len(by_level) // len(order)
    complete, vague = (max(row[f"n_{kind}"] for row in by_level[: len(NOISE_LEVELS) * models]) for kind in _KINDS)
    scores = [[row["noise"], row["model"], *(_cell(row, key) for key in _SCORES)] for row in by_level]
    gains = [
        [f"{row['model']} vs {row['against']}", row["noise"], *(_cell(row, key, "+") for key in _SCORES), _p(row)]
        for row in result["differences"]
        if row["noise"] in ("clean", "noisy", "all")
    ]
    asks = [
        [row["noise"], row["model"], *(_cell(row, key) for key in _ASKS)]
        for row in by_level
        if row["noise"] in NOISE_LEVELS and (row["n_underspecified"] or not vague)
    ]
    right = f"Percent right, with 95% intervals, on {complete} complete requests for {result['tools']} tools"
    asking = f"Percent of first turns that ask, on {vague} underspecified and {complete} complete requests"
    titled = {
        f"{right} at each level": TextTable.of(["Noise", "Model", *map(_label, _SCORES)], scores, 2),
        "Paired differences in points": TextTable.of(["Models", "Noise", *map(_label, _SCORES), "p (mean)"], gains, 2),
        f"{asking} at each level": TextTable.of(["Noise", "Model", *map(_label, _ASKS)], asks, 2),
    }
    return {title: table for title, table in titled.items() if table.rows}


def figure(result: Json) -> Any:
    """A plotly figure with one panel for each phase."""
    from plotly.subplots import make_subplots

    plot = make_subplots(
        1, len(PHASES), shared_yaxes=True, horizontal_spacing=0.03, subplot_titles=[*map(_label, PHASES)]
    )
    for number, model in enumerate(dict.fromkeys(row["model"] for row in result["rates"])):
        rows = [row for row in result["rates"] if row["model"] == model and row["noise"] in NOISE_LEVELS]
        for column, phase in enumerate(PHASES, 1):
            scored = [row for row in rows if row[phase] is not None]
            plot.add_bar(
                x=[row["noise"] for row in scored],
                y=[100 * row[phase] for row in scored],
                error_y={
                    "array": [100 * (row[f"{phase}_ci"][1] - row[phase]) for row in scored],
                    "arrayminus": [100 * (row[phase] - row[f"{phase}_ci"][0]) for row in scored],
                    "thickness": 1,
                    "width": 2,
                },
                name=html.escape(model),
                legendgroup=model,
                showlegend=column == 1,
                marker_color=_COLOURS[number % len(_COLOURS)],
                row=1,
                col=column,
            )
    plot.update_yaxes(range=[0, 100])
    plot.update_yaxes(title="Percent right (95% interval)", col=1)
    legend = {"orientation": "h", "x": 0.5, "xanchor": "center"}
    return plot.update_layout(template="plotly_white", height=420, legend=legend, margin={"t": 40, "b": 40, "r": 20})


def _label(key: str) -> str:
    return key.replace("_", " ").capitalize()


def _cell(row: Json, key: str, sign: str = "") -> str:
    if row[key] is None:
        return "n/a"
    low, high = row[f"{key}_ci"]
    return f"{100 * row[key]:{sign}.1f} [{round(100 * low)}, {round(100 * high)}]"


def _p(row: Json) -> str:
    p = row["mean_of_phases_p"]
    return "n/a" if p is None else "<0.001" if p < 0.001 else f"{p:.3f}"
