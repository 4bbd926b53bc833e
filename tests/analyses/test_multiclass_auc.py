import json
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rocwise
from rocwise import InputError
from rocwise_analyses import stats
from tests.analyses.calling import codes, tripled

TOOL = "multiclass_auc"
REFERENCE = json.loads((Path(__file__).parents[1] / "reference" / f"{TOOL}.json").read_text())
ORDER = REFERENCE["class_order"]
SEVERAL = REFERENCE["several"]["scores"]


def on_gos(table, scores=("s100b",), roles=None, **options):
    mapping = {"actual": "gos6", "scores": [*scores]} | (roles or {})
    return rocwise.run(TOOL, data=table, column_mapping=mapping, **{"class_order": ORDER} | options)


def on_classes(*classes):
    rows = [(label, value) for label, values in enumerate(classes) for value in values]
    table = pd.DataFrame(rows, columns=["gos6", "s100b"])
    return on_gos(table, class_order=[*range(len(classes))])


def ends(figure):
    return figure.estimate, figure.low, figure.high


def figures(report):
    values = report.values
    return np.array([ends(row.auc) for row in (values, *values.pairs, *values.one_vs_rest)])


@pytest.mark.parametrize("case", REFERENCE["one_score"])
def test_one_score_agrees_with_proc(asah, case):
    values = on_gos(asah, [case["score"]]).values
    assert values.auc.estimate == pytest.approx(case["auc"], abs=1e-12)
    expected = {(pair["first"], pair["second"]): pair["auc"] for pair in case["pairs"]}
    found = {(pair.first, pair.second): pair.auc.estimate for pair in values.pairs}
    assert found == pytest.approx(expected, abs=1e-12)


def test_several_scores_agree_with_proc(asah):
    values, expected = on_gos(asah, SEVERAL).values, REFERENCE["several"]
    assert values.auc.estimate == pytest.approx(expected["auc"], abs=1e-12)
    found = [row.auc.estimate for row in values.one_vs_rest]
    assert found == pytest.approx(expected["one_vs_rest"], abs=1e-12)


@pytest.mark.parametrize("scores", [["s100b"], SEVERAL])
def test_standard_error_is_the_jackknife(asah, scores):
    def area(table):
        own = scores * 4 if len(scores) == 1 else scores
        sides = [table[table["gos6"] == int(label)] for label in ORDER]
        signs = [
            np.sign(np.subtract.outer(*(sides[at][own[j]].to_numpy() for at in (j, k)))).mean()
            * (-1 if len(scores) == 1 and j < k else 1)
            for pair in combinations(range(4), 2)
            for j, k in (pair, pair[::-1])
        ]
        return (1 + np.mean(signs)) / 2

    left_out = pd.Series([area(asah.drop(row)) for row in asah.index]).groupby(asah["gos6"])
    variance = sum((len(each) - 1) * each.var(ddof=0) for _, each in left_out)
    assert on_gos(asah, scores).values.auc_se == pytest.approx(variance**0.5)


@pytest.mark.parametrize("roles", [{}, {"cluster": "age"}])
def test_a_class_against_the_rest_is_its_roc_curve(asah, roles):
    binary = rocwise.run(
        "roc_curve",
        data=asah,
        column_mapping={"actual": "gos6", "score": "s100b"} | roles,
        positive_class=1,
        negative_classes=[3, 4, 5],
    )
    for scores in (["s100b"], SEVERAL):
        last = on_gos(asah, scores, roles).values.one_vs_rest[-1]
        assert ends(last.auc) == pytest.approx(ends(binary.values.auc))


def test_two_classes_give_the_ordinary_auc(asah):
    mapping = {"actual": "outcome", "score": "s100b"}
    binary = rocwise.run("roc_curve", data=asah, column_mapping=mapping, positive_class="Poor")
    report = rocwise.run(TOOL, data=asah, column_mapping=mapping, class_order=["good", "poor"])
    assert ends(report.values.auc) == pytest.approx(ends(binary.values.auc))
    assert "this is the ordinary AUC" in report.narrative


@pytest.mark.parametrize("roles", [{}, {"cluster": "age"}])
@pytest.mark.parametrize("scores", [["wfns"], SEVERAL])
def test_counts_and_row_order_change_nothing(asah, scores, roles):
    counted = asah.assign(n=1 + asah.index % 3)
    rows = on_gos(counted.loc[counted.index.repeat(counted["n"])], scores, roles)
    table = on_gos(counted[::-1], scores, roles | {"count": "n"})
    assert figures(table) == pytest.approx(figures(rows))
    assert table.narrative == rows.narrative


def test_repeating_each_patient_adds_no_information(asah):
    once, thrice = on_gos(asah), on_gos(tripled(asah), roles={"cluster": "id"})
    assert thrice.values.auc_se == pytest.approx(once.values.auc_se)
    assert '"4" has only 6 cases' in once.narrative
    assert '"4" has only 6 clusters' in thrice.narrative


def test_a_score_may_run_either_way_for_its_class(asah):
    directions = ["higher", "lower", "higher", "higher"]
    flipped = on_gos(asah.assign(age=-asah["age"]), SEVERAL, directions=directions)
    assert figures(flipped) == pytest.approx(figures(on_gos(asah, SEVERAL)))


@pytest.mark.parametrize(
    ("scores", "options", "message"),
    [
        (["s100b"], {"class_order": None}, '"1", "3", "4" and "5". Set `class_order`'),
        (["s100b"], {"class_order": [5, 4, 3]}, 'leaves out "1"'),
        (["s100b"], {"class_order": [5, 4, 3, 3.0]}, "twice"),
        (["s100b"], {"class_order": [5, 4, 3, 2, 1]}, 'names "2"'),
        (["s100b"], {"direction": "lower"}, "alone sets the direction"),
        (["s100b", "ndka"], {}, "2 scores for 4 classes"),
    ],
)
def test_never_guesses_an_order(asah, scores, options, message):
    with pytest.raises(InputError, match=message):
        on_gos(asah, scores, **options)


def test_refuses_more_than_it_can_hold(asah, monkeypatch):
    monkeypatch.setattr(stats.roc.multiclass, "MOST_ROWS_TIMES_CLASSES", 400)
    with pytest.raises(InputError, match="at most 100 rows"):
        on_gos(asah)


def test_a_wrong_order_is_reported_as_it_is(asah):
    backwards = on_gos(asah, class_order=ORDER[::-1])
    assert backwards.values.auc.estimate == pytest.approx(1 - REFERENCE["one_score"][0]["auc"])
    assert backwards.narrative.startswith("The AUC is 0.349, under the 0.5 of chance")
    swapped = on_classes(range(20), range(40, 60), range(20, 40))
    assert 'backwards for "1" against "2"' in swapped.narrative


def test_separation_keeps_an_interval():
    report = on_classes(range(20), range(20, 40), range(40, 60))
    assert codes(report) == {"perfect_separation"}
    assert 0.8 < report.values.auc.low < 0.98


def test_a_class_of_one_leaves_only_the_other_pairs_an_interval():
    report = on_classes([1, 2, 4], [3, 5, 7], [6])
    assert report.values.auc.low is report.values.p_value is None
    assert [pair.second for pair in report.values.pairs if pair.auc.low] == ["1"]
    assert "small_sample" in codes(report)


def test_many_classes_fit_in_a_result():
    report = on_classes(*np.random.default_rng(1).normal(np.arange(40)[:, None] / 9, 1, (40, 12)))
    shown = report.structured()
    assert len(shown["values"]["pairs"]) < shown["values"]["n_pairs"] == 780
    assert len(json.dumps(shown)) < 20_000
    assert "reversed_pairs" not in codes(report)
