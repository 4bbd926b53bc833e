"""How well predicted risks match outcomes: the Brier score, the mean, the intercept and slope."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from rocwise_analyses.stats import intervals, logistic, unseen
from rocwise_analyses.stats.arrays import Floats
from rocwise_analyses.stats.intervals import Interval
from rocwise_analyses.stats.sample import Sample


@dataclass(frozen=True, eq=False)
class Forecast:
    """A sample whose score is a probability, as the cells of its curve: highest risk first."""

    sample: Sample
    confidence: float

    @cached_property
    def risk(self) -> Floats:
        return np.ascontiguousarray(self.sample.curve.values)

    @cached_property
    def events(self) -> Floats:
        return np.diff(self.sample.curve.tp).astype(np.float64)

    @cached_property
    def others(self) -> Floats:
        return np.diff(self.sample.curve.fp).astype(np.float64)

    @cached_property
    def expected(self) -> float:
        return self._total(self.risk, self.risk)

    @cached_property
    def uncertain(self) -> slice:
        """The cells strictly between 0 and 1, which alone have log-odds."""
        return slice(int(self.risk[0] == 1), len(self.risk) - int(self.risk[-1] == 0))

    @cached_property
    def cells(self) -> logistic.Cells:
        risk, events, others = (
            each[self.uncertain] for each in (self.risk, self.events, self.others)
        )
        return logistic.Cells(special.logit(risk), events, others)

    @property
    def certain(self) -> tuple[int, int]:
        """The cases with a risk of exactly 0 or 1, and those of them with the opposite outcome."""
        is_one, is_zero = self.risk[0] == 1, self.risk[-1] == 0
        wrong = is_one * self.others[0] + is_zero * self.events[-1]
        return int(wrong + is_one * self.events[0] + is_zero * self.others[-1]), int(wrong)

    def brier(self) -> Interval:
        size = sum(self.sample.cases)
        losses = (1 - self.risk) ** 2, self.risk**2
        score = self._total(*losses) / size
        if not self.sample.allows_intervals:
            return Interval(score)
        variance, design_effect = self._variance(*((loss - score) / size for loss in losses))
        reach = intervals.quantile(self.confidence, min(self.sample.units) - 1)
        # The cases that a sample misses are the few that were confidently predicted wrong.
        extra = unseen.cases(reach) * design_effect
        lowered, raised = ((score * size + extra * loss) / (size + extra) for loss in (0, 1))
        return unseen.interval(score, math.sqrt(variance * design_effect), reach, lowered, raised)

    def observed_over_expected(self) -> Interval:
        observed = self.sample.cases[0]
        ratio = observed / self.expected
        share = self.risk / self.expected
        binomial = share * (1 - self.risk)
        # Sure predictions that all came true show no variance, so allow for one surprise.
        variance = max(self._total(binomial, binomial) / observed, 1 / observed**2)
        _, below, above = self._wald(
            logistic.Coefficient(0, variance, 1 / observed - share, -share)
        )
        low, high = (ratio * math.exp(min(end, 700)) for end in (below, above))
        return Interval(ratio, low, high)

    def intercept(self) -> Interval:
        return self._of_fit(logistic.intercept(self.cells, self.sample.progress))

    def slope(self) -> Interval:
        return self._of_fit(logistic.slope(self.cells, self.sample.progress))

    def _of_fit(self, fit: logistic.Coefficient | None) -> Interval:
        if fit is None:
            return Interval(math.nan)
        ends = self.uncertain.start, len(self.risk) - self.uncertain.stop
        return self._wald(
            fit._replace(if_event=np.pad(fit.if_event, ends), if_not=np.pad(fit.if_not, ends))
        )

    def _wald(self, figure: logistic.Coefficient) -> Interval:
        """By the larger of the model's variance and the sandwich.

        The first is too small when the predictions are too extreme, the second on little data.
        """
        if not self.sample.allows_intervals:
            return Interval(figure.estimate)
        sandwich, design_effect = self._variance(figure.if_event, figure.if_not)
        df = math.inf if self.sample.cluster is None else min(self.sample.units) - 1
        error = math.sqrt(max(figure.variance, sandwich) * design_effect)
        half = intervals.quantile(self.confidence, df) * error
        return Interval(figure.estimate, figure.estimate - half, figure.estimate + half)

    def _variance(self, if_event: Floats, if_not: Floats) -> tuple[float, float]:
        """From each case's pull: the variance of independent cases, and clusters' factor on it."""
        sample, size = self.sample, sum(self.sample.cases)
        variance = self._total(if_event**2, if_not**2) * size / (size - 1)
        if sample.cluster is None:
            return variance, 1
        cells = sample.cells[0]
        sums = sample.by_cluster(np.where(sample.positive, if_event[cells], if_not[cells]))
        if not variance:
            return variance, size / len(sums)
        return variance, max(1, float(np.sum(sums**2)) * len(sums) / (len(sums) - 1) / variance)

    def _total(self, if_event: Floats, if_not: Floats) -> float:
        return float(
            np.einsum("i,i", self.events, if_event) + np.einsum("i,i", self.others, if_not)
        )
