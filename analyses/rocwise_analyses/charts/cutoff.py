"""Charts whose horizontal axis is the score."""

from typing import Any

import numpy as np

from rocwise.plugin import Context
from rocwise_analyses.charts import parts
from rocwise_analyses.charts.parts import Spec
from rocwise_analyses.common.choosing import CutoffOptions
from rocwise_analyses.common.trace import Trace
from rocwise_analyses.stats import optima, outline, selection


def choice(
    trace: Trace, options: CutoffOptions, best: Any, near: tuple[int, int] | None, context: Context
) -> Spec:
    """The scores of each class, above the rates and the objective at each cutoff."""
    curve = trace.curve
    points = outline.spaced(curve, 150, best[:10].tolist())
    points = points[points > 0]
    x = parts.quantity("x", trace.scale.name, scale={"zero": False})
    lines = {
        "Sensitivity": curve.tp[points] / curve.positives,
        "Specificity": 1 - curve.fp[points] / curve.negatives,
    }
    if options.target is None:
        lines["Objective"] = optima.objective(curve, options.objective(), points)
    cutoffs = trace.scale.sign * curve.values[points - 1]
    layers: list[Spec] = [
        {
            "data": parts.data(x=cutoffs, y=values, name=[name] * len(points)),
            "mark": "line",
            "encoding": {"x": x, "y": parts.quantity("y", None), **parts.series("name", [*lines])},
        }
        for name, values in lines.items()
    ]
    marks = [outline.within_scores(curve, selection.threshold_at(curve, p)) for p in best[:10]]
    rules = parts.data(x=trace.scale.sign * np.array(marks))
    return {
        "width": parts.WIDTH,
        "layer": [*layers, {"data": rules, "mark": "rule", "encoding": {"x": x}}],
    }
