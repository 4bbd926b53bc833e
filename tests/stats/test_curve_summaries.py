"""Figures that are read straight off a curve, against SciPy or a count of rows."""

import math

import numpy as np
import pytest
from scipy import stats

from rocwise_analyses.stats.curve import curve_of
from rocwise_analyses.stats.cutoff import criteria, optima, rates
from rocwise_analyses.stats.hypothesis import mann_whitney
from rocwise_analyses.stats.roc import binormal, outline, ties
from rocwise_analyses.stats.roc.areas import Measure
from tests import witness

SCORE, POSITIVE = witness.scores(2, 30, 50, decimals=1)
CURVE = curve_of(SCORE, POSITIVE)
_, TP, FP = np.array(witness.rules(SCORE, POSITIVE)).T


@pytest.mark.parametrize(("decimals", "shift"), [(0, 1), (9, -1), (-1, 9)])
def test_the_mann_whitney_test_is_scipys(decimals, shift):
    score, positive = witness.scores(0, 7, 12, decimals, shift)
    expected = stats.mannwhitneyu(score[positive], score[~positive], method="asymptotic")
    found = mann_whitney.p_value(curve_of(score, positive), expected.statistic / 84)
    assert found == pytest.approx(expected.pvalue)
    assert mann_whitney.p_value(curve_of(score, positive), 0.5) == 1


def test_the_mann_whitney_test_needs_only_two_values():
    positive, expected = np.arange(3) == 2, stats.mannwhitneyu([2], [0, 1], method="asymptotic")
    assert mann_whitney.p_value(curve_of(np.arange(3.0), positive), 1) == pytest.approx(
        expected.pvalue
    )
    assert math.isnan(mann_whitney.p_value(curve_of(np.ones(3), positive), 0.5))


def test_the_binormal_curve_regresses_false_positives_on_sensitivity_on_probit_axes():
    probits = stats.norm.ppf([TP / 30, FP / 50])
    line = stats.linregress(*probits[:, np.isfinite(probits).all(axis=0)])
    fit, hits = binormal.fit(CURVE), np.array([-1, 0.5])
    alarms = stats.norm.cdf(line.intercept + line.slope * hits)
    assert fit.sensitivity(alarms) == pytest.approx(stats.norm.cdf(hits))
    assert fit.auc == pytest.approx(fit.sensitivity(np.arange(0.5, 1e4) / 1e4).mean(), abs=1e-5)


@pytest.mark.parametrize("prevalence", [None, 0.1])
def test_predictive_values_follow_bayes_rule(prevalence):
    share, sensitivity, specificity = prevalence or 3 / 8, TP[1:-1] / 30, 1 - FP[1:-1] / 50
    flagged = share * sensitivity + (1 - share) * (1 - specificity)
    expected = {
        "sensitivity": sensitivity,
        "specificity": specificity,
        "ppv": share * sensitivity / flagged,
        "npv": (1 - share) * specificity / (1 - flagged),
    }
    columns = rates.columns(CURVE, slice(1, -1), prevalence)
    implied = rates.implied([sensitivity, specificity], share)
    for name, values in expected.items():
        assert columns[name] == pytest.approx(values)
        assert implied[name] == pytest.approx(values)
    assert implied["youden_j"] == pytest.approx(sensitivity + specificity - 1)
    assert rates.implied([1.2, -0.1], share)["youden_j"] == 0


def test_the_highest_predictive_values_are_those_of_the_best_cutoffs():
    """From the top: a negative, three positives, two negatives and a positive."""
    curve = curve_of(-np.arange(7.0), np.array([0, 1, 1, 1, 0, 0, 1], dtype=bool))
    hit, alarm, miss, cleared = 0.2 * 3 / 4, 0.8 / 3, 0.2 / 4, 0.8 * 2 / 3
    assert optima.highest_predictive_values(curve, 0.2) == pytest.approx(
        (hit / (hit + alarm), cleared / (cleared + miss))
    )


@pytest.mark.parametrize(
    ("criterion", "objective"),
    [
        (criteria.YOUDEN, lambda tp, fp: tp / 300 - fp / 500),
        (criteria.CLOSEST_TOPLEFT, lambda tp, fp: -np.hypot(1 - tp / 300, fp / 500)),
        (criteria.EQUAL_RATES, lambda tp, fp: -abs(tp / 300 - (1 - fp / 500))),
        (criteria.cost(3, None), lambda tp, fp: 1 - (3 * (300 - tp) + fp) / (3 * 300 + 500)),
        (criteria.f1(None), lambda tp, fp: 2 * tp / (2 * tp + fp + 300 - tp)),
    ],
)
def test_near_optima_lose_5_points_of_youdens_index_or_a_tenth_of_the_gain(criterion, objective):
    score, positive = witness.scores(0, 300, 500, decimals=9)
    curve, values = (
        curve_of(score, positive),
        objective(*np.array(witness.rules(score, positive)).T[1:]),
    )
    assert optima.objective(curve, criterion, np.arange(801)) == pytest.approx(values)
    gain = values.max() - max(values[0], values[-1])
    floor = values.max() - (0.05 if criterion is criteria.YOUDEN else gain / 10)
    found = optima.near_points(curve, criterion, values.argmax())
    assert found.tolist() == np.flatnonzero(values >= floor - 1e-12).tolist()


def test_one_more_case_of_the_favoured_class_outweighs_all_of_the_other():
    positive = np.array([True, False, False, False, True])
    curve = curve_of(np.arange(5.0), positive)
    assert optima.best_points(curve, criteria.min_ppv(0.3, None)).tolist() == [5]
    curve = curve_of(np.arange(5.0), ~positive)
    assert optima.best_points(curve, criteria.min_npv(0.3, None)).tolist() == [0]


def test_a_region_holds_the_cases_between_its_two_bounds():
    """The classes alternate, so a fifth of one lies among a fifth of the other."""
    curve = curve_of(np.arange(150.0), np.arange(150) % 3 == 1)
    for focus in ("specificity", "sensitivity"):
        assert Measure(focus, 0.5, 0.7).cases_within(curve) == (10, 20)


@pytest.mark.parametrize(("repeats", "is_tied"), [(4, False), (5, True)])
def test_ties_count_from_a_twentieth_of_the_smaller_class(repeats, is_tied):
    curve = curve_of(np.arange(400.0).clip(min=repeats), np.arange(400) % 4 == 0)
    assert bool(ties.of_curve(curve)) == is_tied


def test_a_threshold_is_drawn_within_the_finite_scores():
    curve = curve_of(np.array([-math.inf, 1, 2, 5, math.inf]), np.arange(5) > 2)
    assert [outline.within_scores(curve, each) for each in (-math.inf, 3, 9)] == [1, 3, 5]
