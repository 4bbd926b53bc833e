"""Finds the header among the first rows of a sheet or a text file."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise
from statistics import median_high

from rocwise.plugin import InputError
from rocwise.plugin.labels import label_key

Row = Sequence[str]

# How far down a header is looked for.
HEAD_ROWS = 200

_NUMBER = re.compile(r"\s*[-+<>]?[\d.,]*\d[\d.,eE+-]*%?\s*")


def head_length(header_row: int | None) -> int:
    return HEAD_ROWS + (header_row or 0)


def is_blank(row: Row) -> bool:
    return not "".join(row).strip()


def looks_numeric(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def best_match(head: Sequence[Row], wanted: Collection[str]) -> tuple[int, int]:
    """How many of the wanted names one row lacks at least, and the first row that does best."""
    keys = {label_key(name) for name in wanted}
    fewest, best = len(keys), 0
    for index, row in enumerate(head if keys else ()):
        lacking = len(keys.difference(map(label_key, row)))
        # Of a header that fills several rows, the last is the one above the data.
        if lacking < fewest or lacking == 0:
            fewest, best = lacking, index
        elif fewest == 0:
            break
    return fewest, best


def find_header(head: Sequence[Row], wanted: Collection[str], given: int | None) -> int:
    """The header's row, counted from 1, or 0 if the caller says that there is none."""
    if given is None:
        lacking, index = best_match(head, wanted)
        # A row of data would pass for the header if the names asked for were "1" and "2".
        is_found = not lacking and not all(map(looks_numeric, wanted))
        return 1 + (index if is_found else _first_full_row(head))
    if given and (given > len(head) or is_blank(head[given - 1])):
        raise InputError(f"`read_options.header_row` is {given}, but that row is empty.")
    return given


def names_of(head: Sequence[Row], header_row: int, width: int) -> tuple[str, ...]:
    header = [cell.strip() for cell in head[header_row - 1]] if header_row else []
    header += [""] * (width - len(header))
    return tuple(name or f"column{at}" for at, name in enumerate(header[:width], start=1))


def _first_full_row(head: Sequence[Row]) -> int:
    """The first row about as full as the others, unless a fuller row of names follows it."""
    filled = {at: sum(1 for cell in row if cell.strip()) for at, row in enumerate(head)}
    rows = [at for at, count in filled.items() if count]
    usual = median_high(filled[at] for at in rows[len(rows) // 2 :])
    for at, below in pairwise(rows):
        is_title = filled[below] > filled[at] and not any(map(looks_numeric, head[below]))
        if filled[at] > 0.6 * usual and not is_title and not _is_comment(head[at], head[below]):
            return at
    return rows[0]


def _is_comment(row: Row, below: Row) -> bool:
    return row[0].startswith("#") and not any(map(looks_numeric, below))
