"""Processes of our own, which end with their parent however that ends."""

import os
import subprocess
import sys
from collections.abc import Mapping
from typing import BinaryIO


def start(module: str, environment: Mapping[str, str]) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module],  # -P: the lecturer's folder cannot shadow a module
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | dict(environment),
        # Ctrl-C is for the parent, which ends them. Each system ignores the other's way of saying so.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def pipes() -> tuple[BinaryIO, BinaryIO]:
    """In the child: from the parent, and to it. Nothing else can then read the one or print into the other.

    On Windows, loading numpy's libraries examines standard input, and waits for ever if a thread is reading it.
    """
    inward, outward = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2 if sys.stderr else os.open(os.devnull, os.O_WRONLY), 1)
    return inward, outward
