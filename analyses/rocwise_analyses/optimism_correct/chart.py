"""Apparent figures beside corrected ones, and where resamples put the cutoff."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from rocwise.plugin import Context, wording
from rocwise_analyses.optimism_correct.result import OptimismCorrect
from rocwise_analyses.shared.charts import axis, incidence, parts
from rocwise_analyses.shared.charts.parts import Spec
from rocwise_analyses.shared.trace import Trace

FORMS = ["Apparent", "Corrected", "Held out"]
SHAPES = ["circle", "square", "triangle-up"]
# More distinct cutoffs than this are pooled with their neighbours.
MOST_SPIKES = 50


def draw(result: OptimismCorrect, context: Context) -> Spec:
    trace, chosen, rechosen = result.trace, result.chosen, result.rechosen
    figures = {
        name: [figure.apparent, figure.corrected, figure.held_out]
        for name, figure in list(result.figures().items())[:3]
    }
    panels = [_figures(figures)]
    if len(rechosen):
        panels.append(_spread(trace, chosen, rechosen))
    chart = {
        "title": f"Optimism: {parts.rule(trace, chosen)}",
        "resolve": {"legend": {"color": "independent", "shape": "independent"}},
        "vconcat": panels,
    }
    return incidence.beneath(chart, result.incidence, context)


def _figures(figures: Mapping[str, Sequence[float | None]]) -> Spec:
    rows = [
        {"name": name, "form": form, "value": value, "words": wording.number(value)}
        for name, values in figures.items()
        for form, value in zip(FORMS, values, strict=True)
        if value is not None
    ]
    lowest = min(0, *(value or 0 for values in figures.values() for value in values))
    form = {"field": "form", "type": "nominal"}
    marks = {
        "color": form | {"scale": {"domain": FORMS, "range": parts.COLOURS}, "legend": parts.ABOVE},
        "shape": form | {"scale": {"domain": FORMS, "range": SHAPES}, "legend": parts.ABOVE},
        "tooltip": parts.tooltip(name="Figure", form="Form", words="Value"),
    }
    rows_of = {"field": "name", "type": "nominal", "title": None, "sort": None}
    # A label goes on the side of its dot that has room.
    label = {
        "type": "text",
        "align": {"expr": "datum.value > 0.85 ? 'right' : 'left'"},
        "dx": {"expr": "datum.value > 0.85 ? -8 : 8"},
    }
    return {
        "width": parts.WIDTH,
        "height": 56 * len(figures),
        "data": {"values": rows},
        "encoding": {
            "x": parts.quantity(
                "value", None, scale={"domain": [lowest, 1]}, axis={"tickCount": 2}
            ),
            "y": rows_of
            | {
                "scale": {"paddingInner": 0.25},
                "axis": {"ticks": False, "labelPadding": 6, "labelLimit": 0},
            },
            "yOffset": form | {"scale": {"domain": FORMS}},
        },
        "layer": [
            {
                "mark": {"type": "point", "filled": True, "size": 65, "opacity": 1},
                "encoding": marks,
            },
            {"mark": label, "encoding": {"text": {"field": "words"}}},
        ],
    }


def _spread(trace: Trace, chosen: int, rechosen: Any) -> Spec:
    scores = axis.for_cutoffs(trace, rechosen, np.array([chosen]))
    points, counts = np.unique(rechosen, return_counts=True)
    x = scores.of_rules(points)
    is_pooled = len(points) > MOST_SPIKES
    if is_pooled:
        x, first, pool = np.unique(
            np.round(x * MOST_SPIKES) / MOST_SPIKES, return_index=True, return_inverse=True
        )
        points, counts = points[first], np.bincount(pool, counts)
    shares = counts / len(rechosen)
    spikes = parts.data(
        x=x,
        y=shares,
        rule=[parts.rule(trace, point) for point in points.tolist()],
        share=[*map(wording.percent, shares.tolist())],
    )
    y = parts.quantity("y", "Share of resamples", axis={"format": "%", "tickCount": 2})
    tooltip = parts.tooltip(rule="Near" if is_pooled else "Rule", share="Resamples")
    own = parts.data(x=scores.of_rules(np.array([chosen])))
    return {
        "title": parts.caption("Cutoffs chosen in resamples. The line marks this data's own."),
        "width": parts.WIDTH,
        "height": 110,
        "encoding": {"x": scores.channel(f"Cutoff of {parts.elided(trace.scale.name, 34)}")},
        "layer": [
            {
                "data": spikes,
                "mark": {"type": "rule", "strokeWidth": 5, "color": parts.GREY},
                "encoding": {"y": y, "y2": {"datum": 0}, "tooltip": tooltip},
            },
            {"data": own, "mark": "rule"},
        ],
    }
