from dataclasses import replace

from rocwise.tools.describe_data.database import MOST_VALUES
from tests.databases.conftest import TOOLS
from tests.databases.tables import TABLES


def test_the_tables_are_listed(lab):
    listed = [each.data for each in lab.call("describe_data", None).tables]
    assert [data for data in listed if data.startswith("lab:")] == [
        *("lab:cases", "lab:many", "lab:vacant", "lab:other.cases")
    ]
    assert "| lab:other.cases |  |" in lab.call("describe_data", None, name="OTHER").text()


def test_a_database_that_is_down_hides_no_other(duckdb, tmp_path):
    connections = {"gone": f"duckdb://{tmp_path}/gone.duckdb", "lab": duckdb.url}
    answer = TOOLS["describe_data"].call({}, replace(duckdb.workspace, connections=connections))
    assert "`gone` are not listed" in answer.narrative
    assert "`lab` holds 4 tables" in answer.narrative
    assert not list(tmp_path.iterdir())


def test_a_table_is_described_as_its_file_is(lab):
    counted, read = (
        lab.call("describe_data", data, missing_values=[-999]).structured()
        for data in ("lab:cases", "cases.parquet")
    )
    assert counted.pop("narrative") == read.pop("narrative").replace("cases.parquet", "lab:cases")
    assert counted == read
    assert "Person" not in str(counted)


def test_only_the_commonest_values_come_back(lab, sizes, monkeypatch):
    monkeypatch.setattr(
        "rocwise.tools.describe_data.database.MOST_CELLS", 10_000 * TABLES["many"].num_columns
    )
    answer = lab.call("describe_data", "lab:many")
    assert (answer.rows, answer.rows_examined) == (20_000, 10_000)
    assert "the first 10,000 rows" in answer.narrative
    assert sum(sizes) <= MOST_VALUES * answer.total_columns


def test_an_empty_table(lab):
    answer = lab.call("describe_data", "lab:vacant")
    assert (answer.rows, {each.kind for each in answer.columns}) == (0, {"empty"})
