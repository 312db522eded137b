"""Build a report from the table of summaries. No session is folded for it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import pandas as pd

from aah_app.analysis import by_setting, comparisons, faults, judge_errors, metrics, overview, rates, twins
from aah_app.analysis.dataset_tables import dataset_rows, datasets_in, tables_of
from aah_app.analysis.discernment import discernment_fields
from aah_app.analysis.dollars import Dollars
from aah_app.analysis.group_sums import REPEAT_KEYS, union
from aah_app.analysis.pairing import NOISE_KEYS, Pairing
from aah_app.analysis.report.display import full_agent_label
from aah_app.analysis.report.layouts import LAYOUTS
from aah_app.analysis.report.notes import about_verdicts
from aah_app.analysis.report.query import OUTDATED, SET_ASIDE, Query, require
from aah_app.analysis.scores import measured_scores
from aah_app.analysis.tables import DEFAULT_GROUPS, FLAGS, OF_AGENT, Column, Row, Table
from aah_app.core.collector import collector_paused
from aah_app.core.config import OWN_ORIGINS
from aah_app.core.message_parts import counted, first_few, printable
from aah_app.scoring.causes import CAUSES
from aah_app.seams import DATASETS
from aah_app.store import search
from aah_app.store.database import Database, storable
from aah_app.store.samples import samples
from aah_app.store.sessions import Store

_MOST_AGENTS = 6
"""Unasked, more agents are not compared pair by pair, since the pairs grow faster than the agents."""
_VARIANTS = ("weights", "code", "prompts", "asking", "dataset", "fault")
_CASE = ("task", "model", "setting", "noise", "helper")
_NULLABLE = ("study", "noise_target", "dataset")
_COMPUTED = {"help": "helper != 'none'", "people_passed": "iif(grader = 'human', passed, NULL)"}
_COMPUTED |= {key: f"coalesce({key}, '')" for key in (*_NULLABLE, "twin_of")}


class Report:
    """Reads the sessions once, and works out each table when it is first wanted."""

    @collector_paused()
    def __init__(self, store: Store, query: Query) -> None:
        self.outdated = _outdated(store, replace(query, latest_only=False))
        """For each case, how many sessions of its earlier versions were left out."""
        query = replace(query, latest_only=bool(self.outdated))
        summaries, self._released_notes = _load(store, query), list[str]()
        if "protocol" not in (*query.by, *query.pool) and _repeats_differ_in_protocol(summaries):
            query = replace(query, by=[*query.by, "protocol"])
        self.query = query

        def apply_released_rules(figures: pd.DataFrame) -> None:
            for dataset in DATASETS.values() if query.rules == "released" else ():
                self._released_notes += dataset().apply_released_rules(store, summaries, figures)

        self.measured = metrics.measure(summaries, query.rules, apply_released_rules)
        self._tables: dict[str, Table] = {}
        self._judged = _judged(store, query)
        self._samples = samples(store) if len(self._judged) else []
        self.left_out = _left_out(store, query)
        """How many sessions of each origin were set aside."""
        self.unmatched = search.unmatched(store, query.filters)

    @property
    def size(self) -> int:
        return len(self.measured.sessions)

    def not_run_again(self) -> list[tuple[str, ...]]:
        """The cases that have only outdated sessions. Each begins with its task."""
        current = self.measured.sessions[list(_CASE)].itertuples(index=False, name=None) if self.outdated else ()
        return sorted(set(self.outdated).difference(current))

    @cached_property
    def alike(self) -> list[str]:
        """The dimensions that are worth naming only where sessions differ in them, and in which these do not."""
        sessions = self.measured.sessions
        alike = [key for key in _VARIANTS if key not in self.query.by and sessions[key].nunique() < 2]
        named = "model" in self.query.by and "code" in self.query.keys and "code" not in self.query.by
        if named and sessions.groupby("model", observed=True)["code"].nunique().max() == 1:
            alike.append("code")
        return alike

    @collector_paused()
    def table(self, name: str) -> Table:
        if name not in self._tables and name not in LAYOUTS:
            self._tables[name] = self._dataset_table(name)
        if name not in self._tables:
            keys, rows = self._rows(name)
            title, meaning, columns = LAYOUTS[name]
            if any(column.name == "tasks_needed" for column in columns):
                meaning += (
                    f" The tasks needed give an 80% chance to show a true {self.query.detect:g}-point difference."
                )
            if name == "cost":
                meaning = f"{meaning} {self._dollars.remark}".strip()
            has_gain = name == "overview" and any(row["help_gain"] is not None for row in rows)
            if has_gain:
                meaning = f"The gain is in points, on the same tasks without help. {meaning}"
            if name == "overview" and overview.ran_unlike_cases(self.measured, keys):
                comparable = "only the gain is" if has_gain else "not all are"
                meaning += f" The rows ran different tasks, settings or noise, so {comparable} like for like."
            elif name == "overview":  # it would repeat the row without help
                columns = [column for column in columns if column.name != "without_help"]
            self._tables[name] = Table(name, title, meaning, keys, columns or self._scores[1], rows)
        return self._tables[name]

    def _dataset_table(self, name: str) -> Table:
        known = tables_of(list(DATASETS))
        require("table", [name], [*LAYOUTS, *known])
        dataset, table = known[name]
        keys, rows = dataset_rows(self.measured, self.query.keys, dataset, table)
        return Table(name, table.title, table.meaning, keys, table.columns, self._finished(rows))

    @property
    def usual_tables(self) -> list[str]:
        """`settings` repeats the rates."""
        wanted = {"settings": False, "agents": self._agents > 1, "twins": bool(self.table("twins").rows)}
        wanted["judge"] = bool(len(self._judged))
        wanted["behaviours"] = bool((self.measured.sessions["behaviour"] != "").any())
        wanted["faults"] = bool((self.measured.sessions["met_fault"] != "").any())
        names = [name for name in LAYOUTS if wanted.get(name, True)]
        return [names[0], *tables_of(datasets_in(self.measured)), *names[1:]]

    def tables(self, names: Sequence[str] = ()) -> list[Table]:
        return list(map(self.table, names)) or list(map(self._usual_table, self.usual_tables))

    def _usual_table(self, name: str) -> Table:
        if name != "agents" or self._agents <= _MOST_AGENTS:
            return self.table(name)
        title, meaning, columns = LAYOUTS[name]
        meaning += " Each is set against the first that shares a task with it. Choose fewer models to see other pairs."
        keys, rows = self._agent_rows(every_pair=False)
        return Table(name, title, meaning, keys, columns, rows)

    def regrouped(self, keys: Sequence[str], figures: Sequence[str]) -> list[Row]:
        return self._finished(rates.rate_rows(self.measured, keys, figures))

    def causes(self, keys: Sequence[str]) -> list[Row]:
        rows = rates.rate_rows(metrics.measured_causes(self.measured), keys, list(CAUSES))
        return self._finished([row | {"failed": row["guessed_n"]} for row in rows])

    def _rows(self, name: str) -> tuple[list[str], list[Row]]:
        keys = self.query.keys
        across_settings = [key for key in keys if key != "setting"]
        if name in ("asking", "targeting"):  # the setting is what tells a needed question from another
            figures = [column.name for column in LAYOUTS[name].columns if column.name in self.measured.values]
            return across_settings, self.regrouped(across_settings, figures)
        if name == "settings":
            rows = rates.rate_rows(self.measured, [*across_settings, "setting"], list(by_setting.FIGURES))
            return across_settings, self._finished(by_setting.side_by_side(rows, across_settings))
        if name == "scores":
            measured, columns = self._scores
            means = [column.name for column in columns if column.kind == "mean"]
            return keys, self._finished(rates.rate_rows(measured, keys, list(measured.values.columns), means))
        if name == "twins":
            keys = [key for key in keys if key not in twins.OF_ONE_TASK]
            return keys, self._finished(twins.twin_rows(self.measured, keys))
        if name == "judge":
            return keys, self._finished(judge_errors.judge_rows(self._judged, keys, self._samples))
        if name == "faults":
            keys = faults.keys_for(keys)
            return keys, self._finished(faults.fault_rows(self.measured, keys))
        if name == "causes":
            return keys, self.causes(keys)
        if name == "agents":
            return self._agent_rows(every_pair=True)
        if name == "overview":
            if set(DEFAULT_GROUPS) <= set(self.query.by):
                keys = [key for key in across_settings if key != "noise"]
            return keys, self._finished(overview.overview_rows(self.measured, keys, self._pairing, self._dollars))
        if name == "repeats":
            return keys, self._finished(rates.pass_power_rows(self.measured, keys))
        if name == "spread":
            keys = [key for key in keys if key not in NOISE_KEYS]
        compare = {
            "help": comparisons.help_rows,
            "noise": comparisons.noise_rows,
            "behaviours": comparisons.behaviour_rows,
            "crossed": comparisons.crossed_rows,
            "spread": comparisons.spread_rows,
        }.get(name)
        return keys, self._finished(compare(self._pairing, keys)) if compare else self._rates

    def _agent_rows(self, every_pair: bool) -> tuple[list[str], list[Row]]:
        keys = union(self._agent_keys, self.query.keys)
        rows = comparisons.agent_rows(self._pairing, keys, every_pair)
        return keys, self._finished([row | {"against": self._against(row)} for row in rows])

    @cached_property
    def _agents(self) -> int:
        return len(self.measured.sessions[self._agent_keys].drop_duplicates())

    @cached_property
    def _rates(self) -> list[Row]:
        keys = self.query.keys
        parts = zip(
            rates.rate_rows(self.measured, keys, list(self.measured.values.columns)),
            discernment_fields(self.measured, keys),
            self._dollars.fields(keys),
            strict=True,
        )
        return self._finished([dict.fromkeys(DEFAULT_GROUPS) | row | aware | spent for row, aware, spent in parts])

    @cached_property
    def _dollars(self) -> Dollars:
        return Dollars(self.measured)

    @cached_property
    def _scores(self) -> tuple[metrics.Measured, list[Column]]:
        return measured_scores(self.measured)

    @property
    def _agent_keys(self) -> list[str]:
        return ["model", *(key for key in self.query.keys if key in OF_AGENT)]

    def _against(self, row: Row) -> str:
        other = {key: row[f"against_{key}"] for key in self._agent_keys if key not in self.alike}
        return full_agent_label(other, self.alike)

    @cached_property
    def _pairing(self) -> Pairing:
        return Pairing(self.measured, self.query.keys, self.query.detect / 100)

    def _finished(self, rows: list[Row]) -> list[Row]:
        nulls = [key for key in _NULLABLE if rows and key in rows[0]]
        return [row | {key: row[key] or None for key in nulls} | {"rules": self.query.rules} for row in rows]

    def notes(self) -> list[str]:
        """What a reader must know before quoting a number."""
        sessions, query, notes = self.measured.sessions, self.query, []
        if query.filters:
            notes.append(f"Only sessions with {', '.join(f'{key}={value}' for key, value in query.narrowing)}.")
        notes += self.unmatched
        if self.left_out:
            notes.append(f"Left out: {_counted(self.left_out)}.")
        if self.outdated:
            notes.append(
                f"Left out: {counted(sum(self.outdated.values()), 'session')} from before an edit of "
                f"{first_few(sorted({case[0] for case in self.outdated}))}. Group by task_version, or include "
                "outdated, to see them."
            )
        origins = sessions["origin"].value_counts()
        if included := {origin: int(origins[origin]) for origin in SET_ASIDE if origins.get(origin)}:
            notes.append(f"Included on request: {_counted(included)}.")
        if query.pool:
            notes.append(f"Pooled on request: {', '.join(query.pool)}.")
        for name in filter(origins.get, DATASETS):
            notes.append(f"{origins[name]:,} sessions are the runs that the {DATASETS[name].title} authors released.")
        notes += [*self._released_notes, *about_verdicts(self.measured)]
        if query.rules == "released" and (regraded := int(sessions["regrade_ignored"].sum())):
            notes.append(
                "These rules keep the grade in the authors' file, and ignore the later grade of "
                f"{counted(regraded, 'session')}. The paper's rules count it."
            )
        if tool_only := int(((sessions["asking"] == "tool") & sessions["origin"].isin(OWN_ORIGINS)).sum()):
            notes.append(
                f"In {counted(tool_only, 'session')} only a call of the ask tool counted as a question, and one in "
                "plain text was a final answer."
            )
        if (sessions["agent"] == "scripted").any():
            notes.append("An agent that is marked as scripted is a script, and not a model.")
        if played := int(sessions["played"].sum()):
            notes.append(f"In {played:,} sessions a model or a person made up tool results ('played').")
        if mixed := [] if "protocol" in (*query.by, *query.pool) else self._mixed_protocols():
            notes.append(
                f"Sessions of {', '.join(mixed)} differ in step limit, awareness question or sampling. "
                "Group by protocol to keep them apart."
            )
        for key, what in (("task_version", "These tasks"), ("tools_version", "The tools of these tasks")):
            if edited := [] if key in query.by else self._edited_tasks(key):
                notes.append(
                    f"{what} changed between sessions, and their versions are pooled: {first_few(edited)}. "
                    f"Group or filter by {key} to keep them apart."
                )
        return [printable(note) for note in notes]

    def _edited_tasks(self, key: str) -> list[str]:
        within = ["task"] if key == "task_version" else ["task", "task_version"]
        sessions = self.measured.sessions[[*within, key]]
        versions = sessions[sessions[key] != ""].groupby(within, observed=True)[key].nunique()
        return sorted(set(versions[versions > 1].index.get_level_values("task")))

    def _mixed_protocols(self) -> list[str]:
        sessions = self.measured.sessions
        apart = [key for key in _VARIANTS if key in self.query.keys]
        groups = sessions.groupby(["model", *apart, sessions["setting"] == "no-tools"], observed=True)
        counts = groups["protocol"].nunique()
        return sorted(set(counts[counts > 1].index.get_level_values(0)))


def _counted(origins: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {origin}" for origin, count in origins.items()) + (
        " session" if list(origins.values()) == [1] else " sessions"
    )


def _load(store: Database, query: Query) -> pd.DataFrame:
    dimensions = union(query.keys, REPEAT_KEYS, ["origin", "played", "protocol", "task_version", "regrade_ignored"])
    dimensions = union(dimensions, ["domain", "dataset", "tools_version"])
    dimensions += ["id"] * (query.rules == "released")
    names = union(dimensions, metrics.DETAIL_COLUMNS, metrics.TEXT_COLUMNS, metrics.NUMBER_COLUMNS)
    condition, parameters = search.where(query.selection)
    sql = f"SELECT {', '.join(_COMPUTED.get(name, name) for name in names)} FROM sessions WHERE {condition}"
    kinds = {name: "bool" if name in (*FLAGS, "regrade_ignored") else "category" for name in names}
    return read_frame(store, sql, parameters, names).astype(kinds | dict.fromkeys(metrics.NUMBER_COLUMNS, "float64"))


def _judged(store: Database, query: Query) -> pd.DataFrame:
    """The sessions that a judge graded, if people graded any of them too."""
    condition, parameters = search.where([*query.selection, ("not_judge_passed", "null")])
    names = [*query.keys, "id", "judge_passed", "people_passed"]
    by_people = f"EXISTS (SELECT 1 FROM sessions WHERE {condition} AND grader = 'human' AND passed IS NOT NULL)"
    [found] = store.query(f"SELECT {by_people} AS any_graded", parameters)
    sql = f"SELECT {', '.join(_COMPUTED.get(name, name) for name in names)} FROM sessions WHERE {condition} LIMIT ?"
    return read_frame(store, sql, [*parameters, -1 if found["any_graded"] else 0], names)


def read_frame(store: Database, sql: str, parameters: Sequence[object], names: Sequence[str]) -> pd.DataFrame:
    with store.explained():
        rows = store.db.conn.execute(sql, [storable(parameter) for parameter in parameters]).fetchall()
    return pd.DataFrame(rows, columns=list(names), dtype=object)


def _outdated(store: Database, query: Query) -> dict[tuple[str, ...], int]:
    if query.wants_every_version:
        return {}
    condition, parameters = search.where([*query.selection, (OUTDATED, "1")])
    case = ", ".join(_CASE)
    rows = store.query(f"SELECT {case}, count(*) AS n FROM sessions WHERE {condition} GROUP BY {case}", parameters)
    return {tuple(row[key] for key in _CASE): row["n"] for row in rows}


def _repeats_differ_in_protocol(summaries: pd.DataFrame) -> bool:
    """A task may have a step limit of its own, so only two sessions of one case show that the runs differed."""
    if summaries["protocol"].nunique() < 2:
        return False
    return bool((summaries.groupby(list(REPEAT_KEYS), observed=True)["protocol"].nunique() > 1).any())


def _left_out(store: Database, query: Query) -> dict[str, int]:
    counts = {}
    for origin in query.set_aside:
        condition, parameters = search.where([*query.filters, ("origin", origin)])
        [row] = store.query(f"SELECT count(*) AS sessions FROM sessions WHERE {condition}", parameters)
        if row["sessions"]:
            counts[origin] = row["sessions"]
    return counts
