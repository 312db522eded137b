"""Find the table of tasks in a CSV file or a workbook."""

import re
from collections.abc import Iterator
from pathlib import Path

from aah_app.reading.csv_rows import Row, read_csv
from aah_app.reading.documents import Reader
from aah_app.reading.nodes import Node
from aah_app.reading.problems import closest, folded, quoted, refuse
from aah_app.tasks.rows import COLUMN_NAMES, SLIP_NAMES, column_of, warn_unread

HEADER_WITHIN = 50


def sheet_rows(path: Path, reader: Reader) -> list[Node] | None:
    """Each task's row, as its cells by column name. None where no row names the columns."""
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        from aah_app.reading.workbooks import read_workbook

        sheets = {f"sheet '{name}', ": rows for name, rows in read_workbook(path, reader).items()}
    else:
        sheets = {"": read_csv(path, _header_score)}
    tables = {prefix: (rows, start) for prefix, rows in sheets.items() if (start := _header_index(rows)) is not None}
    if not tables:
        return None
    found = [row for prefix, (rows, start) in tables.items() for row in _table(rows[start:], prefix, reader)]
    if not found and not reader.problems:
        raise refuse(path, "", "There are no tasks under the header row.")
    _check_decimal_marks(found, reader)
    return found


def _check_decimal_marks(rows: list[Node], reader: Reader) -> None:
    cells = [cell for row in rows for column in ("number", "tolerance") if (cell := row.get(column))]
    if any(re.search(r",(\d{1,2}|\d{4,})$", cell.text) for cell in cells):
        for cell in (cell for cell in cells if re.fullmatch(r"[-+]?[1-9]\d{0,2}\.\d{3}", cell.text)):
            whole = cell.text.replace(".", "")
            reader.note(cell.place, f"Other numbers have a decimal comma, so {cell.text} could be {whole}. Retype it.")


def _header_score(cells: list[str]) -> int:
    """A header has `query`, or three other column names: a tool's data may well have `id` and `note`."""
    columns = {column for cell in cells[:200] if len(cell) < 40 and (column := column_of(cell))}
    near_query = any(closest(cell, ("query",), 0.78) for cell in cells[:200]) if columns else False
    return len(columns) + 2 * ("query" in columns or near_query)


def _header_index(rows: list[Row]) -> int | None:
    """The first row with the most column names: a title above it may be one of them, like `Request`."""
    scores = [_header_score(cells) for _, cells in rows[:HEADER_WITHIN]]
    return scores.index(max(scores)) if scores and max(scores) >= 3 else None


def _table(rows: list[Row], prefix: str, reader: Reader) -> Iterator[Node]:
    unit = "row" if prefix else "line"
    (header_number, header), *body = rows
    columns = _columns(header, f"{prefix}{unit} {header_number}", reader)
    if "query" not in columns.values():
        raise refuse(reader.file, f"{prefix}{unit} {header_number}", "There is no 'query' column, for the requests.")
    query_at = next(index for index, column in columns.items() if column == "query")
    for position, (number, cells) in enumerate(body):
        place = f"{prefix}{unit} {number}"
        filled = [index for index, cell in enumerate(cells) if cell]
        if all(column_of(cells[index]) == columns.get(index) for index in filled):
            continue  # a repeated header, or only columns that are not read
        stands_apart = position > 0 and number > body[position - 1][0] + 1 and position >= len(body) - 3
        is_remark = cells[filled[0]].startswith("#") or (stands_apart and query_at not in filled)
        is_remark |= query_at not in filled and folded(cells[filled[0]]).rstrip(":s") in ("total", "sum")
        if is_remark and (len(filled) == 1 or query_at not in filled):
            continue
        if not prefix and filled[-1] >= len(header):
            cause = f"It has {filled[-1] + 1} cells, and the header {len(header)}. Put text with a separator in quotes."
            reader.note(place, cause)
            continue
        yield Node(
            {
                column: Node(cells[index], f"{place}, column '{header[index]}'")
                for index, column in columns.items()
                if index in filled
            },
            place,
        )


def _columns(header: list[str], place: str, reader: Reader) -> dict[int, str]:
    """People keep columns of their own, so an unknown one is an error only if it looks like a slip."""
    columns: dict[int, str] = {}
    unread = []
    named = {column_of(name) for name in header}
    for index, name in enumerate(header):
        column = column_of(name)
        if column is None and (close := closest(name, SLIP_NAMES, 0.78)) and column_of(close) not in named:
            column = column_of(close)
            meant = close if close != folded(COLUMN_NAMES[close]) else COLUMN_NAMES[close]
            reader.note(place, f"{quoted(name)} is not a column. Did you mean '{meant}'?")
        if column in columns.values():
            reader.note(place, f"Two columns stand for '{column}'. Remove or rename {quoted(name)}.")
        elif column:
            columns[index] = column
        elif name and not name.startswith(("#", "Unnamed: ")):
            unread.append(name)
    warn_unread(reader, unread)
    return columns
