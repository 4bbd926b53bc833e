"""Logistic regression of an outcome on the log-odds of its predicted risk, by Newton's method."""

import math
from typing import NamedTuple

import numpy as np

from rocwise_analyses.stats.arrays import Floats
from rocwise_analyses.stats.threads import Progress

# Newton's method needs under ten. The rest leave room for halving its steps.
MOST_TRIALS = 100
# A step of 1e-4 standard errors, whose square this is, leaves an error of about 1e-8 of one.
SETTLED = 1e-8
# In log-odds.
SAFE_STEP = 10
# Sums are taken over blocks that fit in the processor's cache.
BLOCK = 2**14


class Cells(NamedTuple):
    """Sorted log-odds, with the cases that had the outcome and those that did not."""

    log_odds: Floats
    events: Floats
    others: Floats

    @property
    def overlap(self) -> bool:
        """Whether each class has a case strictly above one of the other, as a slope needs."""
        events, others = (self.log_odds[side > 0] for side in (self.events, self.others))
        return bool(len(events) and len(others)) and (
            events.max() > others.min() and others.max() > events.min()
        )

    def merged(self, size: int) -> "Cells":
        """So many neighbours at a time, at their mean log-odds."""
        starts = np.arange(0, len(self.events), size)
        moment = self.log_odds * (self.events + self.others)
        moment, events, others = (np.add.reduceat(each, starts) for each in (moment, *self[1:]))
        return Cells(moment / (events + others), events, others)


class Coefficient(NamedTuple):
    estimate: float
    # By the model's own information.
    variance: float
    # How far one case in each cell pulls the estimate, if it has the outcome and if it has not.
    if_event: Floats
    if_not: Floats


def intercept(cells: Cells, progress: Progress) -> Coefficient | None:
    """With the slope fixed at 1. None if there is no finite maximum, or it was not reached."""
    return _last_coefficient(cells, False, progress)


def slope(cells: Cells, progress: Progress) -> Coefficient | None:
    """With a free intercept. None if there is no finite maximum, or it was not reached."""
    return _last_coefficient(cells, True, progress)


def recalibration(cells: Cells, progress: Progress) -> Floats | None:
    """The intercept and slope that fit best; with the slope at 1 if that has no finite best."""
    fit = _maximum(cells, True, progress) or _maximum(cells, False, progress)
    return fit[0] if fit else None


def _last_coefficient(cells: Cells, has_slope: bool, progress: Progress) -> Coefficient | None:
    # Centred, so that predictions which hardly differ still give a well-conditioned system.
    centre = float(np.average(cells.log_odds, weights=cells.events + cells.others))
    cells = cells._replace(log_odds=cells.log_odds - centre)
    if (fit := _maximum(cells, has_slope, progress)) is None:
        return None
    line, covariance = fit
    fitted = _Fitted.of(line[0] + line[1] * cells.log_odds)
    last = int(has_slope)
    lever = covariance[last, 0] + covariance[last, 1] * cells.log_odds
    # Digits beyond these are the solver's, and would make a true 0 read as 3e-13.
    estimate = round(float(line[1] if has_slope else line[0] - centre), 10)
    return Coefficient(
        estimate, float(covariance[last, last]), lever * fitted.spared, -lever * fitted.risk
    )


def _maximum(cells: Cells, has_slope: bool, progress: Progress) -> tuple[Floats, Floats] | None:
    """The intercept and slope, and their covariance."""
    events, others = cells.events.sum(), cells.others.sum()
    if not (events and others) or (has_slope and not cells.overlap):
        return None
    line = np.array([math.log(events / others), 0.0 if has_slope else 1.0])
    # A coarse fit only chooses the start, from which the full one needs two or three steps.
    if len(cells.events) > BLOCK and (rough := _maximum(cells.merged(64), has_slope, progress)):
        line = rough[0]
    extent = np.array([1, np.abs(cells.log_odds[[0, -1]]).max()])
    best, step = -math.inf, np.zeros(2)
    for trial in range(MOST_TRIALS):
        progress(trial / MOST_TRIALS)
        likelihood, gradient, information = _derivatives(cells, line + step)
        covariance = _inverse(information, has_slope)
        if covariance is None or likelihood < best * (1 + 1e-12):
            if best == -math.inf:
                return None
            step /= 2
            continue
        line, best, step = line + step, likelihood, covariance @ gradient
        if step @ gradient < SETTLED:
            # At the very end, so that the covariance is as exact as the estimate.
            covariance = _inverse(_derivatives(cells, line + step)[2], has_slope)
            return None if covariance is None else (line + step, covariance)
        # Where the likelihood is nearly flat, Newton's step would leap far beyond the data.
        step *= min(1, (SAFE_STEP + np.abs(line) @ extent) / (np.abs(step) @ extent))
    return None


class _Fitted(NamedTuple):
    """A risk and its complement, each exact where the other rounds to 1."""

    risk: Floats
    spared: Floats

    @classmethod
    def of(cls, log_odds: Floats) -> "_Fitted":
        odds = np.exp(log_odds.clip(-700, 700))
        spared = 1 / (1 + odds)
        return cls(odds * spared, spared)


def _derivatives(cells: Cells, line: Floats) -> tuple[float, Floats, Floats]:
    """The log-likelihood, its gradient and the information."""
    sums = np.zeros(6)
    for start in range(0, len(cells.events), BLOCK):
        x, events, others = (column[start : start + BLOCK] for column in cells)
        log_odds, cases = line[0] + line[1] * x, events + others
        risk, spared = _Fitted.of(log_odds)
        # In two parts, so that it holds for log-odds whose risk would underflow.
        likelihood = cases * np.log1p(-np.minimum(risk, spared))
        likelihood += np.minimum(events * log_odds, -others * log_odds)
        residual = events * spared - others * risk
        weight = cases * risk * spared
        moment = weight * x
        terms = likelihood, residual, residual * x, weight, moment, moment * x
        sums += [term.sum() for term in terms]
    return sums[0], sums[1:3], sums[[[3, 4], [4, 5]]]


def _inverse(information: Floats, has_slope: bool) -> Floats | None:
    """None where the likelihood is too flat to steer by. A fixed slope has no variance."""
    (first, shared), (_, second) = information
    if not has_slope:
        return np.diag([1 / first, 0]) if first > 1e-40 else None
    if (determinant := first * second - shared**2) <= max(1e-14 * first * second, 1e-80):
        return None
    return np.asarray(np.array([[second, -shared], [-shared, first]]) / determinant)
