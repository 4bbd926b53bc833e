"""A fitted model on the scale of its terms, with intervals."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import special

from rocwise_analyses.stats import intervals
from rocwise_analyses.stats.arrays import Floats
from rocwise_analyses.stats.design.sampling import sandwich
from rocwise_analyses.stats.intervals import Interval
from rocwise_analyses.stats.methods import Method, Methods
from rocwise_analyses.stats.models import newton
from rocwise_analyses.stats.models.cox import Cox
from rocwise_analyses.stats.panels.learning import NO_PENALTY, Regression

# Past so many rows times terms cubed, Firth's intervals are Wald's, which are then as good for all
# but the terms that separate.
MOST_PROFILED = 30_000_000
# A limit's signed root is then right to about so much.
PROFILE_TOLERANCE, MOST_PROFILE_STEPS = 1e-6, 40
# Of Wald's half-width. Only where the likelihood jumps between summits does this end a search.
NARROWEST_BRACKET = 1e-5


class Coefficient(NamedTuple):
    interval: Interval
    p_value: float


def constant(panel: Regression) -> float:
    """The log-odds, or the log of the cumulative hazard at the horizon, where every term is 0."""
    study, coefficients = panel.study, panel.learnt.coefficients
    at_centre = coefficients[0, 0]
    if isinstance(panel.model, Cox):
        (at_centre,) = panel.model.log_cumulative_hazard(coefficients)
    return float(at_centre - coefficients[0, panel.intercepts :] @ (study.centres / study.spreads))


def of(panel: Regression, confidence: float) -> list[Coefficient]:
    """Wald's intervals, robust under a design. Firth's are by profile likelihood."""
    if panel.estimator == "ridge":
        return _of_shrunk(panel, confidence)
    design, coefficients = panel.study.sample.design, panel.learnt.coefficients
    (covariance,) = newton.inverse(panel.model.derivatives(coefficients)[1])
    variances, df, methods = covariance.diagonal(), math.inf, _methods(panel)
    if Method.COEFFICIENT_SANDWICH in methods:
        totals = panel.study.deviations(covariance @ panel.model.scores(coefficients))
        robust = sandwich((totals**2).sum(axis=1), panel.study.sample.n_units)
        # Weights, unlike clusters, leave the model's own variance without a meaning.
        variances = np.maximum(variances, robust) if design.weight is None else robust
        df = panel.study.sample.smallest_class - 1

    own = slice(panel.intercepts, None)
    estimates, errors = coefficients[0, own], np.sqrt(variances[own])
    half = intervals.critical_value(confidence, df) * errors
    low, high = estimates - half, estimates + half
    p_values = 2 * special.stdtr(df, -np.abs(estimates / errors))
    if Method.COEFFICIENT_PROFILE in methods:
        low, high, p_values = _by_profile(panel, half, confidence)
    scaled = np.array([estimates, low, high]) / panel.study.spreads
    return [
        Coefficient(Interval(*each).by(*methods), p_value)
        for each, p_value in zip(scaled.T.tolist(), p_values.tolist(), strict=True)
    ]


def _of_shrunk(panel: Regression, confidence: float) -> list[Coefficient]:
    """An interval about a shrunk coefficient would miss a large effect, so each has Firth's."""
    shrunk = panel.learnt.coefficients[0, panel.intercepts :] / panel.study.spreads
    return [
        Coefficient(Interval(own, min(own, each.low), max(own, each.high), each.methods), p_value)
        for own, (each, p_value) in zip(
            shrunk.tolist(), of(replace(panel, may_shrink=False), confidence), strict=True
        )
    ]


def _methods(panel: Regression) -> Methods:
    if not panel.study.sample.design.uncensored.is_simple:
        return (Method.COEFFICIENT_SANDWICH,)
    is_small = len(panel.study.cases) * len(panel.terms) ** 3 <= MOST_PROFILED
    if panel.estimator == "firth" and is_small:
        return (Method.COEFFICIENT_PROFILE,)
    return (Method.COEFFICIENT_WALD,)


def _by_profile(
    panel: Regression, half: Floats, confidence: float
) -> tuple[Floats, Floats, Floats]:
    """Where twice the fall in the penalised likelihood is z^2 (Heinze and Schemper 2002)."""
    is_fixed = np.eye(len(panel.terms), dtype=bool)[panel.intercepts :]
    model = panel.study.model(panel.terms, np.tile(panel.study.cases, (len(is_fixed), 1)))

    def fitted(start: Floats, is_fixed: np.ndarray) -> tuple[Floats, Floats]:
        found = newton.maximise(
            model, start, newton.EXACT, NO_PENALTY, True, is_fixed, panel.study.sample.progress
        )
        information = model.derivatives(found.coefficients)[1]
        penalised = 2 * model.log_likelihood(found.coefficients) + np.linalg.slogdet(information)[1]
        return found.coefficients, penalised

    best, summit = fitted(panel.learnt.coefficients.repeat(len(is_fixed), axis=0), is_fixed & False)
    estimates, critical = best[is_fixed], intervals.critical_value(confidence)

    def root(values: Floats, start: Floats) -> tuple[Floats, Floats]:
        found, penalised = fitted(np.where(is_fixed, values[:, None], start), is_fixed)
        return found, np.sqrt((summit - penalised).clip(min=1e-300))

    null, null_root = root(0 * estimates, best * 0)

    def limit(side: int) -> tuple[Floats, Floats]:
        """By secants, kept within a bracket. Also gives the least root found at or past zero.

        The penalty can give the likelihood several summits, so each fit starts from one inside.
        """
        holds_zero = (side * estimates < 0) & (null_root < critical)
        start = np.where(holds_zero[:, None], null, best)
        inside, outside = np.abs(estimates) * holds_zero, np.full_like(half, np.inf)
        last, last_root, distance = inside, null_root * holds_zero, inside + half / 2
        least = null_root
        for _ in range(MOST_PROFILE_STEPS):
            fit, found = root(estimates + side * distance, start)
            is_inside = found < critical
            is_past_zero = estimates * (estimates + side * distance) <= 0
            least = np.where(is_past_zero, np.minimum(least, found), least)
            start = np.where(is_inside[:, None], fit, start)
            inside, outside = np.where(is_inside, [distance, outside], [inside, distance])
            is_off = np.abs(found - critical) > PROFILE_TOLERANCE
            is_off &= outside - inside > NARROWEST_BRACKET * half
            if not is_off.any():
                break
            with np.errstate(divide="ignore", invalid="ignore"):
                secant = distance + (critical - found) * (distance - last) / (found - last_root)
            is_sound = (inside < secant) & (secant < np.minimum(outside, 3 * inside + half))
            halved = np.minimum((inside + outside) / 2, 2 * inside + half)
            last, last_root = distance, found
            distance = np.where(is_off, np.where(is_sound, secant, halved), distance)
        return estimates + side * distance, np.minimum(least, root(0 * estimates, start)[1])

    (low, below), (high, above) = limit(-1), limit(1)
    return low, high, 2 * special.ndtr(-np.minimum(below, above))
