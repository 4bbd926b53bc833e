"""The risk over time on each side of a rule, above the numbers at risk."""

from rocwise.plugin import Context, wording
from rocwise_analyses.shared.charts import parts
from rocwise_analyses.shared.charts.parts import Spec
from rocwise_analyses.shared.incidence import Incidence

ROW_HEIGHT = 15


def beneath(chart: Spec, incidence: Incidence | None, context: Context) -> Spec:
    """A cutoff's own chart, with this one under it if there is follow-up."""
    return parts.stacked(chart, draw(incidence, context)) if incidence else chart


def draw(incidence: Incidence, context: Context) -> Spec:
    assert context.follow_up is not None
    at, sides, times = context.follow_up, incidence.sides, incidence.times
    names = [side.name for side in sides]
    style = parts.series("name", names)
    for channel in style.values():
        channel["legend"] = (
            channel["legend"] | parts.ABOVE | {"columns": 2 if len(names) > 3 else 3}
        )
    scale = {"domain": [0, at.horizon], "nice": False}
    axis = {"values": times, "format": ",.6~r", "labelFlush": False}
    x = parts.quantity("x", parts.elided(at.time, 44), scale=scale, axis=axis)
    y = parts.quantity("y", "Cumulative incidence", axis={"format": "~%", "tickCount": 4})

    steps = [(side.name, *each) for side in sides for each in zip(*side.drawn, strict=True)]
    name, time, risk = zip(*steps, strict=True)
    curves = {
        "width": parts.WIDTH,
        "height": 150,
        "data": parts.data(name=name, x=time, y=risk, risk=[*map(wording.percent, risk)]),
        "mark": {"type": "line", "interpolate": "step-after"},
        "encoding": {"x": x, "y": y, "tooltip": parts.tooltip(name="Side", x="Time", risk="Risk")}
        | style,
    }
    rows = {"field": "name", "type": "nominal", "title": None, "sort": None}
    at_risk = {
        "title": parts.caption("Number at risk"),
        "width": parts.WIDTH,
        "height": ROW_HEIGHT * len(sides),
        "data": parts.data(
            name=[side.name for side in sides for _ in times],
            x=times * len(sides),
            cases=[wording.count(cases) for side in sides for cases in side.at_risk],
        ),
        "mark": {"type": "text", "fontSize": 10},
        "encoding": {
            "x": x | {"axis": None},
            "y": rows | {"axis": {"ticks": False, "domain": False, "labelPadding": 22}},
            "text": {"field": "cases"},
        },
    }
    return {"vconcat": [curves, at_risk], "spacing": 6}
