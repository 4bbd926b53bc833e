"""Names for the arrays and exact numbers that the numerics pass around."""

from fractions import Fraction
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


@lru_cache
def as_fraction(number: float) -> Fraction:
    """The fraction that a setting stands for: 0.7 is 7/10 and 0.8333333333333334 is 5/6."""
    simple = Fraction(number).limit_denominator(10**6)
    return simple if float(simple) == number else Fraction(repr(float(number)))


def running_total(counts: Ints | Bools) -> Ints:
    """Cumulative sums along the last axis, starting from zero."""
    totals = np.zeros((*counts.shape[:-1], counts.shape[-1] + 1), dtype=np.int64)
    totals[..., 1:] = counts
    return totals.cumsum(axis=-1, out=totals)


def rows_by_code(codes: Ints, size: int) -> list[Ints]:
    """The rising rows that have each code from 0 up to `size`."""
    order = codes.astype(np.min_scalar_type(size)).argsort(kind="stable")
    return np.split(order, np.bincount(codes, minlength=size).cumsum()[:-1])
