"""The few points of a curve that a table or a chart shows. No figure is computed from them."""

from collections.abc import Sequence

import numpy as np

from rocwise_analyses.stats.arrays import Ints
from rocwise_analyses.stats.curve import Curve


def spaced(curve: Curve, most: int, keep: Sequence[int] = ()) -> Ints:
    """Rising points, those to keep among them, at even distances from flag-one to flag-all."""
    if curve.last < most:
        return np.unique(np.array([*keep, *range(1, curve.last + 1)]))
    return np.union1d(np.array(keep, dtype=np.int64), _along(curve, most - len(keep)))


def thinned(curve: Curve, keep: Sequence[int] = (), most: int = 600) -> Ints:
    """Rising points that draw the curve: no stretch left out is longer than 1/140 of an axis."""
    if curve.last < most:
        return np.arange(curve.last + 1)
    kept = np.array([0, *keep])
    if len(curve.corners) < most:
        return np.union1d(kept, curve.corners)
    # Both ends of each step that is landed on, so that a long step keeps its corners.
    ends = _along(curve, (most - len(kept)) // 2)
    return np.union1d(kept, np.r_[ends - 1, ends])


def within_scores(curve: Curve, threshold: float) -> float:
    """The nearest number that an axis of the finite scores can show."""
    ends = np.r_[curve.values[:2], curve.values[-2:]]
    ends = ends[np.isfinite(ends)]
    return float(np.clip(threshold, ends.min(), ends.max())) if len(ends) else 0.0


def _along(curve: Curve, count: int) -> Ints:
    """The first point at or past each of so many even distances. A bisection reads few points."""
    distances = np.linspace(0, 2, count + 1)[1:]
    before, reached = np.zeros(count, dtype=np.int64), np.full(count, curve.last)
    for _ in range(curve.last.bit_length()):
        middle = (before + reached) >> 1
        is_past = (
            curve.tp[middle] / curve.positives + curve.fp[middle] / curve.negatives >= distances
        )
        before, reached = np.where(is_past, before, middle), np.where(is_past, middle, reached)
    return reached
