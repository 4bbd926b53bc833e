"""Strata, within each of which a fixed number of units was drawn with replacement."""

from dataclasses import dataclass

import numpy as np

from rocwise_analyses.stats.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Strata:
    # Of each row.
    code: Ints
    # The units of each stratum in the whole study. A subgroup keeps these, since its own number
    # of units is a matter of chance: those that it lacks count with a total of 0.
    sizes: Ints

    @property
    def df(self) -> int:
        """The units less the strata."""
        return int(self.sizes.sum() - len(self.sizes))

    def centred(self, totals: Floats, code: Ints, count: Ints | None) -> Floats:
        """sqrt(n / (n - 1)) (z - mean z) for the units' totals z, and then for the absent units.

        A stratum of one unit has no mean of its own, and is centred at that of all, which is 0.
        """
        strata, sizes = len(self.sizes), self.sizes
        means = np.bincount(code, totals if count is None else totals * count, strata) / sizes
        means *= sizes > 1
        scales = np.sqrt(sizes / np.maximum(sizes - 1, 1))
        present = (totals - means[code]) * scales[code]
        absent = -means * scales * np.sqrt(sizes - np.bincount(code, count, strata))
        return np.concatenate([present if count is None else present * np.sqrt(count), absent])
