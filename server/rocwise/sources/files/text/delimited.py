"""CSV and its kin, read block by block.

Python's strict reader defines what a file means, and knows the line of any fault. A large block
in which every line is one full row can mean only one thing, and goes to Arrow's faster reader.
"""

import io
import re
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Self, TextIO

import pyarrow as pa

from rocwise.core.read_options import ReadOptions
from rocwise.plugin import InputError, Notice, wording
from rocwise.sources.files.header import HEAD_ROWS, head_length, is_blank
from rocwise.sources.files.header_votes import Row
from rocwise.sources.files.text.decoding import Text
from rocwise.sources.files.text.dialect import DELIMITERS, CsvError, Dialect, find_dialect, records
from rocwise.sources.files.text.full_rows import Regular, read_regular
from rocwise.sources.files.text.truncation import is_cut_short
from rocwise.sources.layout import Request
from rocwise.sources.parsing import arrow
from rocwise.sources.parsing.decimal_marks import settles_on_point
from rocwise.sources.table import Table

BLOCK_CHARACTERS = 2**22
# So many are parsed while the next is read.
BLOCKS_AHEAD = 2
# Each column has a fixed cost in every block, so past this many the blocks grow in proportion.
COLUMNS_OF_A_BLOCK = 2**11
SMALL_BLOCK_CHARACTERS = 2**15
LONGEST_HEAD = 2**21
LONGEST_LINE = 2**24
MOST_FOOTNOTES = 20

_DECIMAL_COMMA = re.compile(r"\d,\d")


@dataclass(kw_only=True)
class DelimitedTable(Table):
    text: Text
    dialect: Dialect
    # False if the call says that a comma sets off decimals.
    may_convert: bool

    @classmethod
    def open(cls, text: Text, wanted: Collection[str], options: ReadOptions) -> Self:
        header_row = options.header_row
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
            layout=replace(dialect.layout, assumed_encoding=text.assumed_encoding),
            notes=notes,
            dots_may_group=dots_may_group,
            text=text,
            dialect=dialect,
            may_convert=options.decimal != ",",
        )

    def batches(self, requests: Sequence[Request]) -> Iterator[list[pa.Array]]:
        positions = [request.position + self.dialect.offset for request in requests]
        labelled = {
            at for at, request in zip(positions, requests, strict=True) if request.form == "labels"
        }
        with self.text.opened() as stream:
            reader = _Reader(
                stream,
                self.dialect,
                positions,
                {*positions} - labelled if self.may_convert else set(),
            )
            yield from reader.batches()
        self.notes += [note for note in reader.notes() if note not in self.notes]
        self.warnings = reader.warnings()


@dataclass
class _Reader:
    stream: TextIO
    dialect: Dialect
    positions: list[int]
    # Those that are wanted only as numbers, and those of them whose cells prove a decimal point.
    numeric: set[int]
    proven: set[int] | None = None
    lines_read: int = 0
    # Lines too short to be rows. They are footnotes if no row follows them.
    footnotes: list[int] = field(default_factory=list)
    comments: int = 0
    repeated_headers: int = 0
    # The number of the last line, if it looks like part of a row.
    cut_line: int | None = None

    def batches(self) -> Iterator[list[pa.Array]]:
        self.lines_read = len(list(islice(_lines(self.stream), self.dialect.skipped_lines)))
        size = int(BLOCK_CHARACTERS * max(1, len(self.positions) / COLUMNS_OF_A_BLOCK))
        waiting: deque[tuple[str, int, Future[Regular | None] | None]] = deque()
        with ThreadPoolExecutor(BLOCKS_AHEAD) as pool:
            while block := self.stream.read(size):
                block += next(_lines(self.stream), "")
                end = len(block)
                if not block.endswith("\n"):  # the file may be cut, so its end gets a close look
                    end = block.rfind("\n", 0, -SMALL_BLOCK_CHARACTERS) + 1
                job = block[:end], self.dialect, self.positions, self.proven or ()
                is_long = end > SMALL_BLOCK_CHARACTERS
                waiting.append((block, end, pool.submit(read_regular, *job) if is_long else None))
                # A quoted cell may run on into the stream, which must then be where it was left.
                may_read_on = self.proven is not None and '"' not in block
                while len(waiting) > BLOCKS_AHEAD * may_read_on:
                    yield from self._of_block(*waiting.popleft())
            for each in waiting:
                yield from self._of_block(*each)

    def _of_block(
        self, block: str, end: int, quick: Future[Regular | None] | None
    ) -> Iterator[list[pa.Array]]:
        if quick and not self.footnotes and (read := quick.result()):
            self.lines_read += read.lines
            self.cut_line = None
            self._note_proven(read.batches[0] if read.batches else [])
            yield from read.batches
            block = block[end:]
        if block:
            yield self._careful(block)

    def warnings(self) -> list[Notice]:
        if self.cut_line is None:
            return []
        message = (
            f"The file ends at line {self.cut_line} in what looks like part of a row. If it was "
            "cut off, the rows after that are lacking: check that the copy is whole."
        )
        return [Notice(code="possible_truncation", message=message, opens=True)]

    def notes(self) -> list[str]:
        skipped = {
            "footnote": sum(line != self.cut_line for line in self.footnotes),
            "comment line": self.comments,
            "repeated header": self.repeated_headers,
        }
        return [f"Skipped {wording.count(n, kind)}." for kind, n in skipped.items() if n]

    def _note_proven(self, batch: Sequence[pa.Array]) -> None:
        """Arrow converts a proven column quickest as it reads, until a block has words in it."""
        columns = dict(zip(self.positions, batch, strict=False))
        if self.proven is None:
            few = columns.keys() & self.numeric if len(columns) <= COLUMNS_OF_A_BLOCK else ()
            self.proven = {at for at in few if settles_on_point(columns[at])}
        elif not all(pa.types.is_floating(columns[at].type) for at in self.proven & columns.keys()):
            self.proven = set()

    def _careful(self, block: str) -> list[pa.Array]:
        lines = io.StringIO(block).readlines()
        # A quoted cell may run on past the end of the block.
        reader = records(chain(lines, _lines(self.stream)), self.dialect.delimiter)
        rows: list[Row] = []
        while reader.line_num < len(lines):
            text, line = lines[reader.line_num], self.lines_read + reader.line_num + 1
            try:
                row = next(reader)
            except CsvError:
                raise InputError(
                    f"Line {line} opens a quote that is not closed at the end of its cell, so "
                    'the rows cannot be told apart. Close it, or double it ("") inside quotes. '
                    "If it is the last row, the file may be cut off."
                ) from None
            if self._is_data(row, line, text):
                rows.append(row)
        self.lines_read += reader.line_num
        if reader.line_num == len(lines):
            self.cut_line = self.lines_read if self._is_cut(lines[-1], row, rows) else None
        return [arrow.from_texts([row[at] for row in rows]) for at in self.positions]

    def _is_cut(self, text: str, row: Row, rows: list[Row]) -> bool:
        is_comment = text[0] == "#" and not self.dialect.comments.marks_identifiers
        if is_comment or len(self.footnotes) > 1:
            return False
        # The last block may be short, and then the first rows say more.
        above = max(rows[-HEAD_ROWS:], self.dialect.first_rows, key=len)
        return is_cut_short(text, row, above[:-1] if above and above[-1] == row else above)

    def _is_data(self, row: Row, line: int, text: str) -> bool:
        dialect = self.dialect
        if is_blank(row):
            return False
        if row == dialect.header:
            self.repeated_headers += 1
            return False
        named = dialect.offset + len(dialect.layout.names)
        is_full = len(row) == dialect.width and (len(row) == named or is_blank(row[named:]))
        if text[0] == "#" and dialect.comments.is_comment(row, line, is_full):
            self.comments += 1
            return False
        # Where rows end in a separator, one may lack it. If it ends empty, it lacks a cell instead.
        if is_full or (len(row) == named and row[-1].strip()):
            if self.footnotes:
                raise self._misshapen(self.footnotes[0], 1)
            if dialect.comments.marks_identifiers:
                dialect.comments.check_unmarked(row, line)
            return True
        if len(row) > 1:
            raise self._misshapen(line, len(row))
        self.footnotes.append(line)
        if len(self.footnotes) > MOST_FOOTNOTES:
            raise self._misshapen(self.footnotes[0], 1)
        return False

    def _misshapen(self, line: int, cells: int) -> InputError:
        width = self.dialect.width
        remedy = (
            f"Put quotes around any cell that holds {DELIMITERS[self.dialect.delimiter]}."
            if cells >= width
            else "Give it a cell for each column, even an empty one, or remove the line. If it is "
            "the last, the file may be cut off."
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
