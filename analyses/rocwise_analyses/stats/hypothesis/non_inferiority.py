"""Our own score test that one measure trails another by less than a margin.

A score that is blind to a few cases looks as good as its rival in the samples that hold few of
them, and those samples also show little variance. So, as in Tango's (1998) test for paired
proportions, the variance is that at the margin, and no claim is made that a share of such cases
could undo if the sample might have missed them all.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from rocwise_analyses.stats import intervals
from rocwise_analyses.stats.hypothesis.comparison import Difference, PointEstimate
from rocwise_analyses.stats.intervals import Interval
from rocwise_analyses.stats.methods import Method
from rocwise_analyses.stats.unobserved import BlindSpot

# A sample understates its own skewness, so the variance grows at least as if this share of the way
# to a limit were due to blind spots. Chosen by simulation: at 0 the size reaches 3.9%.
LEAST_BLINDNESS = 0.2


class Shortfall(NamedTuple):
    """How far the true difference may lie on one side of the estimate."""

    variance: float
    df: float
    # The third cumulant of the estimate, positive if it is skewed to this side.
    third_cumulant: float
    blind_spots: Sequence[BlindSpot]

    @property
    def growth(self) -> float:
        """Tilting a distribution changes its variance by k3 / k2 for each unit of its mean."""
        skew = self.third_cumulant / self.variance if self.variance else 0
        near = (spot.step / spot.size for spot in self.blind_spots if not spot.spare)
        return max(skew, LEAST_BLINDNESS * max(near))

    def distance(self, confidence: float) -> float:
        """The d of d^2 = t^2 (variance + growth d), or what a blind spot could hide if more."""
        critical = intervals.critical_value(confidence, self.df)
        seen = intervals.score_distance(self.variance, self.growth, critical)
        return max(seen, *(spot.loss(confidence) for spot in self.blind_spots))

    def p_value(self, distance: float) -> float:
        """One-sided: the tail at which the limit would lie at this distance."""
        standard_error = math.sqrt(self.variance + self.growth * distance)
        seen = intervals.upper_tail(distance / standard_error, self.df) if standard_error else 0.5
        return min(0.5, max(seen, *(spot.chance_of_missing(distance) for spot in self.blind_spots)))


def test(
    estimate: PointEstimate,
    third_cumulant: float,
    blind_spots: Sequence[Sequence[BlindSpot]],
    confidence: float,
    margin: float,
    favours_first: bool,
) -> Difference:
    """`blind_spots` are those of the first measure and of the second, which is subtracted."""
    value, variance, df, methods = estimate
    below = Shortfall(variance, df, -third_cumulant, blind_spots[0])
    above = Shortfall(variance, df, third_cumulant, blind_spots[1])
    low, high = value - below.distance(confidence), value + above.distance(confidence)
    interval = Interval(value, max(-1, low), min(1, high), (*methods, Method.NON_INFERIORITY_SCORE))
    sign = 1 if favours_first else -1
    behind, ahead = (below, above)[::sign]
    excess = sign * value + margin
    p_value = behind.p_value(excess) if excess > 0 else 1 - ahead.p_value(-excess)
    return Difference(interval, -sign * intervals.critical_value(2 * p_value - 1), p_value)
