"""The fast way through a block of text in which every line is one full row."""

import re
import string
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from rocwise.sources.files.text.comments import Comments
from rocwise.sources.files.text.dialect import Dialect

_BYTES_FOR_EACH_THREAD = 2**20
_NEVER_BLANK = f"{string.ascii_letters}{string.digits}#-.\n".encode()


class Regular(NamedTuple):
    batches: list[list[pa.Array]]
    lines: int


def read_regular(
    block: str, dialect: Dialect, positions: Sequence[int], numeric: Collection[int] = ()
) -> Regular | None:
    """None if anything in the block needs a closer look.

    The `numeric` positions come as numbers if they hold nothing else, and all others as text.
    """
    data = block.encode(errors="replace")
    octets = np.frombuffer(data, np.uint8)
    starts = np.append(0, np.flatnonzero(octets[:-1] == ord("\n")) + 1)
    firsts = octets[starts]
    initials, has_quotes = firsts.tobytes(), b'"' in data
    inner = octets.take(starts + (firsts == ord('"')), mode="clip") if has_quotes else firsts
    if (
        dialect.delimiter == " "
        or _may_hold_comments(initials, dialect.comments)
        or _may_repeat_header(data, initials, dialect)
        or _has_blank_row(block, inner.tobytes(), dialect.delimiter)
        or (has_quotes and not _are_quotes_tidy(octets, dialect.delimiter))
    ):
        return None

    names = [str(at) for at in range(dialect.width)]
    unnamed = names[dialect.offset + len(dialect.layout.names) :]
    chosen = list(dict.fromkeys([*(names[at] for at in positions), *unnamed]))
    size = max(_BYTES_FOR_EACH_THREAD, 2**12 * dialect.width)

    def read(types: dict[str, pa.DataType]) -> pa.Table | None:
        with suppress(pa.ArrowInvalid):
            return pyarrow.csv.read_csv(
                pa.BufferReader(data),
                pyarrow.csv.ReadOptions(column_names=names, block_size=size),
                pyarrow.csv.ParseOptions(
                    delimiter=dialect.delimiter, newlines_in_values=has_quotes
                ),
                pyarrow.csv.ConvertOptions(
                    column_types=dict.fromkeys(chosen, pa.large_string()) | types,
                    include_columns=chosen,
                    null_values=[""],
                    check_utf8=False,
                ),
            )
        return None

    table = read({names[at]: pa.float64() for at in numeric}) if numeric else None
    # NaN is a word, whose spelling a call may name.
    if table is None or any(pc.any(pc.is_nan(table[names[at]])).as_py() for at in numeric):
        table = read({})
    if table is None:
        return None
    # Arrow lets an unclosed quote swallow lines, which leaves it short of rows.
    if len(table) != np.count_nonzero(firsts != ord("\n")):
        return None
    if any(table[name].unique().to_pylist() != [""] for name in unnamed):
        return None
    batches = [[batch.column(names[at]) for at in positions] for batch in table.to_batches()]
    return Regular(batches, len(initials))


def _may_hold_comments(initials: bytes, comments: Comments) -> bool:
    if comments.marks_identifiers:
        return bool(initials.strip(b"#\n"))
    return b"#" in initials and not comments.starts_text


def _may_repeat_header(data: bytes, initials: bytes, dialect: Dialect) -> bool:
    quoted = (f'"{name}"' for name in dialect.header)
    lines = {
        dialect.header_line.rstrip("\n"),
        *map(dialect.delimiter.join, (dialect.header, quoted)),
    }
    # One byte is found many times faster than several, and mostly settles the matter.
    signs = [line.encode(errors="replace") for line in lines if line]
    return any(
        sign[:1] in initials and (data.startswith(sign) or b"\n" + sign in data) for sign in signs
    )


def _has_blank_row(block: str, initials: bytes, delimiter: str) -> bool:
    """`initials` are the first bytes within any quotes."""
    if not initials.translate(None, _NEVER_BLANK):
        return False
    return bool(re.search(rf'\n(?:[^\S\n]|["{delimiter}])++(?![^\n])', f"\n{block}"))


def _are_quotes_tidy(octets: NDArray[np.uint8], delimiter: str) -> bool:
    """Whether quotes stand only around whole cells. Arrow would read "1"2 as 12."""
    quotes = np.flatnonzero(octets == ord('"'))
    outside = (octets.take(at, mode="clip") for at in (quotes[::2] - 1, quotes[1::2] + 1))
    allowed = f'\n"{delimiter}'.encode()
    return not len(quotes) % 2 and not any(
        each.tobytes().translate(None, allowed) for each in outside
    )
