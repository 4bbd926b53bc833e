"""The Mann-Whitney test: whether the two classes have one distribution of scores."""

import math

import numpy as np

from rocwise_analyses.stats import intervals
from rocwise_analyses.stats.arrays import blocks
from rocwise_analyses.stats.curve import Curve


def p_value(curve: Curve, auc: float) -> float:
    """Two-sided, by the normal approximation with corrections for ties and continuity."""
    pairs, total = curve.positives * curve.negatives, curve.positives + curve.negatives
    tied = 0.0
    for each in blocks(curve.last if curve.last < total else 0):
        sizes = np.diff(sum(curve.at(slice(each.start, each.stop + 1))))
        ties = sizes[sizes > 1].astype(np.float64)
        tied += float(np.sum(ties**3 - ties))
    variance = pairs / 12 * (total + 1 - tied / (total * (total - 1)))
    excess = max(0, abs(auc - 0.5) * pairs - 0.5)
    return intervals.two_sided_p(excess / math.sqrt(variance)) if variance > 0 else math.nan
