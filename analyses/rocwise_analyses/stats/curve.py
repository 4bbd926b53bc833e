"""A score reduced by one sort to its distinct values, with cumulative counts for each class."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from rocwise_analyses.stats import threads
from rocwise_analyses.stats.arrays import Bools, Floats, Ints, running_total
from rocwise_analyses.stats.confusion import Confusion

T = TypeVar("T", bound=np.generic)


class Counts(NamedTuple):
    """Flagged positives and negatives along the last axis, from nobody to everyone.

    The stretch between two neighbouring points is a cell. A leading axis counts resamples.
    """

    tp: Ints
    fp: Ints

    def mirrored(self) -> "Counts":
        """The same curve with the classes swapped, which exchanges the two axes."""
        tn, fn = (flagged[..., -1:] - flagged[..., ::-1] for flagged in (self.fp, self.tp))
        return Counts(tn, fn)


@dataclass(frozen=True, eq=False)
class Curve:
    """Point 0 flags nobody; point i flags the rows that score at least `values[i - 1]`."""

    values: Floats
    tp: Ints
    fp: Ints

    @property
    def positives(self) -> int:
        return int(self.tp[-1])

    @property
    def negatives(self) -> int:
        return int(self.fp[-1])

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


def curve_and_cells(score: Floats, positive: Bools, count: Ints | None) -> tuple[Curve, Ints]:
    """The curve, and the cell of each row, for work that must follow rows."""
    order = score.argsort()
    rising, falling_order = score[order], order[::-1]
    is_positive = positive[falling_order]
    if count is None:
        counts = Counts(running_total(is_positive), running_total(~is_positive))
    else:
        weight = count[falling_order]
        counts = Counts(running_total(weight * is_positive), running_total(weight * ~is_positive))
    starts = _starts_of_values(rising)
    cells = np.empty_like(order)
    cells[falling_order] = running_total(starts[:0:-1])
    is_point = np.append(True, starts[::-1])
    return Curve(_where(starts, rising)[::-1], *(_where(is_point, side) for side in counts)), cells


def _sort_into(run: Floats, score: Floats, members: Bools) -> None:
    np.compress(members, score, out=run)
    run.sort()


def _starts_of_values(rising: Floats) -> Bools:
    starts = np.ones(len(rising), dtype=bool)
    np.not_equal(rising[1:], rising[:-1], out=starts[1:])
    return starts


def _where(is_kept: Bools, values: NDArray[T]) -> NDArray[T]:
    return values if is_kept.all() else values[is_kept]
