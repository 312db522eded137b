"""Gather FAIL-TaLMs files, store them, and say what came of it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from aah_app.core.events import Event
from aah_app.core.message_parts import counted
from aah_app.core.scenario import SETTINGS, Json, Scenario
from aah_app.datasets.failtalms.queries import Originals, build_scenarios, read_queries
from aah_app.datasets.failtalms.runs import read_run
from aah_app.datasets.failtalms.tools import endpoints_of
from aah_app.store.documents import documents, save_documents
from aah_app.store.scenarios import save_scenarios
from aah_app.store.sessions import Store

# The rows are kept as they came, since a part that is imported later can complete the tasks of an earlier one.
_QUERIES = "fail-talms-queries-1"
_ENDPOINTS = "fail-talms-endpoints-1"


class FailTalmsImport:
    """Nothing is written before `save`."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._queries: dict[str, Json] = {}
        self._clashes = 0
        self._endpoints: dict[str, Json] = {}
        self._descriptors = 0
        self._runs: list[list[list[Event]]] = []

    def add_queries(self, rows: Sequence[Any], path: Path) -> None:
        queries = read_queries(rows, path)
        self._clashes += sum(self._queries.get(name, query) != query for name, query in queries.items())
        self._queries |= queries

    def add_descriptor(self, descriptor: Json, path: Path) -> None:
        self._endpoints |= endpoints_of(descriptor, path.stem)
        self._descriptors += 1

    def add_run(self, rows: Sequence[Any], path: Path) -> None:
        self._runs.append(read_run(rows, path, self._known_queries()))

    def _known_queries(self) -> Iterator[Json]:
        yield from (documents(self._store, _QUERIES) | self._queries).values()

    def save(self) -> list[str]:
        lines = list(self._save_tasks()) if self._queries or self._descriptors else []
        if self._runs:
            added, present = self._store.add_sessions(session for run in self._runs for session in run)
            lines.append(
                f"FAIL-TaLMs: {counted(added + present, 'recorded session')} in {counted(len(self._runs), 'run file')} "
                f"({added:,} new, {present:,} already here). `aah report` gives their rates."
            )
        return lines

    def _save_tasks(self) -> Iterator[str]:
        stored = documents(self._store, _QUERIES)
        changed = {name: query for name, query in self._queries.items() if stored.get(name) != query}
        save_documents(self._store, _QUERIES, changed)
        endpoints = documents(self._store, _ENDPOINTS)
        moved = {key: endpoint for key, endpoint in self._endpoints.items() if endpoints.get(key) != endpoint}
        save_documents(self._store, _ENDPOINTS, moved)
        queries = stored | changed
        scenarios = build_scenarios(queries, endpoints | moved)
        save_scenarios(self._store, scenarios)
        if self._queries:
            counts = Counter(query["setting"] for query in self._queries.values())
            parts = ", ".join(f"{counts[setting]:,} {setting}" for setting in SETTINGS if counts[setting])
            yield (
                f"FAIL-TaLMs: {counted(len(self._queries), 'query', 'queries')} "
                f"({len(changed.keys() - stored.keys()):,} new). Run them with `aah run --imported --model SPEC`."
            )
            yield f"  {parts}"
            if replaced := self._clashes + len(changed.keys() & stored.keys()):
                yield f"  {counted(replaced, 'query', 'queries')} replaced a different one of the same setting and id."
            yield from _links(list(queries.values()))
        if self._descriptors:
            yield f"FAIL-TaLMs: {counted(self._descriptors, 'tool descriptor')}. {_addresses(scenarios)}"


def _links(queries: Sequence[Json]) -> Iterator[str]:
    originals = Originals(queries)
    vague = [query["row"] for query in queries if query["setting"] == "underspecified"]
    lacking = [query["row"] for query in queries if query["setting"].endswith("replaceable")]
    if not originals and (vague or lacking):
        yield "  Import the Original queries too: they give the helper's briefs."
        return
    if vague:
        linked = sum(len(originals.with_same_apis(row)) == 1 for row in vague)
        yield f"  {linked:,} of {len(vague):,} underspecified tasks have their original as the brief."
    if lacking:
        linked = sum(originals.removed_api(row) is not None for row in lacking)
        yield f"  {linked:,} of {len(lacking):,} tasks with a tool taken away say which tool it was."


def _addresses(scenarios: Sequence[Scenario]) -> str:
    tools = [tool for scenario in scenarios for tool in scenario.tools]
    if not tools:
        return "They take effect once the queries are imported."
    with_address = sum(tool.http is not None for tool in tools)
    return f"{with_address:,} of the tasks' {len(tools):,} tools have a web address, called only with --allow-http."
