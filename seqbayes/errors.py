"""The errors that users see as one message, without a traceback."""

import os
import sys
from typing import TextIO


class LectureError(ValueError):
    """Bad input. The message names the setting or file; the command exits with status 2."""


class RenderError(RuntimeError):
    """Good input that could not be rendered, as when a worker is killed. The command exits with status 1."""


def described(error: Exception) -> str:
    """In one message. With SEQBAYES_TRACEBACK, a fault that nobody foresaw is raised again instead."""
    if isinstance(error, LectureError | RenderError):
        return str(error)
    if os.environ.get("SEQBAYES_TRACEBACK"):
        raise error
    cause = " ".join(f"{type(error).__name__}: {error}".split()).rstrip(".:")
    return f"failed with {cause}. SEQBAYES_TRACEBACK=1 shows where."


def tell(*messages: str) -> None:
    """Print each on standard error. The work goes on if nobody is reading."""
    try:
        for message in messages if sys.stderr else ():
            print(f"seqbayes: {message}", file=sys.stderr, flush=True)
    except OSError:
        silence(sys.stderr)


def silence(stream: TextIO) -> None:
    """Discard whatever is written to a broken stream, or Python would fail on it again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
