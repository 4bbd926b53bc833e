"""The interval of an area, or of a rate at a fixed other, and its test against chance."""

import math
from typing import NamedTuple

from scipy import special

from rocwise_analyses.stats import intervals
from rocwise_analyses.stats.choices import AucMethod, RegionMethod
from rocwise_analyses.stats.design.covariance import Variance
from rocwise_analyses.stats.intervals import Interval
from rocwise_analyses.stats.methods import Method
from rocwise_analyses.stats.roc import precision, targets
from rocwise_analyses.stats.roc.measurement import Measured
from rocwise_analyses.stats.roc.precision import AveragePrecision
from rocwise_analyses.stats.roc.ties import Ties


class Inference(NamedTuple):
    interval: Interval
    standard_error: float = math.nan
    # Two-sided, from the variance behind the interval, so that the two agree.
    p_value: float = math.nan


def of_auc(
    measured: Measured,
    confidence: float,
    method: AucMethod = "delong_score",
    score: int = 0,
    conventional: bool = False,
) -> Inference:
    """Where the data show no variance, only a `conventional` interval is left as a point."""
    auc, units = measured.values[score], measured.sample.units
    if measured.covariance is None:
        return Inference(Interval(auc))
    variance, source = measured.variance(score), measured.covariance.method
    if method == "hanley_mcneil":
        variance, source = Variance(_hanley_mcneil_variance(auc, *units)), Method.HANLEY_MCNEIL
    standard_error, critical = math.sqrt(variance.total), intervals.critical_value(confidence)
    is_degenerate = auc in {0, 1} or not standard_error
    if method == "delong_score" or (is_degenerate and not conventional):
        found = _by_score_method(auc, variance, units, measured.ties(score), confidence)
        used = (
            (source, Method.AUC_SCORE) if method == "delong_score" else (Method.AUC_SCORE_INSTEAD,)
        )
        return found._replace(interval=found.interval.by(*used))
    if is_degenerate:
        return Inference(Interval(auc, auc, auc, (source, Method.AUC_WALD)), standard_error)
    if method == "delong_logit":
        interval = intervals.logit(auc, standard_error, critical).by(source, Method.AUC_LOGIT)
        statistic = float(special.logit(auc)) * auc * (1 - auc) / standard_error
        return Inference(interval, standard_error, intervals.two_sided_p(statistic))
    if measured.replicates is None:
        interval = intervals.symmetric(auc, standard_error, critical).by(source, Method.AUC_WALD)
    else:
        interval = intervals.percentile(auc, measured.replicates[score], confidence)
        interval = interval.by(source, Method.AUC_PERCENTILE)
    return Inference(interval, standard_error, intervals.two_sided_p((auc - 0.5) / standard_error))


def of_pairs(
    share: float, variance: Variance, units: tuple[int, int], confidence: float
) -> Inference:
    """An AUC's default interval and test, for any share of pairs that are ranked rightly."""
    return _by_score_method(share, variance, units, [], confidence)


def of_region(
    measured: Measured,
    confidence: float,
    method: RegionMethod = "score",
    score: int = 0,
    conventional: bool = False,
) -> Interval:
    """The interval of a mean height over part of the curve."""
    height, variance = measured.values[score], measured.variance(score).total
    if measured.covariance is None:
        return Interval(height)
    source = measured.covariance.method
    if method == "score" or not (variance or conventional):
        return _by_growing_variance(measured, confidence, score).by(source, Method.REGION_SCORE)
    if measured.replicates is None:
        interval = intervals.symmetric(
            height, math.sqrt(variance), intervals.critical_value(confidence)
        )
        return interval.by(source, Method.REGION_WALD)
    interval = intervals.percentile(height, measured.replicates[score], confidence)
    return interval.by(source, Method.REGION_PERCENTILE)


def of_measure(
    measured: Measured, confidence: float, score: int = 0, conventional: bool = False
) -> Interval:
    """The default interval of whatever was measured, or else pROC's."""
    if isinstance(measured.measure, AveragePrecision):
        sample, prevalence = measured.sample.only(score), measured.measure.prevalence
        return precision.average(sample, prevalence, confidence, conventional)
    if not (measured.measure.width or conventional):
        target = targets.Target.at(measured.measure)
        return targets.rate_at(measured.sample, target, confidence, score).interval
    if measured.measure.width < 1:
        form: RegionMethod = "percentile" if conventional else "score"
        return of_region(measured, confidence, form, score, conventional)
    method: AucMethod = "delong" if conventional else "delong_score"
    if measured.replicates is not None:
        method = "bootstrap"
    return of_auc(measured, confidence, method, score, conventional).interval


def working_variance(measured: Measured, score: int = 0) -> float:
    """The variance, or where the data show none, the one that the default interval implies."""
    if variance := measured.variance(score).total:
        return variance
    estimate, low, high = of_measure(measured, 0.95, score).figures
    return (max(estimate - low, high - estimate) / intervals.critical_value(0.95)) ** 2


def _by_growing_variance(measured: Measured, confidence: float, score: int) -> Interval:
    """Our own score interval for a mean height h.

    A resample holds only cases that the sample holds, and misses the rare case at the wrong end
    that moves a region most. So the variance grows towards each limit by what such cases would
    add, or by the resamples' own skewness if that is more, and the lower limit leaves room for a
    share of them that the sample has missed altogether.
    """
    assert measured.covariance is not None
    measure, units, height = measured.measure, measured.sample.units, measured.values[score]
    variance = measured.variance(score).total
    skew = measured.covariance.third_cumulant(score) / variance if variance else 0
    other, focus = units if measure.focus == "specificity" else units[::-1]
    in_region = max(1, focus * (1 - measure.low))
    downward = max(height**2 * (1 / in_region + 1 / other) / 2, -skew)
    upward = max((1 - height) ** 2 / other / 2, skew)
    below, above = (
        intervals.score_distance(variance, growth, intervals.critical_value(confidence))
        for growth in (downward, upward)
    )
    below = max(below, *(spot.loss(confidence) for spot in measure.blind_spots(units, height)))
    return Interval(height, max(0, height - below), min(1, height + above))


def _by_score_method(
    auc: float, variance: Variance, units: tuple[int, int], ties: list[Ties], confidence: float
) -> Inference:
    """The areas whose own variance leaves the estimate within reach, after Newcombe (2006).

    A model says how the variance changes with the area, and DeLong's estimate sets its scale.
    That is learnt from the misranked cases, and is too small when the sample holds few of them,
    so the model's own scale is mixed in with the weight of half such a case. On a heavily tied
    score the variance can grow faster than the model's, as a proportion's does; see `ties`.
    """
    scale, df = 1.0, math.inf
    if variance.total and max(auc, 1 - auc) < 1:
        misranked = min(auc, 1 - auc) * min(units)
        observed = variance.total / _model_variance(auc, units)
        scale = (misranked * observed + 0.5) / (misranked + 0.5)
        df = variance.df(units)

    def distance(area: float) -> float:
        modelled = scale * _model_variance(area, units)
        excess = (
            each.weight
            * (variance.total + (each.variance_at(area) - each.variance_at(auc)) / size - modelled)
            for each, size in zip(ties, units, strict=False)
        )
        return abs(auc - area) / math.sqrt(modelled + max([0, *excess]))

    critical = intervals.critical_value(confidence, df)

    def limit(inside: float, outside: float) -> float:
        while abs(inside - outside) > 1e-15:
            middle = (inside + outside) / 2
            inside, outside = (
                (middle, outside) if distance(middle) <= critical else (inside, middle)
            )
        return inside

    interval = Interval(auc, limit(auc, 0), limit(auc, 1))
    return Inference(interval, math.sqrt(variance.total), intervals.two_sided_p(distance(0.5), df))


def _model_variance(auc: float, units: tuple[int, int]) -> float:
    """Hanley and McNeil's, with the smaller class in the role that makes it larger."""
    return _hanley_mcneil_variance(max(auc, 1 - auc), min(units), max(units))


def _hanley_mcneil_variance(auc: float, positives: int, negatives: int) -> float:
    spread = 1 + (positives - 1) * (1 - auc) / (2 - auc) + (negatives - 1) * auc / (1 + auc)
    return auc * (1 - auc) * spread / (positives * negatives)
