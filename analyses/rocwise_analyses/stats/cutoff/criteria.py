"""What makes one cutoff better than another.

Each criterion is written once, as a ratio of sums and products of counts. On floats that is
quick; on Python's integers it is exact, which settles the cases that floats leave in doubt.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from rocwise_analyses.stats.arrays import (
    Bools,
    Floats,
    are_whole,
    as_fraction,
    running_total,
)
from rocwise_analyses.stats.confusion import Confusion
from rocwise_analyses.stats.design.sample import Sample

# Ratios lie within [-2, 2], where floats err by a thousandth of this.
TOLERANCE = 1e-12

Ratio = tuple[Any, Any]


@dataclass(frozen=True)
class Criterion:
    """An objective that rises with true positives and falls with false ones."""

    objective: Callable[[Confusion], Ratio]
    # At least zero for a rule that meets the target.
    slack: Callable[[Confusion], Ratio] | None = None

    def merit(self, confusion: Confusion) -> Floats:
        """The objective, or minus infinity for a rule that misses the target. Takes floats."""
        return self._if_allowed(np.divide(*self.objective(confusion)), confusion)

    def upper_bound(self, start: Confusion, end: Confusion) -> Floats:
        """No rule between these two does better: all their positives, none of their negatives."""
        return self.merit(start._replace(tp=end.tp))

    def exact_merit(self, confusion: Confusion, chosen: Any) -> np.ndarray:
        """Integers that order the chosen rules as their objectives do, ties included."""
        numerator, denominator = self.objective(confusion.entries(chosen).exactly())
        return np.asarray((numerator << 2 * int(max(denominator)).bit_length()) // denominator)

    def _if_allowed(self, merit: Floats, confusion: Confusion) -> Floats:
        if self.slack is None:
            return merit
        slack = np.divide(*self.slack(confusion))
        allowed: Bools = slack >= 0
        if (doubtful := np.abs(slack) < TOLERANCE).any():
            near = confusion.entries(doubtful)
            # Sums of weights have no exact form, so one that comes this near meets the target.
            allowed[doubtful] = self.slack(near.exactly())[0] >= 0 if are_whole(*near) else True
        return np.where(allowed, merit, -np.inf)


class _EqualRates(Criterion):
    def upper_bound(self, start: Confusion, end: Confusion) -> Floats:
        """Sensitivity minus specificity only rises, so its size is least where it changes sign."""
        before, after = (np.divide(*_rate_gap(confusion)) for confusion in (start, end))
        return np.asarray(np.minimum(-before, after).clip(max=0))


class _Capacity(Criterion):
    def upper_bound(self, start: Confusion, end: Confusion) -> Floats:
        """True positives use up capacity too, so the first rule says whether any is allowed."""
        return self._if_allowed(np.divide(*self.objective(start._replace(tp=end.tp))), start)


def _youden(t: Confusion) -> Ratio:
    return t.tp * t.negatives - t.fp * t.positives, t.positives * t.negatives


def _minus_squared_distance(t: Confusion) -> Ratio:
    squares = (t.fn * t.negatives) ** 2 + (t.fp * t.positives) ** 2
    return -squares, (t.positives * t.negatives) ** 2


def _rate_gap(t: Confusion) -> Ratio:
    return t.tp * t.negatives - t.tn * t.positives, t.positives * t.negatives


def _minus_gap(t: Confusion) -> Ratio:
    gap, scale = _rate_gap(t)
    return -abs(gap), scale


def sensitivity_first(t: Confusion) -> Ratio:
    """Rises with tp, and among equal tp with tn."""
    return t.tp * (t.negatives + 1) + t.tn, (t.positives + 1) * (t.negatives + 1)


def specificity_first(t: Confusion) -> Ratio:
    """Rises with tn, and among equal tn with tp."""
    return t.tn * (t.positives + 1) + t.tp, (t.positives + 1) * (t.negatives + 1)


# Sensitivity + specificity - 1 (Youden 1950).
YOUDEN = Criterion(_youden)
# Minus (1 - sensitivity)^2 + (1 - specificity)^2.
CLOSEST_TOPLEFT = Criterion(_minus_squared_distance)
# Minus |sensitivity - specificity|.
EQUAL_RATES = _EqualRates(_minus_gap)


def cost(ratio: float | Fraction, prevalence: float | None) -> Criterion:
    """The share of the greatest possible cost that is saved; a miss costs `ratio` false alarms."""
    miss, alarm = (ratio if isinstance(ratio, Fraction) else as_fraction(ratio)).as_integer_ratio()

    def saved(confusion: Confusion) -> Ratio:
        t = confusion.at_prevalence(prevalence)
        return miss * t.tp + alarm * t.tn, miss * t.positives + alarm * t.negatives

    return Criterion(saved)


def f1(prevalence: float | None) -> Criterion:
    """2 tp / (2 tp + fp + fn), the harmonic mean of PPV and sensitivity."""

    def score(confusion: Confusion) -> Ratio:
        t = confusion.at_prevalence(prevalence)
        return 2 * t.tp, t.tp + t.fp + t.positives

    return Criterion(score)


def min_sensitivity(target: float) -> Criterion:
    """The most specific rule with tp / (tp + fn) >= target."""
    return Criterion(specificity_first, _share_reaches(target, lambda t: (t.tp, t.fn), None))


def min_specificity(target: float) -> Criterion:
    """The most sensitive rule with tn / (tn + fp) >= target."""
    return Criterion(sensitivity_first, _share_reaches(target, lambda t: (t.tn, t.fp), None))


def min_ppv(target: float, prevalence: float | None) -> Criterion:
    """The most sensitive rule with tp / (tp + fp) >= target."""
    return Criterion(sensitivity_first, _share_reaches(target, lambda t: (t.tp, t.fp), prevalence))


def min_npv(target: float, prevalence: float | None) -> Criterion:
    """The most specific rule with tn / (tn + fn) >= target."""
    return Criterion(specificity_first, _share_reaches(target, lambda t: (t.tn, t.fn), prevalence))


def max_flagged_share(target: float, prevalence: float | None) -> Criterion:
    """The most sensitive rule with (tp + fp) / all cases <= target."""
    limit, everyone = as_fraction(target).as_integer_ratio()

    def spare(confusion: Confusion) -> Ratio:
        t = confusion.at_prevalence(prevalence)
        total = t.positives + t.negatives
        return limit * total - everyone * (t.tp + t.fp), everyone * total

    return _Capacity(sensitivity_first, spare)


def weighted_capacity(sample: Sample, target: float) -> float:
    """Under censoring: the weighted share where the curve flags `target` of all cases.

    The censored have a score too, so the share that is flagged needs no estimate.
    """
    flagged = running_total(np.bincount(sample.cells[0], sample.design.uncensored.mass))
    weighted = sample.curve.confusion(slice(None)).flagged_share
    return float(np.interp(target, flagged / flagged[-1], weighted))


def _share_reaches(
    target: float, right_and_wrong: Callable[[Confusion], tuple[Any, Any]], prevalence: float | None
) -> Callable[[Confusion], Ratio]:
    needed, whole = as_fraction(target).as_integer_ratio()

    def slack(confusion: Confusion) -> Ratio:
        right, wrong = right_and_wrong(confusion.at_prevalence(prevalence))
        total = right + wrong
        # A share of nobody is undefined, and meets no target.
        is_empty = (total == 0).astype(total.dtype)
        return whole * right - needed * total - is_empty, whole * total + is_empty

    return slack
