"""Where other samples would put a chosen cutoff."""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from rocwise_analyses.stats import intervals
from rocwise_analyses.stats.arrays import Floats
from rocwise_analyses.stats.curve import Curve
from rocwise_analyses.stats.cutoff import criteria, optima, selection
from rocwise_analyses.stats.cutoff.criteria import TOLERANCE, Criterion
from rocwise_analyses.stats.cutoff.selection import Reselections
from rocwise_analyses.stats.design import proportions
from rocwise_analyses.stats.design.sample import Sample

# In a larger class, a few more cases move the optimum far less than resampling does.
CLASS_THAT_FEW_CASES_SWAY = 1000
# Two equal scores are common after rounding. So many at an end suggest a limit of the assay.
HEAP = 3


class End(NamedTuple):
    threshold: float
    point: int


def percentile_ends(reselections: Reselections, confidence: float) -> tuple[End, End]:
    """The most and the least sensitive end of the middle of the resamples' cutoffs."""
    order = reselections.threshold.argsort()
    tail = math.floor((len(order) - 1) * (1 - confidence) / 2)
    loose, strict = (
        End(float(reselections.threshold[i]), int(reselections.point[i]))
        for i in order[[tail, -1 - tail]]
    )
    return loose, strict


def ends(
    sample: Sample, criterion: Criterion, chosen: int, reselections: Reselections, confidence: float
) -> tuple[End, End]:
    """Our own widening of the percentile interval.

    No resample puts a cutoff past the last case of a small class, or far along a flat summit,
    though the next sample may. So the interval also holds every cutoff that two more cases could
    make the best, and every one that is not shown to be worse than the best.
    """
    curve, found = sample.curve, [*percentile_ends(reselections, confidence)]
    rivals = _not_shown_worse(sample, criterion, chosen, confidence)
    for point in (chosen, *rivals, *_swayed(sample, criterion, confidence)):
        found.append(End(selection.threshold_at(curve, point), point))
    if curve.is_separated and 0 < chosen < curve.last:
        # Any cutoff in the gap is as good, however well the resamples agree on its middle.
        found += [End(value, chosen) for value in curve.values[chosen - 1 : chosen + 1].tolist()]
    found += [heap for heap in _heaps(curve) if heap.point in {end.point for end in found}]
    found.sort(key=lambda end: (end.threshold, -end.point))
    return found[0], found[-1]


def _heaps(curve: Curve) -> list[End]:
    """Each end of the score that is a heap beside single cases, with the point that parts them.

    A detection limit lies somewhere in that gap, and the best cutoff often lies just at it.
    """

    def cases(cell: int) -> int:
        return sum(int(side[cell + 1] - side[cell]) for side in curve.cases)

    lowest = curve.last - 1
    return [
        End(float(curve.values[heap]), point)
        for point, heap, neighbour in ((1, 0, 1), (lowest, lowest, lowest - 1))
        if curve.last > 2 and cases(heap) >= HEAP and cases(neighbour) == 1
    ]


def _not_shown_worse(
    sample: Sample, criterion: Criterion, chosen: int, confidence: float
) -> list[int]:
    """The furthest point on each side whose loss of merit a one-sided test puts down to chance.

    With i positives and j negatives between a point and the best, and merits of a and b for one
    of each, the loss has the variance a^2 i (1 - i / m) + b^2 j (1 - j / n).
    """
    # These cross a line, and have no summit.
    if criterion.slack or criterion is criteria.EQUAL_RATES:
        return []
    curve = sample.curve
    best = curve.confusion(np.array([chosen]))
    summit = criterion.merit(best)[0]
    per_case = [
        criterion.merit(best._replace(tp=best.tp + 0.5))
        - criterion.merit(best._replace(tp=best.tp - 0.5)),
        criterion.merit(best._replace(fp=best.fp + 0.5))
        - criterion.merit(best._replace(fp=best.fp - 0.5)),
    ]
    per_unit = (
        each[0] ** 2 * effect
        for each, effect in zip(per_case, _design_effects(sample, chosen), strict=True)
    )
    weights, critical = np.array([*per_unit]), float(special.ndtri(confidence))
    sizes = np.array([curve.positives, curve.negatives], dtype=np.float64)
    points = optima.candidates(curve, criterion, summit - critical * math.sqrt(weights @ sizes / 4))
    limits = np.array([heap.point for heap in _heaps(curve)], dtype=np.int64)
    points = np.union1d(points, limits) if len(limits) else points
    confusion = curve.confusion(points)
    between = np.abs([confusion.tp - best.tp, confusion.fp - best.fp])
    variance = weights @ (between * (1 - between / sizes[:, None]))
    # The best was picked from many. Rivals beyond a point make up for that, but a limit has none.
    allowed = critical * np.sqrt(variance) * np.where(np.isin(points, limits), 2, 1)
    close = points[summit - criterion.merit(confusion) <= allowed + TOLERANCE]
    return [int(close[0]), int(close[-1])]


def _design_effects(sample: Sample, point: int) -> list[float]:
    tp, fp, tn, fn = proportions.table_at(sample, point)
    return [
        share.total / share.effective_size
        for share in (proportions.Proportion(tp, fn), proportions.Proportion(fp, tn))
    ]


def _swayed(sample: Sample, criterion: Criterion, confidence: float) -> list[int]:
    """The furthest point on each side that a few more cases, lying just there, would make best."""
    if min(sample.units) >= CLASS_THAT_FEW_CASES_SWAY:
        return []
    confusion = sample.curve.confusion(np.arange(sample.curve.last + 1))
    allowed = round(
        intervals.critical_value(confidence) ** 2 / 2
    )  # two at 95%, as in Wilson's interval
    # With clusters or weights, units of the mean mass.
    hits, alarms = (
        round(allowed * n / units) for n, units in zip(sample.masses, sample.units, strict=True)
    )

    missed = confusion._replace(positives=confusion.positives + hits)
    caught = criterion.merit(missed._replace(tp=confusion.tp + hits))
    cleared = confusion._replace(negatives=confusion.negatives + alarms)
    flagged = criterion.merit(cleared._replace(fp=confusion.fp + alarms))
    loosest = _last_to_lead(caught, criterion.merit(missed))
    strictest = _last_to_lead(criterion.merit(cleared)[::-1], flagged[::-1])
    return [*loosest, *(sample.curve.last - place for place in strictest)]


def _last_to_lead(merit: Floats, rivals: Floats) -> list[int]:
    """The last place, if any, whose merit reaches that of every rival before it."""
    to_beat = np.maximum.accumulate(np.append(-np.inf, rivals[:-1]))
    return list(np.flatnonzero((merit >= to_beat - TOLERANCE) & (merit > -np.inf))[-1:].tolist())
