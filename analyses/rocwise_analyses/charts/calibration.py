"""Observed against predicted risk, above the spread of the predictions."""

from collections.abc import Sequence

import numpy as np

from rocwise.plugin import Context, Estimate, wording
from rocwise_analyses.charts import parts, whiskers
from rocwise_analyses.charts.parts import Spec
from rocwise_analyses.stats import reliability as averages
from rocwise_analyses.stats.calibration import Forecast

BARS = 40
# Once half the cases lie in this share of a linear axis, a square-root axis spreads them out.
CROWDED = 0.08
TOOLTIP = parts.tooltip(predicted="Predicted", observed="Observed")

Points = Sequence[tuple[float, Estimate]]


def reliability(forecast: Forecast, groups: Points, captions: list[str], context: Context) -> Spec:
    curve = [(mean, Estimate.of(*observed)) for mean, observed in averages.smooth(forecast)]
    top = max(max(mean, each.high or each.estimate or 0) for mean, each in [*groups, *curve])
    top = min(1, 1.05 * top) if top < 0.7 else 1
    is_crowded = groups[len(groups) // 2][0] < CROWDED * top
    scale = {"domain": [0, top], "nice": False, "type": "sqrt" if is_crowded else "linear"}
    axis: Spec = {"format": "~p", "tickCount": 5}
    note = ""
    if is_crowded:
        ticks = [float(f"{top * share**2:.1g}") for share in (0, 0.15, 0.3, 0.5, 0.7, 0.88)]
        axis = {"format": "~p", "values": ticks}
        note = " (square-root scale)"
    x = parts.quantity("x", f"Predicted risk{note}", scale=scale, axis=axis)
    y = parts.quantity("y", f"Observed rate{note}", scale=scale, axis=axis)

    level = wording.level(forecast.confidence)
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
    bounds = top * np.linspace(0, 1, BARS + 1) ** (2 if is_crowded else 1)
    bounds = bounds.round(15)  # or a risk of 0.3 would fall under the bound at 0.3
    if forecast.risk[0] > top:
        x = x | {"title": [x["title"], "The last bar holds all higher risks too"]}
    return {
        "title": {"text": context.score.name, "subtitle": captions},
        "vconcat": [square, _spread(forecast, bounds, x, context)],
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


def _spread(forecast: Forecast, bounds: np.ndarray, x: Spec, context: Context) -> Spec:
    """Positives point up and negatives down, each on its own scale, since one may be rare."""
    sides = zip(
        averages.histogram(forecast, bounds),
        (1, -1),
        (context.positive, context.negative),
        strict=True,
    )
    height = {"field": "y", "type": "quantitative", "axis": None, "scale": {"domain": [-1, 1]}}
    layers = []
    for (counts, sign, name), colour in zip(sides, (parts.COLOURS[0], parts.GREY), strict=True):
        layers += [
            {
                "data": parts.data(
                    x=bounds[:-1], x2=bounds[1:], y=sign * counts / max(counts.max(), 1)
                ),
                "mark": {"type": "rect", "color": colour},
                "encoding": {"x": x, "x2": {"field": "x2"}, "y": height, "y2": {"datum": 0}},
            },
            {
                "data": parts.data(y=[sign / 2], name=[parts.elided(name, 10)]),
                "mark": {"type": "text", "align": "right", "x": -6},
                "encoding": {"y": height, "text": {"field": "name"}},
            },
        ]
    return {"width": parts.WIDTH, "height": 56, "layer": layers}
