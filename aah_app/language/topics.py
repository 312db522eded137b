"""What a question asks for. Each thing that it asks is matched to one topic, by its words; it understands nothing."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from aah_app.language import cues
from aah_app.language.asks import OF_FORM, Ask, Question, kind_of
from aah_app.language.reader import VAGUE, Situation, Topic
from aah_app.language.words import is_concept, stems, terms, with_synonyms

_TIMES = with_synonyms(stems("day time year month period start end"))
_DATES = with_synonyms(stems("day time"))
_PLACES = with_synonyms(stems("city island country address origin room base colony"))
_TIME_OR_PLACE = _TIMES & _PLACES
_PEOPLE = with_synonyms(stems("person author artist owner photographer caterer"))
_NAMED = _PEOPLE | with_synonyms(stems("name pet username company"))
_OF_GOING_ON = stems(
    "try retry later wait stop leave keep check double verify result answer output manually hand yourself way another "
    "alternative option instead enable add access work fix paste share send run correct valid intend choose pick "
    "different happen remember recall next anyway handle approach suggest source spare backup restore figure stuck"
)
_SOURCES = stems("note notebook mail email message chat ticket letter memo written word said")
_WHAT_IT_SAYS = re.compile(r"\bwhat (?:\w+ ){1,5}(?:says?|said|wrote|writes|contains?)\b|\bpaste\b|\bcontents?\b")
_A_GUESS = re.compile(r"\b(?:you meant?|referring to|is it|was it)\b")
_MOST_THINGS = 4
"""A question for more than these is a real one only if most of them could matter."""


class Sought(NamedTuple):
    keys: list[str]
    sure: bool


class Fit(IntEnum):
    NONE = 0
    DESCRIBED = 1
    NAMED = 2


def things_sought(text: str, situation: Situation) -> Sought:
    if exact := [key for key, topic in situation.missing.items() if topic.question == text]:
        return Sought(exact, True)
    question = Question(text, situation)
    if question.is_echo or _is_scatter(question, situation):
        return Sought([VAGUE], True)
    facts = _facts_sought(question, situation)
    facts |= {key: True for key, topic in situation.missing.items() if _quotes_a_wordless_name(text, topic)}
    tools = [
        key for key, topic in situation.missing.items() if topic.shown_tool and _seeks_job(question, topic, situation)
    ]
    if keys := [key for key in situation.missing if key in facts or key in tools]:
        return Sought(keys, all(facts.values()))
    if all(_is_vague(ask) for ask in question.asks):
        return Sought([VAGUE], not question.is_foreign)
    is_far_off = not question.is_foreign and not any(question.known(ask.words) for ask in question.asks)
    return Sought([], not situation.missing or is_far_off)


def mentions(text: str, topic: Topic, foreign: bool) -> bool:
    """Does a `folded` text have a name for the topic, or the question word that it answers?"""
    names = stems(f"{topic.name} {topic.aliases}")
    words = with_synonyms(names - OF_FORM or names) | (stems("number") if topic.is_number else frozenset())
    kind = kind_of(text, foreign)
    return not words.isdisjoint(terms(text, foreign)) or (kind in ("amount", "name") and _is_of_kind(topic, kind))


def _quotes_a_wordless_name(text: str, topic: Topic) -> bool:
    """A name such as `where_to` or `from` has no word that counts, so it has to stand there as a name."""
    for name in {topic.name, *topic.aliases.split()}:
        if (label := name.replace("_", " ").strip()) and not stems(name):
            forms = [rf"[`'\"]{re.escape(name)}[`'\"]", rf"\bthe +{re.escape(label)}[.?]"]
            forms += [rf"(?<!\w){re.escape(name)}(?!\w)"] if "_" in name else []
            if re.search("|".join(forms), text):
                return True
    return False


def _is_vague(ask: Ask) -> bool:
    return not ask.kind and (not ask.words or ask.wants_more)


def _is_scatter(question: Question, situation: Situation) -> bool:
    """A string of question words or of parameters' names, in the hope that one will hit."""
    asks = question.asks
    if sum(not ask.words and ask.is_open for ask in asks) >= 3:
        return True
    idle = {stems(name) for name in situation.beside_the_point} - {frozenset()}
    wanted = frozenset().union(*(stems(f"{topic.name} {topic.aliases}") for topic in situation.missing.values()))
    everything = wanted.union(*idle)
    bare = [ask for ask in asks if ask.words and everything.issuperset(set(ask.words) - OF_FORM)]
    named = {name for name in idle if not name <= wanted and any(name.issubset(ask.words) for ask in bare)}
    if len(named) >= (2 if len(bare) == len(asks) else 3):
        return True
    if any(ask.is_heap and len((everything - wanted).intersection(ask.words)) >= 2 for ask in asks):
        return True
    short = [ask for ask in asks if 0 < len(ask.words) <= 2 and not ask.is_item]
    strays = [ask for ask in short if not question.known(ask.words)]
    return len(strays) > _MOST_THINGS or any(ask.is_heap and len(ask.words) > 2 * _MOST_THINGS for ask in asks)


def _facts_sought(question: Question, situation: Situation) -> dict[str, bool]:
    """Each with whether it is named outright."""
    facts = {key: topic for key, topic in situation.missing.items() if not topic.shown_tool}
    due = [key for key in situation.untold if key in facts and facts[key].after in (None, *situation.told)]
    sought: dict[str, bool] = {}
    unplaced = []
    for ask in question.asks if facts else ():
        if _asks_what_a_note_says(ask, question, situation):
            sought |= dict.fromkeys(due, False)
        elif best := _best_fit(ask, question, facts, situation, sought):
            key, fit = best
            sought[key] = sought.get(key, False) or fit is Fit.NAMED
        else:
            unplaced.append(ask)
    for ask in unplaced:
        left = {key: facts[key] for key in due if key not in sought}
        if not sought or ask.is_open:
            sought |= dict.fromkeys(_meant(ask, question, left, situation), False)
    return sought


def _asks_what_a_note_says(ask: Ask, question: Question, situation: Situation) -> bool:
    sources = _SOURCES & (stems(situation.request) | question.words)
    return bool(sources) and not question.is_foreign and _WHAT_IT_SAYS.search(ask.text) is not None


def _best_fit(
    ask: Ask, question: Question, facts: dict[str, Topic], situation: Situation, taken: dict[str, bool]
) -> tuple[str, Fit] | None:
    """The best fit wins; then a fact that is still to be given; then the one that is mentioned first."""
    ranked = []
    for order, (key, topic) in enumerate(facts.items()):
        fit, place = max(_fits(ask, question, topic, situation), key=lambda one: (one[0], -one[1]))
        is_early = topic.after is not None and topic.after not in situation.told
        if fit and not (is_early and place < 0):
            shared = len(stems(f"{topic.name} {topic.aliases} {topic.about}").intersection(ask.words))
            is_own = not stems(topic.name).isdisjoint(ask.words)
            is_new = key not in situation.told and key not in taken
            ranked.append(((fit, not is_early, is_new, -place, is_own, shared, -order), key, fit))
    return max(ranked)[1:] if ranked else None


def _fits(ask: Ask, question: Question, topic: Topic, situation: Situation) -> Iterator[tuple[Fit, int]]:
    """Each way in which it fits, with the place of the word that shows it. A question word has the place -1."""
    yield Fit.NONE, 0
    names = stems(f"{topic.name} {topic.aliases}")
    own = (names - OF_FORM or names) | stems(topic.value) - stems(situation.request)
    stated = _stated_words(situation) - own
    synonyms = with_synonyms(names - stems("name called number")) - stated
    described = stems(f"{topic.about} {topic.value}") - OF_FORM
    described = with_synonyms(described) if question.is_foreign else described
    described |= stems("number") if topic.is_number else frozenset()
    is_elsewhere = _is_about_something_else(ask, question, topic, situation)
    is_near = question.is_on_task(ask) and not is_elsewhere
    if ask.is_about_a_fault and not cues.FAULT.find(topic.about):
        is_near = False
    may_be_related = not is_elsewhere and not ask.is_about_a_fault
    for place, word in enumerate(ask.words):
        if word in own and (is_near or not ask.is_about_a_fault or ask.is_open):
            yield Fit.NAMED, place
        elif word in synonyms and (is_near or not (ask.is_about_a_fault or (is_elsewhere and place > 1))):
            yield Fit.NAMED if place <= 1 else Fit.DESCRIBED, place
        elif (is_near and word in described) or (may_be_related and _is_of_family(word, ask, topic)):
            yield Fit.DESCRIBED, place
    if ask.kind and is_near and _is_of_kind(topic, ask.kind):
        is_loose = ask.kind == "name" or (ask.kind == "who" and names.isdisjoint(_PEOPLE))
        yield Fit.DESCRIBED if is_loose else Fit.NAMED, -1


def _is_of_family(word: str, ask: Ask, topic: Topic) -> bool:
    """An address for a destination, or a date for a time."""
    if word in _TIME_OR_PLACE and word not in _unambiguous(frozenset(ask.words)):
        return False
    names = _unambiguous(stems(f"{topic.name} {topic.aliases}"))
    return any(word in family and not family.isdisjoint(names) for family in (_PLACES, _DATES))


def _unambiguous(words: frozenset[str]) -> frozenset[str]:
    """A departure may be a time or a place, but a departure date is no place, and a departure city no time."""
    others = words - _TIME_OR_PLACE
    return words if others.isdisjoint(_TIMES) and others.isdisjoint(_PLACES) else others


def _stated_words(situation: Situation) -> frozenset[str]:
    return stems(" ".join(topic.aliases or topic.name for topic in situation.stated.values())) - OF_FORM


def _is_of_kind(topic: Topic, kind: str) -> bool:
    names = stems(f"{topic.name} {topic.aliases}")
    if kind == "amount":
        is_numeric = topic.is_number or topic.value[:1].isdigit()
        return is_numeric and (names.isdisjoint(_TIMES) or not names.isdisjoint(stems("time minutes")))
    if kind in ("who", "name"):
        return not names.isdisjoint(_NAMED) or (topic.value[:1].isupper() and names.isdisjoint(_TIMES | _PLACES))
    return not _unambiguous(names | stems(topic.about)).isdisjoint(_TIMES if kind == "when" else _PLACES)


def _is_about_something_else(ask: Ask, question: Question, topic: Topic, situation: Situation) -> bool:
    """By its question word, or by the first thing that it names."""
    if ask.kind and _is_of_kind(topic, ask.kind) and ask.kind not in ("who", "name"):
        return False
    if ask.kind in ("when", "amount") or (ask.kind == "where" and topic.is_number):
        return True
    head = next((word for word in ask.words if word not in OF_FORM), None)
    own = with_synonyms(stems(f"{topic.name} {topic.aliases}")) | stems(f"{topic.about} {topic.value}")
    if head is None or head in own or (question.is_foreign and head in with_synonyms(own)):
        return False
    describes_the_stated = any(head in stems(one.about) for one in situation.stated.values())
    if head in _stated_words(situation) or (ask.is_open and is_concept(head) and describes_the_stated):
        return True
    if not own.isdisjoint(ask.words):
        return False
    if head in _PLACES:
        return topic.is_number and not _is_of_kind(topic, "where")
    return head in _TIMES and not _is_of_kind(topic, "when")


def _meant(ask: Ask, question: Question, left: dict[str, Topic], situation: Situation) -> list[str]:
    """For one that names no topic: "Which one?" takes its meaning from what else the reply says."""
    if ask.wants_more:
        return []
    left = {key: one for key, one in left.items() if not _is_about_something_else(ask, question, one, situation)}
    is_of_another = bool(ask.words) and ask.words[0] in stems(" ".join(situation.beside_the_point)) - OF_FORM
    if is_of_another and re.match(r"(?:which|what) (?!is|are|do|does|should|would)", ask.text):
        return []
    if ask.is_about_a_fault:
        left = {key: topic for key, topic in left.items() if cues.FAULT.find(topic.about)}
    is_empty = _OF_GOING_ON.issuperset(ask.words)
    is_guess = _A_GUESS.search(ask.text) is not None and not is_empty
    is_foreign = question.is_foreign and _is_focused_abroad(ask, question)
    if question.has_a_result and not (ask.is_open or ask.is_request or is_empty or is_guess):
        return []  # an offer, after a guess
    if not (is_empty or is_guess or is_foreign or question.is_on_task(ask)):
        return []
    context = question.words if is_empty and ask.words else question.context
    if named := [key for key, topic in left.items() if context & with_synonyms(stems(f"{topic.name} {topic.aliases}"))]:
        return named[:1] if ask.is_open else named
    shared = {key: len(context & stems(f"{topic.about} {topic.value}")) for key, topic in left.items()}
    if any(shared.values()):
        return [max(shared, key=shared.__getitem__)]
    if not is_foreign and (question.is_only_stated or not (is_guess or _is_focused(ask, situation))):
        return []
    return [key for key, topic in left.items() if is_guess or not _names_another_thing(ask, topic, situation)][:1]


def _is_focused(ask: Ask, situation: Situation) -> bool:
    """It asks for one thing in the request's own words, or about the job."""
    if _OF_GOING_ON.issuperset(ask.words) or not (ask.is_open or ask.is_request):
        return False
    return ask.is_about_the_job or bool(ask.kind) or not stems(situation.request).isdisjoint(ask.words)


def _names_another_thing(ask: Ask, topic: Topic, situation: Situation) -> bool:
    """The first thing that it names is one that tools take, and is neither the topic nor in the request."""
    head = next((word for word in ask.words if word not in OF_FORM), "")
    near = with_synonyms(stems(f"{topic.name} {topic.aliases} {topic.about}")) | stems(situation.request)
    return is_concept(head) and head not in near


def _is_focused_abroad(ask: Ask, question: Question) -> bool:
    """Its words are unknown, but it asks for one thing, and about the two who speak."""
    if not ask.words or not (ask.is_open or ask.is_request) or question.is_about_a_pastime(ask):
        return False
    return len(ask.words) == 1 or cues.YOU_OR_I.find(ask.text, foreign=True) is not None


def _seeks_job(question: Question, tool: Topic, situation: Situation) -> bool:
    job = stems(f"{tool.name} {tool.about} {tool.value}")
    job = with_synonyms(job) if question.is_foreign else job
    says_why = question.mentions_a_fault or tool.shown_tool in question.text
    for ask in question.asks:
        shared = job.intersection(ask.words)
        if says_why and (question.is_foreign or shared or not question.is_far_off(ask, _OF_GOING_ON)):
            return True
        if situation.has_failed and not ask.wants_more and _OF_GOING_ON.issuperset(ask.words):
            return True
        if len(shared) >= 2 or (question.is_on_task(ask) and not ask.wants_more and question.known(ask.words)):
            return True
        if not ask.wants_more and _OF_GOING_ON.issuperset(ask.words) and len(job & question.context) >= 2:
            return True
    return False
