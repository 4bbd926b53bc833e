"""The likelihood-ratio test of what the markers add to the baseline, or else to nothing."""

import math
from dataclasses import replace

import numpy as np
from scipy import special

from rocwise_analyses.stats.arrays import Floats, sum_of_squares
from rocwise_analyses.stats.hypothesis.comparison import Joint
from rocwise_analyses.stats.methods import Method, Methods
from rocwise_analyses.stats.models import newton
from rocwise_analyses.stats.models.terms import Terms
from rocwise_analyses.stats.panels.learning import NO_PENALTY, Regression, Study
from rocwise_analyses.stats.resampling.plan import Plan

# With fewer events for each term, the chi-squared law rejects too often.
EVENTS_FOR_CHI_SQUARED = 8
# Fewer could not show p < 0.01. Rows so many that these do not fit make the law hold better.
FEWEST_PERMUTATIONS = 100


def test(panel: Regression, baseline: Regression, plan: Plan, conventional: bool) -> Joint:
    """Twice the rise in the unpenalised log-likelihood. The markers are the panel's first terms."""
    study, markers = panel.study, len(panel.terms) - len(baseline.terms)
    null = np.zeros((1, len(panel.terms)))
    if len(baseline.terms):
        is_marker = _is_marker(panel, markers)
        null[:, ~is_marker] = baseline.unpenalised.coefficients
    floor = float(panel.model.log_likelihood(null)[0])
    statistic = max(0, 2 * (panel.model.log_likelihood(panel.unpenalised.coefficients)[0] - floor))
    p_value = float(special.chdtrc(markers, statistic))
    methods: Methods = (Method.ADDED_CHI_SQUARED,)
    weighting = 1.0
    if not study.sample.design.uncensored.is_simple:
        weighting, clustering = _design_effects(panel, null, markers)
        statistic /= weighting * clustering
        p_value = float(
            special.fdtrc(markers, study.sample.smallest_class - 1, statistic / markers)
        )
        methods += (Method.ADDED_DESIGN,)

    steps = (
        2
        * study.cases.sum()
        * len(panel.terms)
        * (4 - 3 * panel.intercepts + len(panel.terms) / 10)
    )
    is_thin = study.events < EVENTS_FOR_CHI_SQUARED * (len(panel.terms) - panel.intercepts)
    if is_thin and not conventional and steps * FEWEST_PERMUTATIONS <= plan.budget:
        permuted = _permuted(panel, null, markers, plan.within_budget(steps, 0), steps)
        as_large = np.count_nonzero(2 * (permuted - floor) >= statistic * weighting - 1e-3)
        by_permutation = (as_large + 1) / (len(permuted) + 1)
        p_value = max(p_value, by_permutation) if methods[1:] else by_permutation
        methods = (Method.ADDED_PERMUTED, *methods[1:])
    return Joint(float(statistic), markers, p_value, methods)


def _is_marker(panel: Regression, markers: int) -> np.ndarray:
    place = np.arange(len(panel.terms)) - panel.intercepts
    return (place >= 0) & (place < markers)


def _design_effects(panel: Regression, null: Floats, markers: int) -> tuple[float, float]:
    """Rao and Scott's (1984) mean effect on the efficient scores: of weights, and of clusters."""
    design, is_marker = panel.study.sample.design.uncensored, _is_marker(panel, markers)
    information = panel.model.derivatives(null)[1] + NO_PENALTY * np.eye(len(panel.terms))
    covariance = newton.inverse(information)[0][is_marker]
    whitened = np.linalg.solve(np.linalg.cholesky(covariance[:, is_marker]), covariance)
    scores = whitened @ panel.model.scores(null)
    scores -= np.average(scores, axis=1, weights=panel.study.cases * panel.study.weight)[:, None]
    clustered = np.sum(panel.study.deviations(scores) ** 2)
    if not (
        apart := sum(sum_of_squares(design.apart(each * panel.study.weight)) for each in scores)
    ):
        return 1, math.inf
    return 1 if design.weight is None else apart / markers, max(1, clustered / apart)


def _permuted(panel: Regression, null: Floats, markers: int, plan: Plan, steps: float) -> Floats:
    """Log-likelihoods, with what the baseline leaves of the markers shuffled (Potter 2005)."""
    is_marker, sample = _is_marker(panel, markers), panel.study.sample
    rows = np.arange(len(sample.positive)).repeat(sample.frequency)
    each = sample.subset(rows)
    cases = Study(replace(each, design=replace(each.design, count=None)), panel.study.units)
    values = panel.terms.values[:, rows]
    known, residuals = values[~is_marker].T, values[is_marker]
    residuals = residuals - (known @ np.linalg.lstsq(known, residuals.T)[0]).T

    def chunk(rng: np.random.Generator, size: int) -> Floats:
        orders = rng.permuted(np.tile(np.arange(len(rows)), (size, 1)), axis=1)
        shuffled = np.tile(values, (size, 1, 1))
        shuffled[:, is_marker] = residuals[:, orders].swapaxes(0, 1)
        model = cases.model(Terms(shuffled), np.ones(orders.shape))
        fit = newton.maximise(model, null.repeat(size, axis=0), newton.ROUGH, NO_PENALTY)
        return model.log_likelihood(fit.coefficients)

    return plan.run(chunk, steps, 2 * values.size)
