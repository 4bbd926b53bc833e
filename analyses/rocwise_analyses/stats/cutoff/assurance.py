"""The best rule that meets its target with confidence, and not only in this sample.

For sensitivity and specificity this is the order statistic rule of Tong, Feng and Li (2018), which
is exact for any distribution. For the other targets, the same use of exact bounds is our own.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from rocwise_analyses.stats import intervals
from rocwise_analyses.stats.arrays import Bools, Floats
from rocwise_analyses.stats.confusion import Confusion
from rocwise_analyses.stats.curve import Curve
from rocwise_analyses.stats.cutoff import criteria, optima
from rocwise_analyses.stats.cutoff.criteria import Criterion
from rocwise_analyses.stats.design import proportions
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.roc.targets import Target

# A study more than this many times as large is no advice.
MOST_GROWTH = 2**20


@dataclass(frozen=True, kw_only=True)
class _Assured(Criterion):
    target: Target
    confidence: float
    # How many independent cases each case is worth.
    worth: float

    def upper_bound(self, start: Confusion, end: Confusion) -> Floats:
        """Flagging more positives helps every target but that on the share flagged."""
        best = start._replace(tp=end.tp)
        judged = start if self.target.name == "max_flagged_share" else best
        return self._if_allowed(np.divide(*self.objective(best)), judged)

    def _if_allowed(self, merit: Floats, confusion: Confusion) -> Floats:
        return np.where(
            self._is_assured(Confusion(*(self.worth * each for each in confusion))), merit, -np.inf
        )

    def _is_assured(self, t: Confusion) -> Bools:
        name, target, prevalence = self.target.name, self.target.value, self.target.prevalence
        tail = 1 - self.confidence
        if name == "min_sensitivity":
            return _least(t.tp, t.fn, tail) >= target
        if name == "min_specificity":
            return _least(t.tn, t.fp, tail) >= target
        if prevalence is None:
            if name == "max_flagged_share":
                return _least(t.tn + t.fn, t.tp + t.fp, tail) >= 1 - target
            # A predictive value need not fall steadily, so several rules get a chance. Half the
            # tail pays for that in simulation, as two separate bounds do at a given prevalence.
            right, wrong = (t.tp, t.fp) if name == "min_ppv" else (t.tn, t.fn)
            return _least(right, wrong, tail / 2) >= target
        most_false = 1 - _least(t.tn, t.fp, tail)
        if name == "max_flagged_share":
            worst = Confusion(1 - _least(t.fn, t.tp, tail), most_false).at_prevalence(prevalence)
            return np.asarray(worst.flagged_share <= target)
        worst = Confusion(_least(t.tp, t.fn, tail), most_false).at_prevalence(prevalence)
        return np.asarray((worst.ppv if name == "min_ppv" else worst.npv) >= target)


def _least(hits: Floats, misses: Floats, tail: float) -> Floats:
    """Clopper and Pearson's (1934) lower bound: the `tail` quantile of Beta(hits, misses + 1)."""
    return np.asarray(np.nan_to_num(special.betaincinv(hits, misses + 1, tail)))


def assured_point(sample: Sample, target: Target, chosen: int, confidence: float) -> int | None:
    """`chosen` is the apparent optimum. None if only a trivial rule is assured, or none is."""
    return _best(sample.curve, _criterion(sample, target, chosen, confidence))


def growth_needed(sample: Sample, target: Target, chosen: int, confidence: float) -> float:
    """How many times as large a study with this very curve must be for a rule to be assured."""
    criterion = _criterion(sample, target, chosen, confidence)

    # A larger study may have cutoffs beyond this one's last, unless size is not what is lacking.
    is_too_small = not len(optima.best_points(sample.curve, criterion))

    def is_enough(growth: float) -> bool:
        grown = replace(criterion, worth=criterion.worth * growth)
        if is_too_small and target.measure:
            return bool(len(optima.best_points(sample.curve, grown)))
        return _best(sample.curve, grown) is not None

    if not is_enough(MOST_GROWTH):
        return math.nan
    too_few, enough = 1.0, float(MOST_GROWTH)
    while enough > too_few * (1 + 1e-4):
        middle = math.sqrt(too_few * enough)
        too_few, enough = (too_few, middle) if is_enough(middle) else (middle, enough)
    return too_few


def _criterion(sample: Sample, target: Target, chosen: int, confidence: float) -> _Assured:
    """Clusters shrink the counts by the larger design effect at the optimum, and for their t."""
    tp, fp, tn, fn = proportions.table_at(sample, chosen)
    sides = {"min_sensitivity": [(tp, fn)], "min_specificity": [(tn, fp)]}
    shares = [
        proportions.Proportion(*each) for each in sides.get(target.name, [(tp, fn), (tn, fp)])
    ]
    level = max(2 * confidence - 1, 0.5)
    worth = min(
        share.effective_size
        / share.total
        * (intervals.critical_value(level) / intervals.critical_value(level, share.df)) ** 2
        for share in shares
    )
    is_upright = target.focus == "specificity"
    objective = criteria.sensitivity_first if is_upright else criteria.specificity_first
    return _Assured(objective, target=target, confidence=confidence, worth=worth)


def _best(curve: Curve, criterion: Criterion) -> int | None:
    best = optima.best_points(curve, criterion)
    return int(best[0]) if len(best) and 0 < best[0] < curve.last else None
