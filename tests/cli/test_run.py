import json
import os
import subprocess
import sys

import pytest

from rocwise import __version__
from rocwise.tools.discovery import discover_tools
from tests.serving.toys import SECRET

ROCWISE = [sys.executable, "-m", "rocwise"]
COLUMNS = ["--actual", "outcome", "--score", "s100b", "--positive-class", "Poor"]


@pytest.fixture
def s100b(asah_path):
    return ["run", "roc_curve", "--data", str(asah_path), *COLUMNS]


def test_the_terminal_shows_the_answer_its_tables_and_its_command(rocwise, s100b):
    shown, report = rocwise(*s100b), json.loads(rocwise(*s100b, "--json").out)
    cards = {card["id"]: card for card in report["cards"]}
    lines = [" ".join(line.split()) for line in shown.out.splitlines()]
    assert (shown.code, shown.err) == (0, "")
    assert "0.731" in report["narrative"]
    assert report["narrative"] in lines
    assert all(" ".join(" ".join(row).split()) in lines for row in cards["threshold_table"]["rows"])
    assert lines[-1] == cards["method"]["command"]


def test_score_twice_means_scores(rocwise, asah_path):
    ran = rocwise("run", "compare_rocs", "--data", asah_path, *COLUMNS, "--score", "ndka", "--json")
    (comparison,) = json.loads(ran.out)["values"]["comparisons"]
    assert comparison["p_value"] == pytest.approx(0.164, abs=5e-4)  # pROC


def test_a_report_is_saved_and_never_overwritten(rocwise, s100b, tmp_path):
    path = tmp_path / "report.html"
    assert rocwise(*s100b, "--report", path).code == 0
    saved = path.read_bytes()
    again = rocwise(*s100b, "--confidence", "0.9", "--report", path)
    assert b"0.731" in saved
    assert (again.code, again.out, path.read_bytes()) == (2, "", saved)


def test_the_hosts_own_tools_run_too(rocwise, asah_path):
    assert "s100b" in rocwise("run", "describe_data", "--data", asah_path).out


@pytest.mark.parametrize("name", discover_tools().tools)
def test_every_tool_has_help(rocwise, name):
    ran = rocwise("run", name, "--help")
    assert ran.code == 0
    assert f"usage: rocwise run {name}" in ran.out


@pytest.mark.parametrize(
    ("words", "code", "mentions"),
    [
        (["--version"], 0, __version__),
        (["--help"], 0, "rocwise run TOOL"),
        (["run", "--help"], 0, "echo"),
        (["run"], 2, "Name a tool"),
        (["run", "ecko"], 2, "Did you mean `echo`"),
        (["rnu"], 2, "Did you mean `run`"),
        (["run", "crash"], 1, "KeyError at"),
        (["run", "echo", f"postgres://me:{SECRET}@db"], 2, "no flag"),
    ],
)
def test_exit_codes_and_streams(rocwise, toys, words, code, mentions):
    ran = rocwise(*words)
    spoken, silent = (ran.err, ran.out) if code else (ran.out, ran.err)
    assert (ran.code, silent) == (code, "")
    assert mentions in spoken
    assert SECRET not in spoken


@pytest.mark.filterwarnings(f"ignore:{SECRET}")
def test_a_plugin_that_prints_does_not_spoil_the_json(rocwise, toys):
    ran = rocwise("run", "chatter", "--json")
    assert json.loads(ran.out)["tool"] == "chatter"
    assert "noise" in ran.err


@pytest.mark.parametrize("flag", ["--text", "--kind", "--json=", "--region"])
def test_users_text_cannot_steer_the_terminal(rocwise, toys, flag):
    ran = rocwise("run", "echo", flag, "[red]a\x1b]0;b\x07\x9b2J\r\u202e:smile:")
    assert not set(ran.out + ran.err) & set("\x1b\x07\x9b\r\u202e")
    if flag == "--text":
        assert ran.out.count("[red]a") == ran.out.count(":smile:") == 6


def test_a_pipeline_reads_stdin_and_loads_no_server(asah_path):
    command = [sys.executable, "-X", "importtime", *ROCWISE[1:], "run", "roc_curve", *COLUMNS]
    ran = subprocess.run(
        [*command, "--data", "-", "--json"], input=asah_path.read_bytes(), capture_output=True
    )
    imported = {line.rpartition("|")[2].strip() for line in ran.stderr.decode().splitlines()}
    assert json.loads(ran.stdout)["data"]["rows_used"] == 113
    assert "numpy" in imported
    assert not imported & {"mcp", "rich", "vl_convert"}


def test_a_closed_pipe_ends_the_command_quietly(s100b):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as closed:
        ran = subprocess.run([*ROCWISE, *s100b], stdout=closed, stderr=subprocess.PIPE)
    assert (ran.returncode, ran.stderr) == (141, b"")
