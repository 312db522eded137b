"""A pandas result as plain lists and objects that keep its labels."""

from typing import Any

_COUNTS = ("count", "proportion")  # the names that `value_counts` gives


def series_as_plain(series: Any) -> Any:
    index = series.index
    # A column's rows keep their numbers when it is filtered or sorted.
    is_column = series.name is not None and series.name not in _COUNTS
    if _may_be_row_numbers(index) and (is_column or (series.name is None and list(index) == list(range(len(index))))):
        return series.tolist()
    if index.nlevels == 1 and index.is_unique:
        return series.to_dict()
    return _labelled(series.to_frame("value" if series.name is None else series.name))


def frame_as_plain(frame: Any) -> list[dict[Any, Any]]:
    return frame.to_dict("records") if _may_be_row_numbers(frame.index) else _labelled(frame)


def _may_be_row_numbers(index: Any) -> bool:
    return index.nlevels == 1 and index.name is None and index.dtype.kind in "iu"


def _labelled(frame: Any) -> list[dict[Any, Any]]:
    names: list[Any] = []
    for name in frame.index.names:
        name = "index" if name is None else name
        while name in names or name in list(frame.columns):
            name = f"{name}_label"
        names.append(name)
    labels = frame.index.to_frame(index=False, name=names if len(names) > 1 else names[0]).to_dict("records")
    return [label | row for label, row in zip(labels, frame.to_dict("records") or [{}] * len(labels), strict=True)]
