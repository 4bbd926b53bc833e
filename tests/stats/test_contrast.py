"""Tests between curves, against their definitions in the manual."""

import math

import numpy as np
import pytest
from scipy import stats

from rocwise_analyses.stats.curve import curve_of
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.design.sampling import Design
from rocwise_analyses.stats.hypothesis import comparison, heterogeneity
from rocwise_analyses.stats.hypothesis.contrast import Contrast, across
from rocwise_analyses.stats.methods import Method
from rocwise_analyses.stats.resampling.plan import Plan
from rocwise_analyses.stats.roc import inference, measurement
from rocwise_analyses.stats.roc.areas import Measure
from tests import witness


def paired(m, n, count=2, noise=1.0, seed=0):
    first, positive = witness.scores(seed, m, n, decimals=9, shift=1.5)
    others = first + noise * np.random.default_rng(seed).standard_t(2, (count - 1, m + n))
    return Sample([first, *others], positive)


def of(*samples, **options):
    return Contrast([*map(measurement.by_formula, samples)], **options)


def group(seed, m, n, decimals=0, shift=1.0):
    score, positive = witness.scores(seed, m, n, decimals, shift)
    return Sample([score], positive)


def sides_of(sample, score=0):
    return witness.placements(sample.scores[score], sample.positive)


def gaps_of(sample, first=0, second=1):
    return [a - b for a, b in zip(sides_of(sample, first), sides_of(sample, second), strict=True)]


def third_cumulant(sides):
    return sum(((s - s.mean()) ** 3).sum() / (len(s) * (len(s) - 1)) ** 1.5 for s in sides)


def score_limit(variance, third, df, sizes, tail=0.025):
    """How far the limit lies on the side towards which `third` is the skew."""
    growth = max(third / variance if variance else 0, 0.2 * (2 / 3) / min(sizes))
    square = stats.t.isf(tail, df) ** 2
    seen = witness.root(lambda d: d**2 - square * (variance + growth * d), 1e-12, 9)
    return max(seen, 2 / 3 * stats.beta.isf(tail, 1, min(sizes)))


@pytest.mark.parametrize(("m", "n", "noise"), [(40, 90, 1), (300, 120, 0.2), (30, 300, 0.01)])
def test_non_inferiority_has_score_limits_and_the_p_value_that_they_imply(m, n, noise):
    gaps = gaps_of(sample := paired(m, n, noise=noise))
    value, parts, third = gaps[0].mean(), witness.delong_parts(gaps), third_cumulant(gaps)
    df = witness.welch_df(parts, (m, n))
    below, above = (score_limit(sum(parts), sign * third, df, (m, n)) for sign in (-1, 1))
    found = of(sample).test((0, 1), 0.95, "greater", margin=0.05)
    assert found.interval.figures == pytest.approx((value, value - below, value + above))
    for alternative, sign in (("greater", 1), ("less", -1)):
        for tail in (0.01, 0.2):
            reach = score_limit(sum(parts), -sign * third, df, (m, n), tail)
            at_limit = of(sample).test((0, 1), 0.95, alternative, margin=reach - sign * value)
            assert at_limit.p_value == pytest.approx(tail)
            assert at_limit.statistic == pytest.approx(sign * stats.norm.isf(tail))


def test_a_score_that_trails_by_more_than_the_margin_has_a_p_value_over_a_half():
    gaps = gaps_of(sample := paired(200, 300, noise=2), 1, 0)
    parts = witness.delong_parts(gaps)
    df = witness.welch_df(parts, (200, 300))
    reach = score_limit(sum(parts), third_cumulant(gaps), df, (200, 300), 0.1)
    found = of(sample).test((1, 0), 0.95, "greater", margin=-gaps[0].mean() - reach)
    assert found.p_value == pytest.approx(0.9)


def test_scores_that_agree_on_every_case_still_have_an_interval_under_a_margin():
    score, positive = witness.scores(0, 25, 100)
    found = of(Sample([score, score], positive)).test((0, 1), 0.95, "greater", margin=0.001)
    assert found.interval.high == -found.interval.low == pytest.approx(2 / 3 * (1 - 0.025**0.04))
    assert found.p_value == 0.5


@pytest.mark.parametrize("shifts", [(2, 1), (4, 1.5)], ids=str)
def test_unpaired_non_inferiority_adds_the_cumulants_of_the_two_groups(shifts):
    samples = group(1, 150, 200, 9, shifts[0]), group(2, 100, 300, 9, shifts[1])
    sides = [*map(sides_of, samples)]
    parts = [*map(witness.delong_parts, sides)]
    own_df = [witness.welch_df(each, s.cases) for each, s in zip(parts, samples, strict=True)]
    variances = [*map(sum, parts)]
    df = witness.welch_df(variances, [each + 1 for each in own_df])
    third = third_cumulant(sides[0]) - third_cumulant(sides[1])
    estimate, low, high = of(*samples).test((0, 1), 0.95, "greater", 0.1).interval.figures
    assert estimate - low == pytest.approx(score_limit(sum(variances), -third, df, (150, 200)))
    assert high - estimate == pytest.approx(score_limit(sum(variances), third, df, (100, 300)))


def test_counts_and_clusters_have_the_third_cumulant_of_their_rows():
    sample, count = paired(10, 15), np.arange(25) % 3 + 1
    repeated = Sample([each.repeat(count) for each in sample.scores], sample.positive.repeat(count))
    expected = third_cumulant(sides_of(repeated))
    for scores in (sample.scores, sample.scores[:1]):
        found = measurement.by_formula(Sample(scores, sample.positive, Design(count))).covariance
        assert found.third_cumulant(0) == pytest.approx(expected)
    score, positive, cluster = witness.clustered(1)
    influence = np.empty(len(score))
    for side, each in zip((positive, ~positive), witness.placements(score, positive), strict=True):
        influence[side] = (each - each.mean()) / len(each)
    found = measurement.by_formula(Sample([score], positive, Design(cluster=cluster))).covariance
    sums = np.bincount(cluster, influence)
    assert found.third_cumulant(0) == pytest.approx((sums**3).sum() * (25 / 24) ** 1.5, rel=0.05)


def test_a_conventional_margin_shifts_delongs_test():
    gaps = gaps_of(sample := paired(40, 90))
    error = math.sqrt(sum(witness.delong_parts(gaps)))
    for alternative, sign in (("greater", 1), ("less", -1)):
        found = of(sample, conventional=True).test((0, 1), 0.95, alternative, margin=0.05)
        assert found.p_value == pytest.approx(stats.norm.sf((sign * gaps[0].mean() + 0.05) / error))


@pytest.mark.parametrize(
    ("measure", "fewest"),
    [
        (Measure(low=0.9), 6**2),
        (Measure(low=0.8), 12**2),
        (Measure("sensitivity", 0.9, 0.9), 4**2),
        (Measure("sensitivity", 0.8, 0.8), 60 - 1),
        (Measure("specificity", 0.8, 0.8), 40 - 1),
    ],
)
def test_k_cases_give_k_squared_degrees_of_freedom_or_at_one_place_the_other_class(measure, fewest):
    measured = measurement.by_bootstrap(paired(40, 60), measure, Plan(200, 1))
    error = np.std(measured.replicates[0] - measured.replicates[1], ddof=1)
    statistic = (measured.values[0] - measured.values[1]) / error
    for adjusted, df, law in ((True, fewest, "sparse"), (False, math.inf, "normal")):
        found = Contrast([measured], adjusted).test((0, 1), 0.95)
        assert found.p_value == pytest.approx(2 * stats.t.sf(abs(statistic), df))
        assert found.interval.methods == ("bootstrap", f"difference_{law}")


def test_a_groups_region_has_at_least_the_variance_that_its_interval_implies():
    samples = group(0, 30, 20, 9), group(1, 30, 90, 9), group(2, 30, 40, 9)
    measured = [measurement.by_formula(each, Measure(low=0.8)) for each in samples]
    limits = [inference.of_region(each, 0.95) for each in measured]
    implied = np.array([((each.high - each.low) / (2 * 1.959964)) ** 2 for each in limits])
    assert all(implied > [each.variance(0).total for each in measured])
    assert Contrast(measured, True).difference(0, 1).variance == pytest.approx(implied[:2].sum())

    weights = np.array([30 * n / (30 + n) for n in (20, 90, 40)])
    values = np.array([each.estimate for each in limits])
    between = weights @ (values - np.average(values, weights=weights)) ** 2
    within = weights * (1 - weights / weights.sum()) @ implied
    assert across(measured).statistic == pytest.approx(2 * between / within)
    assert Method.REGION_VARIANCE_FLOOR not in across(measured, conventional=True).methods


def test_a_groups_paired_regions_add_the_mean_of_what_their_intervals_imply():
    measured = measurement.by_formula(paired(30, 20), Measure(low=0.8))
    limits = [inference.of_region(measured, 0.95, score=each) for each in (0, 1)]
    implied = sum(((each.high - each.low) / (2 * 1.959964)) ** 2 for each in limits)
    (one, shared), (_, other) = measured.covariance.matrix
    expected = one + other - 2 * shared + (implied - one - other) / 2
    found = Contrast([measured], True).in_a_group(0, 1)
    assert (found.estimate.variance, found.unbiased_variance) == pytest.approx((expected, expected))


def test_paired_clusters_have_students_t_unless_conventional():
    score, positive, cluster = witness.clustered(2)
    sample = Sample([score, score + np.sin(9 * score)], positive, Design(cluster=cluster))
    for conventional, df in ((False, min(sample.units) - 1), (True, math.inf)):
        found = of(sample, conventional=conventional).test((0, 1), 0.95)
        assert found.p_value == pytest.approx(2 * stats.t.sf(abs(found.statistic), df))


def test_figures_that_cannot_vary_take_the_variance_of_their_intervals():
    score, positive = np.arange(20.0), np.arange(20) >= 8
    one = inference.working_variance(measurement.by_formula(Sample([score], positive)))
    found = of(Sample([score, -score], positive)).difference(0, 1)
    assert (found.value, found.variance) == pytest.approx((1, 2 * one))
    assert Method.IMPLIED_VARIANCE in found.methods
    other = group(0, 9, 14)
    own = sum(witness.delong_parts(sides_of(other)))
    assert of(Sample([score], positive), other).difference(0, 1).variance == pytest.approx(
        one + own
    )
    assert Method.IMPLIED_VARIANCE in of(other, Sample([score], positive)).difference(0, 1).methods
    as_proc = of(Sample([score], positive), other, conventional=True).difference(0, 1)
    assert (as_proc.variance, as_proc.df) == pytest.approx((own, 22))


@pytest.mark.parametrize(("m", "n", "is_small"), [(15, 20, True), (30, 300, True), (90, 90, False)])
def test_the_joint_test_takes_hotellings_law_where_chi_squared_would_be_too_bold(m, n, is_small):
    sample = paired(m, n, count=3)
    contrasts = np.array([[1, -1, 0], [0, 1, -1]])
    gaps = contrasts @ [sides_of(sample, each)[0].mean() for each in range(3)]
    covariance = contrasts @ witness.delong_covariance(sample.scores, sample.positive) @ contrasts.T
    square = gaps @ np.linalg.solve(covariance, gaps)
    df = np.mean(
        [witness.welch_df(witness.delong_parts(gaps_of(sample, i, i + 1)), (m, n)) for i in (0, 1)]
    )
    hotelling, chi_squared = (
        stats.f.sf(square * (df - 1) / (2 * df), 2, df - 1),
        stats.chi2.sf(square, 2),
    )
    assert of(sample).all_equal()[:3] == pytest.approx(
        (square, 2, hotelling if is_small else chi_squared)
    )
    assert of(sample, conventional=True).all_equal().p_value == pytest.approx(chi_squared)


def test_chi_squared_serves_from_the_degrees_of_freedom_at_which_its_size_is_6_percent():
    edge = witness.root(
        lambda df: stats.f.sf(stats.chi2.isf(0.05, 2) * (df - 1) / (2 * df), 2, df - 1) - 0.06,
        5,
        500,
    )
    laws = [
        comparison.all_equal([0.6, 0.7, 0.8], np.eye(3) / 99, edge + by).methods
        for by in (-0.1, 0.1)
    ]
    assert laws == [(Method.JOINT_HOTELLING,), (Method.JOINT_CHI_SQUARED,)]


def unbiased_variance(sample):
    """The square of the mean, less the mean product over pairs that share no case."""
    table = witness.wins(sample.scores[0], sample.positive)
    (m, n), squares = table.shape, [(table.sum(axis=axis) ** 2).sum() for axis in (0, 1)]
    apart = table.sum() ** 2 - sum(squares) + (table**2).sum()
    return table.mean() ** 2 - apart / (m * (m - 1) * n * (n - 1))


def anova_type(values, variances, sizes):
    weights = np.array([m * n / (m + n) for m, n in sizes])
    leverage, smaller = 1 - weights / weights.sum(), [*map(min, sizes)]
    parts = weights * leverage * variances
    ratio = weights @ (values - np.average(values, weights=weights)) ** 2 / parts.sum()
    df = min(witness.welch_df(each, smaller) for each in (leverage, parts))
    return ratio * (len(sizes) - 1), len(sizes) - 1, stats.f.sf(ratio, len(sizes) - 1, df)


@pytest.mark.parametrize("sizes", [[(5, 9), (30, 12), (8, 50), (60, 70)], [(9, 9)] * 5], ids=str)
def test_several_groups_get_the_anova_type_test_or_else_cochrans_q(sizes):
    groups = [group(seed, *each) for seed, each in enumerate(sizes)]
    values = np.array([sides_of(each)[0].mean() for each in groups])
    expected = anova_type(values, [*map(unbiased_variance, groups)], sizes)
    assert of(*groups).all_equal()[:3] == pytest.approx(expected)
    weights = np.array([1 / sum(witness.delong_parts(sides_of(each))) for each in groups])
    q, df = weights @ values**2 - (weights @ values) ** 2 / weights.sum(), len(sizes) - 1
    assert of(*groups, conventional=True).all_equal()[:3] == pytest.approx(
        (q, df, stats.chi2.sf(q, df))
    )


def test_paired_differences_of_groups_get_the_same_test():
    sizes = [(10, 20), (25, 15), (12, 40)]
    groups = [paired(*each, seed=seed) for seed, each in enumerate(sizes)]
    gaps = [*map(gaps_of, groups)]
    values, variances = np.array([[g[0].mean(), sum(witness.delong_parts(g))] for g in gaps]).T
    estimates = [of(each).in_a_group(0, 1) for each in groups]
    assert heterogeneity.across(estimates)[:3] == pytest.approx(
        anova_type(values, variances, sizes)
    )
    square = (values[0] - values[1]) ** 2 / (variances[0] + variances[1])
    assert heterogeneity.across(estimates[:2])[:3] == pytest.approx(
        (square, 1, stats.chi2.sf(square, 1))
    )


def test_two_groups_get_the_unpaired_test_and_a_group_of_one_case_is_left_out():
    contrast = of(group(0, 12, 20), group(1, 30, 9), group(2, 1, 9))
    assert contrast.all_equal().p_value == pytest.approx(contrast.test((0, 1), 0.95).p_value)
    assert of(group(0, 12, 20), group(2, 1, 9)).all_equal() is None


def test_separated_groups_differ_only_if_they_point_different_ways():
    rising, falling = (Sample([sign * np.arange(20.0)], np.arange(20) >= 10) for sign in (1, -1))
    assert of(rising, rising, rising).all_equal().p_value == pytest.approx(1)
    assert of(rising, rising, falling).all_equal().p_value < 1e-4
    assert of(rising, rising, falling, conventional=True).all_equal() is None


def test_separated_groups_take_their_implied_variances_or_are_left_out_of_cochrans_q():
    sizes, values = [(5, 9), (20, 12), (8, 30)], np.array([1, 1, 0])
    groups = [
        Sample([np.repeat([area, 0.5], each)], np.repeat([True, False], each))
        for area, each in zip(values, sizes, strict=True)
    ]
    variances = [inference.working_variance(measurement.by_formula(each)) for each in groups]
    assert of(*groups).all_equal()[:3] == pytest.approx(anova_type(values, variances, sizes))
    assert of(group(0, 12, 20), group(1, 30, 9), groups[0], conventional=True).all_equal().df == 1


@pytest.mark.parametrize(
    ("high", "low", "crosses"), [(11, 11, True), (9, 30, False), (30, 9, False)]
)
def test_curves_cross_when_each_leads_by_a_hundredth(high, low, crosses):
    """Against a curve through the middle of the square, each lead is a rectangle."""
    positive = np.repeat([True, False], 100)
    middle = np.r_[np.repeat([9, 1], 50), np.full(100, 5.0)]
    first = np.r_[
        np.repeat([9, 6, 4, 1], [40, 10, 10, 40]),
        np.repeat([7, 5, 3], [high, 100 - high - low, low]),
    ]
    assert (
        bool(
            comparison.crossing(
                [curve_of(first * 1.0, positive), curve_of(middle, positive)], [(0, 1)]
            )
        )
        == crosses
    )
