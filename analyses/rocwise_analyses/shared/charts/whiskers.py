"""Points with upright intervals."""

from rocwise_analyses.shared.charts import parts
from rocwise_analyses.shared.charts.parts import Spec


def points(table: Spec, y: Spec, label: str, tooltip: list[Spec]) -> list[Spec]:
    """Layers for a table of `x`, `y`, `low` and `high`, under one line of the legend."""
    colour = parts.COLOURS[1]
    return [
        {
            "data": table,
            "mark": {"type": "rule", "color": colour, "strokeWidth": 1.2},
            "encoding": {"y": y | {"field": "low"}, "y2": {"field": "high"}},
        },
        {
            "data": table,
            "mark": {"type": "point", "filled": True, "size": 40, "opacity": 1, "color": colour},
            "encoding": {"tooltip": tooltip}
            | parts.keyed("shape", [label], "circle", symbolFillColor=colour),
        },
    ]
