"""The two papers' files: readers, importers, and RoTBench's own protocol.

The importer loads when it is used, so that scoring a file of predictions does not wait for the database's libraries.
"""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from aah_app.store.sessions import Store


def recognise(path: Path) -> bool:
    """Is this a file of either paper's, or a folder that holds one?"""
    from aah_app.datasets.importer import find

    return any(found.kind != "other" for found in find(path))


def import_path(store: "Store", path: Path) -> list[str]:
    """Import all of it or, on AahError, none. Returns lines that account for every JSON file."""
    from aah_app.datasets.importer import import_files

    return import_files(store, path)
