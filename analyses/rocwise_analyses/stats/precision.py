"""Precision along a curve, and its step-wise average with an interval.

A prevalence reweights the classes. The interval takes it as fixed, the sample's own too.
"""

import math

import numpy as np
from scipy import special

from rocwise_analyses.stats import intervals, spread, unseen
from rocwise_analyses.stats.areas import Influence
from rocwise_analyses.stats.arrays import Floats, Ints, meant
from rocwise_analyses.stats.curve import Counts, Curve
from rocwise_analyses.stats.intervals import Interval
from rocwise_analyses.stats.methods import Method
from rocwise_analyses.stats.sample import Sample


def reaching(curve: Curve, recall: float) -> int:
    """The strictest point with at least this recall."""
    return int(curve.tp.searchsorted(math.ceil(meant(recall) * curve.positives)))


def average(
    sample: Sample, prevalence: float, confidence: float, conventional: bool = False
) -> Interval:
    """The mean, over positives, of the precision of the rule that just flags each."""
    edges = _edges(sample.curve)
    counts = sample.curve.at(edges)
    steps = _Steps(counts, prevalence / (1 - prevalence))
    estimate = steps.average()
    if not sample.allows_intervals or sample.curve.last == 1:  # a constant score has the baseline
        return Interval(estimate)
    if conventional:
        return _boyd(estimate, sample.units[0], confidence)

    influence, held_out = steps.jackknife()
    variance, of_positives = spread.of_cells(counts, influence).variance(0)
    df, design_effect = min(sample.units) - 1.0, 1.0
    if sample.cluster is not None:
        independent = variance
        variance = _clustered_variance(sample, edges, steps.jackknife()[0])
        # Where nothing shows how alike a cluster's cases are, take them for identical.
        alike = sample.cases[0] / sample.units[0]
        design_effect = max(1, variance / independent) if independent else alike
    elif variance:
        parts = [of_positives, variance - of_positives]
        df = intervals.welch_df(parts, [each - 1 for each in sample.units])

    reach = intervals.quantile(confidence, df)
    extra = unseen.cases(reach) * design_effect
    lowered, raised = steps.average(top_negatives=extra), steps.average(top_positives=extra)
    _, low, high = unseen.interval(estimate, math.sqrt(variance), reach, lowered, raised).figures
    if estimate < 1:
        # Each positive counts in its own precision, which lifts the estimate above the truth.
        bias = max(0, estimate - held_out) * design_effect / (estimate * (1 - estimate))
        low = min(low, float(special.expit(special.logit(low) - bias)))
    design = () if sample.cluster is None else (Method.DESIGN_EFFECT,)
    return Interval(estimate, low, high, (Method.PRECISION_JACKKNIFE, *design))


def _boyd(estimate: float, positives: int, confidence: float) -> Interval:
    """Boyd, Eng and Page (2013): logit(AP) +- z / sqrt(positives AP (1 - AP))."""
    if estimate == 1:
        return Interval(estimate)
    error = math.sqrt(estimate * (1 - estimate) / positives)
    return intervals.logit(estimate, error, intervals.quantile(confidence)).by(
        Method.PRECISION_LOGIT
    )


class _Steps:
    """The cells of a curve, and the flagged cases at the end of each."""

    def __init__(self, counts: Counts, odds: float) -> None:
        self._tp, self._fp = (side[1:].astype(np.float64) for side in counts)
        self._found = np.diff(counts.tp).astype(np.float64)
        self._odds = odds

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
        gain = self._precision(tp, fp, positives - 1, negatives) - without_positive
        loss = self._precision(tp, fp, positives, negatives - 1) - without_negative
        gains, losses = ((self._found * each)[::-1].cumsum()[::-1] for each in (gain, loss))
        influence = Influence(gains + without_positive, losses * ((negatives - 1) / positives))
        return influence, float(np.average(without_positive, weights=self._found))

    def _precision(
        self, tp: Floats, fp: Floats, positives: float = 0, negatives: float = 0
    ) -> Floats:
        """Class sizes default to those that the counts end on. Flagging nobody is never wrong."""
        hits = tp * (self._odds * (negatives or fp[-1]) / (positives or tp[-1]))
        return np.divide(hits, hits + fp, out=np.ones(len(tp)), where=fp > 0)


def _edges(curve: Curve) -> Ints:
    """Both ends of the first cell and of each with a positive. Negatives between them merge."""
    rises = curve.tp[1:] != curve.tp[:-1]
    is_edge = np.ones(curve.last + 1, dtype=bool)
    is_edge[2:-1] = rises[1:-1] | rises[2:]
    return np.flatnonzero(is_edge)


def _clustered_variance(sample: Sample, edges: Ints, influence: Influence) -> float:
    cells = np.repeat(np.arange(len(edges) - 1), np.diff(edges))[sample.cells[0]]
    sides = zip(influence, (sample.positive, ~sample.positive), strict=True)
    by_class = [values[cells[rows]][None] for values, rows in sides]
    return spread.of_rows(sample, by_class).variance(0).total
