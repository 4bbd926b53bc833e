"""Stands in for rows that stay in a database, which has summed their products."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from rocwise_analyses.stats.arrays import ROUNDING, Floats


@dataclass(frozen=True, eq=False)
class Scanned:
    """Short vectors that have the inner products of each unit's totals. The first axis is class."""

    # For each score, of DeLong's placements less their mean.
    placements: Floats
    # With clusters: their number, and how many hold each class.
    n_clusters: int = 0
    clusters: tuple[int, int] | None = None
    # Then also of the cases, and of those flagged at some pairs of a score and a point.
    cases: Floats | None = None
    flagged: Mapping[tuple[int, int], Floats] | None = None


def vectors_with(products: Floats) -> Floats:
    """Rows whose inner products are these: V sqrt(L), for the eigenvectors V and eigenvalues L."""
    sizes = np.sqrt(np.diag(products))
    scale = np.where(sizes, sizes, 1)
    values, vectors = np.linalg.eigh(products / np.outer(scale, scale))
    values[values < ROUNDING * values[-1]] = 0
    found = vectors * np.sqrt(values) * sizes[:, None]
    # Equal totals must get equal vectors, so that their difference has no variance at all.
    _, firsts, kinds = np.unique(products, axis=0, return_index=True, return_inverse=True)
    return np.asarray(found[firsts[kinds.ravel()]])
