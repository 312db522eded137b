"""Change some values in a YAML text. The lines of all others stay as they were typed, and so does every comment."""

import difflib
import itertools
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from aah_app.core.scenario import Json
from aah_app.reading.nodes import MAX_DEPTH, Node
from aah_app.reading.problems import folded
from aah_app.reading.yaml_nodes import hide_odd_characters


class _Dumper(yaml.SafeDumper):
    """Writes a node that was read as it was typed: `0123` stays bare, and `"12"` quoted."""

    def represent_node(self, node: Node) -> yaml.Node:
        if node.guessed:
            return self.represent_scalar(self.resolve(yaml.ScalarNode, node.text, (True, False)), node.text)
        if isinstance(node.value, str):
            return self.represent_text(node.value, '"')
        return self.represent_data(node.value)

    def represent_text(self, text: str, style: str | None = None) -> yaml.Node:
        if re.search("[\x85\u2028\u2029]", text):  # escaped, since only some readers take them for line ends
            style = '"'
        elif "\n" in text:
            style = "|" if text.rstrip("\n") == text.removesuffix("\n") != "" else '"'
        return self.represent_scalar("tag:yaml.org,2002:str", text, style=style)

    def serialize(self, node: Any) -> None:
        node.flow_style = False  # its lines join a block
        super().serialize(node)

    def ignore_aliases(self, data: Any) -> bool:
        return True


_Dumper.add_representer(Node, _Dumper.represent_node)
_Dumper.add_representer(str, _Dumper.represent_text)


def as_yaml(data: Json | list[Any]) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None, width=10**9)


def patched(text: str, old: Json, new: Json, depth: int = MAX_DEPTH) -> str | None:
    """The text with `new` where it had `old`, or None if it is no block of keys.

    A changed value that lies `depth` levels down is written afresh, whole. Anchors and short forms can make the
    result mean something else, so read it back.
    """
    try:
        layout = _Layout(text)
    except yaml.YAMLError:
        return None
    if not _is_block(layout.root, yaml.MappingNode):
        return None
    lines = layout.lines.copy()
    for edit in reversed(list(layout.edits(layout.root, old, new, depth))):
        lines[edit.start : edit.end] = edit.lines
    return "\n".join([*lines, ""])


class _Edit(NamedTuple):
    start: int
    end: int
    lines: list[str]


class _Loader(yaml.BaseLoader):
    def compose_node(self, parent: Any, index: Any) -> Any:
        """An alias stands where it is written, and not where its anchor is."""
        if self.check_event(yaml.AliasEvent):
            alias = self.get_event()
            return yaml.ScalarNode("alias", alias.anchor, alias.start_mark, alias.end_mark)
        self.anchors.clear()
        return super().compose_node(parent, index)


class _Layout:
    """Where a text's values and comments stand. Its edits come in the order of the text."""

    def __init__(self, text: str) -> None:
        text = text.removesuffix("\n") + "\n"
        self.lines = text.split("\n")[:-1]
        self.root = yaml.compose(hide_odd_characters(text), Loader=_Loader)
        self._bare = _without_scalars(hide_odd_characters(text)).split("\n")

    def edits(self, node: Any, old: Any, new: Any, depth: int) -> Iterator[_Edit]:
        of_kind = self._mapping_edits if isinstance(node, yaml.MappingNode) else self._list_edits
        return of_kind(node, old, new, depth - 1)

    def _mapping_edits(self, node: Any, old: Json, new: Json, depth: int) -> Iterator[_Edit]:
        changed = [name for name in old | new if repr(old.get(name, ...)) != repr(new.get(name, ...))]
        column = node.value[0][0].start_mark.column
        for key, value in node.value:
            name = _name_for(key.value, old | new)
            if name not in changed:
                continue
            changed.remove(name)
            start, end = key.start_mark.line, max(key.end_mark.line, _last_line(value)) + 1
            if name not in new:
                yield self._rewritten(start, end, column, None)
            elif depth and _can_enter(value, old.get(name), new[name]):
                yield from self.edits(value, old[name], new[name], depth)
            else:
                yield self._rewritten(start, end, column, {name: new[name]})
        if added := {name: new[name] for name in changed if name in new}:
            end = _last_line(node) + 1
            yield _Edit(end, end, _indented(added, column))

    def _list_edits(self, node: Any, old: list[Any], new: list[Any], depth: int) -> Iterator[_Edit]:
        starts = [self._dash_line(item) for item in node.value]
        ends = [_last_line(item) + 1 for item in node.value]
        column = self.lines[starts[0]].index("-")
        matcher = difflib.SequenceMatcher(None, list(map(repr, old)), list(map(repr, new)), autojunk=False)
        for kind, old_from, old_to, new_from, new_to in matcher.get_opcodes():
            pairs = itertools.zip_longest(range(old_from, old_to), range(new_from, new_to))
            for was, now in () if kind == "equal" else pairs:
                if was is None:
                    place = ends[old_to - 1] if old_to else starts[0]
                    yield _Edit(place, place, _indented([new[now]], column))
                elif now is None:
                    yield self._rewritten(starts[was], ends[was], column, None)
                elif depth and _can_enter(node.value[was], old[was], new[now]):
                    yield from self.edits(node.value[was], old[was], new[now], depth)
                else:
                    yield self._rewritten(starts[was], ends[was], column, [new[now]])

    def _dash_line(self, item: Any) -> int:
        lines_up = range(item.start_mark.line, -1, -1)
        return next((number for number in lines_up if self._bare[number].lstrip().startswith("-")), 0)

    def _rewritten(self, start: int, end: int, column: int, data: Json | list[Any] | None) -> _Edit:
        """The first line keeps its comment, and the other lines' comments go above it."""
        comments = [self._comment(number) for number in range(start, end)]
        first = self.lines[start]
        dash = first[:column].rstrip()  # where this is the first key of an item
        if data is None:
            lines = [dash] if dash else []
        else:
            lines = _indented(data, column)
            lines[0] = first[:column] + lines[0][column:] + comments.pop(0)
        margin = first[: len(first) - len(first.lstrip())]
        return _Edit(start, end, [*(margin + comment.lstrip() for comment in comments if comment), *lines])

    def _comment(self, number: int) -> str:
        """With the spaces before it."""
        found = re.search(r"(?<![ \t])[ \t]*#", self._bare[number])
        return self.lines[number][found.start() :] if found else ""


def _without_scalars(text: str) -> str:
    """Each is overwritten in place, so that any `#` that is left starts a comment."""
    parts, done = [], 0
    for token in yaml.scan(text, Loader=yaml.BaseLoader):
        if isinstance(token, yaml.ScalarToken) and token.start_mark and token.end_mark:
            start, end = token.start_mark.index, token.end_mark.index
            if token.style in ("|", ">"):  # its first line may have a comment
                start = text.index("\n", start)
            parts += [text[done:start], re.sub(r"[^\n]", "x", text[start:end])]
            done = max(start, end)
    return "".join([*parts, text[done:]])


def _name_for(key: str, names: Json) -> str:
    return key if key in names else next((name for name in names if folded(name) == folded(key)), key)


def _is_block(node: Any, kind: type) -> bool:
    return isinstance(node, kind) and not node.flow_style  # type: ignore[attr-defined]


def _can_enter(node: Any, old: Any, new: Any) -> bool:
    """Whether the change can be made part by part."""
    if isinstance(old, dict) and isinstance(new, dict) and new:
        return _is_block(node, yaml.MappingNode)
    if isinstance(old, list) and isinstance(new, list) and new:
        return _is_block(node, yaml.SequenceNode) and len(node.value) == len(old)
    return False


def _indented(data: Json | list[Any], column: int) -> list[str]:
    return [" " * column + line if line else "" for line in as_yaml(data).removesuffix("\n").split("\n")]


def _last_line(node: Any) -> int:
    """A block ends where the next thing starts, which is after the comments that belong to that."""
    if isinstance(node, yaml.ScalarNode) or node.flow_style:
        return node.end_mark.line - (node.end_mark.column == 0)
    last = node.value[-1]
    return max(map(_last_line, last if isinstance(last, tuple) else [last]))
