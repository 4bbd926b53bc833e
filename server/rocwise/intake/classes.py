"""Merges the spellings of a column's labels into classes, in an order that rows cannot change."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from rocwise.intake.disclosure import private_kind
from rocwise.intake.missing import number_in
from rocwise.intake.order import sort_keys
from rocwise.plugin import checkpoint, wording
from rocwise.sources.parsing import arrow
from rocwise.sources.parsing.arrow import Mask
from rocwise.sources.parsing.columns import LabelColumn
from rocwise.sources.parsing.numerals import plain_values

# A column with more labels is likely to hold identifiers or free text, which no message shows.
MOST_LISTED = 50
PRIVATE = "the column looks like identifiers or free text"


@dataclass(frozen=True)
class Classes:
    """The labels of the rows that are in: numbers or bands by value, then words by alphabet."""

    # The column's name.
    title: str
    column: LabelColumn
    keys: list[str]
    # For each of the column's texts: its class, or -1, and its rows.
    index: NDArray[np.intp]
    tally: NDArray[np.intp]

    @classmethod
    def of(
        cls,
        title: str,
        column: LabelColumn,
        kept: Mask | None,
        repeats: NDArray[np.int64] | None = None,
    ) -> Self:
        tally = column.tally(kept, repeats)
        used = np.flatnonzero(tally)
        index = np.full(len(tally), -1)
        if not len(used):
            return cls(title, column, [], index, tally)
        merged = arrow.where(arrow.from_texts(column.keys), tally > 0).dictionary_encode()
        checkpoint()
        order = arrow.to_numpy(pc.sort_indices(merged.dictionary))
        order = order[np.argsort(plain_values(merged.dictionary)[order], kind="stable")]
        if len(order) <= MOST_LISTED and (places := sort_keys(merged.dictionary.to_pylist())):
            order = order[np.argsort(np.array(places)[order], kind="stable")]
        index[used] = np.argsort(order)[arrow.to_numpy(merged.indices)]
        return cls(
            title, column, merged.dictionary.take(arrow.from_numpy(order)).to_pylist(), index, tally
        )

    def __len__(self) -> int:
        return len(self.keys)

    def name(self, at: int) -> str:
        """The commonest spelling, fit for display."""
        if number_in(self.keys[at]) is not None:
            return wording.shown(self.keys[at])
        uses: Counter[str] = Counter()
        for code in np.flatnonzero(self.index == at).tolist():
            uses[self.column.texts[code].strip()] += int(self.tally[code])
        text = max(sorted(uses), key=uses.__getitem__)
        return wording.shown(text)

    def names(self) -> tuple[str, ...]:
        return tuple(map(self.name, range(len(self))))

    @cached_property
    def sizes(self) -> NDArray[np.intp]:
        """The rows of each class."""
        used = self.index >= 0
        return np.bincount(self.index[used], self.tally[used]).astype(np.intp)

    @property
    def is_private(self) -> bool:
        return private_kind(self.title, self) is not None

    def rows_of(self, chosen: Sequence[int]) -> Mask:
        return self.column.rows_with(np.flatnonzero(np.isin(self.index, chosen)).tolist())

    def listing(self, chosen: Sequence[int] | None = None) -> str:
        """As in `"Good" (72 rows) and "Poor" (41 rows)`."""
        labels = len(self if chosen is None else chosen)
        if len(self) > MOST_LISTED:
            return wording.count(labels, "different label")
        if self.is_private:
            return f"{wording.count(labels, 'label')} (not shown: {PRIVATE})"
        return wording.listing(
            f'"{self.name(at)}" ({wording.count(int(self.sizes[at]), "row")})'
            for at in (range(len(self)) if chosen is None else chosen)
        )
