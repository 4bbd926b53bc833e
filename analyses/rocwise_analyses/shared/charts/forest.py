"""Estimates with their intervals, one to a line."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rocwise.plugin import Estimate, wording
from rocwise.plugin.text_width import width_of, wrapped
from rocwise_analyses.shared.charts import axis, parts
from rocwise_analyses.shared.charts.parts import Spec
from rocwise_analyses.shared.trace import Trace

MOST_LINES = 40
# Names, intervals and figures together take the width of a square chart with its axis.
FULL_WIDTH = parts.WIDTH + 50
NARROWEST_PLOT = 130
NAME_CHARACTERS = 18
CHARACTER_WIDTH = 5.6
LINE_HEIGHT = 12
TITLE_CHARACTERS = 44
RATIO_STEPS = 1.1, 1.25, 2, 5, 10, 100, 1e4, 1e8, 1e16, 1e32
ALL_ROWS = "All rows"


class Line(NamedTuple):
    name: str
    drawn: Estimate
    words: str


def forest(
    rows: Sequence[tuple[str, Estimate]],
    title: str,
    confidence: float | None,
    overall: Estimate | None = None,
    null: float | None = None,
    style: wording.Formatter = wording.number,
    is_log: bool = False,
    margin: float | None = None,
) -> Spec:
    """`overall` goes last, as all rows together. `null` is the value of no effect."""
    lines = [
        Line(name, figure, wording.interval(figure, style))
        for name, figure in [*rows[:MOST_LINES], *([(ALL_ROWS, overall)] if overall else [])]
    ]
    x = parts.quantity("x", None, scale={"zero": False, "padding": 8, "nice": False})
    x["axis"] = {"tickCount": 4} | ({"format": "~%"} if style is wording.percent else {})
    if is_log:
        x["scale"]["type"] = "log"
        x["axis"] = {"format": ".3~g", "values": _ratio_ticks([each for _, each in rows])}
    level = f" ({wording.level(confidence)} CI)" if confidence else ""
    x["title"] = wrapped(title + level, TITLE_CHARACTERS)
    spec = _plot(lines, len(rows), x, prints_words=True)
    if null is not None:
        guide = {"type": "rule", **parts.GUIDE}
        spec["layer"].insert(0, {"data": parts.data(x=[null]), "mark": guide, "encoding": {"x": x}})
    if margin is not None:
        label = f"Margin of non-inferiority: {wording.exact(margin)}"
        colour = parts.COLOURS[1]
        key = parts.keyed(
            "strokeDash", label, [1, 0], symbolStrokeColor=colour, symbolType="stroke"
        )
        rule = {"type": "rule", "color": colour, "strokeWidth": 1.5}
        spec["layer"].insert(
            0, {"data": parts.data(x=[margin]), "mark": rule, "encoding": {"x": x} | key}
        )
    return spec


def cutoffs(rows: Sequence[Line], overall: Line, trace: Trace, confidence: float) -> Spec:
    """Each subgroup's cutoff, on the score's own axis."""
    lines = [*rows[:MOST_LINES], overall]
    ends = [[line.drawn.estimate, line.drawn.low, line.drawn.high] for line in lines]
    thresholds = trace.scale.sign * np.array(ends, dtype=np.float64)
    is_known = ~np.isnan(thresholds)
    scores = axis.for_thresholds(trace, thresholds[is_known])
    positions = np.where(is_known, scores.place(np.nan_to_num(thresholds)), np.nan)
    placed = [
        line._replace(drawn=Estimate.of(*at)) for line, at in zip(lines, positions, strict=True)
    ]
    x = scores.channel(parts.elided(trace.scale.name, 34))
    x["title"] = [x["title"], f"Cutoff and its {wording.level(confidence)} interval"]
    return _plot(placed, len(rows), x, prints_words=False)


def _ratio_ticks(figures: Sequence[Estimate]) -> list[float]:
    """1, and powers of the smallest step that needs no more than four to span the figures."""
    ends = [end for each in figures for end in (each.low, each.estimate, each.high) if end]
    span = np.ptp(np.log([1, *ends]))
    step = next((each for each in RATIO_STEPS if span <= 4 * np.log(each)), RATIO_STEPS[-1])
    return [step**power for power in range(-4, 5)]


def _plot(lines: Sequence[Line], n_rows: int, x: Spec, prints_words: bool) -> Spec:
    """The lines are the first of `n_rows`, and perhaps one more for all of them together."""
    short = parts.elided_apart([line.name for line in lines], 2 * NAME_CHARACTERS)
    names = [wrapped(name, NAME_CHARACTERS) for name in short]
    # Rows go by position, since a subgroup may be named as the line for all rows is.
    table = parts.data(
        row=range(len(lines)),
        name=[line.name for line in lines],
        label=["\n".join(name) for name in names],
        lift=[-LINE_HEIGHT * (len(name) - 1) / 2 for name in names],
        words=[line.words for line in lines],
        x=[line.drawn.estimate for line in lines],
        low=[line.drawn.low for line in lines],
        high=[line.drawn.high for line in lines],
    )
    characters = max((width_of(part) for name in names for part in name), default=0)
    if prints_words:
        characters += max(len(line.words) for line in lines)
    width = max(NARROWEST_PLOT, round(FULL_WIDTH - CHARACTER_WIDTH * (characters + 3)))

    y = {"y": {"field": "row", "type": "ordinal", "axis": None}}
    is_overall = f"datum.row >= {min(n_rows, MOST_LINES)}"
    estimate = {
        "x": x,
        "shape": {"condition": {"test": is_overall, "value": "diamond"}, "value": "square"},
        "size": {"condition": {"test": is_overall, "value": 130}, "value": 45},
        "tooltip": parts.tooltip(name="Name", words="Estimate"),
    }
    colour = {"color": parts.COLOURS[0]}
    layers: list[Spec] = [
        {
            "mark": {"type": "rule", "strokeWidth": 1.5, **colour},
            "encoding": y | {"x": x | {"field": "low"}, "x2": {"field": "high"}},
        },
        {
            "mark": {"type": "point", "filled": True, "opacity": 1, **colour},
            "encoding": y | estimate,
        },
        _words("label", y, x=-8, align="right", dy={"expr": "datum.lift"}),
    ]
    if prints_words:
        layers.append(_words("words", y, x=width + 8, align="left"))
    step = 10 + LINE_HEIGHT * max(1, *map(len, names))
    spec = {"width": width, "height": step * len(lines), "data": table, "layer": layers}
    if n_rows > MOST_LINES:
        spec["title"] = parts.caption(f"The first {MOST_LINES} of {n_rows:,}")
    return spec


def _words(field: str, y: Spec, x: float, **place: object) -> Spec:
    return {
        "mark": {"type": "text", "lineBreak": "\n", "lineHeight": LINE_HEIGHT, **place},
        "encoding": y | {"x": {"value": x}, "text": {"field": field}},
    }
