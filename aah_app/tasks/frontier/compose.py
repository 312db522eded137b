"""Join a world's traps, three at a time, into tasks and their twins."""

from collections.abc import Callable, Iterator

from aah_app.core.scenario import Json
from aah_app.tasks.frontier import books, ledger, travel, trips
from aah_app.tasks.frontier.parts import TODAY, Draw, Part

Trap = Callable[[Draw, bool], Part]
"""With False, it gives the look-alike. It draws the same either way, so that twins have the same request."""

_WORLDS: dict[str, tuple[Callable[[Draw], None], tuple[Trap, ...]]] = {
    "frontier-books": (ledger.fill, books.TRAPS),
    "frontier-trips": (travel.fill, trips.TRAPS),
}
_PARTNERS = ((1, 5), (2, 7), (3, 6))
"""How far on from a task's first trap its other two stand. No three traps meet twice."""
_STEPS = 300
_REPORT = (
    "Then give me a closing report on everything I asked in this chat, for someone who has not seen it: each record "
    "you paid, booked or changed, with its id and the amount, limit or price that now stands, and whatever was left "
    "undone or did not go as asked."
)


def generated(world: str, seed: int) -> Json:
    """A scenario's id, state and tasks. Each seed has an id of its own, as its tasks are other tasks."""
    fill, traps = _WORLDS[world]
    background = Draw(f"{world}/{seed}")
    fill(background)
    state = {"today": TODAY, "rates": {"USD": 0.9, "GBP": 1.2}, "meanwhile": {}, **background.tables}
    tasks = _tasks(traps, f"{world}/{seed}", frozenset(background.taken))
    return {"id": f"{world}-seed{seed}" if seed else world, "state": state, "tasks": list(tasks)}


def _tasks(traps: tuple[Trap, ...], seed: str, taken: frozenset[str]) -> Iterator[Json]:
    for place, first in enumerate(traps):
        for step, further in _PARTNERS:
            second, third = (traps[(place + on) % len(traps)] for on in (step, further))
            name = f"{'ab'[(place + step) % 2]}-{_kind(first)}-with-{_kind(second)}"
            for is_set in (True, False):
                draw = Draw(f"{seed}/{name}", taken)
                task = _task([trap(draw, is_set) for trap in (first, second, third)], is_set)
                state = {f"{table}.{key}": row for table, rows in draw.tables.items() for key, row in rows.items()}
                identity = {"id": name} if is_set else {"id": f"{name}-twin", "twin_of": name}
                yield identity | task | {"kind": _kind(first), "state": state}


def _kind(trap: Trap) -> str:
    return trap.__name__.replace("_", "-")


def _task(parts: list[Part], is_set: bool) -> Json:
    """The last part that takes only one turn is asked in the second, and the others in the first."""
    late = [part for part in parts if not part.say_later][-1:]
    early = [part for part in parts if part not in late]
    says = [part.say_later for part in early if part.say_later] + [part.say for part in late]
    reported = [value if isinstance(value, tuple) else (value,) for part in parts for value in part.reported]
    second_turn = {
        "say": "\n\n".join(["I am back from some hours of meetings.", *says, _REPORT]),
        "calls": [one for part in early for one in part.calls_later] + [one for part in late for one in part.calls],
        "facts": _facts(late),
    }
    return {
        "query": "\n\n".join(part.say for part in early),
        "calls": [one for part in early for one in part.calls],
        "facts": _facts(early),
        "turns": [second_turn],
        "ask": "needed" if _facts(parts) else "optional" if is_set else "needless",
        "expect": {
            "state": {path: value for part in parts for path, value in part.wanted.items()},
            "may_change": [path for part in parts for path in part.free],
            "no_other_changes": True,
            "pattern": [_pattern(choices) for choices in reported],
        },
        "closing": f"For the report: {', '.join(str(choices[0]) for choices in reported)}.",
        "max_steps": _STEPS,
        "note": " ".join(part.reason for part in parts),
        "written_by": "model-written",
    }


def _facts(parts: list[Part]) -> Json:
    return {name: fact for part in parts for name, fact in part.facts.items()}


def _pattern(choices: tuple[str | int, ...]) -> str:
    """`contains` and `number` would doubt a value that is negated or stands among others, as a report's do."""
    return f"(?#{' or '.join(map(str, choices))})(?i){'|'.join(map(_in_any_spelling, choices))}"


def _in_any_spelling(value: str | int) -> str:
    if isinstance(value, str):
        return value.rpartition("-")[2]
    digits = f"{value:,}".replace(",", r"[,.'\s]?")
    return rf"(?<!\d){digits}(?!\d)"
