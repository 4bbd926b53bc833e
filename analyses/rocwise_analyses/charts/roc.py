"""Charts on the ROC square."""

import textwrap
from collections.abc import Sequence

import numpy as np

from rocwise.plugin import Estimate, wording
from rocwise_analyses.charts import axis, parts
from rocwise_analyses.charts.parts import Spec
from rocwise_analyses.common.trace import Trace
from rocwise_analyses.stats import intervals, outline
from rocwise_analyses.stats.areas import Measure
from rocwise_analyses.stats.arrays import Floats, Ints
from rocwise_analyses.stats.binormal import Binormal

AXES = {"x": parts.share("x", "1 \N{MINUS SIGN} specificity"), "y": parts.share("y", "Sensitivity")}
MOST_CURVES = len(parts.COLOURS)
POINTS_IN_A_CURVE = 500
POINTS_IN_AN_OVERLAY = 1200
POINTS_IN_A_REGION = 200
# A region this narrow is a sliver of the square, so it gets a second, enlarged panel.
NARROW = 0.25
TITLE_CHARACTERS = 48
LONGEST_RULE_BESIDE_RATES = 24

# Without `order`, Vega-Lite would sort the points by x, and so scramble each vertical step.
LINE = {"type": "line", "order": False, "color": parts.COLOURS[0]}


def single(
    trace: Trace,
    auc: Estimate,
    confidence: float,
    marked: int,
    smooth: Binormal | None = None,
    has_band: bool = True,
) -> Spec:
    layers = [_band(trace, confidence)] if has_band and min(trace.units) >= 2 else []
    if smooth:
        layers.append(_smoothed(smooth))
    points = outline.thinned(trace.curve, [marked], POINTS_IN_A_CURVE)
    layers.append(curve := _curve(trace, points))
    if trace.curve.last <= axis.MOST_LEVELS:
        # Only these points can be had. The lines merely join them.
        layers.append(curve | {"mark": {"type": "circle", "opacity": 1, "color": LINE["color"]}})
    layers.append(_marker(trace, marked))
    return _square(trace.scale.name, f"AUC {wording.interval(auc, confidence=confidence)}", layers)


def region(trace: Trace, measure: Measure, caption: str) -> Spec:
    """The curve with the area of a region shaded."""
    inside = _points_within(trace, measure)
    points = outline.thinned(trace.curve, most=POINTS_IN_A_CURVE)
    area = _area(trace, measure, inside)
    square = _square(trace.scale.name, caption, [*_bounds(measure), area, _curve(trace, points)])
    if measure.width > NARROW:
        return square
    return {"vconcat": [square, _enlarged(area, _curve(trace, inside))]}


def overlay(curves: Sequence[tuple[str, Trace]], measure: Measure, title: str) -> Spec:
    """Curves under their legend labels, with the region that is compared."""
    curves = curves[:MOST_CURVES]
    style = parts.series("name", [label for label, _ in curves])
    most = min(POINTS_IN_A_CURVE, POINTS_IN_AN_OVERLAY // len(curves))
    is_one_score = len({trace.scale.name for _, trace in curves}) == 1
    layers = _bounds(measure)
    # The first goes on top.
    for label, trace in reversed(curves):
        layer = _curve(trace, outline.thinned(trace.curve, most=most))
        if is_one_score:  # otherwise a rule names its curve
            layer["encoding"]["tooltip"] = [*parts.tooltip(name="Curve"), *parts.RATES_TOOLTIP]
        layer["encoding"] |= style
        layers.append(layer | {"transform": [parts.constant("name", label)]})
    return _square(title, None, layers)


def _square(title: str, subtitle: str | None, layers: list[Spec]) -> Spec:
    return {
        "title": {
            "text": textwrap.wrap(parts.elided(title, 2 * TITLE_CHARACTERS), TITLE_CHARACTERS),
            "subtitle": subtitle or "",
        },
        "width": parts.WIDTH,
        "height": parts.WIDTH,
        "encoding": AXES,
        "layer": [_chance(0, 1), *layers],
    }


def _chance(*ends: float) -> Spec:
    return {"data": parts.data(x=ends, y=ends), "mark": {"type": "line", **parts.GUIDE}}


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
        layers.insert(0, _chance(start, end))
    return {
        "title": parts.caption("The region, enlarged"),
        "width": parts.WIDTH,
        "height": 120,
        "encoding": encoding,
        "layer": layers,
    }


def _rates(trace: Trace, points: Ints) -> tuple[Floats, Floats]:
    tp, fp = trace.curve.at(points)
    return fp / trace.curve.negatives, tp / trace.curve.positives


def _curve(trace: Trace, points: Ints) -> Spec:
    x, y = _rates(trace, points)
    return {
        "data": parts.data(x=x, y=y, **parts.operating_points(trace, points)),
        "mark": LINE,
        "encoding": {"tooltip": parts.RATES_TOOLTIP},
    }


def _marker(trace: Trace, point: int) -> Spec:
    layer = _curve(trace, np.array([point]))
    rule, rates = "{rule}:", "sensitivity {se}, specificity {sp}"
    lines = [line.format(**layer["data"]["values"][0]) for line in (rule, rates)]
    if len(lines[0]) <= LONGEST_RULE_BESIDE_RATES:
        lines = [" ".join(lines)]
    layer["encoding"] |= parts.keyed("shape", lines, "circle")
    return layer | {"mark": {"type": "point", "filled": True, "size": 70, "opacity": 1}}


def _band(trace: Trace, confidence: float) -> Spec:
    rates, low, high = outline.band(trace.curve, trace.units, intervals.quantile(confidence))
    label = f"{wording.level(confidence)} pointwise confidence band"
    return {
        "data": parts.data(x=rates, y=low, high=high),
        "mark": {"type": "area", "opacity": 0.2},
        "encoding": {"y2": {"field": "high"}}
        | parts.keyed("fill", label, parts.COLOURS[0], symbolType="square"),
    }


def _smoothed(fit: Binormal) -> Spec:
    rates = np.linspace(0, 1, 101) ** 2
    label = f"Binormal fit: AUC {wording.number(fit.auc)}"
    return {
        "data": parts.data(x=rates, y=fit.sensitivity(rates)),
        "mark": {"type": "line", "color": parts.COLOURS[1], "strokeWidth": 1.5},
        "encoding": parts.keyed("strokeDash", label, [4, 2], symbolStrokeColor=parts.COLOURS[1]),
    }


def _extent(measure: Measure) -> tuple[str, tuple[float, float]]:
    """The channel along which a region runs, and its ends there."""
    if measure.focus == "specificity":
        return "x", (1 - measure.high, 1 - measure.low)
    return "y", (measure.low, measure.high)


def _bounds(measure: Measure) -> list[Spec]:
    """The strip that a region covers, or the line of a fixed rate; nothing for the whole square."""
    if measure.width == 1:
        return []
    channel, (start, end) = _extent(measure)
    box = {"x": [0.0], "x2": [1.0], "y": [0.0], "y2": [1.0]}
    mark = {"type": "rect", "fill": parts.GREY, "fillOpacity": 0.12, "stroke": parts.GREY}
    return [
        {
            "data": parts.data(**box | {channel: [start], f"{channel}2": [end]}),
            "mark": mark | {"strokeWidth": 0.5 if measure.width else 1},
            "encoding": {"x2": {"field": "x2"}, "y2": {"field": "y2"}},
        }
    ]


def _points_within(trace: Trace, measure: Measure) -> Ints:
    """Points that draw the curve across a region, from just before it to just after."""
    channel, ends = _extent(measure)
    counts = trace.curve.fp if channel == "x" else trace.curve.tp
    stops = np.linspace(*ends, POINTS_IN_A_REGION // 4) * counts[-1]
    below, above = np.floor(stops).astype(np.int64), np.ceil(stops).astype(np.int64)
    first, last = counts.searchsorted(below), counts.searchsorted(above, "right")
    start, stop = max(first[0] - 1, 0), min(last[-1], trace.curve.last)
    if stop - start < POINTS_IN_A_REGION:
        return np.arange(start, stop + 1)
    return np.unique(np.r_[first - 1, first, last - 1, last].clip(start, stop))


def _area(trace: Trace, measure: Measure, points: Ints) -> Spec:
    """What a partial AUC measures: under the curve, or for sensitivity to the right of it."""
    channel, (start, end) = _extent(measure)
    x, y = _rates(trace, points)
    along, across, other, base = (x, y, "y", 0) if channel == "x" else (y, x, "x", 1)
    is_inside = (along >= start) & (along <= end)
    at_start, at_end = np.interp([start, end], along, across)
    corners = {
        channel: np.r_[start, start, along[is_inside], end, end],
        other: np.r_[base, at_start, across[is_inside], at_end, base],
    }
    fill = {"fill": parts.COLOURS[0], "fillOpacity": 0.35, "strokeWidth": 0}
    return {"data": parts.data(**corners), "mark": LINE | fill | {"interpolate": "linear-closed"}}
