"""The cases of one class that only one of two rules flags, and the design's effect on their net.

A rule has several steps, such as the thresholds of a decision curve. It is given as the number of
steps at which each row is flagged, so that one pass over the rows serves every step.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from rocwise_analyses.stats.arrays import Bools, Floats, Ints
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.design.sampling import design_effect, effect_of_identical, sandwich

Steps = Ints | Bools


def by_class(
    sample: Sample, first: Steps, second: Steps, steps: int, of_class: bool
) -> list["Discordance"]:
    """Of the positives and of the negatives; as shares of their class, or else of all cases."""
    width = steps + 1
    cell = (sample.positive * width + first) * width + second
    crossed = np.bincount(cell, sample.design.count, 2 * width**2).reshape(2, width, width)[::-1]
    return [
        Discordance(sample, side, first, second, table.astype(np.float64), of_class)
        for side, table in enumerate(crossed)
    ]


@dataclass(frozen=True, eq=False)
class Discordance:
    """One class: 0 for the positives and 1 for the negatives."""

    sample: Sample
    side: int
    first: Steps
    second: Steps
    # Its cases, by their steps under the first rule and under the second.
    crossed: Floats
    of_class: bool

    @cached_property
    def df(self) -> float:
        """The clusters that have a part in it, less one; infinite for independent cases."""
        if self.sample.design.is_simple:
            return np.inf
        return float(np.count_nonzero(self.cluster_totals) - 1)

    @property
    def effective_size(self) -> Floats:
        """At each step, the total over the design effect."""
        if self.sample.design.is_simple:
            return np.full_like(self.net, self.total)
        variance = sandwich(self.squares, self.df + 1)
        identical = effect_of_identical(self.cluster_totals)
        return self.total / design_effect(variance, self.independent_squares, identical)

    @cached_property
    def total(self) -> float:
        return float(self.sample.cases[self.side] if self.of_class else sum(self.sample.cases))

    @cached_property
    def discordant(self) -> tuple[Floats, Floats]:
        """At each step, the cases that only the first rule flags, and only the second."""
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
        """The squared deviations of the independent units, summed."""
        if self.sample.design.is_simple:
            return self.independent_squares
        return np.where(self.independent_squares > 0, self.products(self).clip(min=0), 0)

    def products(self, other: "Discordance") -> Floats:
        """The sum, over independent units, of their deviations here times those in the other."""
        if self.sample.design.is_simple:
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
        rows = (self.sample.positive != bool(self.side)) & (self.first != self.second)
        first, second = (
            self.sample.design.cross_table(rows, steps.astype(np.int64), len(self.crossed))
            for steps in (self.first, self.second)
        )
        return (first - second).astype(np.float64)


def _flagged(by_steps: Floats) -> Floats:
    """From the cases that have 0, 1, 2... steps to those that are flagged at each step."""
    return by_steps[:0:-1].cumsum(axis=0)[::-1]


def _flagged_by_both(crossed: Floats) -> Floats:
    return _flagged(_flagged(crossed).T).diagonal()
