"""Whether an area, or a difference of two, is the same in independent groups."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from rocwise_analyses.stats import intervals
from rocwise_analyses.stats.hypothesis.comparison import Joint, PointEstimate
from rocwise_analyses.stats.methods import Method, Methods


class GroupEstimate(NamedTuple):
    # With the variance that a test of two groups takes.
    estimate: PointEstimate
    # Right on average however small the group, and so sometimes 0.
    unbiased_variance: float
    # Its independent positives and negatives.
    units: tuple[int, int]


def across(groups: Sequence[GroupEstimate], conventional: bool = False) -> Joint | None:
    """Welch's test of two groups. Of more, our own ANOVA-type test, or else Cochran's Q."""
    groups = [each for each in groups if not math.isnan(each.estimate.variance)]
    if len(groups) < 2:
        return None
    sources: Methods = tuple({method: 0 for each in groups for method in each.estimate.methods})
    if len(groups) == 2:
        found = _welch(*(each.estimate for each in groups))
    else:
        found = (
            _cochran([each.estimate for each in groups]) if conventional else _anova_type(groups)
        )
    return found and found._replace(methods=(*sources, *found.methods))


def _welch(one: PointEstimate, other: PointEstimate) -> Joint | None:
    """The square of Welch's t, which for areas is pROC's unpaired test."""
    if not (variance := one.variance + other.variance):
        return None
    df = intervals.welch_df([one.variance, other.variance], [one.df, other.df])
    square = (one.value - other.value) ** 2 / variance
    return Joint(square, 1, intervals.two_sided_p(math.sqrt(square), df), (Method.GROUPS_WELCH,))


def _cochran(estimates: Sequence[PointEstimate]) -> Joint | None:
    """Cochran (1954): Q = sum of (a - mean)^2 / v, about the mean weighted by 1 / v."""
    usable = [(each.value, each.variance) for each in estimates if each.variance]
    if (df := len(usable) - 1) < 1:
        return None
    values, variances = np.array(usable).T
    statistic = float(np.sum((values - np.average(values, weights=1 / variances)) ** 2 / variances))
    return Joint(statistic, df, float(special.chdtrc(df, statistic)), (Method.GROUPS_COCHRAN,))


def _anova_type(groups: Sequence[GroupEstimate]) -> Joint | None:
    """Our own form of the ANOVA-type statistic of Brunner, Dette and Munk (1997).

    A group's variance moves with its own estimate, so weighting by it, as Cochran's Q does, finds
    differences among equal groups. Here the weights w = mn / (m + n) rest on the sizes alone:
    F = sum w (a - mean)^2 / sum w (1 - w / W) v, whose denominator is the numerator's expectation
    whatever the shapes. Its degrees of freedom are Box's, for variances in proportion to 1 / w.
    """
    values = np.array([each.estimate.value for each in groups])
    positives, negatives = np.array([each.units for each in groups], dtype=np.float64).T
    weights = positives * negatives / (positives + negatives)
    leverage = 1 - weights / weights.sum()
    parts = weights * leverage * [each.unbiased_variance for each in groups]
    if not parts.any():  # every group is perfectly separated, or tied throughout
        parts = weights * leverage * [each.estimate.variance for each in groups]
    if not parts.any():
        return None
    df, own_df = len(groups) - 1, np.minimum(positives, negatives) - 1
    statistic = (
        df * float(weights @ (values - np.average(values, weights=weights)) ** 2) / parts.sum()
    )
    # The lesser of what the sizes and the variances themselves give, since one group may hold most.
    error_df = min(intervals.welch_df(each.tolist(), own_df.tolist()) for each in (leverage, parts))
    p_value = float(special.fdtrc(df, error_df, statistic / df))
    return Joint(float(statistic), df, p_value, (Method.GROUPS_ANOVA_TYPE,))
