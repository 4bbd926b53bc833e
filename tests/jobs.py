"""Ways for a worker process to go wrong."""

import os
import re
import time
from pathlib import Path


def hoard(nbytes):
    held = b"x" * nbytes
    time.sleep(60)
    return held


def hang(pid_file=None):
    """As native code does: without letting go of the interpreter's lock."""
    if pid_file:
        Path(f"{pid_file}.part").write_text(str(os.getpid()))
        Path(f"{pid_file}.part").replace(pid_file)
    re.fullmatch("(a+)+b", "a" * 99)


def chatter():
    os.write(1, b"noise")
    os.write(2, b"noise")
    return os.read(0, 1)
