"""Checks that a SAS transport file is whole. pyreadstat reads rows until the file ends."""

import mmap
from pathlib import Path

from rocwise.plugin import InputError, Notice

_RECORD_BYTES = 80
_ROWS_START = b"HEADER RECORD*******OBS"
_MEMBER_START = b"HEADER RECORD*******MEMB"


def check_whole(path: Path, row_bytes: int) -> list[Notice]:
    """Refuse a file that was cut or holds several tables, and warn of one that may be cut."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        header = content.find(_ROWS_START)
        start, size = header + _RECORD_BYTES, len(content)
        if content.find(_MEMBER_START, start) >= 0:
            raise InputError("The transport file holds several tables. Export one on its own.")
        rows, rest = divmod(size - start, row_bytes or 1)
        # Version 8 states the count of rows.
        stated = content[header + 48 : header + 63].strip()
        is_short = stated.isdigit() and rows < int(stated)
        # Only the last record is padded, with blanks.
        if is_short or rest >= _RECORD_BYTES or content[size - rest :].strip(b" \0"):
            raise EOFError(f"it is cut short after {rows:,} rows")
    if size % _RECORD_BYTES:
        message = (
            "The file does not end as a SAS transport file does, so it may have been cut short. "
            "Check that its number of rows is the one that you expect."
        )
        return [Notice(code="possible_truncation", message=message, opens=True)]
    return []
