"""Runs a reader in a worker process, within the limits that are set for readers."""

from collections.abc import Callable
from typing import TypeVar

from rocwise.core import isolation
from rocwise.core.memory import reserve
from rocwise.core.workspace import Limits
from rocwise.plugin import InputError

T = TypeVar("T")

# What a worker may take unannounced: this much, and a few copies of what it is expected to hold.
_SPARE_BYTES = 2**29
_COPIES = 4
# `reader_seconds` is allowed for each of these.
_BYTES_PER_PERIOD = 2**28


def read_apart(job: Callable[[], T], expected_bytes: int, limits: Limits) -> T:
    reserve(expected_bytes)
    seconds = max(limits.reader_seconds, 1) * max(expected_bytes / _BYTES_PER_PERIOD, 1)
    allowed = min(_SPARE_BYTES + _COPIES * expected_bytes, limits.reader_bytes)
    try:
        return isolation.run(job, seconds=seconds, memory_bytes=allowed)
    except isolation.OverrunError as error:
        if error.resource == "time":
            subject = "The file may be damaged: the time to read it, in seconds,"
            raise limits.refusal("reader_seconds", subject) from None
        if allowed == limits.reader_bytes:
            subject = "The file may be damaged: the memory to read it, in bytes,"
            raise limits.refusal("reader_bytes", subject) from None
    # A small file can hold a large table. It starts again once there is room for the largest.
    reserve(limits.reader_bytes)
    return read_apart(job, limits.reader_bytes // _COPIES, limits)


def wrong_encoding() -> InputError:
    return InputError(
        "The file is damaged, or its text is in another encoding. Name that, such as cp1251 or "
        "gbk, in `read_options.encoding`."
    )
