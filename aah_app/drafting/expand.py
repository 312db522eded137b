"""Have a model write more requests for some tools, and drop those that nearly repeat another."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from random import Random

from langchain_core.messages import HumanMessage

from aah_app.core.matching import plain
from aah_app.core.scenario import Json, ToolSpec
from aah_app.models.base import Model, ModelRequest
from aah_app.models.text import json_objects, quoted, without_thinking

SIMILARITY = 0.7
"""The ROUGE-L score from which a request is a near duplicate."""
_AT_ONCE = 5
_EXAMPLES_SHOWN = 4
_FRUITLESS_ROUNDS = 4
_LONGEST = 600
_LIST_ITEM = re.compile(r"^\s*(?:\d+[.)]|[-*•])\s+(.+)$", re.MULTILINE)


def similarity(one: str, other: str) -> float:
    """ROUGE-L's F score, from 0 to 1: the longest run of shared words in order, gaps allowed."""
    return _rouge(_words(one), _words(other))


class Novelty:
    """Remembers requests, and tells new ones from near duplicates."""

    def __init__(self, known: Iterable[str] = (), threshold: float = SIMILARITY) -> None:
        self._known = [_words(text) for text in known]
        self._threshold = threshold

    def admit(self, text: str) -> bool:
        """Is it new? If so, it is remembered."""
        words = _words(text)
        if not words or any(_rouge(words, other) >= self._threshold for other in self._known):
            return False
        self._known.append(words)
        return True


@dataclass
class Expansion:
    requests: list[str] = field(default_factory=list)
    duplicates: int = 0
    unreadable: int = 0
    """Replies that held no request."""


async def expand(
    model: Model,
    tools: Sequence[ToolSpec],
    examples: Sequence[str],
    count: int,
    *,
    threshold: float = SIMILARITY,
    seed: int = 0,
    on_request: Callable[[str], None] = lambda _: None,
) -> Expansion:
    """Up to `count` new requests; fewer where the model runs out of new ones. Raises ModelError.

    Each round aims at the next tool.
    `on_request` gets each request as it is admitted, so that a caller loses none to a later error.
    """
    rng, novelty, found = Random(seed), Novelty(examples, threshold), Expansion()
    rounds = fruitless = 0
    while tools and len(found.requests) < count and fruitless < max(_FRUITLESS_ROUNDS, len(tools)):
        before = len(found.requests)
        wanted = min(_AT_ONCE, -(-count // len(tools)), count - before)
        known = [*examples, *found.requests]
        prompt = _prompt(tools[rounds % len(tools)], rng.sample(known, min(len(known), _EXAMPLES_SHOWN)), wanted)
        draw = rng.randrange(2**20)
        reply = await model.complete(ModelRequest([HumanMessage(prompt)], json_schema=_shape(wanted), sample=draw))
        written = read_requests(str(reply.text), cut_short=reply.response_metadata.get("stop") == "length")
        found.unreadable += not written
        for request in written:
            if len(found.requests) - before == wanted:
                break
            if novelty.admit(request):
                found.requests.append(request)
                on_request(request)
            else:
                found.duplicates += 1
        rounds, fruitless = rounds + 1, 0 if len(found.requests) > before else fruitless + 1
    return found


def read_requests(reply: str, cut_short: bool = False) -> list[str]:
    """The requests in a reply: the JSON that was asked for, a bare JSON list, or a numbered or bulleted list."""
    text = without_thinking(reply)
    items = next((found["requests"] for found, _, _ in json_objects(text) if "requests" in found), None)
    if items is None:
        try:
            items = json.loads(text.strip("`").removeprefix("json"))
        except (ValueError, RecursionError):
            items = [item.strip().strip('"“”') for item in _LIST_ITEM.findall(text)][: -1 if cut_short else None]
    texts = [" ".join(item.split()) for item in items if isinstance(item, str)] if isinstance(items, list) else []
    return [text for text in texts if _words(text) and len(text) <= _LONGEST]


def _prompt(tool: ToolSpec, examples: Sequence[str], count: int) -> str:
    shown = f"People have asked this assistant things like:\n{quoted(examples)}\n\n" if examples else ""
    return (
        f"{shown}Write {count} new {'request' if count == 1 else 'requests'} that a person might type, which an "
        f"assistant can carry out only with this tool:\n- {tool.description} Inputs: {json.dumps(tool.parameters)}\n\n"
        "A request is in everyday words, names no tool, and states a concrete value for each required input. "
        'Vary the wording and the values. Reply with JSON alone: {"requests": ["..."]}'
    )


def _shape(count: int) -> Json:
    requests = {"type": "array", "items": {"type": "string"}, "minItems": count, "maxItems": count}
    return {"type": "object", "properties": {"requests": requests}, "required": ["requests"]}


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", plain(text))


def _rouge(one: Sequence[str], other: Sequence[str]) -> float:
    if not one or not other:
        return 0.0
    longest = [0] * (len(other) + 1)
    for word in one:
        above, longest = longest, [0]
        for at, candidate in enumerate(other):
            longest.append(above[at] + 1 if word == candidate else max(above[at + 1], longest[at]))
    return 2 * longest[-1] / (len(one) + len(other))
