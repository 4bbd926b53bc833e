"""Lazily drawn resamples, by distribution, against resamples of rows."""

import numpy as np
import pytest

from rocwise_analyses.shared.choosing import CutoffOptions
from rocwise_analyses.stats import threads
from rocwise_analyses.stats.cutoff import criteria, selection
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.design.sampling import Design
from rocwise_analyses.stats.resampling.plan import Plan
from tests import witness

SCORE, POSITIVE = witness.scores(3, 15, 20)
SETTINGS = [witness.CRITERIA[0], witness.CRITERIA[7], witness.CRITERIA[8]]


def assert_same_mean(found, plain):
    errors = plain.std(axis=0) / np.sqrt(len(plain))
    assert (np.abs(found - plain.mean(axis=0)) < 4 * errors).all()


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
@pytest.mark.parametrize("cluster", [None, np.arange(35)], ids=["rows", "clusters of one"])
def test_optimism_is_that_of_the_plain_bootstrap(settings, cluster):
    rng, plain = np.random.default_rng(0), []
    for _ in range(600):
        rows = witness.resample(rng, POSITIVE)
        threshold = witness.midpoint_chosen(SCORE[rows], POSITIVE[rows], **settings)
        inside = witness.rates(SCORE[rows], POSITIVE[rows], threshold)
        plain.append(inside - witness.rates(SCORE, POSITIVE, threshold))
    sample = Sample([SCORE], POSITIVE, Design(cluster=cluster))
    reselections = selection.reselect(
        sample, CutoffOptions(**settings).objective(), Plan(20_000, 1)
    )
    assert_same_mean(reselections.optimism, np.array(plain))


@pytest.mark.parametrize("cluster", [None, np.arange(35)], ids=["rows", "clusters of one"])
def test_held_out_figures_are_those_of_plain_splits(cluster):
    rng, plain = np.random.default_rng(0), []
    for _ in range(1000):
        held = np.zeros(35, dtype=bool)
        held[rng.choice(np.flatnonzero(POSITIVE), 3, replace=False)] = True
        held[rng.choice(np.flatnonzero(~POSITIVE), 4, replace=False)] = True
        threshold = witness.midpoint_chosen(SCORE[~held], POSITIVE[~held], criterion="youden")
        plain.append(witness.rates(SCORE[held], POSITIVE[held], threshold))
    sample = Sample([SCORE], POSITIVE, Design(cluster=cluster))
    splits = selection.reselect(sample, criteria.YOUDEN, Plan(20_000, 1), held_out=True)
    assert_same_mean(splits.held_out, np.array(plain))


def test_urns_too_large_for_numpy_keep_the_hypergeometric_mean_and_variance():
    first, second, drawn = 3e9, 5e9, 6.4e9
    sizes = (np.full(20_000, int(size)) for size in (first, second, drawn))
    found = selection.without_replacement(np.random.default_rng(0), *sizes)
    variance = drawn * 3 / 8 * 5 / 8 * (1 - drawn / (first + second))
    assert found.mean() == pytest.approx(drawn * 3 / 8, abs=4 * (variance / 20_000) ** 0.5)
    assert found.var() == pytest.approx(variance, rel=0.04)


def test_the_number_of_threads_changes_nothing(monkeypatch):
    sample = Sample([witness.scores(1, 2000, 3000, 6)[0]], witness.scores(1, 2000, 3000, 6)[1])
    found = []
    for count in (1, 5):
        monkeypatch.setattr(threads, "THREADS", count)
        found.append(selection.reselect(sample, criteria.YOUDEN, Plan(4000, 1)).threshold)
    assert np.array_equal(*found)
