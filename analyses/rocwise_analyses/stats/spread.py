"""The sampling variance and covariance of measures taken on the same rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rocwise_analyses.stats.areas import Influence, Measure
from rocwise_analyses.stats.arrays import Floats, Ints
from rocwise_analyses.stats.curve import Counts
from rocwise_analyses.stats.methods import Method
from rocwise_analyses.stats.sample import Sample

# Stands in for a count of 0, whose deviation is 0 too.
TINY = 1e-300


class Variance(NamedTuple):
    """A variance, and the part of it that comes from the positives."""

    total: float
    of_positives: float = np.nan


@dataclass(frozen=True, eq=False)
class Spread:
    """Deviations, a row for each measure, scaled so that their inner products are covariances."""

    # From influence values, the first part belongs to the positives and the second to negatives.
    parts: list[Floats]
    method: Method = Method.DELONG
    # For each part, how many cases share each deviation; None where one does.
    counts: Sequence[Ints | float | None] = (None, None)

    @cached_property
    def covariance(self) -> Floats:
        return np.asarray(sum(part @ part.T for part in self.parts))

    def variance(self, measure: int) -> Variance:
        squares = [_sum_of_squares(part[measure]) for part in self.parts]
        return Variance(sum(squares), squares[0] if len(squares) == 2 else np.nan)

    def of_difference(self, first: int, second: int) -> "Spread":
        return replace(self, parts=[(part[first] - part[second])[None] for part in self.parts])

    def third_cumulant(self, measure: int) -> float:
        """The cases' cubed deviations, summed. One that n cases share is sqrt(n) times theirs."""
        total = 0.0
        for part, counts in zip(self.parts, self.counts, strict=False):
            each = (
                part[measure]
                if counts is None
                else part[measure] / np.sqrt(np.maximum(counts, TINY))
            )
            total += float(np.einsum("i,i,i", part[measure], part[measure], each))
        return total

    def variance_of_difference(self, first: int, second: int) -> float:
        (one, shared), (_, other) = self.covariance[np.ix_([first, second], [first, second])]
        if (variance := one + other - 2 * shared) > 1e-3 * (one + other):
            return float(variance)
        # Most digits have cancelled, so sum the differences themselves.
        return sum(_sum_of_squares(part[first] - part[second]) for part in self.parts)


def of_replicates(replicates: Floats) -> Spread:
    # Measured from the first, so that figures which never vary have no variance at all.
    shifted = replicates - replicates[:, :1]
    deviations = shifted - shifted.mean(axis=1, keepdims=True)
    # A replicate is one of B draws of the whole estimate, so it counts as 1 / B of a case.
    size = replicates.shape[1]
    return Spread([deviations / np.sqrt(size - 1)], Method.BOOTSTRAP, [1 / size])


def of_influence(sample: Sample, measure: Measure) -> Spread:
    """DeLong et al. (1988) for the whole area, and the same large-sample form for a part of it."""
    if not sample.follows_rows:
        shape = sample.curve.shape
        return of_cells(shape, measure.influence(shape))

    rows = np.flatnonzero(sample.positive), np.flatnonzero(~sample.positive)
    by_class = [np.empty((len(sample.scores), len(members))) for members in rows]
    for score, (curve, cells) in enumerate(zip(sample.curves, sample.cells, strict=True)):
        influence = measure.influence(curve.at(slice(None)))
        for values, members, table in zip(influence, rows, by_class, strict=True):
            values.take(cells[members], out=table[score])
    return of_rows(sample, by_class)


def of_cells(counts: Counts, influence: Influence) -> Spread:
    """For independent cases. The influence values are overwritten."""
    sizes = [np.diff(side) for side in counts]
    parts = [_scaled(values[None], size) for values, size in zip(influence, sizes, strict=True)]
    return Spread(parts, counts=sizes)


def of_rows(sample: Sample, by_class: list[Floats]) -> Spread:
    """From the influence of each positive row and each negative one, which is overwritten."""
    if sample.cluster is not None:
        return _of_clusters(sample, by_class)
    sizes = [sample.weight[members] for members in (sample.positive, ~sample.positive)]
    parts = [_scaled(table, size) for table, size in zip(by_class, sizes, strict=True)]
    return Spread(parts) if sample.count is None else Spread(parts, counts=sizes)


def _centre(values: Floats, weight: Floats) -> None:
    values -= values[:, [weight.argmax()]]  # makes equal values exactly zero
    values -= np.einsum("ij,j->i", values, weight)[:, None] / weight.sum()


def _scaled(values: Floats, counts: np.ndarray) -> Floats:
    weight = counts.astype(np.float64)
    total = weight.sum()
    _centre(values, weight)
    weight /= total * (total - 1)
    values *= np.sqrt(weight, out=weight)
    return values


def _of_clusters(sample: Sample, by_class: list[Floats]) -> Spread:
    """Obuchowski (1997): sums over clusters take the place of single rows."""
    assert sample.cluster is not None
    clusters = len(sample.cluster_sizes[0])
    sums = []
    for table, rows in zip(by_class, (sample.positive, ~sample.positive), strict=True):
        weight = sample.weight[rows].astype(np.float64)
        _centre(table, weight)
        table *= weight / weight.sum()
        sums.append(np.array([np.bincount(sample.cluster[rows], row, clusters) for row in table]))
    # Her S10, S01 and S11 each have their own small-sample factor; this is their sum as squares.
    shared = clusters / (clusters - 1)
    own = [units / (units - 1) - shared for units in sample.units]
    parts = [np.sqrt(extra) * each for extra, each in zip(own, sums, strict=True)]
    return Spread([*parts, np.sqrt(shared) * (sums[0] + sums[1])], Method.OBUCHOWSKI, [None] * 3)


def _sum_of_squares(values: Floats) -> float:
    return float(np.einsum("i,i", values, values))
