"""Overlaid curves, above their differences."""

from collections.abc import Sequence

from rocwise.plugin import Estimate, wording
from rocwise_analyses.charts import forest, roc
from rocwise_analyses.charts.parts import Spec
from rocwise_analyses.common.trace import Trace
from rocwise_analyses.stats.areas import Measure

MOST_PAIRS = 10


def curves_and_differences(
    curves: Sequence[tuple[str, Trace, Estimate]],
    pairs: Sequence[tuple[str, str, Estimate]],
    measure: Measure,
    subject: str,
    confidence: float,
    margin: float | None,
) -> Spec:
    """The curves come best first. `margin` is the difference that a pair must clear."""
    labelled = [(f"{name}: AUC {wording.interval(auc)}", trace) for name, trace, auc in curves]
    lines = [(f"{first} - {second}", figure) for first, second, figure in pairs[:MOST_PAIRS]]
    differences = forest.forest(lines, f"Difference in {subject}", confidence, null=margin or 0)
    return {"vconcat": [roc.overlay(labelled, measure, "ROC curves"), differences]}
