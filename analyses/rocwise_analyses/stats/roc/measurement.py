"""One measure of every score of a sample, with its sampling spread."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import repeat

import numpy as np

from rocwise_analyses.stats.arrays import Floats
from rocwise_analyses.stats.curve import Counts
from rocwise_analyses.stats.design import covariance
from rocwise_analyses.stats.design.covariance import Covariance, Variance
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.methods import Method
from rocwise_analyses.stats.resampling import bootstrap
from rocwise_analyses.stats.resampling.plan import Plan, TooMuchWorkError
from rocwise_analyses.stats.roc import ties
from rocwise_analyses.stats.roc.areas import AUC, Measure
from rocwise_analyses.stats.roc.precision import AveragePrecision
from rocwise_analyses.stats.roc.ties import Ties

# The large-sample variance of a partial area is trusted from this many rows in its region.
ROWS_FOR_LARGE_SAMPLE_FORM = 1000


@dataclass(frozen=True, eq=False)
class Measured:
    sample: Sample
    measure: Measure
    values: list[float]
    # None when a class is too small for an interval.
    covariance: Covariance | None
    # A row for each score; None unless the spread comes from resamples.
    replicates: Floats | None = None
    # For a sample that stands for its sizes alone.
    given_ties: list[Ties] = field(default_factory=list)

    def ties(self, score: int) -> list[Ties]:
        """How one score ties the two classes."""
        return ties.of_curve(self.sample.curves[score]) if self.sample.scores else self.given_ties

    def variance(self, score: int) -> Variance:
        """Of one score's measure; NaN if a class is too small."""
        return self.covariance.variance(score) if self.covariance else Variance(math.nan)


def of_each(samples: Sequence[Sample], measure: Measure, plan: Plan | None) -> list[Measured]:
    """By independent bootstraps that share the plan's budget, or without a plan by formula."""
    if plan is None:
        return [by_formula(sample, measure) for sample in samples]
    plans = plan.shared([len(sample.positive) for sample in samples])
    return [by_bootstrap(*each) for each in zip(samples, repeat(measure), plans)]


def by_formula(sample: Sample, measure: Measure = AUC) -> Measured:
    """With the large-sample covariance, from each case's influence."""
    found = None
    if sample.allows_intervals:
        is_jackknife = isinstance(measure, AveragePrecision)
        found = covariance.of_influence(sample, measure.influence, by_case=is_jackknife)
        found = replace(found, method=Method.JACKKNIFE) if is_jackknife else found
    if found and measure.width < 1:
        found = replace(found, method=Method.INFLUENCE)
    return Measured(sample, measure, [measure.of(curve) for curve in sample.curves], found)


def by_bootstrap(sample: Sample, measure: Measure, plan: Plan) -> Measured:
    """Where resampling would take too long and the rows are many, the formula stands in."""
    if not sample.allows_intervals:
        return by_formula(sample, measure)
    # Whole clusters, or weights, can carry the region's edge anywhere, so they get no window.
    edges = [
        measure.window(curve) if sample.design.is_simple else curve.corners
        for curve in sample.curves
    ]

    def statistic(resampled: list[Counts]) -> Floats:
        return np.array([measure.of_each(counts) for counts in resampled])

    try:
        replicates = bootstrap.replicate(sample, edges, statistic, plan)
    except TooMuchWorkError:
        is_large = measure.rests_on(sample.units) >= ROWS_FOR_LARGE_SAMPLE_FORM
        if measure.width == 1 or (measure.width and is_large):
            return by_formula(sample, measure)
        raise
    values = [measure.of(curve) for curve in sample.curves]
    return Measured(sample, measure, values, covariance.of_replicates(replicates), replicates)
