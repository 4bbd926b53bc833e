"""Columns of which most cells may be absent, held without a place for each absent cell."""

from array import array
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa

from rocwise.plugin import checkpoint
from rocwise.sources.parsing import arrow
from rocwise.sources.parsing.cells import Cells, spelt


@dataclass(slots=True)
class SparseColumn:
    cells: list[Any] = field(default_factory=list)
    # The rows of the cells that come after the first gap.
    later_rows: "array[int]" = field(default_factory=lambda: array("q"))

    def part(self, start: int, stop: int) -> Cells:
        unbroken = len(self.cells) - len(self.later_rows)
        if stop <= unbroken:
            return self.cells[start:stop]
        first, last = (bisect_left(self.later_rows, row) for row in (start, stop))
        rows = np.concatenate([np.arange(start, unbroken), self.later_rows[first:last]])
        cells = self.cells[start:unbroken] + self.cells[unbroken + first : unbroken + last]
        return _scattered(cells, rows.astype(np.intp) - start, stop - start)


@dataclass(frozen=True)
class Batch(Sequence[Cells]):
    """Fills in each column only when it is reached, so that they are never all held at once."""

    columns: Sequence[SparseColumn]
    start: int
    stop: int

    def __len__(self) -> int:
        return len(self.columns)

    def __getitem__(self, at: Any) -> Any:
        checkpoint()
        return self.columns[at].part(self.start, self.stop)


def _scattered(cells: list[Any], rows: Any, length: int) -> Cells:
    """An array where one can hold them, since a list takes a step for each absent one."""
    kinds = set(map(type, cells)) - {type(None)}
    if kinds <= {int, float}:
        numbers = np.full(length, np.nan)
        numbers[rows] = np.array(cells, dtype=float)
        return numbers
    codes = np.zeros(length, dtype=np.int32)
    codes[rows] = np.arange(1, len(cells) + 1)
    if float not in kinds:  # as text, a fraction would be subject to the decimal mark
        texts = arrow.from_texts(["", *map(spelt, cells)])
        return pa.DictionaryArray.from_arrays(arrow.from_numpy(codes), texts, safe=False)
    return list(map([None, *cells].__getitem__, codes.tolist()))
