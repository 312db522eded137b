"""Hand a state to a worker. A large one goes as its changes, and the name of a file that is written and read once."""

import threading
from functools import cache, lru_cache
from pathlib import Path

from aah_app.core.scenario import Json
from aah_app.core.tool_state import Base, Change, LargeState
from aah_app.tools.leftovers import new_path

_writing = threading.Lock()


def packed(state: Json) -> Json:
    if not isinstance(state, LargeState):
        return {"whole": state}
    with _writing:
        file = _folder() / state.base.digest
        if not file.exists():
            file.parent.mkdir(
                mode=0o700, parents=True, exist_ok=True
            )  # a server may outlive the system's clearing of old files
            file.with_suffix(".part").write_text(state.base.text, encoding="ascii")
            file.with_suffix(".part").rename(file)
    return {"file": str(file), "changes": state.in_brief["changes"]}


def unpacked(sent: Json) -> Json:
    if "whole" in sent:
        return sent["whole"]
    return LargeState(_read(sent["file"]), [Change.model_validate(change) for change in sent["changes"]])


@cache
def _folder() -> Path:
    return new_path()


@lru_cache(maxsize=8)
def _read(file: str) -> Base:
    return Base(Path(file).name, Path(file).read_text(encoding="ascii"))
