"""Tests of whole curves, against the papers' error counts and plain permutations of rows."""

import numpy as np
import pytest

from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.hypothesis import venkatraman
from rocwise_analyses.stats.resampling.plan import Plan
from tests import witness


def ranks(score):
    return score.argsort().argsort()


def paired_distance(first, second, positive):
    """Venkatraman and Begg's E: the difference in misclassified cases, summed over the ranks."""
    cuts = np.arange(len(positive))[:, None]
    one, other = (((ranks(each) > cuts) != positive).sum(axis=1) for each in (first, second))
    return np.abs(one - other).sum()


def test_paired_curves_swap_the_two_ranks_of_each_row():
    first, positive = witness.scores(0, 3, 4, decimals=9, shift=1.5)
    rng = np.random.default_rng(1)
    both = np.array([ranks(first), rng.permutation(7)])
    observed = paired_distance(*both, positive)
    swapped = (np.where(rng.random(7) < 0.5, both, both[::-1]) for _ in range(3000))
    permuted = [paired_distance(*each + rng.random((2, 7)), positive) for each in swapped]
    (found,) = venkatraman.of_pairs([Sample([*both * 1.0], positive)], [(0, 1)], Plan(9999, 1))
    assert found.statistic == observed
    assert found.p_value == pytest.approx(np.mean(permuted >= observed), abs=0.03)


def mixture(positive, prevalence):
    """Down a ranking: the share flagged and the error rate, both at this prevalence."""
    hits, alarms = (np.r_[0, side.cumsum()] / side.sum() for side in (positive, ~positive))
    alarms *= 1 - prevalence
    return prevalence * hits + alarms, prevalence * (1 - hits) + alarms


def unpaired_distance(*rankings):
    """Venkatraman's integral of the difference in error rates, by one midpoint for each case."""
    pooled = np.concatenate(rankings)
    grid = np.linspace(0, 1, 2 * len(pooled) + 1)[1::2]
    one, other = (np.interp(grid, *mixture(each, pooled.mean())) for each in rankings)
    return np.abs(one - other).mean()


def test_unpaired_curves_exchange_rows_within_each_class():
    groups = witness.scores(0, 6, 11, 9, shift=1.5), witness.scores(1, 9, 7, 9, shift=-0.5)
    rankings = [positive[np.argsort(-score)] for score, positive in groups]
    flagged = [mixture(each, 15 / 33)[0] for each in rankings]
    order = np.concatenate([each[:-1] + np.diff(each) / 2 for each in flagged]).argsort()
    pooled, is_first = np.concatenate(rankings)[order], order < 17
    rng, permuted = np.random.default_rng(0), []
    for _ in range(1000):
        for side in (pooled, ~pooled):
            is_first[side] = rng.permutation(is_first[side])
        permuted.append(unpaired_distance(pooled[is_first], pooled[~is_first]))
    samples = [Sample([score], positive) for score, positive in groups]
    (found,) = venkatraman.of_pairs(samples, [(0, 1)], Plan(999, 1))
    observed = unpaired_distance(*rankings)
    assert found.statistic == pytest.approx(observed)
    assert found.p_value == pytest.approx(np.mean(permuted >= observed), abs=0.05)
