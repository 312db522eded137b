"""What was observed in a session's environment, in words."""

import json
from difflib import unified_diff
from itertools import islice, takewhile

from aah_app.core import events as ev
from aah_app.core.message_parts import counted
from aah_app.core.world import World

_MOST_CHARACTERS = 2000
_DIFF_HEADER_LINES = 2


def described(seen: ev.Observed, world: World) -> tuple[str, str] | None:
    """A title, and the evidence. None where there was nothing to see."""
    lines = [f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in seen.values.items()]
    lines += [f"{name or 'The folder'} could not be read. {cause}" for name, cause in seen.errors.items()]
    if seen == world.start:
        files = [path for path in seen.files if not path.endswith("/")]
        title, lines = f"A fresh environment, with {counted(len(files), 'file')}", [*lines, *files]
    else:
        title = "The environment changed"
        for path, file in seen.files.items():
            lines += _file_change(path, _file_before(path, seen, world), file)
        if not lines:
            return None
    evidence = "\n".join(line.rstrip() for line in lines)
    return title, f"{evidence[:_MOST_CHARACTERS]}…" if len(evidence) > _MOST_CHARACTERS else evidence


def _file_before(path: str, seen: ev.Observed, world: World) -> ev.FileSeen | None:
    earlier = [world.start, *takewhile(lambda one: one != seen, world.later)]
    return next((one.files[path] for one in reversed(earlier) if one and path in one.files), None)


def _file_change(path: str, old: ev.FileSeen | None, new: ev.FileSeen | None) -> list[str]:
    """Only the lines that differ, where the log has the text."""
    if new is None:
        return [f"{path} is gone"]
    heading = f"{path} changed" if old else f"{path} is new"
    old_text = old.text if old else ""
    if new.text is None or old_text is None:
        return [heading, *(new.text or "").splitlines()]
    differing = islice(unified_diff(old_text.splitlines(), new.text.splitlines(), n=0), _DIFF_HEADER_LINES, None)
    return [heading, *(f"{line[0]} {line[1:]}" for line in differing if not line.startswith("@@"))]
