"""Estimates with their intervals, one to a line."""

import textwrap
from collections.abc import Sequence

from rocwise.plugin import Estimate, wording
from rocwise_analyses.charts import parts
from rocwise_analyses.charts.parts import Spec

MOST_LINES = 40
# Names, intervals and figures together take the width of a square chart with its axis.
FULL_WIDTH = parts.WIDTH + 50
NARROWEST_PLOT = 130
NAME_CHARACTERS = 18
CHARACTER_WIDTH = 5.6
LINE_HEIGHT = 12


def forest(
    rows: Sequence[tuple[str, Estimate]],
    title: str,
    confidence: float,
    overall: Estimate | None = None,
    null: float | None = None,
    style: wording.Formatter = wording.number,
) -> Spec:
    """`overall` goes last, as all rows together. `null` is the value of no effect."""
    lines = [*rows[:MOST_LINES], *([("All rows", overall)] if overall else [])]
    names = [
        textwrap.wrap(parts.elided(name, 2 * NAME_CHARACTERS), NAME_CHARACTERS) for name, _ in lines
    ]
    figures = [wording.interval(figure, style) for _, figure in lines]
    # Rows go by position, since two names may be alike once they are cut.
    table = parts.data(
        row=range(len(lines)),
        name=[name for name, _ in lines],
        label=["\n".join(name) for name in names],
        lift=[-LINE_HEIGHT * (len(name) - 1) / 2 for name in names],
        figure=figures,
        estimate=[figure.estimate for _, figure in lines],
        low=[figure.low for _, figure in lines],
        high=[figure.high for _, figure in lines],
    )
    characters = max((len(line) for name in names for line in name), default=0)
    words_width = CHARACTER_WIDTH * (characters + max(map(len, figures))) + 16
    width = max(NARROWEST_PLOT, round(FULL_WIDTH - words_width))

    y = {"y": {"field": "row", "type": "ordinal", "axis": None}}
    axis = textwrap.wrap(f"{title} ({wording.level(confidence)} CI)", 44)
    x = parts.quantity("estimate", None, scale={"zero": False, "padding": 8, "nice": False})
    x |= {"title": axis, "axis": {"tickCount": 4}}
    if style is wording.percent:
        x["axis"]["format"] = "~%"
    is_overall = f"datum.row >= {min(len(rows), MOST_LINES)}"
    colour = {"color": parts.COLOURS[0]}
    layers: list[Spec] = [
        {
            "mark": {"type": "rule", "strokeWidth": 1.5, **colour},
            "encoding": y | {"x": x | {"field": "low"}, "x2": {"field": "high"}},
        },
        {
            "mark": {"type": "point", "filled": True, "opacity": 1, **colour},
            "encoding": y
            | {
                "x": x,
                "shape": {"condition": {"test": is_overall, "value": "diamond"}, "value": "square"},
                "size": {"condition": {"test": is_overall, "value": 130}, "value": 45},
                "tooltip": parts.tooltip(name="Name", figure="Estimate"),
            },
        },
        _words("label", y, x=-8, align="right", dy={"expr": "datum.lift"}),
        _words("figure", y, x=width + 8, align="left"),
    ]
    if null is not None:
        guide = {"type": "rule", **parts.GUIDE}
        layers.insert(0, {"data": parts.data(estimate=[null]), "mark": guide, "encoding": {"x": x}})
    step = 10 + LINE_HEIGHT * max(1, *map(len, names))
    spec = {"width": width, "height": step * len(lines), "data": table, "layer": layers}
    if len(rows) > MOST_LINES:
        spec["title"] = parts.caption(f"The first {MOST_LINES} of {len(rows):,}")
    return spec


def _words(field: str, y: Spec, x: float, **place: object) -> Spec:
    return {
        "mark": {"type": "text", "lineBreak": "\n", "lineHeight": LINE_HEIGHT, **place},
        "encoding": y | {"x": {"value": x}, "text": {"field": field}},
    }
