"""Remembers the columns of files, so that a follow-up question skips the read."""

import sys
import time
import zlib
from collections.abc import Hashable
from dataclasses import dataclass, field
from operator import itemgetter
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple, Self

from cachetools import LRUCache

_ENTRY_OVERHEAD_BYTES = 1_000
_SECOND = 10**9
# On Windows, st_ctime is when a file was made. Up to this size, a checksum stands in for it.
_KNOWS_CHANGE_TIME = sys.platform != "win32"
_MOST_CHECKSUM_BYTES = 2**26


class Version(NamedTuple):
    """Changes whenever the file does, even if a program puts its modification time back."""

    path: Path
    inode: int
    size: int
    modified_ns: int
    changed_ns: int
    checksum: int

    @classmethod
    def of(cls, path: Path) -> Self:
        status = path.stat()
        is_summed = not _KNOWS_CHANGE_TIME and status.st_size <= _MOST_CHECKSUM_BYTES
        times = status.st_mtime_ns, status.st_ctime_ns
        checksum = zlib.crc32(path.read_bytes()) if is_summed else 0
        return cls(path, status.st_ino, status.st_size, *times, checksum)

    def is_settled(self) -> bool:
        """A second write within one tick of the file system's clock would leave no trace."""
        tick = _SECOND // 20 if self.modified_ns % (_SECOND // 100) else 2 * _SECOND
        return all(abs(time.time_ns() - at) > tick for at in (self.modified_ns, self.changed_ns))


@dataclass
class Cache:
    """Drops what was least recently used. Safe to share between threads."""

    # Each value is kept with its size.
    _entries: LRUCache[Hashable, tuple[Any, int]] = field(default_factory=lambda: LRUCache(0))
    _lock: Lock = field(default_factory=Lock)

    def get(self, key: Hashable) -> Any:
        with self._lock:
            return self._entries.get(key, (None, 0))[0]

    def put(self, key: Hashable, value: Any, nbytes: int, most_bytes: int) -> None:
        nbytes += _ENTRY_OVERHEAD_BYTES
        with self._lock:
            if self._entries.maxsize != most_bytes:
                self._entries = LRUCache(most_bytes, getsizeof=itemgetter(1))
            if nbytes <= most_bytes:
                self._entries.setdefault(key, (value, nbytes))
