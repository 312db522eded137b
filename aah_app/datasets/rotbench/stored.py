"""Imported cases, which commands name as `all`, `first-turn` or `first-turn/slight`."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from aah_app.core.errors import AahError
from aah_app.core.message_parts import counted
from aah_app.datasets.rotbench.cases import CaseFile, file_order, parse_cases, with_true_names
from aah_app.store.documents import documents, save_documents
from aah_app.store.sessions import Store

_CASES = "rotbench-cases-1"


def save_cases(store: Store, files: Sequence[CaseFile]) -> list[str]:
    if not files:
        return []
    stored = documents(store, _CASES)
    changed, notes = {}, []
    for file in files:
        rows = [case.row for case in file.cases]
        if stored.get(file.name, rows) != rows:
            notes.append(f"  {file.label} replaced the different cases that were stored as {file.name}.")
        if stored.get(file.name) != rows:
            stored[file.name] = changed[file.name] = rows
    save_documents(store, _CASES, changed)
    ordered = sorted(files, key=file_order)
    total = sum(len(file.cases) for file in files)
    return [
        f"RoTBench: {counted(total, 'case')} in {counted(len(files), 'file')} ({len(changed)} new). "
        f"Run them with `aah rotbench run {ordered[0].name} --model SPEC`.",
        "  " + ", ".join(f"{file.name} {len(file.cases)}" for file in ordered),
        *notes,
    ]


def imported_cases(name: str, db: Path | None) -> list[CaseFile]:
    with closing(Store(db, create=False)) as store:
        stored = documents(store, _CASES)

    def parsed(key: str) -> CaseFile:
        return parse_cases(stored[key], key, key.partition("/")[2])

    keys = [key for key in stored if name in ("all", key, key.partition("/")[0])]
    if not keys:
        remedy = f"Imported: all, {', '.join(stored)}." if stored else "`aah fetch rotbench` downloads the cases."
        raise AahError(f"{name} is not a file, a folder or the name of imported cases. {remedy}")
    clean = [case for key in stored if key.endswith("/clean") for case in parsed(key).cases]
    return sorted((with_true_names(parsed(key), clean) for key in keys), key=file_order)
