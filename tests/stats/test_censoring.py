"""Weights, influence and resamples under censoring, against their definitions."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats as distributions

from rocwise_analyses.stats import Design, FollowUp, Plan, Sample
from rocwise_analyses.stats.cutoff import criteria, optima, paired_rates, selection
from rocwise_analyses.stats.design.proportions import Proportion
from rocwise_analyses.stats.follow_up import concordance, incidence
from rocwise_analyses.stats.resampling.units import Units
from rocwise_analyses.stats.resampling.weighted import Weighted
from rocwise_analyses.stats.roc import areas, measurement

HORIZON = 6
every_table = pytest.mark.parametrize("seed", range(6))


def followed(seed, rows=40, counted=False):
    """Times and scores tie. Odd seeds have competing events."""
    rng = np.random.default_rng(seed)
    score = rng.integers(12, size=rows) * 1.0
    time = np.ceil(rng.exponential(12 - 0.8 * score))
    status = rng.choice(3, rows, p=[0.3, 0.5, 0.2] if seed % 2 else [0.4, 0.6, 0])
    design = Design(rng.integers(1, 40, rows) if counted else None)
    follow_up = FollowUp(time, status == 1, status == 0, HORIZON)
    return Sample([score], status == 1, design).followed(follow_up)


def plain_weights(follow_up, mass):
    """1 / G just before each row's end, by the product-limit formula."""
    time, is_censored = follow_up.time, follow_up.is_censored
    weights = np.ones(len(time))
    for moment in np.unique(time[is_censored & (time < HORIZON)]):
        lost = is_censored & (time == moment)
        weights[time > moment] *= 1 + mass[lost].sum() / mass[time > moment].sum()
        weights[lost] = 0
    return weights


def derivatives(figure, rows):
    """Of a figure, by the mass of each row."""
    steps = 1e-6 * np.eye(rows)
    return np.array([figure(1 + step) - figure(1 - step) for step in steps]) / 2e-6


def plain_concordance(sample, mass, is_weighted):
    follow_up, (score,) = sample.follow_up, sample.scores
    time, is_censored = follow_up.time, follow_up.is_censored
    inverse = plain_weights(follow_up, mass) if is_weighted else np.ones(len(time))
    outlasts = (time > time[:, None]) | ((time == time[:, None]) & is_censored)
    competed = ~(follow_up.had_event | is_censored) & ~outlasts
    pairs = (mass * inverse * sample.positive)[:, None] * mass
    pairs = pairs * (outlasts * inverse[:, None] + competed * inverse)
    return np.average((np.sign(score[:, None] - score) + 1) / 2, weights=pairs)


@every_table
def test_weights_are_the_inverse_of_the_kaplan_meier_of_censoring(seed):
    sample = followed(seed, counted=True)
    expected = plain_weights(sample.follow_up, sample.design.count)
    assert sample.design.case_weight == pytest.approx(expected)
    assert sum(sample.masses) == pytest.approx(sample.design.count.sum())


@every_table
def test_a_cases_influence_is_the_derivative_by_its_mass(seed):
    sample = followed(seed)
    values = sample.scores[0] * sample.positive - 3
    expected = derivatives(lambda mass: mass * plain_weights(sample.follow_up, mass) @ values, 40)
    assert sample.design.influence(values) == pytest.approx(expected, abs=1e-6)


@every_table
def test_an_aucs_variance_is_its_squared_influence_with_delongs_factors(seed):
    sample = followed(seed, counted=False)
    (score,), wins = sample.scores, (np.sign(sample.scores[0][:, None] - sample.scores[0]) + 1) / 2

    def auc(mass, moving):
        """Only one class's weights move."""
        ones = np.ones(len(score))
        one, other = (
            each * plain_weights(sample.follow_up, each) * side
            for each, side in zip(
                (mass, ones)[::moving], (sample.positive, ~sample.positive), strict=True
            )
        )
        return np.average(wins, weights=np.outer(one, other))

    influence = sum(
        derivatives(lambda mass, moving=moving: auc(mass, moving), 40)
        * np.sqrt(units / (units - 1))
        for moving, units in zip((1, -1), sample.units, strict=True)
    )
    found = measurement.by_formula(sample)
    assert found.values[0] == pytest.approx(auc(np.ones(40), 1))
    assert found.variance(0).total == pytest.approx(influence @ influence)


def test_the_units_of_a_class_are_kishs_effective_size():
    sample = followed(0, rows=400)
    weights = sample.design.case_weight[sample.positive]
    assert sample.units[0] == round(weights.sum() ** 2 / (weights @ weights)) < sample.cases[0]
    assert sample.units[1] == sample.cases[1]


@every_table
def test_concordance_and_its_variance_are_those_of_all_pairs(seed):
    sample = followed(seed)
    for is_weighted, found in enumerate(concordance.harrell_and_uno(sample)):
        influence = derivatives(lambda m, w=is_weighted: plain_concordance(sample, m, w), 40)
        units = sum(sample.units)
        assert found.value == pytest.approx(plain_concordance(sample, np.ones(40), is_weighted))
        assert found.variance == pytest.approx(influence @ influence * units / (units - 1))


def test_a_share_with_no_misses_has_the_size_of_its_class():
    sample = followed(0, rows=400)
    share = Proportion.of(sample.design, np.zeros(400, dtype=bool))
    weights = sample.design.case_weight
    assert share.effective_size == pytest.approx(weights.sum() ** 2 / (weights @ weights))


@every_table
def test_net_benefit_among_the_flagged_has_the_variance_of_its_derivatives(seed):
    sample = followed(seed, rows=80)
    flagged = sample.scores[0] >= 3

    def found(mass):
        weights = plain_weights(sample.follow_up.subset(np.flatnonzero(flagged)), mass[flagged])
        return (mass[flagged] * weights) @ sample.positive[flagged] / mass.sum()

    share = paired_rates.between(sample, flagged, flagged & False, 1, False, True).positives
    influence = derivatives(found, 80)
    assert share.value == pytest.approx([found(np.ones(80))])
    assert share.standard_error == pytest.approx([np.sqrt(influence @ influence)])


def test_a_curve_that_ends_early_is_carried_forward_but_has_no_risk_at_the_horizon():
    follow_up = FollowUp(np.array([1.0, 2, 3, 4]), *np.array([[0, 1, 0, 0], [1, 0, 1, 1]]) > 0, 6)
    sample = Sample([np.arange(4.0)], follow_up.had_event).followed(follow_up)
    found = incidence.of(sample, np.array([0.0, 3, 6]), 0.95)
    assert (found.times.tolist(), found.at_risk.tolist()) == ([0, 2, 4], [4, 2, 0])
    assert found.risks == pytest.approx([0, 1 / 3, 1 / 3])
    assert np.isnan(found.at_horizon.estimate)


@pytest.mark.parametrize(
    ("horizon", "ticks"), [(1825, [0, 365, 730, 1095, 1460, 1825]), (36, [0, 9, 18, 27, 36])]
)
def test_numbers_at_risk_are_given_at_round_times(horizon, ticks):
    assert incidence.ticks(horizon).tolist() == ticks


@every_table
@pytest.mark.parametrize("counted", [False, True])
def test_a_resample_is_the_whole_analysis_of_the_rows_drawn(seed, counted):
    sample = followed(seed, rows=120, counted=counted)
    source, points = Weighted(sample), np.arange(sample.curve.last + 1)
    (found,) = source.at([points], np.random.default_rng(1), 5)
    units = source._units
    for tp, fp, drawn in zip(*found, units.bootstrap(np.random.default_rng(1), 5), strict=True):
        mass = np.bincount(units.rows, drawn, 120)
        mass *= plain_weights(sample.follow_up, mass)
        flagged = sample.scores[0] >= np.append(np.inf, sample.curve.values)[:, None]
        assert tp == pytest.approx(flagged @ (mass * sample.positive))
        assert fp == pytest.approx(flagged @ (mass * ~sample.positive))


@pytest.mark.parametrize("rows", [50, 5000, 70_000])
def test_each_unit_is_drawn_a_binomial_number_of_times(rows):
    drawn = Units(Design(), [np.arange(rows)]).bootstrap(np.random.default_rng(0), 350_000 // rows)
    assert (drawn.sum(axis=1) == rows).all()
    expected = distributions.binom.pmf(range(4), rows, 1 / rows)
    assert np.bincount(drawn.ravel())[:4] / drawn.size == pytest.approx(expected, abs=0.003)


def test_a_clusters_rows_are_drawn_and_held_out_together():
    units = Units(Design(cluster=np.arange(60) // 3), [np.arange(60)])
    for drawn in (
        draw(np.random.default_rng(0), 500) for draw in (units.bootstrap, units.training)
    ):
        assert not np.ptp(drawn.reshape(500, 20, 3), axis=2).any()
    assert drawn.mean() == pytest.approx(0.8, abs=0.015)


def test_the_bootstrap_agrees_with_the_formula():
    sample = followed(1, rows=600)
    resampled = measurement.by_bootstrap(sample, areas.AUC, Plan(3000, 1)).variance(0).total
    assert resampled == pytest.approx(measurement.by_formula(sample).variance(0).total, rel=0.08)


def test_each_resample_chooses_its_own_best_cutoff():
    sample = followed(3, rows=150)
    found = selection.reselect(sample, criteria.YOUDEN, Plan(100, 1))
    rng = np.random.default_rng(np.random.SeedSequence(1, spawn_key=(0,)))
    ((tp, fp),) = Weighted(sample).at([np.arange(sample.curve.last + 1)], rng, 100)
    best = (tp / tp[:, -1:] - fp / fp[:, -1:]).max(axis=1)
    assert found.inside.sum(axis=0) - 1 == pytest.approx(best)


def test_equal_weights_meet_a_target_exactly_as_whole_cases_do():
    score, positive = np.arange(100.0), np.arange(100) % 10 > 6
    plain = Sample([score], positive)
    for weight in (1.1, 1.3, 7 / 3):
        weighted = replace(plain, design=Design(weight=np.where(positive, 1, weight)))
        measure, criterion = areas.Measure("specificity", 0.9, 0.9), criteria.min_specificity(0.9)
        assert measure.of(weighted.curve) == pytest.approx(measure.of(plain.curve))
        assert optima.best_points(weighted.curve, criterion) == optima.best_points(
            plain.curve, criterion
        )
