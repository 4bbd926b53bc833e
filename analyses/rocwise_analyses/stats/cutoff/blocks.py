"""Counts resamples of clusters only where the search for a cutoff looks.

The search halves the curve, so its first points are known beforehand, and are counted at once.
They cut the curve into blocks. Those that it enters, near the best cutoff, are counted in full.
"""

import numpy as np

from rocwise_analyses.stats.arrays import Ints, running_total
from rocwise_analyses.stats.curve import Counts
from rocwise_analyses.stats.cutoff.search import Ranges, Resamples
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.resampling.clusters import Clusters, counts_of

# A block has at least so many points, and the curve is halved at most so often.
FEWEST_POINTS, MOST_HALVINGS = 64, 11


class Blocks:
    def __init__(self, sample: Sample) -> None:
        last = sample.curve.last
        self.clusters, self._borders = Clusters(sample), np.array([0, last])
        for _ in range(min(MOST_HALVINGS, (last // FEWEST_POINTS).bit_length() - 1)):
            middles = (self._borders[:-1] + self._borders[1:]) >> 1
            self._borders = np.union1d(self._borders, middles)
        self._coarse = self.clusters.tables(self._borders)
        self._fine = [each.tocsr() for each in self.clusters.tables(np.arange(last + 1))]

    def draw(self, rng: np.random.Generator, size: int, training: bool = False) -> Resamples:
        """So many bootstrap resamples, or else training splits."""
        drawn, borders = self.clusters.draw(rng, size, training), self._borders
        at_borders = counts_of(self._coarse, drawn)
        # Once blocks are entered: the counts along them, end to end, and where each one starts.
        inside: list[Counts] = []
        starts = np.zeros(len(borders), dtype=np.int64)

        def counts_at(ranges: Ranges, point: Ints) -> tuple[Ints, Ints]:
            block, each = borders.searchsorted(point, "right") - 1, ranges.resample
            tp, fp = (side[each, block] for side in at_borders)
            if (borders[block] == point).all():
                return tp, fp
            if not inside:  # every range is halved as often, so all enter their blocks at once
                is_entered = np.bincount(block, minlength=len(borders) - 1) > 0
                starts[:] = running_total(np.diff(borders) * is_entered)
                cells = np.flatnonzero(np.repeat(is_entered, np.diff(borders)))
                inside.append(counts_of([table[cells] for table in self._fine], drawn))
            first, last = starts[block], starts[block] + point - borders[block]
            more_tp, more_fp = (side[each, last] - side[each, first] for side in inside[0])
            return tp + more_tp, fp + more_fp

        return Resamples(at_borders.tp[:, -1], at_borders.fp[:, -1], counts_at)
