"""Every rate of one rule, with its interval."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rocwise_analyses.stats import intervals
from rocwise_analyses.stats.arrays import Floats, Ints
from rocwise_analyses.stats.curve import Curve
from rocwise_analyses.stats.intervals import Interval
from rocwise_analyses.stats.methods import Method, Methods
from rocwise_analyses.stats.sample import Sample


class Table(NamedTuple):
    """A confusion matrix, with one entry for each cluster, or a single one without clusters."""

    tp: Floats
    fp: Floats
    tn: Floats
    fn: Floats


class Rates(NamedTuple):
    sensitivity: Interval
    specificity: Interval
    ppv: Interval
    npv: Interval
    accuracy: Interval
    lr_positive: Interval
    lr_negative: Interval


def table_at(sample: Sample, point: int, score: int = 0) -> Table:
    if sample.cluster is None:
        curve = sample.curves[score]
        tp, fp = curve.tp[point], curve.fp[point]
        cells = tp, fp, curve.negatives - fp, curve.positives - tp
        return Table(*(np.array([cell], dtype=np.float64) for cell in cells))
    flagged = sample.cells[score] < point
    tp, fp = (sample.by_cluster(flagged & side) for side in (sample.positive, ~sample.positive))
    positives, negatives = sample.cluster_sizes
    return Table(tp, fp, negatives - fp, positives - tp)


def rates_at(
    sample: Sample, point: int, prevalence: float | None, confidence: float, score: int = 0
) -> Rates:
    tp, fp, tn, fn = table_at(sample, point, score)
    sensitivity, specificity = (Share(*pair).interval(confidence) for pair in ((tp, fn), (tn, fp)))
    lr_positive = _likelihood_ratio(Share(tp, fn), Share(fp, tn), confidence)
    lr_negative = _likelihood_ratio(Share(fn, tp), Share(tn, fp), confidence)
    if not all(sample.cases):  # these would describe the sampling, and not the rule
        ppv = npv = accuracy = Interval(math.nan)
    elif prevalence is None:
        pairs = (tp, fp), (tn, fn), (tp + tn, fp + fn)
        ppv, npv, accuracy = (Share(*pair).interval(confidence) for pair in pairs)
    else:
        ppv, npv = predictive_values(lr_positive, lr_negative, prevalence)
        accuracy = _accuracy(Share(tp, fn), Share(tn, fp), prevalence, confidence)
    rates = Rates(sensitivity, specificity, ppv, npv, accuracy, lr_positive, lr_negative)
    return rates if sample.smallest_class >= 2 else Rates(*(Interval(each[0]) for each in rates))


def predictive_values(
    lr_positive: Interval, lr_negative: Interval, prevalence: float
) -> tuple[Interval, Interval]:
    """Bayes' rule on each end of the ratios' intervals, as in Mercaldo et al. (2007)."""
    odds = prevalence / (1 - prevalence)
    ppv = lr_positive.map(
        lambda ratio: 1.0 if ratio == math.inf else odds * ratio / (1 + odds * ratio)
    )
    npv = lr_negative.map(lambda ratio: 1 / (1 + odds * ratio))
    return ppv.by(Method.PREDICTIVE_LOGIT), npv.by(Method.PREDICTIVE_LOGIT)


@dataclass(frozen=True, eq=False)
class Share:
    """The proportion hits / (hits + misses), from the columns of a Table."""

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
        """Each cluster's pull on the proportion. Their squares sum to about its variance."""
        return (self.hits - self.value * (self.hits + self.misses)) / self.total

    @cached_property
    def effective_size(self) -> float:
        """How many independent cases would give the proportion the variance that it has."""
        if self.clusters == math.inf:
            return self.total
        if self.clusters < 2 or self.value in {0, 1}:
            # Nothing shows how alike a cluster's cases are, so take them for identical.
            return self.total**2 / float(np.sum((self.hits + self.misses) ** 2))
        variance = float(np.sum(self.deviations**2)) * self.clusters / (self.clusters - 1)
        binomial = self.value * (1 - self.value)
        return binomial / max(variance, binomial / self.total)

    def interval(self, confidence: float) -> Interval:
        if not self.total or self.clusters < 2:
            return Interval(self.value)
        reach = intervals.quantile(confidence, self.clusters - 1)
        found = intervals.wilson(self.value, self.effective_size, reach)
        return found.by(Method.WILSON, *self.design_methods)

    @property
    def design_methods(self) -> Methods:
        return () if self.clusters == math.inf else (Method.DESIGN_EFFECT,)


def _likelihood_ratio(above: Share, below: Share, confidence: float) -> Interval:
    """The log interval of Simel et al. (1991). Half a case stands in for an empty cell."""
    if above.value == below.value == 0 or not (above.total and below.total):
        return Interval(math.nan)
    estimate = above.value / below.value if below.value else math.inf
    is_degenerate = 0 in {above.value, below.value} or above.value == below.value == 1
    extra = 0.5 if is_degenerate else 0
    shares, variances = [], []
    for share in (above, below):
        size = share.effective_size + 2 * extra
        shares.append((share.value * share.effective_size + extra) / size)
        variances.append((1 - shares[-1]) / (shares[-1] * size))
    correlation = min(_correlation(above, below), intervals.MOST_CANCELLING)
    variance = sum(variances) - 2 * correlation * math.sqrt(math.prod(variances))
    df = max(1, min(above.clusters, below.clusters) - 1)
    factor = math.exp(min(700, intervals.quantile(confidence, df) * math.sqrt(variance)))
    centre = shares[0] / shares[1]
    low, high = min(estimate, centre / factor), max(estimate, centre * factor)
    return Interval(estimate, low, high, (Method.LOG_RATIO, *above.design_methods))


def _accuracy(caught: Share, cleared: Share, prevalence: float, confidence: float) -> Interval:
    one = np.array(caught.interval(confidence).figures) * prevalence
    other = np.array(cleared.interval(confidence).figures) * (1 - prevalence)
    estimate, correlation = one[0] + other[0], _correlation(caught, cleared)
    below, above = (
        intervals.joint_stray(abs(one[end] - one[0]), abs(other[end] - other[0]), correlation)
        for end in (1, 2)
    )
    return Interval(estimate, estimate - below, estimate + above).by(Method.ACCURACY_MOVER)


def _correlation(first: Share, second: Share) -> float:
    """Zero unless some clusters hold both classes."""
    scale = np.linalg.norm(first.deviations) * np.linalg.norm(second.deviations)
    return (
        float(first.deviations @ second.deviations / scale) if len(first.hits) > 1 and scale else 0
    )


def implied(rates: list[float], prevalence: float) -> dict[str, float]:
    """What follows from a sensitivity and a specificity, once brought within 0 and 1."""
    sensitivity, specificity = np.clip(rates, 0, 1)
    hit, cleared = prevalence * sensitivity, (1 - prevalence) * specificity
    miss, alarm = prevalence * (1 - sensitivity), (1 - prevalence) * (1 - specificity)
    with np.errstate(invalid="ignore"):  # a predictive value of nobody
        return {
            "youden_j": sensitivity + specificity - 1,
            "sensitivity": sensitivity,
            "specificity": specificity,
            "ppv": hit / (hit + alarm),
            "npv": cleared / (cleared + miss),
        }


def cutoffs(curve: Curve) -> Floats:
    """The lowest flagged value at each point; NaN where nobody is flagged."""
    return np.append(np.nan, curve.values)


def columns(curve: Curve, points: Ints | slice, prevalence: float | None) -> dict[str, Any]:
    """Counts and rates at many points, without intervals."""
    tp, fp = curve.at(points)
    tn, fn = curve.negatives - fp, curve.positives - tp
    ill = well = 1.0
    if prevalence is not None:
        ill, well = prevalence / curve.positives, (1 - prevalence) / curve.negatives
    with np.errstate(invalid="ignore"):  # a predictive value of nobody
        return {
            "tp": tp,
            "fp": fp,
            "tn": tn,
            "fn": fn,
            "sensitivity": tp / curve.positives,
            "specificity": tn / curve.negatives,
            "ppv": ill * tp / (ill * tp + well * fp),
            "npv": well * tn / (well * tn + ill * fn),
        }
