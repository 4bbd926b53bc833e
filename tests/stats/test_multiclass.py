"""The intervals of areas among many classes, against tables of wins."""

import itertools

import numpy as np
import pytest
from scipy import stats

from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.design.sampling import Design
from rocwise_analyses.stats.roc import inference, measurement, multiclass
from tests import witness
from tests.stats.test_inference import hanley_mcneil


def study(sizes, decimals):
    outcome = np.repeat(range(len(sizes)), sizes)
    noise = np.random.default_rng(0).normal(size=(len(sizes), len(outcome)))
    scores = (noise + np.eye(len(sizes))[:, outcome]).round(decimals)
    return scores, outcome


def areas_of(scores, outcome):
    order = range(outcome.max() + 1)
    return multiclass.Areas(scores, outcome, order, Design(), 0.95, lambda _: None)


@pytest.mark.parametrize("sizes", [(12, 6, 20, 15), (9, 2, 9, 9)], ids=str)
def test_the_overall_interval_is_that_of_two_classes_which_are_known_as_well(sizes):
    scores, outcome = study(sizes, decimals=9)
    pulls, area = np.zeros(len(outcome)), 0
    for own, other in itertools.permutations(range(4), 2):
        rows = np.isin(outcome, [own, other])
        sides = witness.placements(scores[own][rows], outcome[rows] == own)
        pulls[outcome == own] += sides[0] / 12
        pulls[outcome == other] += sides[1] / 12
        area += sides[0].mean() / 12
    parts = witness.delong_parts([pulls[outcome == each] for each in range(4)])
    found = areas_of(scores, outcome).overall()[1]
    assert (found.interval.estimate, found.standard_error**2) == pytest.approx((area, sum(parts)))
    m, n = 2 * sizes[1], round(2 * stats.hmean(np.delete(sizes, 1)))
    misranked, low = m * (1 - area), found.interval.low
    scale = (misranked * sum(parts) / hanley_mcneil(area, m, n) + 0.5) / (misranked + 0.5)
    t = stats.t.ppf(0.975, witness.welch_df([parts[1], sum(parts) - parts[1]], (m, n)))
    assert (area - low) ** 2 == pytest.approx(t**2 * scale * hanley_mcneil(max(low, 1 - low), m, n))


def test_a_class_against_the_rest_has_the_interval_of_a_binary_outcome_on_tied_scores():
    scores, outcome = study((12, 6, 20), decimals=0)
    scores = (scores > 1) * 1.0
    for own in range(3):
        binary = measurement.by_formula(Sample([scores[own]], outcome == own))
        found = areas_of(scores, outcome).against_rest(own).interval
        assert found.figures == pytest.approx(inference.of_auc(binary, 0.95).interval.figures)


def test_ordered_classes_have_the_intervals_of_binary_outcomes_on_a_tied_score():
    outcome, score = np.repeat(range(3), [30, 8, 12]), np.zeros(50)
    score[[0, 30, 31, *range(38, 47)]] = 1
    found = areas_of([score], outcome)
    for interval, rows, positive in (
        (found.against_rest(0), outcome >= 0, outcome > 0),
        (found.against_rest(2), outcome >= 0, outcome == 2),
        (found.pair(0, 1), outcome < 2, outcome == 1),
    ):
        binary = measurement.by_formula(Sample([score[rows]], positive[rows]))
        expected = inference.of_auc(binary, 0.95).interval
        assert interval.interval.figures == pytest.approx(expected.figures)
