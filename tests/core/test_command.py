"""The command in the method card, run by a real shell, gives the same Report."""

import json
import os
import re
import subprocess
import sysconfig
from pathlib import Path

import pytest

import rocwise
from rocwise.cli import main
from rocwise.core import command as commands
from rocwise.core.command import LONGEST_COMMAND

HOSTILE = {
    "outcome": "--json",
    "s100b": 'it\'s $(touch x) `y` "z" * !! é \\',
    "ndka": "two\nlines \x1b[31m",
    "gender": "-",
}


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def assert_reproduced(report):
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    command = report.cards[-1].command
    assert command.isprintable()
    printed = subprocess.check_output(
        ["sh", "-c", f"{command} --json"], env=os.environ | {"PATH": path}
    )
    assert json.loads(printed) == report.model_dump(mode="json")


def test_hostile_names(asah, tmp_path):
    asah["outcome"] = asah["outcome"].replace({"Poor": "-1 ; ls", "Good": "007"})
    asah["gender"] = asah["gender"].replace({"Female": "o'clock"})
    asah.rename(columns=HOSTILE).to_csv("-a b's.csv", index=False)
    report = rocwise.run(
        "compare_rocs",
        data="-a b's.csv",
        column_mapping={"actual": "--json", "scores": [HOSTILE["s100b"], HOSTILE["ndka"]]},
        positive_class="-1 ; ls",
        directions=["higher", "lower"],
        filter=[{"column": "-", "op": "in", "value": ["o'clock"]}],
        missing_values=["-", "?"],
        method="bootstrap",
        seed=7,
    )
    assert_reproduced(report)
    assert [path.name for path in tmp_path.iterdir()] == ["-a b's.csv"]


def test_a_hostile_name_as_a_flag(asah):
    asah.rename(columns=HOSTILE).to_csv("a.csv", index=False)
    mapping = {"actual": "--json", "score": HOSTILE["s100b"]}
    report = rocwise.run("roc_curve", data="a.csv", column_mapping=mapping, positive_class="Poor")
    assert "--arguments" not in report.cards[-1].command
    assert_reproduced(report)


@pytest.mark.parametrize("rows", [6, 200])
def test_an_inline_table(rows, tmp_path):
    table = "y,x\n" + "".join(f"{row % 2},{row * 7 % 11}\n" for row in range(rows))
    report = rocwise.run("roc_curve", csv=table, column_mapping={"actual": "y", "score": "x"})
    if rows > 6:
        (tmp_path / "THE_INLINE_TABLE.csv").write_text(table)
    assert_reproduced(report)


def test_a_data_frame_is_reproduced_in_python(asah):
    frame = asah.rename(columns=HOSTILE)
    mapping = {"actual": "--json", "score": HOSTILE["ndka"]}
    report = rocwise.run("roc_curve", data=frame, column_mapping=mapping, positive_class="Poor")
    again = eval(report.cards[-1].command, {"rocwise": rocwise, "frame": frame})
    assert again.model_dump() == report.model_dump()


def test_a_command_is_never_cut(asah_path):
    report = rocwise.run(
        "roc_curve",
        data=asah_path,
        column_mapping={"actual": "outcome", "score": "s100b"},
        positive_class="Poor",
        missing_values=["x" * LONGEST_COMMAND],
    )
    assert report.cards[-1].command == "(too long to show; a saved report has it)"


@pytest.mark.parametrize(
    "name",
    ["a b", "50% & up", "%PATH%", "$x `y` !z!", 'it\'s "q"', "“q”", "end\\", "a^|<b>", "-x.y"],
)
def test_on_windows_both_shells_pass_the_words_as_they_are(name, monkeypatch, capsys):
    monkeypatch.setattr(commands, "ON_WINDOWS", True)
    cell = name.replace('"', '""')
    table = f'y,"{cell}"\n' + "".join(f"{row % 2},{row * 7 % 11}\n" for row in range(9))
    Path("my table.csv").write_text(table, "utf-8")
    report = rocwise.run(
        "roc_curve",
        data="my table.csv",
        column_mapping={"actual": "y", "score": name},
        filter=[{"column": name, "op": ">", "value": -1}],
    )
    words = re.findall(r'"[^"]*"|\S+', report.cards[-1].command)
    # Neither cmd.exe nor PowerShell alters a plain word, or these between double quotes.
    assert all(re.fullmatch(r'[\w-]+|"[^"%!$`“”„]+(?<!\\)"', word) for word in words)
    assert main([*(word.strip('"') for word in words[1:]), "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == report.model_dump(mode="json")
