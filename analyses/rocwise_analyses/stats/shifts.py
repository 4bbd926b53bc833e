"""How many more cases of each class one rule flags than another does, on the same rows.

A rule has several steps, such as the thresholds of a decision curve. It is given as the number of
steps at which each row is flagged, so that one pass over the rows serves every step.
"""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from rocwise_analyses.stats import intervals
from rocwise_analyses.stats.arrays import Bools, Floats, Ints
from rocwise_analyses.stats.sample import Sample

Steps = Ints | Bools


class Band(NamedTuple):
    """An estimate and its interval at each step."""

    estimate: Floats
    low: Floats
    high: Floats

    def times(self, factor: Floats | float) -> "Band":
        ends = self.low * factor, self.high * factor
        return Band(self.estimate * factor + 0.0, np.minimum(*ends), np.maximum(*ends))

    def at(self, step: int) -> intervals.Interval:
        return intervals.Interval(*(float(column[step]) for column in self))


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
        return Band(*np.array([intervals.wilson(*share, reach) for share in shares]).T)

    def mcnemar(self, step: int) -> float:
        """The p-value of McNemar's test. It is the score test that Tango's interval inverts."""
        if self.df < 1:
            return np.nan
        discordant = (self.gained + self.lost)[step] / self.total
        statistic = self.value[step] * np.sqrt(self.size[step] / discordant) if discordant else 0
        return intervals.two_sided_p(statistic, self.df)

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
        return Band(value, inside[0], inside[1])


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
        return Band(total, total - below, total + above)


def between(sample: Sample, first: Steps, second: Steps, steps: int, of_class: bool) -> Shifts:
    """Shifts as shares of their own class, or else of all cases."""
    width = steps + 1
    cell = (sample.positive * width + first) * width + second
    crossed = np.bincount(cell, sample.count, 2 * width**2).reshape(2, width, width)[::-1]
    one, other = (
        _Side(sample, side, first, second, table.astype(np.float64), of_class)
        for side, table in enumerate(crossed)
    )
    scale = np.sqrt(one.squares * other.squares)
    correlation = np.divide(one.products(other), scale, out=np.zeros(steps), where=scale > 0)
    return Shifts(one.shift(), other.shift(), correlation)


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
        return Shift(*self.discordant, self.total, size, df if self.sample.allows_intervals else 0)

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
