"""An interval for a share that one rare case could move, though the sample holds none like it."""

import math

from scipy import special

from rocwise_analyses.stats.intervals import Interval


def cases(reach: float) -> float:
    """How many such cases to allow for: about one at 95% confidence, and more on little data."""
    return reach**2 / 4


def interval(share: float, error: float, reach: float, lowered: float, raised: float) -> Interval:
    """A logit interval, each side widened in quadrature by what such cases would do to the share.

    `lowered` and `raised` are the share with them added. So it never collapses to a point.
    """
    if not 0 < share < 1:
        return Interval(share, lowered, raised)
    centre, half = float(special.logit(share)), reach * error / (share * (1 - share))
    below, above = (math.hypot(half, special.logit(each) - centre) for each in (lowered, raised))
    low, high = special.expit([centre - below, centre + above]).tolist()
    return Interval(share, min(low, share), max(high, share))
