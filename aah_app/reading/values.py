"""Single values as people type them."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from aah_app.reading.nodes import Node
from aah_app.reading.problems import folded, quoted, suggestion

_YES = {"true", "yes", "y", "on", "1", "1.0", "t", "x", "wahr", "vrai", "verdadero", "ja", "oui"}
_NO = {"false", "no", "n", "off", "0", "0.0", "f", "falsch", "faux", "falso", "nein", "non"}


class Misfit(ValueError):
    """A value cannot be read as what is wanted."""


def as_bool(node: Node) -> bool:
    word = folded(node.text).removesuffix(".")
    if word not in _YES | _NO:
        raise Misfit(f"{quoted(node.text)} is neither yes nor no. Write true or false.")
    return word in _YES


def as_number(node: Node) -> int | float:
    if type(node.value) in (int, float):
        return node.value
    text = unicodedata.normalize("NFKC", node.text).strip().replace("\u2212", "-")
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text):
        whole, part = text.replace(",", ""), text.replace(",", ".")
        raise Misfit(f"{quoted(text)} could be {whole} or {part}. Write the one that you mean.")
    if match := re.fullmatch(r"[-+]?[1-9]\d{0,2}(?P<gap>[,. '])\d{3}((?P=gap)\d{3})*([.,]\d+)?", text):
        text = text if match["gap"] == "." and len(re.findall("[.,]", text)) == 1 else text.replace(match["gap"], "")
    value = Node.bare(re.sub(r"^([-+]?)0+(?=\d)", r"\1", text.replace(",", ".")), "").value
    if type(value) not in (int, float):
        raise Misfit(f"{quoted(node.text)} is not a number. Write digits only, such as 12 or 0.5.")
    return value


def as_integer(node: Node) -> int:
    value = as_number(node)
    if value != int(value):
        raise Misfit(f"{quoted(node.text)} is not a whole number.")
    return int(value)


def as_choice(node: Node, choices: Iterable[Any]) -> Any:
    known = {choice if isinstance(choice, str) else Node(choice).text: choice for choice in choices}
    if node.text in known:
        return known[node.text]
    typed = (folded(node.text), folded(node.text).removesuffix("."))
    alike = [word for word in known if folded(word) in typed or known[word] == node.value]
    if len(alike) != 1:
        raise Misfit(f"{quoted(node.text)} is not allowed here. {suggestion(node.text, known)}")
    return known[alike[0]]
