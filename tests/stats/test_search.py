"""The optima of a curve and of its resamples, against trying every rule in exact fractions."""

import numpy as np
import pytest

from rocwise_analyses.shared.choosing import CutoffOptions
from rocwise_analyses.stats import Design, Sample
from rocwise_analyses.stats.curve import Counts, Curve, curve_of
from rocwise_analyses.stats.cutoff import criteria, optima, search
from rocwise_analyses.stats.cutoff.blocks import Blocks
from rocwise_analyses.stats.cutoff.criteria import YOUDEN
from rocwise_analyses.stats.resampling import clusters
from tests import witness

every_criterion = pytest.mark.parametrize("settings", witness.CRITERIA, ids=str)


def drawn_beforehand(counts):
    def look_up(ranges, point):
        return counts.tp[ranges.resample, point], counts.fp[ranges.resample, point]

    return search.Resamples(counts.tp[:, -1], counts.fp[:, -1], look_up)


@every_criterion
def test_all_tied_optima_are_found(settings):
    objective = CutoffOptions(**settings).objective()
    for seed in range(40):
        score, positive = witness.scores(seed, 10, 10 + seed % 3 * 5, shift=seed % 4 / 2)
        curve = curve_of(score, positive)
        found = [
            (curve.tp[point], curve.fp[point]) for point in optima.best_points(curve, objective)
        ]
        assert found == [rule[1:] for rule in witness.optima(score, positive, **settings)]


@every_criterion
def test_skipping_blocks_of_a_long_curve_loses_nothing(settings):
    score, positive = witness.scores(1, 300, 600, decimals=6, shift=0.8)
    curve = curve_of(score, positive)
    assert curve.last > 3 * optima.BLOCK
    best = optima.best_points(curve, CutoffOptions(**settings).objective())
    expected = witness.optima(score, positive, **settings)
    assert list(zip(*curve.at(best), strict=True)) == [rule[1:] for rule in expected]


@every_criterion
def test_the_lazy_search_gives_the_plain_answer_on_resamples_drawn_beforehand(settings):
    score, positive = witness.scores(2, 12, 16, shift=0.7)
    curve, rng = curve_of(score, positive), np.random.default_rng(0)
    drawn = [witness.resample(rng, positive) for _ in range(120)]
    thresholds = np.append(np.inf, curve.values)[:, None]
    counts = Counts(
        *(
            np.array([((score[rows] >= thresholds) & side[rows]).sum(axis=1) for rows in drawn])
            for side in (positive, ~positive)
        )
    )
    objective = CutoffOptions(**settings).objective()
    choices = search.choose(drawn_beforehand(counts), objective, curve.last)
    for rows, own, tp, fp, first, last in zip(
        drawn, zip(*counts, strict=True), *choices, strict=True
    ):
        expected = witness.optima(score[rows], positive[rows], **settings)
        assert (tp, fp) == (expected[0][1:] if expected else (-1, -1))
        if expected:
            same_rows = np.flatnonzero((own[0] == tp) & (own[1] == fp))
            assert (first, last) == (same_rows[0], same_rows[-1])


def test_optima_that_floats_cannot_tell_apart_are_settled_exactly():
    huge = 10**15
    tp, fp = np.array([0, huge // 2, huge - 1, huge]), np.array([0, 1, huge // 2 + 1, huge + 1])
    curve = Curve(np.array([3.0, 2.0, 1.0]), tp, fp)
    assert optima.best_points(curve, criteria.YOUDEN).tolist() == [1]


@pytest.mark.parametrize("training", [False, True])
@pytest.mark.parametrize("shift", [0, 1])
def test_counting_clusters_by_blocks_changes_no_choice(training, shift):
    rng = np.random.default_rng(0)
    positive, cluster = rng.random(9000) < 0.3, rng.permutation(9000) // 3
    sample = Sample([rng.normal(size=9000) + shift * positive], positive, Design(cluster=cluster))
    blocks, last = Blocks(sample), sample.curve.last
    drawn = blocks.clusters.draw(np.random.default_rng(1), 20, training)
    whole = clusters.counts_of(blocks.clusters.tables(np.arange(last + 1)), drawn)
    lazily = blocks.draw(np.random.default_rng(1), 20, training)
    ours, plain = (search.choose(each, YOUDEN, last) for each in (lazily, drawn_beforehand(whole)))
    assert np.array_equal(ours, plain)
