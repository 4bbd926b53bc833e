"""Writes decision_curve.json with the package dcurves: python tests/reference/decision_curve.py"""

import json
from pathlib import Path

import pandas as pd
from dcurves import dca

HERE = Path(__file__).parent
# Several of these equal a risk, which settles the side on which a tie falls.
THRESHOLDS = [0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 0.9]

asah = pd.read_csv(HERE.parent / "data" / "asah.csv")
risks = pd.DataFrame(
    {
        "poor": (asah.outcome == "Poor").astype(int),
        "marker": asah.s100b / (asah.s100b + 0.3),
        "grade": (2 * asah.wfns - 1) / 10,
    }
)


def case(prevalence):
    table = dca(risks, "poor", ["marker", "grade"], THRESHOLDS, prevalence=prevalence)
    models = {
        name: rows[["net_benefit", "net_intervention_avoided"]].to_dict("list")
        for name, rows in table.groupby("model")
    }
    return {"prevalence": prevalence, "thresholds": THRESHOLDS, "models": models}


(HERE / "decision_curve.json").write_text(json.dumps([case(None), case(0.1)], indent=1) + "\n")
