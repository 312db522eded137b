"""A TOML file's values."""

import tomllib
from pathlib import Path
from typing import Any

from aah_app.reading.nodes import TOO_DEEP, is_too_deep
from aah_app.reading.problems import refuse
from aah_app.reading.text import read_text


def read_toml(path: Path) -> dict[str, Any]:
    try:
        values = tomllib.loads(read_text(path))
    except RecursionError:
        raise refuse(path, "", TOO_DEEP) from None
    except ValueError as error:
        raise refuse(path, "", f"This is not valid TOML: {error}.") from None
    if is_too_deep(values):
        raise refuse(path, "", TOO_DEEP)
    return values
