"""A proportion of cases, with the variance that its design gives it."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rocwise_analyses.stats import intervals
from rocwise_analyses.stats.arrays import Floats
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.design.sampling import design_effect, effect_of_identical, sandwich
from rocwise_analyses.stats.intervals import Interval
from rocwise_analyses.stats.methods import Method, Methods


class ClusterCounts(NamedTuple):
    """A confusion matrix, with one entry for each cluster, or a single one without clusters."""

    tp: Floats
    fp: Floats
    tn: Floats
    fn: Floats


def table_at(sample: Sample, point: int, score: int = 0) -> ClusterCounts:
    """The confusion matrix of the rule at a point."""
    if sample.design.is_independent:
        curve = sample.curves[score]
        tp, fp = curve.tp[point], curve.fp[point]
        cells = tp, fp, curve.negatives - fp, curve.positives - tp
        return ClusterCounts(*(np.array([cell], dtype=np.float64) for cell in cells))
    flagged = sample.cells[score] < point
    tp, fp = (sample.design.totals(flagged & side) for side in (sample.positive, ~sample.positive))
    positives, negatives = sample.cluster_sizes
    return ClusterCounts(tp, fp, negatives - fp, positives - tp)


@dataclass(frozen=True, eq=False)
class Proportion:
    """The proportion hits / (hits + misses), from the columns of ClusterCounts."""

    hits: Floats
    misses: Floats

    @cached_property
    def total(self) -> float:
        return float(self.hits.sum() + self.misses.sum())

    @cached_property
    def value(self) -> float:
        return float(self.hits.sum()) / self.total if self.total else math.nan

    @cached_property
    def clusters(self) -> float:
        """How many clusters have a part in it; infinite for independent cases."""
        return math.inf if len(self.hits) == 1 else int(np.count_nonzero(self.hits + self.misses))

    @cached_property
    def deviations(self) -> Floats:
        """Each cluster's influence on the proportion. Their squares sum to about its variance."""
        return (self.hits - self.value * (self.hits + self.misses)) / self.total

    @cached_property
    def effective_size(self) -> float:
        """How many independent cases would give the proportion the variance that it has."""
        if self.clusters == math.inf:
            return self.total
        variance = sandwich(float(np.sum(self.deviations**2)), self.clusters)
        binomial = self.value * (1 - self.value) / self.total if self.clusters > 1 else 0
        identical = effect_of_identical(self.hits + self.misses)
        return self.total / float(design_effect(variance, binomial, identical))

    def interval(self, confidence: float) -> Interval:
        """Wilson's (1927) at the effective size, with Student's t for clusters."""
        if not self.total or self.clusters < 2:
            return Interval(self.value)
        critical = intervals.critical_value(confidence, self.clusters - 1)
        found = intervals.wilson(self.value, self.effective_size, critical)
        return found.by(Method.WILSON, *self.design_methods)

    @property
    def design_methods(self) -> Methods:
        return () if self.clusters == math.inf else (Method.DESIGN_EFFECT,)


def correlation(first: Proportion, second: Proportion) -> float:
    """Zero unless some clusters hold both classes."""
    scale = np.linalg.norm(first.deviations) * np.linalg.norm(second.deviations)
    return (
        float(first.deviations @ second.deviations / scale) if len(first.hits) > 1 and scale else 0
    )
