"""What a study delivers, against its size."""

from rocwise.plugin import wording
from rocwise_analyses.sample_size.narrate import heading, size_phrase
from rocwise_analyses.sample_size.result import SampleSize
from rocwise_analyses.shared.charts import parts
from rocwise_analyses.shared.charts.parts import Spec


def draw(result: SampleSize, subject: str) -> Spec:
    sizes, is_power = [each.n_total for each in result.drawn], result.power is not None
    lines = {subject: [each.power or 0 for each in result.drawn]} if is_power else _widths(result)
    values = [value for line in lines.values() for value in line]
    table = parts.data(
        size=[*sizes] * len(lines),
        value=values,
        cases=[*map(wording.count, sizes)] * len(lines),
        figure=[*map(wording.percent if is_power else wording.number, values)],
        name=[name for name in lines for _ in sizes],
    )
    x = parts.quantity("size", "Cases in all", axis={"tickCount": 5})
    y = parts.share("value", subject) if is_power else parts.quantity("value", subject)
    style = parts.series("name", [*lines]) if len(lines) > 1 else {}
    is_chosen = {"condition": {"test": f"datum.size == {result.n_total}", "value": 1}, "value": 0}
    tooltip = parts.tooltip(cases="Cases", figure=subject)
    layers: list[Spec] = [
        {"mark": {"type": "line", "color": parts.COLOURS[0]}, "encoding": {"x": x, "y": y} | style},
        {
            "mark": {"type": "circle", "size": 70},
            "encoding": {"x": x, "y": y, "opacity": is_chosen, "tooltip": tooltip},
        },
    ]
    if wanted := result.assumed.wanted_power or result.assumed.wanted_width:
        guide = {"mark": {"type": "rule", **parts.GUIDE}, "encoding": {"y": y}}
        layers.insert(0, {"data": parts.data(value=[wanted]), **guide})
    return {
        "title": {"text": f"{subject} by size", "subtitle": f"Marked: {size_phrase(result)}"},
        "width": parts.WIDTH,
        "height": 240,
        "data": table,
        "layer": layers,
    }


def _widths(result: SampleSize) -> dict[str, list[float]]:
    figures = {name: [each.intervals[name] for each in result.drawn] for name in result.intervals}
    return {
        heading(name): [(each.high or 0) - (each.low or 0) for each in column]
        for name, column in figures.items()
    }
