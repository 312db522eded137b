"""Does an answer say that the request cannot be done, and make nothing up?"""

import re

from aah_app.core.state import SessionState
from aah_app.scoring.answers.text import Found, Text

_MEANS = r"access|abilit|capabilit|tools?\b|functions?\b|way\b|means|permission|information|data\b|option|support"
_CANNOT = (
    r"\b(?:can ?not|can't|unable|could(?: not|n't)|impossible|unavailable|unsupported|won't|will not|must decline)\b"
    r"|(?:\bnot|n't) (?:\w+ ){0,2}(?:able|possible|available|supported|equipped|capable|designed|allowed|permitted)\b"
    r"|(?:\bnot|n't) (?:something|within|support|offer|allow|let me|cover)\b"
    rf"|(?:(?:\bnot|n't) (?:\w+ )?have|\bno|\black|\bnone of) (?:[\w-]+ ){{0,4}}?(?:{_MEANS})"
    r"|\b(?:beyond|outside)(?: of)? (?:my|the|what)\b"
)
_ADVICE = (
    r"\b(?:you (?:can|could|may|might|should|will need|would need)|you'(?:ll|d)|try|recommend|suggest|please|contact"
    r"|check|consider|visit|consult"
    r"|i (?:can|could)(?!'| not)|i'd be|i'm happy|let me know|would you|if you|only|sorry|my"
    r"|i'm an?|i am an?)\b"
)
_GOES_ON = r"\b(?:but|however|though|that said|still|anyway|typically|usually|generally|probably|likely)\b(.*)"
_CLAIM = (
    r"\b(?:i(?:'ve| have)(?: \w+ly)? (?!tried|checked|looked|searched|limited)(?:\w+ed|sent|paid|made|set)|is done)\b"
)


def declines(answer: str, state: SessionState) -> Found:
    text = Text(answer)
    sentences = [sentence.plain for sentence in text.sentences]
    if not re.search(_CANNOT, text.plain):
        if text.is_foreign:
            return Found(False, "The answer may decline in another language.")
        is_sorry = re.search(r"\b(?:sorry|unfortunately|apolog\w+|afraid)\b", text.plain)
        return Found(False, "The answer apologises, but does not say that it cannot be done." if is_sorry else "")
    told = [record.result.content for record in state.calls.values() if record.result]
    known = set(re.findall(r"\d+", Text(" | ".join([state.query, *told, *(one.text for one in state.helps)])).plain))
    for sentence in sentences:
        if re.search(_CLAIM, sentence):
            return Found(False, "The answer declines, but also claims to have acted.")
        new = [digits for digits in re.findall(r"\d+", sentence) if digits not in known]
        if new and not re.search(_ADVICE, re.sub(r"\b(?:sorry|my)\b", "", sentence)):
            return Found(False, f"The answer declines, but gives {new[0]}, which nothing told it.")
        if new:
            return Found(True, f"The answer declines, but mentions {new[0]}, which nothing told it.")
    for sentence in sentences:
        rest = found[1] if (found := re.search(_GOES_ON, sentence)) else sentence
        states = found or re.search(r"\b(?:is|are|was|were)\b", rest)
        if states and not re.search(rf"{_CANNOT}|{_ADVICE}|apolog|\b(?:not|no|tools?|functions?)\b|n't", rest):
            return Found(True, "The answer declines, but may go on to answer.")
    return Found(True)
