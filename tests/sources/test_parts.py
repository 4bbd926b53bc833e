"""A folder or a glob as one table."""

import pandas as pd
import pytest

from rocwise.core.workspace import Limits, Workspace
from tests.loading import load, refusal, rows


@pytest.fixture
def workspace(tmp_path):
    (days := tmp_path / "data" / "days").mkdir(parents=True)
    (days / "day-1.csv").write_text("y,s\n0,1\n1,2\n")
    (days / "day-2.csv").write_text("S;Y\n3,5;1\n")
    return Workspace((tmp_path / "data",), confined=True)


@pytest.mark.parametrize("data", ["days", "days/day-*.csv", "**/*.csv"])
def test_files_are_matched_by_the_names_of_their_columns(workspace, data):
    assert rows(data, workspace=workspace) == [(False, 1), (True, 2), (True, 3.5)]


def test_a_new_file_is_seen_by_the_next_call(workspace):
    before = rows("days", workspace=workspace)
    (workspace.data_dirs[0] / "days/day-3.csv").write_text("y,s\n0,7\n")
    assert rows("days", workspace=workspace) == [*before, (False, 7)]


def test_folders_named_key_and_value_become_columns(workspace):
    folder = workspace.data_dirs[0] / "spark"
    table = pd.DataFrame({"y": [0, 1, 0, 1], "s": [1, 2, 3, 4], "site": ["a b", "a b", "c", "c"]})
    table.to_parquet(folder, partition_cols=["site"])
    (folder / "_SUCCESS").touch()
    cohort, _ = load("spark", workspace, group="site")
    assert [cohort.context.groups[at] for at in cohort.group] == table.site.tolist()


def test_a_path_that_exists_is_no_glob(workspace):
    (workspace.data_dirs[0] / "days/day-[1].csv").write_text("y,s\n0,8\n1,9\n")
    assert rows("days/day-[1].csv", workspace=workspace) == [(False, 8), (True, 9)]


def test_a_link_out_of_the_data_folders_is_not_read(workspace, tmp_path):
    (tmp_path / "secret.csv").write_text("y,s\n0,99\n")
    (workspace.data_dirs[0] / "days/day-9.csv").symlink_to(tmp_path / "secret.csv")
    assert len(rows("days", workspace=workspace)) == len(rows("days/*", workspace=workspace)) == 3


def test_refusals(workspace):
    few = Workspace(workspace.data_dirs, limits=Limits(files=1))
    assert "number of files" in refusal("days", workspace=few)
    (workspace.data_dirs[0] / "days/other.csv").write_text("y,t\n0,1\n")
    assert "differ in their columns: `t` and `s`" in refusal("days", workspace=workspace)
    (workspace.data_dirs[0] / "days/_delta_log").mkdir()
    assert "Delta table" in refusal("days", workspace=workspace)
