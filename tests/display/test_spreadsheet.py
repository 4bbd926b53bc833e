import csv
import io

import numpy as np
import pytest

from rocwise.display.spreadsheet import csv_of
from rocwise.plugin import TableCard


def saved(columns=("a",), rows=(), export=None):
    card = TableCard(id="t", title="", interpretation="", columns=columns, rows=rows, export=export)
    return csv_of(card)


def cells(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize(
    "text", ["=1+1", "+A1", "-2+A1", "@SUM(A1)", " =1", "\t1", "\r=1", "\uff1d1"]
)
@pytest.mark.parametrize("container", [list, np.array])
def test_no_cell_or_heading_starts_a_formula(text, container):
    content = saved(export=lambda: {text: container([text])})
    assert cells(content) == [[f"'{text}"], [f"'{text}"]]


@pytest.mark.parametrize("text", ["-0.25", "-1e-09", "-3.1%", 'a,"b"', "x >= -1"])
def test_other_text_is_kept(text):
    assert cells(saved(rows=[[text]])) == [["a"], [text]]


def test_numbers_keep_every_digit_and_the_undefined_is_empty():
    columns = {"x": np.array([0.1 + 0.2, np.nan, -2]), "n": [2**60 + 1, None, 0]}
    assert cells(saved(export=lambda: columns))[1:] == [
        ["0.30000000000000004", "1152921504606846977"],
        ["", ""],
        ["-2", "0"],
    ]


def test_only_text_beyond_ascii_gets_a_byte_order_mark():
    assert saved(rows=[["é"]]).startswith(b"\xef\xbb\xbf")
    assert saved(rows=[["e"]]).startswith(b'"a"')
