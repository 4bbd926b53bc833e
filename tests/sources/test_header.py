"""The header is found, and a row of data never passes for it, in text files and sheets alike."""

import csv

import openpyxl
import pytest

import rocwise
from rocwise.plugin import InputError
from rocwise.sources.layout import Layout
from tests.loading import load, refusal, rows

NAMES = ["name", "sex", "y", "s"]
BODY = [
    [f"Person{'abcdefghijklmnopqrst'[n]}", "FM"[n % 3 > 0], "yes" if n % 2 else "no", n + 0.5]
    for n in range(20)
]
ROWS = [(bool(n % 2), n + 0.5) for n in range(20)]


@pytest.fixture(params=["csv", "xlsx"])
def save(request, tmp_path):
    def save(cells):
        path = tmp_path / f"table.{request.param}"
        if request.param == "csv":
            with path.open("w", newline="") as file:
                csv.writer(file).writerows(cells)
        else:
            book = openpyxl.Workbook()
            for row in cells:
                book.active.append(row)
            book.save(path)
        return str(path)

    return save


def described(path, **given):
    answer = rocwise.run("describe_data", data=path, **given)
    return [column.name for column in answer.columns], answer.rows


QUESTIONS = ["Your name", "Your sex", "Were you\ndiagnosed?", "Score"]
HEADERS = {
    "notes above": [["Stroke study"], ["Site", "Leeds"], ["Exported", 2024], [], NAMES],
    "a full note above": [["Site", "Leeds", "Author", "Smith"], [], NAMES],
    "a banner above": [["", "Patient", "", "Lab"], NAMES],
    "Qualtrics": [NAMES, QUESTIONS, [f'{{"ImportId":"QID{n}"}}' for n in range(4)]],
    "Qualtrics without import codes": [NAMES, QUESTIONS],
    "SurveyMonkey": [NAMES, ["", "Response", "Response", "Open-Ended Response"]],
    "SurveyMonkey with one question": [NAMES, ["", "", "Response", ""]],
}


@pytest.mark.parametrize("kind", HEADERS)
def test_rows_around_the_names_are_skipped(kind, save):
    path = save(HEADERS[kind] + BODY)
    assert described(path) == (NAMES, 20)
    assert rows(path) == ROWS
    assert load(path)[1].rows_read == 20


def test_the_parts_of_a_question_are_named_by_both_rows(save):
    path = save(
        [["name", "Ill?", "Rate", ""], ["", "Response", "Pain", "Sleep"]]
        + [[name, y, 1 + at % 3, s] for at, (name, _, y, s) in enumerate(BODY)]
    )
    assert described(path) == (["name", "Ill?", "Rate - Pain", "Rate - Sleep"], 20)
    assert rows(path, actual="Ill?", score="Rate - Sleep") == ROWS


def test_a_header_may_name_only_some_columns(save):
    path = save([["", "", "y", ""], *BODY])
    assert described(path) == (["column1", "column2", "y", "column4"], 20)
    assert rows(path, score="column4") == ROWS


@pytest.mark.parametrize(
    "names", [["y", 2019, 2020], ["y", 400.5, 402, 405, 409, 420], [0, 1, 2], ["y", "x1", "x2"]]
)
def test_columns_may_be_named_by_numbers(names, save):
    body = [[n % 2, *(n * 7 % 11 + 0.5 for _ in names[1:])] for n in range(20)]
    assert described(save([names, *body])) == (list(map(str, names)), 20)


def test_columns_may_be_named_by_the_numbers_of_genes(save):
    names = ["y", "1007", "53", "117", "121", "12"]
    assert described(save([names, *([n % 2] + [n + 0.5] * 5 for n in range(20))])) == (names, 20)


def test_notes_above_a_table_of_two_columns(save):
    notes = [["Site", "Leeds"], ["Year", 2024], ["y", "s"]]
    assert described(save(notes + [row[2:] for row in BODY])) == (["y", "s"], 20)


def test_a_long_row_with_a_few_rare_labels_is_data(save):
    body = [["ab"[n % 2], "cd"[n % 2], *[n * 7 % 5] * 8] for n in range(20)]
    body.insert(0, ["rare", "odd", *[1] * 8])
    assert described(save([list("ABCDEFGHIJ"), *body])) == (list("ABCDEFGHIJ"), 21)
    assert described(save(body))[1] == 21


@pytest.mark.parametrize("odd", ["?", "NA", "", "pending", 0.5])
def test_a_first_row_of_data_is_neither_lost_nor_shown(odd, save):
    path = save([[*BODY[0][:3], odd], *BODY[1:]])
    assert described(path) == ([f"column{n}" for n in range(1, 5)], 20)
    assert "Person" not in refusal(path)
    assert "Person" not in refusal(path, actual="no", score="F")


def test_an_odd_first_row_under_a_header_is_data(save):
    assert described(save([NAMES, ["Anon", "X", "no", "pending"], *BODY])) == (NAMES, 21)


@pytest.mark.parametrize("header_row", [2, 12, 20, 21])
def test_a_row_of_data_cannot_be_asked_for_as_the_header(header_row, save):
    with pytest.raises(InputError, match="looks like data") as refused:
        described(save([NAMES, *BODY]), read_options={"header_row": header_row})
    assert "Person" not in str(refused.value)


def test_nor_can_a_row_of_a_table_that_is_all_words(save):
    path = save([["name", "town"], *([f"{row[0]}", f"{row[0]}ville"] for row in BODY)])
    assert described(path) == (["name", "town"], 20)
    with pytest.raises(InputError, match="looks like data"):
        described(path, read_options={"header_row": 7})


def test_a_second_table_can_be_asked_for(save):
    path = save([["a", "b", "c", "d"], [1, 2, 3, 4], [5, 6, 7, 8], NAMES, *BODY])
    assert described(path, read_options={"header_row": 4}) == (NAMES, 20)


def test_finding_a_column_does_not_go_through_the_others():
    class Counted(tuple):
        passes = 0

        def __iter__(self):
            Counted.passes += 1
            return super().__iter__()

    layout = Layout(Counted(f"Gene{n}" for n in range(100)))
    assert [layout.find(f"gene{n}") for n in range(100)] == list(range(100))
    assert Counted.passes <= 3
