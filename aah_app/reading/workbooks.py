"""The cells of an xlsx workbook, as the text that Excel shows."""

import datetime
import io
import re
import warnings
import zipfile
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape

from aah_app.reading.documents import Reader
from aah_app.reading.nodes import MAX_VALUES, TOO_MANY
from aah_app.reading.problems import BadFile, refuse
from aah_app.reading.text import read_bytes, tidy

MAX_UNPACKED = 100_000_000
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_UNCOMPUTED = re.compile(rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


def read_workbook(path: Path, reader: Reader) -> dict[str, list[tuple[int, list[str]]]]:
    """The rows that are not blank, with their numbers, of each visible sheet."""
    data = read_bytes(path)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
                raise refuse(path, "", f"It unpacks to more than {MAX_UNPACKED / 1e6:g} MB, which is the limit.")
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            return {
                sheet.title: _rows(sheet, archive.read(sheet._worksheet_path), reader)
                for sheet in book.worksheets
                if sheet.sheet_state == "visible"
            }
    except BadFile:
        raise
    except Exception as error:  # a damaged file can fail anywhere inside openpyxl
        cause = "This is not a readable xlsx workbook. Open it, and save it as .xlsx or CSV, with no password."
        raise refuse(path, "", cause) from error


def _rows(sheet: Any, xml: bytes, reader: Reader) -> list[tuple[int, list[str]]]:
    for name in _UNCOMPUTED.findall(xml):
        cause = "The formula has no saved value. Open the file in a spreadsheet program, and save it."
        reader.note(f"sheet '{sheet.title}', cell {name.decode()}", cause)
    sheet.reset_dimensions()  # some programs write wrong ones
    rows: dict[int, list[str]] = {}
    count = 0
    for number, cells in enumerate(sheet.iter_rows(), 1):
        count += len(cells)
        if count > MAX_VALUES * 5:
            raise refuse(reader.file, f"sheet '{sheet.title}'", TOO_MANY)
        if any(texts := [_shown(cell) for cell in cells]):
            rows[number] = texts
        for cell in (cell for cell in cells if cell.data_type == "e"):
            reader.note(f"sheet '{sheet.title}', cell {cell.coordinate}", f"It shows {cell.value}. Fix its formula.")
    for merged in _MERGED.findall(xml):
        _fill_down(rows, *range_boundaries(merged.decode()))
    return list(rows.items())


def _fill_down(rows: dict[int, list[str]], column: int, top: int, _: int, bottom: int) -> None:
    """A cell that is merged over several rows holds for each."""
    if column <= len(rows.get(top, ())):
        for number in range(top + 1, min(bottom, top + len(rows)) + 1):
            if number in rows:
                rows[number] += [""] * (column - len(rows[number]))
                rows[number][column - 1] = rows[top][column - 1]


def _shown(cell: Any) -> str:
    """Excel turns a typed `14:35` into a time, and keeps the zeros of `0123` or `1.10` only in the cell's format."""
    value = cell.value
    if value is None or isinstance(value, str):
        return re.sub(r"\r\n?", "\n", tidy(unescape(value or ""))).strip()
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")
    if isinstance(value, datetime.time):
        text = value.isoformat("seconds" if value.second else "minutes")
        return text if "hh" in cell.number_format.lower() else text.removeprefix("0")
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds" if value.second else "minutes").removesuffix(" 00:00")
    if isinstance(value, datetime.date):
        return value.isoformat()
    if match := re.fullmatch(r"(?:#,##)?(0+)(?:\.(0+))?(%?)", cell.number_format):
        whole, decimals, scale = len(match[1]), len(match[2] or ""), 100 if match[3] else 1
        text = f"{value * scale:0{whole + (decimals and decimals + 1)}.{decimals}f}"
        if abs(float(text) - value * scale) < 1e-9:  # a format that rounds must not change the value
            return text + match[3]
    return str(value) if isinstance(value, int) else f"{value:.15g}"
