"""What a type checker makes of the functions."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PROGRAM = """
import numpy as np
import pandas as pd
import rocwise

frame, y = pd.DataFrame(), np.zeros(3)
report = rocwise.roc_curve(y, [0.1, 0.2], group=frame["site"], specificities=y, confidence=0.9)
low: float | None = report.values.auc.low
metrics: dict[str, float] = report.metrics()
typed: rocwise.Report = rocwise.compare_rocs("y", {"a": y, "b": frame["b"]}, data=frame)
rocwise.roc_curve(y, y, confidense=0.9)  # error
rocwise.optimal_cutoff(y, y, criterion="yoden")  # error
report.values.auk  # error
text: str = report.values.auc.estimate  # error
"""


def test_the_stubs_are_current():
    script = runpy.run_path(str(ROOT / "scripts" / "write_stubs.py"))
    assert script["PATH"].read_text("utf-8") == script["stubs"](), "run scripts/write_stubs.py"


def test_mypy_catches_each_slip_and_nothing_else(tmp_path):
    pytest.importorskip("mypy")
    (program := tmp_path / "program.py").write_text(PROGRAM)
    found = subprocess.run(
        [sys.executable, "-m", "mypy", "--allow-any-generics", program],
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    slips = [at for at, line in enumerate(PROGRAM.split("\n"), 1) if line.endswith("# error")]
    assert [*map(int, re.findall(r":(\d+): error", found.stdout))] == slips, found.stdout
