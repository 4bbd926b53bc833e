"""The interval of an area, or of a rate at a fixed other, and its test against chance."""

import math
from typing import NamedTuple

from scipy import special

from rocwise_analyses.stats import intervals
from rocwise_analyses.stats.choices import AucMethod, RegionMethod
from rocwise_analyses.stats.comparison import Independent
from rocwise_analyses.stats.intervals import Interval
from rocwise_analyses.stats.measurement import Measured


class Inference(NamedTuple):
    interval: Interval
    error: float = math.nan
    # Two-sided, from the variance behind the interval, so that the two agree.
    p_value: float = math.nan


def of_auc(
    measured: Measured, confidence: float, method: AucMethod = "delong_adjusted", score: int = 0
) -> Inference:
    auc, units = measured.values[score], measured.sample.units
    if measured.spread is None:
        return Inference(Interval(auc))
    variance = measured.variance(score)
    if method == "hanley_mcneil":
        error = math.sqrt(_hanley_mcneil_variance(auc, *units))
    else:
        error = math.sqrt(variance.total)
    if auc in {0, 1} or not error:
        interval = _newcombe_interval(auc, units, confidence)
        statistic = (auc - 0.5) / math.sqrt(_newcombe_variance(0.5, *units))
        return Inference(interval, error, intervals.two_sided_p(statistic))
    if method in {"delong_adjusted", "delong_logit"}:
        used, df = _adjusted(measured, score) if method == "delong_adjusted" else (error, math.inf)
        interval = intervals.logit(auc, used, intervals.quantile(confidence, df))
        statistic = float(special.logit(auc)) * auc * (1 - auc) / used
        return Inference(interval, error, intervals.two_sided_p(statistic, df))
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
    method: AucMethod = "delong_adjusted" if measured.replicates is None else "bootstrap"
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


def _adjusted(measured: Measured, score: int) -> tuple[float, float]:
    """A standard error and its degrees of freedom, made safe for small classes.

    DeLong's variance is learnt from the misranked cases, and is too small when the sample holds
    few of them. So Newcombe's model variance is mixed in, with the weight of one such case.
    """
    auc, units = measured.values[score], measured.sample.units
    total, of_positives = measured.variance(score)
    misranked = min(auc, 1 - auc) * min(units)
    blend = (misranked * total + _newcombe_variance(auc, *units)) / (misranked + 1)
    df = [each - 1 for each in units]
    if math.isnan(of_positives):  # clusters mix the classes' parts
        return math.sqrt(blend), min(df)
    return math.sqrt(blend), intervals.welch_df([of_positives, total - of_positives], df)


def _hanley_mcneil_variance(auc: float, positives: float, negatives: float) -> float:
    return auc * (1 - auc) * _spread(auc, positives, negatives) / (positives * negatives)


def _newcombe_variance(auc: float, positives: int, negatives: int) -> float:
    """Newcombe (2006), method 5: Hanley and McNeil's variance, made symmetric in the classes."""
    mean = (positives + negatives) / 2
    return auc * (1 - auc) * _spread(auc, mean, mean) / (positives * negatives)


def _spread(auc: float, positives: float, negatives: float) -> float:
    return 1 + (positives - 1) * (1 - auc) / (2 - auc) + (negatives - 1) * auc / (1 + auc)


def _newcombe_interval(auc: float, units: tuple[int, int], confidence: float) -> Interval:
    """The areas whose own variance leaves the estimate within reach."""
    square = intervals.quantile(confidence) ** 2

    def limit(inside: float, outside: float) -> float:
        for _ in range(60):
            middle = (inside + outside) / 2
            if (middle - auc) ** 2 <= square * _newcombe_variance(middle, *units):
                inside = middle
            else:
                outside = middle
        return inside

    return Interval(auc, limit(auc, 0), limit(auc, 1))
