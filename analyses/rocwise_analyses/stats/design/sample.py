"""The rows under analysis, each score sorted at most once."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np

from rocwise_analyses.stats.arrays import Bools, Floats, Ints
from rocwise_analyses.stats.curve import Curve, curve_and_cells, curve_of
from rocwise_analyses.stats.design.sampling import Design
from rocwise_analyses.stats.threads import ROWS_WORTH_A_THREAD, Progress, run_all


@dataclass(frozen=True, eq=False)
class Sample:
    """Scores and outcomes, with the design by which they were sampled."""

    scores: Sequence[Floats]
    positive: Bools
    design: Design = field(default_factory=Design)
    progress: Progress = lambda _: None

    @classmethod
    def of_sizes(cls, positives: int, negatives: int) -> "Sample":
        """A stand-in with no scores, for formulas that need only the sizes of the classes."""
        return cls([], np.array([True, False]), Design(np.array([positives, negatives])))

    @property
    def follows_rows(self) -> bool:
        """Whether figures depend on which row lies in which cell, beyond each cell's counts."""
        return len(self.scores) > 1 or not self.design.is_independent

    @cached_property
    def curves(self) -> list[Curve]:
        if self.follows_rows or self.design.count is not None:
            return [curve for curve, _ in self._ranked]
        return [curve_of(self.scores[0], self.positive)]

    @property
    def curve(self) -> Curve:
        return self.curves[0]

    @property
    def cells(self) -> list[Ints]:
        """For each score, the cell of its curve in which each row lies."""
        return [cells for _, cells in self._ranked]

    @cached_property
    def frequency(self) -> Ints:
        """The cases in each row."""
        return self.design.frequencies(len(self.positive))

    @cached_property
    def cluster_sizes(self) -> tuple[Floats, Floats]:
        """The positives and the negatives in each cluster."""
        return self.design.totals(self.positive), self.design.totals(~self.positive)

    @cached_property
    def cases(self) -> tuple[int, int]:
        """The positives and the negatives."""
        if self.design.count is None:
            positives, total = np.count_nonzero(self.positive), len(self.positive)
        else:
            positives, total = self.design.count[self.positive].sum(), self.design.count.sum()
        return int(positives), int(total - positives)

    @cached_property
    def units(self) -> tuple[int, int]:
        """How many independent positives and negatives there are: cases, or else clusters."""
        if self.design.is_independent:
            return self.cases
        positives, negatives = map(np.count_nonzero, self.cluster_sizes)
        return int(positives), int(negatives)

    @property
    def prevalence(self) -> float:
        return self.cases[0] / sum(self.cases)

    @property
    def allows_intervals(self) -> bool:
        """For figures that need both classes."""
        return min(self.units) >= 2

    @property
    def smallest_class(self) -> int:
        """In independent units, of the classes that have any."""
        return min(filter(None, self.units))

    @property
    def n_units(self) -> int:
        """The independent cases, or else clusters, of both classes together."""
        return sum(self.cases) if self.design.is_independent else self.design.n_clusters

    @property
    def df(self) -> float:
        """For a variance that is estimated from clusters: those of the smaller class, less one."""
        return math.inf if self.design.is_independent else self.smallest_class - 1

    def cells_between(self, edges: Ints, score: int = 0) -> Ints:
        """Between which two of these points of its curve each row lies."""
        return np.repeat(np.arange(len(edges) - 1), np.diff(edges))[self.cells[score]]

    def tables_between(self, edges: Ints, score: int = 0) -> list[Any]:
        """For each class, its cases between these points: a row for each cluster, or just one."""
        if self.design.is_independent:
            return [np.diff(side)[None] for side in self.curves[score].at(edges)]
        cells, classes = self.cells_between(edges, score), (self.positive, ~self.positive)
        return [self.design.cross_table(rows, cells, len(edges) - 1) for rows in classes]

    def subset(self, rows: Ints) -> "Sample":
        """These rows alone, which may lack a class."""
        scores = [score[rows] for score in self.scores]
        return Sample(scores, self.positive[rows], self.design.subset(rows), self.progress)

    @cached_property
    def _ranked(self) -> list[tuple[Curve, Ints]]:
        sorts: list[Callable[[], tuple[Curve, Ints]]] = [
            partial(curve_and_cells, score, self.positive, self.design.count)
            for score in self.scores
        ]
        return run_all(sorts, self.progress, threaded=len(self.positive) > ROWS_WORTH_A_THREAD)
