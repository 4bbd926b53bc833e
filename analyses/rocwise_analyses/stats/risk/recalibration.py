"""Logistic regression of an outcome on the log-odds of its predicted risk."""

import math
from typing import NamedTuple

import numpy as np

from rocwise_analyses.stats.arrays import Floats
from rocwise_analyses.stats.models import newton
from rocwise_analyses.stats.models.logistic import Fitted, Logistic
from rocwise_analyses.stats.models.terms import BLOCK, Terms
from rocwise_analyses.stats.threads import Progress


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


def line(cells: Cells, progress: Progress) -> Floats | None:
    """The intercept and slope that fit best; with the slope at 1 if that has no finite best."""
    fit = _maximum(cells, True, progress) or _maximum(cells, False, progress)
    return fit[0] if fit else None


def _last_coefficient(cells: Cells, has_slope: bool, progress: Progress) -> Coefficient | None:
    # Centred, so that predictions which hardly differ still give a well-conditioned system.
    centre = float(np.average(cells.log_odds, weights=cells.events + cells.others))
    cells = cells._replace(log_odds=cells.log_odds - centre)
    if (fit := _maximum(cells, has_slope, progress)) is None:
        return None
    (shift, steepness), covariance = fit
    fitted = Fitted.of(shift + steepness * cells.log_odds)
    last = int(has_slope)
    lever = covariance[last, 0] + covariance[last, 1] * cells.log_odds
    # Digits beyond these are the solver's, and would make a true 0 read as 3e-13.
    estimate = round(float(steepness if has_slope else shift - centre), 10)
    return Coefficient(
        estimate, float(covariance[last, last]), lever * fitted.spared, -lever * fitted.risk
    )


def _maximum(cells: Cells, has_slope: bool, progress: Progress) -> tuple[Floats, Floats] | None:
    """The intercept and slope, and their covariance."""
    events, others = cells.events.sum(), cells.others.sum()
    if not (events and others) or (has_slope and not cells.overlap):
        return None
    start = np.array([math.log(events / others), 0.0 if has_slope else 1.0])
    # A coarse fit only chooses the start, from which the full one needs two or three steps.
    if len(cells.events) > BLOCK and (rough := _maximum(cells.merged(64), has_slope, progress)):
        start = rough[0]
    model = Logistic(Terms.of_line(cells.log_odds), *cells[1:])
    is_free = np.array([True, has_slope])
    fit = newton.maximise(model, start[None], is_fixed=~is_free[None], progress=progress)
    # At the very end, so that the covariance is as exact as the estimate.
    covariance, free = np.zeros((2, 2)), np.ix_(is_free, is_free)
    information = model.derivatives(fit.coefficients)[1][0][free]
    least = max(1e-14 * information.diagonal().prod(), 1e-40 ** len(information))
    if not fit.has_converged[0] or np.linalg.det(information) <= least:
        return None
    covariance[free] = np.linalg.inv(information)
    return fit.coefficients[0], covariance
