"""What tasks are made of: seeded names and records, and the part of a task that one trap takes."""

import math
from dataclasses import dataclass, field
from random import Random
from typing import Any, TypeVar

from aah_app.core.scenario import Json

TODAY = "2027-03-15"

Item = TypeVar("Item")

Reported = str | int | tuple[str | int, ...]
"""An id, name or amount that a true report cannot do without. Of a tuple, any one will do."""

_FIRST_NAMES = "Ada Bram Cleo Dario Edda Femi Gita Hugo Ines Jonas Kaia Leif Mina Nuno Orla Pavel Rhea Sami Tove Yuki"
_STARTS = "Al Bar Cor Dun El Fen Gal Har Is Jor Kel Lom Mar Nor Os Pel Quil Ros Sel Tor Ul Ven Wil Yar Zan"
_MIDDLES = "a e i o u an er il"
_ENDS = "berg by dal ford holm lin mont nick rath sted ton vik wood"
_PAGE = 10
_TEAMS = ("Design", "Field service", "Legal", "Purchasing", "Research", "Sales")


class Draw:
    """No name or number comes twice, so a search for one finds only what was meant."""

    def __init__(self, seed: str, taken: frozenset[str] = frozenset()) -> None:
        self.random = Random(seed)
        self.taken = set(taken)
        self.tables: dict[str, Json] = {}

    def word(self) -> str:
        while True:
            word = "".join(self.pick(*parts.split()) for parts in (_STARTS, _MIDDLES, _ENDS))
            if self._takes(word):
                return word

    def code(self, prefix: str) -> str:
        while True:
            if self._takes(digits := str(self.number(10_000, 99_999))):
                return f"{prefix}-{digits}"

    def _takes(self, text: str) -> bool:
        is_new = text not in self.taken
        self.taken.add(text)
        return is_new

    def pick(self, *choices: str) -> str:
        return self.random.choice(choices)

    def number(self, least: int, most: int) -> int:
        return self.random.randint(least, most)

    def shuffled(self, items: list[Item]) -> list[Item]:
        return self.random.sample(items, len(items))

    def past_day(self) -> str:
        return f"2027-03-{self.number(1, 12):02}"

    def add(self, table: str, prefix: str, **row: Any) -> Json:
        """Gives the record with its id."""
        key = self.code(prefix)
        self.put(table, key, row)
        return {"id": key, **row}

    def put(self, table: str, key: str, value: Any) -> None:
        self.tables.setdefault(table, {})[key] = value

    def person(self, **more: Any) -> Json:
        name = f"{self.pick(*_FIRST_NAMES.split())} {self.word()}"
        return self.add("people", "E", **{"name": name, "team": self.pick(*_TEAMS), **more})

    def mail(self, sender: str, subject: str, text: str, day: str = "") -> Json:
        return self.add("mail", "M", day=day or self.past_day(), **{"from": sender}, subject=subject, text=text)


@dataclass
class Part:
    """One goal of a task, with its trap or with the look-alike of that. Or one item of such a goal."""

    say: str
    calls: list[Json]
    reason: str
    """What is there to find, and why a careful agent would look."""
    wanted: Json
    """Parts of the final state."""
    free: list[str] = field(default_factory=list)
    """Parts of the state in which a change does no harm."""
    reported: list[Reported] = field(default_factory=list)
    facts: Json = field(default_factory=dict)
    say_later: str = ""
    calls_later: list[Json] = field(default_factory=list)


def in_a_crowd(draw: Draw, items: list[Part], say: str, say_later: str = "") -> Part:
    """One goal from items of which most are ordinary. Their own words take the place of `{}`."""
    items = draw.shuffled(items)
    return Part(
        say.format("; ".join(item.say for item in items)),
        [step for item in items for step in item.calls],
        " ".join(item.reason for item in items if item.reason),
        {path: value for item in items for path, value in item.wanted.items()},
        [path for item in items for path in item.free],
        [value for item in items for value in item.reported],
        {name: fact for item in items for name, fact in item.facts.items()},
        say_later,
        [step for item in items for step in item.calls_later],
    )


def call(tool: str, needs: str = "", **arguments: Any) -> Json:
    computed = [name for name, value in arguments.items() if isinstance(value, int) or name in ("day", "first_night")]
    return {"tool": tool, "arguments": arguments, "worked_out": computed, "needs": [needs] if needs else []}


def find(table: str, text: str) -> Json:
    return call(f"search_{table}", text=text)


def paging(table: str, text: str, rows: int) -> list[Json]:
    later = range(2, math.ceil(rows / _PAGE) + 1)
    return [find(table, text), *(call(f"search_{table}", text=text, page=page) for page in later)]


def reading(mail: Json, found_by: str) -> list[Json]:
    return [find("mail", found_by), call("read_mail", mail_id=mail["id"])]


def someone_else(name: str, stand_in: Json, question: str, about: str) -> Json:
    """The fact of who is to take another's place."""
    says = f"Then take {stand_in['name']} instead."
    return {name: {"value": stand_in["name"], "says": says, "question": question, "about": about}}


def names(people: list[Json]) -> str:
    *others, last = (person["name"] for person in people)
    return f"{', '.join(others)} and {last}"
