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
    # On k cases, the bootstrap variance of a partial area is itself unsure, and a normal test
    # rejects too often. Student's t on k squared degrees of freedom nearly mends that.
    allows_for_few_cases: bool = False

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
            return Independent(
                value, sum(variances), min(intervals.welch_df(variances, df), self._most_df)
            )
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
            return inference.heterogeneity(self.samples)
        measured = self.samples[0]
        if measured.spread is None:
            return None
        return comparison.all_equal(measured.values, measured.spread.covariance, self._paired_df)

    @property
    def _paired_df(self) -> float:
        sample = self.samples[0].sample
        clusters = math.inf if sample.cluster is None else min(sample.units)
        return min(clusters - 1, self._most_df)

    @property
    def _most_df(self) -> float:
        if not self.allows_for_few_cases:
            return math.inf
        return min(each.measure.rests_on(each.sample.units) for each in self.samples) ** 2
