"""Confidence intervals and p-values that know nothing of curves."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar, cast

import numpy as np
from scipy import special

from rocwise_analyses.stats.arrays import Floats
from rocwise_analyses.stats.methods import Method, Methods

T = TypeVar("T", float, Floats)

# Two or three clusters can correlate perfectly by chance, which would cancel all of a variance.
MOST_CANCELLING = 0.9


class Interval(NamedTuple):
    estimate: float
    low: float = math.nan
    high: float = math.nan
    methods: Methods = ()

    @property
    def figures(self) -> tuple[float, float, float]:
        return self.estimate, self.low, self.high

    def by(self, *methods: Method) -> "Interval":
        """With these methods on record, unless there is no interval."""
        return self if math.isnan(self.low) else self._replace(methods=(*self.methods, *methods))

    def map(self, monotone: Callable[[float], float]) -> "Interval":
        """The interval of a function that only rises or only falls."""
        estimate, *ends = map(monotone, self.figures)
        low, high = sorted(ends)
        return Interval(estimate, low, high, self.methods)


def critical_value(confidence: float, df: float = math.inf) -> float:
    """How many standard errors a two-sided interval reaches to each side."""
    return float(special.stdtrit(df, (1 + confidence) / 2))


def upper_tail(statistic: float, df: float = math.inf) -> float:
    """P(T > statistic) for Student's T, which is normal at infinite df."""
    return float(special.stdtr(df, -statistic))


def two_sided_p(statistic: float, df: float = math.inf) -> float:
    """P(|T| > |statistic|)."""
    return 2 * upper_tail(abs(statistic), df)


def welch_df(variances: Sequence[float], df: Sequence[float]) -> float:
    """The Welch-Satterthwaite degrees of freedom of a sum of independent variances."""
    total = sum(variances)
    doubt = sum((part / total) ** 2 / each for part, each in zip(variances, df, strict=True))
    return 1 / doubt if doubt else math.inf


def symmetric(share: float, standard_error: float, critical: float) -> Interval:
    """Wald's interval, share +- critical standard errors, cut off at 0 and 1."""
    return Interval(
        share, max(0, share - critical * standard_error), min(1, share + critical * standard_error)
    )


def logit(share: float, standard_error: float, critical: float) -> Interval:
    """Symmetric on the log-odds scale, for a share strictly between 0 and 1."""
    centre, half = special.logit(share), critical * standard_error / (share * (1 - share))
    return Interval(share, float(special.expit(centre - half)), float(special.expit(centre + half)))


def wilson(share: float, size: float, critical: float) -> Interval:
    """Wilson's (1927) score interval of a proportion."""
    low, high = wilson_limits(share, critical**2 / size)
    return Interval(share, low if share else 0.0, high if share < 1 else 1.0)


def wilson_limits(share: T, shrinkage: T) -> tuple[T, T]:
    """The roots p of (share - p)^2 = shrinkage p (1 - p), where shrinkage is critical^2 / size."""
    centre = (share + shrinkage / 2) / (1 + shrinkage)
    half = (shrinkage * share * (1 - share) + shrinkage**2 / 4) ** 0.5 / (1 + shrinkage)
    return centre - half, centre + half


def exact(share: float, size: float, confidence: float) -> Interval:
    """Clopper and Pearson's (1934): quantiles of Beta(x, n - x + 1) and of Beta(x + 1, n - x)."""
    hits, misses, tail = share * size, (1 - share) * size, (1 - confidence) / 2
    low = float(special.betaincinv(hits, misses + 1, tail)) if hits else 0.0
    high = float(special.betaincinv(hits + 1, misses, 1 - tail)) if misses else 1.0
    return Interval(share, min(low, share), max(high, share))


def percentile(estimate: float, replicates: Floats, confidence: float) -> Interval:
    """Efron's interval: the central quantiles of the replicates."""
    low, high = np.quantile(replicates, [(1 - confidence) / 2, (1 + confidence) / 2])
    return Interval(estimate, float(low), float(high))


def mover_distance(first: T, second: T, correlation: T) -> T:
    """How far a sum's limit lies, from how far its two terms' do (Zou and Donner 2008)."""
    shared = np.maximum(correlation, -MOST_CANCELLING) * first * second
    return cast(T, np.sqrt(first**2 + second**2 + 2 * shared))


def of_sum(one: Interval, other: Interval, correlation: float = 0) -> Interval:
    """By `mover_distance` on each side."""
    below = mover_distance(one.estimate - one.low, other.estimate - other.low, correlation)
    above = mover_distance(one.high - one.estimate, other.high - other.estimate, correlation)
    total = one.estimate + other.estimate
    return Interval(total, total - below, total + above)


def score_distance(variance: float, growth: float, critical: float) -> float:
    """How far a score limit lies: the d that solves d^2 = critical^2 (variance + growth d).

    `growth` is how fast the variance rises as the true value moves from the estimate to the limit.
    """
    half = critical**2 * growth / 2
    return half + math.sqrt(half**2 + critical**2 * variance)
