import subprocess
import sys

import pytest

from rocwise.display.saving import write_report, write_set
from rocwise.plugin import InputError
from tests.display import toy


def test_a_report_is_written_once(tmp_path):
    path = tmp_path / "r.html"
    write_report(toy.report(text="first"), path)
    with pytest.raises(InputError, match="never overwrites"):
        write_report(toy.report(text="second"), path)
    assert "The answer is first." in path.read_text(encoding="utf-8")


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match=r"could not be written to .*absent"):
        write_report(toy.report(), tmp_path / "absent" / "r.html")


def test_a_set_moves_on_together_if_one_name_is_taken(tmp_path):
    (tmp_path / "r.csv").write_text("mine")
    written = write_set(tmp_path, "r", {".html": lambda: b"page", ".csv": lambda: b"table"})
    assert [path.name for path in written] == ["r-2.html", "r-2.csv"]
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "r.csv": "mine",
        "r-2.html": "page",
        "r-2.csv": "table",
    }


def test_a_failure_leaves_no_file(tmp_path):
    with pytest.raises(ZeroDivisionError):
        write_set(tmp_path, "r", {".html": lambda: b"page", ".csv": lambda: 1 / 0})
    assert not list(tmp_path.iterdir())


def test_a_file_in_the_place_of_the_folder(tmp_path):
    (tmp_path / "out").write_text("mine")
    with pytest.raises(InputError, match="could not be written"):
        write_set(tmp_path / "out", "r", {".html": lambda: b"page"})


def test_a_process_that_is_terminated_leaves_no_file(tmp_path):
    program = (
        "import os, pathlib, signal, sys; from rocwise.display.saving import write_set;"
        "end = lambda: os.kill(os.getpid(), signal.SIGTERM);"
        "write_set(pathlib.Path(sys.argv[1]), 'r', {'.html': lambda: b'page', '.csv': end})"
    )
    assert subprocess.run([sys.executable, "-c", program, tmp_path]).returncode not in {0, 1}
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "start"),
    [("r.HTML", b"<!doctype"), ("r.docx", b"PK"), ("r.svg", b"<svg"), ("r.pdf", b"%PDF")],
)
def test_the_suffix_chooses_the_kind_of_file(tmp_path, name, start):
    write_report(toy.report(), tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


def test_an_unknown_suffix_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"\.html or \.docx"):
        write_report(toy.report(), tmp_path / "r.xlsx")
    assert not list(tmp_path.iterdir())
