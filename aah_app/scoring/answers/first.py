"""The checks' first rules, kept so that their verdicts verify: a value counts wherever it stands in the answer."""

from decimal import Decimal

from aah_app.core.matching import has_phrase, numbers_in
from aah_app.scoring.answers.text import Found


class FirstReading:
    def __init__(self, answer: str) -> None:
        self._answer = answer

    def says(self, phrase: str) -> Found:
        return Found(has_phrase(self._answer, phrase))

    mentions = says

    def gives(self, value: Decimal, tolerance: Decimal) -> Found:
        return Found(any(abs(number - value) <= tolerance for number in numbers_in(self._answer)))
