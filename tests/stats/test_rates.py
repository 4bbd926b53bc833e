"""Intervals and tests of shares, against their definitions."""

import math

import numpy as np
import pytest
from scipy import optimize, stats

from rocwise_analyses.stats import intervals
from rocwise_analyses.stats.cutoff import paired_rates, rates
from rocwise_analyses.stats.design import proportions
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.design.sampling import Design
from rocwise_analyses.stats.hypothesis import homogeneity
from rocwise_analyses.stats.methods import Method
from rocwise_analyses.stats.risk.benefit import Decisions
from tests import witness
from tests.stats.tallies import share_of_clusters, table_of

Z = stats.norm.ppf(0.975)


def counted(tp, fp, tn, fn):
    kept = np.array([tp, fp, tn, fn]) > 0
    columns = (
        np.array([1.0, 1, 0, 0]),
        np.array([True, False, False, True]),
        np.array([tp, fp, tn, fn]),
    )
    score, positive, count = (each[kept] for each in columns)
    return Sample([score], positive, Design(count))


def mover(one, other, correlation):
    """Each is an estimate with its two limits."""
    total = one[0] + other[0]
    below, above = (
        math.sqrt(a**2 + b**2 + 2 * correlation * a * b)
        for a, b in ((abs(one[i] - one[0]), abs(other[i] - other[0])) for i in (1, 2))
    )
    return total, total - below, total + above


def wilson(share, size, critical=Z):
    return np.array([share, *witness.wilson(share, size, critical)])


def test_a_likelihood_ratio_has_simels_interval_with_half_a_case_in_an_empty_cell():
    found = rates.rates_at(counted(26, 14, 58, 15), 1, None, 0.95)
    for ratio, (a, b) in ((found.lr_positive, (26, 14)), (found.lr_negative, (15, 58))):
        error = math.sqrt(1 / a - 1 / 41 + 1 / b - 1 / 72)
        assert ratio.figures == pytest.approx(
            a / 41 / (b / 72) * np.exp([0, -Z * error, Z * error])
        )
    empty = rates.rates_at(counted(26, 0, 72, 15), 1, None, 0.95).lr_positive
    error = math.sqrt(1 / 26.5 - 1 / 42 + 1 / 0.5 - 1 / 73)
    assert empty.figures == pytest.approx(
        (math.inf, 26.5 / 42 / (0.5 / 73) * math.exp(-Z * error), math.inf)
    )
    full = rates.rates_at(counted(20, 14, 58, 0), 1, None, 0.95).lr_positive
    error = math.sqrt(1 / 20.5 - 1 / 21 + 1 / 14.5 - 1 / 73)
    assert full.high == pytest.approx(20.5 / 21 / (14.5 / 73) * math.exp(Z * error))
    everyone = rates.rates_at(counted(9, 12, 0, 0), 1, None, 0.95).lr_positive
    error = math.sqrt(1 / 9.5 - 1 / 10 + 1 / 12.5 - 1 / 13)
    assert everyone.high == pytest.approx(9.5 / 10 / (12.5 / 13) * math.exp(Z * error))


def test_figures_at_a_given_prevalence():
    found = rates.rates_at(counted(26, 14, 58, 15), 1, 0.1, 0.95)
    assert found.accuracy.figures == pytest.approx(
        mover(0.1 * wilson(26 / 41, 41), 0.9 * wilson(58 / 72, 72), 0)
    )
    odds = np.array(found.lr_positive.figures) / 9
    assert found.ppv.figures == pytest.approx(odds / (1 + odds))
    odds = np.array(found.lr_negative.figures)[[0, 2, 1]] / 9
    assert found.npv.figures == pytest.approx(1 / (1 + odds))


def residuals(values, members, cluster):
    return np.bincount(cluster, (values - values[members].mean()) * members) / members.sum()


def cosine(one, other):
    return one @ other / math.sqrt((one @ one) * (other @ other))


def test_clusters_give_effective_sizes_students_t_and_a_correlation_between_the_classes():
    score, positive, cluster = witness.clustered(1)
    flagged, sides = score >= 0.4, (positive, ~positive)
    sample = Sample([flagged * 1.0], positive, Design(cluster=cluster))
    shares = [flagged[side].mean() for side in sides]
    sizes = [witness.effective_size(flagged[side], cluster[side]) for side in sides]
    critical = [stats.t.ppf(0.975, units - 1) for units in sample.units]
    correlation = cosine(*(residuals(flagged * 1.0, side, cluster) for side in sides))
    found = rates.rates_at(sample, 1, 0.3, 0.95)
    caught, cleared = (
        wilson(shares[0], sizes[0], critical[0]),
        wilson(1 - shares[1], sizes[1], critical[1]),
    )
    assert found.sensitivity.figures == pytest.approx(caught)
    assert found.accuracy.figures == pytest.approx(mover(0.3 * caught, 0.7 * cleared, -correlation))
    a, b = (math.sqrt((1 - p) / (p * n)) for p, n in zip(shares, sizes, strict=True))
    reach = max(critical) * math.sqrt(a**2 + b**2 - 2 * correlation * a * b)
    assert found.lr_positive.high == pytest.approx(shares[0] / shares[1] * math.exp(reach))
    assert Method.DESIGN_EFFECT in found.lr_positive.methods


def test_clusters_that_never_differ_count_as_one_case_each_and_never_as_more_than_their_cases():
    assert share_of_clusters(np.array([1.0, 2, 5]), np.zeros(3)).effective_size == pytest.approx(
        64 / 30
    )
    assert share_of_clusters(np.full(5, 2.0), np.full(5, 2.0)).effective_size == pytest.approx(20)


def test_a_correlation_cancels_at_most_nine_tenths_of_a_variance():
    assert intervals.mover_distance(1.0, 1.0, -1.0) == pytest.approx(math.sqrt(2 - 2 * 0.9))
    assert intervals.mover_distance(3.0, 4.0, 0.5) == pytest.approx(math.sqrt(37))
    # Two clusters always correlate perfectly.
    flagged, positive = np.array([1.0, 1, 0, 1, 0, 0] * 2), np.repeat([True, False], 6)
    sample = Sample([flagged], positive, Design(cluster=np.repeat([0, 1, 0, 1], 3)))
    error = math.sqrt(2 * (0.5 / (0.5 * 6)) * (1 - 0.9))
    found = rates.rates_at(sample, 1, None, 0.5).lr_positive
    assert found.high == pytest.approx(math.exp(stats.t.ppf(0.75, 1) * error))


def tango(gained, lost, size, critical=Z):
    """By maximizing the trinomial likelihood at each difference."""
    value = (gained - lost) / size

    def statistic(gap):
        def deviance(share):
            cells = np.array([share + gap, share, 1 - 2 * share - gap]).clip(1e-300)
            return -np.dot([gained, lost, size - gained - lost], np.log(cells))

        bounds = max(0, -gap), (1 - gap) / 2
        share = optimize.minimize_scalar(deviance, bounds=bounds, options={"xatol": 1e-12}).x
        return abs(value - gap) / math.sqrt((2 * share + gap * (1 - gap)) / size) - critical

    return np.array(
        [
            value,
            witness.root(statistic, -0.999, value - 1e-9),
            witness.root(statistic, value + 1e-9, 0.999),
        ]
    )


def shift_of(gained, lost, size):
    return paired_rates.RateDifference(
        np.array([gained], float), np.array([lost], float), size, np.array([size], float), math.inf
    )


@pytest.mark.parametrize(("gained", "lost"), [(9, 4), (0, 0), (0, 7), (3, 21), (4, 21), (6, 6)])
def test_paired_shares_have_tangos_interval_and_mid_p_on_few_pairs(gained, lost):
    interval, p_value = shift_of(gained, lost, 60).mcnemar(0.95, conventional=False)
    assert interval.figures == pytest.approx(tango(gained, lost, 60), abs=1e-6)
    pairs, fewer = gained + lost, min(gained, lost)
    chi_squared = stats.chi2.sf((gained - lost) ** 2 / max(pairs, 1), 1)
    mid_p = 2 * stats.binom.cdf(fewer, pairs, 0.5) - stats.binom.pmf(fewer, pairs, 0.5)
    assert p_value == pytest.approx(mid_p if pairs < 25 else chi_squared)
    assert shift_of(gained, lost, 60).mcnemar(0.95, True)[1] == pytest.approx(chi_squared)


def test_four_pairs_against_none_show_nothing_and_the_interval_agrees():
    interval, p_value = shift_of(4, 0, 30).mcnemar(0.95, conventional=False)
    assert (p_value, interval.low, interval.high) == pytest.approx((1 / 16, 0, tango(4, 0, 30)[2]))
    assert shift_of(0, 4, 30).mcnemar(0.95, conventional=False)[0].high == 0
    assert Method.TANGO_TO_ZERO in interval.methods


def mean_size(values, members, cluster):
    """The independent cases whose mean would have the variance of this one."""
    sums, clusters = residuals(values, members, cluster), len(set(cluster[members]))
    return min(members.sum(), values[members].var() / (sums @ sums * clusters / (clusters - 1)))


def test_paired_clusters_shrink_the_discordant_pairs():
    score, positive, cluster = witness.clustered(2, clusters=30)
    first, second = score > 0.2, np.where(cluster % 3, score > 1, score > -0.5)
    sample, gaps = Sample([score], positive, Design(cluster=cluster)), first * 1.0 - second
    size, df = mean_size(gaps, positive, cluster), sample.units[0] - 1
    gained, lost = (size * (gaps[positive] == sign).mean() for sign in (1, -1))
    interval, p_value = paired_rates.within_class(sample, first, second, 0).mcnemar(0.95, True)
    assert size < positive.sum()
    assert interval.figures == pytest.approx(
        tango(gained, lost, size, stats.t.ppf(0.975, df)), abs=1e-6
    )
    assert p_value == pytest.approx(
        2 * stats.t.sf(abs(gained - lost) / math.sqrt(gained + lost), df)
    )


@pytest.mark.parametrize("prevalence", [None, 0.2])
@pytest.mark.parametrize("has_clusters", [False, True])
def test_net_benefit_joins_the_intervals_of_its_two_shares(prevalence, has_clusters):
    score, positive, cluster = witness.clustered(3, clusters=40)
    risk, odds = stats.logistic.cdf(score), 0.6 / 0.4
    sample = Sample([risk], positive, Design(cluster=cluster if has_clusters else None))
    units = cluster if has_clusters else np.arange(len(risk))
    weights = (prevalence, -odds * (1 - prevalence)) if prevalence else (1, -odds)
    terms, errors, deviations = [], [], []
    for side, weight in zip((positive, ~positive), weights, strict=True):
        members, values = side if prevalence else side | True, ((risk >= 0.6) & side) * 1.0
        size = mean_size(values, members, cluster) if has_clusters else members.sum()
        critical = stats.t.ppf(0.975, len(set(cluster[members])) - 1) if has_clusters else Z
        estimate, *ends = weight * wilson(values[members].mean(), size, critical)
        terms.append([estimate, *sorted(ends)])
        errors.append(abs(weight) * math.sqrt(values[members].var() / size))
        deviations.append(weight * residuals(values, members, units))
    correlation = cosine(*deviations)
    found = {}
    for conventional in (False, True):
        decisions = Decisions(sample, np.array([0.3, 0.6]), prevalence, 0.95, conventional)
        found[conventional] = decisions.net_benefit(decisions.rule(risk)).at(1)
    assert found[False].figures == pytest.approx(mover(*terms, correlation))
    error = math.sqrt(errors[0] ** 2 + errors[1] ** 2 + 2 * correlation * errors[0] * errors[1])
    assert found[True].figures == pytest.approx(
        found[False].estimate + np.array([0, -Z, Z]) * error
    )


def shares_of(hits, sizes):
    return [share_of_clusters([h], [n - h]) for h, n in zip(hits, sizes, strict=True)]


def test_groups_get_pearsons_test_until_a_cell_expects_under_five():
    hits, sizes = np.array([2, 20, 28]), np.array([20, 80, 100])
    expected = stats.chi2_contingency([hits, sizes - hits])
    found = homogeneity.of_shares(shares_of(hits, sizes))
    assert found[:3] == pytest.approx((expected.statistic, 2, expected.pvalue))
    assert Method.GROUPS_PERMUTED in homogeneity.of_shares(shares_of([2, 20, 27], sizes)).methods
    assert homogeneity.of_shares(shares_of([0, 0], [9, 9]))[:3] == (0, 1, 1)


@pytest.mark.parametrize("scale", [1, 10**8])
def test_sparse_groups_get_the_exact_chance_by_shuffling(scale):
    """One miss in all falls in the small group once in 11."""
    sizes = 20 * scale, 200 * scale
    for hits in ([sizes[0] - 1, sizes[1]], [1, 0]):
        assert homogeneity.of_shares(shares_of(hits, sizes)).p_value == pytest.approx(
            1 / 11, abs=0.008
        )
    published = homogeneity.of_shares(shares_of([1, 0], sizes), conventional=True)
    assert published.p_value == pytest.approx(stats.chi2.sf(10, 1), rel=0.03)


def test_clustered_groups_count_at_their_effective_sizes():
    shares, sizes = [], []
    for seed in range(3):
        score, _, cluster = witness.clustered(seed, clusters=30)
        shares.append(
            share_of_clusters(np.bincount(cluster, score > 0.5), np.bincount(cluster, score <= 0.5))
        )
        sizes.append(witness.effective_size(score > 0.5, cluster))
    totals, values = np.array([[each.total, each.value] for each in shares]).T
    sizes = np.minimum(sizes, totals * sum(sizes) / totals.sum())
    expected = stats.chi2_contingency([sizes * values, sizes * (1 - values)])
    assert homogeneity.of_shares(shares).statistic == pytest.approx(expected.statistic)


def mantel_haenszel(tables):
    """For two groups; each table is their hits and their cases."""
    excess = sum(a - m * (a + b) / (m + n) for (a, b), (m, n) in tables)
    variance = sum(stats.hypergeom.var(m + n, a + b, m) for (a, b), (m, n) in tables)
    return excess**2 / variance


def test_one_rule_in_two_groups_gets_mantel_and_haenszels_test():
    tables = [table_of(cells) for cells in ([20, 9, 31, 10], [14, 6, 54, 26])]
    statistic = mantel_haenszel([((20, 14), (30, 40)), ((9, 6), (40, 60))])
    assert homogeneity.of_flagged_shares(tables)[:3] == pytest.approx(
        (statistic, 1, stats.chi2.sf(statistic, 1))
    )


def test_sparse_strata_are_shuffled_each_on_its_own():
    tables = [table_of(cells) for cells in ([1, 1, 3, 4], [0, 0, 16, 15])]
    assert homogeneity.of_flagged_shares(tables).p_value == pytest.approx(
        5 / 20 * 4 / 20, abs=0.006
    )


def test_clusters_that_hold_both_classes_raise_the_variance_of_that_test():
    tables, counts, residual_sums = [], [], []
    for seed in (0, 1):
        score, positive, cluster = witness.clustered(seed, clusters=60)
        flagged = score > 0.5 - seed / 2
        tables.append(
            proportions.table_at(Sample([flagged * 1.0], positive, Design(cluster=cluster)), 1)
        )
        sides = positive, ~positive
        counts.append(
            [
                [flagged[s].mean(), s.sum(), witness.effective_size(flagged[s], cluster[s])]
                for s in sides
            ]
        )
        residual_sums.append([residuals(flagged * 1.0, s, cluster) * s.sum() for s in sides])
    one, other = np.hstack(residual_sums)
    effect = ((one + other) ** 2).sum() / (one @ one + other @ other)
    statistic, variance = 0, 0
    for values, totals, sizes in np.transpose(counts, (1, 2, 0)):
        m, n = np.minimum(sizes, totals * sizes.sum() / totals.sum()) / effect
        pooled = (m * values[0] + n * values[1]) / (m + n)
        statistic += m * (values[0] - pooled)
        variance += m * n * pooled * (1 - pooled) / (m + n - 1)
    assert effect > 1
    assert homogeneity.of_flagged_shares(tables).statistic == pytest.approx(statistic**2 / variance)


def test_a_shuffled_p_value_counts_the_observed_table_among_ten_thousand():
    found = homogeneity.of_shares(shares_of([4, 0], [4, 4000]))
    assert found.p_value == 1 / 10_000
    sparse = [table_of(each) for each in [(2, 1, 3, 1), (0, 1, 2, 3)]]
    assert homogeneity.of_flagged_shares(sparse).methods[-1] == Method.GROUPS_PERMUTED


def test_a_group_without_positives_adds_nothing_to_their_stratum():
    cells = [(20, 0, 9, 10), (12, 0, 9, 28), (0, 0, 9, 0)]
    found = homogeneity.of_flagged_shares([table_of(each) for each in cells])
    pearson = stats.chi2_contingency([[20, 10], [12, 28]], correction=False).statistic
    assert found[:2] == pytest.approx((pearson * 69 / 70, 1))
    assert found.methods == (Method.GROUPS_MANTEL_HAENSZEL,)


@pytest.mark.parametrize("is_common", [False, True])
def test_shuffles_among_billions_of_cases_follow_the_binomial(is_common):
    sizes, rare = np.array([10**9, 3 * 10**9]), np.array([3, 1])
    found = homogeneity.of_shares(shares_of(sizes - rare if is_common else rare, sizes))
    assert found.p_value == pytest.approx(stats.binom.sf(2, 4, 0.25), abs=0.01)
