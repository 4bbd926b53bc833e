"""Resamples of whole clusters, drawn within three strata: all positive, all negative, and mixed."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocwise_analyses.stats.arrays import Ints, running_total
from rocwise_analyses.stats.curve import Counts
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.resampling.units import training_size, with_replacement

# To draw a cluster; to add one of its cases to a cell; to sum a cell.
STEPS_IN_A_CLUSTER, STEPS_IN_A_CASE, STEPS_IN_A_CELL = 2, 0.5, 2

# With fewer in a chunk, finding each case's cluster takes longer than adding it up.
RESAMPLES_SIDE_BY_SIDE = 16


def steps_of(sample: Sample, cells: Sequence[int]) -> float:
    """The work of one resample, counted in so many cells for each score."""
    cases = STEPS_IN_A_CASE * len(sample.positive) * len(cells)
    return STEPS_IN_A_CLUSTER * sample.design.n_clusters + cases + STEPS_IN_A_CELL * sum(cells)


class Clusters:
    def __init__(self, sample: Sample) -> None:
        positives, negatives = sample.cluster_sizes
        kind = 2 * (positives > 0) + (negatives > 0)
        self._sample, self._order = sample, kind.argsort(kind="stable")
        self._strata: list[int] = np.unique_counts(kind).counts.tolist()
        # Narrow numbers are quicker. These hold a resample of nothing but the largest cluster.
        most = len(kind) * (positives + negatives).max()
        self._type = np.int32 if most < 2**31 else np.int64

    def tables(self, edges: Ints, score: int = 0) -> list[Any]:
        """For each class, its cases in a sparse table of cells between these points by clusters."""
        tables = self._sample.tables_between(edges, score)
        return [each[self._order].T.astype(self._type) for each in tables]

    def draw(self, rng: np.random.Generator, size: int, training: bool = False) -> NDArray[Any]:
        """How often each cluster is in each of so many resamples, a column for each.

        A training split has those left once a share of each stratum is held out.
        """
        drawn, start = np.empty((len(self._order), size), dtype=self._type), 0
        for clusters in self._strata:
            times: NDArray[Any]
            if training:
                times = _subsets(rng, clusters, training_size(clusters), size)
            else:
                times = with_replacement(rng, clusters, size, np.uint8)
            drawn[start : start + clusters] = times.T
            start += clusters
        return drawn


def counts_of(tables: Sequence[Any], drawn: NDArray[Any]) -> Counts:
    """The curve of each resample, at the points of these tables."""
    return Counts(*(running_total((table @ drawn).T) for table in tables))


def _subsets(rng: np.random.Generator, units: int, kept: int, size: int) -> NDArray[np.bool_]:
    keys = rng.random((size, units))
    return np.asarray(keys <= np.partition(keys, kept - 1, axis=1)[:, [kept - 1]])
