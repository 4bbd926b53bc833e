"""How often the case that has the event sooner has the higher score, up to the horizon.

An event is compared with everyone who outlasts it, and with anyone who had a competing event
before it (Wolbers et al. 2014). Harrell et al. (1982) count each such pair once. Uno et al. (2011)
weigh it by 1 / G for each of its two members, so that the figure does not depend on censoring.
"""

import math
from typing import NamedTuple

import numpy as np

from rocwise_analyses.stats import intervals
from rocwise_analyses.stats.arrays import Floats, Ints, sum_of_squares
from rocwise_analyses.stats.design.censoring import FollowUp
from rocwise_analyses.stats.design.covariance import Variance
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.design.sampling import sandwich
from rocwise_analyses.stats.follow_up import pairs
from rocwise_analyses.stats.intervals import Interval
from rocwise_analyses.stats.methods import Method
from rocwise_analyses.stats.roc import inference


class Concordance(NamedTuple):
    value: float
    # By the infinitesimal jackknife, with the estimation of G.
    variance: float

    def interval(self, sample: Sample, confidence: float, conventional: bool) -> Interval:
        """As for an AUC: our own score interval, or else the symmetric one."""
        if not sample.allows_intervals:
            return Interval(self.value)
        if conventional:
            critical = intervals.critical_value(confidence)
            found = intervals.symmetric(self.value, math.sqrt(self.variance), critical)
            return found.by(Method.CONCORDANCE_WALD)
        found = inference.of_pairs(
            self.value, Variance(self.variance, most_df=sample.df), sample.units, confidence
        ).interval
        return found.by(Method.CONCORDANCE_SCORE)


def harrell_and_uno(sample: Sample) -> tuple[Concordance, Concordance]:
    """Each is a weighted mean over pairs, of 1 if the event has the higher score or 1/2 if tied."""
    design, follow_up, rows = sample.design, sample.follow_up, len(sample.positive)
    assert follow_up is not None
    mass = design.uncensored.weighted(np.ones(rows))
    inverse = np.ones(rows)
    if design.censoring:
        inverse = design.censoring.weights(design.uncensored.mass)
    rank, level = np.unique_inverse(sample.scores[0])[1], _levels(follow_up)

    # For Harrell's and for Uno's: each row's weight as a case and as a control, for each unit of
    # its mass; and for all its pairs, the weights of its partners, concordant and in all.
    events = mass * sample.positive
    squared = np.array([np.ones(rows), inverse**2])
    sums = _sums(sample, rank, level, events * squared, mass[None])
    as_case, as_control = sums[0] * (squared * sample.positive), sums[1]
    # Uno's weight of a pair holds 1 / G twice: both the event's, or one for each of two that ended.
    through_weights = 2 * as_case[:, 1]
    ended = np.flatnonzero(follow_up.has_ended & ~follow_up.is_censored)
    if not sample.positive[ended].all():
        is_event, each = sample.positive[ended], np.array([np.ones(len(ended)), inverse[ended]])
        backwards = 2 * (level.max() - level[ended]) + ~is_event
        weights = each * mass[ended]
        sums = _sums(sample, rank[ended], backwards, weights * is_event, weights * ~is_event)
        as_case[..., ended] += sums[0] * (each * is_event)
        as_control[..., ended] += sums[1] * (each * ~is_event)
        through_weights[:, ended] += np.where(is_event, *sums)[:, 1] * inverse[ended]

    found = []
    for kind in range(2):
        concordant, total = as_case[:, kind] @ mass
        value = min(1, max(0, round(concordant / total, 13)))
        shortfall = np.array([1, -value]) / total
        influence = shortfall @ (as_case[:, kind] + as_control[:, kind])
        if kind and design.censoring:
            weighted = shortfall @ through_weights * mass
            influence += design.censoring.influence(design.uncensored.mass, weighted)
        deviations = design.deviations(design.uncensored.influence(influence))
        variance = sum_of_squares(deviations) if 0 < value < 1 else 0
        found.append(Concordance(value, sandwich(variance, sample.n_units)))
    return found[0], found[1]


def _levels(follow_up: FollowUp) -> Ints:
    """How many of the distinct times of events, up to the horizon, each row outlasts."""
    order = follow_up.order
    is_event = follow_up.positive[order]
    events = np.flatnonzero(is_event)
    is_first = np.zeros(len(order), dtype=bool)
    is_first[events] = np.diff(follow_up.time[order[events]], prepend=-1) > 0
    level = np.empty_like(order)
    level[order] = is_first.cumsum() - is_event
    return level


def _sums(
    sample: Sample, rank: Ints, level: Ints, cases: Floats, controls: Floats
) -> tuple[Floats, Floats]:
    """As a case and as a control: the concordant partners, stacked on all the comparable ones."""
    both = (
        pairs.concordant(rank, level, cases, controls, sample.progress),
        pairs.comparable(level, cases, controls),
    )
    return np.array([each.as_case for each in both]), np.array([each.as_control for each in both])
