import pytest

from rocwise.plugin import InputError
from rocwise.tables.locate import locate
from rocwise.workspace import Workspace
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
        ("old", "not a file"),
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
