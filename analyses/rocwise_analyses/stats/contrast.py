"""Curves to be compared: the scores of one sample, which are paired, or one score in several."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from rocwise_analyses.stats import comparison, inference, intervals
from rocwise_analyses.stats.comparison import Independent, Joint
from rocwise_analyses.stats.measurement import Measured


@dataclass(frozen=True, eq=False)
class Contrast:
    samples: Sequence[Measured]

    @property
    def is_paired(self) -> bool:
        return len(self.samples) == 1

    def locate(self, curve: int) -> tuple[Measured, int]:
        """A curve's sample, and which score of it the curve belongs to."""
        return (self.samples[0], curve) if self.is_paired else (self.samples[curve], 0)

    def value(self, curve: int) -> float:
        measured, score = self.locate(curve)
        return measured.values[score]

    def covariance(self, first: int, second: int) -> float:
        spread = self.samples[0].spread
        return float(spread.covariance[first, second]) if self.is_paired and spread else math.nan

    def difference(self, first: int, second: int) -> Independent:
        value = self.value(first) - self.value(second)
        if not self.is_paired:
            _, variances, df = zip(
                *(inference.independent(self.samples[each]) for each in (first, second)),
                strict=True,
            )
            return Independent(value, sum(variances), intervals.welch_df(variances, df))
        measured = self.samples[0]
        if measured.spread is None:
            return Independent(value, math.nan, math.inf)
        variance = measured.spread.variance_of_difference(first, second)
        if not variance and (value or not measured.variance(first).total):
            # Neither figure can vary in this sample, which does not make their difference known.
            variance = sum(inference.working_variance(measured, each) for each in (first, second))
        return Independent(value, variance, self._paired_df)

    def ranks_alike(self, first: int, second: int) -> bool:
        """For whole areas: whether every case has the same placement on both scores."""
        spread = self.samples[0].spread
        if not self.is_paired or spread is None or self.value(first) != self.value(second):
            return False
        return not spread.variance_of_difference(first, second)

    def all_equal(self) -> Joint | None:
        if not self.is_paired:
            return comparison.heterogeneity([*map(inference.independent, self.samples)])
        measured = self.samples[0]
        if measured.spread is None:
            return None
        return comparison.all_equal(measured.values, measured.spread.covariance, self._paired_df)

    @property
    def _paired_df(self) -> float:
        sample = self.samples[0].sample
        return math.inf if sample.cluster is None else len(sample.cluster_sizes[0]) - 1
