"""The columns of a regression, and the weighted sums that fitting it takes.

Whatever has a leading axis has a row for each resample.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rocwise_analyses.stats.arrays import Floats, Ints

# Sums are taken over blocks of rows that fit in the processor's cache.
BLOCK = 2**14
# The products of each two terms are kept while they are no more than this.
MOST_KEPT_PRODUCTS = 2**23


@dataclass(frozen=True, eq=False)
class Terms:
    # Terms by rows, where all resamples share them; otherwise resamples by terms by rows.
    values: Floats
    # With the products kept, the information of all resamples is one matrix product.
    pairs: Floats | None = None

    @classmethod
    def for_resamples(cls, values: Floats) -> "Terms":
        """Shared terms that will be fitted many times."""
        first, second = np.triu_indices(len(values))
        if len(first) * values.shape[1] > MOST_KEPT_PRODUCTS:
            return cls(values)
        return cls(values, values[first] * values[second])

    @classmethod
    def of_line(cls, abscissa: Floats) -> "Terms":
        """An intercept and a slope."""
        return cls(np.stack([np.broadcast_to(1.0, abscissa.shape), abscissa], axis=-2))

    def __len__(self) -> int:
        return int(self.values.shape[-2])

    @cached_property
    def extent(self) -> Floats:
        """The largest size of each term."""
        return np.asarray(np.maximum(self.values.max(axis=-1), -self.values.min(axis=-1)))

    def only(self, resamples: Ints) -> "Terms":
        """For some of the resamples."""
        return self if self.values.ndim == 2 else Terms(self.values[resamples])

    def blocks(self) -> list[tuple[slice, "Terms"]]:
        """Runs of rows, with their terms."""
        runs = (slice(at, at + BLOCK) for at in range(0, self.values.shape[-1], BLOCK))
        pairs = self.pairs
        return [
            (rows, Terms(self.values[..., rows], None if pairs is None else pairs[:, rows]))
            for rows in runs
        ]

    def combined(self, coefficients: Floats) -> Floats:
        """x'b for each row."""
        if self.values.ndim == 2:
            return coefficients @ self.values
        return np.asarray((coefficients[:, None] @ self.values)[:, 0])

    def totals(self, weights: Floats) -> Floats:
        """The sum of w x."""
        if self.values.ndim == 2:
            return weights @ self.values.T
        return np.asarray((self.values @ weights[..., None])[..., 0])

    def products(self, weights: Floats) -> Floats:
        """The sum of w x x'."""
        if self.pairs is None:
            return (self.values * weights[:, None]) @ self.values.swapaxes(-1, -2)
        return (weights @ self.pairs.T).take(_places(len(self)), axis=1)

    def quadratic(self, matrices: Floats) -> Floats:
        """x'A x for each row."""
        return np.asarray(((matrices @ self.values) * self.values).sum(axis=1))


def _places(size: int) -> Ints:
    """Where each entry of a symmetric matrix lies in its upper triangle."""
    low, high = np.minimum.outer(*[np.arange(size)] * 2), np.maximum.outer(*[np.arange(size)] * 2)
    return np.asarray(low * (2 * size - low - 1) // 2 + high)
