"""The cells of a CSV file."""

import csv
import io
import itertools
import re
from collections.abc import Callable
from pathlib import Path

from aah_app.reading.nodes import MAX_VALUES, TOO_MANY
from aah_app.reading.problems import refuse
from aah_app.reading.text import MAX_BYTES, read_text, tidy

Row = tuple[int, list[str]]
"""A row's number, and the text of its cells."""

_SEPARATORS = ",;\t|"


def read_csv(path: Path, header_score: Callable[[list[str]], int]) -> list[Row]:
    """The rows that are not blank. The separator is the one that gives the best header row."""
    text = tidy(read_text(path))
    if declared := re.match(r'"?sep=(.)"?[^\w\n]*\n', text, re.IGNORECASE):
        text, separator = text[declared.end() - 1 :], declared[1]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _best_header(text[:200_000], candidate, header_score))
    if text.count(separator) + text.count("\n") > MAX_VALUES * 5:
        raise refuse(path, "", TOO_MANY)
    csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))
    rows: list[Row] = []
    lines = text.split("\n")
    records = _records(text, separator)
    start = 0
    for record in records:
        raw, line = "\n".join(lines[start : records.line_num]), start + 1
        start = records.line_num
        if '"' in raw and not _well_quoted(raw, separator) and not raw.startswith("#"):
            cause = 'A cell opens with a quote that does not close at its end. Inside quotes, write " as "".'
            raise refuse(path, f"line {line}", cause)
        if any(cell.strip() for cell in record):
            rows.append((line, [re.sub(r'^="(.*)"$', r"\1", cell.strip()) for cell in record]))
    return rows


def _records(text: str, separator: str) -> "csv._reader":  # type: ignore[name-defined]
    return csv.reader(io.StringIO(text, newline="\n"), delimiter=separator, skipinitialspace=True)


def _well_quoted(raw: str, separator: str) -> bool:
    """The csv module would drop such quotes, or read the rest of the file into one cell."""
    cell = rf' *+(?:"(?:[^"]++|"")*+" *|(?!")[^{re.escape(separator)}]*+)'
    return bool(re.fullmatch(rf"{cell}(?:{re.escape(separator)}{cell})*+", raw))


def _best_header(text: str, separator: str, header_score: Callable[[list[str]], int]) -> int:
    try:
        records = itertools.islice(_records(text, separator), 100)
        return max(map(header_score, records), default=0)
    except csv.Error:
        return 0
