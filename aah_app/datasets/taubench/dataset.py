"""tau-bench as a data set. A checkout is known by its database, and a file of recorded runs by its rows."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from aah_app.core.errors import AahError
from aah_app.core.message_parts import counted
from aah_app.core.scenario import Scenario
from aah_app.core.state import SessionState
from aah_app.datasets.base import DataFile, Dataset, Download
from aah_app.datasets.pinned_code import NOTICE
from aah_app.datasets.taubench import domains, reward, runs
from aah_app.datasets.taubench.pins import COMMIT, NAME
from aah_app.datasets.worlds import after, lacks_a_change
from aah_app.scoring.findings import Finding
from aah_app.store.scenarios import save_scenarios
from aah_app.store.sessions import Store

_RECORDS = {
    "flights": {"flight_number", "dates"},
    "reservations": {"reservation_id", "passengers"},
    "orders": {"order_id", "fulfillments"},
    "products": {"product_id", "variants"},
    "users": {"address", "payment_methods"},
}


class TauBench(Dataset):
    title = "tau-bench"
    download = Download(
        "sierra-research/tau-bench",
        COMMIT,
        r"historical_trajectories/[^/]+\.json"
        r"|tau_bench/envs/(?:airline|retail)/(?:wiki\.md|tasks_test\.py|data/\w+\.json|tools/[a-z]\w+\.py)",
        "tau-bench is by Yao et al. (arXiv 2406.12045) at Sierra, under the MIT licence.",
        notice=NOTICE,
    )
    opening = r'\s*\[?\s*\{\s*"task_id"\s*:\s*\d+\s*,\s*"reward"\s*:'
    tables = reward.TABLES
    usual_settings = ("perfect",)

    def recognises(self, rows: list[Any]) -> bool:
        return any(map(runs.is_run, rows)) or _is_table(rows)

    def read(self, store: Store, files: Sequence[DataFile], leave_out: Callable[[str], None]) -> list[str]:
        folders = dict.fromkeys(path.parent.parent for path, rows in files if _is_table(rows))
        scenarios = [domains.read_domain(folder, _domain_at(folder)) for folder in folders]
        lines = [line for scenario in scenarios for line in _account(scenario, save_scenarios(store, [scenario]))]
        if scenarios:
            lines += [f"  {self.download.terms}", f"  {NOTICE}"]
            lines.append(f"  Run them with `aah run --dataset {NAME} --model SPEC --helper USER_MODEL`.")
        return [*lines, *(line for file in files if not _is_table(file.rows) for line in runs.import_runs(store, file))]

    def findings(self, session: SessionState) -> list[Finding] | None:
        return reward.findings(session, session.task.case.fields) if session.task.case else None

    def is_undone(self, session: SessionState) -> bool | None:
        changes = session.task.case.fields["changes"] if session.task.case else []
        return lacks_a_change(session.tool_state, after(session.started.state, changes), changes)

    def measure(self, session: SessionState) -> Mapping[str, bool]:
        return {"needs_doing": session.task.case.fields["needs_doing"]} if session.task.case else {}

    def released_score(self, session: SessionState) -> bool | None:
        stored = session.started.source.get("reward")
        return None if stored is None or session.forked else runs.is_pass(stored)


def _is_table(rows: list[Any]) -> bool:
    record = next(iter(rows[0].values()), None) if len(rows) == 1 and isinstance(rows[0], dict) else None
    return isinstance(record, dict) and any(keys <= record.keys() for keys in _RECORDS.values())


def _domain_at(folder: Path) -> str:
    for domain, (table, *_) in domains.TABLES.items():
        if (folder / "data" / f"{table}.json").is_file():
            return domain
    raise AahError(f"{folder} is not a domain of tau-bench. Import the whole checkout, or run `aah fetch {NAME}`.")


def _account(scenario: Scenario, changed: int) -> Iterator[str]:
    cases = [task.case for task in scenario.tasks if task.case]
    yield (
        f"tau-bench, {scenario.domain}: {counted(len(cases), 'task')} and {counted(len(scenario.tools), 'tool')} "
        f"({'new or changed' if changed else 'unchanged'}). "
        f"Doing nothing passes {sum(not case.fields['needs_doing'] for case in cases):,}."
    )
    if refused := sum(len(case.faults) for case in cases):
        yield f"  Its tools refuse {counted(refused, 'gold action')}, which change nothing, as in the authors' reward."
