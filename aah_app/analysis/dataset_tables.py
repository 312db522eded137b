"""The tables in which a data set's own measures are reported."""

import json
from collections.abc import Sequence

import pandas as pd

from aah_app.analysis.group_sums import union
from aah_app.analysis.metrics import Measured
from aah_app.analysis.rates import rate_rows
from aah_app.analysis.tables import DatasetTable, Row
from aah_app.seams import DATASETS


def tables_of(datasets: Sequence[str]) -> dict[str, tuple[str, DatasetTable]]:
    """By name, each with its data set."""
    return {name: (dataset, table) for dataset in datasets for name, table in DATASETS[dataset].tables.items()}


def datasets_in(measured: Measured) -> list[str]:
    found = {dataset for text in measured.sessions["measures"].cat.categories for dataset in json.loads(text)}
    return [dataset for dataset in DATASETS if dataset in found]


def dataset_rows(
    measured: Measured, keys: Sequence[str], dataset: str, table: DatasetTable
) -> tuple[list[str], list[Row]]:
    """A case has one setting, which follows from its label, so the settings are pooled."""
    keys = union([key for key in keys if key != "setting"], ["domain"] * table.by_label)
    texts = measured.sessions["measures"].cat
    results = [json.loads(text).get(dataset) for text in texts.categories]
    chosen = texts.codes.isin([code for code, found in enumerate(results) if found is not None])
    if not chosen.any():
        return keys, []
    sessions = measured.sessions[chosen]
    shown = [column.name for column in table.columns if column.name not in table.derived]
    distinct = pd.DataFrame([found or {} for found in results], columns=[*shown, *table.parts], dtype="float64")
    values = distinct.reindex(texts.codes[chosen].where(sessions["finished"], -1)).set_axis(sessions.index)
    if "pass_rate" in shown:
        values["pass_rate"] = measured.values["pass_rate"]
    means = [column.name for column in table.columns if column.kind == "mean"]
    own = Measured(sessions, values, values.notna().astype("int64"))
    hidden = {name + part for name in table.parts for part in ("", "_ci", "_count", "_n")}
    return keys, [
        {key: value for key, value in row.items() if key not in hidden}
        | {name: derive(row) for name, derive in table.derived.items()}
        for row in rate_rows(own, keys, list(values.columns), means)
    ]
