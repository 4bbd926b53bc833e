"""Net benefit (Vickers and Elkin 2006): true positives, less false ones at the threshold's odds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rocwise_analyses.stats.arrays import Floats, Ints
from rocwise_analyses.stats.cutoff import paired_rates
from rocwise_analyses.stats.cutoff.paired_rates import Band
from rocwise_analyses.stats.design.sample import Sample

# A point for about every three pixels of the chart.
DRAWN_THRESHOLDS = 100
# Weighted rows are gone through once for each threshold, so fewer are drawn past so many rows.
ROWS_DRAWN_IN_FULL = 50_000


def with_drawn(
    sample: Sample, thresholds: Sequence[float], extent: Sequence[float], is_fine: bool = True
) -> tuple[Floats, list[int]]:
    """A grid fine enough to draw, and where the thresholds lie on it."""
    drawn = DRAWN_THRESHOLDS
    if sample.design.is_weighted:
        rows = len(sample.positive) * len(sample.scores)
        drawn = max(10, min(drawn, drawn * ROWS_DRAWN_IN_FULL // rows))
    grid = np.union1d(
        thresholds, np.linspace(min(extent), max(extent), drawn) if is_fine else extent
    )
    return grid, grid.searchsorted(thresholds).tolist()


@dataclass(frozen=True, eq=False)
class Decisions:
    """Ways to decide who is treated, compared at each of some rising thresholds."""

    sample: Sample
    thresholds: Floats
    prevalence: float | None
    confidence: float
    conventional: bool = False

    @property
    def odds(self) -> Floats:
        """t / (1 - t): what a false positive costs, in true ones."""
        return self.thresholds / (1 - self.thresholds)

    def rule(self, risk: Floats) -> Ints:
        """At how many of the thresholds each row is treated."""
        return self.thresholds.searchsorted(risk, side="right")

    def treat_all(self) -> Floats:
        """p - odds (1 - p), at the prevalence p."""
        share = self.prevalence or self.sample.prevalence
        return (share - self.thresholds) / (1 - self.thresholds)

    def net_benefit(self, rule: Ints) -> Band:
        """(tp - odds fp) / all cases.

        Under censoring, tp and fp follow from the risk among the treated (Vickers et al. 2008).
        """
        return self._gain(rule, np.broadcast_to(0, rule.shape), nested=True)

    def avoided(self, rule: Ints) -> Band:
        """The gain over treating all, counted in needless interventions."""
        everyone = np.broadcast_to(len(self.thresholds), rule.shape)
        # With an estimate of censoring each, treating all need not find as many as the rule does.
        is_nested = self.sample.design.censoring is None
        return self._gain(everyone, rule, is_nested).times(-1 / self.odds)

    def difference(self, first: Ints, second: Ints) -> Band:
        """The net benefit of the first rule less that of the second."""
        return self._gain(first, second, nested=False)

    def _gain(self, first: Ints, second: Ints, nested: bool) -> Band:
        # A given prevalence has no sampling error, so each class is then a sample of its own.
        given = self.prevalence
        found = paired_rates.between(
            self.sample, first, second, len(self.thresholds), given is not None, given is None
        )
        weights = (1.0, -self.odds) if given is None else (given, (given - 1) * self.odds)
        if self.conventional:
            return found.weighted_wald(weights, self.confidence)
        return found.weighted(weights, self.confidence, nested)


def lesser_gain(one: Floats, other: Floats) -> Floats:
    """Rounded, so that float error does not turn a tie into a gain."""
    return np.minimum(one, other).round(14)


def mean_risks(sample: Sample, risk: Floats) -> Floats:
    """Of the positives and of the negatives."""
    weighted = sample.design.weighted(risk)
    return np.bincount(sample.positive, weighted)[::-1] / np.array(sample.masses, dtype=np.float64)
