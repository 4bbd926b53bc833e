"""Excel and OpenDocument workbooks."""

import zipfile
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, Self

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from rocwise.calls.arguments import ReadOptions
from rocwise.plugin import InputError, checkpoint, find_label, wording
from rocwise.tables.cells import spelt
from rocwise.tables.header import Row, best_match, find_header, head_length, is_blank, layout_of
from rocwise.tables.table import BATCH_CELLS, Request, Table
from rocwise.workspace import Limits


@dataclass
class _Sheet:
    name: str
    cells: CalamineSheet
    # The top left and bottom right corners of each merged cell.
    merges: list[tuple[tuple[int, int], tuple[int, int]]]
    is_visible: bool
    head: list[Row] = field(default_factory=list)

    def rows(self) -> Iterator[list[Any]]:
        """From the first row, with a cell that is merged downwards repeated in each of its rows."""
        if self.cells.start is None:
            return
        left = self.cells.start[1]
        merged: dict[int, list[int]] = {}
        for (top, column), (bottom, _) in self.merges:
            for index in range(top + 1, min(bottom, self.cells.total_height) + 1):
                merged.setdefault(index, []).append(column - left)
        above: list[Any] = []
        for index, row in enumerate(self.cells.iter_rows()):
            for at in merged.get(index, ()):
                if 0 <= at < len(row):
                    row[at] = above[at]
            yield row
            above = row


@dataclass(kw_only=True)
class WorkbookTable(Table):
    sheet: _Sheet

    @classmethod
    def open_all(
        cls, path: Path, wanted: Collection[str], options: ReadOptions, limits: Limits
    ) -> list[Self]:
        """The one sheet that holds the wanted names or, with none wanted, every sheet."""
        sheets = _sheets(path, options, limits)
        if not sheets:
            raise InputError("The table is empty: no cell of the sheet has a value.")
        if wanted:
            sheets = [_holding(sheets, wanted)]
        # A sheet of notes may end above the header row that the caller gave.
        sheets = [each for each in sheets if len(each.head) >= (options.header_row or 0)] or sheets
        tables = []
        for sheet in sheets:
            header_row = find_header(sheet.head, wanted, options.header_row)
            layout = layout_of(sheet.head, header_row, max(map(len, sheet.head)), sheet.name)
            notes = [f"Sheet {wording.quoted(sheet.name)} was read."]
            tables.append(cls(layout=layout, notes=notes + layout.notes(), sheet=sheet))
        return tables

    def batches(self, requests: Sequence[Request]) -> Iterator[list[list[Any]]]:
        header_row = self.layout.header_row or 0
        rows = self.sheet.rows()
        header = list(islice(rows, header_row))[-1:]
        rows = islice(rows, self.layout.extra_header_rows, None)
        while batch := list(islice(rows, max(BATCH_CELLS // len(self.layout.names), 1))):
            batch = [row for row in batch if _has_values(row) and row not in header]
            yield [[row[at] for row in batch] for at, _ in requests]


def _has_values(row: list[Any]) -> bool:
    return any(not isinstance(cell, str) or cell.strip() for cell in row)


def _sheets(path: Path, options: ReadOptions, limits: Limits) -> list[_Sheet]:
    knows_merges = True
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
            knows_merges = "content.xml" not in archive.namelist()  # not for OpenDocument
        limits.enforce("file_bytes", size, "The file's decompressed size in bytes")
    sheets = []
    # From the open file, since by path calamine trusts the suffix over the content.
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        listed = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        if options.sheet is not None:
            names = [wording.shown(each.name) for each in listed]
            listed = [listed[find_label(options.sheet, names, "read_options.sheet")]]
        for each in listed:
            checkpoint()
            cells = book.get_sheet_by_name(each.name, load_merged_cells=knows_merges)
            merges = cells.merged_cell_ranges if knows_merges else None
            sheet = _Sheet(each.name, cells, merges or [], each.visible == SheetVisibleEnum.Visible)
            first_rows = islice(sheet.rows(), head_length(options.header_row))
            sheet.head += [[spelt(cell) for cell in row] for row in first_rows]
            if not all(map(is_blank, sheet.head)):
                sheets.append(sheet)
    return sheets


def _holding(sheets: list[_Sheet], wanted: Collection[str]) -> _Sheet:
    merits = [(-best_match(sheet.head, wanted)[0], sheet.is_visible) for sheet in sheets]
    most = max(merits)
    best = [sheet for sheet, merit in zip(sheets, merits, strict=True) if merit == most]
    if len(best) > 1:
        names = wording.listing(wording.quoted(sheet.name) for sheet in best)
        columns = wording.listing(f"`{wording.shown(name)}`" for name in wanted)
        finding = f"None of the sheets {names} has" if most[0] else f"Sheets {names} each have"
        raise InputError(
            f"{finding} the columns {columns}. Choose one with `read_options.sheet`; "
            "describe_data shows what each holds."
        )
    return best[0]
