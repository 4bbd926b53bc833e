"""Writes precision_recall.json with scikit-learn: python tests/reference/precision_recall.py"""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import sklearn
from sklearn.metrics import average_precision_score

HERE = Path(__file__).parent


def case(table, score, direction, prevalence):
    poor = table["outcome"] == "Poor"
    share = prevalence or poor.mean()
    weight = np.where(poor, share / poor.sum(), (1 - share) / (~poor).sum())
    values = table[score] * (1 if direction == "higher" else -1)
    return {
        "score": score,
        "options": {"direction": direction, "prevalence": prevalence},
        "average_precision": average_precision_score(poor, values, sample_weight=weight),
    }


if __name__ == "__main__":
    asah = pd.read_csv(HERE.parent / "data" / "asah.csv")
    cases = [
        case(asah, score, direction, prevalence)
        for score in ("s100b", "ndka", "wfns")
        for direction, prevalence in (("higher", None), ("lower", None), ("higher", 0.01))
    ]
    reference = {"witness": f"scikit-learn {sklearn.__version__}", "cases": cases}
    (HERE / "precision_recall.json").write_text(json.dumps(reference, indent=1) + "\n")
