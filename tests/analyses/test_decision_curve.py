import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from rocwise import InputError
from rocwise.display import images
from tests.analyses.calling import codes, on_asah, on_scores, tripled

TOOL = "decision_curve"
WITNESS = json.loads((Path(__file__).parents[1] / "reference" / f"{TOOL}.json").read_text())
MODELS = {"scores": ["marker", "grade"]}


@pytest.fixture
def risks(asah):
    return asah.assign(marker=asah.s100b / (asah.s100b + 0.3), grade=(2 * asah.wfns - 1) / 10)


def table(figures):
    return np.array([[each.estimate, each.low, each.high] for each in figures], dtype=float)


def everything(values):
    lists = [
        each for curve in values.curves for each in (curve.net_benefit, curve.interventions_avoided)
    ]
    return np.vstack([*map(table, lists), *(table(pair.difference) for pair in values.differences)])


@pytest.mark.parametrize("case", WITNESS)
def test_estimates_are_those_of_dcurves(risks, case):
    options = {"thresholds": case["thresholds"], "prevalence": case["prevalence"]}
    values, expected = on_asah(risks, TOOL, MODELS, **options).values, case["models"]
    assert values.treat_all == pytest.approx(expected["all"]["net_benefit"])
    for curve in values.curves:
        own = expected[curve.name]
        assert table(curve.net_benefit)[:, 0] == pytest.approx(own["net_benefit"])
        avoided = table(curve.interventions_avoided)[:, 0]
        assert avoided == pytest.approx(own["net_intervention_avoided"], abs=1e-9)
    gap = np.subtract(expected["marker"]["net_benefit"], expected["grade"]["net_benefit"])
    assert table(values.differences[0].difference)[:, 0] == pytest.approx(gap)


def test_a_model_that_treats_all_has_the_interval_of_the_prevalence(risks):
    benefit = (
        on_asah(risks, TOOL, {"score": "grade"}, thresholds=[0.1]).values.curves[0].net_benefit
    )
    wilson = np.array(stats.binomtest(41, 113).proportion_ci(method="wilson"))
    assert table(benefit)[0, 1:] == pytest.approx((wilson - 0.1) / 0.9)


@pytest.mark.parametrize("prevalence", [None, 0.1])
@pytest.mark.parametrize("is_clustered", [False, True])
def test_large_samples_have_the_sandwich_interval(prevalence, is_clustered):
    generator = np.random.default_rng(0)
    cluster = generator.integers(0, 4000, 20_000)
    shared = generator.normal(size=(3, 4000))[:, cluster]
    is_poor = shared[0] + generator.normal(size=20_000) > 0.5
    marker, grade = stats.norm.cdf(shared[1:] + generator.normal(size=20_000) / 2 + is_poor - 1)
    data = pd.DataFrame({"outcome": np.where(is_poor, "Poor", "Good"), "id": cluster})
    mapping = MODELS | ({"cluster": "id"} if is_clustered else {})
    values = on_asah(
        data.assign(marker=marker, grade=grade),
        TOOL,
        mapping,
        thresholds=[0.3],
        prevalence=prevalence,
    ).values

    def reach(treated):
        gain = treated * np.where(is_poor, 1, -0.3 / 0.7)
        pull = (gain - gain.mean()) / len(gain)
        if prevalence:
            for rows, share in (is_poor, prevalence), (~is_poor, 1 - prevalence):
                pull[rows] = share * (gain[rows] - gain[rows].mean()) / rows.sum()
        return 1.96 * np.linalg.norm(np.bincount(cluster, pull) if is_clustered else pull)

    one, other = (marker >= 0.3) * 1, (grade >= 0.3) * 1
    expected = reach(one), reach(one - 1) * 0.7 / 0.3, reach(one - other)
    _, low, high = everything(values)[[0, 1, 4]].T
    assert (high - low) / 2 == pytest.approx(expected, rel=0.01)


def test_the_narrative_says_where_a_model_helps(risks):
    report = on_asah(risks, TOOL, {"score": "grade"}, thresholds=[0.5, 0.05, 0.3, 0.2, 0.2, 0.95])
    assert report.values.thresholds == [0.05, 0.2, 0.3, 0.5, 0.95]
    assert report.narrative.startswith(
        'For outcome "Poor", acting on grade beats both treating all and treating none at risk '
        "thresholds of 20% to 50%"
    )


def test_a_tie_with_a_default_policy_is_no_gain():
    # At 40%, two true positives are worth exactly three false ones.
    report = on_scores(TOOL, [0.9, 0.9, 0.1], [0.9] * 3 + [0.1] * 4, thresholds=[0.4])
    assert report.values.curves[0].better == []


def test_a_backwards_model_opens_with_the_remedy(risks):
    report = on_asah(risks.assign(grade=1 - risks.grade), TOOL, {"score": "grade"})
    assert "below_chance" in codes(report)
    assert report.narrative.startswith("On grade, positive cases have a lower mean risk")
    assert report.values.curves[0].clearly_worse


def test_only_risks_far_from_the_prevalence_point_to_calibration(risks):
    assert "calibration" not in on_asah(risks, TOOL, {"score": "grade"}).text()
    report = on_asah(risks, TOOL, {"score": "grade"}, prevalence=0.02)
    assert codes(report) == {"miscalibrated"}
    assert "calibration" in report.advice[0]


def test_default_thresholds_suit_the_prevalence(risks):
    assert on_asah(risks, TOOL, MODELS).values.thresholds[::9] == [0.05, 0.5, 0.95]
    rare = on_asah(risks, TOOL, MODELS, prevalence=0.002).values
    assert rare.thresholds[::9] == [0.001, 0.01, 0.019]


def test_percentages_and_complements_are_the_same_risks(risks):
    expected = everything(on_asah(risks, TOOL, {"score": "grade"}).values)
    percentages = risks.assign(grade=20 * risks.wfns - 10)
    with pytest.raises(InputError, match=r"from 10 to 90.*set `percent: true`"):
        on_asah(percentages, TOOL, {"score": "grade"})
    as_percent = on_asah(percentages, TOOL, {"score": "grade"}, percent=True)
    assert (everything(as_percent.values) == expected).all()
    survival = risks.assign(grade=(11 - 2 * risks.wfns) / 10)
    as_complement = on_asah(survival, TOOL, {"score": "grade"}, direction="lower")
    assert (everything(as_complement.values) == expected).all()
    assert "complement of grade" in as_complement.narrative


@pytest.mark.parametrize(
    ("positives", "negatives", "options", "message"),
    [
        ([2, 0.5], [-0.5, 0], {}, "from -0.5 to 2, and a probability"),
        ([120, 50], [1, 0], {"percent": True}, "between 0 and 100%"),
        (["0.5", "0.6"], ["<0.01", "0.2"], {}, "no exact probability"),
        (["b", "b"], ["a", "b"], {"score_levels": ["a", "b"]}, "ordered labels"),
        ([0.5, 0.6], [0.1, 0.2], {"thresholds": [20]}, "`thresholds.0`"),
    ],
)
def test_what_is_no_probability_is_refused(positives, negatives, options, message):
    with pytest.raises(InputError, match=message):
        on_scores(TOOL, positives, negatives, **options)


@pytest.mark.parametrize("roles", [MODELS, MODELS | {"cluster": "id"}])
@pytest.mark.parametrize("prevalence", [None, 0.2])
def test_counts_and_row_order_change_nothing(risks, roles, prevalence):
    counted = risks.assign(n=np.arange(len(risks)) % 3 + 1, id=np.arange(len(risks)) // 2)
    repeated = counted.loc[counted.index.repeat(counted.n)].sample(frac=1, random_state=0)
    one = on_asah(counted, TOOL, roles | {"count": "n"}, prevalence=prevalence).values
    other = on_asah(repeated, TOOL, roles, prevalence=prevalence).values
    assert one.model_dump() == other.model_dump()


def test_copies_within_a_cluster_narrow_no_interval(risks):
    plain = everything(on_asah(risks, TOOL, MODELS).values)
    clustered = everything(on_asah(tripled(risks), TOOL, MODELS | {"cluster": "id"}).values)
    assert np.diff(clustered[:, 1:]) == pytest.approx(np.diff(plain[:, 1:]), rel=0.04)


@pytest.mark.parametrize("prevalence", [None, 0.2])
def test_no_interval_collapses(risks, prevalence):
    perfect = np.where(risks.outcome == "Poor", 0.8, 0.2)
    data = risks.assign(marker=perfect, grade=perfect)
    estimate, low, high = everything(on_asah(data, TOOL, MODELS, prevalence=prevalence).values).T
    assert ((low <= estimate) & (estimate <= high) & (high - low > 0.01)).all()


def test_one_positive_gives_no_interval():
    report = on_scores(TOOL, [0.8], [0.1, 0.2, 0.6])
    assert np.isnan(everything(report.values)[:, 1:]).all()
    assert "chance" not in report.narrative


def test_the_most_models_and_thresholds_fit_and_can_be_drawn(risks):
    models = {f"model {power}": risks.marker ** (power / 3) for power in range(1, 8)}
    data, thresholds = risks.assign(**models), [step / 101 for step in range(1, 101)]
    report = on_asah(data, TOOL, {"scores": [*models][:6]}, thresholds=thresholds)
    assert len(json.dumps(report.structured(), separators=(",", ":"))) < 20_000
    assert report.structured()["values"]["n_thresholds"] == 100
    chart = next(card for card in report.cards if card.kind == "chart")
    assert "model 1 minus each other model" in images.svg(chart.vega_lite)
    with pytest.raises(InputError, match="at most 6 `scores`"):
        on_asah(data, TOOL, {"scores": [*models]})
