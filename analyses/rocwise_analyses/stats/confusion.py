"""The confusion matrix of a rule, its rates, and the same rule at another prevalence."""

from typing import Any, NamedTuple

import numpy as np

from rocwise_analyses.stats.arrays import ROUNDING, are_whole, as_fraction


class Confusion(NamedTuple):
    """Flagged and total cases, as numbers or arrays. A rate of nobody is NaN."""

    tp: Any
    fp: Any
    positives: Any = 1.0
    negatives: Any = 1.0

    @property
    def fn(self) -> Any:
        """The positives that are not flagged."""
        return self.positives - self.tp

    @property
    def tn(self) -> Any:
        """The negatives that are not flagged."""
        return self.negatives - self.fp

    @property
    def sensitivity(self) -> Any:
        """tp / (tp + fn)."""
        return _rate(self.tp, self.positives)

    @property
    def specificity(self) -> Any:
        """tn / (tn + fp)."""
        return _rate(self.tn, self.negatives)

    @property
    def ppv(self) -> Any:
        """tp / (tp + fp)."""
        return _rate(self.tp, self.tp + self.fp)

    @property
    def npv(self) -> Any:
        """tn / (tn + fn)."""
        return _rate(self.tn, self.tn + self.fn)

    @property
    def flagged_share(self) -> Any:
        """(tp + fp) / all cases."""
        return _rate(self.tp + self.fp, self.positives + self.negatives)

    def at_prevalence(self, prevalence: float | None) -> "Confusion":
        """Bayes' rule: each class reweighted to its share. None leaves the sample's own."""
        if prevalence is None:
            return self
        up, down = class_weights(self.positives, self.negatives, prevalence)
        return Confusion(self.tp * up, self.fp * down, self.positives * up, self.negatives * down)

    def entries(self, chosen: Any) -> "Confusion":
        """Some of the rules, where there are arrays of them."""
        return Confusion(*(column[chosen] for column in np.broadcast_arrays(*self)))

    def exactly(self) -> "Confusion":
        """As Python's integers, on which no product overflows or rounds.

        Sums of weights are first scaled up, so far as to keep twelve digits.
        """
        scale = 1 if are_whole(*self) else max(1, 1 / ROUNDING / np.min(self[2:]))
        return Confusion(*(np.frompyfunc(int, 1, 1)(np.rint(scale * each)) for each in self))


def class_weights(positives: Any, negatives: Any, prevalence: float) -> tuple[Any, Any]:
    """In proportion to p / positives and (1 - p) / negatives, and whole if the sizes are."""
    ill, everyone = as_fraction(prevalence).as_integer_ratio()
    return ill * negatives, (everyone - ill) * positives


def _rate(part: Any, whole: Any) -> Any:
    with np.errstate(invalid="ignore"):
        return np.divide(part, whole)
