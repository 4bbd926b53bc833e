"""Allowances for rare cases that would move a figure, though the sample holds none like them."""

import math
from typing import NamedTuple

from scipy import special

from rocwise_analyses.stats.intervals import Interval


class BlindSpot(NamedTuple):
    """Cases of one class at the wrong end of the score. A share u costs step (u - spare)."""

    size: int
    step: float
    spare: float = 0

    def loss(self, confidence: float) -> float:
        """Of the largest share that a sample could miss altogether (Clopper and Pearson 1934)."""
        share = -math.expm1(math.log((1 - confidence) / 2) / self.size)
        return self.step * max(0, share - self.spare)

    def chance_of_missing(self, loss: float) -> float:
        """That a sample holds none of a share which costs this much: (1 - u)^size."""
        return float(max(0, 1 - self.spare - loss / self.step) ** self.size) if self.step else 0


def cases(critical: float) -> float:
    """How many such cases to allow for: about one at 95% confidence, and more on little data."""
    return critical**2 / 4


def interval(
    share: float, standard_error: float, critical: float, lowered: float, raised: float
) -> Interval:
    """A logit interval, each side widened in quadrature by what such cases would do to the share.

    `lowered` and `raised` are the share with them added. So it never collapses to a point.
    """
    if not 0 < share < 1:
        return Interval(share, lowered, raised)
    centre, half = float(special.logit(share)), critical * standard_error / (share * (1 - share))
    below, above = (math.hypot(half, special.logit(each) - centre) for each in (lowered, raised))
    low, high = special.expit([centre - below, centre + above]).tolist()
    return Interval(share, min(low, share), max(high, share))
