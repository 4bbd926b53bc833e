"""How the rows were sampled, and what that does to a variance."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from rocwise_analyses.stats.arrays import Bools, Floats, Ints, Masses
from rocwise_analyses.stats.design.censoring import Censoring
from rocwise_analyses.stats.design.scanned import Scanned
from rocwise_analyses.stats.design.strata import Strata
from rocwise_analyses.stats.methods import Method, Methods

T = TypeVar("T", float, Floats)


@dataclass(frozen=True, eq=False)
class Design:
    """By default each row is one case, independent of the others."""

    # How many identical cases each row stands for. Never a sampling weight.
    count: Ints | None = None
    # Dense codes from 0. Clusters are independent of each other, and their rows are not.
    cluster: Ints | None = None
    # How much each case of a row counts in an estimate, before any allowance for censoring.
    weight: Floats | None = None
    censoring: Censoring | None = None
    # No cluster lies in two. A design that has them has a `weight` too, if only of 1.
    strata: Strata | None = None
    # If set, the rows are right for each score alone, and this has all that links them.
    scanned: Scanned | None = None

    def __post_init__(self) -> None:
        if self.count is not None and self.count.dtype.kind not in "iu":
            raise TypeError("frequencies are whole numbers")

    @property
    def is_simple(self) -> bool:
        """If so, the counts on a curve are all that a variance needs, and no row is followed."""
        return not (self.is_clustered or self.is_weighted)

    @property
    def is_clustered(self) -> bool:
        return self.cluster is not None or bool(self.scanned and self.scanned.clusters)

    @property
    def is_weighted(self) -> bool:
        return self.weight is not None or self.censoring is not None

    @property
    def is_only_weighted(self) -> bool:
        """If so, a variance needs only the sums of the weights and of their squares."""
        return self.weight is not None and not (self.is_clustered or self.censoring or self.strata)

    @property
    def df(self) -> float:
        """The most that a variance can have."""
        return self.strata.df if self.strata else math.inf

    @property
    def methods(self) -> Methods:
        """What goes on record when a variance is multiplied by this design's effect."""
        return design_methods(self.is_weighted, self.is_clustered)

    @cached_property
    def case_weight(self) -> Floats | None:
        """Of each case of a row, in all. It is 0 for one that was censored."""
        if self.censoring is None:
            return self.weight
        return _product(self.censoring.weights(self.uncensored.mass), self.weight)

    @cached_property
    def mass(self) -> Masses | None:
        """What each row counts for; None if one."""
        return self.count if self.case_weight is None else _product(self.case_weight, self.count)

    @cached_property
    def uncensored(self) -> "Design":
        """For what is known of every row, such as its score."""
        return self if self.censoring is None else replace(self, censoring=None)

    @cached_property
    def n_clusters(self) -> int:
        """The number of clusters, of a design that has them."""
        return self.scanned.n_clusters if self.scanned else int(self._cluster.max(initial=-1)) + 1

    def frequencies(self, rows: int) -> Ints:
        """The cases in each of so many rows."""
        return np.ones(rows, dtype=np.int64) if self.count is None else self.count

    def in_strata(self, code: Ints) -> "Design":
        """With these strata, numbered from 0, for the whole study."""
        sizes = (
            np.bincount(code, self.count)
            if self.cluster is None
            else np.bincount(self._of_clusters(code))
        )
        weight = np.ones(len(code)) if self.weight is None else self.weight
        return replace(self, weight=weight, strata=Strata(code, sizes.astype(np.int64)))

    def unclustered(self) -> "Design":
        """As if the cases had been drawn one by one."""
        return replace(self, cluster=None, strata=None, scanned=None) if self.is_clustered else self

    def weighted(self, values: Floats | Bools) -> NDArray[Any]:
        """A value of each case, summed over each row."""
        return _product(values, self.mass)

    def influence(self, values: Floats | Bools) -> Floats:
        """What each case adds to the weighted sum of these values, its part in G included."""
        own = np.asarray(_product(values, self.case_weight), dtype=np.float64)
        if self.censoring is None:
            return own
        through_weights = self.censoring.influence(self.uncensored.mass, _product(own, self.count))
        return np.asarray(own + _product(through_weights, self.weight))

    def by_case(self, influence: Floats) -> Floats:
        """Deviations whose squares sum as those of the cases' own do."""
        return influence if self.count is None else influence * np.sqrt(self.count)

    def deviations(self, influence: Floats) -> Floats:
        """Those of the independent units, clusters or else cases, from each case's influence."""
        if self.cluster is None:
            if self.strata:
                return self.strata.centred(influence, self.strata.code, self.count)
            return self.by_case(influence)
        totals = self.by_cluster(_product(influence, self.count))
        if not self.strata:
            return totals
        # Less the factor of `sandwich`, which the variance of any clusters is given.
        centred = self.strata.centred(totals, self.strata_of_clusters, None)
        return centred / math.sqrt(sandwich(1.0, self.n_clusters))

    def apart(self, influence: Floats) -> Floats:
        """The deviations that the cases would have without their clusters."""
        return self.by_case(influence) if self.is_clustered else self.deviations(influence)

    @cached_property
    def strata_of_clusters(self) -> Ints:
        assert self.strata is not None
        return self._of_clusters(self.strata.code)

    def by_cluster(
        self, values: Floats | Bools, rows: Ints | Bools | slice = slice(None)
    ) -> Floats:
        """A value of each of these rows, summed over each cluster."""
        return np.bincount(self._cluster[rows], values, self.n_clusters).astype(np.float64)

    def totals(self, values: Floats | Bools) -> Floats:
        """A value of each case, summed over each cluster."""
        return self.by_cluster(self.weighted(values))

    def units_among(self, rows: Ints) -> int:
        """How many clusters have one of these rows, or else their effective number of cases."""
        if self.cluster is not None:
            return int(np.count_nonzero(np.bincount(self.cluster[rows])))
        cases = len(rows) if self.count is None else int(self.count[rows].sum())
        if self.weight is None or self.mass is None:
            return cases
        mass = self.mass[rows]
        return max(min(cases, 2), round(mass.sum() ** 2 / (mass @ self.weight[rows])))

    def cross_table(self, rows: Bools, cells: Ints, width: int) -> Any:
        """The cases of these rows, unweighted, in a sparse table of clusters by cells."""
        from scipy.sparse import csc_array  # slow to import, and only clusters need it

        cases, places = self.frequencies(len(rows))[rows], (self._cluster[rows], cells[rows])
        return csc_array((cases, places), shape=(self.n_clusters, width))

    def subset(self, rows: Ints) -> "Design":
        """The design of these rows alone, in which censoring is estimated afresh."""
        count = None if self.count is None else self.count[rows]
        weight = None if self.weight is None else self.weight[rows]
        cluster = None if self.cluster is None else np.unique_inverse(self.cluster[rows])[1]
        strata = self.strata and replace(self.strata, code=self.strata.code[rows])
        return Design(
            count, cluster, weight, self.censoring and self.censoring.subset(rows), strata
        )

    def among(self, share: Floats | Bools) -> "Design":
        """With each row counting for this share of itself, and censoring estimated afresh."""
        return replace(self, weight=_product(share.astype(np.float64), self.weight))

    def units_of(self, rows: Ints) -> Ints | None:
        """The cluster of each of these rows; None where every case is a unit."""
        return None if self.cluster is None else self.cluster[rows]

    def links(self, group: Ints, groups: int) -> bool:
        """Whether a cluster has rows in two of the first so many groups."""
        if self.cluster is None:
            return False
        cluster, group = self.cluster[group < groups], group[group < groups]
        group_of_cluster = np.empty(self.n_clusters, dtype=np.int64)
        group_of_cluster[cluster] = group
        return bool((group_of_cluster[cluster] != group).any())

    def _of_clusters(self, code: Ints) -> Ints:
        found = np.empty(self.n_clusters, dtype=np.int64)
        found[self._cluster] = code
        return found

    @property
    def _cluster(self) -> Ints:
        assert self.cluster is not None
        return self.cluster


def _product(values: NDArray[Any], factor: NDArray[Any] | None) -> NDArray[Any]:
    return values if factor is None else values * factor


def design_methods(is_weighted: bool, is_clustered: bool) -> Methods:
    """The effects by which a variance was multiplied."""
    effects = {Method.WEIGHTING_EFFECT: is_weighted, Method.DESIGN_EFFECT: is_clustered}
    return tuple(method for method, applies in effects.items() if applies)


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


def effect_of_identical(sizes: Floats, total: float | None = None) -> float:
    """The design effect of clusters of these sizes m, if each is of one kind: sum m^2 / sum m."""
    return float(np.sum(sizes**2) / (total or sizes.sum()))
