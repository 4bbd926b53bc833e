"""Charts of a cutoff that was fixed beforehand."""

from collections.abc import Mapping, Sequence

import numpy as np

from rocwise.plugin import Context, Estimate, wording
from rocwise_analyses.evaluate_cutoff.result import EvaluateCutoff
from rocwise_analyses.shared import subgroups
from rocwise_analyses.shared.charts import course, forest, incidence, parts
from rocwise_analyses.shared.charts.parts import Spec
from rocwise_analyses.shared.points import Point

# From pale to dark, so that the order survives in grey. Each comes with the ink to write on it.
FILLS = {
    "Not flagged": ("#CFE5F3", "black"),
    "Flagged": (parts.COLOURS[0], "white"),
    "Ruled out": ("#CFE5F3", "black"),
    "Grey zone": ("#AAAAAA", "black"),
    "Ruled in": (parts.COLOURS[0], "white"),
}
# The share of a bar that one character of its label takes.
CHARACTER_SHARE = 0.021


def split_and_predictive(
    result: EvaluateCutoff, predictive: Mapping[str, Sequence[Estimate]], context: Context
) -> Spec:
    """Of one cutoff, or of one to rule out and one to rule in."""
    points, own = result.every_point, result.used_prevalence(context)
    prevalences = [row.prevalence for row in result.in_practice[0].drawn]
    first, *second = (parts.printed(point.rule, context.score.name) for point in points)
    title: Spec = {"text": first, "frame": "bounds"}
    if second:
        rules = [f"Ruled out unless {first}", f"Ruled in if {second[0]}"]
        title |= {"text": "Three zones", "subtitle": rules}
    upper = (
        incidence.draw(result.incidence, context)
        if result.incidence
        else _split(points, context.is_weighted)
    )
    return parts.stacked(upper, _predictive(prevalences, predictive, own)) | {"title": title}


def two_tests(result: EvaluateCutoff, context: Context) -> Spec:
    points, confidence = result.every_point, result.confidence
    differences = {name: rate.difference for name, rate in result.paired.items()}
    names = [scale.name for scale in context.scores]
    panels = [
        _forest(names, [getattr(point, rate) for point in points], rate.capitalize(), confidence)
        for rate in differences
    ]
    rates = [*map(str.capitalize, differences)]
    panels.append(_forest(rates, [*differences.values()], "First minus second", confidence, null=0))
    panels += [incidence.draw(result.incidence, context)] if result.incidence else []
    rules = [parts.printed(point.rule, name) for point, name in zip(points, names, strict=True)]
    title = {"text": "Two tests on the same cases", "subtitle": rules, "frame": "bounds"}
    return parts.stacked(*panels) | {"title": title}


def many_rules(result: EvaluateCutoff) -> Spec:
    points = result.every_point
    names = [point.rule for point in points]
    return parts.stacked(
        *(
            _forest(
                names,
                [getattr(each, rate) for each in points],
                rate.capitalize(),
                result.confidence,
            )
            for rate in result.rates
        )
    )


def by_subgroup(result: EvaluateCutoff, context: Context) -> Spec:
    """Each rate has a figure for each subgroup, and one for all rows."""
    overall = {rate: getattr(result.point, rate) for rate in result.rates}
    if context.group_places:
        overall["flagged_share"] = Estimate(estimate=result.point.flagged_share)
    panels = []
    for rate, whole in overall.items():
        figures = subgroups.by_name(result.subgroups, rate)
        title = rate.replace("_", " ").capitalize()
        panels.append(
            course.draw(figures, title, result.confidence, whole, context, wording.percent)
            if context.group_places
            else _forest([*figures], [*figures.values()], title, result.confidence, whole)
        )
    return parts.stacked(*panels)


def _forest(
    names: Sequence[str],
    figures: Sequence[Estimate],
    title: str,
    confidence: float,
    overall: Estimate | None = None,
    null: float | None = None,
) -> Spec:
    rows = [*zip(names, figures, strict=True)]
    return forest.forest(rows, title, confidence, overall, null, style=wording.percent)


def _split(points: Sequence[Point], is_weighted: bool) -> Spec:
    """A bar for each class, cut where the rules cut it."""
    zones = [*FILLS][:2] if len(points) == 1 else [*FILLS][2:]
    flagged = [
        [points[0].tp + points[0].fn, *(point.tp for point in points), 0],
        [points[0].fp + points[0].tn, *(point.fp for point in points), 0],
    ]
    counts = -np.diff(flagged)
    shares = counts / counts.sum(axis=1, keepdims=True)
    if is_weighted:
        rates = [
            [1, *(each.sensitivity.estimate or 0 for each in points), 0],
            [1, *(1 - (each.specificity.estimate or 0) for each in points), 0],
        ]
        shares = -np.diff(rates)
    ends = shares.cumsum(axis=1).ravel()
    cells = [*zip(counts.ravel().tolist(), shares.ravel().tolist(), strict=True)]
    table = parts.data(
        side=[side for side in ("Positive", "Negative") for _ in zones],
        zone=zones * 2,
        ink=[FILLS[zone][1] for zone in zones] * 2,
        start=ends - shares.ravel(),
        end=ends,
        middle=ends - shares.ravel() / 2,
        figure=[_figure(*cell) for cell in cells],
        label=[_label(*cell, is_weighted) for cell in cells],
    )
    scale = {"domain": zones, "range": [FILLS[zone][0] for zone in zones]}
    title = "Weighted share of the class" if is_weighted else "Share of the class"
    bars = {
        "x": parts.share("start", title),
        "x2": {"field": "end"},
        "fill": {"field": "zone", "type": "nominal", "scale": scale, "legend": parts.ABOVE},
        "tooltip": parts.tooltip(side="Class", zone="Result", figure="Cases"),
    }
    labels = {
        "x": parts.share("middle", title),
        "text": {"field": "label"},
        "color": {"field": "ink", "type": "nominal", "scale": None},
    }
    return {
        "width": parts.WIDTH,
        "height": 64,
        "data": table,
        "encoding": {"y": {"field": "side", "type": "nominal", "title": None, "sort": None}},
        "layer": [{"mark": "bar", "encoding": bars}, {"mark": "text", "encoding": labels}],
    }


def _figure(count: int, share: float) -> str:
    return f"{count:,} ({wording.percent(share)})"


def _label(count: int, share: float, is_weighted: bool) -> str:
    """The fullest that fits its piece of the bar. A weighted share is not that of the count."""
    choices = [wording.percent(share)] if is_weighted else [_figure(count, share), f"{count:,}"]
    return next((each for each in choices if len(each) * CHARACTER_SHARE < share), "")


def _predictive(
    prevalences: Sequence[float], lines: Mapping[str, Sequence[Estimate]], own: float
) -> Spec:
    figures = [figure for line in lines.values() for figure in line]
    table = parts.data(
        x=[*prevalences] * len(lines),
        y=[figure.estimate for figure in figures],
        low=[figure.low for figure in figures],
        high=[figure.high for figure in figures],
        name=[name for name in lines for _ in prevalences],
        at=[*map(wording.percent, prevalences)] * len(lines),
        figure=[wording.interval(figure, wording.percent) for figure in figures],
    )
    x, y = parts.share("x", "Prevalence"), parts.share("y", "Predictive value")
    style = parts.series("name", [*lines])
    for channel in style.values():
        channel["legend"] = channel["legend"] | parts.ABOVE
    band = {"x": x, "y": y | {"field": "low"}, "y2": {"field": "high"}, "color": style["color"]}
    tooltip = parts.tooltip(name="Figure", at="Prevalence", figure="Value")
    return {
        "title": parts.caption(f"The upright line marks a prevalence of {wording.percent(own)}"),
        "width": parts.WIDTH,
        "height": 180,
        "data": table,
        "layer": [
            {"mark": {"type": "area", "fillOpacity": 0.15}, "encoding": band},
            {"mark": "line", "encoding": {"x": x, "y": y} | style},
            {
                "mark": {"type": "circle", "size": 100, "opacity": 0},
                "encoding": {"x": x, "y": y, "tooltip": tooltip},
            },
            {
                "data": parts.data(x=[own]),
                "mark": {"type": "rule", **parts.GUIDE},
                "encoding": {"x": x},
            },
        ],
    }
