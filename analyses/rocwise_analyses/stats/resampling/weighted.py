"""Resamples of weighted cases. Each bootstrap resample estimates the censoring afresh."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rocwise_analyses.stats.arrays import Floats, Ints, Masses, running_total
from rocwise_analyses.stats.curve import Counts
from rocwise_analyses.stats.design.censoring import handed_on
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.resampling.units import STEPS_IN_A_BINOMIAL, Units

# To draw a row, weigh it and add it to one curve.
STEPS_IN_A_ROW = 2
# To draw it within its stratum.
STEPS_IN_A_STRATUM = 4


def steps_of(sample: Sample) -> float:
    """The work of one resample."""
    rows, design = len(sample.positive), sample.design
    each = STEPS_IN_A_ROW * len(sample.scores)
    if design.strata:
        each += STEPS_IN_A_STRATUM if design.count is None else STEPS_IN_A_BINOMIAL
    return each * rows


class Weighted:
    """The entries are in order of time, so that G is one running product."""

    def __init__(self, sample: Sample) -> None:
        design, censoring = sample.design, sample.design.censoring
        assert design.case_weight is not None
        run = np.zeros(len(sample.positive), dtype=np.int64) if censoring is None else censoring.run
        is_known = design.case_weight > 0
        keys: list[Any] = [run, sample.positive, *(each * is_known for each in sample.cells)]
        self._units = Units(design, keys)
        self._resample = self._units.rao_wu if design.strata else self._units.bootstrap
        rows = self._units.rows
        self._weight = None if design.weight is None else design.weight[rows]
        self._case_weight = design.case_weight[rows]
        run = run[rows]
        self._run_starts = run.searchsorted(np.arange(run[-1] + 1)) if censoring else None

        # For each score and class: its entries by falling score, their known runs, and how many
        # of them each point of the curve flags.
        self._ranked: list[list[tuple[Ints, Ints]]] = []
        self.places: list[list[Ints]] = []
        for curve, cells in zip(sample.curves, sample.cells, strict=True):
            classes = sample.positive, is_known & ~sample.positive
            members = (np.flatnonzero(each[rows]) for each in classes)
            ranked = [each[cells[rows[each]].argsort(kind="stable")] for each in members]
            self._ranked.append([(each, run[each] // 2) for each in ranked])
            sizes = (np.bincount(cells[rows[each]], minlength=curve.last) for each in ranked)
            self.places.append([*map(running_total, sizes)])

    def at(self, edges: Sequence[Ints], rng: np.random.Generator, size: int) -> list[Counts]:
        """For each score, so many bootstrap resamples at these points of its curve."""
        scores = zip(self.running_masses(rng, size), self.places, edges, strict=True)
        return [
            Counts(*(side.take(at[points], 1) for side, at in zip(masses, places, strict=True)))
            for masses, places, points in scores
        ]

    def running_masses(
        self, rng: np.random.Generator, size: int, training: bool = False
    ) -> list[Counts]:
        """Down each class's entries. A resample that lacks a class is drawn again.

        A training split keeps the weights of all the data, so that the rest is what it leaves.
        """
        found = self._draw(rng, size, training)
        while len(lacking := np.flatnonzero(np.minimum(*(side[:, -1] for side in found[0])) == 0)):
            for counts, again in zip(found, self._draw(rng, len(lacking), training), strict=True):
                counts.tp[lacking], counts.fp[lacking] = again
        return found

    def _draw(self, rng: np.random.Generator, size: int, training: bool) -> list[Counts]:
        mass: Masses
        by_run = None
        if training:
            mass = self._units.training(rng, size) * self._case_weight
        else:
            mass = self._resample(rng, size)
            mass = mass if self._weight is None else mass * self._weight
            if self._run_starts is not None:
                remaining = mass[:, ::-1].cumsum(axis=1)
                by_run = handed_on(remaining.take(len(mass[0]) - 1 - self._run_starts, 1))

        def running(entries: Ints, runs: Ints) -> Floats:
            totals = np.zeros((size, len(entries) + 1))
            own = mass.take(entries, 1)
            np.cumsum(own if by_run is None else own * by_run.take(runs, 1), 1, out=totals[:, 1:])
            return totals

        return [Counts(running(*one), running(*other)) for one, other in self._ranked]
