"""How many more cases of each class one rule flags than another does, on the same rows."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import special

from rocwise_analyses.stats import intervals, threads
from rocwise_analyses.stats.arrays import Bools, Floats, sum_of_squares
from rocwise_analyses.stats.design import discordance, weighted_discordance
from rocwise_analyses.stats.design.discordance import Discordance, Steps
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.methods import Method, Methods

# With fewer discordant pairs than this, the usual rule holds McNemar's chi-squared too bold.
FEWEST_DISCORDANT = 25


class Band(NamedTuple):
    """An estimate and its interval at each step."""

    estimate: Floats
    low: Floats
    high: Floats
    methods: Methods = ()

    @property
    def figures(self) -> tuple[Floats, Floats, Floats]:
        return self.estimate, self.low, self.high

    def times(self, factor: Floats | float) -> "Band":
        """Scaled by a factor, which may be negative."""
        ends = self.low * factor, self.high * factor
        return Band(
            self.estimate * factor + 0.0, np.minimum(*ends), np.maximum(*ends), self.methods
        )

    def at(self, step: int) -> intervals.Interval:
        """The interval at one step."""
        estimate, low, high = (float(column[step]) for column in self.figures)
        return intervals.Interval(estimate, low, high).by(*self.methods)


@dataclass(frozen=True, eq=False)
class RateDifference:
    """The net share that the first rule flags beyond the second, at each step."""

    # The cases that only the first rule flags, and only the second.
    gained: Floats
    lost: Floats
    # What they are a share of, and how many independent cases that is worth.
    total: float
    size: Floats
    df: float
    design_methods: Methods = ()

    @classmethod
    def of(cls, counts: Discordance) -> "RateDifference":
        """With no degrees of freedom if a class is too small for an interval."""
        df = counts.df if counts.sample.smallest_class >= 2 else 0
        return cls(
            *counts.discordant,
            counts.total,
            counts.effective_size,
            df,
            counts.sample.design.methods,
        )

    @property
    def value(self) -> Floats:
        """(gained - lost) / total."""
        return (self.gained - self.lost) / self.total

    def reversed(self) -> "RateDifference":
        """The second rule less the first."""
        return replace(self, gained=self.lost, lost=self.gained)

    def band(self, confidence: float, nested: bool = False) -> Band:
        """`nested` says that the first rule cannot but flag whatever the second does."""
        if self.df < 1:
            return Band(self.value, self.value * np.nan, self.value * np.nan)
        critical = intervals.critical_value(confidence, self.df)
        if not nested:
            return self._tango(critical)
        shares = zip(self.value.tolist(), self.size.tolist(), strict=True)
        estimate, low, high = np.array(
            [intervals.wilson(*share, critical).figures for share in shares]
        ).T
        return Band(estimate, low, high, (Method.WILSON, *self.design_methods))

    @property
    def standard_error(self) -> Floats:
        """The large-sample standard error: sqrt((discordant share - value^2) / size)."""
        discordant = (self.gained + self.lost) / self.total
        return np.asarray(np.sqrt((discordant - self.value**2).clip(min=0) / self.size))

    def mcnemar(self, confidence: float, conventional: bool) -> tuple[intervals.Interval, float]:
        """The difference at the first step, and the p-value of McNemar's (1947) test.

        On few discordant pairs it is the mid-p binomial test (Fagerland, Lydersen and Laake 2013).
        Tango's interval inverts the chi-squared form, so it is stretched to 0 if they disagree.
        """
        interval = self.band(confidence).at(0)
        if self.df < 1:
            return interval, np.nan
        fewer, more = sorted(
            each[0] * self.size[0] / self.total for each in (self.gained, self.lost)
        )
        statistic = (more - fewer) / np.sqrt(more + fewer) if more else 0
        p_value = intervals.two_sided_p(statistic, self.df)
        if conventional or fewer + more >= FEWEST_DISCORDANT:
            return interval.by(Method.MCNEMAR), p_value
        # P(X <= fewer) + P(X < fewer), as beta integrals so that sizes need not be whole.
        mid_p = special.betainc(more, fewer + 1, 0.5) if more else 1
        mid_p += special.betainc(more + 1, fewer, 0.5) if fewer else 0
        p_value = min(1, float(mid_p) if self.df == np.inf else max(float(mid_p), p_value))
        interval = interval.by(Method.MCNEMAR_MID_P)
        if p_value >= 1 - confidence and not interval.low <= 0 <= interval.high:
            low, high = min(interval.low, 0), max(interval.high, 0)
            interval = interval._replace(low=low, high=high).by(Method.TANGO_TO_ZERO)
        return interval, p_value

    def _tango(self, critical: float) -> Band:
        """Tango (1998): the differences whose own variance leaves the estimate within reach."""
        value, gained, lost = self.value, self.gained / self.total, self.lost / self.total
        inside = np.array([value, value])
        outside = np.ones_like(inside) * [[-1], [1]]
        for _ in range(60):
            middle = (inside + outside) / 2
            # The likeliest share of lost cases, if this were the true difference.
            linear, own = gained + lost - (2 - value) * middle, middle * (1 - middle)
            likeliest = (linear + np.sqrt(np.maximum(linear**2 + 8 * lost * own, 0))) / 4
            fits = (value - middle) ** 2 * self.size <= critical**2 * (2 * likeliest + own)
            inside, outside = np.where(fits, middle, inside), np.where(fits, outside, middle)
        return Band(value, inside[0], inside[1], (Method.TANGO, *self.design_methods))


@dataclass(frozen=True, eq=False)
class RateDifferences:
    """Those of the two classes, with their correlation."""

    positives: RateDifference
    negatives: RateDifference
    correlation: Floats

    def weighted(
        self, weights: tuple[Floats | float, Floats | float], confidence: float, nested: bool
    ) -> Band:
        """Their weighted sum, by recovering variances from the limits (Zou and Donner 2008)."""
        one, other = (
            difference.band(confidence, nested).times(weight)
            for difference, weight in zip((self.positives, self.negatives), weights, strict=True)
        )
        correlation = self.correlation * np.sign(weights[0] * weights[1])
        distance = partial(intervals.mover_distance, correlation=correlation)
        total = one.estimate + other.estimate
        below = distance(one.estimate - one.low, other.estimate - other.low)
        above = distance(one.high - one.estimate, other.high - other.estimate)
        return Band(total, total - below, total + above, (*one.methods, Method.SUM_MOVER))

    def weighted_wald(
        self, weights: tuple[Floats | float, Floats | float], confidence: float
    ) -> Band:
        """Their weighted sum, give or take z standard errors."""
        one = weights[0] * self.positives.standard_error
        other = weights[1] * self.negatives.standard_error
        variance = (one**2 + other**2 + 2 * self.correlation * one * other).clip(min=0)
        total = weights[0] * self.positives.value + weights[1] * self.negatives.value
        is_known = min(self.positives.df, self.negatives.df) >= 1
        half = np.sqrt(variance) * (intervals.critical_value(confidence) if is_known else np.nan)
        methods = (Method.SUM_WALD, *self.positives.design_methods)
        return Band(total, total - half, total + half, methods)


def between(
    sample: Sample,
    first: Steps,
    second: Steps,
    steps: int,
    of_class: bool,
    among_flagged: bool = False,
) -> RateDifferences:
    """The differences, as shares of their own class, or else of all cases."""
    if sample.design.is_weighted:
        return _of_weighted(sample, first, second, steps, of_class, among_flagged)
    one, other = discordance.by_class(sample, first, second, steps, of_class)
    scale = np.sqrt(one.squares * other.squares)
    correlation = np.divide(one.products(other), scale, out=np.zeros(steps), where=scale > 0)
    return RateDifferences(RateDifference.of(one), RateDifference.of(other), correlation)


def within_class(sample: Sample, first: Bools, second: Bools, side: int) -> RateDifference:
    """Of two single rules, among the positives (0) or the negatives (1)."""
    if sample.design.is_weighted:
        both = between(sample, first, second, steps=1, of_class=True)
        return (both.positives, both.negatives)[side]
    return RateDifference.of(
        discordance.by_class(sample, first, second, steps=1, of_class=True)[side]
    )


def _of_weighted(
    sample: Sample, first: Steps, second: Steps, steps: int, of_class: bool, among_flagged: bool
) -> RateDifferences:
    def at(step: int) -> tuple[list[tuple[float, ...]], float]:
        one, other = weighted_discordance.by_class(
            sample, first > step, second > step, of_class, among_flagged
        )
        scale = math.sqrt(sum_of_squares(one.deviations) * sum_of_squares(other.deviations))
        shared = np.einsum("i,i", one.deviations, other.deviations)
        return [one[:-1], other[:-1]], shared / scale if scale else 0

    is_large = len(sample.positive) > threads.ROWS_WORTH_A_THREAD
    pieces = [partial(at, step) for step in range(steps)]
    shifts, correlation = zip(*threads.run_all(pieces, sample.progress, is_large), strict=True)
    is_known, methods = sample.smallest_class >= 2, sample.design.methods
    positives, negatives = (
        RateDifference(gained, lost, total[0], size, df[0] if is_known else 0, methods)
        for gained, lost, total, size, df in np.moveaxis(np.array(shifts), 0, -1)
    )
    return RateDifferences(positives, negatives, np.array(correlation))
