"""Excel and OpenDocument workbooks."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, Self

from rocwise.core.read_options import ReadOptions
from rocwise.core.workspace import Limits
from rocwise.plugin import InputError, wording
from rocwise.sources.files.binary.sheets import Sheet, read_sheets
from rocwise.sources.files.binary.worker import read_apart
from rocwise.sources.files.header import best_match, find_header, head_length, is_blank, layout_of
from rocwise.sources.files.header_votes import Row
from rocwise.sources.layout import Request
from rocwise.sources.parsing.cells import spelt
from rocwise.sources.table import BATCH_CELLS, Table


@dataclass(frozen=True)
class _Sheet(Sheet):
    head: list[Row]


@dataclass(kw_only=True)
class WorkbookTable(Table):
    sheet: _Sheet

    @classmethod
    def open_all(
        cls, path: Path, size: int, wanted: Collection[str], options: ReadOptions, limits: Limits
    ) -> list[Self]:
        """The one sheet that holds the wanted names or, with none wanted, every sheet.

        `size` is the bytes that the file unpacks to.
        """
        sheets = _sheets(path, size, options, limits)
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


def _sheets(path: Path, size: int, options: ReadOptions, limits: Limits) -> list[_Sheet]:
    head_rows = head_length(options.header_row)
    sheets = []
    for sheet in read_apart(partial(read_sheets, path, options.sheet, head_rows), size, limits):
        head: list[Row] = [[*map(spelt, row)] for row in islice(sheet.rows(), head_rows)]
        if not all(map(is_blank, head)):
            sheets.append(_Sheet(sheet.name, sheet.is_visible, sheet.blocks, head))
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
