"""The fast way through a block of text in which every line is one full row."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.csv

from rocwise.tables.comments import Comments
from rocwise.tables.dialect import Dialect

_BYTES_FOR_EACH_THREAD = 2**20


def read_regular(
    block: str, dialect: Dialect, positions: Sequence[int]
) -> tuple[list[list[pa.Array]], int] | None:
    """The block's batches and its count of lines, or None if anything in it needs a closer look."""
    data = f"\n{block}".encode(errors="replace")
    octets = np.frombuffer(data, np.uint8)
    is_break = octets == ord("\n")
    initials = octets[1:][is_break[:-1]]
    if dialect.delimiter == " " or _has_odd_line(data, initials.tobytes(), dialect):
        return None
    if _may_hold_comments(initials.tobytes(), dialect.comments):
        return None
    has_quotes = b'"' in data
    if has_quotes and np.count_nonzero(octets == ord('"')) % 2:
        return None

    names = [str(at) for at in range(dialect.width)]
    unnamed = names[dialect.offset + len(dialect.layout.names) :]
    chosen = list(dict.fromkeys([*(names[at] for at in positions), *unnamed]))
    size = max(_BYTES_FOR_EACH_THREAD, 2**12 * dialect.width)
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(column_names=names, block_size=size),
            pyarrow.csv.ParseOptions(delimiter=dialect.delimiter, newlines_in_values=has_quotes),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(chosen, pa.large_string()),
                include_columns=chosen,
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid:
        return None
    # Arrow lets an unclosed quote swallow lines, which leaves it short of rows.
    if len(table) != np.count_nonzero(initials != ord("\n")):
        return None
    if any(table[name].unique().to_pylist() != [""] for name in unnamed):
        return None
    batches = [[batch.column(names[at]) for at in positions] for batch in table.to_batches()]
    return batches, len(initials)


def _may_hold_comments(initials: bytes, comments: Comments) -> bool:
    if comments.marks_identifiers:
        return bool(initials.strip(b"#\n"))
    return b"#" in initials and not comments.starts_text


def _has_odd_line(data: bytes, initials: bytes, dialect: Dialect) -> bool:
    """Whether there is a row of empty cells, a repeated header or a padded quote."""
    starts = [dialect.delimiter * (dialect.width - 1), dialect.header_line]
    # One byte is found many times faster than several, and mostly settles the matter.
    signs = [start.encode(errors="replace") for start in starts if start]
    if any(sign[:1] in initials and b"\n" + sign in data for sign in signs):
        return True
    return b'"' in data and b" " in data and f'{dialect.delimiter} "'.encode() in data
