"""Weighs whether a row names the columns under it, or is one more row of their data."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice, pairwise, zip_longest
from typing import NamedTuple

Row = Sequence[str]

_MOST_ROWS = 100
_MOST_COLUMNS = 60
_NUMBER = re.compile(r"\s*(?:[-+\u2212]|[<>]=? ?)?[.,]*\d[\d.,eE+-]*%?\s*")
_DIGIT = re.compile(r"\d")
_GAP = re.compile(r"\W*+(?:(?i:n/?a|nan|null)\W*)?")


class Votes(NamedTuple):
    """How many of a row's cells are foreign to their columns, and how many are at home there."""

    names: int
    data: int

    @property
    def for_names(self) -> bool:
        """A row of data may hold an odd cell, such as "pending", and a long row a few."""
        return self.names > self.data or self.names >= max(self.data / 2, 2)


def looks_numeric(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def is_gap(cell: str) -> bool:
    """Whether a cell says nothing of its column, as an empty one, "?" and "NA" do."""
    return bool(_GAP.fullmatch(cell))


def _shape(cell: str) -> str:
    """What "P-017" shares with "QX-2", and any number with any other."""
    if looks_numeric(cell):
        return "0"
    return re.sub(r"[^\W\d_]+", "a", re.sub(r"\d+", "0", cell.strip()))


def weigh(row: Row, below: Sequence[Row]) -> Votes:
    others = (other[:_MOST_COLUMNS] for other in below if other != row)
    foreign, at_home = set(), []
    for column in zip_longest(row[:_MOST_COLUMNS], *islice(others, _MOST_ROWS), fillvalue=""):
        cell = column[0].strip()
        if is_gap(cell):
            continue
        cells = Counter(each for each in map(str.strip, column[1:]) if not is_gap(each))
        # Such as a gene's number over its levels, or else a level that happens to be round.
        if cell.isdecimal() and not any(map(str.isdecimal, cells)):
            continue
        if _is_at_home(cell, cells, len(column) - 1):
            at_home.append(cell)
        elif cell not in cells and _is_uniform(cells):
            foreign.add(cell)
    if foreign and _is_series(list(filter(looks_numeric, row[:_MOST_COLUMNS]))):
        at_home = [cell for cell in at_home if not looks_numeric(cell)]
    return Votes(len(foreign), len(at_home))


def _is_at_home(cell: str, column: Counter[str], rows: int) -> bool:
    if _DIGIT.search(cell):
        return _shape(cell) in map(_shape, column)
    # A tick box's column holds its own name, or nothing.
    return cell in column and (len(column) > 1 or column[cell] == rows)


def _is_uniform(column: Counter[str]) -> bool:
    """Whether nearly every cell has a digit, or is one of a few labels."""
    with_digits = sum(rows for cell, rows in column.items() if _DIGIT.search(cell))
    repeated = sum(rows for rows in column.values() if rows > 1) if len(column) > 1 else 0
    return with_digits > 0.6 * column.total() or repeated > 0.9 * column.total()


def _is_series(cells: Sequence[str]) -> bool:
    """Columns may be named by years, item numbers or wavelengths."""
    try:
        steps = [after - before for before, after in pairwise(map(float, cells))]
    except ValueError:
        return False
    return set(steps) == {1} or (len(steps) > 3 and (min(steps) > 0 or max(steps) < 0))
