"""Every rate of one rule, with its interval."""

import math
import operator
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
    odds_ratio: Interval


def rates_at(
    sample: Sample,
    point: int,
    prevalence: float | None,
    confidence: float,
    score: int = 0,
    exact: bool = False,
) -> Rates:
    """Wilson's intervals, Simel's for the ratios, and at a given prevalence Bayes' rule."""
    tp, fp, tn, fn = table_at(sample, point, score)
    sensitivity, specificity = (
        Proportion(*pair).interval(confidence, exact) for pair in ((tp, fn), (tn, fp))
    )
    lr_positive = _ratio(Proportion(tp, fn), Proportion(fp, tn), confidence)
    lr_negative = _ratio(Proportion(fn, tp), Proportion(tn, fp), confidence)
    odds_ratio = _ratio(Proportion(tp, fn), Proportion(fp, tn), confidence, of_odds=True)
    if not all(sample.cases):  # these would describe the sampling, and not the rule
        ppv = npv = accuracy = Interval(math.nan)
    elif prevalence is None:
        pairs = (tp, fp), (tn, fn), (tp + tn, fp + fn)
        ppv, npv, accuracy = (Proportion(*pair).interval(confidence, exact) for pair in pairs)
    else:
        ppv, npv = predictive_values(lr_positive, lr_negative, prevalence)
        accuracy = _accuracy(Proportion(tp, fn), Proportion(tn, fp), prevalence, confidence)
    rates = Rates(
        sensitivity, specificity, ppv, npv, accuracy, lr_positive, lr_negative, odds_ratio
    )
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


def _ratio(
    above: Proportion, below: Proportion, confidence: float, of_odds: bool = False
) -> Interval:
    """The log interval of Simel et al. (1991), or for odds that of Woolf (1955).

    The log of a share p of n has the variance (1 - p) / np, and that of its odds 1 / np(1 - p). If
    a cell is empty, each gets half a case.
    """

    def terms(one: float, other: float) -> tuple[float, float]:
        return (one * (1 - other), other * (1 - one)) if of_odds else (one, other)

    top, bottom = terms(above.value, below.value)
    if top == bottom == 0 or not (above.total and below.total):
        return Interval(math.nan)
    estimate = top / bottom if bottom else math.inf
    extra = 0.5 if {above.value, below.value} & {0, 1} else 0
    shares, variances = [], []
    for share in (above, below):
        size = share.effective_size + 2 * extra
        shares.append(p := (share.value * share.effective_size + extra) / size)
        variances.append((1 / (1 - p) if of_odds else 1 - p) / (p * size))
    correlation = min(proportions.correlation(above, below), intervals.MOST_CANCELLING)
    variance = sum(variances) - 2 * correlation * math.sqrt(math.prod(variances))
    df = max(1, min(above.df, below.df))
    factor = math.exp(min(700, intervals.critical_value(confidence, df) * math.sqrt(variance)))
    centre = operator.truediv(*terms(*shares))
    low, high = min(estimate, centre / factor), max(estimate, centre * factor)
    method = Method.ODDS_RATIO if of_odds else Method.LOG_RATIO
    return Interval(estimate, low, high, (method, *above.design_methods))


def between_groups(one: Interval, other: Interval) -> Interval:
    """The ratio of two independent shares, by Zou and Donner's (2008) recovery on the log scale."""
    if not other.estimate > 0 or math.isnan(one.estimate):
        return Interval(math.nan)
    ratio = one.estimate / other.estimate
    if not ratio:
        # The log has no value here. This is Fieller's form (Donner and Zou 2012) at a share of 0.
        least = math.sqrt(other.low * (2 * other.estimate - other.low))
        return Interval(0, 0, one.high / least if least else math.inf).by(Method.GROUPS_RATIO)
    with np.errstate(divide="ignore"):
        ours, theirs = (np.log(np.divide(each.figures[1:], each.estimate)) for each in (one, other))
    low, high = ratio * np.exp(np.hypot(ours, theirs[::-1]) * [-1, 1])
    return Interval(ratio, low, high).by(Method.GROUPS_RATIO)


def _accuracy(
    caught: Proportion, cleared: Proportion, prevalence: float, confidence: float
) -> Interval:
    return intervals.of_sum(
        caught.interval(confidence).map(lambda each: each * prevalence),
        cleared.interval(confidence).map(lambda each: each * (1 - prevalence)),
        proportions.correlation(caught, cleared),
    ).by(Method.ACCURACY_MOVER)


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
