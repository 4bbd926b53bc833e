"""Works out from its first lines how a text file sets out its table."""

import csv
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from rocwise.plugin import InputError
from rocwise.tables.header import Row, best_match, find_header, is_blank, layout_of
from rocwise.tables.table import Layout

if TYPE_CHECKING:
    from _csv import Reader

# A space comes last, since a title's words would pass for names.
DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
LONGEST_CELL = 2**24
_SNIFFED_CHARACTERS = 20_000


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    layout: Layout
    # The lines before the first row of data.
    skipped_lines: int
    header: Row
    header_line: str
    # The cells in a row of data, of which the first `offset` come before the first named one.
    width: int
    offset: int


def records(lines: Iterable[str], delimiter: str, strict: bool = True) -> "Reader":
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def find_dialect(lines: Sequence[str], wanted: Collection[str], header_row: int | None) -> Dialect:
    delimiter = _delimiter(lines, wanted)
    head = _line_by_line(lines, delimiter)
    if all(map(is_blank, head)):
        raise InputError("The table is empty.")
    header_row = find_header(head, wanted, header_row)
    start = max(header_row - 1, 0)
    reader = records(lines[start:], delimiter, strict=False)
    header = head[start] = next(reader) if header_row else []
    skipped_lines = start + reader.line_num
    rest = [(row, start + reader.line_num) for row in reader]
    body = [row for row, _ in rest if not is_blank(row)]

    named = max((at for at, name in enumerate(header, start=1) if name.strip()), default=0)
    widths = Counter(len(row) for row in body if len(row) >= named)
    width = min(widths, key=lambda each: (-widths[each], each), default=len(header))
    offset = 0
    if header_row and any(not is_blank(row[len(header) :]) for row in body if len(row) == width):
        is_quoted = all(line.startswith('"') for line in lines[skipped_lines:][:3])
        # An unquoted comma in every row, as in "Doe, J" or 0,13, also adds a cell to each.
        if _has_row_names(body, header) and (is_quoted or delimiter not in ", "):
            offset = 1
        else:
            width = len(header)
    # From here on a row is a record, since a question may be wrapped over several lines.
    head[header_row:] = [row for row, _ in rest]
    layout = layout_of(head, header_row, min(width - offset, len(header) or width))
    if layout.extra_header_rows:
        skipped_lines = rest[layout.extra_header_rows - 1][1]
    header_line = lines[start] if header_row else ""
    return Dialect(delimiter, layout, skipped_lines, header, header_line, width, offset)


def _has_row_names(body: Sequence[Row], header: Row) -> bool:
    """R writes no heading over its row names, which are all different."""
    return len({row[0] for row in body}) == len(body) and len(body[0]) == len(header) + 1


def _line_by_line(lines: Sequence[str], delimiter: str) -> list[Row]:
    """One row for each line. A stray quote in a title then cannot swallow the header."""
    rows: list[Row] = []
    for at, line in enumerate(lines):
        row = next(records([line], delimiter, strict=False), [])
        if line.count('"') % 2:  # as when a name is wrapped over several lines
            with suppress(csv.Error):
                row = next(records(islice(lines, at, at + 10), delimiter))
        rows.append(row)
    return rows


def _delimiter(lines: Sequence[str], wanted: Collection[str]) -> str:
    """The delimiter that sets the wanted names apart, or else the one that CleverCSV finds."""
    present = [each for each in DELIMITERS if any(each in line for line in lines)]
    if len(present) < 2:
        return present[0] if present else ","
    for delimiter in present if wanted else ():
        if best_match(_line_by_line(lines, delimiter), wanted)[0] == 0:
            return delimiter
    from clevercsv import Detector

    # From the end, where there are no titles.
    sample = "".join(lines[len(lines) // 4 :])[-_SNIFFED_CHARACTERS:]
    # It cannot take a NUL or half a surrogate pair.
    sample = sample.encode(errors="replace").decode().replace("\0", "")
    found = Detector().detect(sample, delimiters=present)
    return str(found.delimiter) if found and found.delimiter in present else present[0]
