"""The variances behind a plan, against integrals, and its power, against its definition."""

import math

import numpy as np
import pytest
from scipy import stats

from rocwise_analyses.stats.hypothesis import study_size
from rocwise_analyses.stats.hypothesis.study_size import Pair
from tests import witness
from tests.stats.test_contrast import score_limit
from tests.stats.test_inference import hanley_mcneil

SIZES = 30, 70
DF = witness.welch_df([1 / 30, 1 / 70], SIZES)


def covariance(first, second, correlation):
    def both_won(r):
        normal = stats.multivariate_normal(cov=[[1, r], [r, 1]], allow_singular=True)
        return normal.cdf(stats.norm.ppf([first, second])) - first * second

    return (both_won(correlation) + 98 * both_won(correlation / 2)) / 2100


def subtype_variance(auc):
    """Bamber's, from the chances that two pairs which share a case are both won."""
    raised = 2 * auc - 1
    one_positive, one_negative = raised + (1 - raised) / 3, raised + (1 - raised) ** 2 / 3
    return (auc * (1 - auc) + 69 * (one_positive - auc**2) + 29 * (one_negative - auc**2)) / 2100


def test_variances_are_exact_under_both_models():
    assert study_size.covariance((0.8, 0.7), 0.6, SIZES) == pytest.approx(
        covariance(0.8, 0.7, 0.6), rel=1e-3
    )
    assert study_size.covariance((0.95, 0.55), 0.9, SIZES) == pytest.approx(
        covariance(0.95, 0.55, 0.9), rel=1e-3
    )
    assert study_size.variance(0.5, SIZES) == pytest.approx(101 / (12 * 2100))
    assert sum(study_size.subtype_parts(0.7, SIZES)) == pytest.approx(subtype_variance(0.7))


def beta_tail(critical, mean, variance):
    weight = mean * (1 - mean) / variance - 1
    return stats.beta.sf(critical, mean * weight, (1 - mean) * weight)


def test_power_against_chance_is_a_beta_tail_past_the_critical_area():
    critical = 0.5 + stats.t.ppf(0.975, DF) * math.sqrt(101 / (12 * 2100))
    expected = beta_tail(critical, 0.68, study_size.variance(0.68, SIZES))
    assert study_size.power_against_chance(0.68, SIZES, 0.025) == pytest.approx(expected)


@pytest.mark.parametrize("tail", [0.025, 1e-4])
def test_a_subtype_marker_must_clear_the_area_at_which_its_own_interval_leaves_chance(tail):
    def clearance(area):
        parts, misranked = study_size.subtype_parts(area, SIZES), 30 * (1 - area)
        scale = (misranked * sum(parts) / hanley_mcneil(area, *SIZES) + 0.5) / (misranked + 0.5)
        t = stats.t.isf(tail, witness.welch_df(parts, SIZES))
        return area - 0.5 - t * math.sqrt(scale * hanley_mcneil(0.5, *SIZES))

    expected = beta_tail(witness.root(clearance, 0.5, 0.9), 0.68, subtype_variance(0.68))
    assert study_size.power_against_chance(0.68, SIZES, tail, True) == pytest.approx(
        expected, abs=1e-4
    )


@pytest.mark.parametrize("aucs", [(0.85, 0.75), (0.75, 0.85)])
@pytest.mark.parametrize("subtype", [False, True])
def test_the_power_of_a_comparison_is_that_of_the_test_which_will_run(aucs, subtype):
    own = np.array([study_size.variance(each, SIZES) for each in aucs])
    correlation = study_size.covariance(aucs, 0.5, SIZES) / math.sqrt(own.prod())
    own = np.array([*map(subtype_variance, aucs)]) if subtype else own
    variance = own.sum() - 2 * correlation * math.sqrt(own.prod())
    error, t, gap = math.sqrt(variance), stats.t.ppf(0.975, DF), aucs[0] - aucs[1]
    powers = [
        (Pair(aucs, 0.5), 0.1 / error - t),
        (Pair(aucs, 0.5, 0.2, conventional=True), (gap + 0.2) / error - t),
        (Pair(aucs, 0.5, 0.2), (gap + 0.2 - score_limit(variance, 0, DF, SIZES)) / error),
    ]
    for pair, clearance in powers:
        assert pair._replace(subtype=subtype).power(SIZES, 0.025) == pytest.approx(
            stats.norm.cdf(clearance)
        )


def test_a_planned_interval_under_a_margin_has_no_skew():
    pair = Pair((0.85, 0.75), 0.5, margin=0.2)
    reach = score_limit(pair.standard_error(SIZES) ** 2, 0, DF, SIZES)
    assert pair.interval(SIZES, 0.95).figures == pytest.approx((0.1, 0.1 - reach, 0.1 + reach))


def test_the_planned_interval_is_the_default_one_of_a_typical_sample():
    variance, misranked = study_size.variance(0.8, SIZES), 30 * 0.2
    scale = (misranked * variance / hanley_mcneil(0.8, *SIZES) + 0.5) / (misranked + 0.5)
    low = study_size.auc_interval(0.8, SIZES, 0.95).low
    assert 0.8 - low == pytest.approx(
        stats.t.ppf(0.975, DF) * math.sqrt(scale * hanley_mcneil(low, *SIZES))
    )
