import math

import pytest

from tests.loading import load, refusal, with_scores

UNDER = math.nextafter(0.01, 0)
LEVELS = ["None", "mild", "severe"]


@pytest.mark.parametrize(
    "gap", ["", " ", "NA", "n/a", "NaN", "NULL", "None", ".", "-", "#N/A", "#DIV/0!"]
)
def test_the_usual_spellings_of_missing_are_dropped_and_counted(gap):
    cohort, summary = load(with_scores(1, 2, gap))
    assert cohort.scores[0].tolist() == [1, 2]
    assert summary.rows_dropped == {"missing s": 1}


@pytest.mark.parametrize("word", ["haemolysed", "ND", "none", "<LOD"])
def test_another_word_is_refused_until_it_is_declared_missing(word):
    table = with_scores(1, 2, word)
    assert f'"{word}" in data row 3' in refusal(table)
    assert load(table, missing_values=[word.upper()])[1].rows_used == 2


@pytest.mark.parametrize(("cell", "code"), [("-999.0", -999), ("9,999", "9,999"), ("9,999", 9999)])
def test_a_numeric_code_for_missing_matches_by_value(cell, code):
    assert load(with_scores(1.5, 2, cell), missing_values=[code])[1].rows_used == 2


def test_a_word_in_a_row_that_is_out_does_no_harm():
    assert load("y,s\n1,2\n0,1\nNA,haemolysed\n")[1].rows_used == 2


def test_results_past_a_limit_rank_beyond_every_measured_value():
    cohort, _ = load(with_scores("<0.01", "0.01", "100", "> 100"))
    over = math.nextafter(100, math.inf)
    assert cohort.scores[0].tolist() == [UNDER, 0.01, 100, over]
    assert cohort.context.score.words == {UNDER: "<0.01", over: "> 100"}


def test_two_limits_on_one_side_tie_at_the_wider():
    cohort, _ = load(with_scores("<0,005", "<0,01", "0,5"))
    assert cohort.scores[0].tolist() == [UNDER, UNDER, 0.5]
    assert cohort.context.score.words == {UNDER: "<0,01"}


@pytest.mark.parametrize("cells", [("<0.01", "0.005"), (">100", "150"), ("<5", ">3")])
def test_a_limit_with_a_value_past_it_cannot_be_ranked(cells):
    assert "cannot be ranked" in refusal(with_scores(*cells))


def test_ordered_labels_serve_only_the_scores_made_of_them():
    table = "y,s,t\n0,none,0.5\n1,Severe ,1.5\n1,mild,1\n0,NA,2\n"
    cohort, _ = load(table, scores=["s", "t"], score_levels=LEVELS)
    assert [score.tolist() for score in cohort.scores] == [[0, 2, 1], [0.5, 1.5, 1]]
    assert [scale.ordinal for scale in cohort.context.scores] == [True, False]
    assert cohort.context.score.words == {0: "None", 1: "mild", 2: "severe"}


def test_levels_may_look_like_numbers_limits_or_gaps():
    cohort, _ = load(with_scores(">5", "-", "2.0", "1+"), score_levels=["-", "1+", 2, ">5"])
    assert cohort.scores[0].tolist() == [3, 0, 2, 1]


@pytest.mark.parametrize(
    ("cells", "levels", "cause"),
    [
        (["mild", "mild", "awful"], LEVELS, '"awful", first in data row 3'),
        (["mild", "3"], LEVELS, '"3", first in data row 2'),
        (["1", "2"], LEVELS, "fits no score"),
        (["mild", "severe"], ["mild", "MILD", "severe"], "twice"),
        (["mild", "mild"], LEVELS, "constant: every row used has mild"),
    ],
)
def test_levels_that_do_not_fit_are_refused(cells, levels, cause):
    assert cause in refusal(with_scores(*cells), score_levels=levels)


def test_a_direction_changes_no_value():
    cohort, summary = load(
        "y,s,t\n0,1,2\n1,3,4\n", scores=["s", "t"], directions=["higher", "lower"]
    )
    assert [score.tolist() for score in cohort.scores] == [[1, 3], [2, 4]]
    assert (
        [scale.direction for scale in cohort.context.scores]
        == summary.direction
        == ["higher", "lower"]
    )
