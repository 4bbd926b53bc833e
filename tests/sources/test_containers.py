"""Files that hold a table among other things, and formats that are named instead of read."""

import gzip
import tempfile
import zipfile
from pathlib import Path

import pandas as pd
import pytest
import rdata

import rocwise
from tests.loading import load, refusal, rows
from tests.sources.reading import texts

CSV = "y,s\n1,2\n0,1\n"
FRAME = pd.DataFrame({"y": [1, 0], "s": [2.0, 1]})
ROWS = [(True, 2), (False, 1)]


@pytest.fixture
def zipped(tmp_path):
    def zipped(members):
        with zipfile.ZipFile(tmp_path / "t.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)
        return tmp_path / "t.zip"

    return zipped


def test_a_zip_of_one_table_leaves_nothing_behind(zipped, tmp_path, monkeypatch):
    (tmp_path / "temp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temp"))
    path = zipped({"../up/a.csv": CSV, "__MACOSX/up/._a.csv": "x", "README.txt": "x", "a.pdf": ""})
    assert rows(path) == ROWS
    assert load(path)[1].notes == ['The archive\'s file "../up/a.csv" was read.']
    assert {each.name for each in tmp_path.rglob("*")} == {"temp", "t.zip"}


@pytest.mark.parametrize(("suffix", "write"), [("xlsx", "to_excel"), ("parquet", "to_parquet")])
def test_a_zip_of_a_binary_table(suffix, write, zipped, tmp_path):
    getattr(FRAME, write)(tmp_path / f"a.{suffix}", index=False)
    assert rows(zipped({f"a.{suffix}": (tmp_path / f"a.{suffix}").read_bytes()})) == ROWS


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"a.csv": CSV, "b.csv": CSV}, '"a.csv" and "b.csv"'),
        ({}, "no table"),
        ({"word/document.xml": ""}, "Word"),
    ],
)
def test_a_zip_that_is_not_one_table(members, cause, zipped):
    assert cause in refusal(zipped(members))


def test_a_zip_within_a_zip_is_not_followed(zipped):
    assert "holds another" in refusal(zipped({"a.csv": zipped({"a.csv": CSV}).read_bytes()}))


def test_the_frame_of_an_r_workspace_is_the_one_with_the_mapped_names(tmp_path):
    path = tmp_path / "t.RData"
    rdata.write_rda(path, {"n": 3, "notes": pd.DataFrame({"x": [1.0]}), "trial": FRAME})
    assert rows(path) == ROWS
    described = rocwise.run("describe_data", data=path)
    assert [sheet.name for sheet in described.sheets] == ["notes", "trial"]
    rdata.write_rda(path, {"old": FRAME.assign(s=0.0), "new": FRAME})
    assert "`read_options.sheet`" in refusal(path)
    assert rows(path, read_options={"sheet": "new"}) == ROWS
    rdata.write_rda(path, {"n": 3})
    assert "no data frame" in refusal(path)


@pytest.mark.parametrize(
    ("name", "content", "known"),
    [
        ("t.xls", b"<html><body><table><tr><td>y", "HTML"),
        ("t.xls", "\r\n<!-- export --><TABLE border=1>".encode("utf-16"), "HTML"),
        ("t.xls", b'\xef\xbb\xbf<?xml version="1.0"?>\n<Workbook xmlns="">', "XML"),
        ("t.csv", b"% Title\n\n@RELATION study\n@attribute y {0,1}\n@data\n1,2\n", "ARFF"),
        ("t.dat.gz", gzip.compress(b"@relation study\n", mtime=0), "ARFF"),
        ("t.sav", b"\xc1" * 40 + b"ASCII SPSS PORT FILE", "SPSS portable"),
        ("t.xpt", b"**COMPRESSED** " * 5, "CPORT"),
        ("t.data", b"SQLite format 3\0", "SQLite"),
    ],
)
def test_a_known_format_is_named_whatever_its_suffix(name, content, known, tmp_path):
    (tmp_path / name).write_bytes(content)
    assert known in refusal(tmp_path / name)


@pytest.mark.parametrize("first", ["<id>", "% change", "ORC", "@handle", "table"])
def test_a_header_that_starts_like_a_known_format(first, tmp_path):
    (tmp_path / "t.csv").write_text(f"{first},y,s\na,1,2\nb,0,1\n")
    assert rows(tmp_path / "t.csv") == ROWS


def test_the_kinds_of_column_that_r_saves():
    path = Path(__file__).parents[1] / "data" / "trial.RData"
    assert texts(path, "y") == ["no", "yes", ""]
    assert texts(path, "day")[:2] == ["2024-03-31", ""]
    assert "out of range" in texts(path, "day")[2]
    assert texts(path, "z") == ["-1", "0", "1"]
    assert texts(path, "vital") == ["Alive", "Dead", ""]
    assert rocwise.run("describe_data", data=path).total_columns == 5
