"""A figure along groups that have an order, such as months."""

import json
import math
from collections.abc import Mapping

from rocwise.plugin import Context, Estimate, wording
from rocwise_analyses.shared.charts import parts
from rocwise_analyses.shared.charts.parts import Spec

MOST_TICKS = 12


def draw(
    figures: Mapping[str, Estimate],
    title: str,
    confidence: float | None,
    overall: Estimate,
    context: Context,
    style: wording.Formatter = wording.number,
) -> Spec:
    place_of = dict(zip(context.groups, context.group_places, strict=False))
    places = [place_of[name] for name in figures]
    table = parts.data(
        x=places,
        name=[*figures],
        y=[each.estimate for each in figures.values()],
        low=[each.low for each in figures.values()],
        high=[each.high for each in figures.values()],
        words=[wording.interval(each, style) for each in figures.values()],
    )
    every = math.ceil(len(places) / MOST_TICKS)
    ticks, labels = places[::every], parts.elided_apart([*figures][::every], 14)
    axis = {
        "values": ticks,
        "labelExpr": f"{json.dumps(labels)}[indexof({ticks}, datum.value)]",
        "grid": False,
    }
    if 7 * max(map(len, labels)) * len(labels) > parts.WIDTH:
        axis |= {"labelAngle": -40, "labelOverlap": False}
    scale = {"zero": False, "nice": False, "padding": 12}
    x = parts.quantity("x", parts.elided(str(context.group), 44), scale=scale, axis=axis)
    y = parts.quantity("y", None, scale={"zero": False}, axis={"tickCount": 4})
    if style is wording.percent:
        y["axis"]["format"] = "~%"
    level, colour = f" ({wording.level(confidence)} CI)" if confidence else "", parts.COLOURS[0]
    return {
        "title": parts.caption(f"{parts.elided(title, 36)}{level}; dashed: all rows"),
        "width": parts.WIDTH,
        "height": 160,
        "data": table,
        "layer": [
            {
                "data": parts.data(y=[overall.estimate]),
                "mark": {"type": "rule", **parts.GUIDE},
                "encoding": {"y": y},
            },
            {
                "mark": {"type": "rule", "color": colour},
                "encoding": {"x": x, "y": y | {"field": "low"}, "y2": {"field": "high"}},
            },
            {
                "mark": {"type": "line", "color": colour, "point": {"color": colour}},
                "encoding": {
                    "x": x,
                    "y": y,
                    "tooltip": parts.tooltip(name="Group", words="Estimate"),
                },
            },
        ],
    }
