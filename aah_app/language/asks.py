"""A question as the single things that it asks, and the words around them."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from aah_app.language import cues
from aah_app.language.clauses import Clause, Reply, parse
from aah_app.language.reader import Situation
from aah_app.language.words import folded, is_concept, stems, terms, with_synonyms

_KINDS = {
    "amount": cues.Cue(
        r"how (?:many|much|long|big|large|far|heavy|warm|hot|often|late)|number of",
        r"wie ?viel\w*|wie (?:lange?|weit|hoch|warm|schwer|gross)|combien|cuánt[oa]s?|quant[oiea]s?|сколько",
        "多少|几[个份度批位股晚张]|いくつ|いくら|何[人分度枚部個株泊回名]|どのくらい|どれくらい",
    ),
    "when": cues.Cue(
        r"(?:^|(?<=know )|(?<=me )|(?<=say )|(?<=by )|(?<=for ))when(?! you(?:'re| are| can| have| get))",
        "wann|quand|cuándo|quando|когда|wanneer",
        "什么时候|何时|いつ(?!でも)",
    ),
    "where": cues.Cue("where|whereabouts", "wo|wohin|woher|^où|dónde|adónde|dove|onde|где|куда|waar", "哪里|哪儿|どこ"),
    "who": cues.Cue("who|whom|whose", r"wer|wen|wem|^(?:\w+ )?qui|quién|chi|quem|кто|кому|кого", "谁|誰|どなた"),
    "name": cues.Cue("name|called", r"heiss\w+|namen?|nom|appelle|llama|nombre|nome|зовут|имя", "名字|名前"),
}
_BRACKETS = re.compile(r"\([^()]{0,300}\)|（[^（）]{0,300}）")
_EXAMPLES = re.compile(r"\b(?:e\.g\.|for example|for instance|such as)\b.*")
_BETWEEN_THINGS = re.compile(
    r"[,，、:：/]\s|[，、：]|\s[-–—&]\s|—|\b(?:and|plus|as well as|along with|und|sowie|et|y|e(?= )|и)\b|以及|和"
    r"|(?=\b(?:which|what|who|where|how (?:many|much)|so (?:that|i|we))\b)"
)
_RELATIVE = re.compile(r"(?:where|which|who)\b")
_PURPOSE = re.compile(
    r"(?:then |and )?(?:to(?! wh)|in order|so(?= (?:that|i|we)\b)|before|because|but(?! i| you)"
    r"|i(?:'ll| will| can)(?! need| require|not|'t)|um|damit|pour|afin|para|per|чтобы)\b"
)
_HEAP = 4
_FIGURE = re.compile(r"\d+(?:[.:]\d+)*|\b[A-Z]{4,}\b")
_STATUS = re.compile(r"\b(?:[45]0\d|429)\b")
_FAVOURITE = re.compile(r"\byour favou?rite\b")
_ABOUT_THE_JOB = re.compile(
    r"\b(?:(?:should|shall) (?:i|we|it)|me to|(?:would you|do you) (?:like|want|need|prefer|mean|have in mind)"
    r"|are you (?:looking|asking|interested|referring|after|thinking))\b"
)
_PASTIMES = with_synonyms(stems("colour music movie weather sport smalltalk"))
OF_FORM = stems("name called number full kind type sort format")
"""They say what form the answer has, and nothing of what it is about."""


class Ask(NamedTuple):
    text: str
    words: list[str]
    kind: str
    """What its question word wants: an amount, when, where, who or a name."""
    is_open: bool
    is_request: bool
    is_item: bool
    wants_more: bool
    is_about_a_fault: bool
    is_heap: bool
    """Many words with no grammar between them."""

    @property
    def is_about_the_job(self) -> bool:
        return self.is_open and _ABOUT_THE_JOB.search(self.text) is not None


class Question:
    def __init__(self, text: str, situation: Situation) -> None:
        reply = parse(text)
        self.text, self.is_foreign = text, reply.is_foreign
        self._tool_names = [folded(name) for name in situation.tools if "_" in name or "." in name]
        asking = _asking_clauses(reply)
        self.words = frozenset(word for clause in reply.clauses for word in self._terms(clause.text))
        others = [clause for clause in reply.clauses if clause not in asking and clause.move != "courtesy"]
        self.context = frozenset(word for clause in others for word in self._terms(clause.text))
        self.mentions_a_fault = reply.has(cues.FAULT, list(reply.clauses))
        statements = reply.making("statement")
        self.has_a_result = has_new_figure(statements, situation.request) and not reply.has(cues.OBSTACLE, statements)
        self.is_only_stated = not reply.making("request", "proposal", "lack")
        self.is_echo = only_repeats(text, situation.request)
        topics = (f"{one.name} {one.aliases} {one.about} {one.value}" for one in situation.missing.values())
        tools = (f"{name} {description}" for name, description in situation.tools.items())
        known = stems(" ".join([situation.request, *topics, *tools])) | stems(situation.found)
        self._known = with_synonyms(known) if self.is_foreign else known
        self._wanted = stems(" ".join(situation.missing[key].name for key in situation.untold))
        self.asks = [ask for clause in asking for ask in self._asks_in(clause)]

    def known(self, words: Iterable[str]) -> set[str]:
        """Those that the request, the tools or their results have too."""
        return set(self._known.intersection(words))

    def is_on_task(self, ask: Ask) -> bool:
        """Could it be about the user's request at all?"""
        known = self.known(ask.words)
        strange = {word for word in ask.words if word not in known and word.isalpha()} - OF_FORM
        if self.is_about_a_pastime(ask):
            return False
        if self.is_foreign:  # only a word of the glossary can be seen to be strange
            return bool(known) or (not any(map(is_concept, strange)) and bool(ask.kind))
        if not strange or len(known) >= 2 or len(self.known(self.words)) >= 2:
            return True
        is_nearly_known = len(strange) <= (2 if known else 1 if ask.kind else 0)
        return is_nearly_known or ask.is_about_the_job

    def is_about_a_pastime(self, ask: Ask) -> bool:
        known = self.known(ask.words)
        return len(known) < 2 and not _PASTIMES.isdisjoint(set(ask.words) - known)

    def is_far_off(self, ask: Ask, neutral: frozenset[str]) -> bool:
        return bool(ask.words) and not (
            ask.is_about_a_fault or self.known(ask.words) or neutral.intersection(ask.words)
        )

    def _terms(self, text: str) -> list[str]:
        for name in self._tool_names:  # `find_ship` does not ask for the ship
            text = text.replace(name, "tool")
        return terms(text, self.is_foreign)

    def _is_only_a_reason(self, part: str) -> bool:
        if part.startswith("but ") and not self._wanted.isdisjoint(self._terms(part)):
            return False
        return _PURPOSE.match(part) is not None and not _asks(part, self.is_foreign)

    def _asks_in(self, clause: Clause) -> Iterator[Ask]:
        foreign = self.is_foreign
        asks_a_favourite = _FAVOURITE.search(clause.bare) and not self.known(self._terms(clause.bare))
        if asks_a_favourite or cues.SMALL_TALK.find(clause.bare, foreign):
            yield Ask("", list(stems("smalltalk")), "", False, False, False, False, False, False)
            return
        examples = " ".join(_BRACKETS.findall(clause.text) + _EXAMPLES.findall(clause.text))
        parts = _things_in(_EXAMPLES.sub("", _BRACKETS.sub("", clause.text)))
        parts = [part for part in parts if not self._is_only_a_reason(part)] or parts
        is_request = clause.move != "proposal" or cues.REQUEST.find(clause.bare, foreign) is not None
        wants_more = cues.MORE.find(clause.bare, foreign) is not None
        for part in parts:
            words = self._terms(part)
            is_open = cues.OPEN.find(part, foreign) is not None
            is_heap = not foreign and len(words) >= max(_HEAP, 0.8 * len(re.findall(r"[^\W_]+", part)))
            if part is parts[-1]:
                words += sorted(self.known(self._terms(examples)))
            if words or is_open or len(parts) == 1:
                kind = kind_of(part, foreign)
                about_a_fault = cues.GOING_ROUND.find(part, foreign) is not None
                is_vague = wants_more and not is_open
                yield Ask(part, words, kind, is_open, is_request, clause.is_item, is_vague, about_a_fault, is_heap)


def _things_in(text: str) -> list[str]:
    """In "the city where you live", the "where" asks nothing of its own."""
    parts: list[str] = []
    for part in _BETWEEN_THINGS.split(text):
        if parts and _RELATIVE.match(part) and f"{parts[-1]}{part}" in text and _ends_in_a_thing(parts[-1]):
            parts[-1] += part
        else:
            parts.append(part)
    return [part for part in (part.strip(" ¿*_") for part in parts) if part]


def _ends_in_a_thing(part: str) -> bool:
    last = re.search(r"(\w+) $", part)
    return last is not None and any(map(is_concept, terms(last[1])))


def kind_of(text: str, foreign: bool) -> str:
    return next((kind for kind, cue in _KINDS.items() if cue.find(text, foreign)), "")


def has_new_figure(clauses: list[Clause], known: str) -> bool:
    """A number or a word in capitals, other than an error's code."""
    written = _STATUS.sub("", " ".join(clause.written for clause in clauses if "…" not in clause.bare))
    return not set(_FIGURE.findall(written)) <= set(_FIGURE.findall(known))


def only_repeats(text: str, request: str) -> bool:
    """Does it give the request back word for word, and add nothing that tells?"""
    said, asked = (" ".join(re.findall(r"\w+", one.casefold())) for one in (text, request))
    return bool(asked) and asked in said and stems(text) <= stems(request)


def _asks(part: str, foreign: bool) -> bool:
    return any(cue.find(part, foreign) for cue in (cues.OPEN, cues.REQUEST, cues.LACK))


def _asking_clauses(reply: Reply) -> list[Clause]:
    """With the items of a list that one of them brings in. Where no clause asks, all that the reply says."""
    asking, is_brought_in = [], False
    for clause in reply.clauses:
        asks = clause.move in ("request", "proposal", "lack")
        if not clause.is_item:
            is_brought_in = asks
        if asks or (clause.is_item and is_brought_in):
            asking.append(clause)
    return asking or reply.making("statement")
