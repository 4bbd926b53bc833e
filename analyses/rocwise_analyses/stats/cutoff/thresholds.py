"""Numbers that part two neighbouring values: "score >= threshold" flags one and not the other."""

import math
from decimal import ROUND_FLOOR, Context, Decimal, localcontext

# Enough digits to add any two floats exactly.
EXACT = Context(prec=700)


def midpoint(unflagged: float, flagged: float) -> float:
    """Halfway in decimal, so that 0.19 and 0.22 give 0.205 and not a neighbour of it."""
    if not math.isfinite(unflagged) or not math.isfinite(flagged):
        return math.nan
    with localcontext(EXACT):
        halfway = float((_decimal(unflagged) + _decimal(flagged)) / 2)
    return halfway if halfway > unflagged else flagged


def shortest(unflagged: float, flagged: float) -> float:
    """Of the shortest decimals that part the two, the nearest to their midpoint."""
    if not math.isfinite(unflagged) or not math.isfinite(flagged) or unflagged == flagged:
        return flagged
    with localcontext(EXACT):
        low, high = _decimal(unflagged), _decimal(flagged)
        halfway = (low + high) / 2
        # At most one multiple of a step wider than the gap fits, and it is the roundest there is.
        step = Decimal(1).scaleb((high - low).adjusted() + 1)
        while True:
            under = halfway.quantize(step, ROUND_FLOOR)
            if fitting := [each for each in (under, under + step) if low < each <= high]:
                nearest = float(min(fitting, key=lambda each: abs(each - halfway)))
                return nearest if nearest > unflagged else flagged
            step = step.scaleb(-1)


def _decimal(value: float) -> Decimal:
    return Decimal(repr(float(value)))
