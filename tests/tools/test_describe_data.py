import json

import numpy as np
import pandas as pd
import pytest

from rocwise.core.tool import MOST_CHARACTERS
from rocwise.core.workspace import Workspace
from rocwise.tools.describe_data import TOOL, sampling
from tests.loading import load


def describe(workspace=None, **arguments):
    return TOOL.call(arguments, workspace or Workspace.local())


def both_channels(description):
    return description.text(), json.dumps(description.structured(), separators=(",", ":"))


def follow(description, table, **given):
    """Load the cohort that a description suggests."""
    return load(table, read_options=description.read_options, **description.column_mapping, **given)


def test_columns_and_a_mapping(asah_path):
    described = describe(data=asah_path)
    columns = {column["name"]: column for column in described.structured()["columns"]}
    assert (described.rows, described.total_columns) == (113, 7)
    assert columns["outcome"]["labels"] == {"Good": 72, "Poor": 41}
    assert (columns["s100b"]["low"], columns["s100b"]["high"]) == (0.03, 2.07)
    assert described.column_mapping == {"actual": "outcome", "score": "s100b"}
    assert "Add `positive_class`" in described.narrative


def test_a_name_narrows_the_scores_but_not_the_outcome():
    described = describe(data="example:breast_cancer", name="Worst_Rad")
    assert [column.name for column in described.columns] == ["worst_radius"]
    assert described.column_mapping == {"actual": "diagnosis", "score": "worst_radius"}


def test_predictions_are_not_taken_for_the_truth():
    table = "predicted_label,y_true,age,risk\n" + "".join(
        f"{n % 2},{n % 3 // 2},{n},0.{n}\n" for n in range(9)
    )
    assert describe(csv=table).column_mapping == {"actual": "y_true", "score": "risk"}


def test_gaps_words_and_infinities_among_numbers():
    cells = ["-inf", "0,5", "7", "<0,1", "haemolysed", "NA", "-9", "3"]
    table = "y;s\n" + "".join(f"{at % 2};{cell}\n" for at, cell in enumerate(cells))
    score = describe(csv=table, missing_values=[-9]).columns[1]
    assert (score.kind, score.missing, score.low, score.high) == ("number", 2, "-inf", 7)
    assert score.words == {"<0,1": 1, "haemolysed": 1}


def test_no_value_of_an_identifier_or_free_text_is_shown():
    frame = pd.DataFrame(
        {
            "PatientID": [4711, 4712, 4713] * 10,
            "who": [f"Zed{n}" for n in range(30)],
            "surname": ["Zedler", "Zedwitz", "Zeds"] * 10,
            "x": [4711000 + 13 * n for n in range(30)],
            "dob": ["1947-11-01", "1947-11-02"] * 15,
            "notes": ["Zed called", "fine"] * 15,
            "extra": ["fine"] * 27 + ["Zed fell", "Zed left", "Zed's wife"],
            "died": [0, 1] * 15,
        }
    )
    described = describe(csv=frame.to_csv(index=False))
    for channel in both_channels(described):
        assert not [secret for secret in ("zed", "4711", "1947") if secret in channel.lower()]
    assert "PatientID as `cluster`" in described.narrative


def test_title_rows_and_several_sheets(tmp_path, asah):
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path) as writer:
        asah[:5].to_excel(writer, sheet_name="Pilot", index=False)
        asah.to_excel(writer, sheet_name="All", index=False, startrow=3)
        writer.sheets["All"].cell(1, 1, "Haemorrhage study")
    described = describe(data=path)
    assert [(sheet.name, sheet.rows) for sheet in described.sheets] == [("Pilot", 5), ("All", 113)]
    assert follow(described, path, positive_class="Poor")[1].rows_used == 113


@pytest.mark.parametrize(
    "above", ["", "Study\n\n", "Exported;2024\n", "Study;;\n;Lab;\n", "sep=;\n", "# a; b; c\n"]
)
def test_the_header_is_found_with_no_names_to_go_by(above):
    described = describe(csv=above + "id;y;s\n" + "".join(f"{n};{n % 2};0,{n}\n" for n in range(9)))
    assert ([column.name for column in described.columns], described.rows) == (["id", "y", "s"], 9)


def test_a_file_without_a_header_is_recognised():
    table = "".join(f"{n % 2},0.{n}\n" for n in range(9))
    described = describe(csv=table)
    assert "No row was read as a header" in described.narrative
    assert follow(described, table)[1].rows_used == 9


def test_a_mapping_works_though_a_name_is_cut_for_display():
    table = f"y,{'troponin | ' * 20}\n" + "".join(f"{n % 2},0.{n}\n" for n in range(9))
    described = describe(csv=table)
    assert follow(described, table)[1].rows_used == 9
    assert r"| troponin \| troponin" in described.text()


def test_what_would_stop_an_analysis_is_pointed_out():
    described = describe(csv='y,a,a,s\n1,1,2,"1,234"\n0,3,4,987\n')
    assert "More than one column is named a" in described.narrative
    assert "`read_options.decimal`" in described.narrative
    assert described.scores == ["s"]


def test_a_large_table_is_sampled_from_end_to_end(monkeypatch):
    monkeypatch.setattr(sampling, "MOST_CELLS", 400)
    described = describe(
        data=pd.DataFrame({"y": [0] * 1000 + [1] * 1000, "s": np.arange(2000) / 7})
    )
    assert (described.rows, described.outcomes) == (2000, ["y"])
    assert 150 < described.rows_examined == sum(described.columns[0].labels.values()) < 250


def test_five_thousand_columns_fit_with_the_outcome_in_view():
    frame = (
        pd.DataFrame(np.random.default_rng(0).random((8, 5000)))
        .add_prefix("gène_")
        .assign(status=[0, 1] * 4)
    )
    described = describe(data=frame)
    assert max(map(len, both_channels(described))) < MOST_CHARACTERS
    assert "status" in [column.name for column in described.columns]
    assert "of 5,001 columns are listed" in described.narrative


def test_the_listing_holds_only_tables_that_may_be_read(tmp_path):
    folder = tmp_path / "data"
    for name in [
        "data/b.csv.gz",
        "data/old/a.XLSX",
        "data/.git/c.csv",
        "data/~$d.xlsx",
        "data/e.pdf",
        "f.csv",
    ]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (folder / "link.csv").symlink_to(tmp_path / "f.csv")
    (folder / "up").symlink_to(tmp_path)
    described = describe(Workspace((folder,)))
    assert [table.data for table in described.tables] == ["b.csv.gz", "old/a.XLSX"]
    assert "example:breast_cancer" in described.text()


def test_ten_thousand_files_fit_and_can_be_narrowed(tmp_path):
    for number in range(10_000):
        (tmp_path / f"run_{number}.csv").touch()
    described = describe(Workspace((tmp_path,)))
    assert described.total_tables == 10_000
    assert max(map(len, both_channels(described))) < MOST_CHARACTERS
    assert describe(Workspace((tmp_path,)), name="_9999").tables[0].data == "run_9999.csv"


def test_a_word_in_the_suggested_score_is_pointed_out_and_a_detection_limit_is_not():
    cells = ["<3", "haemolysed", *range(3, 60, 2)]
    table = "ill,troponin\n" + "".join(f"{i % 2},{cell}\n" for i, cell in enumerate(cells))
    narrative = describe(csv=table).narrative
    assert 'troponin also holds "haemolysed": if that means no result' in narrative


def test_a_readers_warning_is_passed_on():
    table = "id,y,s\n" + "".join(f"p{n:03},{n % 2},{n}.5\n" for n in range(30)) + "p0"
    described = describe(csv=table)
    (warning,) = described.warnings
    assert warning.code == "possible_truncation"
    assert warning.message in described.text()


def test_dates_get_their_range_however_they_are_written():
    column = describe(csv="y,seen\n1,02/01/2024\n0,14/12/2023\n").columns[1]
    assert (column.kind, column.low, column.high) == ("date", "2023-12-14", "2024-01-02")


@pytest.mark.parametrize("name", ["time", "survTime", "inst", "stratum", "case", "rep", "kid"])
def test_what_measures_nothing_is_not_proposed_as_the_score(name):
    cells = [(at * 7 % 40, at * at % 7, at * at % 5, at % 2) for at in range(90)]
    table = f"{name},u,v,status\n" + "".join("{},{},{},{}\n".format(*each) for each in cells)
    described = describe(csv=table)
    assert (described.scores, described.column_mapping) == ([], None)
    assert "No column is plainly a score" in described.narrative
