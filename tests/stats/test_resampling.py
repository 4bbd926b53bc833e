"""What a resample keeps fixed, how resamples are dealt out, and what is made of them."""

import math

import numpy as np
import pytest
from scipy import stats

from rocwise_analyses.stats.curve import curve_of
from rocwise_analyses.stats.cutoff import criteria, selection
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.design.sampling import Design, Strata
from rocwise_analyses.stats.resampling import bootstrap, units
from rocwise_analyses.stats.resampling.plan import Plan
from rocwise_analyses.stats.roc import measurement
from rocwise_analyses.stats.roc.areas import AUC, Measure


def flagged(sample, plan):
    """By score, class, point of the curve and resample."""
    edges = [np.arange(curve.last + 1) for curve in sample.curves]
    return bootstrap.replicate(sample, edges, lambda each: np.array(each).swapaxes(2, 3), plan)


def test_a_row_takes_both_of_its_scores_into_a_resample():
    rng = np.random.default_rng(0)
    scores, positive = rng.integers(3, size=(2, 60)) * 1.0, np.arange(60) < 40
    drawn = flagged(Sample([*scores], positive), Plan(20_000, 1))[:, 0, 1:3].reshape(4, -1)
    rows = np.array([score[positive] >= cutoff for score in scores for cutoff in (2, 1)])
    assert drawn.mean(axis=1) == pytest.approx(rows.sum(axis=1), abs=0.1)
    assert np.cov(drawn) == pytest.approx(40 * np.cov(rows, ddof=0), abs=0.4)


def test_clusters_are_drawn_within_the_positive_the_negative_and_the_mixed():
    """The clusters of a stratum are of one size, so the classes then keep theirs."""
    positive = np.tile([True, True, True, False, False, True, False], 3)
    cluster = np.repeat(np.arange(9), [3, 2, 2] * 3)
    ((tp, fp),) = flagged(Sample([np.arange(21.0)], positive, Design(cluster=cluster)), Plan(50, 1))
    assert (set(tp[-1]), set(fp[-1])) == ({12}, {9})
    assert np.ptp(tp[7]) > 0


def test_a_training_split_holds_out_a_fifth_and_at_least_one():
    assert [*map(units.training_size, (1, 2, 5, 13, 100))] == [1, 1, 4, 10, 80]


@pytest.mark.parametrize("steps", [1, 150_000, 10**6])
def test_chunks_add_up_to_the_resamples_asked_for_and_repeat_none(steps):
    shares = []
    drawn = Plan(7, 1, shares.append).run(lambda rng, size: rng.random(size), steps)
    assert len(drawn) == len(set(drawn)) == 7
    assert shares == pytest.approx(np.arange(1, len(shares) + 1) / len(shares))


def test_a_threshold_lies_midway_and_is_infinite_for_a_trivial_rule():
    curve = curve_of(np.array([1.0, 4, 10]), np.array([False, True, True]))
    found = [selection.threshold_at(curve, point) for point in range(4)]
    assert found == [math.inf, 7, 2.5, -math.inf]


@pytest.mark.parametrize(("positives", "is_representative"), [(4, False), (20, True)])
def test_resamples_that_miss_the_target_count_against_every_cutoff(positives, is_representative):
    """Only the top positives outscore the negatives, and a resample may draw none of them."""
    top = 1 if positives == 4 else 2
    score = np.r_[np.full(top, 2.0), np.zeros(positives - top), np.ones(5)]
    sample = Sample([score], score != 1)
    reselections = selection.reselect(sample, criteria.min_ppv(0.99, None), Plan(10_000, 1))
    missed = (1 - top / positives) ** positives
    assert reselections.unreachable_share == pytest.approx(missed, abs=0.015)
    assert reselections.share_choosing(1) == pytest.approx(1 - missed, abs=0.015)
    assert reselections.is_representative == is_representative
    share = top / positives
    expected = [share / (1 - missed) - share, 0] if is_representative else [math.nan] * 2
    assert reselections.optimism == pytest.approx(expected, abs=0.003, nan_ok=True)


def test_a_resample_that_flags_nobody_has_still_made_a_choice():
    sample = Sample([np.arange(10.0)], np.arange(10) % 2 == 1)
    reselections = selection.reselect(sample, criteria.max_flagged_share(0.05, None), Plan(20, 1))
    assert (reselections.unreachable, reselections.share_choosing(0)) == (0, 1)


@pytest.mark.parametrize(("low", "high"), [(0.5, 0.6), (0.99, 0.999)])
def test_a_resample_leaves_its_window_less_than_once_in_a_billion(low, high):
    curve = curve_of(np.arange(200_000.0), np.arange(200_000) % 2 == 1)
    inner = curve.fp[Measure(low=low, high=high).window(curve)[1:-1]]
    assert stats.binom.sf(100_000 * (1 - high), 100_000, inner[0] / 100_000) < 1e-9
    assert stats.binom.cdf(100_000 * (1 - low), 100_000, inner[-1] / 100_000) < 1e-9


def test_past_the_budget_a_whole_area_takes_the_formula_on_any_number_of_rows():
    sample = Sample([np.arange(10.0)], np.arange(10) % 2 == 1)
    assert measurement.by_bootstrap(sample, AUC, Plan(100, 1, budget=1)).replicates is None


@pytest.mark.parametrize(("first", "second"), [(7, 4 * 10**9), (3 * 10**9, 10**9)])
def test_urns_too_large_for_numpy_keep_the_hypergeometric_moments(first, second):
    total = first + second
    urns = (np.full(40_000, each) for each in (first, second, total * 4 // 5))
    drawn = selection.without_replacement(np.random.default_rng(0), *urns)
    variance = 0.8 * 0.2 * first * second / total
    assert drawn.mean() == pytest.approx(0.8 * first, abs=0.02 * math.sqrt(variance))
    assert drawn.var() == pytest.approx(variance, rel=0.03)


@pytest.mark.parametrize(("count", "absent"), [(1, 0), (1, 4), (40, 0)])
def test_resamples_of_strata_give_a_total_its_design_variance(count, absent):
    """Drawn one by one, for a subgroup, and by a multinomial."""
    values, code = np.array([1.0, 2, 6, 0, 3, 4, 9]), np.array([0, 0, 0, 1, 1, 1, 1])
    strata = Strata(code, np.bincount(code) * count + absent)
    dealt = units.Units(Design(np.full(7, count), weight=np.ones(7), strata=strata), [values])
    totals = dealt.rao_wu(np.random.default_rng(0), 40_000) @ values[dealt.rows]
    each = [np.append(values[code == at].repeat(count), [0] * absent) for at in (0, 1)]
    assert totals.mean() == pytest.approx(values.sum() * count, rel=0.01)
    assert totals.var() == pytest.approx(sum(len(z) * z.var(ddof=1) for z in each), rel=0.03)
