import json
from pathlib import Path

import pandas as pd
import pytest

from rocwise.core.workspace import Workspace
from rocwise.plugin import InputError
from rocwise.tools.discovery import discover_tools
from tests.display import toy

CALL = {"tool": "toy", "arguments": {}}


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def save(folder, data_dirs=(), **arguments):
    tool = toy.registry().find("save_report")
    return tool.call({"calls": [CALL]} | arguments, Workspace(data_dirs, folder))


def test_several_calls_make_one_page(out):
    calls = [{"tool": "toy", "arguments": {"text": text}} for text in ("one", "two")]
    answer = save(out, calls=calls, name="Pilot study.html", title="My pilot")
    assert list(out.iterdir()) == [Path(answer.path)] == [out / "Pilot study.html"]
    page = Path(answer.path).read_text(encoding="utf-8")
    assert page.index("<h1>My pilot") < page.index("answer is one") < page.index("answer is two")


def test_charts_and_tables_lie_beside_the_page(out):
    answer = save(out, chart_formats=["svg", "png"], tables=True)
    assert answer.files == [
        "report-curve.svg",
        "report-curve.png",
        "report-cutoff.csv",
        "report-table.csv",
        "report-_other.svg",
        "report-_other.png",
    ]
    assert {path.name for path in out.iterdir()} == {"report.html", *answer.files}
    assert "0.3333333333333333" in (out / "report-cutoff.csv").read_text()


def test_each_call_has_its_own_files(out):
    assert save(out, calls=[CALL, CALL], tables=True).files == [
        f"report-{call}-{card}.csv" for call in (1, 2) for card in ("cutoff", "table")
    ]


def test_a_taken_name_gets_a_number(out):
    first, second = save(out, title="First"), save(out, title="Second")
    assert Path(second.path).name == "report-2.html"
    assert "is taken" in second.narrative
    assert "<h1>First" in Path(first.path).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "name",
    ["../r", "/r", "a/b", "a\\b", "C:r", "..", ".hidden", " ", "r\n", "r\0", "NUL", "é" * 50],
)
def test_a_name_is_never_a_path(out, name):
    with pytest.raises(InputError, match="`name` must be"):
        save(out, name=name)
    assert not list(out.parent.iterdir())


def test_a_link_in_the_folder_is_not_followed(out, tmp_path):
    out.mkdir()
    (out / "report.html").symlink_to(tmp_path / "elsewhere.html")
    assert Path(save(out).path) == out / "report-2.html"
    assert not (tmp_path / "elsewhere.html").exists()


def test_a_link_among_the_data_cannot_be_the_folder(out, tmp_path):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    out.symlink_to(elsewhere)
    with pytest.raises(InputError, match="is a link"):
        save(out, data_dirs=(tmp_path,))
    assert not list(elsewhere.iterdir())
    assert Path(save(out).path).resolve().parent == elsewhere.resolve()


def test_no_output_folder():
    with pytest.raises(InputError, match=r"no output folder.*--output-dir"):
        save(None)


def test_a_bad_call_is_named_and_nothing_is_saved(out):
    with pytest.raises(InputError, match=r"`calls\[1\]`: This tool does not take `txt`"):
        save(out, calls=[CALL, {"tool": "toy", "arguments": {"txt": "a"}}])
    assert not out.exists()


def test_the_schema_is_plain_and_short():
    schema = json.dumps(toy.registry().find("save_report").input_schema)
    assert len(schema) < 5_000
    assert "$ref" not in schema


def test_the_threshold_table_has_every_cutoff(out, asah, asah_path):
    mapping = {"actual": "outcome", "score": "ndka"}
    arguments = {"data": "asah.csv", "column_mapping": mapping, "positive_class": "Poor"}
    given = {"calls": [{"tool": "roc_curve", "arguments": arguments}], "tables": True}
    discover_tools().find("save_report").call(given, Workspace((asah_path.parent,), out))
    table = pd.read_csv(out / "report-threshold_table.csv")
    cutoffs, poor = sorted(set(asah.ndka), reverse=True), asah.ndka[asah.outcome == "Poor"]
    assert list(table.flag_at_or_above) == cutoffs
    assert list(table.tp) == [(poor >= cutoff).sum() for cutoff in cutoffs]
