"""The precision-recall curve."""

import numpy as np

from rocwise.plugin import wording
from rocwise_analyses.precision_recall.result import PrecisionRecall
from rocwise_analyses.shared.charts import parts, whiskers
from rocwise_analyses.shared.charts.parts import Spec
from rocwise_analyses.shared.trace import Trace
from rocwise_analyses.stats.arrays import Ints
from rocwise_analyses.stats.cutoff import rates

MOST_STEPS = 500
TOOLTIP = parts.tooltip(rule="Rule", recall="Recall", precision="Precision")


def draw(result: PrecisionRecall, caption: str) -> Spec:
    """Each step has the height that is averaged."""
    trace, prevalence, confidence = result.trace, result.baseline, result.confidence
    marked = {row.point: row.precision for row in result.at_recall}
    curve = trace.curve
    found = np.ceil(np.linspace(0, 1, MOST_STEPS + 1)[1:] * curve.positives).clip(
        max=curve.positives
    )
    points = np.union1d(
        curve.tp.searchsorted(np.append(1, found).astype(curve.tp.dtype)), [*marked]
    )
    line = _rules(trace, np.append(points[0], points), prevalence)
    line["x"][0] = 0
    marks = _rules(trace, np.array([*marked]), prevalence)
    marks |= {end: [getattr(each, end) for each in marked.values()] for end in ("low", "high")}

    # A weak score of a rare class would otherwise hug the bottom of the square.
    top = min(1, 1.1 * max(prevalence, line["y"].max(), *filter(None, marks["high"])))
    y = parts.quantity("y", "Precision", scale={"domain": [0, top], "nice": 5})
    y["axis"] = {"format": "~p", "tickCount": 5}
    chance = f"Chance: the prevalence, {wording.percent(prevalence)}"
    rules = f"Rules at the target recalls, with {wording.level(confidence)} intervals"
    step = {"type": "line", "interpolate": "step-before", "color": parts.COLOURS[0]}
    return {
        "title": {"text": trace.scale.name, "subtitle": caption},
        "width": parts.WIDTH,
        "height": parts.WIDTH,
        "encoding": {"x": parts.share("x", "Recall (sensitivity)"), "y": y},
        "layer": [
            {
                "data": parts.data(x=[0, 1], y=[prevalence] * 2),
                "mark": {"type": "line", **parts.GUIDE},
                "encoding": parts.keyed(
                    "strokeDash", [chance], [4, 4], symbolStrokeColor=parts.GREY
                ),
            },
            {"data": parts.data(**line), "mark": step, "encoding": {"tooltip": TOOLTIP}},
            *whiskers.points(parts.data(**marks), y, rules, TOOLTIP),
        ],
    }


def _rules(trace: Trace, points: Ints, prevalence: float) -> Spec:
    table = rates.columns(trace.curve, points, prevalence)
    return {
        "x": table["sensitivity"],
        "y": table["ppv"],
        "rule": [parts.rule(trace, point) for point in points.tolist()],
        "recall": [*map(wording.percent, table["sensitivity"].tolist())],
        "precision": [*map(wording.percent, table["ppv"].tolist())],
    }
