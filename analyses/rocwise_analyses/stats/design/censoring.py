"""Follow-up that ends early, and the weights that make up for it (Blanche et al. 2013).

A case whose outcome at the horizon is known has the weight 1 / G, where G is the Kaplan-Meier
chance of being uncensored just before its event, or just before the horizon. That is Efron's
(1967) redistribution: whoever is censored hands their mass to all who are followed for longer.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rocwise_analyses.stats.arrays import Bools, Floats, Ints, Masses, running_total


@dataclass(frozen=True, eq=False)
class FollowUp:
    """When each row's follow-up ended, and how. What is neither of these is a competing event."""

    time: Floats
    had_event: Bools
    is_censored: Bools
    horizon: float

    @cached_property
    def order(self) -> Ints:
        """The rows by time. At a tie, events come before censoring."""
        # The bits of a float that is not negative rise with it, and leave one to spare.
        return (((self.time + 0.0).view(np.uint64) << np.uint64(1)) | self.is_censored).argsort()

    @cached_property
    def has_ended(self) -> Bools:
        """By the horizon. Someone censored exactly at it was seen event-free there."""
        return np.where(self.is_censored, self.time < self.horizon, self.time <= self.horizon)

    @property
    def positive(self) -> Bools:
        return self.has_ended & self.had_event

    @property
    def reaches_horizon(self) -> bool:
        """Unless the last to be followed was censored before it, which leaves the risk unknown."""
        last = self.order[-1]
        return not (self.has_ended[last] and self.is_censored[last])

    def censoring(self) -> "Censoring | None":
        """None if everyone's outcome at the horizon is known."""
        is_lost = self.has_ended & self.is_censored
        return Censoring.of(self.order, is_lost) if is_lost.any() else None

    def up_to(self, horizon: float) -> "FollowUp":
        """The same rows, at another horizon."""
        other = replace(self, horizon=horizon)
        vars(other)["order"] = self.order  # which spares a sort
        return other

    def subset(self, rows: Ints) -> "FollowUp":
        """These rows alone."""
        ends = self.had_event[rows], self.is_censored[rows]
        return FollowUp(self.time[rows], *ends, self.horizon)


@dataclass(frozen=True, eq=False)
class Censoring:
    """All that G depends on: the order in which rows leave, known or censored."""

    # Rows that leave one after another in the same way share a run. The odd runs are censored.
    run: Ints

    @classmethod
    def of(cls, order: Ints, is_lost: Bools) -> "Censoring":
        """From the rows by time, and those that were censored before the horizon."""
        run = np.empty_like(order)
        run[order] = np.diff(is_lost[order], prepend=False).cumsum()
        return cls(run)

    @cached_property
    def is_lost(self) -> Bools:
        return np.asarray(self.run & 1, dtype=bool)

    def weights(self, mass: Masses | None) -> Floats:
        """1 / G for each row that is known, and 0 for the others, among rows of these masses.

        If nobody outlasts the last to be censored, they count as event-free, as when a
        Kaplan-Meier curve is carried forward.
        """
        remaining = _from_each_on(np.bincount(self.run, mass))
        by_run = np.zeros(len(remaining))
        by_run[::2] = handed_on(remaining)
        if (last := np.count_nonzero(remaining) - 1) % 2:
            by_run[last] = by_run[last - 1]
        return by_run[self.run]

    def influence(self, mass: Masses | None, weighted: Floats) -> Floats:
        """What each unit of mass adds to a sum of `weighted` values, by moving the weights.

        With R(s) the mass and Q(s) that sum from run s on, the derivative for a row in run r is
        the sum over s <= r of Q(s) / R(s), added for the censored runs and taken off for the next.
        """
        remaining = _from_each_on(np.bincount(self.run, mass))
        means = _from_each_on(np.bincount(self.run, weighted))
        np.divide(means, remaining, out=means, where=remaining > 0)
        last = np.count_nonzero(remaining) - 1
        means[0] = 0
        means[::2] *= -1
        means[last + 1 - last % 2 :] = 0
        return means.cumsum()[self.run]

    def subset(self, rows: Ints) -> "Censoring | None":
        """Of these rows alone; None if none of them is censored."""
        is_lost = self.is_lost[rows]
        return Censoring.of(self.run[rows].argsort(), is_lost) if is_lost.any() else None


def handed_on(remaining: Masses) -> Floats:
    """1 / G in each known run, from the mass that remains as each run begins, on the last axis."""
    after = remaining[..., 2::2]
    before = remaining[..., 1::2][..., : after.shape[-1]]
    growth = np.ones((*after.shape[:-1], after.shape[-1] + 1))
    np.divide(before, after, out=growth[..., 1:], where=after > 0)
    return growth.cumprod(axis=-1, out=growth)


def _from_each_on(by_run: Masses) -> Floats:
    return np.asarray(running_total(by_run[::-1])[:0:-1], dtype=np.float64)
