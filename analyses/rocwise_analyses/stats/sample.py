"""The rows under analysis, each score sorted at most once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from rocwise_analyses.stats.arrays import Bools, Floats, Ints
from rocwise_analyses.stats.curve import Curve, curve_and_cells, curve_of
from rocwise_analyses.stats.threads import Progress, run_all

# With fewer rows, a sort is over before a second thread has started.
ROWS_WORTH_A_THREAD = 20_000


@dataclass(frozen=True, eq=False)
class Sample:
    scores: Sequence[Floats]
    positive: Bools
    count: Ints | None = None
    # Dense codes from 0. Rows of one cluster are not independent.
    cluster: Ints | None = None
    progress: Progress = lambda _: None

    @property
    def follows_rows(self) -> bool:
        """Whether figures depend on which row lies in which cell, beyond each cell's counts."""
        return len(self.scores) > 1 or self.cluster is not None

    @cached_property
    def curves(self) -> list[Curve]:
        if self.follows_rows or self.count is not None:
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
    def weight(self) -> Ints:
        return np.ones(len(self.positive), dtype=np.int64) if self.count is None else self.count

    @cached_property
    def cluster_sizes(self) -> tuple[Floats, Floats]:
        """The positives and the negatives in each cluster."""
        return self.by_cluster(self.positive), self.by_cluster(~self.positive)

    @cached_property
    def cases(self) -> tuple[int, int]:
        """The positives and the negatives."""
        if self.count is None:
            positives, total = np.count_nonzero(self.positive), len(self.positive)
        else:
            positives, total = self.count[self.positive].sum(), self.count.sum()
        return int(positives), int(total - positives)

    @cached_property
    def units(self) -> tuple[int, int]:
        """How many independent positives and negatives there are: cases, or else clusters."""
        if self.cluster is None:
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

    def by_cluster(self, values: Floats | Bools) -> Floats:
        """The sum of a value of each case over each cluster."""
        assert self.cluster is not None
        return np.bincount(self.cluster, weights=values * self.weight).astype(np.float64)

    def split(self, group: Ints, groups: int) -> list["Sample"]:
        """A sample for each group, which may lack a class."""
        order = group.astype(np.min_scalar_type(groups)).argsort(kind="stable")
        ends = np.bincount(group, minlength=groups).cumsum()
        return [self._subset(rows) for rows in np.split(order, ends[:-1])]

    def has_cluster_across(self, group: Ints, groups: int) -> bool:
        """Whether a cluster has rows in two of the first so many groups."""
        if self.cluster is None:
            return False
        cluster, group = self.cluster[group < groups], group[group < groups]
        group_of_cluster = np.empty(self.cluster.max() + 1, dtype=np.int64)
        group_of_cluster[cluster] = group
        return bool((group_of_cluster[cluster] != group).any())

    def _subset(self, rows: Ints) -> "Sample":
        cluster = None
        if self.cluster is not None:
            cluster = np.unique_inverse(self.cluster[rows]).inverse_indices
        count = None if self.count is None else self.count[rows]
        scores = [score[rows] for score in self.scores]
        return Sample(scores, self.positive[rows], count, cluster, self.progress)

    @cached_property
    def _ranked(self) -> list[tuple[Curve, Ints]]:
        sorts: list[Callable[[], tuple[Curve, Ints]]] = [
            partial(curve_and_cells, score, self.positive, self.count) for score in self.scores
        ]
        return run_all(sorts, self.progress, threaded=len(self.positive) > ROWS_WORTH_A_THREAD)
