"""Intervals for the rates of a chosen rule, once their optimism is taken off."""

import math

import numpy as np
from scipy import special

from rocwise_analyses.stats import intervals
from rocwise_analyses.stats.cutoff import rates
from rocwise_analyses.stats.design import proportions
from rocwise_analyses.stats.design.proportions import Proportion
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.intervals import Interval
from rocwise_analyses.stats.methods import Method


def intervals_of(
    sample: Sample, point: int, corrected: list[float], prevalence: float | None, confidence: float
) -> dict[str, Interval]:
    """For each figure of `rates.implied`, from the corrected sensitivity and specificity.

    Those two have Wilson's interval, moved to the corrected rate (Noma et al. 2021). The others
    are sums of their terms, on the log-odds scale for a predictive value (Zou and Donner 2008).
    """
    found = rates.implied(corrected, prevalence or sample.prevalence)
    if math.isnan(sum(corrected)):
        return {name: Interval(value) for name, value in found.items()}
    tp, fp, tn, fn = proportions.table_at(sample, point)
    shares = Proportion(tp, fn), Proportion(tn, fp)
    critical = intervals.critical_value(confidence, min(each.df for each in shares))
    caught, cleared = (
        intervals.wilson(found[name], share.effective_size, critical)
        for name, share in zip(("sensitivity", "specificity"), shares, strict=True)
    )
    correlation = max(0, proportions.correlation(*shares))
    share = Proportion(tp + fn, fp + tn).interval(confidence)
    odds = (Interval(prevalence, prevalence, prevalence) if prevalence else share).map(
        special.logit
    )

    def log(share: float) -> float:
        return math.log(max(share, 1e-12))

    def predictive(right: Interval, other: Interval, sign: int) -> Interval:
        ratio = intervals.of_sum(
            right.map(log), other.map(lambda each: -log(1 - each)), correlation
        )
        return intervals.of_sum(ratio, odds.map(lambda each: sign * each), 0).map(special.expit)

    every = {
        "youden_j": intervals.of_sum(caught, cleared, correlation).map(lambda each: each - 1),
        "sensitivity": caught,
        "specificity": cleared,
        "ppv": predictive(caught, cleared, 1),
        "npv": predictive(cleared, caught, -1),
    }
    methods = (Method.CORRECTED_WILSON, *shares[0].design_methods)
    return {
        name: Interval(value, *_holding(value, every[name])).by(*methods)
        for name, value in found.items()
    }


def _holding(value: float, interval: Interval) -> tuple[float, float]:
    """NaN for a figure that is undefined."""
    return float(np.minimum(interval.low, value)), float(np.maximum(interval.high, value))
