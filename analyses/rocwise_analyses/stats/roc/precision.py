"""Precision along a curve, and its step-wise average with an interval.

A prevalence reweights the classes. The interval takes it as fixed, the sample's own too.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from rocwise_analyses.stats import intervals, unobserved
from rocwise_analyses.stats.arrays import ROUNDING, Bools, Floats, Ints, as_fraction
from rocwise_analyses.stats.confusion import class_weights
from rocwise_analyses.stats.curve import Counts, Curve
from rocwise_analyses.stats.design import covariance
from rocwise_analyses.stats.design.covariance import Influence
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.intervals import Interval
from rocwise_analyses.stats.methods import Method, Methods
from rocwise_analyses.stats.roc.areas import Measure


@dataclass(frozen=True)
class AveragePrecision(Measure):
    """As a measure by which curves are compared."""

    prevalence: float = 0.5

    def of(self, curve: Curve) -> float:
        """The mean, over positives, of the precision of the rule that just flags each."""
        return _Steps(curve.at(_edges(curve)), self.prevalence).average()

    def influence(self, counts: Counts) -> Influence:
        """The jackknife's pseudo-values."""
        return _Steps(counts, self.prevalence).jackknife()[0]


def ties_bound(curve: Curve, prevalence: float, is_wide: Bools) -> float:
    """How far the average could move, if the cases of these cells were put in any order.

    A positive there has at best the precision with all the cell's positives and none of its
    negatives flagged, and at worst that with itself alone and all its negatives.
    """
    before, after = curve.confusion(slice(-1)), curve.confusion(slice(1, None))
    best, worst = (
        after._replace(tp=np.maximum(tp, 1), fp=fp).at_prevalence(prevalence).ppv
        for tp, fp in ((after.tp, before.fp), (before.tp + 1, after.fp))
    )
    return float(np.sum((best - worst) * (after.tp - before.tp) * is_wide) / curve.positives)


def reaching(curve: Curve, recall: float) -> int:
    """The strictest point with at least this recall."""
    if curve.unweighted:
        return int(curve.tp.searchsorted(recall * curve.positives * (1 - ROUNDING)))
    return int(curve.tp.searchsorted(math.ceil(as_fraction(recall) * int(curve.positives))))


def average(
    sample: Sample, prevalence: float, confidence: float, conventional: bool = False
) -> Interval:
    """The mean, over positives, of the precision of the rule that just flags each."""
    edges = _edges(sample.curve)
    counts = sample.effective(edges)
    steps = _Steps(counts, prevalence)
    estimate = steps.average()
    if not sample.allows_intervals or sample.curve.last == 1:  # a constant score has the baseline
        return Interval(estimate)
    if conventional:
        return _boyd(estimate, sample.units[0], confidence)

    influence, held_out = steps.jackknife()
    variance, design_effect = covariance.of_merged_cells(sample, edges, influence)
    critical = intervals.critical_value(confidence, variance.df(sample.units))
    extra = unobserved.cases(critical) * design_effect
    lowered, raised = steps.average(top_negatives=extra), steps.average(top_positives=extra)
    _, low, high = unobserved.interval(
        estimate, math.sqrt(variance.total), critical, lowered, raised
    ).figures
    if estimate < 1:
        # Each positive counts in its own precision, which lifts the estimate above the truth.
        bias = max(0, estimate - held_out) * design_effect / (estimate * (1 - estimate))
        low = min(low, float(special.expit(special.logit(low) - bias)))
    methods: Methods = (Method.PRECISION_JACKKNIFE,)
    if sample.curve.last == 2:
        below, above = _of_two_rates(counts, prevalence, critical * math.sqrt(design_effect))
        low, high = max(0, min(low, estimate - below)), min(1, max(high, estimate + above))
        methods += (Method.PRECISION_MOVER,)
    return Interval(estimate, low, high, (*methods, *sample.design.methods))


def _of_two_rates(counts: Counts, prevalence: float, critical: float) -> tuple[float, float]:
    """How far the limits lie for a score of two values, whose variance moves with its estimate.

    AP = recall x precision + (1 - recall) x prevalence. Each rate in turn goes to its Wilson
    limits, and the changes add in quadrature (Zou and Donner 2008).
    """

    def at(recall: float, alarms: float) -> float:
        hits = prevalence * recall
        return recall * hits / (hits + (1 - prevalence) * alarms or 1) + (1 - recall) * prevalence

    recall, alarms = (intervals.wilson(side[1] / side[2], side[2], critical) for side in counts)
    changes = np.array(
        [
            [at(each, alarms.estimate) for each in recall.figures],
            [at(recall.estimate, each) for each in alarms.figures],
        ]
    ) - at(recall.estimate, alarms.estimate)
    return math.hypot(*changes.min(axis=1)), math.hypot(*changes.max(axis=1))


def _boyd(estimate: float, positives: int, confidence: float) -> Interval:
    """Boyd, Eng and Page (2013): logit(AP) +- z / sqrt(positives AP (1 - AP))."""
    if estimate == 1:
        return Interval(estimate)
    standard_error = math.sqrt(estimate * (1 - estimate) / positives)
    return intervals.logit(estimate, standard_error, intervals.critical_value(confidence)).by(
        Method.PRECISION_LOGIT
    )


class _Steps:
    """The cells of a curve, and the flagged cases at the end of each."""

    def __init__(self, counts: Counts, prevalence: float) -> None:
        self._tp, self._fp = (side[1:].astype(np.float64) for side in counts)
        self._found = np.diff(counts.tp).astype(np.float64)
        self._prevalence = prevalence

    def average(self, top_positives: float = 0, top_negatives: float = 0) -> float:
        """With more cases, if given, at the highest score."""
        tp = self._tp + top_positives
        precision = self._precision(tp, self._fp + top_negatives)
        return float(np.average(precision, weights=np.diff(tp, prepend=0)))

    def jackknife(self) -> tuple[Influence, float]:
        """Pseudo-values for a case in each cell, and the average with no case counting itself.

        Leaving a case out changes the precision from its own cell onwards, so one running sum
        from the far end gives every pseudo-value.
        """
        positives, negatives = self._tp[-1], self._fp[-1]
        tp, fp = self._tp, self._fp
        without_positive = self._precision(np.maximum(tp - 1, 0), fp)
        without_negative = self._precision(tp, np.maximum(fp - 1, 0))
        gain = self._precision(tp, fp, max(positives - 1, 1e-9), negatives) - without_positive
        loss = self._precision(tp, fp, positives, max(negatives - 1, 1e-9)) - without_negative
        gains, losses = ((self._found * each)[::-1].cumsum()[::-1] for each in (gain, loss))
        influence = Influence(gains + without_positive, losses * ((negatives - 1) / positives))
        return influence, float(np.average(without_positive, weights=self._found))

    def _precision(
        self, tp: Floats, fp: Floats, positives: float = 0, negatives: float = 0
    ) -> Floats:
        """Class sizes default to those that the counts end on. Flagging nobody is never wrong."""
        up, down = class_weights(positives or tp[-1], negatives or fp[-1], self._prevalence)
        hits: Floats = tp * (up / down)
        return np.divide(hits, hits + fp, out=np.ones(len(tp)), where=fp > 0)


def _edges(curve: Curve) -> Ints:
    """Both ends of the first cell and of each with a positive. Negatives between them merge."""
    rises = curve.tp[1:] != curve.tp[:-1]
    is_edge = np.ones(curve.last + 1, dtype=bool)
    is_edge[2:-1] = rises[1:-1] | rises[2:]
    return np.flatnonzero(is_edge)
