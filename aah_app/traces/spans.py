"""OpenTelemetry spans, out of Jaeger's JSON, OTLP JSON or an exporter's own."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from aah_app.core.scenario import Json
from aah_app.traces.fields import as_list, as_text, first, seconds_of

_CONVENTIONS = ("gen_ai.", "llm.", "openinference.", "ai.", "gcp.vertex.", "traceloop.", "langfuse.", "mlflow.")


@dataclass
class Span:
    attributes: Json
    name: str = ""
    trace: str = ""
    id: str = ""
    parent: str = ""
    start: float = 0
    end: float = 0
    error: str = ""
    events: list[Json] = field(default_factory=list)
    """Each has its attributes, and its name under `event.name`."""


def spans_in(record: Any) -> list[Span] | None:
    """None for a record of another kind."""
    if not isinstance(record, dict):
        return None
    if resources := first(record, "resourceSpans", "resource_spans", "batches"):
        return [_span(span) for resource in resources for span in _scoped(resource)]
    if isinstance(listed := first(record, "spans", "data", "traces", "trace", "result"), list | dict):
        found = [spans_in(item) for item in as_list(listed)]
        if any(found):
            return [span for spans in found for span in spans or ()]
    if "spanID" in record:
        return [_jaeger(record)]
    if "attributes" in record and first(record, "spanId", "span_id", "context", "name"):
        return [_span(record)]
    return [Span(record)] if any(key.startswith(_CONVENTIONS) for key in record) else None


def _scoped(resource: Json) -> Iterator[Json]:
    for scope in as_list(first(resource, "scopeSpans", "scope_spans", "instrumentationLibrarySpans")):
        yield from as_list(scope.get("spans"))


def _jaeger(span: Json) -> Span:
    attributes, start = _attributes(span.get("tags")), span.get("startTime") or 0
    failed = attributes.get("error") in (True, "true") or attributes.get("otel.status_code") == "ERROR"
    logs = (_attributes(log.get("fields")) for log in as_list(span.get("logs")))
    return Span(
        attributes,
        as_text(span.get("operationName")),
        as_text(span.get("traceID")),
        as_text(span["spanID"]),
        as_text(_referred(span) or span.get("parentSpanID")),
        seconds_of(start),
        seconds_of(start + (span.get("duration") or 0)),
        (as_text(attributes.get("otel.status_description")) or "Error") if failed else "",
        [{"event.name": log.get("event")} | log for log in logs],
    )


def _referred(span: Json) -> Any:
    return next((reference.get("spanID") for reference in as_list(span.get("references"))), None)


def _span(span: Json) -> Span:
    ids, status = span | (span.get("context") or {}), span.get("status")
    code = first(status, "code", "status_code") or span.get("status_code") or status
    failed = code == 2 or str(code).upper().endswith("ERROR")
    events = as_list(span.get("events"))
    return Span(
        _attributes(span.get("attributes")),
        as_text(span.get("name")),
        as_text(first(ids, "traceId", "trace_id")),
        as_text(first(ids, "spanId", "span_id")),
        as_text(first(span, "parentSpanId", "parent_span_id", "parent_id")),
        seconds_of(first(span, "startTimeUnixNano", "start_time_unix_nano", "start_time")),
        seconds_of(first(span, "endTimeUnixNano", "end_time_unix_nano", "end_time")),
        (as_text(first(status, "message", "description")) or "Error") if failed else "",
        [{"event.name": event.get("name")} | _attributes(event.get("attributes")) for event in events],
    )


def _attributes(given: Any) -> Json:
    if isinstance(given, dict):
        return given
    return {pair["key"]: _value(pair.get("value")) for pair in as_list(given)}


def _value(value: Any) -> Any:
    """OTLP wraps each value in an object that names its type."""
    if not isinstance(value, dict):
        return value
    kind, inner = next(iter(value.items()), ("", None))
    if kind.startswith("array"):
        return [_value(item) for item in as_list(first(inner, "values"))]
    return _attributes(first(inner, "values")) if kind.startswith("kvlist") else inner
