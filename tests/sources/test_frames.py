import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import rocwise
from tests.loading import load, refusal, rows
from tests.sources.reading import texts

ROWS = [(True, 3), (False, 1), (True, 2)]


@pytest.mark.parametrize(
    "outcome",
    [
        pd.Series([1, 0, 1, None]),
        pd.Series([1, -1, 1, None], dtype="Int8"),
        pd.Series([True, False, True, None], dtype="boolean"),
        pd.Series([True, False, True, None], dtype=object),
        pd.Series(["yes", "no", "Yes", None]),
        pd.Series(["yes", "no", "yes", np.nan], dtype=object),
        pd.Series(["1", 0, 1.0, pd.NA], dtype=object),
        pd.Series(pd.Categorical(["yes", "no", "yes", None], ["unused", "yes", "no"])),
        pd.Series([1.0, 0.0, 1.0, None], dtype="category"),
        pd.Series([1, 0, 1, None], dtype="int64[pyarrow]"),
        pd.Series([1, 0, 1, None], dtype="float16"),
        pd.Series([1, 0, 1, None], dtype="Sparse[float64]"),
    ],
    ids=lambda series: str(series.dtype),
)
def test_an_outcome_of_any_type(outcome):
    assert rows(pd.DataFrame({"y": outcome, "s": [3, 1, 2, 0]})) == ROWS


@pytest.mark.parametrize(
    "score",
    [
        *(
            pd.Series([3, 1, 2, None], dtype=kind)
            for kind in ["Int64", "Float32", "category", object, np.longdouble]
        ),
        pd.Series(["3", "1", "2", None]),
        pd.Series(["3", "1", "2", None], dtype="category"),
        pd.Series([Decimal(3), Decimal(1), Decimal(2), None]),
        pd.Series([Decimal(3), np.int8(1), "2", "NA"]),
    ],
    ids=lambda series: str(series.dtype),
)
def test_a_score_of_any_type(score):
    assert rows(pd.DataFrame({"y": [True, False, True, False], "s": score})) == ROWS


@pytest.mark.parametrize(
    "score",
    [
        pd.to_datetime(["2024-01-01", "2024-01-02"]),
        pd.to_timedelta([1, 2], "D"),
        pd.period_range("2024-01", periods=2, freq="M"),
        pd.cut([1, 9], 2),
        [[1, 2], [3]],
        [1j, 2j],
    ],
    ids=["date", "duration", "period", "interval", "list", "complex"],
)
def test_a_score_that_is_no_number_is_refused(score):
    assert "not a number" in refusal(pd.DataFrame({"y": [0, 1], "s": score}))


def test_a_clean_score_is_shared_and_the_frame_stays_as_it_was():
    frame = pd.DataFrame({"y": [1, 0, 1], "s": [3.0, 1, 2]})
    (score,) = load(frame)[0].scores
    assert np.shares_memory(score, frame["s"].to_numpy())
    assert not score.flags.writeable
    frame.loc[0, "s"] = 4
    assert frame["s"].tolist() == [4, 1, 2]


def test_names_that_are_not_text():
    frame = pd.DataFrame([[1, 3], [0, 1], [1, 2]], index=[7, 7, 2])
    assert rows(frame, actual="0", score="1") == ROWS
    frame.columns = pd.MultiIndex.from_tuples([("y", ""), ("lab", "s")])
    assert rows(frame, score="lab s") == ROWS


@pytest.mark.parametrize(
    "text", [pa.string(), pa.string_view(), pa.dictionary(pa.int8(), pa.string())]
)
def test_a_sliced_arrow_table_in_chunks(text):
    outcome = pa.chunked_array([["no", "yes"], ["no", None, "yes"]], text)
    score = pa.chunked_array([["9", "3", "1"], ["0", "2"]], text)
    assert rows(pa.table({"y": outcome, "s": score}).slice(1)) == ROWS


def test_a_column_with_no_values():
    assert "missing s: 2" in refusal(pd.DataFrame({"y": [0, 1], "s": [None, None]}))
    assert "missing y: 2" in refusal(pd.DataFrame({"y": [None, None], "s": [0, 1]}))
    assert "no rows" in refusal(pd.DataFrame({"y": [], "s": []}))


def test_identifiers_too_long_for_a_float_stay_apart():
    frame = pd.DataFrame({"y": [0, 1], "s": [0, 1], "id": [2**60, 2**60 + 1]})
    assert load(frame, cluster="id")[1].n_clusters == 2
    assert load(frame.to_csv(), cluster="id")[1].n_clusters == 2


@pytest.mark.parametrize(
    "odd",
    [
        pa.array([0, 2**30], pa.date32()),
        pa.array([0, 2**62], pa.duration("s")),
        pa.array([0, 1], pa.timestamp("s", "Mars/Olympus")),
        pa.array([[0], [2**30]], pa.list_(pa.date32())),
        pa.array([Decimal(0), Decimal(1)], getattr(pa, "decimal32", pa.decimal128)(3, 1)),
        pa.array([b"\xff\x01", b"\xfe\x01"]),
        pa.array([b"\x00A", b"\x00a"], pa.binary(2)),
    ],
    ids=lambda array: str(array.type),
)
def test_an_odd_column_spoils_nothing_and_its_cells_stay_apart(odd):
    table = pa.table({"y": [0, 1], "s": [1, 2], "odd": odd})
    assert rocwise.run("describe_data", data=table).total_columns == 3
    assert load(table, cluster="odd")[1].n_clusters == 2


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (pd.cut([30, 70, np.nan], [0, 60, 100]), ["(0, 60]", "(60, 100]", ""]),
        (pd.to_datetime(["2024-03-31", None]), ["2024-03-31", ""]),
        (pd.to_datetime(["2024-03-31 10:00"], utc=True), ["2024-03-31 10:00:00Z"]),
        (
            [datetime.date(2024, 3, 31), np.datetime64("2024-03-31T10:00", "s"), "soon"],
            ["2024-03-31", "2024-03-31 10:00:00", "soon"],
        ),
        ([b"yes", b"\xff"], ["yes", "0xff"]),
    ],
    ids=["cut", "date", "zoned", "mixed", "bytes"],
)
def test_cells_as_labels(cells, expected):
    assert texts(pd.DataFrame({"cell": cells}), "cell") == expected
