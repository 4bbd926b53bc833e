"""Random-effects meta-analysis of centres: their mean, and what to expect in a new one."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from rocwise_analyses.stats import intervals
from rocwise_analyses.stats.arrays import Floats
from rocwise_analyses.stats.intervals import Interval
from rocwise_analyses.stats.methods import Method, Methods
from rocwise_analyses.stats.roc import inference
from rocwise_analyses.stats.roc.measurement import Measured

FEWEST_CENTRES = 3
# The variance between centres is sought in so many rounds, each on a grid within the last.
ROUNDS, GRID = 7, 41


class Pooled(NamedTuple):
    mean: Interval
    prediction: Interval


def of(values: Floats, variances: Floats, confidence: float, conventional: bool) -> Pooled | None:
    """By REML, with the interval of Hartung and Knapp (2001) and that of Higgins et al. (2009).

    Unless they are to be `conventional`, the first is no narrower than if the weights were known.
    The second then also holds, by our own rule, the normal range at a variance between centres
    that is higher by twice sqrt(2 / sum v^-2), its standard error if they were alike. An estimate
    of 0 does not show that they are.
    """
    is_usable = np.isfinite(values) & np.isfinite(variances) & (variances > 0)
    values, variances = values[is_usable], variances[is_usable]
    if (centres := len(values)) < FEWEST_CENTRES:
        return None
    between = _between_centres(values, variances)
    weights = 1 / (variances + between)
    mean = float(np.average(values, weights=weights))
    scatter = weights @ (values - mean) ** 2 / (centres - 1)
    variance = (scatter if conventional else max(scatter, 1)) / weights.sum()
    half = intervals.critical_value(confidence, centres - 1) * math.sqrt(variance)
    reach = intervals.critical_value(confidence, centres - 2) * math.sqrt(between + variance)
    methods: Methods = (Method.POOLED,)
    if not conventional:
        plausible = between + 2 * math.sqrt(2 / np.sum(variances**-2))
        reach = max(reach, intervals.critical_value(confidence) * math.sqrt(plausible + variance))
        methods += (Method.POOLED_WIDENED,)
    return Pooled(
        Interval(mean, mean - half, mean + half).by(Method.POOLED),
        Interval(mean, mean - reach, mean + reach).by(*methods),
    )


def of_aucs(groups: Sequence[Measured], confidence: float, conventional: bool) -> Pooled | None:
    """On the logit scale (Snell et al. 2018). An AUC of 0 or 1 is moved in by half a case."""
    rows = []
    for each in (each for each in groups if each.covariance):
        auc, units = each.values[0], min(each.sample.units)
        if auc in {0, 1}:
            auc = (auc * units + 0.5) / (units + 1)
        rows.append([special.logit(auc), inference.working_variance(each) / (auc * (1 - auc)) ** 2])
    values, variances = np.reshape(rows, (-1, 2)).T
    found = of(values, variances, confidence, conventional)
    return found and Pooled(*(each.map(special.expit) for each in found))


def of_intervals(
    groups: Sequence[Interval], confidence: float, conventional: bool
) -> Pooled | None:
    """Of figures whose intervals are symmetric."""
    values, low, high = np.reshape([each.figures for each in groups], (-1, 3)).T
    errors = (high - low) / 2 / intervals.critical_value(confidence)
    return of(values, errors**2, confidence, conventional)


def of_ratios(groups: Sequence[Interval], confidence: float, conventional: bool) -> Pooled | None:
    """On the log scale (Debray et al. 2017). A ratio of 0 is left out."""
    logs = [each.map(math.log) for each in groups if each.low > 0]
    found = of_intervals(logs, confidence, conventional)
    return found and Pooled(*(each.map(lambda end: math.exp(min(end, 700))) for each in found))


def _between_centres(values: Floats, variances: Floats) -> float:
    """The likelihood finds the highest summit. It is flat there, so its slope finds the top."""
    spreads = np.linspace(0, 2 * float(np.ptp(values)), GRID)
    best = int(_likelihood(spreads**2, values, variances)[0].argmax())
    low, high = spreads[max(best - 1, 0)], spreads[min(best + 1, GRID - 1)]
    for _ in range(ROUNDS):
        spreads = np.linspace(low, high, GRID)
        is_rising = _likelihood(spreads[:-1] ** 2, values, variances)[1] > 0
        last = int(np.flatnonzero(is_rising).max(initial=0))
        low, high = spreads[last : last + 2]
    return float(low**2)


def _likelihood(between: Floats, values: Floats, variances: Floats) -> tuple[Floats, Floats]:
    """Twice REML's, sum log w - log sum w - sum w (y - m)^2 at w = 1 / (v + t), and its slope."""
    weights = 1 / (variances + between[:, None])
    total = weights.sum(axis=1)
    squares = weights * (values - (weights @ values / total)[:, None]) ** 2
    height = np.log(weights).sum(axis=1) - np.log(total) - squares.sum(axis=1)
    return height, (weights * (squares + weights / total[:, None] - 1)).sum(axis=1)
