"""A pointwise confidence band for the ROC curve."""

import numpy as np

from rocwise_analyses.stats import intervals
from rocwise_analyses.stats.arrays import Floats
from rocwise_analyses.stats.curve import Curve
from rocwise_analyses.stats.roc.outline import thinned

# Closer together at the left, where a curve is steepest.
BAND_RATES = np.r_[np.geomspace(1e-3, 0.02, 8, endpoint=False), np.linspace(0.02, 1, 99)]


def pointwise(
    curve: Curve, units: tuple[int, int], critical: float
) -> tuple[Floats, Floats, Floats]:
    """False positive rates, with the lowest and highest sensitivity that the data allow at each.

    A true point is allowed if some point of the curve lies within `critical` standard errors of it,
    both rates counting. This is our own score interval, so it stays open at the corners.
    """
    tp, fp = curve.at(thinned(curve))
    length = tp / tp[-1] + fp / fp[-1]
    steps = np.union1d(length, np.linspace(0, 2, 400))
    sensitivity, false_positive_rate = (
        np.interp(steps, length, side / side[-1]) for side in (tp, fp)
    )
    rates = BAND_RATES[:-1, None]
    spare = critical**2 - (false_positive_rate - rates) ** 2 * units[1] / (rates * (1 - rates))
    # The curve's own point at each rate is always among those allowed.
    own = np.interp(rates, false_positive_rate, sensitivity)
    share = np.where(spare > 0, sensitivity, own)
    low, high = intervals.wilson_limits(share, np.where(spare > 0, spare, critical**2) / units[0])
    return BAND_RATES, np.r_[low.min(axis=1), 1], np.r_[high.max(axis=1), 1]
