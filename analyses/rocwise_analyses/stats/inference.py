"""The interval of an area, or of a rate at a fixed other, and its test against chance."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from scipy import special

from rocwise_analyses.stats import comparison, intervals
from rocwise_analyses.stats.choices import AucMethod, RegionMethod
from rocwise_analyses.stats.comparison import Independent, Joint
from rocwise_analyses.stats.intervals import Interval
from rocwise_analyses.stats.measurement import Measured
from rocwise_analyses.stats.spread import Variance


class Inference(NamedTuple):
    interval: Interval
    error: float = math.nan
    # Two-sided, from the variance behind the interval, so that the two agree.
    p_value: float = math.nan


def of_auc(
    measured: Measured, confidence: float, method: AucMethod = "delong_score", score: int = 0
) -> Inference:
    auc, units = measured.values[score], measured.sample.units
    if measured.spread is None:
        return Inference(Interval(auc))
    variance = measured.variance(score)
    if method == "hanley_mcneil":
        variance = Variance(_hanley_mcneil_variance(auc, *units))
    error = math.sqrt(variance.total)
    if method == "delong_score" or auc in {0, 1} or not error:
        return _by_score_method(auc, variance, units, confidence)
    if method == "delong_logit":
        interval = intervals.logit(auc, error, intervals.quantile(confidence))
        statistic = float(special.logit(auc)) * auc * (1 - auc) / error
        return Inference(interval, error, intervals.two_sided_p(statistic))
    if measured.replicates is None:
        interval = intervals.symmetric(auc, error, intervals.quantile(confidence))
    else:
        interval = intervals.percentile(auc, measured.replicates[score], confidence)
    return Inference(interval, error, intervals.two_sided_p((auc - 0.5) / error))


def of_region(
    measured: Measured, confidence: float, method: RegionMethod = "score", score: int = 0
) -> Interval:
    """The interval of a mean height over part of the curve, or of the height at one place."""
    height, variance = measured.values[score], measured.variance(score).total
    if measured.spread is None:
        return Interval(height)
    if method == "percentile" and measured.replicates is not None and variance:
        return intervals.percentile(height, measured.replicates[score], confidence)
    # A resample holds only cases that the sample holds. It misses the rare case at the wrong
    # end, which moves a region most. So, as in a score interval, the variance at each limit grows
    # with its distance from the estimate, by what such cases would add.
    other, focus = measured.sample.units[:: 1 if measured.measure.focus == "specificity" else -1]
    in_region = max(1, focus * (1 - measured.measure.low))
    growth = height**2 * (1 / in_region + 1 / other) / 2, (1 - height) ** 2 / other / 2
    square = intervals.quantile(confidence) ** 2
    below, above = (
        square * each / 2 + math.sqrt((square * each / 2) ** 2 + square * variance)
        for each in growth
    )
    return Interval(height, max(0, height - below), min(1, height + above))


def of_measure(measured: Measured, confidence: float, score: int = 0) -> Interval:
    """The default interval of whatever was measured."""
    if measured.measure.width < 1:
        return of_region(measured, confidence, score=score)
    method: AucMethod = "delong_score" if measured.replicates is None else "bootstrap"
    return of_auc(measured, confidence, method, score).interval


def working_variance(measured: Measured, score: int = 0) -> float:
    """The variance, or where the data show none, the one that the default interval implies."""
    if variance := measured.variance(score).total:
        return variance
    estimate, low, high = of_measure(measured, 0.95, score)
    return (max(estimate - low, high - estimate) / intervals.quantile(0.95)) ** 2


def independent(measured: Measured) -> Independent:
    """For comparing groups. The degrees of freedom are those of pROC's unpaired test."""
    sample = measured.sample
    size = sum(sample.cases) if sample.cluster is None else len(sample.cluster_sizes[0])
    return Independent(measured.values[0], working_variance(measured), size - 1)


def heterogeneity(groups: Sequence[Measured]) -> Joint | None:
    """Two groups get pROC's unpaired test. More need each class's own degrees of freedom."""
    estimates = [independent(group) for group in groups if group.spread]
    if len(estimates) > 2:
        df = (_degrees_of_freedom(g.variance(0), g.sample.units) for g in groups if g.spread)
        estimates = [estimate._replace(df=own) for estimate, own in zip(estimates, df, strict=True)]
    return comparison.heterogeneity(estimates)


def _degrees_of_freedom(variance: Variance, units: tuple[int, int]) -> float:
    if not variance.total or math.isnan(variance.of_positives):  # as for clusters and resamples
        return min(units) - 1
    parts = variance.of_positives, variance.total - variance.of_positives
    return intervals.welch_df(parts, [each - 1 for each in units])


def _by_score_method(
    auc: float, variance: Variance, units: tuple[int, int], confidence: float
) -> Inference:
    """The areas whose own variance leaves the estimate within reach, after Newcombe (2006).

    A model says how the variance changes with the area, and DeLong's estimate sets its scale.
    That is learnt from the misranked cases, and is too small when the sample holds few of them,
    so the model's own scale is mixed in with the weight of half such a case.
    """
    scale, df = 1.0, math.inf
    if variance.total and 0 < auc < 1:
        misranked = min(auc, 1 - auc) * min(units)
        observed = variance.total / _model_variance(auc, units)
        scale = (misranked * observed + 0.5) / (misranked + 0.5)
        df = _degrees_of_freedom(variance, units)

    def distance(area: float) -> float:
        return abs(auc - area) / math.sqrt(scale * _model_variance(area, units))

    reach = intervals.quantile(confidence, df)

    def limit(inside: float, outside: float) -> float:
        while abs(inside - outside) > 1e-15:
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if distance(middle) <= reach else (inside, middle)
        return inside

    interval = Interval(auc, limit(auc, 0), limit(auc, 1))
    return Inference(interval, math.sqrt(variance.total), intervals.two_sided_p(distance(0.5), df))


def _model_variance(auc: float, units: tuple[int, int]) -> float:
    """Hanley and McNeil's, with the smaller class in the role that makes it larger."""
    return _hanley_mcneil_variance(max(auc, 1 - auc), min(units), max(units))


def _hanley_mcneil_variance(auc: float, positives: int, negatives: int) -> float:
    spread = 1 + (positives - 1) * (1 - auc) / (2 - auc) + (negatives - 1) * auc / (1 + auc)
    return auc * (1 - auc) * spread / (positives * negatives)
