"""What a study delivers, against its size."""

from collections.abc import Mapping, Sequence

from rocwise.plugin import wording
from rocwise_analyses.charts import parts
from rocwise_analyses.charts.parts import Spec


def by_size(
    sizes: Sequence[int],
    lines: Mapping[str, Sequence[float]],
    chosen: int,
    wanted: float | None,
    subject: str,
    caption: str,
) -> Spec:
    """Each line has a value for each size. `wanted` is the power or the width that was asked."""
    is_power = subject == "Power"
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
    is_chosen = {"condition": {"test": f"datum.size == {chosen}", "value": 1}, "value": 0}
    tooltip = parts.tooltip(cases="Cases", figure=subject)
    layers: list[Spec] = [
        {"mark": {"type": "line", "color": parts.COLOURS[0]}, "encoding": {"x": x, "y": y} | style},
        {
            "mark": {"type": "circle", "size": 70},
            "encoding": {"x": x, "y": y, "opacity": is_chosen, "tooltip": tooltip},
        },
    ]
    if wanted:
        guide = {"mark": {"type": "rule", **parts.GUIDE}, "encoding": {"y": y}}
        layers.insert(0, {"data": parts.data(value=[wanted]), **guide})
    return {
        "title": {"text": f"{subject} by size", "subtitle": f"Marked: {caption}"},
        "width": parts.WIDTH,
        "height": 240,
        "data": table,
        "layer": layers,
    }
