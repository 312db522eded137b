"""Lists and named values inside one spreadsheet cell or form field."""

import re
from dataclasses import replace

from aah_app.reading.json_nodes import parse_json
from aah_app.reading.nodes import Node
from aah_app.reading.problems import BadFile, Problem, quoted
from aah_app.reading.values import Misfit
from aah_app.reading.yaml_nodes import parse_yaml

_NAME = r"[^\W\d][\w.-]*(?: [\w.-]+){0,3}"
_EQUALS = r"\s*=\s*|\s*:\s+"
_STRAIGHT_QUOTES = str.maketrans("“”„‘’", '"""\'\'')
_QUOTED_OR_BRACKETED = r"""(?<=[=:])\s*(?:"[^"]*"|'[^']*'|\[.*?\]+|\{.*?\}+)(?=\s*(?:[;,\n]|$))"""


def structure(node: Node) -> Node:
    """The JSON or one-line YAML in a cell."""
    for text in dict.fromkeys((node.text, node.text.translate(_STRAIGHT_QUOTES))):
        for parse in (parse_json, parse_yaml):
            problems: list[Problem] = []
            try:
                found = parse(text.strip(), "", problems)
            except BadFile:
                continue
            if len(found) == 1 and not problems and not re.match(r"[{\[]\s*[“„‘]", text.strip()):
                return _placed(found[0], node.place)
    raise Misfit(f"{quoted(node.text)} is not valid JSON. Check its brackets, quotes and commas.")


def _placed(node: Node, place: str) -> Node:
    return replace(node.copy(lambda item: _placed(item, place)), place=place)


def as_list(node: Node, separators: str = "|\n") -> Node:
    """`a | b`, one on each line, or a JSON list."""
    if not isinstance(node.value, str):
        return node
    if re.fullmatch(r"\[.*\]", node.value.strip(), re.DOTALL):
        return structure(node)
    parts = re.split(f"[{re.escape(separators)}]", node.value)
    return Node([Node(part.strip(), node.place) for part in parts if part.strip()], node.place)


def as_named(node: Node) -> Node:
    """`city=Oslo; days=3`, `city: Oslo` on each line, or a JSON object. Other text stays one value."""
    if not isinstance(node.value, str):
        return node
    text = node.value.strip().rstrip(";")
    if text.startswith(("{", "[")):
        return structure(node)
    if not re.match(rf"{_NAME}(?:{_EQUALS})", text):
        return Node.bare(node.value.strip(), node.place)
    # Separators inside a quoted or bracketed value do not count.
    masked = re.sub(_QUOTED_OR_BRACKETED, lambda match: " " + "#" * (len(match[0]) - 1), text)
    starts = list(re.finditer(rf"(?:^|[;,\n|]\s*)({_NAME})(?:\s*=|\s*:(?=\s))", masked))
    named: dict[str, Node] = {}
    for start, following in zip(starts, [*starts[1:], None], strict=True):
        if start[1] in named:
            raise Misfit(f"{quoted(start[1])} is given twice.")
        named[start[1]] = _value(text[start.end() : following.start() if following else None].strip(), node.place)
    return Node(named, node.place)


def _value(text: str, place: str) -> Node:
    if re.fullmatch(r"""\[.*\]|\{.*\}|".*"|'.*'""", text, re.DOTALL):
        return structure(Node(text, place))
    return Node.bare(text, place)
