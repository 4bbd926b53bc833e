"""Finds the best cutoff in many resamples at once, drawing only the counts that decide it.

A range of scores is halved by one draw for each class. A range whose ceiling is under the best
rule found so far in its resample cannot hold the optimum, so it is never drawn any further.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rocwise_analyses.stats.arrays import Bools, Floats, Ints, Masses
from rocwise_analyses.stats.confusion import Confusion
from rocwise_analyses.stats.cutoff.criteria import TOLERANCE, Criterion


class Ranges(NamedTuple):
    """Stretches of a curve between two points, with one resample's flagged counts at each."""

    resample: Ints
    start: Ints
    end: Ints
    tp_start: Masses
    fp_start: Masses
    tp_end: Masses
    fp_end: Masses

    def only(self, chosen: Bools) -> "Ranges":
        """The chosen ranges."""
        rows = np.flatnonzero(chosen)
        return Ranges(*(column[rows] for column in self))


class Resamples(NamedTuple):
    positives: Masses
    negatives: Masses
    # The true and false positives of each range's resample at a point inside the range.
    counts_at: Callable[[Ranges, Ints], tuple[Masses, Masses]]

    def confusion(self, resample: Ints, tp: Masses, fp: Masses) -> Confusion:
        """These flagged counts, beside the totals of their resamples."""
        columns = tp, fp, self.positives[resample], self.negatives[resample]
        return Confusion(*(column.astype(np.float64) for column in columns))


class Choices(NamedTuple):
    """The most sensitive optimum of each resample. Where none meets the target, tp is -1."""

    tp: Masses
    fp: Masses
    # The resample has no rows between these two points, so all points between flag the same.
    first_point: Ints
    last_point: Ints


def choose(resamples: Resamples, criterion: Criterion, last_point: int) -> Choices:
    """Branch and bound over the points 0 to `last_point`. The use of it here is our own."""
    size = len(resamples.positives)
    each, zeros = np.arange(size), np.zeros(size, dtype=np.int64)
    totals = resamples.positives, resamples.negatives
    best = np.maximum(
        criterion.merit(resamples.confusion(each, zeros, zeros)),
        criterion.merit(resamples.confusion(each, *totals)),
    )
    nobody = np.zeros_like(resamples.positives)
    ranges = Ranges(each, zeros, zeros + last_point, nobody, nobody, *totals)
    single_values = []
    while True:
        is_single = ranges.end - ranges.start == 1
        if is_single.any():
            single_values.append(ranges.only(is_single))
            ranges = ranges.only(~is_single)
        if not len(ranges.resample):
            break
        ranges = _promising_halves(ranges, resamples, criterion, best)
    cells = _joined(single_values or [ranges])
    return _settle(cells, resamples, criterion, best, last_point)


def _promising_halves(
    ranges: Ranges, resamples: Resamples, criterion: Criterion, best: Floats
) -> Ranges:
    """Halve each range, raise `best` in place, and keep the halves that can still reach it."""
    middle = (ranges.start + ranges.end) >> 1
    tp, fp = resamples.counts_at(ranges, middle)
    np.maximum.at(
        best, ranges.resample, criterion.merit(resamples.confusion(ranges.resample, tp, fp))
    )
    halves = _joined(
        [
            ranges._replace(end=middle, tp_end=tp, fp_end=fp),
            ranges._replace(start=middle, tp_start=tp, fp_start=fp),
        ]
    )
    start = resamples.confusion(halves.resample, halves.tp_start, halves.fp_start)
    end = start._replace(tp=halves.tp_end.astype(np.float64), fp=halves.fp_end.astype(np.float64))
    upper_bound = criterion.upper_bound(start, end)
    # Ranges that only equal the best stay: they hold its ties and its two neighbouring values.
    can_reach = (upper_bound >= best[halves.resample] - TOLERANCE) & (upper_bound > -np.inf)
    return halves.only(can_reach & ((end.tp > start.tp) | (end.fp > start.fp)))


def _settle(
    cells: Ranges, resamples: Resamples, criterion: Criterion, best: Floats, last_point: int
) -> Choices:
    size = len(best)
    nobody = np.zeros(size, dtype=np.int64)
    resample = np.append(np.arange(size), cells.resample)
    tp, fp = np.append(nobody, cells.tp_end), np.append(nobody, cells.fp_end)
    point = np.append(nobody, cells.end)
    confusion = resamples.confusion(resample, tp, fp)
    merit = criterion.merit(confusion)
    finalists = np.flatnonzero((merit >= best[resample] - TOLERANCE) & (merit > -np.inf))

    rank = np.zeros(len(finalists), dtype=np.int64)
    contested = np.bincount(resample[finalists], minlength=size)[resample[finalists]] > 1
    if contested.any():
        exact = criterion.exact_merit(confusion, finalists[contested])
        rank[contested] = np.unique(exact, return_inverse=True)[1]
    ordered = finalists[np.lexsort((point[finalists], rank, resample[finalists]))]
    winners = ordered[np.diff(resample[ordered], append=size) > 0]

    unmet = np.full_like(resamples.positives, -1)
    choices = Choices(unmet, unmet.copy(), nobody.copy(), nobody + last_point)
    for column, values in zip(choices, (tp, fp, point), strict=False):
        column[resample[winners]] = values[winners]
    next_cells = cells.only(
        (cells.tp_start == choices.tp[cells.resample])
        & (cells.fp_start == choices.fp[cells.resample])
    )
    choices.last_point[next_cells.resample] = next_cells.start
    return choices


def _joined(pieces: list[Ranges]) -> Ranges:
    return Ranges(*map(np.concatenate, zip(*pieces, strict=True)))
