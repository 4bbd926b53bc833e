"""The rate at a target, and the rule that is assured of it, by brute force."""

import math

import numpy as np
import pytest
from scipy import stats

from rocwise_analyses.stats.cutoff import assurance
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.design.sampling import Design
from rocwise_analyses.stats.roc import targets
from rocwise_analyses.stats.roc.targets import Target
from tests import witness

TARGETS = [
    Target("min_specificity", 0.85),
    Target("min_sensitivity", 0.8),
    Target("min_ppv", 0.6),
    Target("min_ppv", 0.15, prevalence=0.07),
    Target("min_npv", 0.85),
    Target("min_npv", 0.95, prevalence=0.2),
    Target("max_flagged_share", 0.3),
    Target("max_flagged_share", 0.3, prevalence=0.1),
]


def companion(target, rate, prevalence):
    """The other rate of a rule that has this rate and just meets the target."""
    p, t = prevalence, target.value
    return {
        "min_ppv": 1 - p * rate * (1 - t) / (t * (1 - p)),
        "min_npv": 1 - (1 - p) * rate * (1 - t) / (t * p),
        "max_flagged_share": 1 - (t - p * rate) / (1 - p),
    }.get(target.name, t)


def distance(score, positive, target, rate, sizes):
    """From the point on the target's line to the nearest of many along the curve."""
    _, tp, fp = np.array(witness.rules(score, positive)).T
    steps = np.linspace(0, len(tp) - 1, 2000 * (len(tp) - 1) + 1)
    sensitivity, alarms = (np.interp(steps, range(len(tp)), side / side[-1]) for side in (tp, fp))
    order = 1 if target.focus == "specificity" else -1
    (own, other), (n_own, n_other) = (sensitivity, 1 - alarms)[::order], sizes[:2][::order]
    p = target.prevalence or positive.mean()
    held = companion(target, rate, p)
    variance = held * (1 - held) / n_other
    if target.prevalence is None:
        variance += (
            ((companion(target, rate, p + 1e-7) - held) / 1e-7) ** 2 * p * (1 - p) / sizes[2]
        )
    return np.sqrt(
        (own - rate) ** 2 * n_own / (rate * (1 - rate)) + (other - held) ** 2 / variance
    ).min()


@pytest.mark.parametrize("target", TARGETS, ids=str)
@pytest.mark.parametrize("decimals", [0, 9])
def test_each_limit_lies_z_standard_errors_from_the_curve(target, decimals):
    score, positive = witness.scores(1, 120, 200, decimals, shift=1.4)
    found = targets.rate_at(Sample([score], positive), target, 0.9)
    estimate, low, high = found.interval.figures
    assert low < estimate < high
    distances = [
        distance(score, positive, target, each, (120, 200, 320)) for each in (estimate, low, high)
    ]
    assert distances == pytest.approx([0, stats.norm.ppf(0.95), stats.norm.ppf(0.95)], abs=4e-3)
    held = companion(target, estimate, target.prevalence or 120 / 320)
    size = 200 if target.focus == "specificity" else 120
    assert (found.focus_rate, found.rests_on) == pytest.approx((held, size * min(held, 1 - held)))


@pytest.mark.parametrize("target", TARGETS[:3], ids=str)
def test_clusters_count_at_their_effective_sizes(target):
    score, positive, cluster = witness.clustered(3, clusters=60, shift=2)
    sample = Sample([score], positive, Design(cluster=cluster))
    found = targets.rate_at(sample, target, 0.9)
    flagged = score >= sample.curve.values[found.best_point - 1]
    sizes = [witness.effective_size(flagged[side], cluster[side]) for side in (positive, ~positive)]
    sizes.append(witness.effective_size(positive, cluster))
    critical = stats.t.ppf(0.95, min(sample.units) - 1)
    assert distance(score, positive, target, found.interval.low, sizes) == pytest.approx(
        critical, abs=4e-3
    )


def test_a_long_curve_is_followed_by_chords():
    score, positive = witness.scores(1, 20_000, 20_000, decimals=9)
    sample, target = Sample([score], positive), Target("min_specificity", 0.7)
    _, low, high = targets.rate_at(sample, target, 0.95).interval.figures
    tp, fp = sample.curve.tp / 20_000, sample.curve.fp / 20_000
    for end in (low, high):
        squares = (tp - end) ** 2 / (end * (1 - end)) + (fp - 0.3) ** 2 / 0.21
        assert math.sqrt(20_000 * squares.min()) == pytest.approx(1.96, abs=0.02)


def test_too_few_negatives_for_a_target_leave_its_rate_unbounded_below():
    score, positive = witness.scores(1, 50, 100, shift=4)
    assert (
        targets.rate_at(
            Sample([score], positive), Target("min_specificity", 0.99), 0.95
        ).interval.low
        == 0
    )


def test_a_rate_between_two_levels_comes_with_that_of_the_best_rule():
    sample = Sample(
        [np.array([2, 1, 0] * 2, float)],
        np.arange(6) < 3,
        Design(np.array([40, 40, 20, 5, 25, 70])),
    )
    found = targets.rate_at(sample, Target("min_specificity", 0.9), 0.95)
    assert (found.interval.estimate, found.of_best_rule, found.best_point) == pytest.approx(
        (0.48, 0.4, 1)
    )
    found = targets.rate_at(sample, Target("min_sensitivity", 0.9), 0.95)
    assert (found.interval.estimate, found.of_best_rule, found.best_point) == pytest.approx(
        (0.35, 0, 3)
    )


@pytest.mark.parametrize(
    ("ppv", "rate", "of_best_rule"), [(0.6, 0.8 + 0.2 * 14 / 34, 0.8), (0.4, 1, 1)]
)
def test_a_target_may_be_met_within_the_last_level_or_by_flagging_everyone(ppv, rate, of_best_rule):
    """With a share x of the last level flagged, the PPV is (80 + 20 x) / (110 + 90 x)."""
    sample = Sample(
        [np.array([1.0, 0, 1, 0])], np.arange(4) < 2, Design(np.array([80, 20, 30, 70]))
    )
    found = targets.rate_at(sample, Target("min_ppv", ppv), 0.95)
    assert (found.interval.estimate, found.of_best_rule) == pytest.approx((rate, of_best_rule))
    assert found.focus_rate == pytest.approx(0.7 * (1 - rate) / 0.2)


@pytest.mark.parametrize("target", TARGETS[:2], ids=str)
def test_the_best_rule_is_the_optimum_under_the_target(target):
    score, positive = witness.scores(1, 120, 200, decimals=0, shift=1.4)
    (best,) = witness.optima(score, positive, target.name, target=target.value)
    found = targets.rate_at(Sample([score], positive), target, 0.9)
    assert found.best_point == witness.rules(score, positive).index(best)


def is_assured(target, tp, fp, m, n, worth=1):
    def least(hits, total, tail=0.1):
        return stats.beta.ppf(tail, worth * hits, worth * (total - hits) + 1) if hits else 0

    p, t, tn, fn = target.prevalence, target.value, n - fp, m - tp
    if p is None:
        return {
            "min_sensitivity": least(tp, m) >= t,
            "min_specificity": least(tn, n) >= t,
            "min_ppv": least(tp, tp + fp, 0.05) >= t,
            "min_npv": least(tn, tn + fn, 0.05) >= t,
            "max_flagged_share": 1 - least(tn + fn, m + n) <= t,
        }[target.name]
    se, sp = least(tp, m), least(tn, n)
    return {
        "min_ppv": p * se / (p * se + (1 - p) * (1 - sp)) >= t,
        "min_npv": (1 - p) * sp / ((1 - p) * sp + p * (1 - se)) >= t,
        "max_flagged_share": p * (1 - least(fn, m)) + (1 - p) * (1 - least(tn, n)) <= t,
    }[target.name]


def best_assured(score, positive, target, worth=1):
    m, n, order = positive.sum(), (~positive).sum(), 1 if target.focus == "specificity" else -1
    rules = enumerate(witness.rules(score, positive))
    allowed = {
        at: (tp, n - fp)[::order]
        for at, (_, tp, fp) in rules
        if is_assured(target, tp, fp, m, n, worth)
    }
    return max(allowed, key=allowed.get)


@pytest.mark.parametrize("target", TARGETS, ids=str)
def test_the_assured_rule_is_the_best_whose_exact_bound_meets_the_target(target):
    score, positive = witness.scores(2, 130, 170, decimals=9, shift=1.8)
    found = assurance.assured_point(Sample([score], positive), target, 100, 0.9)
    assert found == best_assured(score, positive, target)


def test_the_assured_sensitivity_is_the_order_statistic_of_tongs_rule():
    sample = Sample([np.arange(400.0)], np.arange(400) % 2 == 1)
    point = assurance.assured_point(sample, Target("min_sensitivity", 0.9), 100, 0.95)
    missed = 200 - sample.curve.tp[point]
    assert stats.binom.cdf(missed, 200, 0.1) <= 0.05 < stats.binom.cdf(missed + 1, 200, 0.1)


@pytest.mark.parametrize("target", TARGETS[:3], ids=str)
def test_clusters_shrink_the_counts_behind_an_assured_rule(target):
    score, positive, cluster = witness.clustered(4, clusters=70, shift=2.5)
    sample = Sample([score], positive, Design(cluster=cluster))
    flagged = score >= sample.curve.values[139]
    sides = {"min_specificity": [~positive], "min_sensitivity": [positive]}
    worth = min(
        witness.effective_size(flagged[side], cluster[side])
        / side.sum()
        * (stats.norm.ppf(0.9) / stats.t.ppf(0.9, len(set(cluster[side])) - 1)) ** 2
        for side in sides.get(target.name, [positive, ~positive])
    )
    assert assurance.assured_point(sample, target, 140, 0.9) == best_assured(
        score, positive, target, worth
    )


def test_a_small_study_is_told_how_large_it_would_have_to_be():
    score, positive = witness.scores(0, 20, 30, decimals=9, shift=2)
    question = Sample([score], positive), Target("min_sensitivity", 0.95), 25, 0.95
    assert assurance.assured_point(*question) is None
    needed = math.log(0.05) / math.log(0.95)
    assert 20 * assurance.growth_needed(*question) == pytest.approx(needed, rel=2e-4)
    assert math.isnan(assurance.growth_needed(question[0], Target("min_sensitivity", 1), 25, 0.95))
