"""A score reduced by one sort to its distinct values, with cumulative counts for each class."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from rocwise_analyses.stats import threads
from rocwise_analyses.stats.arrays import Bools, Floats, Ints, Masses, rising_order, running_total
from rocwise_analyses.stats.confusion import Confusion

T = TypeVar("T", bound=np.generic)


class Counts(NamedTuple):
    """Flagged positives and negatives along the last axis, from nobody to everyone.

    The stretch between two neighbouring points is a cell. A leading axis counts resamples.
    """

    tp: Masses
    fp: Masses

    def mirrored(self) -> "Counts":
        """The same curve with the classes swapped, which exchanges the two axes."""
        tn, fn = (flagged[..., -1:] - flagged[..., ::-1] for flagged in (self.fp, self.tp))
        return Counts(tn, fn)


@dataclass(frozen=True, eq=False)
class Curve:
    """Point 0 flags nobody; point i flags the rows that score at least `values[i - 1]`."""

    values: Floats
    tp: Masses
    fp: Masses
    # Where cases are weighted, how many lie behind `tp` and `fp`.
    unweighted: Counts | None = None
    # The highest score in each cell, where a cell also holds rows that have no weight.
    tops: Floats | None = None

    @property
    def cases(self) -> Counts:
        """Whole cases at every point, for showing. Rates rest on `tp` and `fp`."""
        return self.unweighted or Counts(self.tp, self.fp)

    @property
    def positives(self) -> float:
        return cast(float, self.tp[-1].item())

    @property
    def negatives(self) -> float:
        return cast(float, self.fp[-1].item())

    @property
    def prevalence(self) -> float:
        return self.positives / (self.positives + self.negatives)

    @property
    def last(self) -> int:
        """The point that flags everyone."""
        return len(self.values)

    @cached_property
    def corners(self) -> Ints:
        """The points that shape the curve: neighbouring values of one class merge between them."""
        turns = np.ones(self.last + 1, dtype=bool)
        turns[1:-1] = (self.tp[2:] != self.tp[:-2]) & (self.fp[2:] != self.fp[:-2])
        return np.flatnonzero(turns)

    @cached_property
    def shape(self) -> Counts:
        """The counts at the corners, which are all that an area needs."""
        return self.at(self.corners)

    @property
    def is_separated(self) -> bool:
        """Whether one class lies wholly above the other."""
        tp, fp = self.shape
        return len(tp) == 3 and (tp[1], fp[1]) in {(self.positives, 0), (0, self.negatives)}

    def at(self, points: Ints | slice) -> Counts:
        """The flagged cases at these points."""
        return Counts(self.tp[points], self.fp[points])

    def cases_at(self, point: int) -> Confusion:
        """The whole cases at one point."""
        tp, fp = self.cases
        return Confusion(int(tp[point]), int(fp[point]), int(tp[-1]), int(fp[-1]))

    def highest(self, cell: int) -> float:
        """The highest score of a row in this cell."""
        return float((self.values if self.tops is None else self.tops)[cell])

    def confusion(self, points: Ints | slice | int) -> Confusion:
        """The counts at these points, as floats, since their products would overflow."""
        tp, fp = (side[points].astype(np.float64) for side in (self.tp, self.fp))
        return Confusion(tp, fp, float(self.positives), float(self.negatives))

    def points_of(self, thresholds: Floats | float) -> Ints:
        """The point of each rule "score >= threshold"."""
        return np.asarray(self.last - np.searchsorted(self.values[::-1], thresholds))


def curve_of(score: Floats, positive: Bools) -> Curve:
    """The curve of rows that stand for one case each."""
    # Sorting values is five times as fast as sorting indices, and a stable sort of two sorted
    # runs is a single merge.
    by_class = np.empty_like(score)
    n_positive = np.count_nonzero(positive)
    sorts = [
        partial(_sort_into, by_class[:n_positive], score, positive),
        partial(_sort_into, by_class[n_positive:], score, ~positive),
    ]
    threads.run_all(sorts, lambda _: None, threaded=len(score) > threads.ROWS_WORTH_A_THREAD)
    order = by_class.argsort(kind="stable")
    rising, is_positive = by_class[order], order < n_positive
    del by_class, order, sorts
    starts = _starts_of_values(rising)
    rising = _where(starts, rising)
    # One array at a time, since at a hundred million rows each is most of a gigabyte.
    is_point = np.append(True, starts[::-1])
    tp = _where(is_point, running_total(is_positive[::-1]))
    fp = np.flatnonzero(is_point)
    fp -= tp
    return Curve(rising[::-1], tp, fp)


def curve_and_cells(
    score: Floats, positive: Bools, count: Ints | None, weight: Floats | None = None
) -> tuple[Curve, Ints]:
    """The curve, and the cell of each row, for work that must follow rows.

    A score that only rows of no weight have is no cutoff. They join the cell of the next lower.
    """
    order = rising_order(score)[::-1]
    falling, is_positive = score[order], positive[order]
    ends = _starts_of_values(falling[::-1])[::-1]
    cases: Masses | None = None if count is None else count[order]
    masses = cases
    has_weightless = weight is not None and not weight.all()
    if weight is not None:
        masses = weight[order] if cases is None else weight[order] * cases
    lowest = ends
    if masses is not None and has_weightless:
        cases = masses > 0 if cases is None else cases * (masses > 0)
        lowest, ends = _ends_of_weighted_cells(ends, masses > 0)

    is_point = np.append(True, ends)

    def flagged(amounts: Masses | None) -> Counts:
        sides = (
            each if amounts is None else amounts * each for each in (is_positive, ~is_positive)
        )
        return Counts(*(_where(is_point, running_total(side)) for side in sides))

    cells = np.empty_like(order)
    cells[order] = running_total(ends[:-1])
    curve = Curve(
        _where(lowest, falling),
        *flagged(masses),
        unweighted=None if weight is None else flagged(cases),
        tops=falling[is_point[:-1]] if has_weightless else None,
    )
    return curve, cells


def _ends_of_weighted_cells(ends: Bools, has_weight: Bools) -> tuple[Bools, Bools]:
    """The last row of each value that has weight, and of each cell: the last takes all the rest."""
    places = np.flatnonzero(ends)
    lowest = np.zeros_like(ends)
    lowest[places] = np.diff(running_total(has_weight)[places + 1], prepend=0) > 0
    ends = lowest.copy()
    ends[-1 - lowest[::-1].argmax()], ends[-1] = False, True
    return lowest, ends


def _sort_into(run: Floats, score: Floats, members: Bools) -> None:
    np.compress(members, score, out=run)
    run.sort()


def _starts_of_values(rising: Floats) -> Bools:
    starts = np.ones(len(rising), dtype=bool)
    np.not_equal(rising[1:], rising[:-1], out=starts[1:])
    return starts


def _where(is_kept: Bools, values: NDArray[T]) -> NDArray[T]:
    return values if is_kept.all() else values[is_kept]
