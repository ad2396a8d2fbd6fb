"""Reading the files that a lecture names."""

import tomllib
from pathlib import Path
from typing import Any

from seqbayes.errors import LectureError
from seqbayes.lecture.kinds import MAX_FILE_BYTES

_MAX_TOML_BYTES = 5_000_000


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise LectureError("This is not a file.")
        if size > limit:
            raise LectureError(f"The file has {size / 1e6:,.1f} MB; the limit is {limit / 1e6:.0f} MB.")
        return path.read_bytes()
    except OSError as error:
        raise LectureError(f"Cannot read the file: {error.strerror}.") from None


def read_toml(path: Path) -> dict[str, Any]:
    try:
        text = read_bytes(path, _MAX_TOML_BYTES).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise LectureError("This is not UTF-8 text. Save it as UTF-8, which TOML requires.") from None
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise LectureError(f"This is not valid TOML: {error}.{_hint(text, str(error))}") from None


def _hint(text: str, error: str) -> str:
    """The commonest slips of people new to TOML."""
    if any(quote in text for quote in "“”‘’") and "Invalid value" in error:
        return ' Use straight quotes ("), not curly ones.'
    if "Invalid value" in error:
        return ' Text needs "quotes"; a number is written like 0.5; true and false are in lower case.'
    if any(word in error for word in ("Unescaped", "hex value")):
        return " Write a Windows path with / or in 'single quotes'."
    return ""
