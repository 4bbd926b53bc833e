"""Resamples as counts over the cells of each curve: never a copy of rows, never a new sort."""

from collections.abc import Callable, Sequence

import numpy as np

from rocwise_analyses.stats.arrays import Floats, Ints
from rocwise_analyses.stats.curve import Counts
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.resampling import clusters
from rocwise_analyses.stats.resampling.plan import STEPS_IN_A_CHUNK, Plan
from rocwise_analyses.stats.resampling.units import STEPS_IN_A_BINOMIAL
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
    if sample.design.is_simple:
        rows = _Rows(sample, edges)
        return plan.run(lambda rng, size: statistic(rows.draw(rng, size)), rows.steps)
    source = clusters.Clusters(sample)
    tables = [source.tables(points, score) for score, points in enumerate(edges)]

    def chunk(rng: np.random.Generator, size: int) -> Floats:
        drawn = source.draw(rng, size)
        return statistic([clusters.counts_of(each, drawn) for each in tables])

    steps = clusters.steps_of(sample, [*map(len, edges)])
    return plan.run(chunk, steps, min(steps, STEPS_IN_A_CHUNK / clusters.RESAMPLES_SIDE_BY_SIDE))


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


def _kinds(cells: list[Ints], weight: Ints) -> tuple[list[Ints], Ints]:
    """Merge rows that share all their cells, in an order that row order cannot change."""
    kind = cells[0]
    for each in cells[1:]:
        kind = np.unique_inverse(kind * (each.max() + 1) + each).inverse_indices
    example = np.empty(kind.max() + 1, dtype=np.int64)
    example[kind] = np.arange(len(kind))
    return [each[example] for each in cells], np.bincount(kind, weight).astype(np.int64)
