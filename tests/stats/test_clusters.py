"""What clusters do to the figures whose other tests follow independent cases."""

import math

import numpy as np
import pytest
from scipy import stats

from rocwise_analyses.stats.cutoff import assurance, paired_rates
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.design.sampling import Design
from rocwise_analyses.stats.methods import Method
from rocwise_analyses.stats.risk import benefit, goodness_of_fit
from rocwise_analyses.stats.risk.calibration import Forecast
from rocwise_analyses.stats.roc import precision, targets
from rocwise_analyses.stats.roc.targets import Target
from tests import witness
from tests.stats.tallies import share_of_clusters

SCORE, POSITIVE, CLUSTER = witness.clustered(1, shift=2)
RISK = stats.logistic.cdf(SCORE - 1)


def test_a_counted_row_of_a_cluster_stands_for_so_many_rows():
    count = np.arange(len(RISK)) % 3 + 1
    counted = Sample([RISK], POSITIVE, Design(count, CLUSTER))
    rows = Sample([RISK.repeat(count)], POSITIVE.repeat(count), Design(None, CLUSTER.repeat(count)))
    found, expected = (goodness_of_fit.test(Forecast(each, 0.95))[:3] for each in (counted, rows))
    assert found == pytest.approx(expected)
    means = [rows.scores[0][side].mean() for side in (rows.positive, ~rows.positive)]
    assert benefit.mean_risks(counted, RISK) == pytest.approx(means)


def test_sure_predictions_add_nothing_to_the_statistic_of_calibration():
    more = np.r_[RISK, 0, 1], np.r_[POSITIVE, True, False], np.r_[CLUSTER, 0, 1]
    found, expected = (
        goodness_of_fit.test(Forecast(Sample([risk], positive, Design(cluster=cluster)), 0.95))[:2]
        for risk, positive, cluster in (more, (RISK, POSITIVE, CLUSTER))
    )
    assert found == pytest.approx(expected)


@pytest.mark.parametrize("name", ["min_npv", "min_ppv"])
@pytest.mark.parametrize("confidence", [0.6, 0.99])
def test_a_study_must_grow_until_the_bound_on_its_effective_counts_is_met(name, confidence):
    """The target is the bound that three times these counts would give."""
    flagged, level = SCORE > 1, max(confidence, 0.75)
    worth = min(
        witness.effective_size(flagged[side], CLUSTER[side])
        / side.sum()
        * (stats.norm.ppf(level) / stats.t.ppf(level, len(set(CLUSTER[side])) - 1)) ** 2
        for side in (POSITIVE, ~POSITIVE)
    )
    judged = flagged if name == "min_ppv" else ~flagged
    wrong, right = 3 * worth * np.bincount((flagged == POSITIVE)[judged])
    target = Target(name, stats.beta.ppf((1 - confidence) / 2, right, wrong + 1))
    sample = Sample([flagged * 1.0], POSITIVE, Design(cluster=CLUSTER))
    assert assurance.growth_needed(sample, target, 1, confidence) == pytest.approx(3, rel=2e-4)


def test_a_rate_at_a_target_takes_its_degrees_of_freedom_from_the_class_with_fewer_clusters():
    """The curve is flat around the target, which leaves Wilson's interval of the sensitivity."""
    score = np.r_[np.repeat([2.0, 0], [5, 3]), np.ones(400)]
    sample = Sample([score], score != 1, Design(cluster=np.arange(408)))
    found = targets.rate_at(sample, Target("min_specificity", 0.4), 0.9)
    expected = witness.wilson(5 / 8, 7, stats.t.ppf(0.95, 7))
    assert found.interval.figures[1:] == pytest.approx(expected)
    assert found.rests_on == pytest.approx(400 * 0.4)


def test_clusters_in_which_no_case_differs_count_at_kishs_size():
    cluster, positive = np.repeat(np.arange(5), [1, 2, 5, 3, 3]), np.arange(14) < 8
    sample, size = Sample([positive * 1.0], positive, Design(cluster=cluster)), 8**2 / (1 + 4 + 25)
    assert share_of_clusters([0, 0, 0], [1, 2, 5]).effective_size == pytest.approx(size)
    assert share_of_clusters([3, 0], [1, 0]).effective_size == 1
    assert paired_rates.within_class(sample, positive, positive, 0).size == pytest.approx([size])


def test_unseen_cases_come_in_whole_clusters_where_nothing_varies():
    """Tripled rows then tell no more than single ones."""
    risk, positive = np.repeat([0.75, 0.25], [4, 6]), np.arange(10) < 4
    single, tripled = (
        Sample([risk], positive),
        Sample([risk], positive, Design(np.full(10, 3), np.arange(10))),
    )
    for interval in (
        lambda s: Forecast(s, 0.95).brier(),
        lambda s: precision.average(s, 0.4, 0.95),
    ):
        assert interval(tripled).figures == pytest.approx(interval(single).figures)


def test_the_bias_of_average_precision_grows_by_the_design_effect():
    """Tripled rows have a third of the bias by their own count, and three times the effect."""
    score, positive = witness.scores(0, 30, 60, decimals=9)
    single, tripled = (
        precision.average(
            Sample([score], positive, Design(np.full(90, k), np.arange(90))), 0.3, 0.95
        )
        for k in (1, 3)
    )
    assert tripled.low == pytest.approx(single.low, abs=0.003)


def test_few_clustered_pairs_take_the_larger_of_the_mid_p_and_students_t():
    shift = paired_rates.RateDifference(
        np.array([12.0]), np.array([2.0]), 60, np.array([30.0]), 3, (Method.DESIGN_EFFECT,)
    )
    interval, p_value = shift.mcnemar(0.95, conventional=False)
    assert p_value == pytest.approx(2 * stats.t.sf((6 - 1) / math.sqrt(7), 3))
    assert interval.methods == (Method.TANGO, Method.DESIGN_EFFECT, Method.MCNEMAR_MID_P)
    assert shift.standard_error == pytest.approx(
        np.repeat([1, -1, 0], [12, 2, 46]).std() / math.sqrt(30)
    )


@pytest.mark.parametrize("positives", [2, 9])
def test_clusters_of_one_case_lose_one_to_the_small_sample_factor(positives):
    rows = np.arange(12)
    sample = Sample([rows * 1.0], rows < positives, Design(cluster=rows))
    shift = paired_rates.within_class(sample, rows == 0, rows < 0, 0)
    assert shift.size == pytest.approx([positives - 1])
    assert 0 < shift.mcnemar(0.95, conventional=False)[1] <= 1
    # One case of each class is flagged, and two cells of a multinomial compete.
    found = paired_rates.between(sample, rows % 11 == 0, rows < 0, 1, of_class=False)
    assert found.correlation == pytest.approx([-1 / 11])
