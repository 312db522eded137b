"""Tell a model's reasoning from its reply, where a server without a reasoning parser sends both as one text."""

import re
from typing import NamedTuple

from langchain_core.messages import AIMessage

OPENINGS = ("<think>", "<thinking>", "<thought>", "[THINK]")
CLOSINGS = tuple(f"{tag[0]}/{tag[1:]}" for tag in OPENINGS)
_TAG = re.compile("|".join(map(re.escape, ("```", *OPENINGS, *CLOSINGS))))
# A tag that is part of a sentence, or in quotes, is being talked about.
_WORDS_BEFORE = re.compile(r"""(?:[\w:,] |[\s(]["'`]|[“‘(])\Z|\A["'`]\Z""")
_WORDS_AFTER = re.compile(r" (?:is|and|tags?|marks|opens|starts|begins|closes|ends)\b")
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')


class Parts(NamedTuple):
    text: str
    reasoning: str = ""


def split_reasoning(whole: str) -> Parts:
    """A thought that was cut off runs to the end. One whose opening tag was in the prompt runs from the start."""
    if not _TAG.search(whole) or _JSON.match(whole):
        return Parts(whole)
    said: list[str] = []
    thoughts: list[str] = []
    start, closing, fenced, mentioned = 0, "", False, False
    for tag in _TAG.finditer(whole):
        piece = slice(start, tag.start())
        if closing:
            if tag[0] == closing and whole[tag.start() - 1] + whole[tag.end() : tag.end() + 1] != "``":
                thoughts.append(whole[piece])
                start, closing = tag.end(), ""
        elif tag[0] == "```":
            fenced = not fenced
        elif fenced or _is_mention(whole, tag):
            mentioned = mentioned or tag[0] in OPENINGS
        elif tag[0] in OPENINGS:
            said.append(whole[piece])
            start, closing = tag.end(), CLOSINGS[OPENINGS.index(tag[0])]
        elif not mentioned:
            thoughts.append(whole[piece])
            start = tag.end()
    if not start:
        return Parts(whole)
    (thoughts if closing else said).append(whole[start:])
    return Parts(paragraphs(*said), paragraphs(*thoughts))


def parts_of(message: AIMessage) -> Parts:
    """For any model's reply: the adapters have split theirs already, and a ready-made model has not."""
    if (reasoning := message.response_metadata.get("reasoning")) is not None:
        return Parts(str(message.text), reasoning)
    return split_reasoning(str(message.text))


def paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, map(str.strip, texts)))


def _is_mention(whole: str, tag: re.Match[str]) -> bool:
    if tag[0] in CLOSINGS and whole.startswith("\n", tag.end()):
        return False
    before = whole[max(tag.start() - 2, 0) : tag.start()]
    return bool(_WORDS_BEFORE.search(before) or _WORDS_AFTER.match(whole, tag.end()))
