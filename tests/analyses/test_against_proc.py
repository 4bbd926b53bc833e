"""Every figure that is not resampled, against answers saved from pROC."""

import json
from pathlib import Path

import pandas as pd
import pytest

from validation import agreement

REFERENCE = Path(__file__).parent.parent / "reference"
PROC = json.loads((REFERENCE / "proc.json").read_text())
TABLES = pd.read_csv(REFERENCE / "proc_tables.csv").groupby("table")


@pytest.mark.parametrize("name", PROC)
def test_figures_equal_procs_but_for_deliberate_differences(name):
    checks = list(agreement.checks(TABLES.get_group(name), PROC[name]))
    assert len(checks) > 25
    assert [each for each in checks if each.gap > agreement.TOLERANCE and not each.excuse] == []
