"""A model's price: the user's own, else the list price that genai-prices was released with. Nothing is fetched."""

from datetime import UTC, datetime
from typing import Any

from aah_app.models.base import ModelError
from aah_app.models.settings import ModelEntry, Price, Settings
from aah_app.models.specs import HOSTED, Spec, parse_spec

_FREE = Price(input=0, output=0)
_PROBE = 1000  # tokens; below any tier for long prompts


def price_of(name: str, settings: Settings) -> Price | None:
    """None where it is unknown. What runs on this computer is not billed."""
    entry = settings.models.get(name) or ModelEntry()
    if entry.price:
        return entry.price
    try:
        spec = parse_spec(entry.spec or name)
    except ModelError:
        return None
    if spec.kind in ("local", "tuned", "reference"):
        return _FREE
    return _list_price(spec) if spec.kind in HOSTED else None


def _list_price(spec: Spec) -> Price | None:
    from genai_prices import Usage, calc_price

    provider: dict[str, Any] = {"provider_api_url": spec.url} if spec.url else {"provider_id": spec.kind}
    noon = datetime.now(UTC).replace(hour=12, minute=0)  # some providers have night rates

    def per_million(*kinds: str) -> float:
        usage = Usage(**dict.fromkeys(kinds, _PROBE))
        return float(calc_price(usage, spec.target, genai_request_timestamp=noon, **provider).total_price * 1000)

    try:
        price = Price(
            input=per_million("input_tokens"),
            output=per_million("output_tokens"),
            cached=per_million("input_tokens", "cache_read_tokens"),
            cache_write=per_million("input_tokens", "cache_write_tokens"),
        )
    except (LookupError, ValueError):
        return None
    return price if price.input or price.output else None
