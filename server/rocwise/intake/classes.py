"""Merges the spellings of a column's labels into classes, in an order that rows cannot change."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from rocwise.intake.missing import number_in
from rocwise.plugin import checkpoint, wording
from rocwise.tables.arrow import Mask
from rocwise.tables.columns import LabelColumn

# A column with more labels is likely to hold identifiers or free text, which no message shows.
MOST_LISTED = 50


@dataclass(frozen=True)
class Classes:
    """The labels of the rows that are in: numbers by value, then words by alphabet."""

    column: LabelColumn
    keys: list[str]
    # For each of the column's texts: its class, or -1, and its rows.
    index: NDArray[np.intp]
    tally: NDArray[np.intp]

    @classmethod
    def of(cls, column: LabelColumn, kept: Mask | None) -> Self:
        tally = column.tally(kept)
        used = np.flatnonzero(tally).tolist()
        keys = sorted({column.keys[code] for code in used})
        checkpoint()
        numbers = np.array([number_in(key) for key in keys], dtype=float)
        keys = [keys[at] for at in np.argsort(numbers, kind="stable").tolist()]
        checkpoint()
        positions = {key: at for at, key in enumerate(keys)}
        index = np.full(len(tally), -1)
        index[used] = [positions[column.keys[code]] for code in used]
        return cls(column, keys, index, tally)

    def __len__(self) -> int:
        return len(self.keys)

    def name(self, at: int) -> str:
        """The commonest spelling, fit for display."""
        if number_in(self.keys[at]) is not None:
            return wording.shown(self.keys[at])
        codes = np.flatnonzero(self.index == at).tolist()
        _, text = min((-self.tally[code], self.column.texts[code].strip()) for code in codes)
        return wording.shown(text)

    def names(self) -> tuple[str, ...]:
        return tuple(map(self.name, range(len(self))))

    def size(self, at: int) -> int:
        return int(self.tally[self.index == at].sum())

    def rows_of(self, chosen: Sequence[int]) -> Mask:
        return self.column.rows_with(np.flatnonzero(np.isin(self.index, chosen)).tolist())

    def listing(self, chosen: Sequence[int] | None = None) -> str:
        """As in `"Good" (72 rows) and "Poor" (41 rows)`."""
        if len(self) > MOST_LISTED:
            return f"{len(self if chosen is None else chosen):,} different labels"
        return wording.listing(
            f'"{self.name(at)}" ({wording.count(self.size(at), "row")})'
            for at in (range(len(self)) if chosen is None else chosen)
        )
