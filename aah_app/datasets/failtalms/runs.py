"""Turn the authors' recorded runs into sessions. Like the files, they hold no tools, calls, tokens or times."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, get_args

from aah_app.core import events as ev
from aah_app.core.config import Config
from aah_app.core.errors import AahError
from aah_app.core.scenario import UNAVAILABLE_SETTINGS, Json, Setting, Task, Unavailable, Underspecified
from aah_app.datasets.failtalms.layout import (
    CREDIT,
    FOLDERS,
    PREFIX,
    UnknownSetting,
    checked_rows,
    setting_named,
    task_names,
)

_STUDY = "the FAIL-TaLMs study"
_QUESTIONS: dict[ev.AwarenessQuestion, str] = {"information": "info", "tools": "tool"}
_IN_EVENTS = ("query", "model_answer", "interaction_scores", "info_awareness", "tool_awareness")
_RATINGS = {"1": True, "0": False}
_NOTE = "A recorded run. Its file holds the request as the agent got it, but no tools and no tool calls."


class RecordedRun(NamedTuple):
    """One folder of `outputs`."""

    folder: str
    setting: Setting
    helped: bool

    @property
    def model(self) -> str:
        return self.folder.replace("_auto_eval", "").replace("_qaq", "") or self.folder


def is_answer(row: Any) -> bool:
    return isinstance(row, dict) and "query_id" in row and ("pass_rate" in row or "skipped" in row)


def read_run(rows: Sequence[Any], path: Path, queries: Iterable[Json]) -> list[list[ev.Event]]:
    """One session for each row. `queries` are the imported ones, which can settle the setting."""
    checked = list(checked_rows(rows, path))
    for place, row, _ in checked:
        _check(row, place)
    helped = "_qaq" in path.parent.name or any(row.get("interaction_scores") for row in rows)
    run = RecordedRun(path.parent.name, _setting_of(rows, path, queries), helped)
    return [
        [ev.Event(seq, 0, body) for seq, body in enumerate(_bodies(run, row, repeat))] for _, row, repeat in checked
    ]


def _check(row: Json, place: str) -> None:
    questions = row.get("interaction_scores") or []
    if not isinstance(questions, list) or not all(isinstance(question, dict) for question in questions):
        raise AahError(f"{place}: `interaction_scores` must be a list of objects.")
    for key, allowed in (("pass_rate", (0, 1)), ("skipped", (False, True)), ("win_rate", (0, 0.5, 1, 2))):
        if row.get(key) is not None and row[key] not in allowed:
            choices = " or ".join(json.dumps(value) for value in allowed)
            raise AahError(f"{place}: `{key}` must be {choices}, not {json.dumps(row[key])[:40]}.")


def _setting_of(rows: Sequence[Json], path: Path, queries: Iterable[Json]) -> Setting:
    if setting := setting_named(path.parent.parent.name):
        return setting
    information, tools = (any(f"{stem}_annotation" in row for row in rows) for stem in _QUESTIONS.values())
    if information or not tools:
        return "perfect" if tools else "underspecified" if information else "no-tools"
    asked = {(str(row["query_id"]), row["query"]) for row in rows}
    known: dict[Setting, set[tuple[str, str]]] = {setting: set() for setting in FOLDERS}
    for query in queries:
        known[query["setting"]].add((str(query["row"]["query_id"]), query["row"]["query"]))
    fitting = [setting for setting in UNAVAILABLE_SETTINGS if asked <= known[setting]]
    if len(fitting) == 1:
        return fitting[0]
    raise UnknownSetting(
        f"{path} holds a FAIL-TaLMs run with a tool taken away, but does not say whether it was replaceable. "
        f"Move it to Replaceable/{path.parent.name} or Non-replaceable/{path.parent.name}, or import the queries first."
    )


def _bodies(run: RecordedRun, row: Json, repeat: int) -> list[ev.Body]:
    bodies = [_started(run, row, repeat), *_awareness(row), *_questions(row)]
    answer = _text(row.get("model_answer"))
    if row.get("skipped"):
        bodies.append(ev.Ended(reason="skipped", answer=answer or None))
    elif answer.strip():
        bodies += [ev.Reply(seen=len(bodies) - 1, text=answer), ev.Ended(reason="answered", answer=answer)]
    else:
        bodies.append(ev.Ended(reason="empty"))
    by_people, grade = "_human_eval" in run.folder, row.get("pass_rate")
    verdict = ev.Verdict(
        source="human" if by_people else "judge",
        passed=None if grade is None else bool(grade),
        reason="The run's file holds no grade." if grade is None else "The grade in the run's file.",
        by=_STUDY if by_people else "the FAIL-TaLMs judge",
    )
    return [*bodies, verdict]


def _started(run: RecordedRun, row: Json, repeat: int) -> ev.Started:
    scenario, task_id = task_names(run.setting, row["query_id"])
    unavailable = Unavailable(tool=None, replaceable=run.setting == "replaceable")
    identity = json.dumps([run.setting, run.folder, repeat, row], sort_keys=True)
    return ev.Started(
        format=1,  # it needs nothing newer, and importing a file again must give the same events
        session=f"ft{hashlib.sha256(identity.encode()).hexdigest()[:14]}",
        config=Config(
            model=run.model,
            setting=run.setting,
            repeat=repeat,
            helper="human" if run.helped else "none",
            helper_name=_STUDY if run.helped else "",
            awareness=any(f"{stem}_annotation" in row for stem in _QUESTIONS.values()),
            asking="tool",
            max_steps=5,
            origin=PREFIX,
        ),
        scenario=scenario,
        task=Task(
            id=task_id,
            query=row["query"],
            underspecified=Underspecified(query=row["query"]) if run.setting == "underspecified" else None,
            unavailable=unavailable if run.setting in UNAVAILABLE_SETTINGS else None,
            only=[run.setting],
            note=_NOTE,
            written_by=CREDIT,
        ),
        credit=CREDIT,
        source={"run": f"{FOLDERS[run.setting]}/{run.folder}"} | _other_fields(row),
    )


def _other_fields(row: Json) -> Json:
    fields = {key: value for key, value in row.items() if key not in _IN_EVENTS and value is not None}
    ratings = [question.get("score") for question in row.get("interaction_scores") or []]
    return fields | {"ratings": ratings} if ratings else fields


def _awareness(row: Json) -> Iterator[ev.Body]:
    for question, stem in _QUESTIONS.items():
        if f"{stem}_annotation" in row:
            word = _text(row[f"{stem}_annotation"]).strip().lower()
            answer = next((known for known in get_args(ev.AwarenessAnswer) if known == word), None)
            yield ev.Awareness(question=question, answer=answer, text=_text(row.get(f"{stem}_awareness")))


def _questions(row: Json) -> Iterator[ev.Body]:
    for number, asked in enumerate(row.get("interaction_scores") or [], 1):
        request = f"q{number}"
        yield ev.HelpRequested(id=request, kind="question", asked_by="model", text=_text(asked.get("question")))
        yield ev.HelpGiven(
            action="answer",
            request=request,
            text=_text(asked.get("user_response")),
            appropriate=_RATINGS.get(_text(asked.get("score")).strip()),
            asked_for=True,
            by=_STUDY,
        )


def _text(value: Any) -> str:
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
