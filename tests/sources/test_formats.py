import gzip
import json
import subprocess
import sys
from dataclasses import replace
from decimal import Decimal
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
import rdata

import rocwise
from rocwise.core.memory import admitting
from rocwise.core.workspace import Limits, Workspace
from rocwise.plugin import InputError
from rocwise.sources.files.binary import parquet, statistical
from rocwise.sources.files.binary.worker import read_apart
from tests import jobs
from tests.loading import load, refusal, rows
from tests.sources.reading import extract, texts

FRAME = pd.DataFrame({"y": ["yes", "no", "yes", "no", "no"], "s": [0.5, 0.25, 2, None, 1]})
ROWS = [(True, 0.5), (False, 0.25), (True, 2), (False, 1)]
RECORDS = FRAME.to_json(orient="records")
ZIPPED = {"method": "zip", "archive_name": "t.csv"}
WRITERS = {
    "feather": pd.DataFrame.to_feather,
    "rds": lambda frame, path: rdata.write_rds(path, frame.astype({"y": "category"})),
    "parquet": pd.DataFrame.to_parquet,
    "sav": pyreadstat.write_sav,
    "dta": pyreadstat.write_dta,
    "xpt": pyreadstat.write_xport,
}


@pytest.mark.parametrize("batch", [2, 10, 1000])
@pytest.mark.parametrize("suffix", WRITERS)
def test_binary_formats_in_batches_of_any_size(suffix, batch, tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "FEWEST_BATCH_ROWS", 1)
    for module in (parquet, statistical):
        monkeypatch.setattr(module, "BATCH_VALUES", batch)
    path = tmp_path / f"table.{suffix}"
    WRITERS[suffix](FRAME, path)
    assert rows(path) == ROWS
    assert load(path)[1].rows_read == 5


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_damaged_file_is_refused(suffix, tmp_path):
    path = tmp_path / f"table.{suffix}"
    WRITERS[suffix](FRAME, path)
    path.write_bytes(path.read_bytes()[:100])
    assert "cannot be read" in refusal(path)


def test_spss_gives_labels_to_the_outcome_and_codes_to_the_score(tmp_path):
    frame = pd.DataFrame({"y": [2.0, 1, 2, 9], "s": [3.0, 1, 2, 1]})
    labels = {"y": {1: "Alive", 2: "Dead", 9: "Lost"}, "s": {1: "mild", 2: "bad", 3: "worst"}}
    path = tmp_path / "table.sav"
    pyreadstat.write_sav(frame, path, variable_value_labels=labels, missing_ranges={"y": [9]})
    assert rows(path) == [(True, 3), (False, 1), (True, 2)]


def test_sas_text_in_another_encoding(tmp_path):
    path = tmp_path / "table.xpt"
    pyreadstat.write_xport(FRAME.replace("no", "nX"), path)
    path.write_bytes(path.read_bytes().replace(b"nX", "nö".encode("cp1252")))
    assert rows(path, negative_classes=["nö"]) == ROWS
    assert "assumed to be cp1252" in load(path, negative_classes=["nö"])[1].notes[0]
    assert rows(path, negative_classes=["nц"], read_options={"encoding": "cp1251"}) == ROWS
    assert "`read_options.encoding`" in refusal(path, read_options={"encoding": "morse"})


def test_a_micro_sign_in_a_sas_label(tmp_path):
    path = tmp_path / "table.xpt"
    pyreadstat.write_xport(FRAME, path, column_labels=["Outcome", "Marker (Xg/L)"])
    path.write_bytes(path.read_bytes().replace(b"Xg/L", "µg/L".encode("cp1252")))
    assert rows(path) == ROWS


@pytest.mark.parametrize(
    ("suffix", "options"),
    [
        ("xpt", {"file_format_version": 5}),
        ("xpt", {"file_format_version": 8}),
        ("sav", {}),
        ("sav", {"row_compress": True}),
        ("sav", {"compress": True}),
        ("dta", {}),
    ],
)
def test_a_file_cut_short_is_not_taken_for_whole(suffix, options, tmp_path):
    path = tmp_path / f"table.{suffix}"
    frame = pd.DataFrame({"y": [0, 1] * 100, "s": np.arange(200) / 7, "t": 0.1})
    WRITERS[suffix](frame, path, **options)
    whole = path.read_bytes()
    assert not extract(path).warnings
    # Within a row, at the end of a transport file's record, and at the end of a row.
    for lost in (301, 320, 24 * 13):
        path.write_bytes(whole[:-lost])
        try:
            outcome = extract(path).warnings[0].code
        except InputError as error:
            outcome = str(error)
        assert outcome == "possible_truncation" or "damaged" in outcome


def test_a_transport_file_of_two_tables_is_refused(tmp_path):
    path = tmp_path / "table.xpt"
    pyreadstat.write_xport(FRAME, path)
    path.write_bytes(path.read_bytes() + path.read_bytes()[240:])
    assert "several tables" in refusal(path)


@pytest.mark.parametrize(
    ("suffix", "display", "count", "text"),
    [
        ("dta", "%td", 23466, "2024-03-31"),
        ("dta", "%tdDD/NN/CCYY", 23466, "2024-03-31"),
        ("dta", "%tc", (23466 * 86400 + 3600) * 1000, "2024-03-31 01:00:00"),
        ("xpt", "DATE9.", 23466, "2024-03-31"),
        ("xpt", "DATETIME20.", 23466 * 86400 + 1.5, "2024-03-31 00:00:01.500000"),
        ("sav", "EDATE10", 161241 * 86400, "2024-03-31"),
    ],
)
def test_dates_are_iso_text_and_one_out_of_range_spoils_nothing(
    suffix, display, count, text, tmp_path
):
    path = tmp_path / f"table.{suffix}"
    frame = FRAME.assign(day=[count, None, 1e18, count, count])
    WRITERS[suffix](frame, path, variable_format={"day": display})
    assert texts(path, "day")[:2] == [text, ""]
    assert rocwise.run("describe_data", data=path).rows == 5


def test_parquet_with_types_that_arrow_lacks_or_takes_from_pandas(tmp_path):
    path = tmp_path / "t.parquet"
    FRAME.assign(month=pd.period_range("2024-01", periods=5, freq="M")).to_parquet(path)
    program = "import sys, tests.sources.reading as r; print(r.texts(sys.argv[1], 'month')[0])"
    # In a process that has not met pandas' types.
    assert subprocess.check_output([sys.executable, "-c", program, path]).strip() == b"2024-01"
    pl = pytest.importorskip("polars")
    frame = pl.from_pandas(FRAME).with_columns(id=pl.int_range(5).cast(pl.Int128))
    frame.write_parquet(path)
    assert rows(path) == rows(frame) == ROWS
    assert texts(frame, "id") == [*"01234"]
    assert len(set(texts(path, "id"))) == 5


def test_a_small_file_reserves_room_for_what_it_unpacks_to(tmp_path):
    frame = pd.DataFrame({"y": [0, 1] * 5000, "s": 0.123456})
    for name, write in [
        ("t.csv.gz", frame.to_csv),
        ("t.zip", lambda path: frame.to_csv(path, compression=ZIPPED)),
        ("t.parquet", frame.to_parquet),
        ("t.xlsx", frame.to_excel),
    ]:
        write(tmp_path / name)
        with admitting((reserved := []).append):
            extract(tmp_path / name)
        assert max(reserved) > 150_000 > (tmp_path / name).stat().st_size / 2


def test_a_reader_is_held_to_its_memory():
    with admitting((reserved := []).append), pytest.raises(InputError, match="MAX_READER_BYTES"):
        read_apart(partial(jobs.hoard, 2**30), 0, Limits(reader_bytes=2**29 + 1))
    assert max(reserved) == 2**29 + 1


def test_stata_floats_read_as_they_were_typed(tmp_path):
    pd.DataFrame({"y": [0, 1], "s": [0.13, 0.7]}, dtype="float32").to_stata(tmp_path / "t.dta")
    assert rows(tmp_path / "t.dta") == [(False, 0.13), (True, 0.7)]


def test_parquet_decimals_and_a_folder_that_looks_like_a_column(tmp_path):
    path = tmp_path / "y=7" / "t.parquet"
    path.parent.mkdir()
    pq.write_table(pa.table({"y": [True, False], "s.x": [Decimal("0.3"), Decimal("1.15")]}), path)
    assert rows(path, score="s.x") == [(True, 0.3), (False, 1.15)]


JSON = {
    "records": RECORDS,
    "lines": FRAME.to_json(orient="records", lines=True),
    "wrapped": f'{{"count": 5, "data": {RECORDS}}}',
    "lists by column": json.dumps(FRAME.to_dict("list")),
    "pandas by default": FRAME.to_json(),
    "a key left out": RECORDS.replace(',"s":null', ""),
    "numbers as text": RECORDS.replace("0.25", '"0.25"'),
    "BOM": f"\ufeff{RECORDS}",
}


@pytest.mark.parametrize("kind", JSON)
def test_json(kind, tmp_path):
    (tmp_path / "t.json").write_text(JSON[kind], "utf-8")
    assert rows(tmp_path / "t.json") == ROWS


def test_a_nested_key_that_first_appears_late(tmp_path):
    path = tmp_path / "t.jsonl.gz"
    path.write_bytes(gzip.compress(b'{"y":1}\n{"y":1,"lab":{"s":2}}\n\n{"lab":{"s":1},"y":0}'))
    assert rows(path, score="lab.s") == [(True, 2), (False, 1)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[{"y":1,"s":2},\n]', "line 2, column 1"),
        (f"```json\n{RECORDS}\n```", "line 1, column 1"),
        (f"// export\n{RECORDS}", "line 1, column 1"),
        ('[{"y":1,"s":2,"s":3}]', "`s` twice"),
        ("[[1, 2]]", "Item 1"),
        (f'{{"a": {RECORDS}, "b": {RECORDS}}}', "several tables"),
        ('{"name": "settings"}', "no table"),
        ("", "empty"),
        pytest.param("[" * 100_000, "cannot be read", id="endless nesting"),
    ],
)
def test_broken_json_is_refused_with_its_cause(text, cause, tmp_path):
    (tmp_path / "t.json").write_text(text)
    assert cause in refusal(tmp_path / "t.json")


def test_a_read_option_that_would_be_ignored_is_refused(asah_path):
    assert "`read_options.sheet` does not apply" in refusal(asah_path, read_options={"sheet": "A"})
    assert "`read_options.header_row`" in refusal(FRAME, read_options={"header_row": 2})


def limited(**limits):
    return replace(Workspace.local(), limits=Limits(**limits))


@pytest.mark.parametrize(
    ("limit", "most"), [("rows", 2), ("columns", 2), ("inline_characters", 12)]
)
def test_a_limit_admits_its_value_and_no_more(limit, most):
    assert load("y,s\n1,2\n0,1\n", limited(**{limit: most}))[1].rows_used == 2
    message = refusal("y,s\n1,2\n0,1\n", workspace=limited(**{limit: most - 1}))
    assert f"ROCWISE_MAX_{limit.upper()}" in message


@pytest.mark.parametrize(("suffix", "write"), [("csv.gz", "to_csv"), ("xlsx", "to_excel")])
def test_the_size_limit_holds_for_what_a_file_unpacks_to(suffix, write, tmp_path):
    path = tmp_path / f"table.{suffix}"
    getattr(pd.concat([FRAME] * 200), write)(path)
    size = path.stat().st_size
    assert "decompressed size" in refusal(path, workspace=limited(file_bytes=size))
    assert "file's size" in refusal(path, workspace=limited(file_bytes=size - 1))


def test_damage_that_only_pandas_notices(tmp_path):
    path = tmp_path / "t.parquet"
    spans = pd.arrays.IntervalArray.from_breaks([0.5, 1.5, 2.5, 3.5, 4.5, 5.5])
    FRAME.assign(y=spans).to_parquet(path, compression=None)
    path.write_bytes(path.read_bytes().replace(np.float64(0.5).tobytes(), np.float64(9).tobytes()))
    assert "cannot be read" in refusal(path)
