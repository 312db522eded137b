"""The checkouts of tau-bench and BFCL, and a server that stands in for GitHub's copy of them."""

import io
import shutil
import tarfile


def unpacked(shared, name, folder):
    shutil.unpack_archive(shared / "data" / f"{name}.tar.xz", folder)
    return folder / {"tau-bench": "tau-bench", "bfcl-multi-turn": "gorilla"}[name]


def archive_of(checkout, top):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz", compresslevel=1) as tar:
        tar.add(checkout, top)
    return buffer.getvalue()
