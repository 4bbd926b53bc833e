"""Remembers the columns of files, so that a follow-up question skips the read."""

import time
from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple, Self

_ENTRY_OVERHEAD_BYTES = 1_000
_SECOND = 10**9


class Version(NamedTuple):
    """Changes whenever the file does, even if a program puts its modification time back."""

    path: Path
    inode: int
    size: int
    modified_ns: int
    changed_ns: int

    @classmethod
    def of(cls, path: Path) -> Self:
        status = path.stat()
        return cls(path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)

    def is_settled(self) -> bool:
        """A second write within one tick of the file system's clock would leave no trace."""
        tick = _SECOND // 20 if self.modified_ns % (_SECOND // 100) else 2 * _SECOND
        return all(abs(time.time_ns() - at) > tick for at in (self.modified_ns, self.changed_ns))


@dataclass
class Cache:
    """Drops what was least recently used. Safe to share between threads."""

    _entries: OrderedDict[Hashable, tuple[Any, int]] = field(default_factory=OrderedDict)
    _lock: Lock = field(default_factory=Lock)
    nbytes: int = 0

    def get(self, key: Hashable) -> Any:
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def put(self, key: Hashable, value: Any, nbytes: int, most_bytes: int) -> None:
        nbytes += _ENTRY_OVERHEAD_BYTES
        with self._lock:
            if key in self._entries or nbytes > most_bytes:
                return
            self._entries[key] = value, nbytes
            self.nbytes += nbytes
            while self.nbytes > most_bytes:
                _, (_, freed) = self._entries.popitem(last=False)
                self.nbytes -= freed
