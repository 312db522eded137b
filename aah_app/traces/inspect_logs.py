"""Inspect AI's logs, as `.eval` archives or as JSON. Inspect is not needed for it."""

import io
import json
import sys
import zipfile
from collections.abc import Iterator
from typing import Any

from aah_app.core import events as ev
from aah_app.core.scenario import Json
from aah_app.core.shown import ToolSchema
from aah_app.reading.problems import BadFile, refuse
from aah_app.tools.secrets import rewritten
from aah_app.traces.definitions import tools_of
from aah_app.traces.fields import as_list, as_text, first, seconds_of
from aah_app.traces.messages import messages_of, usage_of
from aah_app.traces.trace import MALFORMED, Trace, Unread

FORMAT = "Inspect"
MAX_UNPACKED = 1_000_000_000

_HEADERS = ("header.json", "_journal/start.json")
_GRADES = {"C": True, "I": False, "N": False}


def is_log(record: Any) -> bool:
    return isinstance(first(record, "eval"), dict) and "task" in record["eval"]


def traces_in_log(log: Json, unread: Unread) -> Iterator[Trace]:
    for sample in as_list(log.get("samples")):
        place = f"sample {first(sample, 'id')}"
        try:
            yield _trace(sample, log["eval"], place)
        except MALFORMED:
            unread.add("malformed samples", place)


def traces_in_archive(data: bytes, file: str, unread: Unread) -> list[Trace] | None:
    """None for an archive of another kind."""
    if sys.version_info < (3, 14):
        import zipfile_zstd  # noqa: F401  (Inspect compresses with Zstandard)

    traces: list[Trace] = []
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = dict.fromkeys(archive.namelist())
            if not (header := next((name for name in _HEADERS if name in names), None)):
                return None
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
                raise refuse(file, "", f"It unpacks to more than {MAX_UNPACKED / 1e6:,.0f} MB, which is the limit.")
            log = json.loads(archive.read(header))
            for name in (name for name in names if name.startswith("samples/") and name.endswith(".json")):
                traces += traces_in_log(log | {"samples": [json.loads(archive.read(name))]}, unread)
    except BadFile:
        raise
    except Exception as error:  # each compression has errors of its own
        if not file.lower().endswith(".eval") and isinstance(error, zipfile.BadZipFile):
            return None
        raise refuse(file, "", f"This Inspect log is damaged or cut off ({error}).") from error
    return traces


def _trace(sample: Json, about: Json, place: str) -> Trace:
    attachments, events = sample.get("attachments") or {}, as_list(sample.get("events"))

    def resolved(value: Any) -> Any:
        return rewritten(value, lambda text: attachments.get(text.removeprefix("attachment://"), text))

    messages = messages_of(resolved(sample.get("messages") or sample["input"]))
    calls = [event for event in events if event.get("event") == "model"]
    replies = [message for message in messages if message.role == "assistant"]
    for reply, call in zip(replies, calls, strict=True) if len(replies) == len(calls) else ():
        reply.at, reply.usage = seconds_of(call.get("timestamp")), usage_of(first(call.get("output"), "usage"))
    if replies and len(replies) != len(calls):
        replies[-1].usage = usage_of(first(sample.get("model_usage"), about["model"]))
    if messages:
        messages[0].at = seconds_of(sample.get("started_at") or about.get("created"))
    tools = [tool for call in calls for tool in tools_of(resolved(call.get("tools")))]
    started: Json = next((event["data"] for event in events if event.get("source") == "aah/started"), {})
    tools += [ToolSchema(**tool["shown"]) for tool in started.get("tools", ())]
    return Trace(
        FORMAT,
        place,
        messages,
        model=as_text(about.get("model")),
        tools=tools,
        ids=[as_text(first(sample, "uuid") or first(about, "eval_id", "run_id")), as_text(sample["id"])],
        scenario=as_text(about["task"]),
        task=as_text(sample["id"]),
        repeat=int(sample.get("epoch") or 1) - 1,
        verdict=None if sample.get("error") else _verdict(sample.get("scores") or {}),
        exported_from=started.get("session", ""),
    )


def _verdict(scores: Json) -> ev.Verdict | None:
    """The first scorer's, if it says correct or incorrect. A number may mean anything."""
    for name, score in list(scores.items())[:1]:
        value = score.get("value")
        if (passed := value if isinstance(value, bool) else _GRADES.get(as_text(value))) is not None:
            reason = f"Scored by '{name}' in the Inspect log. {score.get('explanation') or ''}".strip()
            return ev.Verdict(source="check", passed=passed, reason=reason)
    return None
