"""How ties between the classes make the variance of an AUC change with its true value.

If a class has just two placements, `bottom` and `top`, their variance at an area A is
(top - A)(A - bottom), as a proportion's is p(1 - p). A sample that lies wholly on one value shows
none of it. Following that parabola as far as the class is tied is our own method.
"""

from typing import NamedTuple

import numpy as np

from rocwise_analyses.stats.arrays import Floats
from rocwise_analyses.stats.curve import Counts, Curve

# Ties among under this share of the smaller class would have a weight of 1% at most.
NEGLIGIBLE = 0.05


class Ties(NamedTuple):
    """Of one class."""

    # The chance that two of its cases share a value with each other and with the other class.
    weight: float
    # The placements that the two extreme scores would give it.
    bottom: float
    top: float

    def variance_at(self, auc: float) -> float:
        """(top - auc)(auc - bottom)."""
        return (self.top - auc) * (auc - self.bottom)


def of_curve(curve: Curve) -> list[Ties]:
    """Of the positives and of the negatives; of neither if there are next to no ties."""
    cases = [side[-1] for side in curve.cases]
    if curve.last == 1 or sum(cases) - curve.last < NEGLIGIBLE * min(cases):
        return []
    # The two extreme values keep a cell each, since they set the range of the placements.
    points = np.r_[0, curve.corners.clip(1, curve.last - 1), curve.last]
    positives, negatives = _shares(curve.at(points))
    return [_of_class(positives, negatives), _of_class(negatives[::-1], positives[::-1])]


def tied_pairs(curve: Curve) -> float:
    """The share of pairs of a positive and a negative that tie."""
    positives, negatives = _shares(curve.shape)
    return float(positives @ negatives)


def _shares(counts: Counts) -> list[Floats]:
    return [np.diff(flagged) / flagged[-1] for flagged in counts]


def _of_class(own: Floats, other: Floats) -> Ties:
    """From each class's share in each cell, beginning where this class belongs."""
    shared = own[other > 0]
    return Ties(float(shared @ shared), float(other[-1] / 2), float(1 - other[0] / 2))
