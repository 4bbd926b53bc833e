import gzip
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rocwise.plugin import InputError
from rocwise.tables import delimited
from tests.loading import load, refusal, rows

CLEAN = "name,y,s\nAnn,yes,0.5\nBo,no,0.25\nCé,yes,2\nDi,no,1\n"
BODY = CLEAN.partition("\n")[2]
ROWS = [(True, 0.5), (False, 0.25), (True, 2), (False, 1)]


@pytest.fixture(params=["strict reader", "Arrow", "tiny blocks"])
def save(request, tmp_path, monkeypatch):
    """Saves a file. Each test runs with both readers, and with block ends all through the file."""
    if request.param != "strict reader":
        monkeypatch.setattr(delimited, "SMALL_BLOCK_CHARACTERS", 0)
    if request.param == "tiny blocks":
        monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", 7)

    def save(content, name="table.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


SAVED = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned with spaces": CLEAN.replace(",", "   "),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "no last line end": CLEAN.rstrip(),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 without a BOM": CLEAN.encode("utf-16-le"),
    "cp1252": CLEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
    "title rows": f"Study of y and s\nExported,2024\n\n{CLEAN}",
    "a padded title": f"Study,,\n,,\n{CLEAN}",
    "a stray quote in the title": f'"Study\n{CLEAN}',
    "Excel's separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "blank rows": CLEAN.replace("\nBo", "\n\n,,\n  \nBo") + ",,\n\n",
    "padded cells": CLEAN.replace(",", " , "),
    "padded quotes": CLEAN.replace(",yes,", ', "yes",'),
    "another letter case": f"NAME,Y,S\n{BODY}",
    "a trailing separator": "name,y,s\n" + BODY.replace("\n", ",\n"),
    "a trailing separator in the header too": CLEAN.replace("\n", ",\n"),
    "a trailing separator in the header only": f"name,y,s,\n{BODY}",
    "R row names": "y\ts\n" + BODY.replace(",", "\t"),
    "quoted R row names": '"y" "s"\n"1" "yes" 0.5\n"2" "no" 0.25\n"3" "yes" 2\n"4" "no" 1\n',
    "an unnamed index": f",y,s\n{BODY}",
    "a line break in a cell": CLEAN.replace("Bo", '"Bo\nx,yes,9\n""B"""'),
    "a line break in the header": f'"full\nname",y,s\n{BODY}',
    "inches, apostrophes and hashes": CLEAN.replace("Bo", '5" B').replace("Di", "#1 'tis"),
    "a footnote": f"{CLEAN}\nSource: the ward\n",
    "a comment line": CLEAN.replace("\nBo", "\n# second batch\nBo"),
    "a repeated header": CLEAN.replace("\nCé", "\nname,y,s\nCé"),
    "a twice-named column that is not mapped": "x,x,y,s\n"
    + BODY.replace(",y", ",1,y").replace(",n", ",1,n"),
}


@pytest.mark.parametrize("kind", SAVED)
def test_a_file_as_saved_reads_as_the_clean_one(kind, save):
    path = save(SAVED[kind])
    assert rows(path) == ROWS
    assert load(path)[1].rows_read == len(ROWS)


BROKEN = {
    "an unquoted comma": (CLEAN.replace("Bo", "Doe, J"), "Line 3 has 4 cells"),
    "a lost cell": (CLEAN.replace("Cé,", ""), "Line 4 has 2 cells"),
    "a lost cell before a trailing separator": (
        "name,y,s\n" + BODY.replace("\n", ",\n").replace("Cé,", ""),
        "Line 4",
    ),
    "a cell after a trailing separator": (
        "name,y,s\n" + BODY.replace("\n", ",\n") + "Ed,no,3,1\n",
        "Line",
    ),
    "unquoted decimal commas": ("id,y,s\n1,1,0,1\n2,0,1,3\n3,1,1,5\n", "Line 2 has 4 cells"),
    "a stray line": (CLEAN.replace("\nBo", "\nsecond batch\nBo"), "Line 3 has 1 cell"),
    "an unclosed quote": (CLEAN.replace("0.25", '"0.25'), "Line 3 opens a quote"),
    "two unclosed quotes": ('y,s,n\n1,1,"a\n0,2,b\n1,3,"c\n0,4,d\n', "Line 2 opens a quote"),
    "a fault below a line break in a cell": (
        CLEAN.replace("Ann", '"A\nnn"').replace("Di", "D,i"),
        "Line 6",
    ),
    "two columns of one name": (f"s,y,s\n{BODY}", "columns 1 and 3 of row 1"),
    "only a header": ("y,s\n", "no rows"),
    "nothing": ("", "empty"),
    "cut-off gzip": (gzip.compress(CLEAN.encode())[:-12], "cannot be read"),
    "a picture": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not text"),
}


@pytest.mark.parametrize("kind", BROKEN)
def test_a_broken_file_is_refused_with_its_cause(kind, save):
    content, cause = BROKEN[kind]
    assert cause in refusal(save(content))


@pytest.mark.parametrize("extra", [f"{CLEAN}Total,,3.75\n", f"name,y,s\n,,ng/mL\n{BODY}"])
def test_a_row_of_totals_or_units_is_dropped_and_counted(extra):
    assert rows(extra) == ROWS
    assert load(extra)[1].rows_dropped == {"missing y": 1}


def test_a_file_without_a_header(save):
    path, roles = save(BODY), {"actual": "column2", "score": "column3"}
    assert rows(path, **roles) == ROWS
    assert rows(path, read_options={"header_row": 0}, **roles) == ROWS


def test_column_numbers_do_not_turn_a_row_of_data_into_the_header():
    assert "no column `1`" in refusal("y,s\n0,5\n1,2\n0,3\n1,4\n", actual="1", score="2")


def test_the_first_accent_may_come_late(tmp_path):
    path = tmp_path / "late.csv"
    path.write_text("y,s\n" + "bien,1\n" * 200_000 + "décès,2\n", "cp1252")
    _, summary = load(path, positive_class="décès")
    assert summary.n_positive == 1
    assert summary.notes == ["The file was read as Windows-1252."]


def test_an_encoding_can_be_named(save):
    path = save("y,s\n陽性,1\n陰性,2\n".encode("shift_jis"))
    given = {"positive_class": "陽性"}
    assert rows(path, read_options={"encoding": "shift_jis"}, **given) == [(True, 1), (False, 2)]
    assert "not all utf-8" in refusal(path, read_options={"encoding": "utf-8"}, **given)
    assert "no text encoding" in refusal(path, read_options={"encoding": "hex"}, **given)


@pytest.mark.parametrize("stray", ["\0", "\ud800"], ids=["NUL", "surrogate"])
def test_a_stray_character_does_not_stop_the_search_for_a_delimiter(stray):
    assert "no column `t`" in refusal(f"y;s\n1;0,5\n0;{stray}\n", score="t")


def test_a_name_is_no_pattern(save):
    save("y,s\n1,7\n0,8\n", "d1.csv")
    assert rows(save(CLEAN, "d[1].csv")) == ROWS


def test_text_exported_as_xls_is_text(save):
    assert rows(save(CLEAN.replace(",", "\t"), "export.xls")) == ROWS


@given(
    st.lists(st.sampled_from(["a", '"a"', '"a,b"', '"a\nb"', '"a', 'a"b', "", "a,b"]), max_size=6)
)
def test_both_readers_agree_on_any_notes(notes):
    lines = (f"{at % 2},{at},{note}\n" for at, note in enumerate(["a", "a", *notes]))
    table = "y,s,note\n" + "".join(lines)
    outcomes = []
    for small in (0, len(table)):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(delimited, "SMALL_BLOCK_CHARACTERS", small)
            try:
                outcomes.append(rows(table))
            except InputError as error:
                outcomes.append(str(error))
    assert outcomes[0] == outcomes[1]


def test_reading_a_file_does_not_import_pandas(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("y;s\n" + "1;0,5%\n0;NA\n0;<0,1\n" * 5000)
    code = f"import sys, tests.loading as t; t.load({str(path)!r}); print('pandas' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
