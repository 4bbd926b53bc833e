"""The binormal curve: sensitivity = Phi(a + b * Phi^-1(false positive rate))."""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from rocwise_analyses.stats.arrays import Floats
from rocwise_analyses.stats.curve import Curve


class Binormal(NamedTuple):
    a: float
    b: float

    @property
    def auc(self) -> float:
        """Phi(a / sqrt(1 + b^2))."""
        return float(special.ndtr(self.a / math.hypot(1, self.b)))

    def sensitivity(self, false_positive_rates: Floats) -> Floats:
        """Phi(a + b Phi^-1(rate))."""
        return np.asarray(special.ndtr(self.a + self.b * special.ndtri(false_positive_rates)))


def fit(curve: Curve) -> Binormal | None:
    """A least-squares line through the curve's inner points on probit axes, as pROC smooths."""
    tp, fp = curve.tp / curve.positives, curve.fp / curve.negatives
    inner = (tp > 0) & (tp < 1) & (fp > 0) & (fp < 1)
    true_probit, false_probit = special.ndtri(tp[inner]), special.ndtri(fp[inner])
    if not inner.any() or true_probit[0] == true_probit[-1] or false_probit[0] == false_probit[-1]:
        return None
    covariance = np.cov(true_probit, false_probit)
    b = float(covariance[0, 0] / covariance[0, 1])
    return Binormal(float(true_probit.mean() - b * false_probit.mean()), b)
