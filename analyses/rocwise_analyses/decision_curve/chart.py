"""Net benefit against the threshold."""

import json
from collections.abc import Mapping

import numpy as np

from rocwise.plugin import wording
from rocwise_analyses.decision_curve.result import DecisionCurve
from rocwise_analyses.shared.charts import parts
from rocwise_analyses.shared.charts.parts import Spec
from rocwise_analyses.stats.arrays import Floats
from rocwise_analyses.stats.cutoff.paired_rates import Band

# Treating all soon falls far under zero. The axis follows it for this share of its height.
DEPTH = 0.25
# For lines that are zero throughout.
SMALLEST_AXIS = 0.01
DIFFERENCE = "Difference"


def draw(result: DecisionCurve) -> Spec:
    """The curves, above the first one's lead over each of the others."""
    thresholds, confidence = result.drawn_thresholds, result.confidence
    curves = {curve.name: curve.drawn for curve in result.curves}
    differences = {pair.second: pair.drawn for pair in result.differences}
    names = [*curves]
    style = _style(names)
    upper = _benefits(thresholds, result.drawn_treat_all, curves, style, confidence)
    if not differences:
        return upper
    # The bands flare at high thresholds, where they may run off the axis.
    ends = np.array([band.figures for band in differences.values()])
    usual = np.quantile(np.abs(ends[:, 1:]), 0.8)
    reach = 1.2 * float(np.nanmax([np.abs(ends[:, 0]).max(), usual])) or SMALLEST_AXIS
    y = _axis(DIFFERENCE, -reach, reach)
    zero = {
        "data": parts.data(y=[0]),
        "mark": {"type": "rule", **parts.GUIDE},
        "encoding": {"y": y},
    }
    unlabelled = {channel: each | {"legend": None} for channel, each in style.items()}
    first, second, *others = parts.elided_apart(names, 16)
    caption = f"{first} minus {'each other model' if others else second}"
    lower = {
        "title": parts.caption(f"{caption}{_band_note(differences, confidence)}"),
        "width": parts.WIDTH,
        "height": 110,
        "layer": [
            zero,
            *_bands(thresholds, differences, names, y, unlabelled, f"{names[0]} minus "),
        ],
    }
    return parts.stacked(upper, lower)


def _benefits(
    thresholds: Floats,
    treat_all: Floats,
    curves: Mapping[str, Band],
    style: Spec,
    confidence: float,
) -> Spec:
    estimates = [band.estimate for band in curves.values()]
    highs = [band.high for band in curves.values()] if _has_band(curves) else []
    top = 1.05 * float(np.max([treat_all, *estimates, *highs]))
    # A model that mostly does harm must still be seen.
    bottom = min(-DEPTH * abs(top), float(np.median(estimates, axis=1).min())) or -SMALLEST_AXIS
    y = _axis("Net benefit", bottom, max(top, -DEPTH * bottom))
    layers = [
        _line(*_down_to(bottom, thresholds, treat_all), "Treat all", len(curves), y, style),
        _line(thresholds, 0 * treat_all, "Treat none", len(curves) + 1, y, style),
    ]
    return {
        "title": f"Decision curve{_band_note(curves, confidence)}",
        "width": parts.WIDTH,
        "height": 250,
        "layer": layers + _bands(thresholds, curves, [*curves], y, style),
    }


def _down_to(floor: float, thresholds: Floats, falling: Floats) -> tuple[Floats, Floats]:
    """Ended where it leaves the axis, so that it needs no clipping."""
    is_above = falling > floor
    if is_above.all() or not is_above.any():
        return thresholds, falling
    end = np.interp(-floor, -falling, thresholds)
    return np.append(thresholds[is_above], end), np.append(falling[is_above], floor)


def _has_band(lines: Mapping[str, Band]) -> bool:
    """Several bands would hide each other."""
    first, *others = lines.values()
    return not others and bool(np.isfinite(first.low).all())


def _band_note(lines: Mapping[str, Band], confidence: float) -> str:
    return f", with a {wording.level(confidence)} band" if _has_band(lines) else ""


def _axis(title: str, low: float, high: float) -> Spec:
    scale = {"domain": [low, high], "nice": False}
    return parts.quantity("y", title, scale=scale, axis={"tickCount": 5})


def _style(names: list[str]) -> Spec:
    """Lines go by position, since a model may be named as a policy is."""
    labels = [*parts.elided_apart(names, 48), "Treat all", "Treat none"]
    style = parts.series("line", [str(place) for place in range(len(labels))])
    ranges = {
        "color": [*parts.COLOURS[: len(names)], parts.GREY, parts.GREY],
        "strokeDash": [*parts.DASHES[: len(names)], [5, 2], [1, 2]],
    }
    for channel, values in ranges.items():
        style[channel]["scale"]["range"] = values
        style[channel]["legend"]["labelExpr"] = f"{json.dumps(labels)}[datum.value]"
    return style


def _bands(
    thresholds: Floats,
    bands: Mapping[str, Band],
    names: list[str],
    y: Spec,
    style: Spec,
    lead: str = "",
) -> list[Spec]:
    """`lead` goes before each name in its tooltip."""
    layers = []
    for name, band in bands.items():
        place = names.index(name)
        if _has_band(bands):
            mark = {"type": "area", "color": parts.COLOURS[place], "opacity": 0.15}
            low, high = (end.clip(*y["scale"]["domain"]) for end in (band.low, band.high))
            layers.append(
                {
                    "data": parts.data(x=thresholds, y=low, high=high),
                    "mark": mark,
                    "encoding": {"x": _x(), "y": y, "y2": {"field": "high"}},
                }
            )
        layers.append(_line(thresholds, band.estimate, lead + name, place, y, style))
    return layers


def _line(thresholds: Floats, values: Floats, name: str, place: int, y: Spec, style: Spec) -> Spec:
    table = parts.data(
        x=thresholds,
        y=values,
        at=[*map(wording.percent, thresholds.tolist())],
        figure=[*map(wording.number, values.tolist())],
    )
    tooltip = parts.tooltip(
        name="Models" if y["title"] == DIFFERENCE else "Policy", at="Threshold", figure=y["title"]
    )
    low, high = y["scale"]["domain"]
    return {
        "data": table,
        "transform": [parts.constant("name", name), parts.constant("line", str(place))],
        # Only where it is needed, since clipping is slow to draw.
        "mark": {"type": "line", "clip": bool(values.min() < low or values.max() > high)},
        "encoding": {"x": _x(), "y": y, "tooltip": tooltip, **style},
    }


def _x() -> Spec:
    scale = {"zero": False, "nice": False}
    return parts.quantity("x", "Risk threshold", scale=scale, axis={"format": "~%", "tickCount": 5})
