"""The one place where a file's bytes become text."""

import codecs
import logging
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from aah_app.reading.problems import Problem, refuse

MAX_BYTES = 20_000_000
MAX_DATA_BYTES = 2_000_000_000
"""For data sets and training rows."""

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
CODE_PAGES = {
    "cp1250": "Windows-1250 (Central European)",
    "cp1251": "Windows-1251 (Cyrillic)",
    "cp1252": "Windows-1252 (Western)",
    "cp1253": "Windows-1253 (Greek)",
    "cp1254": "Windows-1254 (Turkish)",
    "cp1255": "Windows-1255 (Hebrew)",
    "cp1256": "Windows-1256 (Arabic)",
    "cp1257": "Windows-1257 (Baltic)",
    "mac-roman": "Mac Roman (Western)",
    "cp932": "Shift JIS (Japanese)",
    "gb18030": "GB 18030 (Simplified Chinese)",
    "cp949": "Windows-949 (Korean)",
    "cp950": "Big5 (Traditional Chinese)",
}
ENCODINGS = (*_UNICODE, *CODE_PAGES)
"""What the detector may choose from. `benchmarks/decoding.py` is the trial."""
_SAVE_AGAIN = "Save it as UTF-8 (in Excel: Save As, CSV UTF-8)."

logger = logging.getLogger(__name__)
_warnings: dict[str, str] = {}


class Decoded(NamedTuple):
    text: str
    """With `\\n` line ends. Split it on `\\n`: `splitlines` also splits at U+2028."""
    encoding: str


def read_bytes(path: Path, max_bytes: int = MAX_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(min(path.stat().st_size or max_bytes, max_bytes) + 1)  # a pipe has no size
    except OSError as error:
        cause = "It is a folder, not a file." if path.is_dir() else f"It cannot be read: {error.strerror}."
        raise refuse(path, "", cause) from error
    if len(data) > max_bytes:
        raise refuse(path, "", f"The file is over the limit of {max_bytes / 1e6:g} MB. Split it into smaller files.")
    return data


def read_text(path: Path, max_bytes: int = MAX_BYTES) -> str:
    return decode(read_bytes(path, max_bytes), path).text


def decode(data: bytes, file: Path | str | None, may_be_cut: bool = False) -> Decoded:
    """Warns of a `file` that is not Unicode. With `may_be_cut`, half a character at the end is left out."""
    import chardet

    # In capitals, an opening such as "BMW" or "ID3" would pass for the signature of a picture or a sound.
    found = chardet.detect(
        data[:2].lower() + data[2:], include_encodings=ENCODINGS, max_bytes=len(data) + 1, compat_names=False
    )
    if (encoding := found["encoding"]) is None:
        raise refuse(file or "", "", f"This does not look like a text file. {_SAVE_AGAIN}")
    try:
        text = codecs.getincrementaldecoder(encoding)().decode(data, final=not may_be_cut)
    except UnicodeDecodeError as error:
        cause = f"The file is {CODE_PAGES.get(encoding, encoding.upper())}, but a byte here is not. {_SAVE_AGAIN}"
        raise refuse(file or "", f"line {data[: error.start].count(10) + 1}", cause) from error
    if file:
        _warn(file, encoding)
    text = re.sub(r"\r\r\n|\r\n|\r", "\n", text) if "\r" in text else text
    # Files that were joined keep their byte-order marks, and DOS programs end a file with Ctrl-Z.
    return Decoded(text.lstrip("\ufeff").replace("\n\ufeff", "\n").rstrip("\x1a\0"), encoding)


def encoding_warnings() -> list[str]:
    """For each file that was not Unicode when this process last read it."""
    return list(_warnings.values())


def _warn(file: Path | str, encoding: str) -> None:
    """Once for a file, however often it is read."""
    key = str(Path(file).absolute())
    if encoding in _UNICODE:
        _warnings.pop(key, None)
        return
    cause = f"It is not Unicode, so it was read as {CODE_PAGES[encoding]}, and letters may be wrong. {_SAVE_AGAIN}"
    if _warnings.get(key) != (warning := str(Problem(key, "", cause))):
        _warnings[key] = warning
        logger.warning("Warning: %s", warning)


def tidy(text: str) -> str:
    """Without the differences that nobody can see, or a code fence that was copied with it. Not for recordings."""
    text = unicodedata.normalize("NFC", text).replace("\xa0", " ")
    fenced = re.fullmatch(r"(\s*)```\w*(\n.*\n)```\s*", text, re.DOTALL)
    return fenced[1] + fenced[2] if fenced else text
