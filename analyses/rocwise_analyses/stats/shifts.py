"""How many more cases of each class one rule flags than another does, on the same rows.

A rule has several steps, such as the thresholds of a decision curve. It is given as the number of
steps at which each row is flagged, so that one pass over the rows serves every step.
"""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from rocwise_analyses.stats import intervals
from rocwise_analyses.stats.arrays import Bools, Floats, Ints
from rocwise_analyses.stats.methods import Method, Methods
from rocwise_analyses.stats.sample import Sample

Steps = Ints | Bools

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
        ends = self.low * factor, self.high * factor
        return Band(
            self.estimate * factor + 0.0, np.minimum(*ends), np.maximum(*ends), self.methods
        )

    def at(self, step: int) -> intervals.Interval:
        estimate, low, high = (float(column[step]) for column in self.figures)
        return intervals.Interval(estimate, low, high).by(*self.methods)


@dataclass(frozen=True, eq=False)
class Shift:
    """The net share that the first rule flags beyond the second, at each step."""

    # The cases that only the first rule flags, and only the second.
    gained: Floats
    lost: Floats
    # What they are a share of, and how many independent cases that is worth.
    total: float
    size: Floats
    df: float

    @property
    def value(self) -> Floats:
        return (self.gained - self.lost) / self.total

    def reversed(self) -> "Shift":
        return replace(self, gained=self.lost, lost=self.gained)

    def band(self, confidence: float, nested: bool = False) -> Band:
        """`nested` says that the first rule cannot but flag whatever the second does."""
        if self.df < 1:
            return Band(self.value, self.value * np.nan, self.value * np.nan)
        reach = intervals.quantile(confidence, self.df)
        if not nested:
            return self._tango(reach)
        shares = zip(self.value.tolist(), self.size.tolist(), strict=True)
        estimate, low, high = np.array(
            [intervals.wilson(*share, reach).figures for share in shares]
        ).T
        return Band(estimate, low, high, (Method.WILSON, *self.design_methods))

    @property
    def design_methods(self) -> Methods:
        return () if self.df == np.inf else (Method.DESIGN_EFFECT,)

    @property
    def error(self) -> Floats:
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

    def _tango(self, reach: float) -> Band:
        """Tango (1998): the differences whose own variance leaves the estimate within reach."""
        value, gained, lost = self.value, self.gained / self.total, self.lost / self.total
        inside = np.array([value, value])
        outside = np.ones_like(inside) * [[-1], [1]]
        for _ in range(60):
            middle = (inside + outside) / 2
            # The likeliest share of lost cases, if this were the true difference.
            linear, own = gained + lost - (2 - value) * middle, middle * (1 - middle)
            likeliest = (linear + np.sqrt(np.maximum(linear**2 + 8 * lost * own, 0))) / 4
            fits = (value - middle) ** 2 * self.size <= reach**2 * (2 * likeliest + own)
            inside, outside = np.where(fits, middle, inside), np.where(fits, outside, middle)
        return Band(value, inside[0], inside[1], (Method.TANGO, *self.design_methods))


@dataclass(frozen=True, eq=False)
class Shifts:
    positives: Shift
    negatives: Shift
    correlation: Floats

    def weighted(
        self, weights: tuple[Floats | float, Floats | float], confidence: float, nested: bool
    ) -> Band:
        """Their weighted sum, by recovering variances from the limits (Zou and Donner 2008)."""
        one, other = (
            shift.band(confidence, nested).times(weight)
            for shift, weight in zip((self.positives, self.negatives), weights, strict=True)
        )
        correlation = self.correlation * np.sign(weights[0] * weights[1])
        stray = partial(intervals.joint_stray, correlation=correlation)
        total = one.estimate + other.estimate
        below = stray(one.estimate - one.low, other.estimate - other.low)
        above = stray(one.high - one.estimate, other.high - other.estimate)
        return Band(total, total - below, total + above, (*one.methods, Method.SUM_MOVER))

    def weighted_wald(
        self, weights: tuple[Floats | float, Floats | float], confidence: float
    ) -> Band:
        """Their weighted sum, give or take z standard errors."""
        one, other = weights[0] * self.positives.error, weights[1] * self.negatives.error
        variance = (one**2 + other**2 + 2 * self.correlation * one * other).clip(min=0)
        total = weights[0] * self.positives.value + weights[1] * self.negatives.value
        is_known = min(self.positives.df, self.negatives.df) >= 1
        half = np.sqrt(variance) * (intervals.quantile(confidence) if is_known else np.nan)
        methods = (Method.SUM_WALD, *self.positives.design_methods)
        return Band(total, total - half, total + half, methods)


def between(sample: Sample, first: Steps, second: Steps, steps: int, of_class: bool) -> Shifts:
    """Shifts as shares of their own class, or else of all cases."""
    one, other = _sides(sample, first, second, steps, of_class)
    scale = np.sqrt(one.squares * other.squares)
    correlation = np.divide(one.products(other), scale, out=np.zeros(steps), where=scale > 0)
    return Shifts(one.shift(), other.shift(), correlation)


def within_class(sample: Sample, first: Bools, second: Bools, side: int) -> Shift:
    """Of two single rules, among the positives (0) or the negatives (1)."""
    return _sides(sample, first, second, steps=1, of_class=True)[side].shift()


def _sides(
    sample: Sample, first: Steps, second: Steps, steps: int, of_class: bool
) -> list["_Side"]:
    width = steps + 1
    cell = (sample.positive * width + first) * width + second
    crossed = np.bincount(cell, sample.count, 2 * width**2).reshape(2, width, width)[::-1]
    return [
        _Side(sample, side, first, second, table.astype(np.float64), of_class)
        for side, table in enumerate(crossed)
    ]


@dataclass(frozen=True, eq=False)
class _Side:
    """One class: 0 for the positives and 1 for the negatives."""

    sample: Sample
    side: int
    first: Steps
    second: Steps
    # Its cases, by their steps under the first rule and under the second.
    crossed: Floats
    of_class: bool

    def shift(self) -> Shift:
        size = np.full_like(self.net, self.total)
        df = np.inf
        if self.sample.cluster is not None:
            df = np.count_nonzero(self.cluster_totals) - 1.0
            squares = np.maximum(self.squares * (df + 1) / max(df, 1), self.independent_squares)
            # Where no case differs from another, nothing shows how alike a cluster's cases are,
            # so they are taken for identical.
            alike = np.full_like(size, self.total / np.sum(self.cluster_totals**2) * self.total)
            varies = self.independent_squares > 0
            size = np.divide(size * self.independent_squares, squares, out=alike, where=varies)
        return Shift(
            *self.discordant, self.total, size, df if self.sample.smallest_class >= 2 else 0
        )

    @cached_property
    def total(self) -> float:
        return float(self.sample.cases[self.side] if self.of_class else sum(self.sample.cases))

    @cached_property
    def discordant(self) -> tuple[Floats, Floats]:
        both = _flagged_by_both(self.crossed)
        return _flagged(self.crossed.sum(axis=1)) - both, _flagged(self.crossed.sum(axis=0)) - both

    @cached_property
    def net(self) -> Floats:
        return self.discordant[0] - self.discordant[1]

    @cached_property
    def independent_squares(self) -> Floats:
        """The cases' squared deviations, summed in a form that is exactly 0 if none deviates."""
        gained, lost = self.discordant
        return ((gained + lost) * (self.total - gained - lost) + 4 * gained * lost) / self.total

    @cached_property
    def squares(self) -> Floats:
        if self.sample.cluster is None:
            return self.independent_squares
        return np.where(self.independent_squares > 0, self.products(self).clip(min=0), 0)

    def products(self, other: "_Side") -> Floats:
        """The sum, over independent units, of their deviations here times those in the other."""
        if self.sample.cluster is None:
            return self.net * other.net * (0 if self.of_class else -1 / self.total)
        share, other_share = self.net / self.total, other.net / other.total
        return np.asarray(
            _flagged_by_both((self.by_cluster.T @ other.by_cluster).toarray())
            - other_share * _flagged(self.by_cluster.T @ other.cluster_totals)
            - share * _flagged(other.by_cluster.T @ self.cluster_totals)
            + share * other_share * np.sum(self.cluster_totals * other.cluster_totals)
        )

    @cached_property
    def cluster_totals(self) -> Floats:
        sizes = self.sample.cluster_sizes
        return sizes[self.side] if self.of_class else sizes[0] + sizes[1]

    @cached_property
    def by_cluster(self) -> Any:
        """A sparse table of clusters by steps, in which the second rule's cases count against."""
        from scipy import sparse  # slow to import, and only clusters need it

        assert self.sample.cluster is not None
        is_member = self.sample.positive != bool(self.side)
        rows = np.flatnonzero(is_member & (self.first != self.second))
        weight, cluster = self.sample.weight[rows].astype(np.float64), self.sample.cluster[rows]
        places = np.r_[cluster, cluster], np.r_[self.first[rows], self.second[rows]]
        shape = len(self.cluster_totals), len(self.crossed)
        return sparse.csr_array((np.r_[weight, -weight], places), shape=shape)


def _flagged(by_steps: Floats) -> Floats:
    """From the cases that have 0, 1, 2... steps to those that are flagged at each step."""
    return by_steps[:0:-1].cumsum(axis=0)[::-1]


def _flagged_by_both(crossed: Floats) -> Floats:
    return _flagged(_flagged(crossed).T).diagonal()
