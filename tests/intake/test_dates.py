from datetime import datetime

import pyarrow as pa
import pytest

from rocwise.intake.dates import read_dates
from rocwise.plugin import InputError
from rocwise.sources.parsing.cells import as_text
from tests.loading import load, refusal

MOMENTS = [datetime(2024, 1, 5, 9, 30), datetime(2024, 1, 14, 15, 5), datetime(2024, 3, 1)]


def moments(*texts, order=None):
    return read_dates("seen", texts, order).moments


@pytest.mark.parametrize(
    "day",
    [
        *("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d. %m. %Y", "%d-%m-%y", "%m/%d/%y", "%Y/%m/%d"),
        *("%Y.%m.%d", "%d %b %Y", "%d-%b-%y", "%d%b%Y", "%B %d, %Y", "%A, %B %d, %Y", "%Y-%m-%d"),
    ],
)
@pytest.mark.parametrize("clock", ["", " %H:%M", ", %I:%M:%S %p", ":%H:%M:%S", " %H:%M UTC"])
def test_dates_as_people_write_them(day, clock):
    expected = MOMENTS if clock else [each.replace(hour=0, minute=0) for each in MOMENTS]
    assert moments(*(each.strftime(day + clock) for each in MOMENTS)) == expected


def test_serial_numbers_of_excel_but_no_other_numbers():
    assert moments("45296.3958333333", "45305,6284722222", "45352") == MOMENTS
    assert moments("19800", "23400") == moments("61", "2024") == [None, None]


@pytest.mark.parametrize(
    "text", ["March 2024", "5 March", "2024-02-30", "12:30", "1.2.3", "99/99/9999", "x"]
)
def test_part_of_a_date_is_none(text):
    assert moments(text) == [None]


def test_the_order_is_asked_for_only_where_no_cell_settles_it():
    with pytest.raises(InputError, match='date_order` to "day_first" or "month_first"'):
        moments("01/02/2024", "03/03/2024")
    assert moments("01/02/2024", order="month_first") == [datetime(2024, 1, 2)]
    assert moments("01/02/2024", "13/02/2024", order="month_first")[0] == datetime(2024, 2, 1)
    assert moments("03/03/2024") == [datetime(2024, 3, 3)]
    with pytest.raises(InputError, match="no one order"):
        moments("13/02/2024", "02/13/2024")


def test_a_two_digit_year_may_come_first_and_lies_in_the_past():
    texts = "24/01/05", "24/01/14", "24/03/01"
    with pytest.raises(InputError, match="year_first"):
        moments(*texts)
    assert moments(*texts, order="year_first")[1] == datetime(2024, 1, 14)
    assert moments("14/01/55") == [datetime(1955, 1, 14)]


def test_infinite_dates():
    assert moments("-infinity", "infinity") == [datetime.min, datetime.max]
    days = pa.array([1 - 2**31, 2**31 - 1], pa.date32())
    assert moments(*as_text(days).to_pylist()) == [datetime.min, datetime.max]


@pytest.mark.parametrize(
    ("op", "value", "kept"),
    [
        ("=", "2024-01-14", [1, 2]),
        ("in", ["2024-01-05", "2024-01-14T08:00", "2025-01-01"], [0, 1]),
        ("!=", "2024-01-14", [0, 3]),
        (">", "2024-01-05", [1, 2, 3]),
        ("<=", "2024-01-14 08:00", [0, 1]),
        ("in", ["5/1/2024", "1/3/2024"], [0, 3]),
    ],
)
def test_a_filter_on_dates(op, value, kept):
    table = "y,s,d\n0,0,5/1/2024\n1,1,14/1/2024 8:00\n0,2,14/1/2024 9:00\n1,3,1/3/2024\n1,4,n/a\n"
    cohort, _ = load(table, filter=[{"column": "d", "op": op, "value": value}])
    assert cohort.scores[0].tolist() == kept


def test_a_date_among_labels_is_a_label():
    table = "y,s,d\n0,0,2024-01-05\n1,1,2024-01-05\n0,2,pilot\n"
    condition = {"column": "d", "op": "=", "value": "2024-01-05"}
    assert load(table, filter=[condition])[1].rows_used == 2
    assert '"pilot" in data row 3' in refusal(table, filter=[condition | {"op": ">="}])
