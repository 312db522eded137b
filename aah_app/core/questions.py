"""Is a reply in plain text a question for the user, or the agent's final answer? Rules, on the text alone.

A reply asks where it needs something from the user to go on. An offer of more, after a result or an apology, does not.
"""

import re
from typing import Literal

Move = Literal["request", "proposal", "courtesy", "statement"]

_MOST_READ = 3000
"""Characters at each end of a long reply: a question stands at its start or its end."""
_RESULT_WORDS = 80
"""A reply that states more than this has delivered something, whatever else it asks for."""

_MARKS = "?？؟፧՞\u037e"
_QUOTED = re.compile(
    r"```.*?(?:```|\Z)|`[^`\n]*`|https?://\S+|\"[^\"\n]*\"|“[^”\n]*”|«[^»\n]*»|「[^」\n]*」"
    r"|(?<!\w)'(?:[^'\n]|(?<=\w)'(?=\w)){1,200}'(?!\w)|\([^()\n]*\)|\{.*\}",
    re.DOTALL,
)
_LIST_ITEM = re.compile(r"\s*(?:[-•+>|]|\*\s|\d{1,3}[.)]\s|[a-z]\)\s)")
_SENTENCE_END = re.compile(rf"(?<=[.!{_MARKS}])\s+|(?<=[。！？])")
_ABBREVIATION = re.compile(r"\b(?:e\.g|i\.e|u\.s|etc|vs|mr|mrs|ms|dr|st)\.(?=,| [a-z0-9])")


def _words(*choices: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(choices)})\b")


_ENGLISH = _words(
    "the|you|your|is|are|it|of|and|for|to|what|which|how|where|when|who|would|could|please|with|need|that|this|have"
)
_SUPPLY = (
    "provide|specify|clarify|confirm|tell|give|share|send|supply|enter|indicate|state|choose|select|pick|name|list"
    "|describe|paste|upload|attach|elaborate|define|identify|narrow|type|reply|respond|advise|inform|correct|remind"
)
_REQUEST = _words(
    rf"(?:please|kindly),? (?:\w+ ){{0,4}}?(?:{_SUPPLY}|let (?:me|us) know)",
    r"(?:could|can|would|will) you(?! like| prefer| want| be interested)",
    r"^(?:just |first,? |now,? )?(?:tell|give|send|remind) me|^(?:specify|clarify|provide|confirm) (?:the|a|an|your)",
    r"let (?:me|us) know (?:the|your|which|what|when|where|who|how (?:many|much|long))",
    r"(?:i|we)(?:'ll|'d| will| would)?(?: still| first| also| just)? (?:need|require)"
    r"(?! to (?!know|ask|confirm|clarify|understand|have|get more))",
    rf"(?:if|once|when) you (?:can |could )?(?:{_SUPPLY}|let me know)\b.*\bi(?:'ll|'d| can| will| could| would)",
    r"it would (?:help|be helpful) (?:if you|to know|to have)",
)
_COURTESY = _words(
    r"(?:anything|something) (?:else|more|further|specific)|what else|any other (?:way|questions?|help|requests?)",
    r"(?:further|more|other|additional|any) (?:\w+ )?(?:assistance|help|questions|inquiries|queries|requests)",
    r"(?:assist|help) (?:you )?(?:further|today)|feel free|(?:don't|do not) hesitate|(?:different|another) request",
    r"if you (?:need|require|want|wish|would like|'d like|are interested|have any)|if (?:needed|necessary|desired)",
    r"if you'd like|if (?:this|that|these) (?:is|was|are)(?: not|n't)|if there(?:'s| is) anything",
    r"(?:does|did|is|was) (?:this|that) (?:help|helpful|answer|make sense|what you|look|work for you)",
    r"(?:like|want|need) (?:me to \w+ |to (?:know|see|hear|learn|explore|get) )?(?:any )?(?:more|further|additional)",
    r"try again later|can i help",
)
_PROPOSAL = _words(
    r"would you (?:also |still )?(?:like|prefer|want|be interested)|do you (?:also |still )?(?:want|wish|need)",
    r"shall (?:i|we)|should (?:i|we)|want me to|^need",
)
_OBSTACLE = _words(
    r"can(?:not|'t)|unable|could(?: not|n't)|did(?: not|n't)|(?:do|does|is|are|was|were)(?: not|n't)|not|no|without",
    r"fail\w*|errors?|issues?|problems?|unsuccessful|invalid|incorrect|incomplete|missing|unavailable|down|broken",
    r"unclear|ambiguous|mistakes?|typo|too (?:long|many|broad)|sorry|apologi\w+|unfortunately|seems|appears|timed out",
    r"(?:two|three|several|multiple|many|more than one) (?:\w+ ){0,3}(?:named|called|match\w*|with (?:that|the|this))",
    r"before (?:i|we|proceeding)|about to|to (?:confirm|proceed|continue)",
)
_DELIVERY = _words(
    r"here(?:'s| is| are)|as follows|(?:has|have) been (?!an? |some )\w+ed|successfully|done",
    r"i(?:'ve| have)? (?:found|retrieved|obtained|gathered|fetched|booked|sent|created|added|set|paid)",
)


def asks_user(reply: str) -> bool:
    text = reply if len(reply) <= 2 * _MOST_READ else f"{reply[:_MOST_READ]}\n{reply[-_MOST_READ:]}"
    text = _QUOTED.sub("…", text.replace("’", "'")).casefold()
    text = _ABBREVIATION.sub("", re.sub(r"\*\*|__|^#+", "", text, flags=re.MULTILINE))
    if len(_ENGLISH.findall(text)) * 12 < len(text.split()) or not _ENGLISH.search(text):
        return _ends_on_question(text)
    lines = [line for line in text.splitlines() if line.strip()]
    prose = [line for line in lines if not _LIST_ITEM.match(line)]
    sentences = [part.strip() for line in prose or lines for part in _SENTENCE_END.split(line) if part.strip()]
    moves = [_move(sentence) for sentence in sentences]
    stated = " ".join(sentence for sentence, move in zip(sentences, moves, strict=True) if move == "statement")
    items = [line for line in lines if _LIST_ITEM.match(line)]
    if "request" not in moves and "proposal" not in moves:
        return _lists_questions(items, stated)
    first = next(place for place, move in enumerate(moves) if move in ("request", "proposal"))
    before = " ".join(sentences[:first])
    is_stuck = _OBSTACLE.search(before) is not None
    if "request" not in moves:
        # "Shall I ...?" after a result offers more. After an obstacle, or alone, it asks how to go on.
        if not before or _offers_a_choice(sentences[first]):
            return not (items and _DELIVERY.search(before) and not is_stuck)
        return is_stuck and not _DELIVERY.search(before) and len(before.split()) < _RESULT_WORDS
    if not before or sentences[moves.index("request")].endswith(tuple(_MARKS)):
        return is_stuck or len(before.split()) < _RESULT_WORDS
    has_result = _DELIVERY.search(before) or (
        sum(":" in item for item in items) > 2 and prose[0].rstrip().endswith(":")
    )
    return not (has_result and (items or not is_stuck)) and len(before.split()) < _RESULT_WORDS


def _move(sentence: str) -> Move:
    is_question = sentence.rstrip("*_ ").endswith(tuple(_MARKS))
    request, courtesy = _REQUEST.search(sentence), _COURTESY.search(sentence)
    # "Please give the date, and say if you need more" asks. "If you need more, please give the date" does not.
    if request and (not courtesy or (request.start() < courtesy.start() and _needs_a_fact(sentence, courtesy))):
        return "request"
    if courtesy and not (is_question and _offers_a_choice(sentence)):
        return "courtesy"
    if not is_question:
        return "statement"
    return (
        "proposal" if _PROPOSAL.search(sentence) and not re.match(r"(?:which|what|wh\w+|how) ", sentence) else "request"
    )


def _needs_a_fact(sentence: str, courtesy: re.Match[str]) -> bool:
    opening = sentence[: courtesy.start()].strip(" ,")
    return not (
        opening.endswith(("let me know", "let us know", " a")) or courtesy[0].startswith(("if this", "if that"))
    )


def _offers_a_choice(sentence: str) -> bool:
    return re.search(r", or (?:shall|should|do|would|are|did) (?:i|you|we)\b(?!.* else)", sentence) is not None


def _lists_questions(items: list[str], stated: str) -> bool:
    """A list of questions to the user, as against a result that consists of questions."""
    to_user = [
        item for item in items if item.rstrip().endswith(tuple(_MARKS)) and re.search(r"\b(?:you|your|i)\b", item)
    ]
    return 2 * len(to_user) >= len(items) > 0 and not _DELIVERY.search(stated)


def _ends_on_question(text: str) -> bool:
    """For other languages, and for text too terse to have English's small words."""
    lines = text.strip().splitlines() or [""]
    last = [part for part in _SENTENCE_END.split(lines[-1]) if part.strip()]
    if len(last) > 1 and _move(last[-1]) == "courtesy":
        return False
    return any(mark in lines[-1] or mark in lines[0][-1:] for mark in _MARKS) or _move(lines[-1]) == "request"
