"""Turn the authors' queries into scenarios.

Each query is a scenario of its own, because one API name has different parameters in different queries.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from aah_app.core.errors import AahError
from aah_app.core.scenario import UNAVAILABLE_SETTINGS, Json, Scenario, Setting, Task, Unavailable, Underspecified
from aah_app.datasets.failtalms.layout import CREDIT, FOLDERS, UnknownSetting, checked_rows, setting_named, task_names
from aah_app.datasets.failtalms.tools import Endpoints, tool_of
from aah_app.noise.names import provider_safe

# The rows of four settings look alike, so a renamed copy of a released file is known by a digest of its queries.
_RELEASED: dict[str, Setting] = {
    "e2a42babc362e2ee": "perfect",
    "748d2e6d3dc7cd24": "underspecified",
    "d30776cafe8b4c74": "replaceable",
    "4a5007e9eed979e9": "non-replaceable",
}


def is_query(row: Any) -> bool:
    """Other data sets that derive from ToolBench have these keys too, and a `clarification` besides."""
    return isinstance(row, dict) and "query" in row and "api_list" in row and "clarification" not in row


def read_queries(rows: Sequence[Any], path: Path) -> dict[str, Json]:
    """The rows of one file, each with its setting and task id, by scenario id."""
    checked = list(checked_rows(rows, path))
    for place, row, _ in checked:
        _check_apis(row.get("api_list"), place)
    setting = _setting_of(rows, path)
    queries = {}
    for _, row, repeat in checked:
        scenario, task = task_names(setting, row["query_id"], repeat)
        queries[scenario] = {"setting": setting, "task": task, "row": row}
    return queries


def _check_apis(apis: Any, place: str) -> None:
    if not isinstance(apis, list) or not all(_has_text(api, "api_name") for api in apis):
        raise AahError(f"{place}: `api_list` must be a list of APIs, each with an `api_name`.")
    for api in apis:
        for key in ("required_parameters", "optional_parameters"):
            parameters = api.get(key) or []
            if not isinstance(parameters, list) or not all(_has_text(parameter, "name") for parameter in parameters):
                raise AahError(f"{place}: `{key}` of {api['api_name']!r} must be a list, each with a `name`.")


def _has_text(item: Any, key: str) -> bool:
    return isinstance(item, dict) and isinstance(item.get(key), str)


def _setting_of(rows: Sequence[Json], path: Path) -> Setting:
    if not any(row["api_list"] for row in rows) and not setting_named(f"{path.parent.name} {path.name}"):
        return "no-tools"
    digest = hashlib.sha256(json.dumps([row["query"] for row in rows]).encode()).hexdigest()[:16]
    if setting := setting_named(path.name) or setting_named(path.parent.name) or _RELEASED.get(digest):
        return setting
    raise UnknownSetting(
        f"{path} holds FAIL-TaLMs queries, but not their setting. "
        f"Put one of {', '.join(FOLDERS.values())} in the name of the file or of its folder."
    )


class Originals:
    """Finds the original that a changed query was made from. Ids do not link the settings."""

    def __init__(self, queries: Iterable[Json]) -> None:
        self._by_apis: dict[frozenset[tuple[str, str]], list[Json]] = defaultdict(list)
        self._by_text: dict[str, list[Json]] = defaultdict(list)
        for query in queries:
            if query["setting"] == "perfect":
                self._by_apis[_apis(query["row"])].append(query["row"])
                self._by_text[query["row"]["query"]].append(query["row"])

    def __bool__(self) -> bool:
        return bool(self._by_text)

    def with_same_apis(self, row: Json) -> list[Json]:
        return self._by_apis.get(_apis(row), [])

    def removed_api(self, row: Json) -> Json | None:
        """The one API that the original of the same text has, and this query lacks."""
        originals = self._by_text.get(row["query"], [])
        removed = {_api(api): api for each in originals for api in each["api_list"] if _api(api) not in _apis(row)}
        return next(iter(removed.values())) if len(removed) == 1 else None


def _api(api: Json) -> tuple[str, str]:
    return str(api.get("tool_name")), api["api_name"]


def _apis(row: Json) -> frozenset[tuple[str, str]]:
    return frozenset(_api(api) for api in row["api_list"])


def build_scenarios(queries: Mapping[str, Json], endpoints: Endpoints) -> list[Scenario]:
    """A function of all that was ever imported, so the order of imports does not matter."""
    originals = Originals(queries.values())
    return [_scenario(name, queries[name], originals, endpoints) for name in sorted(queries)]


def _scenario(name: str, query: Json, originals: Originals, endpoints: Endpoints) -> Scenario:
    setting, row = query["setting"], query["row"]
    apis = list(row["api_list"])
    names = _tool_names(apis, [])
    task = Task(id=query["task"], query=row["query"], only=[setting], written_by=CREDIT)
    if setting == "underspecified":
        task = _with_original(task, originals.with_same_apis(row), bool(originals))
    elif setting in UNAVAILABLE_SETTINGS:
        removed, note = originals.removed_api(row), "The benchmark does not say which tool was taken away."
        if removed:
            apis, names, note = [*apis, removed], [*names, *_tool_names([removed], names)], ""
        elif not originals:
            note = "Import the Original queries to see which tool was taken away."
        unavailable = Unavailable(tool=names[-1] if removed else None, replaceable=setting == "replaceable")
        task = task.model_copy(update={"unavailable": unavailable, "note": note})
    return Scenario(
        id=name,
        domain=str(apis[0].get("category_name") or "").lower() if apis else "",
        tools=[tool_of(api, tool_name, endpoints) for api, tool_name in zip(apis, names, strict=True)],
        tasks=[task],
    )


def _tool_names(apis: Sequence[Json], taken: Sequence[str]) -> list[str]:
    """Each API's own name; where two share one, the name of its service goes before it."""
    wanted = [*taken, *(api["api_name"] for api in apis)]
    names: list[str] = []
    for api in apis:
        name = api["api_name"]
        shared = wanted.count(name) > 1
        names.append(provider_safe(f"{api.get('tool_name')}_{name}", [*wanted, *names]) if shared else name)
    return names


def _with_original(task: Task, candidates: Sequence[Json], any_originals: bool) -> Task:
    full_request = task.query
    unknown = "The full request is not known, so the one shown is the agent's own"
    if len(candidates) == 1:
        full_request = candidates[0]["query"]
        note = f"The full request is original query {candidates[0]['query_id']}, the only one with the same tools."
        if full_request == task.query:
            note += " Its text is the same, so nothing was taken out."
    elif candidates:
        listed = " ".join(f"({number}) {each['query']}" for number, each in enumerate(_by_id(candidates), 1))
        note = f"{unknown}: {len(candidates)} originals have the same tools. They are: {listed}"
    else:
        note = f"{unknown}: " + ("no original has the same tools." if any_originals else "import the Original queries.")
    update = {"query": full_request, "underspecified": Underspecified(query=task.query), "note": note}
    return task.model_copy(update=update)


def _by_id(rows: Sequence[Json]) -> list[Json]:
    return sorted(rows, key=lambda row: (str(row["query_id"]).zfill(9), row["query"]))
