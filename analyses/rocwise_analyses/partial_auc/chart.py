"""The curve with the area of a region shaded."""

import numpy as np

from rocwise_analyses.partial_auc.result import PartialAuc
from rocwise_analyses.shared.charts import parts
from rocwise_analyses.shared.charts.parts import Spec
from rocwise_analyses.shared.charts.square import (
    AXES,
    LINE,
    POINTS_IN_A_CURVE,
    coordinates,
    curve_layer,
    diagonal,
    extent,
    region_layers,
    square,
)
from rocwise_analyses.shared.trace import Trace
from rocwise_analyses.stats.arrays import Ints
from rocwise_analyses.stats.roc import outline
from rocwise_analyses.stats.roc.areas import Measure

POINTS_IN_A_REGION = 200
# A region this narrow is a sliver of the square, so it gets a second, enlarged panel.
NARROW = 0.25


def draw(result: PartialAuc, caption: str) -> Spec:
    trace, measure = result.trace, result.options.region_measure()
    inside = _points_within(trace, measure)
    points = outline.thinned(trace.curve, most=POINTS_IN_A_CURVE)
    area = _area(trace, measure, inside)
    whole = square(
        trace.scale.name, caption, [*region_layers(measure), area, curve_layer(trace, points)]
    )
    if measure.width > NARROW:
        return whole
    return {"vconcat": [whole, _enlarged(area, curve_layer(trace, inside))]}


def _enlarged(area: Spec, curve: Spec) -> Spec:
    """A panel that spans just the area. Marks are cut here, since clipping is slow to draw."""
    corners = area["data"]["values"]
    low, high = ({side: end(row[side] for row in corners) for side in AXES} for end in (min, max))
    encoding = {
        side: AXES[side]
        | {
            "scale": {"domain": [low[side], high[side]] if low[side] < high[side] else [0, 1]},
            "axis": {"format": "%", "tickCount": 4},
        }
        for side in AXES
    }
    inside = [
        row
        for row in curve["data"]["values"]
        if all(low[side] <= row[side] <= high[side] for side in AXES)
    ]
    layers = [
        area,
        {"data": {"values": corners[1:-1]}, "mark": LINE},
        curve | {"data": {"values": inside}},
    ]
    if (start := max(low.values())) < (end := min(high.values())):
        layers.insert(0, diagonal(start, end))
    return {
        "title": parts.caption("The region, enlarged"),
        "width": parts.WIDTH,
        "height": 120,
        "encoding": encoding,
        "layer": layers,
    }


def _points_within(trace: Trace, measure: Measure) -> Ints:
    """Points that draw the curve across a region, from just before it to just after."""
    channel, ends = extent(measure)
    counts = trace.curve.fp if channel == "x" else trace.curve.tp
    stops = np.linspace(*ends, POINTS_IN_A_REGION // 4) * counts[-1]
    below, above = np.floor(stops).astype(counts.dtype), np.ceil(stops).astype(counts.dtype)
    first, last = counts.searchsorted(below), counts.searchsorted(above, "right")
    start, stop = max(first[0] - 1, 0), min(last[-1], trace.curve.last)
    if stop - start < POINTS_IN_A_REGION:
        return np.arange(start, stop + 1)
    return np.unique(np.r_[first - 1, first, last - 1, last].clip(start, stop))


def _area(trace: Trace, measure: Measure, points: Ints) -> Spec:
    """What a partial AUC measures: under the curve, or for sensitivity to the right of it."""
    channel, (start, end) = extent(measure)
    x, y = coordinates(trace, points)
    along, across, other, base = (x, y, "y", 0) if channel == "x" else (y, x, "x", 1)
    is_inside = (along >= start) & (along <= end)
    at_start, at_end = np.interp([start, end], along, across)
    corners = {
        channel: np.r_[start, start, along[is_inside], end, end],
        other: np.r_[base, at_start, across[is_inside], at_end, base],
    }
    fill = {"fill": parts.COLOURS[0], "fillOpacity": 0.35, "strokeWidth": 0}
    return {"data": parts.data(**corners), "mark": LINE | fill | {"interpolate": "linear-closed"}}
