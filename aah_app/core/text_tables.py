"""The one renderer of tables as text: for a terminal, in Markdown and in LaTeX."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, zip_longest
from textwrap import wrap
from typing import NamedTuple

from rich.cells import cell_len

from aah_app.core.message_parts import printable

_ROWS_ON_A_PAGE = 40
_LATEX = str.maketrans(
    {char: f"\\{char}" for char in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}", "–": "--"}
    | {"\0": "{}"}
)


class Cell(NamedTuple):
    value: str
    interval: str = ""
    detail: str = ""
    warning: str = ""

    def lines(self, width: int | None) -> list[str]:
        if width is None:
            warning = self.warning and f"({self.warning})"
            return [" ".join(filter(None, [self.value, self.interval, self.detail, warning]))]
        wrapped = [*wrap(self.value, max(16, width // 6)), self.detail]
        first = [f"{self.value} {self.detail}".strip()] if self.interval else wrapped
        return list(filter(None, [*first, self.interval, *self.warning.split(", ")]))


class TextTable(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    labels: int
    """How many of the columns name the row."""
    groups: Sequence[str] = ()
    """For each heading the group that it starts with, as in `group: heading`, or nothing."""

    @classmethod
    def of(cls, headings: Sequence[str], rows: Iterable[Iterable[object]], labels: int) -> "TextTable":
        """From plain values, whose text may come from a file."""
        return cls(headings, [[Cell(printable(str(value))) for value in row] for row in rows], labels)

    def as_text(self, width: int | None = None) -> str:
        """With a terminal's `width`, cells take two lines and a wide table goes on below. Else a row is a line."""
        return "\n\n".join(self._parts(width))

    def _parts(self, width: int | None) -> Iterator[str]:
        """Each repeats the labels and the first figure."""
        titles = [_stacked(heading) if width else [heading] for heading in self.headings]
        rows = [[cell.lines(width) for cell in cells] for cells in self.rows]
        widths = [
            max(cell_len(line) for lines in column for line in lines) for column in zip(titles, *rows, strict=True)
        ]
        repeated = list(range(min(self.labels + 1, len(titles))))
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
                    cells = (_padded(text, widths[at], at < self.labels) for at, text in zip(part, texts, strict=True))
                    lines.append("  ".join(cells).rstrip())
            yield "\n".join(lines)

    def as_markdown(self) -> str:
        rows = ([cell.lines(None)[0] for cell in cells] for cells in self.rows)
        lines = [self.headings, ["---"] * len(self.headings), *rows]
        return "\n".join("| " + " | ".join(text.replace("|", r"\|") for text in line) + " |" for line in lines)

    def as_latex(self, caption: str) -> str:
        """Needs the packages booktabs and graphicx. A long table goes on in further floats."""
        starts = range(0, max(1, len(self.rows)), _ROWS_ON_A_PAGE)
        return "".join(
            self._float(self.rows[at : at + _ROWS_ON_A_PAGE], "Continued." if at else caption) for at in starts
        )

    def _float(self, rows: Sequence[Sequence[Cell]], caption: str) -> str:
        lines = [
            r"\begin{table*}[tp]\centering\small",
            rf"\caption{{{_latex(caption)}}}\smallskip",
            r"\resizebox{\ifdim\width>\textwidth\textwidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{'l' * self.labels}{'r' * (len(self.headings) - self.labels)}}}",
            r"\toprule",
            *self._latex_headings(),
            r"\midrule",
            *(" & ".join(map(_latex_cell, cells)) + r" \\" for cells in rows),
            r"\bottomrule",
            r"\end{tabular}}",
            r"\end{table*}",
        ]
        return "\n".join(lines) + "\n"

    def _latex_headings(self) -> Iterator[str]:
        groups = self.groups or [""] * len(self.headings)
        if any(groups):
            spans, rules, first = [], "", 1
            for group, members in groupby(groups):
                size = len(list(members))
                spans.append(rf"\multicolumn{{{size}}}{{c}}{{{_latex(group)}}}")
                rules += rf"\cmidrule(lr){{{first}-{first + size - 1}}}" if group else ""
                first += size
            yield " & ".join(spans) + rf" \\ {rules}"
        own = (heading.removeprefix(f"{group}: ") for heading, group in zip(self.headings, groups, strict=True))
        yield " & ".join(map(_latex, own)) + r" \\"


def _stacked(heading: str) -> list[str]:
    return wrap(heading, 10, break_long_words=False, break_on_hyphens=False) or [""]


def _latex(text: str) -> str:
    """Two hyphens, as in an option's name, would become a dash."""
    return text.replace("--", "-\0-").translate(_LATEX)


def _padded(text: str, width: int, to_left: bool) -> str:
    gap = " " * (width - cell_len(text))
    return text + gap if to_left else gap + text


def _latex_cell(cell: Cell) -> str:
    small = _latex(" ".join(filter(None, cell[1:])))
    return _latex(cell.value) + (rf" {{\scriptsize {small}}}" if small else "")
