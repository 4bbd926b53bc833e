"""The three parts of a cutoff's interval, each from its definition."""

from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from rocwise_analyses.stats.cutoff import criteria, cutoff_interval, optima, selection
from rocwise_analyses.stats.cutoff.selection import Reselections
from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.design.sampling import Design
from rocwise_analyses.stats.resampling.plan import Plan
from tests import witness


def widened(sample, criterion, confidence=0.95):
    """The points at the ends, where every resample agrees with the sample."""
    chosen = int(optima.best_points(sample.curve, criterion)[0])
    same = np.full(9, selection.threshold_at(sample.curve, chosen)), np.full(9, chosen)
    ends = cutoff_interval.ends(
        sample, criterion, chosen, Reselections(*same, None, None, None, 0), confidence
    )
    return [end.point for end in ends]


def swayed(score, positive, extra, **criterion):
    """Looser points that more positives there would make best, and stricter by negatives."""
    rules = witness.rules(score, positive)
    m, n = rules[-1][1:]
    best = rules.index(witness.optima(score, positive, **criterion)[0])
    found = [best]
    for at in range(len(rules)):
        more_positives = [
            (tp + extra[0] * (i >= at), fp, m + extra[0], n) for i, (_, tp, fp) in enumerate(rules)
        ]
        more_negatives = [
            (tp, fp + extra[1] * (i > at), m, n + extra[1]) for i, (_, tp, fp) in enumerate(rules)
        ]
        table = more_positives if at > best else more_negatives
        merits = [
            witness.merit(
                sensitivity=Fraction(tp, p),
                specificity=1 - Fraction(fp, q),
                prevalence=Fraction(p, p + q),
                **criterion,
            )
            for tp, fp, p, q in table
        ]
        if merits[at] is not None and merits[at] == max(
            each for each in merits if each is not None
        ):
            found.append(at)
    return found


def not_shown_worse(score, positive, price, confidence, effects=(1, 1)):
    """For the objective sensitivity - price * false positive rate."""
    _, tp, fp = np.array(witness.rules(score, positive)).T
    rates = tp / tp[-1], fp / fp[-1]
    merit = rates[0] - price * rates[1]
    best = len(merit) - 1 - merit[::-1].round(12).argmax()
    one, other = (abs(rate - rate[best]) for rate in rates)
    variance = (
        effects[0] * one * (1 - one) / tp[-1] + effects[1] * price**2 * other * (1 - other) / fp[-1]
    )
    return np.flatnonzero(
        merit[best] - merit <= stats.norm.ppf(confidence) * variance**0.5 + 1e-12
    ).tolist()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("confidence", "extra"), [(0.95, 2), (0.999, 5)])
def test_under_a_target_it_reaches_as_far_as_a_few_more_cases_could_move_it(
    seed, confidence, extra
):
    score, positive = witness.scores(seed, 18, 25, decimals=9)
    for name in ("min_sensitivity", "min_specificity"):
        found = widened(Sample([score], positive), getattr(criteria, name)(0.7), confidence)
        points = swayed(score, positive, (extra, extra), criterion=name, target=0.7)
        assert found == [max(points), min(points)]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("m", "n"), [(12, 30), (40, 25)])
def test_youdens_holds_those_and_every_cutoff_not_shown_to_be_worse(seed, m, n):
    score, positive = witness.scores(seed, m, n, decimals=9, shift=1.5)
    points = swayed(score, positive, (2, 2), criterion="youden") + not_shown_worse(
        score, positive, 1, 0.95
    )
    assert widened(Sample([score], positive), criteria.YOUDEN) == [max(points), min(points)]


@pytest.mark.parametrize("shift", [0.1, 1])
def test_on_large_classes_only_the_cutoffs_not_shown_to_be_worse_are_added(shift, monkeypatch):
    monkeypatch.setattr(optima, "BLOCK", 2)  # so that the bound for skipping blocks is tight
    score, positive = witness.scores(0, 1000, 1500, decimals=3, shift=shift)
    points = not_shown_worse(score, positive, 1500 / (1.7 * 1000), 0.9)
    assert widened(Sample([score], positive), criteria.cost(1.7, None), 0.9) == [
        max(points),
        min(points),
    ]
    loose, strict = widened(Sample([score], positive), criteria.EQUAL_RATES)
    assert loose == strict


def test_clusters_widen_it_by_their_design_effects_and_their_mean_size():
    score, positive, cluster = witness.clustered(5, clusters=30, shift=1.5)
    sample, sides = Sample([score], positive, Design(cluster=cluster)), (positive, ~positive)
    flagged = score >= witness.optima(score, positive, "youden")[0][0]
    effects = [side.sum() / witness.effective_size(flagged[side], cluster[side]) for side in sides]
    extra = [round(2 * side.sum() / len(set(cluster[side]))) for side in sides]
    points = not_shown_worse(score, positive, 1, 0.95, effects) + swayed(
        score, positive, extra, criterion="youden"
    )
    assert widened(sample, criteria.YOUDEN) == [max(points), min(points)]
    points = swayed(score, positive, extra, criterion="min_sensitivity", target=0.7)
    assert widened(sample, criteria.min_sensitivity(0.7)) == [max(points), min(points)]


def test_the_percentile_ends_are_order_statistics_and_lie_within_the_interval():
    score, positive = witness.scores(0, 60, 60, decimals=9)
    sample = Sample([score], positive)
    reselections = selection.reselect(sample, criteria.EQUAL_RATES, Plan(400, 1))
    loose, strict = cutoff_interval.percentile_ends(reselections, 0.9)
    assert loose.threshold == np.quantile(reselections.threshold, 0.05, method="lower")
    assert strict.threshold == np.quantile(reselections.threshold, 0.95, method="higher")
    low, high = cutoff_interval.ends(sample, criteria.EQUAL_RATES, 60, reselections, 0.9)
    assert low.threshold <= loose.threshold < strict.threshold <= high.threshold


def test_the_percentile_ends_leave_out_whole_resamples():
    reselections = Reselections(np.arange(9.0), np.arange(9), None, None, None, 0)
    ends = [end.threshold for end in cutoff_interval.percentile_ends(reselections, 0.75)]
    assert ends == np.quantile(reselections.threshold, [0.125, 0.875]).tolist()


def test_many_clusters_widen_it_by_their_design_effects_alone():
    score, positive = witness.scores(0, 1000, 1500, decimals=3)
    points = not_shown_worse(score, positive, 1, 0.9, (1000 / 999, 1500 / 1499))
    tripled = Sample([score], positive, Design(np.full(2500, 3), np.arange(2500)))
    assert widened(tripled, criteria.YOUDEN, 0.9) == [max(points), min(points)]


@pytest.mark.parametrize("m", [999, 1000])
def test_a_few_more_cases_count_while_either_class_is_under_a_thousand(m):
    score, positive = witness.scores(0, m, 1500, decimals=9)
    loose, strict = widened(Sample([score], positive), criteria.min_sensitivity(0.7))
    assert (loose > strict) == (m < 1000)


@pytest.mark.parametrize("direction", [1, -1])
@pytest.mark.parametrize(("heap", "held"), [(3, True), (2, False)])
def test_the_gap_at_a_detection_limit_is_held_unless_it_is_twice_as_clearly_worse(
    heap, held, direction
):
    """It loses 9 negatives for no positive: 3 standard errors, between z and 2 z."""
    negatives, positives = np.r_[[0] * heap, 1:10, 2000:4000], np.r_[10:1010]
    score, positive = np.r_[positives, negatives] * 1.0, np.arange(len(negatives) + 1000) < 1000
    sample = Sample([direction * score], positive == (direction > 0))
    (chosen,) = optima.best_points(sample.curve, criteria.YOUDEN)
    at = np.array([chosen])
    resampled = Reselections(np.array([9.5 * direction]), at, None, None, None, 0)
    ends = cutoff_interval.ends(sample, criteria.YOUDEN, chosen, resampled, 0.95)
    assert (ends[::direction][0].threshold == 0) == held
