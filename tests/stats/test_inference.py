"""The intervals of areas, against their definitions in the manual."""

import math

import numpy as np
import pytest
from scipy import stats

from rocwise_analyses.stats.design.sample import Sample
from rocwise_analyses.stats.design.sampling import Design
from rocwise_analyses.stats.methods import Method
from rocwise_analyses.stats.resampling.plan import Plan
from rocwise_analyses.stats.roc import inference, measurement
from rocwise_analyses.stats.roc.areas import AUC, Measure
from tests import witness

Z = stats.norm.ppf(0.975)


def hanley_mcneil(auc, m, n):
    q1, q2 = auc / (2 - auc), 2 * auc**2 / (1 + auc)
    return (auc * (1 - auc) + (m - 1) * (q1 - auc**2) + (n - 1) * (q2 - auc**2)) / (m * n)


def score_method(score, positive):
    """The distance of any area from the estimate, and its degrees of freedom."""
    sides = witness.placements(score, positive)
    sizes, auc, parts = [*map(len, sides)], sides[0].mean(), witness.delong_parts(sides)

    def model(area):
        return hanley_mcneil(max(area, 1 - area), min(sizes), max(sizes))

    misranked = min(sizes) * min(auc, 1 - auc)
    scale = (misranked * sum(parts) / model(auc) + 0.5) / (misranked + 0.5) if misranked else 1

    def variance(area):
        excess = [0]
        for own, other, sign in ((positive, ~positive, 1), (~positive, positive, -1)):
            mine, theirs = sign * score[own], sign * score[other]
            weight = sum((mine == value).mean() ** 2 for value in set(theirs))
            ends = (sign * score).min(), (sign * score).max()
            bottom, top = ((theirs < end).mean() + (theirs == end).mean() / 2 for end in ends)
            growth = (top - area) * (area - bottom) - (top - auc) * (auc - bottom)
            excess.append(weight * (sum(parts) + growth / len(mine) - scale * model(area)))
        return scale * model(area) + max(excess)

    df = witness.welch_df(parts, sizes) if misranked else math.inf
    return lambda area: abs(auc - area) / math.sqrt(variance(area)), df


def flags(hits, positives, alarms, negatives):
    score = np.r_[np.arange(positives) < hits, np.arange(negatives) < alarms] * 1.0
    return score, np.arange(positives + negatives) < positives


SAMPLES = {
    "untied": witness.scores(1, 14, 37, decimals=9),
    "few negatives": witness.scores(2, 40, 9, decimals=9, shift=2.5),
    "under chance": witness.scores(3, 12, 30, decimals=9, shift=-1),
    "few levels": witness.scores(4, 15, 45, decimals=0),
    "no positive flagged": flags(0, 50, 30, 1000),
    "no negative flagged": flags(300, 400, 0, 12),
    "binary": flags(3, 20, 5, 200),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_the_default_interval_holds_the_areas_within_t_of_the_estimate(name):
    score, positive = SAMPLES[name]
    distance, df = score_method(score, positive)
    found = inference.of_auc(measurement.by_formula(Sample([score], positive)), 0.9)
    auc, low, high = found.interval.figures
    assert low < auc < high
    assert [distance(low), distance(high)] == pytest.approx([stats.t.ppf(0.95, df)] * 2)
    assert found.p_value == pytest.approx(2 * stats.t.sf(distance(0.5), df))
    assert found.interval.methods == (Method.DELONG, Method.AUC_SCORE)


def test_a_class_wholly_on_one_value_has_the_variance_of_a_proportion():
    """Half of Wilson's limit for no positives flagged in 50, since AUC = (Se + Sp) / 2."""
    score, positive = flags(0, 50, 30, 100_000)
    found = inference.of_auc(measurement.by_formula(Sample([score], positive)), 0.95).interval
    assert found.high - found.estimate == pytest.approx(witness.wilson(0, 50, Z)[1] / 2, rel=0.01)


@pytest.mark.parametrize("method", ["delong_score", "delong", "delong_logit", "hanley_mcneil"])
def test_separated_classes_get_newcombes_interval_whatever_was_asked(method):
    sample = Sample([np.arange(30.0)], np.arange(30) >= 18)
    found = inference.of_auc(measurement.by_formula(sample), 0.95, method).interval
    low = witness.root(lambda a: 1 - a - Z * math.sqrt(hanley_mcneil(a, 12, 18)), 0.5, 0.999)
    assert found.figures == pytest.approx((1, low, 1))
    assert (found.methods == (Method.AUC_SCORE_INSTEAD,)) == (method != "delong_score")
    assert inference.working_variance(measurement.by_formula(sample)) == pytest.approx(
        ((1 - low) / Z) ** 2
    )


def test_the_conventional_interval_of_separated_classes_is_a_point():
    measured = measurement.by_formula(Sample([np.arange(30.0)], np.arange(30) >= 18))
    assert inference.of_measure(measured, 0.95, conventional=True).figures == (1, 1, 1)


def test_the_published_intervals_and_their_tests():
    score, positive = SAMPLES["untied"]
    sides = witness.placements(score, positive)
    auc, error = sides[0].mean(), math.sqrt(sum(witness.delong_parts(sides)))
    measured, both = measurement.by_formula(Sample([score], positive)), np.array([0, -Z, Z])
    for method, own in (("delong", error), ("hanley_mcneil", hanley_mcneil(auc, 14, 37) ** 0.5)):
        found = inference.of_auc(measured, 0.95, method)
        assert found.interval.figures == pytest.approx(auc + both * own)
        assert found.p_value == pytest.approx(2 * stats.norm.sf((auc - 0.5) / own))
    found, centre = inference.of_auc(measured, 0.95, "delong_logit"), math.log(auc / (1 - auc))
    on_logit = error / (auc * (1 - auc))
    assert found.interval.figures == pytest.approx(stats.logistic.cdf(centre + both * on_logit))
    assert found.p_value == pytest.approx(2 * stats.norm.sf(centre / on_logit))
    resampled = measurement.by_bootstrap(Sample([score], positive), AUC, Plan(500, 1))
    found = inference.of_measure(resampled, 0.9)
    assert (found.low, found.high) == pytest.approx(np.quantile(resampled.replicates, [0.05, 0.95]))
    assert found.methods == (Method.BOOTSTRAP, Method.AUC_PERCENTILE)


def test_clusters_take_their_degrees_of_freedom_from_the_smaller_class():
    score, positive, cluster = witness.clustered(0)
    sample = Sample([score], positive, Design(cluster=cluster))
    variance = measurement.by_formula(sample).variance(0)
    fewest = min(len(set(cluster[side])) for side in (positive, ~positive))
    assert variance.df(sample.units) == fewest - 1


@pytest.mark.parametrize("focus", ["specificity", "sensitivity"])
@pytest.mark.parametrize(("low", "high"), [(0.9, 1), (0.5, 0.97), (0.3, 0.6)])
@pytest.mark.parametrize(("m", "n", "shift"), [(30, 45, 1), (150, 220, 3), (200, 300, 0.3)])
def test_a_regions_limits_solve_the_score_equation(focus, low, high, m, n, shift):
    score, positive = witness.scores(7, m, n, decimals=9, shift=shift)
    measured = measurement.by_bootstrap(
        Sample([score], positive), Measure(focus, low, high), Plan(4000, 1)
    )
    (drawn,), h = measured.replicates, measured.values[0]
    variance = drawn.var(ddof=1)
    skew = np.mean((drawn - drawn.mean()) ** 3) / variance if np.ptp(drawn) else 0
    other, own = (m, n) if focus == "specificity" else (n, m)

    def distance(growth):
        if not (variance or growth):
            return 0
        return witness.root(lambda d: d**2 - Z**2 * (variance + growth * d), 1e-12, 9)

    def unseen(size):
        return stats.beta.ppf(0.975, 1, size)

    below = max(
        distance(max(h**2 * (1 / (own * (1 - low)) + 1 / other) / 2, -skew)),
        h * unseen(other),
        h * (unseen(own) - (1 - high)) / (high - low),
    )
    above = distance(max((1 - h) ** 2 / (2 * other), skew))
    found = inference.of_region(measured, 0.95)
    assert found.figures == pytest.approx((h, max(0, h - below), min(1, h + above)), abs=1e-4)
    assert found.methods == (Method.BOOTSTRAP, Method.REGION_SCORE)


def test_a_region_that_cannot_vary_records_the_interval_that_it_got():
    sample = Sample([np.arange(60.0)], np.arange(60) >= 30)
    measured = measurement.by_bootstrap(sample, Measure("specificity", 0.8, 1), Plan(100, 1))
    assert Method.REGION_SCORE in inference.of_region(measured, 0.95, "percentile").methods
    published = inference.of_measure(measured, 0.95, conventional=True)
    assert published == (1, 1, 1, (Method.BOOTSTRAP, Method.REGION_PERCENTILE))


def test_a_region_by_formula_has_a_symmetric_conventional_interval():
    measured = measurement.by_formula(
        Sample([SAMPLES["untied"][0]], SAMPLES["untied"][1]), Measure(low=0.2)
    )
    found = inference.of_measure(measured, 0.95, conventional=True)
    assert found.high - found.estimate == pytest.approx(Z * measured.variance(0).total ** 0.5)
    assert found.methods == (Method.INFLUENCE, Method.REGION_WALD)


@pytest.mark.parametrize("focus", ["specificity", "sensitivity"])
def test_the_influence_on_a_region_is_its_derivative_by_each_cases_weight(focus):
    score, positive = witness.scores(3, 13, 17, decimals=0)
    measure, base = Measure(focus, 0.35, 0.88), np.full(30, 10**6)
    moved = [
        measure.of(Sample([score], positive, Design(base + (np.arange(30) == i))).curve)
        for i in range(30)
    ]
    slopes = (np.array(moved) - measure.of(Sample([score], positive).curve)) * 10**6
    variance = sum(slopes[side].var(ddof=1) * side.sum() for side in (positive, ~positive))
    found = measurement.by_formula(Sample([score], positive), measure).variance(0).total
    assert found == pytest.approx(variance, rel=1e-4)
