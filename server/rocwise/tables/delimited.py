"""CSV and its kin, read block by block.

Python's strict reader defines what a file means, and knows the line of any fault. A large block
in which every line is one full row can mean only one thing, and goes to Arrow's faster reader.
"""

import csv
import io
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Self, TextIO

import pyarrow as pa

from rocwise.plugin import InputError, wording
from rocwise.tables import arrow
from rocwise.tables.dialect import DELIMITERS, Dialect, find_dialect, records
from rocwise.tables.header import Row, head_length, is_blank
from rocwise.tables.regular import read_regular
from rocwise.tables.table import Request, Table
from rocwise.tables.text import Text

BLOCK_CHARACTERS = 2**22
SMALL_BLOCK_CHARACTERS = 2**15
LONGEST_HEAD = 2**21
LONGEST_LINE = 2**24
MOST_FOOTNOTES = 20

_DECIMAL_COMMA = re.compile(r"\d,\d")


@dataclass(kw_only=True)
class DelimitedTable(Table):
    text: Text
    dialect: Dialect

    @classmethod
    def open(cls, text: Text, wanted: Collection[str], header_row: int | None) -> Self:
        with text.opened() as stream:
            lines = _head(stream, head_length(header_row))
        dialect = find_dialect(lines, wanted, header_row)
        notes = text.notes + dialect.layout.notes()
        if dialect.delimiter != ",":
            notes.append(f"Cells are separated by {DELIMITERS[dialect.delimiter]}.")
        if dialect.offset:
            notes.append("The first cell of each row has no heading and was taken as a row name.")
        dots_may_group = dialect.delimiter == ";" or (
            dialect.delimiter != "," and any(map(_DECIMAL_COMMA.search, lines))
        )
        return cls(
            layout=dialect.layout,
            notes=notes,
            dots_may_group=dots_may_group,
            text=text,
            dialect=dialect,
        )

    def batches(self, requests: Sequence[Request]) -> Iterator[list[pa.Array]]:
        positions = [request.position + self.dialect.offset for request in requests]
        with self.text.opened() as stream:
            reader = _Reader(stream, self.dialect, positions)
            yield from reader.batches()
        self.notes += [note for note in reader.notes() if note not in self.notes]


@dataclass
class _Reader:
    stream: TextIO
    dialect: Dialect
    positions: list[int]
    lines_read: int = 0
    # Lines too short to be rows. They are footnotes if no row follows them.
    footnotes: list[int] = field(default_factory=list)
    comments: int = 0
    repeated_headers: int = 0

    def batches(self) -> Iterator[list[pa.Array]]:
        self.lines_read = len(list(islice(_lines(self.stream), self.dialect.skipped_lines)))
        while block := self.stream.read(BLOCK_CHARACTERS):
            block += next(_lines(self.stream), "")
            is_large = len(block) > SMALL_BLOCK_CHARACTERS
            if (
                is_large
                and not self.footnotes
                and (read := read_regular(block, self.dialect, self.positions))
            ):
                batches, lines = read
                self.lines_read += lines
                yield from batches
            else:
                yield self._careful(block)

    def notes(self) -> list[str]:
        skipped = {
            "footnote": len(self.footnotes),
            "comment line": self.comments,
            "repeated header": self.repeated_headers,
        }
        return [f"Skipped {wording.count(n, kind)}." for kind, n in skipped.items() if n]

    def _careful(self, block: str) -> list[pa.Array]:
        lines = io.StringIO(block).readlines()
        # A quoted cell may run on past the end of the block.
        reader = records(chain(lines, _lines(self.stream)), self.dialect.delimiter)
        rows = []
        while reader.line_num < len(lines):
            line = self.lines_read + reader.line_num + 1
            try:
                row = next(reader)
            except csv.Error:
                raise InputError(
                    f"Line {line} opens a quote that is not closed at the end of its cell, so "
                    'the rows cannot be told apart. Close it, or double it ("") inside quotes.'
                ) from None
            if self._is_data(row, line):
                rows.append(row)
        self.lines_read += reader.line_num
        return [arrow.from_texts([row[at] for row in rows]) for at in self.positions]

    def _is_data(self, row: Row, line: int) -> bool:
        dialect = self.dialect
        if is_blank(row):
            return False
        if row == dialect.header:
            self.repeated_headers += 1
            return False
        named = dialect.offset + len(dialect.layout.names)
        is_full = len(row) == dialect.width and (len(row) == named or is_blank(row[named:]))
        # Where rows end in a separator, one may lack it. If it ends empty, it lacks a cell instead.
        if is_full or (len(row) == named and row[-1].strip()):
            if self.footnotes:
                raise self._misshapen(self.footnotes[0], 1)
            return True
        if len(row) > 1:
            raise self._misshapen(line, len(row))
        if row[0].startswith("#"):
            self.comments += 1
            return False
        self.footnotes.append(line)
        if len(self.footnotes) > MOST_FOOTNOTES:
            raise self._misshapen(self.footnotes[0], 1)
        return False

    def _misshapen(self, line: int, cells: int) -> InputError:
        width = self.dialect.width
        remedy = (
            f"Put quotes around any cell that holds {DELIMITERS[self.dialect.delimiter]}."
            if cells >= width
            else "Give it a cell for each column, even an empty one, or remove the line."
        )
        return InputError(
            f"Line {line} has {wording.count(cells, 'cell')}, which does not fit the table's "
            f"{wording.count(len(self.dialect.layout.names), 'column')}, so its values may be "
            f"shifted. {remedy}"
        )


def _head(stream: TextIO, most: int) -> list[str]:
    lines, size = [], 0
    for line in islice(_lines(stream), most):
        lines.append(line)
        if (size := size + len(line)) > LONGEST_HEAD:
            break
    return lines


def _lines(stream: TextIO) -> Iterator[str]:
    while line := stream.readline(LONGEST_LINE):
        if len(line) == LONGEST_LINE:
            raise InputError(f"The file is no table: a line runs past {LONGEST_LINE:,} characters.")
        yield line
