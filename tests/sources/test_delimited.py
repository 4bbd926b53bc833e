import csv
import gzip
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rocwise
from rocwise.plugin import InputError
from rocwise.sources.files.text import delimited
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
    "rows of spaces or empty quotes": CLEAN.replace("\nBo", '\n ,\t,\n"","",""\nBo'),
    "a repeated header in quotes": CLEAN.replace("\nCé", '\n"name","y","s"\nCé'),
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
    "inches, apostrophes and hashes": CLEAN.replace("Bo", '5" B').replace("Di", "No#1 'tis"),
    "identifiers with a hash": "name,y,s\n#1,yes,0.5\n# note\n#2,no,0.25\n#3,yes,2\n#4,no,1\n",
    "a quoted hash": CLEAN.replace("Bo", '"#Bo"'),
    "an error as the first cell": CLEAN.replace("Bo", "#N/A"),
    "hashtags": "name,y,s\n" + BODY.replace(",y", " a b c,y").replace("Bo", "#Bo"),
    "a commented-out row": CLEAN.replace("\nBo", "\n# Ed,yes,9\nBo"),
    "a commented-out row without a space": "y,s\nyes,0.5\n#no,9\nno,0.25\nyes,2\nno,1\n",
    "a comment with a comma": CLEAN.replace("\nBo", "\n#second batch, checked\nBo"),
    "a footnote without a line end": f"{CLEAN}Source: the ward",
    "DOS's end of file": f"{CLEAN}\x1a",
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
    assert not load(path)[1].warnings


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
    "a hash that may be a comment": (CLEAN.replace("Bo", "#Bo"), "Line 3 starts with #"),
    "a hash in all of the first rows": (
        "name,y,s\n" + "#1,yes,1\n" * 300 + BODY,
        "rows above line 302 start with #",
    ),
    "a stray line": (CLEAN.replace("\nBo", "\nsecond batch\nBo"), "Line 3 has 1 cell"),
    "an unclosed quote": (CLEAN.replace("0.25", '"0.25'), "Line 3 opens a quote"),
    "digits after a closing quote": (CLEAN.replace("0.25", '"0.2"5'), "Line 3 opens a quote"),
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
    assert "assumed to be Windows-1252" in summary.notes[0]


@pytest.mark.parametrize(
    ("encoding", "name"), [("gbk", "诊断"), ("shift_jis", "結果"), ("cp1251", "исход")]
)
def test_an_assumed_encoding_is_named_as_a_cause(encoding, name, save):
    path = save(f"{name},s\n1,2\n0,1\n".encode(encoding))
    message = refusal(path, actual=name)
    assert "`read_options.encoding`" in message
    assert "header_row" not in message
    assert "assumed" in rocwise.run("describe_data", data=str(path)).narrative
    assert "`read_options.encoding`" in refusal(save(path.read_bytes() + b"1,2,3\n"), score="s")


def is_flagged(path):
    try:
        return "possible_truncation" in [notice.code for notice in load(path)[1].warnings]
    except InputError as error:
        return "cut off" in str(error)


LAST_CELLS = {
    "fixed decimals": lambda n: f"{n / 4:.2f}",
    "labels": lambda n: ["north", "south"][n % 2],
    "dates": lambda n: f"2024-03-{n % 28 + 1:02}",
    "quoted text": lambda n: f'"seen by {n}, later"',
    "a trailing separator": lambda n: f"{n},",
}


@pytest.mark.parametrize("kind", LAST_CELLS)
@pytest.mark.parametrize("first", ["p{:03}", "#{}"])
def test_a_cut_anywhere_in_a_row_is_noticed(kind, first, save):
    lines = [f"{first.format(n)},{n % 2},{n},{LAST_CELLS[kind](n)}" for n in range(61)]
    above = "\n".join(["id,y,s,last", *lines[:-1], ""])
    missed = [
        end for end in range(1, len(lines[-1])) if not is_flagged(save(above + lines[-1][:end]))
    ]
    assert not missed
    assert not is_flagged(save(above + lines[-1]))


def test_a_cut_is_noticed_under_gzip_or_a_later_line_end(save):
    table = "id,y,s\n" + "".join(f"p{n:03},{n % 2},{n}\n" for n in range(30))
    assert is_flagged(save(gzip.compress(f"{table}p0".encode())))
    assert is_flagged(save(f"{table}p0\n"))
    assert load(save(f"{table}p0"))[1].notes == []


def test_a_long_cell_leaves_the_limit_of_the_csv_module_alone(save):
    limit = csv.field_size_limit()
    assert rows(save(CLEAN.replace("Bo", "o" * 200_000))) == ROWS
    assert csv.field_size_limit() == limit < 200_000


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


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("y;a;b", "1;0,5;2,5"),
        ("y,a,b", "1,x;z,2"),
        ("y a b", "1 0,5 2,5"),
        ("Study 1, exported today\ny\ta\tb", "1\t2026-01-02 10:00\t2,5"),
        ("y,a,b", '1,"Doe; J | x",2026-01-02 10:00'),
        ("y|a|b", "1|0,5|two words"),
    ],
)
def test_the_delimiter_is_found_with_no_name_to_look_for(header, row):
    described = rocwise.run("describe_data", csv="\n".join([header, *[row] * 6]))
    assert [each.name for each in described.columns] == [*"yab"]


@pytest.mark.parametrize("cells", ["YN", "YNU", ["Y", "", "NN"], "Yé"])
def test_labels_of_one_character_are_told_apart(cells, save):
    path = save("y,s\n" + "".join(f"{cells[n % len(cells)]},{n}\n" for n in range(12)))
    found = rocwise.describe_data(data=str(path)).columns[0].labels
    assert found == {cell: 12 // len(cells) for cell in cells if cell}
