"""Tests of whether estimates differ."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from rocwise_analyses.stats import intervals
from rocwise_analyses.stats.arrays import Floats
from rocwise_analyses.stats.choices import Alternative
from rocwise_analyses.stats.curve import Curve
from rocwise_analyses.stats.intervals import Interval
from rocwise_analyses.stats.methods import Method, Methods
from rocwise_analyses.stats.roc import areas

# Curves cross in a way that matters if each leads by this much area.
LEAD_THAT_MATTERS = 0.01
# The chi-squared law serves a joint test at 5% while Hotelling's puts its size under this.
MOST_SIZE_OF_CHI_SQUARED = 0.06
# The midpoint rule on these false positive rates gives a lead to within 0.001.
LEAD_GRID = (np.arange(1000) + 0.5) / 1000


class Difference(NamedTuple):
    interval: Interval
    statistic: float = math.nan
    p_value: float = math.nan


class Joint(NamedTuple):
    statistic: float
    df: int
    p_value: float
    methods: Methods = ()


class PointEstimate(NamedTuple):
    """An estimate with its variance, for tests that need no covariance with another."""

    value: float
    variance: float
    df: float
    methods: Methods = ()


def difference(
    estimate: PointEstimate,
    confidence: float,
    alternative: Alternative = "two_sided",
    margin: float = 0,
    bound: float = 1,
) -> Difference:
    """With a margin, the null hypothesis is that the favoured side trails by at least that."""
    value, variance, df, methods = estimate
    if math.isnan(variance):
        return Difference(Interval(value))
    standard_error = math.sqrt(variance)
    critical = intervals.critical_value(confidence, df) * standard_error
    interval = Interval(value, max(-bound, value - critical), min(bound, value + critical), methods)
    excess = value - margin if alternative == "less" else value + margin
    if not standard_error:
        statistic = math.copysign(math.inf, excess) if excess else 0.0
        return Difference(interval, statistic, 0.0 if excess else 1.0)
    statistic = excess / standard_error
    if alternative == "two_sided":
        return Difference(interval, statistic, intervals.two_sided_p(statistic, df))
    signed = statistic if alternative == "greater" else -statistic
    return Difference(interval, statistic, intervals.upper_tail(signed, df))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm (1979). Undefined p-values stay so, and do not count as tests."""
    raw = np.array(p_values)
    tests = np.count_nonzero(~np.isnan(raw))
    order = raw.argsort()[:tests]
    raw[order] = np.maximum.accumulate(raw[order] * np.arange(tests, 0, -1)).clip(max=1)
    return list(raw.tolist())


def all_equal(values: Sequence[float], covariance: Floats, covariance_df: float) -> Joint:
    """The joint test of DeLong et al. (1988). Scores that rank alike count once.

    The statistic is (L a)' (L S L')^- (L a) for the successive differences L. Where the covariance
    S rests on few degrees of freedom, it is referred to Hotelling's T^2 instead of chi-squared.
    """
    contrasts = np.diff(np.eye(len(values)), axis=0)
    sizes, axes = np.linalg.eigh(contrasts @ covariance @ contrasts.T)
    varies = sizes > 1e-10 * covariance.diagonal().max()
    along = axes.T @ contrasts @ np.array(values)
    statistic = float(np.sum(along[varies] ** 2 / sizes[varies]))
    df = int(varies.sum())
    if not df:
        return Joint(0, 0, 1.0 if np.ptp(values) == 0 else math.nan, (Method.JOINT_CHI_SQUARED,))

    def hotelling(square: float) -> float:
        left = covariance_df - df + 1  # NaN follows if nothing is left
        return float(special.fdtrc(df, left, square * left / df / covariance_df))

    critical = float(special.chdtri(df, 0.05))
    if covariance_df == math.inf or hotelling(critical) < MOST_SIZE_OF_CHI_SQUARED:
        p_value = float(special.chdtrc(df, statistic))
        return Joint(statistic, df, p_value, (Method.JOINT_CHI_SQUARED,))
    return Joint(statistic, df, hotelling(statistic), (Method.JOINT_HOTELLING,))


def crossing(curves: Sequence[Curve], pairs: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """The pairs in which each curve leads by a margin that matters."""
    heights = [areas.heights(curve, LEAD_GRID) for curve in curves]

    def lead(first: int, second: int) -> float:
        return float((heights[first] - heights[second]).clip(min=0).mean())

    return [pair for pair in pairs if min(lead(*pair), lead(*pair[::-1])) >= LEAD_THAT_MATTERS]
