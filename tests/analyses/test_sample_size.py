import json
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import rocwise
from rocwise import InputError
from rocwise.display import images
from tests.analyses.calling import codes, on_scores

WITNESS = json.loads((Path(__file__).parents[1] / "reference" / "sample_size.json").read_text())
STUDIES = 4000


def plan(**options):
    return rocwise.run("sample_size", **options)


def placements(values, aucs, correlation=0):
    """For each score, the placements of the positives and of the negatives in many studies."""
    sizes = values.n_positive, values.n_negative
    noise = np.random.default_rng(1).normal(size=(2, STUDIES, sum(sizes)))
    noise[1] = correlation * noise[0] + np.sqrt(1 - correlation**2) * noise[1]
    scores = noise[: len(aucs)]
    scores[..., : sizes[0]] += np.sqrt(2) * stats.norm.ppf(aucs)[:, None, None]
    ranks = np.split(scores.argsort().argsort(), sizes[:1], axis=-1)
    positives, negatives = (each - each.argsort().argsort() for each in ranks)
    return positives / sizes[1], 1 - negatives / sizes[0]


def delong_error(*sides):
    return np.sqrt(sum(side.var(axis=-1, ddof=1) / side.shape[-1] for side in sides))


@pytest.mark.parametrize(
    "case", [c for c in WITNESS if c["options"]["auc"] < c["options"].get("other_auc", 1)]
)
def test_obuchowskis_formula_is_procs_with_the_lower_auc_first(case):
    found = plan(**case["options"]).values.obuchowski.model_dump()
    assert found == pytest.approx({name: case[name] for name in found}, rel=1e-9)


def test_where_procs_formula_holds_the_answer_is_its_own():
    report = plan(auc=0.73, controls_per_case=1.7, power=0.9)
    assert report.narrative.startswith("The study needs 25 positive and 43 negative cases")
    assert "pROC" not in report.narrative


@pytest.mark.parametrize(("auc", "ratio"), [(0.65, 1), (0.8, 0.3), (0.75, 8), (0.85, 1)])
def test_a_size_delivers_its_power_against_chance(auc, ratio):
    values = plan(auc=auc, controls_per_case=ratio, power=0.9).values
    areas = placements(values, [auc])[0].mean(axis=-1)
    pairs = values.n_positive * values.n_negative
    power = np.mean(areas > 0.5 + 1.96 * np.sqrt((values.n_total + 1) / (12 * pairs)))
    assert 0.89 < power < 0.95


@pytest.mark.parametrize(
    "options",
    [
        {"auc": 0.85, "other_auc": 0.75, "correlation": 0.6},
        {"auc": 0.97, "other_auc": 0.92, "correlation": 0.6, "controls_per_case": 3},
        {"auc": 0.85, "other_auc": 0.83, "correlation": 0.7, "margin": 0.05},
    ],
)
def test_a_size_delivers_its_power_to_compare(options):
    values = plan(**options).values
    sides = placements(values, [options["auc"], options["other_auc"]], options["correlation"])
    gaps = [first - second for first, second in sides]
    statistics = (gaps[0].mean(axis=-1) + options.get("margin", 0)) / delong_error(*gaps)
    assert 0.78 < np.mean(statistics > 1.96) < 0.9


@pytest.mark.parametrize(("auc", "ratio"), [(0.8, 1), (0.95, 5)])
def test_a_size_delivers_its_width(auc, ratio):
    values = plan(auc=auc, width=0.1, controls_per_case=ratio).values
    generator, shift = np.random.default_rng(1), np.sqrt(2) * stats.norm.ppf(auc)
    widths = []
    for _ in range(150):
        positives = generator.normal(shift, size=values.n_positive)
        found = on_scores("roc_curve", positives, generator.normal(size=values.n_negative)).values
        widths.append(found.auc.high - found.auc.low)
    assert np.median(widths) == pytest.approx(0.1, rel=0.08)


def test_a_rate_gets_the_first_size_at_which_wilsons_interval_fits():
    values = plan(sensitivity=0.5, specificity=0.9, width=0.1).values
    assert values.n_positive == 381  # 1.96^2 * (1 / 0.1^2 - 1), rounded up
    assert values.n_negative == 141
    wilson = stats.binomtest(126, 140).proportion_ci(method="wilson")
    found = plan(specificity=0.9, n_negative=140).values
    assert (
        found.intervals["specificity"].low,
        found.intervals["specificity"].high,
    ) == pytest.approx(wilson)
    assert wilson.high - wilson.low > 0.1
    assert found.n_positive is None


@pytest.mark.parametrize(("prevalence", "sizes"), [(0.1, (141, 1269)), (0.9, (2205, 245))])
def test_at_a_prevalence_the_scarcer_class_sets_the_size(prevalence, sizes):
    values = plan(sensitivity=0.9, specificity=0.8, width=0.1, prevalence=prevalence).values
    assert (values.n_positive, values.n_negative) == sizes


@pytest.mark.parametrize(
    "options", [{"auc": 0.6, "alternative": "one_sided"}, {"auc": 0.7, "other_auc": 0.8}]
)
def test_the_size_is_the_smallest_with_the_power(options):
    values = plan(**options).values
    fewer, enough = (plan(**options, n_positive=values.n_positive - less) for less in (1, 0))
    assert fewer.values.power < 0.8 <= enough.values.power == values.power
    assert values.if_weaker.power < 0.65


def test_the_order_of_two_aucs_does_not_matter():
    assert (
        plan(auc=0.97, other_auc=0.92).values.n_total
        == plan(auc=0.92, other_auc=0.97).values.n_total
    )


def test_a_high_auc_gets_ten_in_each_class_and_procs_four_are_named():
    report = plan(auc=0.95, power=0.9, alternative="one_sided")
    assert (report.values.n_positive, report.values.n_negative) == (10, 10)
    assert codes(report) == {"smallest_size"}
    assert "3.9 positive cases: too few" in report.advice[0]


@pytest.mark.parametrize(
    "options", [{"auc": 0.7}, {"sensitivity": 0.9, "specificity": 0.8, "width": 0.1}]
)
def test_the_chart_marks_the_study(options):
    report = plan(**options)
    chart = next(card for card in report.cards if card.kind == "chart")
    assert f"({report.values.n_total} in all)" in images.svg(chart.vega_lite)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "either `auc`"),
        ({"auc": 0.8, "sensitivity": 0.9}, "either `auc`"),
        ({"auc": 0.5}, "is chance"),
        ({"auc": 0.500001}, "over 1,000,000,000"),
        ({"auc": 0.8, "other_auc": 0.8}, "give `margin`"),
        ({"auc": 0.75, "other_auc": 0.8, "margin": 0.05}, "no study could show"),
        ({"auc": 0.8, "correlation": 0.5}, "`correlation` would be ignored"),
        ({"auc": 0.8, "width": 0.1, "power": 0.9}, "`power` would be ignored"),
        ({"auc": 0.8, "n_positive": 30, "power": 0.9}, "`power` would be ignored"),
        ({"auc": 0.8, "prevalence": 0.1, "controls_per_case": 2}, "mix of the classes once"),
        ({"sensitivity": 0.9}, "Give `width`"),
        ({"sensitivity": 0.9, "n_negative": 50}, "Give `n_positive`"),
    ],
)
def test_refusals_name_the_argument(options, message):
    with pytest.raises(InputError, match=message):
        plan(**options)


def test_each_tabled_size_prints_an_interval_of_its_own():
    table = plan(sensitivity=0.9985, width=0.001).cards[1]
    assert len({row[-1] for row in table.rows}) == len(table.rows) == 6


def test_the_answer_states_its_model_and_the_power_of_a_subtype_marker():
    report = plan(auc=0.7, controls_per_case=5)
    assert report.values.power_if_subtype < report.values.power - 0.05
    assert "raised in only some of the positives" in report.narrative
