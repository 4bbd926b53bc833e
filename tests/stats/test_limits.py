"""Intervals and tests at the ends of their scales, and on the least data that they take."""

import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from rocwise_analyses.stats import arrays, intervals, unobserved
from rocwise_analyses.stats.cutoff import paired_rates, rates, thresholds
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.design.sampling import Design
from rocwise_analyses.stats.hypothesis import comparison, study_size, venkatraman
from rocwise_analyses.stats.hypothesis.comparison import PointEstimate
from rocwise_analyses.stats.hypothesis.contrast import Contrast
from rocwise_analyses.stats.hypothesis.study_size import Pair
from rocwise_analyses.stats.resampling.plan import Plan
from rocwise_analyses.stats.risk.benefit import Decisions
from rocwise_analyses.stats.roc import inference, measurement, precision, targets
from rocwise_analyses.stats.roc.areas import Measure
from rocwise_analyses.stats.unobserved import BlindSpot


def test_no_limit_or_adjusted_p_value_passes_the_end_of_its_scale():
    assert intervals.symmetric(0.5, 1, 2).figures == (0.5, 0, 1)
    assert comparison.difference(PointEstimate(0, 1, 9), 0.95).interval.figures == (0, -1, 1)
    for margin in (0, 0.1):
        assert Pair((0.6, 0.6), 0, margin).interval((2, 2), 0.99).figures == (0, -1, 1)
    assert comparison.holm([0.6, 0.7]) == [1, 1]
    assert unobserved.interval(1, 0, 2, 0.9, 1).figures == (1, 0.9, 1)


def test_figures_without_variance_differ_surely_or_not_at_all():
    assert comparison.difference(PointEstimate(0, 0, 9), 0.95)[1:] == (0, 1)
    assert comparison.difference(PointEstimate(-0.5, 0, 9), 0.95)[1:] == (-math.inf, 0)
    assert comparison.all_equal([0.7, 0.7], np.ones((2, 2)), 9)[:3] == (0, 0, 1)
    assert math.isnan(comparison.all_equal([0.7, 0.8], np.ones((2, 2)), 9).p_value)


@pytest.mark.parametrize("positives", [1, 2])
@pytest.mark.parametrize("has_clusters", [False, True])
def test_an_interval_takes_two_units_of_each_class(positives, has_clusters):
    risk, positive = np.array([0.7, 0.2, 0.1, 0.3, 0.6, 0.8]), np.arange(6) < positives
    sample = Sample(
        [risk, risk[::-1]], positive, Design(cluster=np.arange(6) if has_clusters else None)
    )
    region = measurement.by_bootstrap(sample, Measure(low=0.5), Plan(20, 1))
    found = [
        inference.of_region(region, 0.95),
        Contrast([region]).test((0, 1), 0.95, "greater", margin=0.1).interval,
        targets.rate_at(sample, targets.Target("min_specificity", 0.5), 0.95).interval,
        inference.of_auc(measurement.by_formula(sample), 0.95).interval,
        rates.rates_at(sample, 3, None, 0.95).sensitivity,
        paired_rates.within_class(sample, risk > 0.5, risk > 0.25, 0).mcnemar(0.95, False)[0],
    ]
    for conventional in (False, True):
        decisions = Decisions(sample, np.array([0.5]), 0.3, 0.95, conventional)
        found.append(decisions.net_benefit(decisions.rule(risk)).at(0))
    assert {math.isnan(each.low) for each in found} == {positives == 1}
    assert (Contrast([region]).all_equal() is None) == (positives == 1)
    (whole,) = venkatraman.of_pairs([sample], [(0, 1)], Plan(20, 1))
    assert math.isnan(whole.p_value) == (positives == 1)


def test_a_perfect_score_has_a_ppv_of_one_and_no_logit_interval_of_precision():
    sample = Sample([np.arange(10.0)], np.arange(10) >= 6)
    assert rates.rates_at(sample, 4, 0.1, 0.95).ppv.estimate == 1
    assert Measure(low=0.9).of(sample.curve) == 1
    assert math.isnan(precision.average(sample, 0.4, 0.95, conventional=True).low)
    assert Sample([-np.arange(10.0)], sample.positive).curve.is_separated


def test_a_region_narrower_than_one_case_rests_on_that_case():
    measure = Measure(low=0.99)
    assert measure.rests_on((30, 20)) == 1
    # Each unseen negative, a twentieth of its class, could take the whole height.
    assert measure.blind_spots((30, 20), 0.6)[1] == pytest.approx((20, 0.6 * 20, 0))


def test_a_blind_spot_costs_only_what_passes_its_spare_share():
    spot = BlindSpot(size=20, step=3, spare=0.05)
    loss = 3 * (stats.beta.isf(0.025, 1, 20) - 0.05)
    assert spot.loss(0.95) == pytest.approx(loss)
    assert spot.chance_of_missing(loss) == pytest.approx(0.025)
    assert BlindSpot(size=20, step=0).chance_of_missing(0.1) == 0


def test_the_search_for_a_size_takes_in_both_of_its_bounds():
    found = [study_size.smallest(needed.__le__, 2, 9) for needed in (1, 5, 9, 10)]
    assert found == [2, 5, 9, None]


def test_a_midpoint_is_halfway_in_decimal():
    assert thresholds.midpoint(0.19, 0.22) == 0.205
    assert thresholds.shortest(0.62, 0.89) == 0.8


def test_a_setting_stands_for_the_simple_fraction_that_rounds_to_it():
    assert [arrays.as_fraction(each) for each in (5 / 6, 0.7)] == [Fraction(5, 6), Fraction(7, 10)]


def test_a_region_of_no_height_reaches_up_by_its_growth_alone():
    """d^2 = z^2 d / (2 m), for m positives."""
    sample = Sample([np.arange(50.0)], np.arange(50) < 20)
    found = inference.of_region(measurement.by_formula(sample, Measure(low=0.8)), 0.95)
    assert found.figures == pytest.approx((0, 0, stats.chi2.ppf(0.95, 1) / 40))
