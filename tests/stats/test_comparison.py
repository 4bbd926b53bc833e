import math

import numpy as np
import pytest
from scipy import stats as scipy_stats

from rocwise_analyses.stats import intervals
from rocwise_analyses.stats.hypothesis import comparison


def test_holm_is_as_in_r_and_skips_undefined_tests():
    adjusted = comparison.holm([0.01, 0.04, math.nan, 0.03, 0.005])
    assert adjusted == pytest.approx([0.03, 0.06, math.nan, 0.06, 0.02], nan_ok=True)


def test_a_repeated_score_adds_nothing_to_the_joint_test():
    covariance = np.array([[3, 1], [1, 2]]) / 1000
    twice = np.ix_([0, 1, 1], [0, 1, 1])
    once = comparison.all_equal([0.7, 0.8], covariance, math.inf)
    assert comparison.all_equal([0.7, 0.8, 0.8], covariance[twice], math.inf)[:3] == pytest.approx(
        once[:3]
    )


@pytest.mark.parametrize("hits", [0, 1, 26, 41])
def test_wilson_intervals_are_scipys(hits):
    expected = scipy_stats.binomtest(hits, 41).proportion_ci(0.9, method="wilson")
    assert intervals.wilson(hits / 41, 41, intervals.critical_value(0.9))[1:3] == pytest.approx(
        expected
    )
