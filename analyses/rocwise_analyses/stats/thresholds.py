"""Numbers that part two neighbouring values: "score >= threshold" flags one and not the other."""

import math
from fractions import Fraction


def midpoint(unflagged: float, flagged: float) -> float:
    """Halfway in decimal, so that 0.19 and 0.22 give 0.205 and not a neighbour of it."""
    if not math.isfinite(unflagged) or not math.isfinite(flagged):
        return math.nan
    halfway = float((_decimal(unflagged) + _decimal(flagged)) / 2)
    return halfway if halfway > unflagged else flagged


def shortest(unflagged: float, flagged: float) -> float:
    """Of the shortest decimals that part the two, the nearest to their midpoint."""
    if not math.isfinite(unflagged) or not math.isfinite(flagged):
        return flagged
    low, high = _decimal(unflagged), _decimal(flagged)
    halfway = (low + high) / 2
    # At most one multiple of a step wider than the gap fits, and it is the roundest there is.
    gap = high - low
    step = Fraction(10) ** (len(str(gap.numerator)) - len(str(gap.denominator)) + 1)
    while True:
        under = halfway // step * step
        fitting = [each for each in (under, under + step) if low < each <= high]
        if fitting:
            nearest = float(min(fitting, key=lambda each: abs(each - halfway)))
            return nearest if nearest > unflagged else flagged
        step /= 10


def _decimal(value: float) -> Fraction:
    return Fraction(repr(float(value)))
