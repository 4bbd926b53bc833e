"""The curve with its band, and the Youden rule marked."""

import numpy as np

from rocwise.plugin import Context, wording
from rocwise.plugin.text_width import width_of
from rocwise_analyses.roc_curve.result import Binormal, OperatingPoint, RocCurve
from rocwise_analyses.shared.charts import axis, parts, replicates, whiskers
from rocwise_analyses.shared.charts.parts import Spec
from rocwise_analyses.shared.charts.square import LINE, POINTS_IN_A_CURVE, curve_layer, square
from rocwise_analyses.shared.trace import Trace
from rocwise_analyses.stats.arrays import Floats
from rocwise_analyses.stats.roc import outline

LONGEST_RULE_BESIDE_RATES = 24
# A specificity from which the false positive rate is too small to see on the square.
TINY_RATE_FROM = 0.99
POINTS_ON_A_LOG_AXIS = 120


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
    panels = [_over_time(result, context)] if result.by_horizon else []
    strict = [
        row
        for row in result.operating_points
        if row.fixed == "specificity" and TINY_RATE_FROM <= row.target < 1
    ]
    panels += [_at_tiny_rates(trace, strict)] if strict else []
    return parts.stacked(whole, *panels) if panels else whole


def of_replicates(result: RocCurve, context: Context) -> Spec:
    assert result.replicates is not None
    aucs = {row.name: row.auc for row in result.subgroups} or {"Mean": result.auc}
    named = zip(parts.elided_apart([*aucs]), aucs.values(), strict=True)
    labels = [f"{name}: AUC {wording.interval(auc)}" for name, auc in named]
    return replicates.draw(result.replicates, labels, context.score.name)


def _at_tiny_rates(trace: Trace, marked: list[OperatingPoint]) -> Spec:
    """On a logarithmic axis, since the square shows them all on its edge."""
    curve, asked = trace.curve, [1 - row.target for row in marked]
    least = min(asked) / 10
    stops = np.geomspace(least, 1, POINTS_ON_A_LOG_AXIS)
    points = curve.fp.searchsorted((stops * curve.negatives).astype(curve.fp.dtype), "right") - 1
    axis = {
        "format": "~p",
        "values": (10.0 ** np.arange(np.ceil(np.log10(least) - 1e-9), 1)).tolist(),
    }
    scale = {"type": "log", "domain": [least, 1], "nice": False}
    x = parts.quantity("x", "False positive rate (log scale)", scale=scale, axis=axis)
    y = parts.share("y", "Sensitivity (TPR)")
    line = parts.data(
        x=stops, y=curve.tp[points] / curve.positives, **parts.operating_points(trace, points)
    )
    rates = [row.sensitivity for row in marked]
    table = parts.data(
        x=asked,
        y=[each.estimate for each in rates],
        low=[each.low for each in rates],
        high=[each.high for each in rates],
        se=[wording.interval(each, wording.percent) for each in rates],
    )
    return {
        "width": parts.WIDTH,
        "height": 160,
        "encoding": {"x": x, "y": y},
        "layer": [
            {
                "data": line,
                "mark": LINE | {"interpolate": "step-after"},
                "encoding": {"tooltip": parts.RATES_TOOLTIP},
            },
            *whiskers.points(table, y, "At the rates asked for", parts.tooltip(se="Sensitivity")),
        ],
    }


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
    if width_of(lines[0]) <= LONGEST_RULE_BESIDE_RATES:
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
