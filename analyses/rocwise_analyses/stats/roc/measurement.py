"""One measure of every score of a sample, with its sampling spread."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import repeat

import numpy as np

from rocwise_analyses.stats.arrays import BLOCK, ROUNDING, Floats, Ints
from rocwise_analyses.stats.curve import Counts, Curve
from rocwise_analyses.stats.design import covariance
from rocwise_analyses.stats.design.covariance import Covariance, Variance
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.methods import Method
from rocwise_analyses.stats.resampling import bootstrap
from rocwise_analyses.stats.resampling.plan import Plan, TooMuchWorkError
from rocwise_analyses.stats.roc import areas, ties
from rocwise_analyses.stats.roc.areas import AUC, Measure
from rocwise_analyses.stats.roc.precision import AveragePrecision
from rocwise_analyses.stats.roc.ties import Ties

# The large-sample variance of a partial area is trusted from this many rows in its region.
ROWS_FOR_LARGE_SAMPLE_FORM = 1000
# An area is resampled in no more cells than about this.
MOST_CELLS = 4096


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
    values, found = [measure.of(curve) for curve in sample.curves], None
    is_long = not sample.follows_rows and len(sample.curve.corners) > BLOCK
    if sample.allows_intervals and measure == AUC and is_long:
        found = covariance.of_moments(areas.delong_moments(sample.curve, values[0]), sample.cases)
    elif sample.allows_intervals:
        is_jackknife = isinstance(measure, AveragePrecision)
        found = covariance.of_influence(sample, measure.influence, by_case=is_jackknife)
        found = replace(found, method=Method.JACKKNIFE) if is_jackknife else found
    if found and measure.width < 1:
        found = replace(found, method=Method.INFLUENCE)
    return Measured(sample, measure, values, found)


def by_bootstrap(sample: Sample, measure: Measure, plan: Plan) -> Measured:
    """Where resampling would take too long and the rows are many, the formula stands in."""
    if not sample.allows_intervals:
        return by_formula(sample, measure)
    # Whole clusters, or weights, can carry the region's edge anywhere, so they get no window.
    edges = [
        measure.window(curve) if sample.design.is_simple else curve.corners
        for curve in sample.curves
    ]

    if measure.width:
        edges = [*map(_merged, sample.curves, edges)]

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
    for score, (curve, points) in enumerate(zip(sample.curves, edges, strict=True)):
        if len(points) < len(curve.corners):  # what merging has moved it by, if anything
            merged = Counts(*(side[None] for side in curve.at(points)))
            if abs(shift := values[score] - measure.of_each(merged)[0]) > ROUNDING:
                replicates[score] = (replicates[score] + shift).clip(0, 1)
    return Measured(sample, measure, values, covariance.of_replicates(replicates), replicates)


def _merged(curve: Curve, edges: Ints) -> Ints:
    """Small neighbours merge, which changes an area's variance by a share of about 1 / cells^2.

    The outer cells stay as they are, since they may be all that lies beside a window.
    """
    if len(edges) <= MOST_CELLS:
        return edges
    tp, fp = curve.at(edges)
    along = tp / curve.positives + fp / curve.negatives
    stretch = ((along - along[1]) * (MOST_CELLS / 2 / (along[-2] - along[1]))) // 1
    # The corners on both sides of each border stay, so that a large cell merges with none.
    crosses = np.diff(stretch) > 0
    is_kept = np.append(crosses, True) | np.append(True, crosses)
    is_kept[[1, -2]] = True
    return np.asarray(edges[is_kept])
