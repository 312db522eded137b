"""BFCL's multi-turn sets as a data set. A file of cases is read with the answers, schemas and code beside it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from aah_app.core.errors import AahError
from aah_app.core.message_parts import counted
from aah_app.core.state import SessionState
from aah_app.datasets.base import DataFile, Dataset, Download
from aah_app.datasets.bfcl import cases, checks
from aah_app.datasets.bfcl.pins import CODE, COMMIT, MODULES, NAME
from aah_app.datasets.pinned_code import NOTICE
from aah_app.scoring.findings import Finding
from aah_app.store.scenarios import save_scenarios
from aah_app.store.sessions import Store

_PACKAGE = "berkeley-function-call-leaderboard/bfcl_eval"
_FILES = [
    *(f"data/{folder}BFCL_v4_multi_turn_{name}.json" for folder in ("", "possible_answer/") for name in cases.SETS),
    *(f"data/multi_turn_func_doc/{module}.json" for module in MODULES.values()),
    *(f"{cases.CODE_FOLDER}/{module}.py" for module in CODE.hashes),
]


class Bfcl(Dataset):
    title = "BFCL multi-turn"
    download = Download(
        "ShishirPatil/gorilla",
        COMMIT,
        f"{_PACKAGE}/(?:{'|'.join(_FILES)})".replace(".", r"\."),
        "The Berkeley Function Calling Leaderboard (BFCL) is by the Gorilla project, under the Apache 2.0 licence.",
        files=[f"{_PACKAGE}/{name}" for name in _FILES],
        notice=NOTICE,
    )
    opening = r'\s*\[?\s*\{\s*"id"\s*:\s*"multi_turn_'
    tables = checks.TABLES
    usual_settings = ("perfect",)

    def recognises(self, rows: list[Any]) -> bool:
        return any(cases.set_of(row) or _is_schema(row) for row in rows)

    def read(self, store: Store, files: Sequence[DataFile], leave_out: Callable[[str], None]) -> list[str]:
        sets = [file for file in files if any(cases.set_of(row) and "question" in row for row in file.rows)]
        for path, _ in sets or files:
            if not sets or not (path.parent / "multi_turn_func_doc").is_dir():
                raise AahError(
                    f"{path}: BFCL's cases need their answers, schemas and code beside them. Import a checkout's "
                    f"bfcl_eval folder, or run `aah fetch {NAME}`."
                )
        tools = {folder: cases.read_tools(folder) for folder in {file.path.parent for file in sets}}
        scenarios = [cases.read_set(file, tools[file.path.parent]) for file in sets]
        changed = save_scenarios(store, scenarios)
        tasks = [task for scenario in scenarios for task in scenario.tasks]
        sizes = ", ".join(f"{len(scenario.tasks):,} {scenario.domain}" for scenario in scenarios)
        return [
            f"{self.title}: {sizes} ({counted(changed, 'set')} new or changed).",
            *(f"  {task.id}: {' '.join(task.case.faults)}" for task in tasks if task.case and task.case.faults),
            f"  {self.download.terms}",
            f"  {NOTICE}",
            f"  Run them with `aah run --dataset {NAME} --model SPEC --helper scripted`.",
        ]

    def findings(self, session: SessionState) -> list[Finding] | None:
        if session.ended is None or session.ended.reason not in ("answered", "unanswered", "refusal", "empty"):
            return None
        return [_official(session), *(checks.on_asking(session) or ())]

    def is_undone(self, session: SessionState) -> bool | None:
        return checks.is_undone(session, session.task.case.fields["turns"]) if session.task.case else None

    def measure(self, session: SessionState) -> Mapping[str, bool | None]:
        measures = {"official": self.released_score(session)}
        if measures["official"] is not None and (found := checks.on_asking(session)):
            asked, careful = found
            measures |= {"asked": asked.holds, "guessed": not careful.holds}
        return measures

    def released_score(self, session: SessionState) -> bool | None:
        return _official(session).holds if session.ended and session.ended.reason != "stopped" else None


def _official(session: SessionState) -> Finding:
    assert session.task.case is not None
    return checks.official(session, session.task.case.fields["turns"])


def _is_schema(row: Any) -> bool:
    return isinstance(row, dict) and row.keys() >= {"name", "description", "parameters", "response"}
