"""The risk of the event over time: 1 - Kaplan-Meier, or with competing events Aalen-Johansen.

Either is the weighted share of events, if G is estimated on the same rows (Geskus 2011).
"""

from typing import NamedTuple

import numpy as np

from rocwise_analyses.stats.arrays import Floats, Ints, running_total
from rocwise_analyses.stats.design.proportions import Proportion
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.intervals import Interval

# With more times of events than this, the curve is taken at even steps.
MOST_STEPS = 100


class Incidence(NamedTuple):
    # Rising from 0 to the horizon, or to the last follow-up if that is sooner.
    times: Floats
    risks: Floats
    # Undefined if follow-up does not reach the horizon.
    at_horizon: Interval
    # The cases still followed, and free of any event, just before each of the given times.
    at_risk: Ints


def ticks(horizon: float) -> Floats:
    """Even times from 0 to the horizon, in so many steps as give the roundest numbers."""
    steps = min(
        (5, 4, 3, 6), key=lambda steps: len(f"{horizon / steps:e}".split("e")[0].strip("0"))
    )
    return np.array([float(f"{horizon * at / steps:.6g}") for at in range(steps)] + [horizon])


def of(sample: Sample, moments: Floats, confidence: float) -> Incidence:
    """Of all the sample's rows."""
    follow_up, design = sample.follow_up, sample.design
    assert follow_up is not None
    end = follow_up.horizon if follow_up.reaches_horizon else follow_up.time.max()
    event_times = follow_up.time[sample.positive]
    times = np.unique(np.r_[0, event_times, end])
    if len(times) > MOST_STEPS:
        times = np.linspace(0, end, MOST_STEPS)
    masses = design.weighted(np.ones(len(sample.positive)))
    found = np.bincount(times.searchsorted(event_times), masses[sample.positive], len(times))

    risk = Proportion.of(design, sample.positive).interval(confidence)
    left = np.bincount(
        moments.searchsorted(follow_up.time, "right"), design.count, len(moments) + 1
    )
    return Incidence(
        times,
        found.cumsum() / masses.sum(),
        risk if follow_up.reaches_horizon else Interval(np.nan),
        running_total(left[::-1])[-2:0:-1].astype(np.int64),
    )
