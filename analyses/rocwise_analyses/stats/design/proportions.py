"""A proportion of cases, with the variance that its design gives it."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from rocwise_analyses.stats import intervals
from rocwise_analyses.stats.arrays import ROUNDING, Bools, Floats, sum_of_squares
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.design.sampling import (
    Design,
    design_effect,
    design_methods,
    effect_of_identical,
    sandwich,
)
from rocwise_analyses.stats.intervals import Interval
from rocwise_analyses.stats.methods import Method, Methods


@dataclass(frozen=True, eq=False)
class Tally:
    """The weighted number of some cases. Its deviations are linear, so tallies can be added."""

    mass: float
    # What each independent unit adds to it, and what each case would as a unit of its own. Any
    # vectors with the same inner products will do.
    deviations: Floats = field(default_factory=partial(np.empty, 0))
    by_case: Floats = field(default_factory=partial(np.empty, 0))
    # Its mass in each cluster, if there are clusters.
    by_cluster: Floats = field(default_factory=partial(np.empty, 0))
    # What a case of its kind weighs, as `Sample.typical_weights` has it; 0 if none is weighted.
    typical: float = 0
    most_df: float = math.inf
    # True if `by_cluster` is no list of clusters, and has only their inner products.
    is_scanned: bool = False

    @classmethod
    def of_clusters(cls, counts: Floats) -> "Tally":
        """From its unweighted cases in each cluster. A single entry stands for no clusters."""
        if len(counts) == 1:
            return cls(float(counts[0]))
        return cls(float(counts.sum()), counts, by_cluster=counts)

    @classmethod
    def of(cls, design: Design, rows: Bools, typical: float = 0) -> "Tally":
        """Of these rows."""
        if not design.is_weighted:
            if design.is_clustered:
                counts = design.totals(rows)
                return cls(float(counts.sum()), counts, by_cluster=counts)
            return cls(float(design.weighted(rows).sum()))
        masses, influence = design.weighted(rows), design.influence(rows)
        mass = float(masses.sum())
        if mass and not typical:
            typical = float(np.sum(masses * design.case_weight)) / mass
        by_case = design.apart(influence)
        if not design.is_clustered:
            return cls(mass, by_case, by_case, typical=typical)
        return cls(
            mass,
            design.deviations(influence),
            by_case,
            design.by_cluster(masses),
            typical,
            design.df,
        )

    def __add__(self, other: "Tally") -> "Tally":
        deviations = self.deviations + other.deviations
        return Tally(
            self.mass + other.mass,
            deviations,
            deviations if self.by_case is self.deviations else self.by_case + other.by_case,
            self.by_cluster + other.by_cluster,
            max(self.typical, other.typical),
            self.most_df,
            self.is_scanned,
        )


class Table(NamedTuple):
    """A confusion matrix."""

    tp: Tally
    fp: Tally
    tn: Tally
    fn: Tally


def table_at(sample: Sample, point: int, score: int = 0) -> Table:
    """The confusion matrix of the rule at a point."""
    design = sample.design
    found = sample.curves[score].confusion(point)
    typical = [sample.typical_weights[side] for side in (0, 1, 1, 0)]
    masses = [*map(float, (found.tp, found.fp, found.tn, found.fn))]
    if design.is_simple:
        return Table(*map(Tally, masses))
    if scanned := design.scanned:
        assert scanned.flagged is not None
        assert scanned.cases is not None
        (tp, fp), (fn, tn) = (hits := scanned.flagged[score, point]), scanned.cases - hits
        sums = zip(masses, (tp, fp, tn, fn), strict=True)
        return Table(*(Tally(mass, each, by_cluster=each, is_scanned=True) for mass, each in sums))
    if design.is_only_weighted:  # the four share no case, so their deviations are at right angles
        (tp, fp), (fn, tn) = (
            each.sum(axis=1) for each in np.split(sample.squares[score], [point], 1)
        )
        axes = zip(masses, np.diag(np.sqrt([tp, fp, tn, fn])), typical, strict=True)
        return Table(*(Tally(mass, axis, axis, typical=weight) for mass, axis, weight in axes))
    flagged, positive = sample.flagged(point, score), sample.positive
    cells = flagged & positive, flagged & ~positive, ~(flagged | positive), ~flagged & positive
    return Table(*map(partial(Tally.of, design), cells, typical))


@dataclass(frozen=True, eq=False)
class Proportion:
    """The proportion hits / (hits + misses)."""

    hits: Tally
    misses: Tally

    @classmethod
    def of(cls, design: Design, rows: Bools) -> "Proportion":
        """The share of all cases that are in these rows."""
        hits, misses = Tally.of(design, rows), Tally.of(design, ~rows)
        heavier = max(hits.typical, misses.typical)  # a kind with no cases has no weight to show
        return cls(
            *(each if each.mass else replace(each, typical=heavier) for each in (hits, misses))
        )

    @cached_property
    def total(self) -> float:
        return self.hits.mass + self.misses.mass

    @cached_property
    def value(self) -> float:
        return self.hits.mass / self.total if self.total else math.nan

    @cached_property
    def clusters(self) -> float:
        """How many clusters have a part in it; infinite for independent cases."""
        if self.hits.is_scanned:  # Kish's effective number, (sum m)^2 / sum m^2, is never more
            return self.total and math.ceil(
                self.total**2 / sum_of_squares(self._sizes) * (1 - 1e-9)
            )
        return int(np.count_nonzero(self._sizes)) if len(self._sizes) else math.inf

    @property
    def df(self) -> float:
        return min(self.clusters - 1, self.hits.most_df)

    @cached_property
    def deviations(self) -> Floats:
        """Each unit's influence on the proportion. Their squares sum to about its variance."""
        return self._linearised(self.hits.deviations, self.misses.deviations)

    @cached_property
    def effective_size(self) -> float:
        """How many independent cases would give the proportion the variance that it has."""
        if not self.total:
            return 0
        binomial, weighting = self.value * (1 - self.value) / self.total, self.weighting_effect
        if self.clusters == math.inf:
            return self.total / weighting
        variance = sandwich(sum_of_squares(self.deviations), self.clusters)
        unclustered = binomial * weighting if self.clusters > 1 else 0
        identical = max(1, effect_of_identical(self._sizes, self.total) / weighting)
        return self.total / weighting / float(design_effect(variance, unclustered, identical))

    def interval(self, confidence: float, exact: bool = False) -> Interval:
        """Wilson's (1927) at the effective size, with Student's t for clusters.

        Or Clopper and Pearson's (1934), at that size times (z / t)^2 (Korn and Graubard 1998).
        """
        if not self.total or self.clusters < 2:
            return Interval(self.value)
        critical = intervals.critical_value(confidence, self.df)
        if exact:
            size = self.effective_size * (intervals.critical_value(confidence) / critical) ** 2
            return intervals.exact(self.value, size, confidence).by(
                Method.EXACT, *self.design_methods
            )
        found = intervals.wilson(self.value, self.effective_size, critical)
        return found.by(Method.WILSON, *self.design_methods)

    @property
    def design_methods(self) -> Methods:
        return design_methods(bool(self.hits.typical), self.clusters < math.inf)

    @cached_property
    def _sizes(self) -> Floats:
        return self.hits.by_cluster + self.misses.by_cluster

    @cached_property
    def weighting_effect(self) -> float:
        """The variance of weighted, independent cases, over that of as much mass unweighted.

        Where all the cases are of one kind, it is what a case of the other kind would weigh.
        """
        hits, misses, share = self.hits, self.misses, self.value
        if not hits.typical:
            return 1
        if share in {0, 1}:
            return misses.typical if share else hits.typical
        by_case = self.deviations
        if hits.by_case is not hits.deviations:
            by_case = self._linearised(hits.by_case, misses.by_case)
        # Strata can fix a share, as they do the prevalence when they are the classes.
        return max(ROUNDING, sum_of_squares(by_case) * self.total / (share * (1 - share)))

    def _linearised(self, hits: Floats, misses: Floats) -> Floats:
        return hits * ((1 - self.value) / self.total) - misses * (self.value / self.total)


def correlation(first: Proportion, second: Proportion) -> float:
    """Of two in different classes: zero unless they share clusters, or estimated weights."""
    scale = math.sqrt(sum_of_squares(first.deviations) * sum_of_squares(second.deviations))
    return float(np.einsum("i,i", first.deviations, second.deviations)) / scale if scale else 0
