"""Newton's method, for many concave likelihoods at once."""

from typing import NamedTuple, Protocol, Self

import numpy as np

from rocwise_analyses.stats.arrays import Bools, Floats, Ints
from rocwise_analyses.stats.models.terms import Terms
from rocwise_analyses.stats.threads import Progress

# Newton's method needs under ten. The rest leave room for halving its steps, and for Firth's.
MOST_TRIALS = 100
# A fit ends with a step whose square, in standard errors, is under one of these. That leaves an
# error of about the same size.
EXACT, ROUGH = 1e-10, 1e-2
# In log-odds: the longest step from 0, and one that shows a fit to be running off to infinity if
# it gains next to nothing.
SAFE_STEP, RUNAWAY_STEP = 10, 0.3


class Model(Protocol):
    """A likelihood for each resample."""

    @property
    def terms(self) -> Terms: ...

    def only(self, resamples: Ints) -> Self:
        """For some of the resamples."""

    def derivatives(self, coefficients: Floats, firth: bool = False) -> tuple[Floats, Floats]:
        """The gradient and the information I. Firth (1993) adds log det(I) / 2 to log L."""

    def log_likelihood(self, coefficients: Floats) -> Floats:
        """Up to a constant."""

    def scores(self, coefficients: Floats) -> Floats:
        """Of one resample: what a case of each row adds to the gradient, terms by rows."""

    def log_odds(self, coefficients: Floats) -> Floats:
        """Of each row's predicted risk."""


class Fit(NamedTuple):
    coefficients: Floats
    has_converged: Bools
    # False where the classes are separated, so that the likelihood rises without end.
    is_finite: Bools


def maximise(
    model: Model,
    start: Floats,
    settled: float = EXACT,
    penalty: Floats | float = 0,
    firth: bool = False,
    is_fixed: Bools | None = None,
    progress: Progress = lambda _: None,
) -> Fit:
    """The log-likelihood less sum(penalty b^2) / 2, over the coefficients that are not fixed.

    A step is halved if the likelihood falls at its end over half as steeply as it rose at first.
    """
    found = Fit(start.copy(), *np.zeros((2, len(start)), dtype=bool))
    penalty, identity = np.broadcast_to(penalty, start.shape), np.eye(start.shape[1])
    is_free = np.ones(start.shape, dtype=bool) if is_fixed is None else ~is_fixed
    extent = np.broadcast_to(model.terms.extent, start.shape)
    active, at, step, rise = np.arange(len(start)), start, 0 * start, np.zeros(len(start))
    for trial in range(MOST_TRIALS):
        progress(trial / MOST_TRIALS)
        ahead, free = at + step, is_free[active]
        gradient, information = model.derivatives(ahead, firth)
        gradient = (gradient - penalty[active] * ahead) * free
        information = information * (free[:, None] & free[..., None])
        information += (penalty[active] + ~free)[..., None] * identity
        onward = solve(information, gradient[..., None])[..., 0]
        gain, reach = (onward * gradient).sum(1), (np.abs(onward) * extent[active]).sum(1)
        has_overshot = ~((gradient * step).sum(1) >= -rise / 2)

        is_done = ~has_overshot & (gain < settled * np.where(reach < RUNAWAY_STEP, 1, 1e-3))
        is_finite = is_done & (reach < RUNAWAY_STEP)
        found.coefficients[active] = np.where(has_overshot[:, None], at, ahead)
        found.coefficients[active[is_finite]] += onward[is_finite]
        found.has_converged[active], found.is_finite[active] = is_done, is_finite
        if is_done.all():
            break

        # Where the likelihood is nearly flat, Newton's step would leap far beyond the data.
        safe = SAFE_STEP + (np.abs(ahead) * extent[active]).sum(1)
        shortening = safe / np.maximum(reach, safe)
        step = np.where(has_overshot[:, None], step / 2, onward * shortening[:, None])
        rise, at = np.where(has_overshot, rise / 2, gain * shortening), found.coefficients[active]
        if is_done.any():
            left = np.flatnonzero(~is_done)
            model = model.only(left)
            active = active[left]
            at = at[left]
            step = step[left]
            rise = rise[left]
    return found


def solve(information: Floats, right: Floats) -> Floats:
    """I^-1 right, with a diagonal just so much larger that no I is singular."""
    identity = np.eye(information.shape[-1])
    damped = information * (1 + 1e-14 * identity) + 1e-100 * identity
    return np.asarray(np.linalg.solve(damped, right))


def inverse(information: Floats) -> Floats:
    """The covariance that it implies."""
    return solve(information, np.broadcast_to(np.eye(information.shape[-1]), information.shape))
