"""Net benefit against the threshold."""

import json
from collections.abc import Mapping

import numpy as np

from rocwise.plugin import wording
from rocwise_analyses.charts import parts
from rocwise_analyses.charts.parts import Spec
from rocwise_analyses.stats.arrays import Floats
from rocwise_analyses.stats.shifts import Band

# More bands than these would hide each other.
MOST_BANDS = 2
# Treating all soon falls far under zero. The axis follows it for this share of its height.
DEPTH = 0.25


def decision_curve(
    thresholds: Floats,
    treat_all: Floats,
    curves: Mapping[str, Band],
    differences: Mapping[str, Band],
    confidence: float,
) -> Spec:
    """The curves, above the first one's lead over each of the others."""
    names = [*curves]
    shown = [band.high if len(curves) <= MOST_BANDS else band.estimate for band in curves.values()]
    estimates = [band.estimate for band in curves.values()]
    top = 1.05 * float(np.nanmax([treat_all, *estimates, *shown])) or 0.01
    # A model that does harm at every threshold must still be seen.
    bottom = min(-DEPTH * abs(top), 1.1 * min(float(each.max()) for each in estimates))
    y = _axis("Net benefit", bottom, max(top, -DEPTH * bottom))
    style = _style(names)
    policies = [("Treat all", treat_all), ("Treat none", 0 * treat_all)]
    layers = [
        _line(thresholds, values, name, len(names) + place, y, style)
        for place, (name, values) in enumerate(policies)
    ]
    level = f"Bands: pointwise {wording.level(confidence)} intervals"
    has_bands = len(curves) <= MOST_BANDS and np.isfinite(shown).all()
    upper = {
        "title": {"text": "Decision curve", "subtitle": level if has_bands else ""},
        "width": parts.WIDTH,
        "height": 250,
        "layer": layers + _bands(thresholds, curves, names, y, style),
    }
    if not differences:
        return upper
    reach = max(float(np.abs(band.estimate).max()) for band in differences.values())
    usual = np.array([np.median([-band.low, band.high], axis=1) for band in differences.values()])
    reach = 1.5 * float(np.nanmax([reach, *usual.ravel()])) or 0.01
    y = _axis("Difference", -reach, reach)
    zero = {"mark": {"type": "rule", **parts.GUIDE}, "encoding": {"y": {"datum": 0}}}
    unlabelled = {channel: each | {"legend": None} for channel, each in style.items()}
    other = parts.elided(names[1]) if len(names) == 2 else "each other model"
    lower = {
        "title": parts.caption(f"{parts.elided(names[0])} minus {other}"),
        "width": parts.WIDTH,
        "height": 110,
        "layer": [*_bands(thresholds, differences, names, y, unlabelled), zero],
    }
    return parts.stacked(upper, lower)


def _axis(title: str, low: float, high: float) -> Spec:
    scale = {"domain": [low, high], "nice": False}
    return parts.quantity("y", title, scale=scale, axis={"tickCount": 5})


def _style(names: list[str]) -> Spec:
    """Lines go by position, since a model may be named as a policy is."""
    labels = [*(parts.elided(name, 48) for name in names), "Treat all", "Treat none"]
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
    thresholds: Floats, bands: Mapping[str, Band], names: list[str], y: Spec, style: Spec
) -> list[Spec]:
    layers = []
    for name, band in bands.items():
        place = names.index(name)
        if len(bands) <= MOST_BANDS and np.isfinite(band.low).all():
            mark = {"type": "area", "color": parts.COLOURS[place], "opacity": 0.15, "clip": True}
            layers.append(
                {
                    "data": parts.data(x=thresholds, y=band.low, high=band.high),
                    "mark": mark,
                    "encoding": {"x": _x(), "y": y, "y2": {"field": "high"}},
                }
            )
        layers.append(_line(thresholds, band.estimate, name, place, y, style))
    return layers


def _line(thresholds: Floats, values: Floats, name: str, place: int, y: Spec, style: Spec) -> Spec:
    table = parts.data(
        x=thresholds,
        y=values,
        at=[*map(wording.percent, thresholds.tolist())],
        figure=[*map(wording.number, values.tolist())],
    )
    tooltip = parts.tooltip(name="Policy", at="Threshold", figure=y["title"])
    hover = {"type": "circle", "size": 80, "opacity": 0, "clip": True}
    return {
        "data": table,
        "transform": [parts.constant("name", name), parts.constant("line", str(place))],
        "encoding": {"x": _x(), "y": y},
        "layer": [
            {"mark": {"type": "line", "clip": True}, "encoding": style},
            {"mark": hover, "encoding": {"tooltip": tooltip}},
        ],
    }


def _x() -> Spec:
    scale = {"zero": False, "nice": False}
    return parts.quantity("x", "Risk threshold", scale=scale, axis={"format": "~%", "tickCount": 5})
