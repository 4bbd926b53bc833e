"""Works out from its first lines how a text file sets out its table."""

import importlib.util
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from rocwise.plugin import InputError
from rocwise.sources.files.header import best_match, find_header, is_blank, layout_of
from rocwise.sources.files.header_votes import Row
from rocwise.sources.files.text.comments import Comments
from rocwise.sources.layout import Layout

if TYPE_CHECKING:
    from _csv import Reader

# A space comes last, since a title's words would pass for names.
DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
LONGEST_CELL = 2**24
_MOST_LINES_IN_A_ROW = 100


def _own_csv_module() -> Any:
    """The limit on a cell's length is one for all who import `csv`, so we raise that of a copy."""
    spec: Any = importlib.util.find_spec("_csv")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(LONGEST_CELL)
    return module


_csv = _own_csv_module()
CsvError: type[Exception] = _csv.Error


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
    # The first rows of data, to which later lines are compared.
    first_rows: Sequence[Row]
    comments: Comments


def records(lines: Iterable[str], delimiter: str, strict: bool = True) -> "Reader":
    reader: Reader = _csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    return reader


def find_dialect(lines: Sequence[str], wanted: Collection[str], header_row: int | None) -> Dialect:
    delimiter = _delimiter(lines, wanted)
    head, starts = _rows(lines, delimiter)
    if all(map(is_blank, head)):
        raise InputError("The table is empty.")
    header_row = find_header(head, wanted, header_row)
    header = head[header_row - 1] if header_row else []
    body = [row for row in head[header_row:] if not is_blank(row)]

    named = max((at for at, name in enumerate(header, start=1) if name.strip()), default=0)
    widths = Counter(len(row) for row in body if len(row) >= named)
    width = min(widths, key=lambda each: (-widths[each], each), default=len(header))
    offset = 0
    if header_row and any(not is_blank(row[len(header) :]) for row in body if len(row) == width):
        is_quoted = all(line.startswith('"') for line in lines[starts[header_row] :][:3])
        # An unquoted comma in every row, as in "Doe, J" or 0,13, also adds a cell to each.
        if _has_row_names(body, header) and (is_quoted or delimiter not in ", "):
            offset = 1
        else:
            width = len(header)
    layout = layout_of(head, header_row, min(width - offset, len(header) or width))
    skipped_lines = starts[header_row + layout.extra_header_rows]
    header_line = lines[starts[header_row - 1]] if header_row else ""
    rows = [row for row in body[layout.extra_header_rows :] if len(row) == width and row != header]
    comments = Comments.judged_by(rows)
    return Dialect(
        delimiter, layout, skipped_lines, header, header_line, width, offset, rows, comments
    )


def _has_row_names(body: Sequence[Row], header: Row) -> bool:
    """R writes no heading over its row names, which are all different."""
    return len({row[0] for row in body}) == len(body) and len(body[0]) == len(header) + 1


def _rows(lines: Sequence[str], delimiter: str) -> tuple[list[Row], list[int]]:
    """The rows, and the index of the line at which each starts, then of the line after them."""
    rows: list[Row] = []
    starts = [0]
    while (at := starts[-1]) < len(lines):
        reader = records(lines[at : at + _MOST_LINES_IN_A_ROW], delimiter)
        try:
            rows.append(next(reader))
        except CsvError:  # a stray quote in a title must not swallow the header
            reader = records([lines[at]], delimiter, strict=False)
            rows.append(next(reader))
        starts.append(at + reader.line_num)
    return rows, starts


def _delimiter(lines: Sequence[str], wanted: Collection[str]) -> str:
    """The one that sets the wanted names apart, or else the one that splits most rows alike."""
    present = [each for each in DELIMITERS if any(each in line for line in lines)]
    if len(present) < 2:
        return present[0] if present else ","
    for delimiter in present if wanted else ():
        if best_match(_rows(lines, delimiter)[0], wanted)[0] == 0:
            return delimiter
    widths = {
        each: Counter(len(row) for row in _rows(lines, each)[0] if len(row) > 1) for each in present
    }

    def alike(delimiter: str) -> int:
        return max(widths[delimiter].values(), default=0)

    # Decimal commas split rows as evenly as the true delimiter does, so a comma loses a tie.
    best = max(
        (each for each in present if each != " "), key=lambda each: (alike(each), each != ",")
    )
    return " " if " " in present and alike(" ") > widths[best].total() else best
