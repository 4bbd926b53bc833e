"""Every rate of one rule, with its interval."""

import math
from typing import Any, NamedTuple

import numpy as np

from rocwise_analyses.stats import intervals
from rocwise_analyses.stats.arrays import Floats, Ints
from rocwise_analyses.stats.confusion import Confusion
from rocwise_analyses.stats.curve import Curve
from rocwise_analyses.stats.design import proportions
from rocwise_analyses.stats.design.proportions import Proportion, table_at
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.intervals import Interval
from rocwise_analyses.stats.methods import Method


class Rates(NamedTuple):
    sensitivity: Interval
    specificity: Interval
    ppv: Interval
    npv: Interval
    accuracy: Interval
    lr_positive: Interval
    lr_negative: Interval


def rates_at(
    sample: Sample, point: int, prevalence: float | None, confidence: float, score: int = 0
) -> Rates:
    """Wilson's intervals, Simel's for the ratios, and at a given prevalence Bayes' rule."""
    tp, fp, tn, fn = table_at(sample, point, score)
    sensitivity, specificity = (
        Proportion(*pair).interval(confidence) for pair in ((tp, fn), (tn, fp))
    )
    lr_positive = _likelihood_ratio(Proportion(tp, fn), Proportion(fp, tn), confidence)
    lr_negative = _likelihood_ratio(Proportion(fn, tp), Proportion(tn, fp), confidence)
    if not all(sample.cases):  # these would describe the sampling, and not the rule
        ppv = npv = accuracy = Interval(math.nan)
    elif prevalence is None:
        pairs = (tp, fp), (tn, fn), (tp + tn, fp + fn)
        ppv, npv, accuracy = (Proportion(*pair).interval(confidence) for pair in pairs)
    else:
        ppv, npv = predictive_values(lr_positive, lr_negative, prevalence)
        accuracy = _accuracy(Proportion(tp, fn), Proportion(tn, fp), prevalence, confidence)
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


def _likelihood_ratio(above: Proportion, below: Proportion, confidence: float) -> Interval:
    """The log interval of Simel et al. (1991). If a cell is empty, each gets half a case."""
    if above.value == below.value == 0 or not (above.total and below.total):
        return Interval(math.nan)
    estimate = above.value / below.value if below.value else math.inf
    extra = 0.5 if {above.value, below.value} & {0, 1} else 0
    shares, variances = [], []
    for share in (above, below):
        size = share.effective_size + 2 * extra
        shares.append((share.value * share.effective_size + extra) / size)
        variances.append((1 - shares[-1]) / (shares[-1] * size))
    correlation = min(proportions.correlation(above, below), intervals.MOST_CANCELLING)
    variance = sum(variances) - 2 * correlation * math.sqrt(math.prod(variances))
    df = max(1, min(above.clusters, below.clusters) - 1)
    factor = math.exp(min(700, intervals.critical_value(confidence, df) * math.sqrt(variance)))
    centre = shares[0] / shares[1]
    low, high = min(estimate, centre / factor), max(estimate, centre * factor)
    return Interval(estimate, low, high, (Method.LOG_RATIO, *above.design_methods))


def _accuracy(
    caught: Proportion, cleared: Proportion, prevalence: float, confidence: float
) -> Interval:
    one = np.array(caught.interval(confidence).figures) * prevalence
    other = np.array(cleared.interval(confidence).figures) * (1 - prevalence)
    estimate, correlation = one[0] + other[0], proportions.correlation(caught, cleared)
    below, above = (
        intervals.mover_distance(abs(one[end] - one[0]), abs(other[end] - other[0]), correlation)
        for end in (1, 2)
    )
    return Interval(estimate, estimate - below, estimate + above).by(Method.ACCURACY_MOVER)


def implied(rates: list[float], prevalence: float) -> dict[str, float]:
    """What follows from a sensitivity and a specificity, once brought within 0 and 1."""
    sensitivity, specificity = np.clip(rates, 0, 1)
    weighted = Confusion(sensitivity, 1 - specificity).at_prevalence(prevalence)
    return {
        "youden_j": sensitivity + specificity - 1,
        "sensitivity": sensitivity,
        "specificity": specificity,
        "ppv": weighted.ppv,
        "npv": weighted.npv,
    }


def cutoffs(curve: Curve) -> Floats:
    """The lowest flagged value at each point; NaN where nobody is flagged."""
    return np.append(np.nan, curve.values)


def columns(curve: Curve, points: Ints | slice, prevalence: float | None) -> dict[str, Any]:
    """Whole cases and rates at many points, without intervals."""
    tp, fp = curve.cases
    counts = {"tp": tp[points], "fp": fp[points]}
    counts |= {"tn": fp[-1] - fp[points], "fn": tp[-1] - tp[points]}
    own = curve.confusion(points)
    rates = {"sensitivity": own.sensitivity, "specificity": own.specificity}
    weighted = own.at_prevalence(prevalence)
    return counts | rates | {"ppv": weighted.ppv, "npv": weighted.npv}
