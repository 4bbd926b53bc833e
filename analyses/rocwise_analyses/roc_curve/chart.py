"""The curve with its band, and the Youden rule marked."""

import numpy as np

from rocwise.plugin import Context, wording
from rocwise_analyses.roc_curve.result import Binormal, RocCurve
from rocwise_analyses.shared.charts import axis, parts, whiskers
from rocwise_analyses.shared.charts.parts import Spec
from rocwise_analyses.shared.charts.square import LINE, POINTS_IN_A_CURVE, curve_layer, square
from rocwise_analyses.shared.trace import Trace
from rocwise_analyses.stats.arrays import Floats
from rocwise_analyses.stats.roc import outline

LONGEST_RULE_BESIDE_RATES = 24


def draw(result: RocCurve, context: Context) -> Spec:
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
    when = f" at {context.follow_up.moment()}" if context.follow_up else ""
    caption = f"AUC{when} {wording.interval(auc, confidence=confidence)}"
    whole = square(trace.scale.name, caption, layers)
    return parts.stacked(whole, _over_time(result, context)) if result.by_horizon else whole


def _over_time(result: RocCurve, context: Context) -> Spec:
    assert context.follow_up is not None
    rows = result.by_horizon
    table = parts.data(
        x=[row.horizon for row in rows],
        y=[row.auc.estimate for row in rows],
        low=[row.auc.low for row in rows],
        high=[row.auc.high for row in rows],
        auc=[wording.interval(row.auc) for row in rows],
        at_risk=[wording.count(row.n_at_risk) for row in rows],
    )
    x = parts.quantity("x", parts.elided(context.follow_up.time, 44), axis={"tickCount": 5})
    y = parts.quantity("y", "AUC", scale={"zero": False, "domainMax": 1}, axis={"tickCount": 4})
    label = f"AUC at each horizon, with its {wording.level(result.confidence)} interval"
    tooltip = parts.tooltip(x="Horizon", auc="AUC", at_risk="At risk")
    chance = parts.data(x=[0, rows[-1].horizon], y=[0.5, 0.5])
    return {
        "width": parts.WIDTH,
        "height": 140,
        "encoding": {"x": x, "y": y},
        "layer": [
            {"data": chance, "mark": {"type": "line", **parts.GUIDE}},
            {"data": table, "mark": {"type": "line", "color": parts.COLOURS[1], "strokeWidth": 1}},
            *whiskers.points(table, y, label, tooltip),
        ],
    }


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
