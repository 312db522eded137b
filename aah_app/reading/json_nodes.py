"""JSON and JSON Lines that people write, as nodes."""

import functools
import json
import re
from pathlib import Path
from typing import Any

from aah_app.reading.json_values import NotJson, json_values
from aah_app.reading.nodes import Builder, Node
from aah_app.reading.problems import Problem, quoted, refuse

_STRING = r'("(?:[^"\\\n]++|\\.)*+"?)'
_COMMENT = re.compile(rf"{_STRING}|(?://|#)[^\n]*|/\*(?s:.*?)\*/")
_LAST_COMMA = re.compile(rf"{_STRING}|,(?=\s*+[\]}}])")
_CODE = re.compile(rf"{_STRING}|(?<![\w.+-])(0[0-9]+)(?![\w.])")
_ADVICE = {
    "Expecting ','": "expected a comma or a closing bracket",
    "Expecting ':'": "expected a colon",
    "Expecting property": "expected a key in double quotes",
    "Expecting value": "expected a value (text goes in double quotes)",
    "Invalid \\": r"write a backslash as \\",
    "Invalid control": "a quote is not closed on this line",
    "Unterminated": "a quote is not closed on this line",
}


def parse_json(text: str, file: Path | str, problems: list[Problem], by_line: bool = False) -> list[Node]:
    """Each top-level value. With `by_line`, a broken line is noted and the lines after it are still read."""
    for allowed in (_COMMENT, _LAST_COMMA):
        text = allowed.sub(lambda match: (match[1] or "\n" * match[0].count("\n") or " ").replace("\t", r"\t"), text)
    text = _CODE.sub(lambda match: match[1] or f'"{match[2]}"', text)  # a bare 0123
    nodes, lines = [], list[str]()
    for line, value in json_values(text, _Decoder(Builder(file, problems))):
        if not isinstance(value, NotJson):
            nodes.append(value)
            continue
        advice = next((words for start, words in _ADVICE.items() if value.cause.startswith(start)), value.cause)
        lines = lines or text.split("\n")
        rest = lines[value.line - 1][value.column - 1 :][:20] if advice.startswith("expected") else ""
        cause = f"This is not valid JSON: {advice}{f', but found {quoted(rest)}' if rest else ''}."
        if not by_line or lines[line - 1].strip() in "{[":
            raise refuse(file, f"line {value.line}", cause)
        cause = cause if value.line == line else "This line is cut short. Close its brackets."
        problems.append(Problem(file, f"line {line}", cause))
    return nodes


class _Decoder(json.JSONDecoder):
    """The standard parser, with a hook around each value that it scans."""

    def __init__(self, builder: Builder) -> None:
        super().__init__(object_pairs_hook=builder.mapping, parse_int=str)
        self._builder, self._line, self._counted = builder, 1, 0
        parse_object, parse_array = vars(self)["parse_object"], vars(self)["parse_array"]
        self.parse_object = lambda at, strict, scan, *hooks: parse_object(at, strict, self._placing(scan), *hooks)
        self.parse_array = lambda at, scan: parse_array(at, self._placing(scan))
        self.scan_once = self._placing(json.scanner.py_make_scanner(self))  # type: ignore[attr-defined]

    def _placing(self, scan: Any) -> Any:
        return functools.partial(self._node, scan)

    def _node(self, scan: Any, text: str, start: int) -> tuple[Node, int]:
        self._line += text.count("\n", self._counted, start) - text.count("\n", start, self._counted)
        self._counted, place = start, f"line {self._line}"
        with self._builder.value(place):
            value, end = scan(text, start)
        if text[start] in '"{[':
            return Node(value, place), end
        typed = text[start:end].replace("NaN", "")  # how pandas and Python write an empty cell
        return Node(Node.bare(typed, place).value, place, typed), end
