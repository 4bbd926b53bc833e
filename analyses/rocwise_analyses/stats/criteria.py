"""What makes one cutoff better than another.

Each criterion is written once, as a ratio of sums and products of counts. On floats that is
quick; on Python's integers it is exact, which settles the cases that floats leave in doubt.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from rocwise_analyses.stats.arrays import Bools, Floats, meant

# Ratios lie within [-2, 2], where floats err by a thousandth of this.
DOUBT = 1e-12

Ratio = tuple[Any, Any]


class Tally(NamedTuple):
    """Flagged and total cases. The totals are arrays where they differ between resamples."""

    tp: Any
    fp: Any
    positives: Any
    negatives: Any

    @property
    def fn(self) -> Any:
        return self.positives - self.tp

    @property
    def tn(self) -> Any:
        return self.negatives - self.fp

    def exactly(self, chosen: Any) -> "Tally":
        columns = np.broadcast_arrays(*self)
        return Tally(*(column[chosen].astype(np.int64).astype(object) for column in columns))


@dataclass(frozen=True)
class Criterion:
    """An objective that rises with true positives and falls with false ones."""

    objective: Callable[[Tally], Ratio]
    # At least zero for a rule that meets the target.
    slack: Callable[[Tally], Ratio] | None = None

    def merit(self, tally: Tally) -> Floats:
        """The objective, or minus infinity for a rule that misses the target. Takes floats."""
        return self._if_allowed(np.divide(*self.objective(tally)), tally)

    def ceiling(self, start: Tally, end: Tally) -> Floats:
        """No rule between these two does better: all their positives, none of their negatives."""
        return self.merit(start._replace(tp=end.tp))

    def exact_merit(self, tally: Tally, chosen: Any) -> np.ndarray:
        """Integers that order the chosen rules as their objectives do, ties included."""
        numerator, denominator = self.objective(tally.exactly(chosen))
        return np.asarray((numerator << 2 * int(max(denominator)).bit_length()) // denominator)

    def _if_allowed(self, merit: Floats, tally: Tally) -> Floats:
        if self.slack is None:
            return merit
        slack = np.divide(*self.slack(tally))
        allowed: Bools = slack >= 0
        if (doubtful := np.abs(slack) < DOUBT).any():
            allowed[doubtful] = self.slack(tally.exactly(doubtful))[0] >= 0
        return np.where(allowed, merit, -np.inf)


class _EqualRates(Criterion):
    def ceiling(self, start: Tally, end: Tally) -> Floats:
        """Sensitivity minus specificity only rises, so its size is least where it changes sign."""
        before, after = (np.divide(*_rate_gap(tally)) for tally in (start, end))
        return np.asarray(np.minimum(-before, after).clip(max=0))


class _Capacity(Criterion):
    def ceiling(self, start: Tally, end: Tally) -> Floats:
        """True positives use up capacity too, so the first rule says whether any is allowed."""
        return self._if_allowed(np.divide(*self.objective(start._replace(tp=end.tp))), start)


def _youden(t: Tally) -> Ratio:
    return t.tp * t.negatives - t.fp * t.positives, t.positives * t.negatives


def _minus_squared_distance(t: Tally) -> Ratio:
    squares = (t.fn * t.negatives) ** 2 + (t.fp * t.positives) ** 2
    return -squares, (t.positives * t.negatives) ** 2


def _rate_gap(t: Tally) -> Ratio:
    return t.tp * t.negatives - t.tn * t.positives, t.positives * t.negatives


def _minus_gap(t: Tally) -> Ratio:
    gap, scale = _rate_gap(t)
    return -abs(gap), scale


def sensitivity_first(t: Tally) -> Ratio:
    return t.tp * (t.negatives + 1) + t.tn, (t.positives + 1) * (t.negatives + 1)


def specificity_first(t: Tally) -> Ratio:
    return t.tn * (t.positives + 1) + t.tp, (t.positives + 1) * (t.negatives + 1)


YOUDEN = Criterion(_youden)
CLOSEST_TOPLEFT = Criterion(_minus_squared_distance)
EQUAL_RATES = _EqualRates(_minus_gap)


def at_prevalence(prevalence: float | None) -> Callable[[Tally], Tally]:
    """Reweights a tally, in whole numbers, to a population with this prevalence."""
    if prevalence is None:
        return lambda tally: tally
    ill, everyone = meant(prevalence).as_integer_ratio()

    def reweighted(t: Tally) -> Tally:
        up, down = ill * t.negatives, (everyone - ill) * t.positives
        return Tally(t.tp * up, t.fp * down, t.positives * up, t.negatives * down)

    return reweighted


def cost(ratio: float | Fraction, prevalence: float | None) -> Criterion:
    """The share of the greatest possible cost that is saved; a miss costs `ratio` false alarms."""
    miss, alarm = (ratio if isinstance(ratio, Fraction) else meant(ratio)).as_integer_ratio()
    weigh = at_prevalence(prevalence)

    def saved(tally: Tally) -> Ratio:
        t = weigh(tally)
        return miss * t.tp + alarm * t.tn, miss * t.positives + alarm * t.negatives

    return Criterion(saved)


def f1(prevalence: float | None) -> Criterion:
    weigh = at_prevalence(prevalence)

    def score(tally: Tally) -> Ratio:
        t = weigh(tally)
        return 2 * t.tp, t.tp + t.fp + t.positives

    return Criterion(score)


def min_sensitivity(target: float) -> Criterion:
    return Criterion(specificity_first, _share_reaches(target, lambda t: (t.tp, t.fn), None))


def min_specificity(target: float) -> Criterion:
    return Criterion(sensitivity_first, _share_reaches(target, lambda t: (t.tn, t.fp), None))


def min_ppv(target: float, prevalence: float | None) -> Criterion:
    return Criterion(sensitivity_first, _share_reaches(target, lambda t: (t.tp, t.fp), prevalence))


def min_npv(target: float, prevalence: float | None) -> Criterion:
    return Criterion(specificity_first, _share_reaches(target, lambda t: (t.tn, t.fn), prevalence))


def max_flagged_share(target: float, prevalence: float | None) -> Criterion:
    limit, everyone = meant(target).as_integer_ratio()
    weigh = at_prevalence(prevalence)

    def spare(tally: Tally) -> Ratio:
        t = weigh(tally)
        total = t.positives + t.negatives
        return limit * total - everyone * (t.tp + t.fp), everyone * total

    return _Capacity(sensitivity_first, spare)


def _share_reaches(
    target: float, right_and_wrong: Callable[[Tally], tuple[Any, Any]], prevalence: float | None
) -> Callable[[Tally], Ratio]:
    needed, whole = meant(target).as_integer_ratio()
    weigh = at_prevalence(prevalence)

    def slack(tally: Tally) -> Ratio:
        right, wrong = right_and_wrong(weigh(tally))
        total = right + wrong
        # A share of nobody is undefined, and meets no target.
        is_empty = (total == 0).astype(total.dtype)
        return whole * right - needed * total - is_empty, whole * total + is_empty

    return slack
