"""Reading the files that a lecture names."""

import re
from pathlib import Path
from typing import Any

import tomli

from seqbayes.errors import LectureError
from seqbayes.lecture.settings.kinds import MAX_FILE_BYTES

_MAX_TOML_BYTES = 6_000_000  # room for as many typed points as a data file may have rows
_DEEPEST = 16
_DEEP_KEY = re.compile(rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{_DEEPEST}}}""", re.ASCII)


def expanded(path: Path) -> Path:
    """With a leading ~ or ~name replaced by that home folder."""
    try:
        return path.expanduser()
    except RuntimeError:
        raise LectureError(f"{path}: there is no home folder for {path.parts[0]}.") from None


def check_size(size: int, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise LectureError(f"The file has {size / 1e6:,.1f} MB; the limit is {limit / 1e6:.0f} MB.")


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise LectureError("This is not a file.")
        check_size(size, limit)
        return path.read_bytes()
    except OSError as error:
        raise LectureError(f"Cannot read the file: {error.strerror}.") from None


def read_text(path: Path) -> str:
    """Of a TOML file."""
    try:
        return read_bytes(path, _MAX_TOML_BYTES).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise LectureError("This is not UTF-8 text. Save it as UTF-8, which TOML requires.") from None


def write_new(path: Path, text: str) -> None:
    """An existing file is never overwritten."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        if path.exists() and isinstance(error, FileExistsError | IsADirectoryError):
            raise LectureError(f"{path} already exists and is left as it is. Choose another name.") from None
        raise LectureError(f"Cannot write {path}: {error.strerror}.") from None


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return parse_toml(text)
    except LectureError:
        raise
    except tomli.TOMLDecodeError as error:
        line = text.split("\n")[error.lineno - 1]
        raise LectureError(f"This is not valid TOML: {error}.{_hint(line, error.colno - 1)}") from None
    except (ValueError, RecursionError) as error:
        raise LectureError(f"This is not valid TOML: {error}.") from None


def parse_toml(text: str) -> dict[str, Any]:
    """The parser's time and memory grow as the square of a key's depth, so a deep key is refused first."""
    if deep := _DEEP_KEY.search(text):
        line = text.count("\n", 0, deep.start()) + 1
        raise LectureError(f"A key on line {line} has more than {_DEEPEST} dotted parts, which is the limit.")
    return tomli.loads(text)


def _hint(line: str, column: int) -> str:
    """The line at fault, and the commonest slips of people new to TOML."""
    if any(quote in line for quote in "“”‘’"):
        advice = 'Use straight quotes ("), not curly ones.'
    elif any(space in line for space in "\u00a0\u3000"):
        advice = "It holds a no-break or full-width space."
    elif re.search(r'"[^"]*\\', line[:column]):
        advice = "Put LaTeX or a Windows path in 'single quotes', or double each backslash."
    elif line[:column].rstrip().endswith(("=", "[", ",")) and "=" in line[:column]:
        advice = 'Text needs "quotes"; a number is written like 0.5; true and false are in lower case.'
    else:
        advice = ""
    quoted = "".join(letter if letter.isprintable() else " " for letter in line[:80]).strip()
    return f" {advice}".rstrip() + (quoted and f"\n    {quoted}")
