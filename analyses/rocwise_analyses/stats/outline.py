"""The few points of a curve that a table or a chart shows. No figure is computed from them."""

from collections.abc import Sequence

import numpy as np

from rocwise_analyses.stats.arrays import Floats, Ints
from rocwise_analyses.stats.curve import Curve

BAND_RATES = np.r_[np.geomspace(1e-3, 0.02, 8, endpoint=False), np.linspace(0.02, 1, 99)]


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


def band(curve: Curve, units: tuple[int, int], reach: float) -> tuple[Floats, Floats, Floats]:
    """False positive rates, with the lowest and highest sensitivity that the data allow at each.

    A true point is allowed if some point of the curve lies within `reach` standard errors of it,
    both rates counting. That is a score interval, so it stays open at the corners.
    """
    tp, fp = curve.at(thinned(curve))
    length = tp / tp[-1] + fp / fp[-1]
    steps = np.union1d(length, np.linspace(0, 2, 400))
    sensitivity, alarms = (np.interp(steps, length, side / side[-1]) for side in (tp, fp))
    rates = BAND_RATES[:-1, None]
    spare = reach**2 - (alarms - rates) ** 2 * units[1] / (rates * (1 - rates))
    # The curve's own point at each rate is always among those allowed.
    own = np.interp(rates, alarms, sensitivity)
    share = np.where(spare > 0, sensitivity, own)
    pull = np.where(spare > 0, spare, reach**2) / units[0]
    centre = (share + pull / 2) / (1 + pull)
    half = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return BAND_RATES, np.r_[(centre - half).min(axis=1), 1], np.r_[(centre + half).max(axis=1), 1]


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
