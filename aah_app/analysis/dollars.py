"""What sessions cost, from their tokens and today's prices."""

import json
from collections.abc import Sequence
from math import fsum, nan

import pandas as pd

from aah_app.analysis.metrics import Measured
from aah_app.analysis.rates import rate_rows
from aah_app.analysis.tables import Row
from aah_app.core.errors import AahError
from aah_app.core.message_parts import first_few, printable
from aah_app.models.prices import price_of
from aah_app.models.settings import Price, config_file, load_settings


class Dollars:
    def __init__(self, measured: Measured) -> None:
        sessions = measured.sessions
        texts = sessions["tokens_by_model"].cat
        used: list[dict[str, list[int]]] = json.loads(f"[{','.join(texts.categories)}]")
        prices, self.remark = _prices(sorted({spec for tokens in used for spec in tokens}))
        amounts = [
            fsum(price.of(*counts) if (price := prices.get(spec)) else nan for spec, counts in tokens.items())
            for tokens in used
        ]
        spent = pd.Series(amounts, dtype="float64").reindex(texts.codes).set_axis(sessions.index)
        spent = (spent * 1e9).round()  # whole numbers add up to the same total in any order
        unpriced = (spent.isna() & (texts.codes >= 0)).astype("float64")
        values = {"dollars": spent.where(sessions["finished"]), "spent": spent, "unpriced": unpriced}
        self._measured = measured.with_values(pd.DataFrame(values))

    def fields(self, keys: Sequence[str]) -> list[Row]:
        """For each group, in a report's order. One unknown price leaves its group without an amount."""
        names = list(self._measured.values.columns)
        return [_fields(row) for row in rate_rows(self._measured, keys, names, means=names)]


def _fields(row: Row) -> Row:
    known = not row["unpriced_count"]
    mean, interval = (row["dollars"], row["dollars_ci"]) if known else (None, None)
    return {
        "dollars": mean and mean / 1e9,
        "dollars_ci": interval and [end / 1e9 for end in interval],
        "dollars_count": None if mean is None else row["dollars_count"] / 1e9,
        "dollars_n": 0 if mean is None else row["dollars_n"],
        "dollars_total": row["spent_count"] / 1e9 if known and row["spent_n"] else None,
    }


def _prices(specs: Sequence[str]) -> tuple[dict[str, Price | None], str]:
    """With a sentence on those that are missing. A mistake in aah.toml costs a report only its dollars."""
    try:
        settings = load_settings(config_file() if specs else None)
    except AahError as error:
        return {}, printable(f"There are no dollars, because of {error}")
    prices = {spec: price_of(spec, settings) for spec in specs}
    unknown = [spec for spec, price in prices.items() if price is None]
    return prices, printable(f"No price is known for {first_few(unknown)}: set one in aah.toml.") if unknown else ""
