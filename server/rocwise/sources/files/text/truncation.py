"""Whether the last line of a text file looks like only the start of a row.

Many whole files lack a last line end, so that alone is no sign.
"""

import re
from collections.abc import Sequence

from rocwise.sources.files.header_votes import Row, is_gap, looks_numeric

_FEW_ROWS = 5
# Among this many, a number is hardly the only one to have lost a trailing zero.
_MANY_ROWS = 50
_UNFINISHED_NUMBER = re.compile(r"[-+]?\d+\.|[-+]?[\d.,]+[eE][-+]?")
_DECIMALS = re.compile(r"(?<=[.,])\d+")


def is_cut_short(line: str, row: Row, above: Sequence[Row]) -> bool:
    """`row` holds the cells of `line`, and `above` the full rows before it."""
    if "\0" in line[-1:]:  # as a download that was given its full size beforehand
        return True
    if not above or not line.strip():
        return False
    is_ended = line.endswith("\n")
    if len(row) == 1 < len(above[0]):
        return _begins_row(row[0].strip(), [each[0].strip() for each in above], is_ended)
    if is_ended or line.endswith('"'):
        return False
    if len(row) < len(above[0]):
        return True
    return _is_stump(row[-1].strip(), [each[-1].strip() for each in above])


def _begins_row(cell: str, column: Sequence[str], is_ended: bool) -> bool:
    """Whether a lone cell is a first cell, in whole or in part, and not a footnote."""
    if not cell.isprintable() or len(cell.split()) > max(len(each.split()) for each in column):
        return False
    has_digit = any(map(str.isdecimal, cell))
    return not is_ended or has_digit or any(each.startswith(cell) for each in column)


def _is_stump(cell: str, column: Sequence[str]) -> bool:
    if cell in column:
        return False
    if not cell:
        return len(column) >= _FEW_ROWS
    cells = [each for each in column if not is_gap(each)]
    if not cells:
        return False
    if len(set(cells)) <= len(cells) / 2 and not looks_numeric(cell):
        return any(label.startswith(cell) for label in cells)
    if _UNFINISHED_NUMBER.fullmatch(cell):
        return not any(map(_UNFINISHED_NUMBER.fullmatch, cells))
    if is_gap(cell) or len(cells) < _FEW_ROWS:
        return False
    if all(map(looks_numeric, cells)) and any(decimals := list(map(_decimals, cells))):
        lost = min(map(len, decimals)) - len(_decimals(cell))
        keeps_zeros = any(each.endswith("0") for each in decimals)
        return looks_numeric(cell) and lost > (0 if keeps_zeros or len(cells) >= _MANY_ROWS else 1)
    # Dates and codes have one length.
    lengths = set(map(len, cells))
    return len(lengths) == 1 and min(lengths) - len(cell) > (len(cells) < _MANY_ROWS)


def _decimals(number: str) -> str:
    return "".join(_DECIMALS.findall(number)[-1:])
