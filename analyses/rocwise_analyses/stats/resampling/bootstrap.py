"""Resamples as counts over the cells of each curve: never a copy of rows, never a new sort."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from rocwise_analyses.stats.arrays import Floats, Ints, running_total
from rocwise_analyses.stats.curve import Counts
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.resampling.plan import Plan
from rocwise_analyses.stats.resampling.units import HELD_OUT_SHARE, STEPS_IN_A_BINOMIAL
from rocwise_analyses.stats.resampling.weighted import Weighted, steps_of

# Takes the resampled counts of each score; gives figures with the resamples on the last axis.
Statistic = Callable[[list[Counts]], Floats]

# Each cell is counted and then summed.
STEPS_IN_A_CELL = 2


def replicate(sample: Sample, edges: Sequence[Ints], statistic: Statistic, plan: Plan) -> Floats:
    """Bootstrap a statistic that needs each curve only at its `edges`, both ends among them.

    Classes keep their sizes and rows travel together across scores; clusters are drawn whole.
    Weighted cases are drawn without regard to their class.
    """
    if sample.design.is_weighted:
        weighted = Weighted(sample)
        steps = steps_of(sample) + STEPS_IN_A_CELL * sum(map(len, edges))
        return plan.run(lambda rng, size: statistic(weighted.at(edges, rng, size)), steps)
    source = _Rows(sample, edges) if sample.design.is_simple else Clusters(sample, edges)
    return plan.run(lambda rng, size: statistic(source.draw(rng, size)), source.steps)


class _Rows:
    def __init__(self, sample: Sample, edges: Sequence[Ints]) -> None:
        widths = [len(points) - 1 for points in edges]
        if sample.follows_rows:
            cells = [sample.cells_between(points, score) for score, points in enumerate(edges)]
            self._classes = [
                _Class(*_kinds([each[rows] for each in cells], sample.frequency[rows]), widths)
                for rows in (sample.positive, ~sample.positive)
            ]
        else:
            every_cell = [np.arange(widths[0])]
            counts = sample.curve.at(edges[0])
            self._classes = [_Class(every_cell, np.diff(side), widths) for side in counts]
        self.steps = sum(side.steps for side in self._classes) + STEPS_IN_A_CELL * sum(widths)

    def draw(self, rng: np.random.Generator, size: int) -> list[Counts]:
        positives, negatives = (side.draw(rng, size) for side in self._classes)
        return list(map(Counts, positives, negatives))


class _Class:
    """One class, as kinds of row: each kind has a size, and a cell on every score."""

    def __init__(self, cells: list[Ints], sizes: Ints, widths: list[int]) -> None:
        # A common kind gets a binomial draw. The rare ones share one, and are drawn row by row.
        common = sizes > STEPS_IN_A_BINOMIAL
        rare_rows = np.repeat(np.flatnonzero(~common), sizes[~common])
        # Slot 0 stays empty, so that a running total over the slots starts from zero.
        self._rare_slots = [each[rare_rows] + 1 for each in cells]
        self._common_slots = [each[common] + 1 for each in cells]
        self._total = sizes.sum()
        self._shares = np.append(len(rare_rows), sizes[common]) / self._total
        self._widths = widths
        self.steps = len(rare_rows) * len(cells) + STEPS_IN_A_BINOMIAL * len(self._shares)

    def draw(self, rng: np.random.Generator, size: int) -> list[Ints]:
        drawn = rng.multinomial(self._total, self._shares, size)
        n_rare, n_common = drawn[:, 0], drawn[:, 1:]
        rare_rows = rng.integers(len(self._rare_slots[0]) or 1, size=n_rare.sum())
        # The resamples lie end to end in one array, so that one count serves them all.
        stride = max(self._widths) + 1
        starts = np.arange(size) * stride
        offsets = np.repeat(starts, n_rare) if size > 1 else None
        totals = []
        for rare, common, width in zip(
            self._rare_slots, self._common_slots, self._widths, strict=True
        ):
            slots = rare.take(rare_rows, mode="wrap")  # the mode that checks and buffers least
            if offsets is not None:
                slots += offsets
            counts = np.bincount(slots, minlength=size * stride)
            np.add.at(counts, (starts[:, None] + common).ravel(), n_common.ravel())
            table = counts.reshape(size, stride)[:, : width + 1]
            totals.append(table.cumsum(axis=1, out=table))
        return totals


class Clusters:
    """Draws whole clusters within three strata: all positive, all negative, and mixed."""

    def __init__(self, sample: Sample, edges: Sequence[Ints]) -> None:
        positives, negatives = sample.cluster_sizes
        self._kind = 2 * (positives > 0) + (negatives > 0)
        self._tables = [
            [table.T for table in sample.tables_between(points, score)]
            for score, points in enumerate(edges)
        ]
        self.steps = 2 * len(self._kind) + sum(
            table.nnz + STEPS_IN_A_CELL * table.shape[0] for pair in self._tables for table in pair
        )

    @cached_property
    def _strata(self) -> list[Ints]:
        return [np.flatnonzero(self._kind == kind) for kind in np.unique(self._kind)]

    def draw(self, rng: np.random.Generator, size: int) -> list[Counts]:
        """For each score, the counts of so many resamples with replacement."""
        picks = [each[rng.integers(len(each), size=(len(each), size))] for each in self._strata]
        slots = np.concatenate(picks) * size + np.arange(size)
        return self._counts(np.bincount(slots.ravel(), minlength=slots.size).reshape(slots.shape))

    def draw_training(self, rng: np.random.Generator, size: int) -> list[Counts]:
        """The clusters left once a share of each stratum is held out."""
        kept = np.empty((len(self._kind), size), dtype=np.int64)
        for members in self._strata:
            is_kept = np.arange(len(members)) < training_size(len(members))
            kept[members] = rng.permuted(np.tile(is_kept, (size, 1)), axis=1).T
        return self._counts(kept)

    def _counts(self, times_drawn: Ints) -> list[Counts]:
        return [
            Counts(*(running_total(np.asarray(table @ times_drawn).T) for table in pair))
            for pair in self._tables
        ]


def training_size(total: int) -> int:
    """At least one is held out and at least one is kept, as far as the total allows."""
    return max(1, total - max(1, round(HELD_OUT_SHARE * total)))


def _kinds(cells: list[Ints], weight: Ints) -> tuple[list[Ints], Ints]:
    """Merge rows that share all their cells, in an order that row order cannot change."""
    kind = cells[0]
    for each in cells[1:]:
        kind = np.unique_inverse(kind * (each.max() + 1) + each).inverse_indices
    example = np.empty(kind.max() + 1, dtype=np.int64)
    example[kind] = np.arange(len(kind))
    return [each[example] for each in cells], np.bincount(kind, weight).astype(np.int64)
