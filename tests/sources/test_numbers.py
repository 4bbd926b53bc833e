import math

import numpy as np
import pandas as pd
import pytest

from rocwise.sources.files.text import delimited
from tests.loading import load, refusal, with_scores


def scores(table, **given):
    return load(table, **given)[0].scores[0].tolist()


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1e-3", "+2", ".5", "5.", "-Inf"], [0.001, 2, 0.5, 5, -math.inf]),
        (["1.0", "1.0000000000000002"], [1, math.nextafter(1, 2)]),
        (["13%", "12.5 %", "0"], [13, 12.5, 0]),
        (["1,234.5", "1,234", "987"], [1234.5, 1234, 987]),
        (["1,234,567", "1,234"], [1234567, 1234]),
        (["12,34,567", "5"], [1234567, 5]),
        (["0,13", "1,234", "7"], [0.13, 1.234, 7]),
        (["0,123", "1,234"], [0.123, 1.234]),
        (["1.234,5", "1.200", "1,5E+02"], [1234.5, 1200, 150]),
        (["1 234,5", "1\u00a0200", "2\u202f000"], [1234.5, 1200, 2000]),
        (["1'234.5", "12"], [1234.5, 12]),
        (["\u22121.5", " 2 ", "\u00a03"], [-1.5, 2, 3]),
        (["$1,200.50", "-$3", "$-4"], [1200.5, -3, -4]),
        (["\uff11\uff18\uff0e\uff15", "2"], [18.5, 2]),
        (["TRUE", "false"], [1, 0]),
        (["1.234", "987"], [1.234, 987]),
    ],
)
def test_numbers_as_people_write_them(cells, values):
    assert scores(with_scores(*cells)) == values


@pytest.mark.parametrize(
    ("cells", "stranger"),
    [
        (["0.5", "0.25", "0,75"], "0,75"),
        (["0,5", "0,25", "0.75"], "0.75"),
        (["13%", "14%", "0.15"], "0.15"),
        (["0.13", "0.14", "15%"], "15%"),
        (["$1", "$2", "€3"], "€3"),
        (["1", "2", "10²"], "10²"),
        (["1", "2", "about 3"], "about 3"),
        (["1", "2", "3 4"], "3 4"),
        (["1", "2", "1-2"], "1-2"),
        (["1", "2", "--3"], "--3"),
        (["1", "2", "0x10"], "0x10"),
        (["1", "2", "1.2.3"], "1.2.3"),
        (["1", "2", "2024-01-05"], "2024-01-05"),
    ],
)
def test_a_cell_written_unlike_the_others_is_refused(cells, stranger):
    assert f'"{stranger}" in data row 3' in refusal(with_scores(*cells))


@pytest.mark.parametrize(
    ("table", "grouping"),
    [(with_scores("1,234", "987"), "."), (with_scores("1.234", "987", delimiter=";"), ",")],
)
def test_a_mark_that_could_be_either_needs_the_caller(table, grouping):
    assert "`read_options.decimal`" in refusal(table)
    assert scores(table, read_options={"decimal": grouping}) == [1234, 987]
    assert scores(table, read_options={"decimal": ",."[grouping == ","]}) == [1.234, 987]


@pytest.fixture
def many_blocks(monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", 20_000)


def test_a_late_cell_decides_for_the_whole_of_a_long_column(many_blocks):
    table = with_scores(*["1.234"] * 5_000, "0,5", delimiter=";")
    assert set(scores(table)) == {1234, 0.5}


def test_a_late_fraction_among_whole_numbers_is_not_rounded(many_blocks):
    assert scores(with_scores(*range(5_000), "2.6"))[-1] == 2.6


@pytest.mark.parametrize(("usual", "late"), [("0.12", "0,5"), ("0,12", "0.5")])
def test_a_late_cell_with_the_other_mark_is_refused(usual, late, many_blocks):
    assert f'"{late}" in data row 5,001' in refusal(with_scores(*[usual] * 5_000, late))


def test_gaps_and_limits_in_a_long_column(many_blocks):
    table = with_scores(*["0.5", "NA", "", "2"] * 2_000, "<0.1", "1,234")
    assert scores(table) == [0.5, 2] * 2_000 + [math.nextafter(0.1, 0), 1234]


def test_a_long_run_with_the_other_mark_is_refused(many_blocks):
    assert "`read_options.decimal`" in refusal(with_scores(*["0,12"] * 5_000, *["0.5"] * 5_000))


def test_a_typed_number_is_not_reread_with_the_mark_of_the_text_beside_it():
    assert scores(pd.DataFrame({"y": [0, 1], "s": [1.234, "0,5"]})) == [1.234, 0.5]


def test_single_precision_keeps_what_was_typed_in_and_what_was_computed():
    typed, computed = np.float32([0.13, 0.7]), np.float32([1 / 3, 0.7])
    assert scores(pd.DataFrame({"y": [0, 1], "s": typed})) == [0.13, 0.7]
    assert scores(pd.DataFrame({"y": [0, 1], "s": computed})) == computed.tolist()
