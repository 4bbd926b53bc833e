"""Estimates with their intervals, one to a line."""

from collections.abc import Sequence

from rocwise.plugin import Estimate, wording
from rocwise_analyses.charts import parts
from rocwise_analyses.charts.parts import Spec

MOST_LINES = 40


def forest(
    rows: Sequence[tuple[str, Estimate]],
    title: str,
    confidence: float,
    overall: Estimate | None = None,
    null: float | None = None,
) -> Spec:
    """`overall` goes last, as all rows together. `null` is the value of no effect."""
    lines = [*rows[:MOST_LINES], *([("All rows", overall)] if overall else [])]
    table = parts.data(
        name=[name for name, _ in lines],
        estimate=[figure.estimate for _, figure in lines],
        low=[figure.low for _, figure in lines],
        high=[figure.high for _, figure in lines],
    )
    name = {"field": "name", "type": "nominal", "title": None, "sort": None}
    axis = f"{title} ({wording.level(confidence)} CI)"
    x = parts.quantity("estimate", axis, scale={"zero": False})
    ends = {"x": parts.quantity("low", axis), "x2": {"field": "high"}}
    layers: list[Spec] = [
        {"mark": "rule", "encoding": {"y": name, **ends}},
        {"mark": {"type": "circle", "opacity": 1}, "encoding": {"y": name, "x": x}},
    ]
    if null is not None:
        mark = {"type": "rule", "color": parts.GREY, "strokeDash": [4, 4]}
        layers.append({"data": parts.data(estimate=[null]), "mark": mark, "encoding": {"x": x}})
    return {"width": parts.WIDTH, "data": table, "layer": layers}
