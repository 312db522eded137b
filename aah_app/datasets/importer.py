"""Tell the papers' files apart by their content, and put them in the database."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple

from aah_app.core.errors import AahError
from aah_app.core.message_parts import counted, first_few
from aah_app.datasets.failtalms import queries, runs
from aah_app.datasets.failtalms.importer import FailTalmsImport
from aah_app.datasets.failtalms.layout import UnknownSetting
from aah_app.datasets.files import json_files, read_rows
from aah_app.datasets.rotbench import cases
from aah_app.datasets.rotbench.stored import save_cases
from aah_app.reading.text import MAX_DATA_BYTES, read_text
from aah_app.store.sessions import Store

Kind = Literal["queries", "run", "descriptor", "cases", "predictions", "damaged", "other"]

# How a paper's file begins, for one that is too damaged to parse.
_OPENING = re.compile(
    r'\s*\[\s*\{.*?"(?:query_id|api_list|conversations)"\s*:|\s*\{\s*"(?:tool_name|query_id)"\s*:', re.DOTALL
)


class Found(NamedTuple):
    path: Path
    kind: Kind
    rows: list[Any]
    problem: str = ""


def import_files(store: Store, path: Path) -> list[str]:
    failtalms, case_files, left_out = FailTalmsImport(store), [], []
    # Runs come last, because the queries can settle a run's setting.
    for found in sorted(find(path), key=lambda found: found.kind == "run"):
        try:
            match found.kind:
                case "queries":
                    failtalms.add_queries(found.rows, found.path)
                case "descriptor":
                    failtalms.add_descriptor(found.rows[0], found.path)
                case "run":
                    failtalms.add_run(found.rows, found.path)
                case "cases":
                    case_files.append(cases.parse_cases(found.rows, str(found.path), found.path.stem))
                case "damaged":
                    raise AahError(found.problem)
                case _:
                    left_out.append(found)
        except UnknownSetting as error:
            if not path.is_dir():
                raise
            left_out.append(found._replace(problem=str(error)))
    with store.transaction():
        lines = [*failtalms.save(), *save_cases(store, case_files)]
    if not lines:
        problem = next((found.problem for found in left_out if found.problem), None)
        raise AahError(problem or f"{path} holds nothing of FAIL-TaLMs or RoTBench.")
    return [*lines, *_account_for(left_out)]


def find(path: Path) -> Iterator[Found]:
    # A run's folder names its model, so `answers.json` or `../x` will not do; a link keeps the name that it has.
    start = path.resolve() if ".." in path.parts else path.absolute()
    for file in json_files(start):
        if not _opens_like_json(file):
            yield Found(file, "other", [])
            continue
        try:
            rows = read_rows(file)
        except AahError as error:
            yield Found(file, "damaged", [], str(error)) if _opens_like_a_paper(file) else Found(file, "other", [])
            continue
        kind = _kind(rows)
        problem = f"{file} holds RoTBench predictions. Score them with `aah rotbench score CASES PREDICTIONS`."
        yield Found(file, kind, [] if kind == "other" else rows, problem if kind == "predictions" else "")


def _kind(rows: list[Any]) -> Kind:
    if any(queries.is_query(row) for row in rows):
        return "queries"
    if any(runs.is_answer(row) for row in rows):
        return "run"
    if any(cases.is_case(row) for row in rows):
        return "cases"
    first = rows[0] if rows and isinstance(rows[0], dict) else {}
    if len(rows) == 1 and "tool_name" in first and isinstance(first.get("api_list"), list):
        return "descriptor"
    return "predictions" if isinstance(first.get("conversations"), list) else "other"


def _opens_like_json(path: Path) -> bool:
    """Spares reading a large file of another kind."""
    try:
        with path.open("rb") as file:
            return file.read(1024).lstrip(b"\xef\xbb\xbf\xfe\xff\0 \t\r\n")[:1] in (b"[", b"{", b"")
    except OSError as error:
        raise AahError(f"{path}: {error.strerror}") from None


def _opens_like_a_paper(path: Path) -> bool:
    try:
        return bool(_OPENING.match(read_text(path, MAX_DATA_BYTES)[:4000]))
    except AahError:
        return False


def _account_for(left_out: list[Found]) -> list[str]:
    lines = [f"Left out: {found.problem}" for found in left_out if found.problem and found.kind != "predictions"]
    for kind, what in (("predictions", "of RoTBench predictions or dialogues"), ("other", "in neither paper's format")):
        if names := [found.path.name for found in left_out if found.kind == kind]:
            lines.append(f"Left out: {counted(len(names), 'file')} {what} ({first_few(names)}).")
    return lines
