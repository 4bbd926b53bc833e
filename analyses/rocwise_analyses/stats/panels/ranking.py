"""Many scores of the same rows, each sorted once. Every array has a row for each score."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocwise_analyses.stats.arrays import Bools, Floats, Ints, Masses, running_total

# A model's scores are ranked within these bounds, and to about nine decimals.
LARGEST_FITTED, FITTED_STEP = 2.0**9, 2.0**-28


@dataclass(frozen=True, eq=False)
class Ranking:
    # The rows by rising score, and their scores. NaN comes last.
    order: Ints
    rising: NDArray[Any]

    @classmethod
    def of(cls, scores: Floats) -> "Ranking":
        """Exactly as they are."""
        order = scores.argsort(axis=1)
        return cls(order, scores.take(order + _offsets(order)))

    @classmethod
    def of_fitted(cls, scores: Floats) -> "Ranking":
        """In whole steps, since a matrix product can round two equal rows apart.

        Each row's number rides in the low bits, as to sort is far quicker than to find an order.
        """
        bits = scores.shape[1].bit_length()
        keys = np.rint(scores.clip(-LARGEST_FITTED, LARGEST_FITTED) / FITTED_STEP).astype(np.int64)
        keys <<= bits
        keys |= np.arange(scores.shape[1])
        keys.sort(axis=1)
        return cls(keys & (1 << bits) - 1, keys >> bits)

    @cached_property
    def is_border(self) -> Bools:
        """For each place from before the first row to after the last: whether it splits no tie."""
        borders = np.ones((len(self.order), self.order.shape[1] + 1), dtype=bool)
        np.not_equal(self.rising[:, 1:], self.rising[:, :-1], out=borders[:, 1:-1])
        return borders

    @cached_property
    def has_ties(self) -> bool:
        return not self.is_border.all()

    def sort(self, values: NDArray[Any]) -> NDArray[Any]:
        """A value of each row, for all scores or for each, into this order."""
        return values.take(self.order if values.ndim == 1 else self._places)

    def unsort(self, values: NDArray[Any]) -> NDArray[Any]:
        """Back into the order of the rows."""
        original = np.empty_like(values, order="C")
        original.ravel()[self._places] = values
        return original

    def around(self, totals: Masses) -> tuple[Masses, Masses]:
        """From running totals of sorted masses: those under each score, and those up to it."""
        if not self.has_ties:
            return totals[:, :-1], totals[:, 1:]
        return totals.take(self._ties[0]), totals.take(self._ties[1])

    def pairs_won(self, positives: Masses, negatives: Masses) -> Floats:
        """From sorted masses: the pairs in which the positive is higher, a tie counting half."""
        twice = np.add(*self.around(running_total(negatives)))
        return np.asarray(np.einsum("ij,ij->i", positives, twice, dtype=np.float64) / 2)

    def placements(self, positives: Floats, negatives: Floats, is_positive: Bools) -> Floats:
        """DeLong's, for each row in its own order: the share of the other class that it beats."""
        lower, higher = (
            np.add(*self.around(totals)) / (2 * totals[:, -1:])
            for totals in map(running_total, (self.sort(negatives), self.sort(positives)))
        )
        return self.unsort(np.where(self.sort(is_positive), lower, 1 - higher))

    @cached_property
    def _places(self) -> Ints:
        return self.order + _offsets(self.order)

    @cached_property
    def _ties(self) -> tuple[Ints, Ints]:
        """The borders on either side of each row's tie, as places in a flat table of totals."""
        borders = np.flatnonzero(self.is_border)
        tie = self.is_border.cumsum().reshape(self.is_border.shape)[:, :-1]
        return borders.take(tie - 1), borders.take(tie)


def _offsets(table: NDArray[Any]) -> Ints:
    return np.arange(0, table.size, table.shape[1])[:, None]
