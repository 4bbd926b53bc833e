"""Where other samples would put a chosen cutoff."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rocwise_analyses.stats import comparison, intervals, optima, selection
from rocwise_analyses.stats.arrays import Floats
from rocwise_analyses.stats.comparison import Independent, Joint
from rocwise_analyses.stats.criteria import DOUBT, Criterion
from rocwise_analyses.stats.curve import Curve
from rocwise_analyses.stats.sample import Sample
from rocwise_analyses.stats.selection import Reruns

# In a larger class, a few more cases move the optimum far less than resampling does.
CLASS_THAT_FEW_CASES_SWAY = 1000


class End(NamedTuple):
    threshold: float
    point: int


def ends(
    sample: Sample, criterion: Criterion, chosen: int, reruns: Reruns, confidence: float
) -> tuple[End, End]:
    """The most and the least sensitive end.

    No resample puts a cutoff past the last case of a small class, though the next sample may. So
    the percentile interval is widened to every cutoff that two more cases could make the best.
    """
    curve, order = sample.curve, reruns.threshold.argsort()
    tail = math.floor((len(order) - 1) * (1 - confidence) / 2)
    found = [
        End(float(reruns.threshold[i]), int(reruns.point[i])) for i in order[[tail, -1 - tail]]
    ]
    for point in (chosen, *_swayed(sample, criterion, confidence)):
        found.append(End(selection.threshold_at(curve, point), point))
    if curve.is_separated and 0 < chosen < curve.last:
        # Any cutoff in the gap is as good, however well the resamples agree on its middle.
        found += [End(value, chosen) for value in curve.values[chosen - 1 : chosen + 1].tolist()]
    found.sort(key=lambda end: (end.threshold, -end.point))
    return found[0], found[-1]


class Position(NamedTuple):
    """A subgroup's cutoff as the share of all cases that it flags, which no scale can distort."""

    share: intervals.Interval
    error: float
    df: int


def position(
    whole: Curve, group: Sample, criterion: Criterion, chosen: int, reruns: Reruns
) -> Position:
    def flagged(thresholds: Floats | list[float]) -> Floats:
        tp, fp = whole.at(whole.points_of(np.asarray(thresholds)))
        return (tp + fp) / (whole.positives + whole.negatives)

    loose, strict = ends(group, criterion, chosen, reruns, 0.95)
    own = selection.threshold_at(group.curve, chosen)
    share = intervals.Interval(*flagged([own, strict.threshold, loose.threshold]))
    # A cutoff that never moves is still known no better than to one case.
    error = max(flagged(reruns.threshold).std(), 1 / sum(group.units))
    return Position(share, error, min(group.units) - 1)


def heterogeneity(positions: Sequence[Position]) -> Joint | None:
    """A cutoff moves in jumps, so its interval's reach towards the rest adds to its error."""
    centre = sum(each.share.estimate for each in positions) / max(len(positions), 1)
    estimates = []
    for (share, low, high), error, df in positions:
        facing = (share - low if share > centre else high - share) / intervals.quantile(0.95)
        estimates.append(Independent(share, (error + max(error, facing)) ** 2 / 4, df))
    return comparison.heterogeneity(estimates)


def _swayed(sample: Sample, criterion: Criterion, confidence: float) -> list[int]:
    """The furthest point on each side that a few more cases, lying just there, would make best."""
    if min(sample.units) >= CLASS_THAT_FEW_CASES_SWAY:
        return []
    tally = optima.tally_at(sample.curve, np.arange(sample.curve.last + 1))
    allowed = round(intervals.quantile(confidence) ** 2 / 2)  # two at 95%, as in Wilson's interval
    # With clusters, whole clusters of the mean size.
    hits, alarms = (
        round(allowed * n / units) for n, units in zip(sample.cases, sample.units, strict=True)
    )

    missed = tally._replace(positives=tally.positives + hits)
    caught = criterion.merit(missed._replace(tp=tally.tp + hits))
    cleared = tally._replace(negatives=tally.negatives + alarms)
    flagged = criterion.merit(cleared._replace(fp=tally.fp + alarms))
    loosest = _last_to_lead(caught, criterion.merit(missed))
    strictest = _last_to_lead(criterion.merit(cleared)[::-1], flagged[::-1])
    return [*loosest, *(sample.curve.last - place for place in strictest)]


def _last_to_lead(merit: Floats, rivals: Floats) -> list[int]:
    """The last place, if any, whose merit reaches that of every rival before it."""
    to_beat = np.maximum.accumulate(np.append(-np.inf, rivals[:-1]))
    return list(np.flatnonzero((merit >= to_beat - DOUBT) & (merit > -np.inf))[-1:].tolist())
