"""Which rows are still in, and why the others are not."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from rocwise.plugin import wording
from rocwise.sources.parsing.arrow import Mask

MOST_NOTES = 12


@dataclass
class Ledger:
    length: int
    # How many of the source's rows each row stands for, where the source has merged like rows.
    repeats: NDArray[np.int64] | None = None
    # It starts above 0 where the source has applied the filter itself.
    filtered: int = 0
    dropped: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    # None while every row is in.
    kept: Mask | None = None
    is_in_order: bool = True

    @property
    def rows_left(self) -> int:
        if self.repeats is not None:
            return int(self.take(self.repeats).sum())
        return self.length if self.kept is None else int(np.count_nonzero(self.kept))

    def remove(self, rows: Mask) -> int:
        """Take rows out, and return how many of the source's rows that removes."""
        if not rows.any():
            return 0
        before = self.rows_left
        self.kept = ~rows if self.kept is None else self.kept & ~rows
        return before - self.rows_left

    def without(self, rows: Mask) -> Self:
        """A copy from which these rows are out too."""
        trial = replace(self)
        trial.remove(rows)
        return trial

    def drop(self, rows: Mask, reason: str) -> None:
        if removed := self.remove(rows):
            self.dropped[reason] = self.dropped.get(reason, 0) + removed

    def reasons(self) -> str:
        return wording.listing(f"{reason}: {rows:,}" for reason, rows in self.dropped.items())

    def among(self, positions: NDArray[np.intp]) -> NDArray[np.intp]:
        """Those of these rows that are still in."""
        return positions if self.kept is None else positions[self.kept[positions]]

    def count(self, positions: NDArray[np.intp]) -> int:
        """How many of the source's rows these stand for."""
        return len(positions) if self.repeats is None else int(self.repeats[positions].sum())

    def place(self, position: int | np.integer[Any]) -> str:
        """As in " in data row 7". Merged or reshaped rows have no place."""
        return f" in data row {position + 1:,}" if self.is_in_order and self.repeats is None else ""

    def take(self, column: NDArray[Any]) -> NDArray[Any]:
        return column if self.kept is None else column[self.kept]

    def note(self, sentence: str) -> None:
        if len(self.notes) < MOST_NOTES and sentence not in self.notes:
            self.notes.append(sentence)
