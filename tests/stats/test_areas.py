"""Areas and their variances, against pairs of rows, and resamples against resamples of rows."""

import numpy as np
import pytest

from rocwise_analyses.stats.curve import Counts, curve_and_cells, curve_of
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.design.sampling import Design
from rocwise_analyses.stats.resampling.plan import Plan, TooMuchWorkError
from rocwise_analyses.stats.roc import measurement
from rocwise_analyses.stats.roc.areas import AUC, Measure
from rocwise_analyses.stats.threads import ROWS_WORTH_A_THREAD
from tests import witness

REGIONS = [("specificity", 0.9, 1), ("specificity", 0.3, 0.65), ("sensitivity", 0.8, 0.95)]


def two_scores(positives, negatives, decimals):
    first, positive = witness.scores(5, positives, negatives, decimals)
    noise = np.random.default_rng(6).normal(size=len(first))
    return [first, (first + noise).round(decimals)], positive


@pytest.mark.parametrize("seed", range(10))
def test_the_area_is_the_share_of_pairs_won(seed):
    score, positive = witness.scores(seed, 7 + seed, 30, decimals=seed % 3)
    assert AUC.of(curve_of(score, positive)) == pytest.approx(witness.wins(score, positive).mean())


@pytest.mark.parametrize("region", REGIONS, ids=str)
def test_partial_areas_are_trapezoids_cut_at_the_bounds(region):
    for seed in range(15):
        score, positive = witness.scores(seed, 20, 10 + seed, decimals=seed % 3)
        measure = Measure(*region)
        area = measure.of(curve_of(score, positive)) * measure.width
        assert area == pytest.approx(witness.partial_area(score, positive, *region), abs=1e-14)


@pytest.mark.parametrize("count", [1, 2])
def test_the_covariance_is_delongs(count):
    scores, positive = two_scores(25, 40, 1)
    found = measurement.by_formula(Sample(scores[:count], positive)).covariance.matrix
    assert found == pytest.approx(witness.delong_covariance(scores[:count], positive))


def test_the_covariance_of_clusters_is_obuchowskis():
    scores, positive = two_scores(25, 40, 1)
    cluster = np.unique_inverse(np.random.default_rng(0).integers(0, 20, 65)).inverse_indices
    found = measurement.by_formula(
        Sample(scores, positive, Design(cluster=cluster))
    ).covariance.matrix
    plain = [
        [witness.obuchowski_covariance(a, b, positive, cluster) for a in scores] for b in scores
    ]
    assert found == pytest.approx(np.array(plain))


@pytest.mark.parametrize("region", [*REGIONS, ("sensitivity", 0.9, 0.9), ()], ids=str)
@pytest.mark.parametrize(("count", "decimals"), [(1, 6), (2, 6), (2, 0)])
def test_windowed_resamples_vary_as_resamples_of_rows_do(region, count, decimals):
    scores, positive = two_scores(900, 1500, decimals)
    scores, measure, rng = scores[:count], Measure(*region), np.random.default_rng(0)
    plain = []
    for _ in range(500):
        rows = witness.resample(rng, positive)
        values = [measure.of(curve_of(score[rows], positive[rows])) for score in scores]
        plain.append(values[0] - sum(values[1:]))
    drawn = measurement.by_bootstrap(Sample(scores, positive), measure, Plan(3000, 1)).replicates
    found = drawn[0] - drawn[1:].sum(axis=0)
    assert found.mean() == pytest.approx(np.mean(plain), abs=0.2 * np.std(plain))
    assert found.std() == pytest.approx(np.std(plain), rel=0.13)


@pytest.mark.parametrize("region", REGIONS, ids=str)
def test_a_window_holds_all_that_its_measure_needs(region):
    curve, measure = curve_of(*witness.scores(1, 20_000, 30_000, 6)), Measure(*region)
    window = measure.window(curve)
    tp, fp = curve.at(window)
    assert len(window) < 0.6 * len(curve.corners)
    assert measure.of_each(Counts(tp[None], fp[None]))[0] == pytest.approx(measure.of(curve))


@pytest.mark.parametrize("region", REGIONS, ids=str)
def test_past_the_budget_the_formula_stands_in_and_agrees_with_resampling(region):
    sample, measure = Sample(*two_scores(10_000, 15_000, 2)), Measure(*region)
    resampled = measurement.by_bootstrap(sample, measure, Plan(2000, 1))
    instead = measurement.by_bootstrap(sample, measure, Plan(2000, 1, budget=10))
    assert instead.replicates is None
    assert instead.covariance.matrix == pytest.approx(resampled.covariance.matrix, rel=0.15)


def test_past_the_budget_a_rate_at_one_place_is_refused():
    sample = Sample(*two_scores(100, 100, 2))
    with pytest.raises(TooMuchWorkError):
        measurement.by_bootstrap(sample, Measure("specificity", 0.9, 0.9), Plan(2000, 1, budget=10))


def test_a_curve_sorted_on_two_threads_is_the_curve_that_follows_rows():
    score, positive = witness.scores(0, ROWS_WORTH_A_THREAD, 1000, 2)
    threaded, (plain, _) = curve_of(score, positive), curve_and_cells(score, positive, None)
    for part in ("values", "tp", "fp"):
        assert np.array_equal(getattr(threaded, part), getattr(plain, part))


@pytest.mark.parametrize("region", [(0, 1), (0.5, 1)])
def test_merging_small_cells_changes_neither_the_centre_nor_the_spread(monkeypatch, region):
    """Two heaps side by side, one of each class, must not become a diagonal."""
    rng = np.random.default_rng(0)
    positive = rng.random(6000) < 0.4
    score = rng.normal(size=6000) + positive
    score[:1500] = np.where(positive[:1500], 1.0, 1.0000001)
    sample, measure, plan = (
        Sample([score], positive),
        Measure("specificity", *region),
        Plan(8000, 1),
    )
    whole = measurement.by_bootstrap(sample, measure, plan).replicates
    monkeypatch.setattr(measurement, "MOST_CELLS", 32)
    merged = measurement.by_bootstrap(sample, measure, plan).replicates
    assert not np.array_equal(merged, whole)
    assert merged.mean() == pytest.approx(whole.mean(), abs=0.06 * whole.std())
    assert merged.std() == pytest.approx(whole.std(), rel=0.035)
