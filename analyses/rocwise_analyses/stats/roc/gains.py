"""What working down the list from the highest score finds, a tenth of all cases at a time."""

from typing import NamedTuple

import numpy as np

from rocwise_analyses.stats.arrays import Floats, running_total
from rocwise_analyses.stats.design.sample import Sample

TENTHS = np.arange(11) / 10


class Gains(NamedTuple):
    """For each tenth. Cases that tie across its end are shared out evenly."""

    # Of all positives, those in it and in the tenths before; and the same of their amounts.
    capture: Floats
    amount_capture: Floats | None
    # The share of its own cases that is positive.
    rate: Floats


def of(sample: Sample, prevalence: float, amount: Floats | None) -> Gains:
    """With the classes reweighted to the prevalence."""
    curve = sample.curve
    flagged = curve.confusion(slice(None)).at_prevalence(prevalence).flagged_share
    capture, by_amount = np.interp(TENTHS, flagged, curve.tp / curve.positives), None
    if amount is not None:
        found = running_total(
            np.bincount(sample.cells[0], sample.design.weighted(amount * sample.positive))
        )
        by_amount = np.interp(TENTHS[1:], flagged, found / found[-1])
    return Gains(capture[1:], by_amount, (np.diff(capture) * prevalence * 10).clip(0, 1))
