"""How the rows were sampled, and what that does to a variance."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from rocwise_analyses.stats.arrays import Bools, Floats, Ints
from rocwise_analyses.stats.methods import Method, Methods

T = TypeVar("T", float, Floats)


@dataclass(frozen=True, eq=False)
class Design:
    """By default each row is one case, independent of the others."""

    # How many identical cases each row stands for. Never a sampling weight.
    count: Ints | None = None
    # Dense codes from 0. Clusters are independent of each other, and their rows are not.
    cluster: Ints | None = None

    def __post_init__(self) -> None:
        if self.count is not None and self.count.dtype.kind not in "iu":
            raise TypeError("frequencies are whole numbers")

    @property
    def is_independent(self) -> bool:
        """If so, the counts on a curve are all that a variance needs, and no row is followed."""
        return self.cluster is None

    @property
    def methods(self) -> Methods:
        """What goes on record when a variance is multiplied by this design's effect."""
        return () if self.is_independent else (Method.DESIGN_EFFECT,)

    @cached_property
    def n_clusters(self) -> int:
        """The number of clusters, of a design that has them."""
        return int(self._cluster.max(initial=-1)) + 1

    def frequencies(self, rows: int) -> Ints:
        """The cases in each of so many rows."""
        return np.ones(rows, dtype=np.int64) if self.count is None else self.count

    def weighted(self, values: Floats | Bools) -> NDArray[Any]:
        """A value of each case, summed over each row."""
        return values if self.count is None else values * self.count

    def by_cluster(
        self, values: Floats | Bools, rows: Ints | Bools | slice = slice(None)
    ) -> Floats:
        """A value of each of these rows, summed over each cluster."""
        return np.bincount(self._cluster[rows], values, self.n_clusters).astype(np.float64)

    def totals(self, values: Floats | Bools) -> Floats:
        """A value of each case, summed over each cluster."""
        return self.by_cluster(self.weighted(values))

    def units_among(self, rows: Ints) -> int:
        """How many independent units, cases or else clusters, have one of these rows."""
        if self.cluster is not None:
            return int(np.count_nonzero(np.bincount(self.cluster[rows])))
        return len(rows) if self.count is None else int(self.count[rows].sum())

    def cross_table(self, rows: Bools, cells: Ints, width: int) -> Any:
        """The cases of these rows, in a sparse table of clusters by cells."""
        from scipy.sparse import csc_array  # slow to import, and only clusters need it

        cases, places = self.frequencies(len(rows))[rows], (self._cluster[rows], cells[rows])
        return csc_array((cases, places), shape=(self.n_clusters, width))

    def subset(self, rows: Ints) -> "Design":
        """The design of these rows alone."""
        count = None if self.count is None else self.count[rows]
        if self.cluster is None:
            return Design(count)
        return Design(count, np.unique_inverse(self.cluster[rows]).inverse_indices)

    def links(self, group: Ints, groups: int) -> bool:
        """Whether a cluster has rows in two of the first so many groups."""
        if self.cluster is None:
            return False
        cluster, group = self.cluster[group < groups], group[group < groups]
        group_of_cluster = np.empty(self.n_clusters, dtype=np.int64)
        group_of_cluster[cluster] = group
        return bool((group_of_cluster[cluster] != group).any())

    @property
    def _cluster(self) -> Ints:
        assert self.cluster is not None
        return self.cluster


def sandwich(squares: T, units: float) -> T:
    """The variance of a sum over K units, from their squared deviations: squares K / (K - 1)."""
    return squares * units / max(units - 1, 1)


def design_effect(variance: T, if_independent: T, if_identical: float) -> T:
    """Kish's (1965) ratio of a variance to that of independent cases, taken as at least 1.

    Where no case differs from another, nothing shows how alike a cluster's cases are. By our own
    rule they are then taken for identical.
    """
    varies = if_independent > 0
    ratio = np.maximum(variance / np.where(varies, if_independent, 1), 1)
    return cast(T, np.where(varies, ratio, if_identical)[()])


def effect_of_identical(sizes: Floats) -> float:
    """The design effect of clusters of these sizes m, if each is of one kind: sum m^2 / sum m."""
    return float(np.sum(sizes**2) / sizes.sum())
