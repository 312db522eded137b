"""Read a YAML or JSON file into a pydantic model: forgiving about form, strict about meaning."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from aah_app.reading.json_nodes import parse_json
from aah_app.reading.nodes import Node
from aah_app.reading.problems import BadFile, Problem, closest, folded, quoted, refuse, suggestion
from aah_app.reading.text import read_text, tidy
from aah_app.reading.validation import validator_of
from aah_app.reading.yaml_nodes import parse_yaml

JSON_LINES = (".jsonl", ".ndjson")


class Reader:
    """Collects one file's problems. It leaves the nodes in standard form, so later checks can find their places."""

    def __init__(self, file: Path | str) -> None:
        self.file = file
        self.problems: list[Problem] = []

    def note(self, place: str, cause: str) -> None:
        self.problems.append(Problem(self.file, place, cause))

    def raise_problems(self) -> None:
        if self.problems:
            raise BadFile(self.problems)

    def documents(self) -> list[Node]:
        path = Path(self.file)
        text, suffix = tidy(read_text(path)), path.suffix.lower()
        if suffix == ".json" or suffix in JSON_LINES:
            found = parse_json(text, path, self.problems, by_line=suffix in JSON_LINES)
        else:
            found = parse_yaml(text, path, self.problems)
        if not found:
            self.raise_problems()
            raise refuse(path, "", "The file is empty.")
        return found

    def document(self) -> Node:
        first, *others = self.documents()
        if others:
            raise refuse(self.file, others[0].place, "A second document starts here. Keep one in each file.")
        return first

    def check_format(self, root: Node, newest: int) -> None:
        """Stop at a newer format, before its new keys are reported as mistakes."""
        for key, node in root.value.items() if isinstance(root.value, dict) else ():
            if folded(key) == "format" and (version := self.read(node, int | None, "format")) is not None:
                if version > newest:
                    cause = f"It is in format {version}, and this version of AAH reads up to {newest}. Upgrade AAH."
                    raise refuse(self.file, node.place, cause)
                if version < 1:
                    self.note(node.place, f"There is no format {version}. Write 'format: {newest}'.")

    def read(self, node: Node, kind: Any, name: str = "") -> Any:
        """The node as a value of the annotation `kind`, or None after noting why not."""
        try:
            return validator_of(kind).validate_python(node, context=self)
        except ValidationError as error:
            for found in error.errors(include_input=False):
                path, place = found["loc"], node.place_of(*found["loc"])
                key = next((step for step in reversed(path) if isinstance(step, str)), name)
                if found["type"] == "missing":
                    self.note(place, f"'{key}' is {'empty' if node.get(*path) else 'missing'}. Give it a value.")
                    continue
                cause = found["msg"].removeprefix("Value error, ").replace("Input should", "It should")
                cause += "" if cause.endswith((".", "?")) else "."
                self.note(place, f"In '{key}': {cause}" if key and "column" not in place else cause)
            return None

    def standardise(self, node: Node | None, keys: Iterable[str], strict: bool = True) -> None:
        """Respell a mapping's keys as in `keys`. A misspelt one is noted, then read as what it likely means."""
        if node is None or not isinstance(node.value, dict):
            return
        allowed = list(keys)
        if all(key in allowed for key in node.value):
            return
        known = {folded(key): key for key in allowed}
        unused = [key for key in allowed if folded(key) not in map(folded, node.value)]
        standard: dict[str, Node] = {}
        for key, item in node.value.items():
            meant = known.get(folded(key), None if strict else key)
            if meant in standard:
                self.note(item.place, f"The key '{meant}' is also at {standard[meant].place}. Remove one of them.")
            elif meant:
                standard[meant] = item
            elif key != "$schema" and not key.startswith("x-"):
                self.note(item.place, f"{quoted(key)} is not a key here. {_key_fix(key, item, allowed)}")
                if likely := closest(key, unused, 0.7):
                    standard.setdefault(likely, item)
        node.value = standard


def _key_fix(key: str, item: Node, allowed: list[str]) -> str:
    if item.typed == "" and not closest(key, allowed, 0.8):
        return "Inside braces, put text that holds a comma in quotes, and a space after each colon."
    return suggestion(key, allowed) + ("" if closest(key, allowed) else " Start a key of your own with x-.")
