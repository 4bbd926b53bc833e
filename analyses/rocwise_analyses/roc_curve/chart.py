"""The curve with its band, and the Youden rule marked."""

import numpy as np

from rocwise.plugin import wording
from rocwise_analyses.roc_curve.result import Binormal, RocCurve
from rocwise_analyses.shared.charts import axis, parts
from rocwise_analyses.shared.charts.parts import Spec
from rocwise_analyses.shared.charts.square import LINE, POINTS_IN_A_CURVE, curve_layer, square
from rocwise_analyses.shared.trace import Trace
from rocwise_analyses.stats.arrays import Floats
from rocwise_analyses.stats.roc import outline

LONGEST_RULE_BESIDE_RATES = 24


def draw(result: RocCurve) -> Spec:
    trace, auc, confidence, marked = result.trace, result.auc, result.confidence, result.marked[0]
    layers = [_band(confidence, *result.drawn_band)] if result.drawn_band else []
    if result.binormal:
        layers.append(_smoothed(result.binormal))
    points = outline.thinned(trace.curve, [marked], POINTS_IN_A_CURVE)
    layers.append(curve := curve_layer(trace, points))
    if trace.curve.last <= axis.MOST_LEVELS:
        # Only these points can be had. The lines merely join them.
        layers.append(curve | {"mark": {"type": "circle", "opacity": 1, "color": LINE["color"]}})
    layers.append(_marker(trace, marked))
    return square(trace.scale.name, f"AUC {wording.interval(auc, confidence=confidence)}", layers)


def _marker(trace: Trace, point: int) -> Spec:
    layer = curve_layer(trace, np.array([point]))
    rule, rates = "{rule}:", "sensitivity {se}, specificity {sp}"
    lines = [line.format(**layer["data"]["values"][0]) for line in (rule, rates)]
    if len(lines[0]) <= LONGEST_RULE_BESIDE_RATES:
        lines = [" ".join(lines)]
    layer["encoding"] |= parts.keyed("shape", lines, "circle")
    return layer | {"mark": {"type": "point", "filled": True, "size": 70, "opacity": 1}}


def _band(confidence: float, rates: Floats, low: Floats, high: Floats) -> Spec:
    label = f"{wording.level(confidence)} pointwise confidence band"
    return {
        "data": parts.data(x=rates, y=low, high=high),
        "mark": {"type": "area", "opacity": 0.2},
        "encoding": {"y2": {"field": "high"}}
        | parts.keyed("fill", label, parts.COLOURS[0], symbolType="square"),
    }


def _smoothed(fit: Binormal) -> Spec:
    rates, sensitivity = fit.drawn
    label = f"Binormal fit: AUC {wording.number(fit.auc)}"
    return {
        "data": parts.data(x=rates, y=sensitivity),
        "mark": {"type": "line", "color": parts.COLOURS[1], "strokeWidth": 1.5},
        "encoding": parts.keyed("strokeDash", label, [4, 2], symbolStrokeColor=parts.COLOURS[1]),
    }
