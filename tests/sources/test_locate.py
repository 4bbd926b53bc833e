import os
import stat
from pathlib import PureWindowsPath
from types import SimpleNamespace

import pytest

from rocwise.core.workspace import Workspace
from rocwise.plugin import InputError
from rocwise.sources.files import locate as locating
from rocwise.sources.files.locate import entries, locate
from tests.loading import load


@pytest.fixture
def folder(tmp_path):
    names = ["data/study.csv", "data/old/trial.csv", "data/.hidden.csv", "data/.git/log.csv"]
    for name in [*names, "data/key.pem", "outside.csv", "data-two/study.csv"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    folder = tmp_path / "data"
    (folder / "link.csv").symlink_to(tmp_path / "outside.csv")
    (folder / "unhide.csv").symlink_to(folder / ".hidden.csv")
    (folder / "inner.csv").symlink_to(folder / "study.csv")
    (folder / "up").symlink_to(tmp_path)
    return folder


def refusal(data, *folders):
    with pytest.raises(InputError) as refused:
        locate(data, Workspace(folders))
    return str(refused.value)


@pytest.mark.parametrize("data", ["study.csv", "old/../study.csv", "inner.csv", "{}/study.csv"])
def test_a_path_in_a_data_folder(data, folder):
    assert locate(data.format(folder), Workspace((folder,))) == folder / "study.csv"


@pytest.mark.parametrize(
    "data",
    [
        "../outside.csv",
        "../absent.csv",
        "{}-two/study.csv",
        "link.csv",
        "up/outside.csv",
        ".hidden.csv",
        ".git/log.csv",
        "unhide.csv",
    ],
)
def test_nothing_outside_or_hidden_is_read(data, folder):
    assert "hidden, or outside the data folders" in refusal(data.format(folder), folder)


def test_a_data_folder_may_itself_be_hidden(folder):
    assert locate("log.csv", Workspace((folder / ".git",))).name == "log.csv"


def test_at_their_own_shell_people_may_name_any_file(folder):
    assert locate(str(folder / "link.csv"), Workspace.local()).name == "outside.csv"


@pytest.mark.parametrize(
    ("data", "advice"),
    [
        ("stuyd.csv", "Did you mean `study.csv`"),
        ("trial.csv", "Did you mean `old/trial.csv`"),
        ("/mnt/user-data/uploads/study.csv", "Chat attachments do not reach this server"),
        ("key.pem", "not named as a table"),
        ("old", "holds no table"),
        ("https://example.org/study.csv", "cannot be a URL"),
        ("a\0b.csv", "no valid path"),
        ("example:iris", "example:breast_cancer"),
    ],
)
def test_a_refusal_says_what_to_do(data, advice, folder):
    assert advice in refusal(data, folder)


def test_a_name_in_two_folders_is_not_guessed(folder):
    assert "full path" in refusal("study.csv", folder, folder.with_name("data-two"))


def test_a_server_with_no_folder_reads_only_the_example(folder, monkeypatch):
    monkeypatch.chdir(folder)
    assert "no data folder" in refusal("study.csv")
    _, summary = load("example:breast_cancer", Workspace(), actual="diagnosis", score="mean_radius")
    assert (summary.positive_class, summary.n_positive, summary.n_negative) == (
        "malignant",
        212,
        357,
    )


@pytest.mark.parametrize(
    "data",
    [
        r"\\host\share\x.csv",
        "//host/share/x.csv",
        "//host/share/*.csv",
        r"/\host\share\x.csv",
        r"\\?\UNC\host\share\x.csv",
        r"\??\UNC\host\share\x.csv",
        r"\\.\pipe\x.csv",
    ],
)
def test_a_share_or_a_device_is_refused_before_it_is_resolved(data, folder, monkeypatch):
    resolved = []
    monkeypatch.setattr(locating, "_real", lambda path: resolved.append(path) or path)
    assert "outside the data folders" in refusal(data, folder)
    assert set(resolved) <= {folder}


def test_a_data_folder_may_be_on_a_share():
    workspace = Workspace((PureWindowsPath(r"\\lab\studies\2024"),))
    for data, expected in [(r"\\LAB\studies\2024\x.csv", True), (r"\\lab\other\x.csv", False)]:
        assert locating._may_resolve(data, PureWindowsPath(data), workspace) is expected


@pytest.mark.parametrize(
    "mark", [{"st_file_attributes": stat.FILE_ATTRIBUTE_HIDDEN}, {"st_flags": stat.UF_HIDDEN}]
)
def test_a_folder_that_is_marked_as_hidden(mark, folder, monkeypatch):
    lstat = os.lstat

    def marked(path):
        is_marked = str(path).endswith("old")
        return SimpleNamespace(st_mode=stat.S_IFDIR, **mark) if is_marked else lstat(path)

    monkeypatch.setattr(locating, "_HAS_MARKS", True)
    monkeypatch.setattr(os, "lstat", marked)
    assert "hidden" in refusal("old/trial.csv", folder)
    assert not {"old", "trial.csv"} & {path.name for _, path in entries(Workspace((folder,)))}
    assert locate("study.csv", Workspace((folder,))).name == "study.csv"


def test_a_known_format_is_named_by_its_suffix(folder):
    (folder / "study.arff").touch()
    assert "ARFF" in refusal("study.arff", folder)
