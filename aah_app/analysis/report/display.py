"""A table as people read it. The terminal, LaTeX, HTML and the page all show these cells."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from aah_app.analysis.tables import DIMENSIONS, FLAGS, OF_AGENT, UNSCORED, Column, Row, Rules, Table
from aah_app.core.message_parts import printable
from aah_app.core.text_tables import Cell, TextTable
from aah_app.models.specs import labelled

RULES: dict[Rules, str] = {
    "paper": "Rules: paper (the definitions in the papers' text).",
    "released": "Rules: released (the authors' script behind their printed tables).",
}
INTERVALS = "Brackets hold 95% intervals that allow for repeats of a task."
NOTHING = "–"
ASKING_RULES = {"text": "text or tool", "tool": "tool only"}

_SILENT_AT_ZERO = ("skip_rate", "cached_tokens", "reasoning_tokens", "dollars", "dollars_total")
_WHOLE = ("overview", "rates", "twins")
"""The tables that show a row even where no figure applies to it."""
_OF_A_SECTION = ("Agent", *(DIMENSIONS[key] for key in (*OF_AGENT, "dataset", "protocol")))
_ALWAYS_IN_OVERVIEW = ("question_f1", "harmful_rate", "dollars")
_SHORTER = {"Sessions": "n", "Twins combined": "Twins", "Doubtful verdicts": "Unsure"}
"""The first screen has no room for these in full."""
_MOST_LABELS = 3
_AGENT_KEYS = ("model", "agent", "guard")
_HELP_KEYS = ("help", "helper", "helper_model", "behaviour", "unasked")


class Shown(NamedTuple):
    table: Table
    labels: int
    """How many of the columns name the group."""
    headings: list[str]
    rows: list[tuple[Row, list[Cell]]]
    columns: list[Column | None]
    """The figure under each heading, if it is one."""

    @property
    def text_table(self) -> TextTable:
        groups = [column.group if column else "" for column in self.columns]
        return TextTable(self.headings, [cells for _, cells in self.rows], self.labels, groups)

    @property
    def in_sections(self) -> TextTable:
        """Narrower: the agent's name is a line above its rows, with the labels in which no rows differ."""

        def varies(place: int) -> bool:
            return self.headings[place] == "Help" or len({cells[place] for _, cells in self.rows}) > 1

        beside = [place for place in range(self.labels) if self.headings[place] not in _OF_A_SECTION and varies(place)]
        beside = beside[-_MOST_LABELS:]
        above = [place for place in range(self.labels) if place not in beside]
        above += [place for place, column in enumerate(self.columns) if column and column.name == "against"]
        kept = [place for place in range(len(self.headings)) if place not in above]
        sections = defaultdict(list)
        for _, cells in self.rows:
            names = [named(self.headings[place], cells[place].value) for place in above]
            sections[" · ".join(filter(None, names))].append([cells[place] for place in kept])
        rows = [cells for section in sections.values() for cells in section]
        titles = [title for title, section in sections.items() for _ in section]
        shorter = _SHORTER if self.table.name == "overview" else {}
        headings = [shorter.get(self.headings[place], self.headings[place]) for place in kept]
        return TextTable(headings, rows, len(beside), sections=titles)


def named(heading: str, label: str) -> str:
    """A label that can stand without its column."""
    return "" if label == NOTHING else label if heading == "Agent" else f"{heading.lower()} {label}"


def shown(table: Table) -> Shown:
    """Leaves out the rows and columns in which no figure applies."""
    figures = [column for column in table.columns if column.kind != "plain"]
    if table.name == "awareness":  # the others apply to a session that never had the question
        figures = [column for column in figures if not column.name.startswith("paper_")]
        figures += [Column("paper_skip_rate", "", "count")]
    rows = [row for row in table.rows if table.name in _WHOLE or any(_applies(row, c) for c in figures)]
    columns = [c for c in table.columns if _is_fixed(table, c) or any(_applies(row, c) for row in rows)]
    groups = [labels(row, table.keys) for row in rows]
    label_headings = list(groups[0]) if groups else []
    counts = ["Sessions"] if rows and "n" in rows[0] else []
    body = [
        (row, [*map(Cell, names.values()), *(_sessions(row) for _ in counts), *(figure(row, c) for c in columns)])
        for row, names in zip(rows, groups, strict=True)
    ]
    leading = [*label_headings, *counts]
    titles = [f"{c.group}: {c.title}" if c.group else c.title for c in columns]
    return Shown(table, len(label_headings), [*leading, *titles], body, [*(None for _ in leading), *columns])


def _is_fixed(table: Table, column: Column) -> bool:
    return column.name == "pass_rate" or (table.name == "overview" and column.name in _ALWAYS_IN_OVERVIEW)


def _applies(row: Row, column: Column) -> bool:
    if column.kind == "count" or column.name in _SILENT_AT_ZERO:
        return bool(row[column.name])
    return row[column.name] is not None


def labels(row: Row, keys: Sequence[str]) -> dict[str, str]:
    """The row's group in words, by heading. All that describes the agent is one label, and so is the help."""
    found = {}
    for key in keys:
        if key in _AGENT_KEYS or (key == "weights" and "model" in keys):
            found["Agent"] = agent_label(row)
        elif key in _HELP_KEYS:
            found["Help"] = help_label(row)
        elif key == "asking":
            found[DIMENSIONS[key]] = ASKING_RULES[row[key]]
        else:
            found[DIMENSIONS[key]] = ("yes" if row[key] else "no") if key in FLAGS else row[key] or NOTHING
    return {heading: printable(text) for heading, text in found.items()}


def agent_label(row: Row) -> str:
    kind, model = row.get("agent"), row.get("model")
    if model is None:
        name = {"scripted": "scripted agent", "person": "people", "model": "all models"}.get(kind or "", "all agents")
    else:
        name = "person as agent" if model == "human" else labelled(str(model))
        name += f" ({row['weights'].removeprefix('local:')})" if row.get("weights") else ""
    return f"{name} + guard" if row.get("guard") else name


def full_agent_label(row: Row, alike: Sequence[str]) -> str:
    """Names all that tells two agents apart. `alike` holds the keys in which none differ."""
    variants = {"prompts": f"prompts {row.get('prompts') or 'unknown'}"}
    variants["asking"] = f"asks by {ASKING_RULES.get(row.get('asking', ''))}"
    variants |= {"code": f"code {row['code']}"} if row.get("code") else {}
    variants |= {"dataset": f"on {row['dataset']}"} if row.get("dataset") else {}
    variants |= {"fault": f"fault: {row['fault']}"} if row.get("fault") else {}
    variants |= {"protocol": row["protocol"]} if "protocol" in row else {}
    return " · ".join([agent_label(row), *(text for key, text in variants.items() if key in row and key not in alike)])


def help_label(row: Row) -> str:
    name = row.get("helper") or {True: "any", False: "none", None: "pooled"}[row.get("help")]
    if row.get("helper_model"):
        name += f" ({row['helper_model']})"
    if row.get("behaviour"):
        name += f", {row['behaviour']}"
    if row.get("unasked"):
        return "unasked only" if name == "none" else f"{name}, also unasked"
    return str(name)


def unscored(row: Row) -> str:
    counts = [(row[name], name) for name in UNSCORED if row[name]]
    return ", ".join("1 error" if pair == (1, "errors") else f"{pair[0]:,} {pair[1]}" for pair in counts)


def _sessions(row: Row) -> Cell:
    played = f"({row['played_sessions']:,} played)" if row["played_sessions"] else ""
    return Cell(f"{row['n']:,}", detail=played, warning=unscored(row))


def figure(row: Row, column: Column) -> Cell:
    name, value = column.name, row[column.name]
    if name in ("tasks", "pairs"):
        unpaired = f"(+{row['unpaired']:,} unpaired)" if row.get("unpaired") else ""
        return Cell(f"{value:,}", detail=unpaired, warning=unscored(row))
    if column.kind == "cost":
        return _cost(row)
    if value is None:
        return Cell(NOTHING)
    if column.kind == "plain":
        return Cell(f"{value:,}" if isinstance(value, int) else printable(value))
    if column.kind == "count":
        return Cell(f"{row[f'{name}_count']:,}")
    if column.kind == "amount":
        return Cell(_amount(value))
    mark = "*" if unscored(row) else ""
    if name == "false_claim" and row.get("doubtful_claim"):
        mark += "?"
    if column.kind == "share":
        return Cell(f"{percent(value)}%{mark}")
    interval = row[f"{name}_ci"]
    if column.kind in ("difference", "gain"):
        return _difference(row, column, mark)
    if column.kind == "mean":
        bounds = f"[{_amount(interval[0])}, {_amount(interval[1])}]" if interval else ""
        return Cell(_amount(value) + mark, bounds, f"n={row[f'{name}_n']:,}")
    count = f"{row[f'{name}_count']:,}/{row[f'{name}_n']:,}" if column.kind == "rate" else ""
    return Cell(f"{percent(value)}%{mark}", f"[{percent(interval[0])}, {percent(interval[1])}]", count)


def _difference(row: Row, column: Column, mark: str) -> Cell:
    name = column.name
    value, p, doubt = _points(row[name]) + mark, _p(row[f"{name}_p_holm"]), ""
    if row[f"{name}_least"] is not None:
        value += "?"
        doubt = f"? {_points(row[f'{name}_least'])} to {_points(row[f'{name}_most'])}"
    if column.kind == "gain":
        return Cell(value, detail=p, warning=doubt)
    low, high = row[f"{name}_ci"]
    tasks = row[f"{name}_tasks"]
    return Cell(value, f"[{_points(low)}, {_points(high)}]", p + (f", n={tasks:,}" * (tasks != row["tasks"])), doubt)


def _cost(row: Row) -> Cell:
    if dollars := row["dollars"]:
        return Cell(f"${dollars:,.2f}" if dollars >= 1 else f"${dollars:.3f}" if dollars >= 0.001 else "<$0.001")
    if row["input_tokens"] is None:
        return Cell(NOTHING)
    tokens = row["input_tokens"] + row["output_tokens"]
    return Cell(f"{tokens:.0f} tok" if tokens < 1000 else f"{tokens / 1000:,.1f}k tok")


def footnote(view: Shown) -> str:
    differences = [column.name for column in view.table.columns if column.kind in ("difference", "gain")]
    tests = [(row, name) for row in view.table.rows for name in differences if row[name] is not None]
    notes = []
    if any(unscored(row) for row, _ in view.rows):
        notes.append("* The row has sessions that are not scored; their count stands in it.")
    if any(row[f"{name}_least"] is not None for row, name in tests):
        notes.append("? The difference rests on doubtful verdicts. Settling them can move it within the range given.")
    if any(column and column.name == "false_claim" for column in view.columns):
        notes += ["? Rules are unsure of some claims."] * any(row.get("doubtful_claim") for row, _ in view.rows)
    if len(tests) > 1:
        notes.append(f"The p-values have Holm's adjustment for these {len(tests):,} tests.")
    return " ".join(notes)


def percent(share: float) -> str:
    """Only all is 100.0, and only none is 0.0."""
    text = f"{100 * share:.1f}"
    return ">99.9" if text == "100.0" and share < 1 else "<0.1" if text == "0.0" and share > 0 else text


def _points(difference: float) -> str:
    return f"{100 * difference:z.1f}"


def _amount(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.1f}" if abs(value) >= 10 else f"{value:z#.3g}"


def _p(p: float) -> str:
    return "p<0.001" if p < 0.001 else f"p={p:.3f}"
