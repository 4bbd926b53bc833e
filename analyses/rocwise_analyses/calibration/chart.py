"""Observed against predicted risk, above the spread of the predictions."""

from collections.abc import Sequence
from itertools import pairwise

from rocwise.plugin import Context, Estimate, wording
from rocwise_analyses.calibration.narrate import figure
from rocwise_analyses.calibration.result import Calibration, Drawn
from rocwise_analyses.shared.charts import parts, whiskers
from rocwise_analyses.shared.charts.parts import Spec

TOOLTIP = parts.tooltip(predicted="Predicted", observed="Observed")

Points = Sequence[tuple[float, Estimate]]


def draw(result: Calibration, context: Context) -> Spec:
    drawn, groups = result.drawn, [(each.predicted, each.observed) for each in result.risk_groups]
    curve, top, is_crowded = drawn.curve, drawn.top, drawn.is_crowded
    captions = [
        f"Observed over expected {figure(result.observed_over_expected, result.confidence)}",
        f"Slope {figure(result.slope)}",
    ]
    scale = {"domain": [0, top], "nice": False, "type": "sqrt" if is_crowded else "linear"}
    axis: Spec = {"format": "~p", "tickCount": 5}
    note = ""
    if is_crowded:
        ticks = [float(f"{top * share**2:.1g}") for share in (0, 0.15, 0.3, 0.5, 0.7, 0.88)]
        axis = {"format": "~p", "values": ticks}
        note = " (square-root scale)"
    x = parts.quantity("x", f"Predicted risk{note}", scale=scale, axis=axis)
    y = parts.quantity("y", f"Observed rate{note}", scale=scale, axis=axis)

    level = wording.level(result.confidence)
    diagonal = {"data": parts.data(x=[0, top], y=[0, top]), "mark": {"type": "line", **parts.GUIDE}}
    square = {
        "width": parts.WIDTH,
        "height": parts.WIDTH,
        "encoding": {"x": x | {"title": None}, "y": y},
        "layer": [
            diagonal,
            *(_smoothed(curve, y, f"Moving average, with {level} pointwise band") if curve else []),
            *whiskers.points(_table(groups), y, f"Risk groups, with {level} intervals", TOOLTIP),
        ],
    }
    if result.risk_groups[-1].highest > top:
        x = x | {"title": [x["title"], "The last bar holds all higher risks too"]}
    return {
        "title": {"text": context.score.name, "subtitle": captions},
        "vconcat": [square, _histogram(drawn, x, context)],
        "spacing": 8,
    }


def _table(points: Points) -> Spec:
    return parts.data(
        x=[mean for mean, _ in points],
        y=[each.estimate for _, each in points],
        low=[each.low for _, each in points],
        high=[each.high for _, each in points],
        predicted=[wording.percent(mean) for mean, _ in points],
        observed=[wording.interval(each, wording.percent) for _, each in points],
    )


def _smoothed(curve: Points, y: Spec, label: str) -> list[Spec]:
    colour = parts.COLOURS[0]
    key = parts.keyed("fill", [label], colour, symbolType="square")
    return [
        {
            "data": _table(curve),
            "mark": {"type": "area", "opacity": 0.2},
            "encoding": {"y": y | {"field": "low"}, "y2": {"field": "high"}} | key,
        },
        {
            "data": _table(curve),
            "mark": {"type": "line", "color": colour},
            "encoding": {"tooltip": TOOLTIP},
        },
    ]


def _histogram(drawn: Drawn, x: Spec, context: Context) -> Spec:
    """Positives point up and negatives down, each on its own scale, since one may be rare."""
    bounds = drawn.bounds
    sides = zip(
        drawn.counts,
        (1, -1),
        parts.elided_apart([context.positive, context.negative], 12),
        strict=True,
    )
    height = {"field": "y", "type": "quantitative", "axis": None, "scale": {"domain": [-1, 1]}}
    spans = [" to ".join(map(wording.percent, ends)) for ends in pairwise(bounds.tolist())]
    layers = []
    for (counts, sign, name), colour in zip(sides, (parts.COLOURS[0], parts.GREY), strict=True):
        layers += [
            {
                "data": parts.data(
                    x=bounds[:-1],
                    x2=bounds[1:],
                    y=sign * counts / max(counts.max(), 1),
                    span=spans,
                    cases=[wording.count(round(each)) for each in counts.tolist()],
                ),
                "mark": {"type": "rect", "color": colour},
                "encoding": {
                    "x": x,
                    "x2": {"field": "x2"},
                    "y": height,
                    "y2": {"datum": 0},
                    "tooltip": parts.tooltip(span="Predicted risks", cases="Cases"),
                },
            },
            {
                "data": parts.data(y=[sign / 2], name=[name]),
                "mark": {"type": "text", "align": "right", "x": -6},
                "encoding": {"y": height, "text": {"field": "name"}},
            },
        ]
    return {"width": parts.WIDTH, "height": 56, "layer": layers}
