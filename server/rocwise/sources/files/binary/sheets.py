"""Reads the sheets of a workbook with calamine. This runs in a worker process."""

import copyreg
import io
import pickle
import re
import zipfile
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from rocwise.plugin import InputError, find_label, wording

_BLOCK_CELLS = 200_000
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
# Sheets are searched for gaps up to this size, and a gap is worth closing from this many rows.
_SMALL_SHEET_BYTES = 2**23
_MANY_EMPTY_ROWS = 10_000
_ROW = re.compile(rb'<(?:\w+:)?row\b[^<>]*? r="(\d+)"')
_PLACE = re.compile(rb'(<(?:\w+:)?(?:row|c|mergeCell)\b[^<>]*? r(?:ef)?=")([^"]*)')

# An error cell of any kind leaves the worker as a spelling of "missing".
copyreg.pickle(CellError, lambda _: (str, ("#N/A",)))  # type: ignore[arg-type,return-value]


@dataclass(frozen=True)
class Sheet:
    name: str
    is_visible: bool
    # Pickled lists of rows, which take a quarter of the room of the rows themselves.
    blocks: list[bytes]

    def rows(self) -> Iterator[list[Any]]:
        return chain.from_iterable(map(pickle.loads, self.blocks))


def read_sheets(path: Path, only: str | None, head_rows: int) -> list[Sheet]:
    """Every worksheet, or one. Below its first `head_rows`, empty rows are left out."""
    with _opened(path, head_rows) as book:
        listed = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        if only is not None:
            names = [wording.shown(each.name) for each in listed]
            listed = [listed[find_label(only, names, "read_options.sheet")]]
        return [
            Sheet(
                each.name,
                each.visible == SheetVisibleEnum.Visible,
                list(_blocks(_rows(book, each.name), head_rows)),
            )
            for each in listed
        ]


def _blocks(rows: Iterator[list[Any]], head_rows: int) -> Iterator[bytes]:
    block = list(islice(rows, head_rows))
    filled = (row for row in rows if any(row) or row.count("") < len(row))
    while block:
        yield pickle.dumps(block)
        block = list(islice(filled, max(_BLOCK_CELLS // max(len(block[0]), 1), 1)))


def _rows(book: CalamineWorkbook, name: str) -> Iterator[list[Any]]:
    """From the first row, with a cell that is merged downwards repeated in each of its rows."""
    try:
        cells = book.get_sheet_by_name(name, load_merged_cells=True)
        merges = cells.merged_cell_ranges
    except MergedCellsNotSupported:  # in OpenDocument
        cells, merges = book.get_sheet_by_name(name, load_merged_cells=False), []
    if cells.start is None:
        return
    merged: dict[int, list[int]] = {}
    for (top, column), (bottom, _) in merges:
        for index in range(top + 1, min(bottom, cells.total_height) + 1):
            merged.setdefault(index, []).append(column - cells.start[1])
    above: list[Any] = []
    rows: Iterator[list[Any]] = cells.iter_rows(preserve_errors=True)
    for index, row in enumerate(rows):
        for at in merged.get(index, ()):
            if 0 <= at < len(row):
                row[at] = above[at]
        yield row
        above = row


def _opened(path: Path, head_rows: int) -> CalamineWorkbook:
    # From its bytes, since by path calamine trusts the suffix over the content.
    with path.open("rb") as file:
        if file.read(2) != b"PK":
            if _ENCRYPTED in file.read():
                raise InputError("The workbook has a password. Save a copy without one.")
            file.seek(0)
            return CalamineWorkbook.from_filelike(file)
        with zipfile.ZipFile(file) as archive:
            changed = dict(_closed_up(archive, head_rows))
            if not changed:
                file.seek(0)
                # It refuses flaws that Excel lets pass, such as two dates for one member.
                with suppress(CalamineError):
                    return CalamineWorkbook.from_filelike(file)
            with zipfile.ZipFile(packed := io.BytesIO(), "w") as copy:
                for name in archive.namelist():
                    copy.writestr(name, changed.get(name) or archive.read(name))
    packed.seek(0)
    return CalamineWorkbook.from_filelike(packed)


def _closed_up(archive: zipfile.ZipFile, head_rows: int) -> Iterator[tuple[str, bytes]]:
    """Sheets that are mostly gaps, without them: calamine takes 32 bytes for each empty cell."""
    for member in archive.infolist():
        if member.filename.startswith("xl/worksheets/") and member.file_size < _SMALL_SHEET_BYTES:
            xml = archive.read(member)
            lower = sorted(row for row in map(int, _ROW.findall(xml)) if row > head_rows)
            if lower and lower[-1] - head_rows - len(lower) > _MANY_EMPTY_ROWS:
                yield member.filename, _renumbered(xml, head_rows, lower)


def _renumbered(xml: bytes, head_rows: int, lower_rows: list[int]) -> bytes:
    def moved_up(digits: re.Match[bytes]) -> bytes:
        row = int(digits[0])
        return b"%d" % min(row, head_rows + bisect_right(lower_rows, row))

    return _PLACE.sub(lambda place: place[1] + re.sub(rb"\d+", moved_up, place[2]), xml)
