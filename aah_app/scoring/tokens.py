"""A session's tokens, by the part that each model had and by model."""

from collections import defaultdict
from collections.abc import Iterator

from aah_app.core import events as ev
from aah_app.core.state import SessionState

_OF_AGENT = ("input_tokens", "output_tokens", "cached_tokens", "reasoning_tokens")
_PRICED = ("input_tokens", "cached_tokens", "cache_write_tokens", "output_tokens")


def token_columns(state: SessionState) -> dict[str, int | str | None]:
    by_part, by_model = defaultdict[str, list[ev.Usage]](list), defaultdict[str, list[ev.Usage]](list)
    for part, spec, usage in _usages(state):
        if usage and (usage.input_tokens or usage.output_tokens):
            by_part[part].append(usage)
            by_model[spec].append(usage)
    priced = {spec: [_sum(usages, name) or 0 for name in _PRICED] for spec, usages in by_model.items()}
    return {
        **{name: _sum(by_part["agent"], name) if by_part["agent"] else None for name in _OF_AGENT},
        **{
            f"{part}_tokens": _sum(by_part[part], "input_tokens", "output_tokens") or None if part in by_part else None
            for part in ("helper", "judge", "player")
        },
        "tokens_by_model": ev.to_json(priced) if priced else None,
    }


def plausible(amount: float) -> int | None:
    """None for what only a damaged recording or a faulty server would claim."""
    return round(amount) if 0 <= amount < 1e12 else None


def _sum(usages: list[ev.Usage], *names: str) -> int | None:
    return plausible(sum(getattr(usage, name) for usage in usages for name in names))


def _usages(state: SessionState) -> Iterator[tuple[str, str, ev.Usage | None]]:
    """Each with the part that its model had, and that model's spec."""
    config = state.started.config
    for _, _, body in state.events:
        if isinstance(body, ev.Reply | ev.Awareness):
            yield "agent", config.model, body.usage
        elif isinstance(body, ev.ToolResult):
            yield "player", body.played_by, body.usage
        elif isinstance(body, ev.UserMove):
            yield "helper", config.helper_model, body.usage
        elif isinstance(body, ev.Reading) and body.by == config.helper_model:
            yield "helper", body.by, body.usage
        elif isinstance(body, ev.Verdict | ev.Reading | ev.Classified):
            yield "judge", body.by, body.usage
        elif isinstance(body, ev.Forked):
            config = body.config
