"""Charts on the ROC square."""

from collections.abc import Sequence

import numpy as np

from rocwise.plugin import Estimate, wording
from rocwise_analyses.charts import parts
from rocwise_analyses.charts.parts import Spec
from rocwise_analyses.common.trace import Trace
from rocwise_analyses.stats import intervals, outline
from rocwise_analyses.stats.areas import Measure
from rocwise_analyses.stats.binormal import Binormal

AXES = {"x": parts.share("x", "1 - specificity"), "y": parts.share("y", "Sensitivity")}
IN_ORDER = {"order": {"field": "point", "type": "quantitative"}}
TOOLTIP = [
    {"field": "rule", "title": "Rule"},
    parts.quantity("y", "Sensitivity", format=".1%"),
    parts.quantity("specificity", "Specificity", format=".1%"),
]


def single(
    trace: Trace, auc: Estimate, confidence: float, marked: int, smooth: Binormal | None = None
) -> Spec:
    layers = [_band(trace, confidence)] if min(trace.units) >= 2 else []
    layers += [_curve(trace, [marked]), _marker(trace, marked)]
    if smooth:
        rates = np.linspace(0, 1, 101) ** 2
        mark = {"type": "line", "color": parts.COLOURS[1], "strokeDash": parts.DASHES[1]}
        layers.append({"data": parts.data(x=rates, y=smooth.sensitivity(rates)), "mark": mark})
    return _square(trace.scale.name, f"AUC {wording.interval(auc, confidence=confidence)}", layers)


def region(trace: Trace, measure: Measure, caption: str) -> Spec:
    """The curve with the area of a region shaded."""
    return _square(trace.scale.name, caption, [_shade(measure, trace), _curve(trace)])


def overlay(curves: Sequence[tuple[str, Trace]], measure: Measure, title: str) -> Spec:
    """Curves under their legend labels, with the region that is compared."""
    curves = curves[: len(parts.COLOURS)]
    style = parts.series("name", [label for label, _ in curves])
    layers = [_shade(measure)] if measure.width < 1 else []
    return _square(title, None, layers + [_curve(trace, (), name, style) for name, trace in curves])


def _square(title: str, subtitle: str | None, layers: list[Spec]) -> Spec:
    mark = {"type": "line", "color": parts.GREY, "strokeDash": [4, 4], "strokeWidth": 1}
    chance = {"data": parts.data(x=[0, 1], y=[0, 1]), "mark": mark}
    return {
        "title": {"text": title, "subtitle": subtitle or ""},
        "width": parts.WIDTH,
        "height": parts.WIDTH,
        "encoding": AXES,
        "layer": [chance, *layers],
    }


def _points(trace: Trace, points: np.ndarray, name: str = "") -> Spec:
    curve = trace.curve
    alarms = curve.fp[points] / curve.negatives
    return parts.data(
        point=points,
        x=alarms,
        y=curve.tp[points] / curve.positives,
        specificity=1 - alarms,
        rule=[trace.cut(point).rule for point in points.tolist()],
        name=[name] * len(points),
    )


def _curve(
    trace: Trace, keep: Sequence[int] = (), name: str = "", style: Spec | None = None
) -> Spec:
    line = {"type": "line", "color": parts.COLOURS[0]}
    return {
        "data": _points(trace, outline.thinned(trace.curve, keep), name),
        "layer": [
            {"mark": line, "encoding": IN_ORDER | (style or {})},
            {
                "mark": {"type": "circle", "size": 120, "opacity": 0},
                "encoding": {"tooltip": TOOLTIP},
            },
        ],
    }


def _marker(trace: Trace, point: int) -> Spec:
    label = {"type": "text", "align": "left", "dx": 8, "dy": 12}
    return {
        "data": _points(trace, np.array([point])),
        "layer": [
            {
                "mark": {"type": "circle", "size": 70, "opacity": 1},
                "encoding": {"tooltip": TOOLTIP},
            },
            {"mark": label, "encoding": {"text": {"field": "rule"}}},
        ],
    }


def _band(trace: Trace, confidence: float) -> Spec:
    rates, low, high = outline.band(trace.curve, trace.units, intervals.quantile(confidence))
    return {
        "data": parts.data(x=rates, y=low, high=high),
        "mark": {"type": "area", "color": parts.COLOURS[0], "opacity": 0.15},
        "encoding": {"y2": {"field": "high"}},
    }


def _shade(measure: Measure, trace: Trace | None = None) -> Spec:
    box = {"x": [1 - measure.high], "x2": [1 - measure.low], "y": [0], "y2": [1]}
    if measure.focus == "sensitivity":
        box = {"x": [0], "x2": [1], "y": [measure.low], "y2": [measure.high]}
    return {
        "data": parts.data(**box),
        "mark": {"type": "rect", "color": parts.GREY, "opacity": 0.2, "stroke": parts.GREY},
        "encoding": {"x2": {"field": "x2"}, "y2": {"field": "y2"}},
    }
