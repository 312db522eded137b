"""Read JSON Lines with located errors, and write files whole or not at all."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from aah_app.core.errors import AahError
from aah_app.core.scenario import Json
from aah_app.files import replacing
from aah_app.reading.json_values import NotJson, json_values
from aah_app.reading.problems import BadFile, Problem, refuse
from aah_app.reading.text import MAX_DATA_BYTES, read_text

Row = TypeVar("Row", bound=BaseModel)


def read_rows(path: Path, kind: type[Row], check: Callable[[Row], Iterable[str]] = lambda _: ()) -> list[Row]:
    """All the rows, or an error that lists every bad line."""
    rows: list[Row] = []
    problems: list[Problem] = []
    for number, value in json_values(read_text(path, MAX_DATA_BYTES)):
        causes = ["This is not JSON. Each line must be one whole JSON object."]
        try:
            if not isinstance(value, NotJson):
                rows.append(kind.model_validate(value))
                causes = list(check(rows[-1]))
        except ValidationError as error:
            causes = [f"{'.'.join(map(str, one['loc'])) or 'the row'}: {one['msg']}." for one in error.errors()]
        except (ValueError, RecursionError):
            pass  # in JSON that the row holds as text
        problems += [Problem(path, f"line {number}", cause) for cause in causes]
    if problems:
        raise BadFile(problems)
    if not rows:
        raise refuse(path, "", "The file has no rows.")
    return rows


def require_writable(path: Path, inputs: Iterable[Path | None] = ()) -> None:
    """For use before slow work, too."""
    if path.exists() and not path.is_file():
        raise AahError(f"{path} is not a regular file; name a file to write.")
    if path.exists() and any(given and given.exists() and given.samefile(path) for given in inputs):
        raise AahError(f"{path} is an input of this command too; name another file to write.")
    path.parent.mkdir(parents=True, exist_ok=True)


def write_rows(path: Path, rows: Iterable[Json]) -> None:
    require_writable(path)
    with replacing(path) as draft, draft.open("wb") as file:
        file.writelines(f"{json.dumps(row)}\n".encode() for row in rows)


def append_row(path: Path, row: Json) -> None:
    with path.open("ab") as file:
        file.write(f"{json.dumps(row)}\n".encode())


def read_log(path: Path, kind: type[Row]) -> list[Row]:
    """The rows so far of a file that grows by `append_row`, which is left ready for the next."""
    require_writable(path)
    data = path.read_bytes() if path.exists() else b""
    rows = read_rows(path, kind) if data.strip() else []
    if data and not data.endswith(b"\n"):
        path.write_bytes(data + b"\n")
    return rows
