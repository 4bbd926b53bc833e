"""The best markers with their intervals and, where there are more, how all of them lie."""

from itertools import pairwise

import numpy as np

from rocwise.plugin import Context, wording
from rocwise_analyses.screen_markers.result import ScreenMarkers
from rocwise_analyses.shared.charts import forest, parts
from rocwise_analyses.shared.charts.parts import Spec

MOST_LINES, BARS = 12, 40


def draw(result: ScreenMarkers, context: Context) -> Spec:
    shown = result.markers[:MOST_LINES]
    rows = [(f"{row.name}{' (lower)' * (row.direction == 'lower')}", row.auc) for row in shown]
    panels = [forest.forest(rows, "Apparent AUC", result.confidence, null=0.5)]
    if result.n_markers > MOST_LINES:
        panels.append(_spread(result))
    subtitle = f"{result.n_significant:,} of {result.n_markers:,} beat chance"
    if result.best.held_out is not None:
        subtitle += f"; held out, the best has {wording.number(result.best.held_out)}"
    title = f"Markers of {parts.elided(context.outcome, 40)}"
    return parts.stacked(*panels) | {
        "title": {"text": title, "subtitle": subtitle, "frame": "bounds"}
    }


def _spread(result: ScreenMarkers) -> Spec:
    """On a square-root axis, so that a few good markers show beside thousands of others."""
    ranked, names = result.ranked, ["Not shown to beat chance", "Beats chance"]
    aucs, beats = ranked.aucs, ranked.q_values[ranked.order] < result.false_discovery_rate
    borders = np.linspace(0.5, max(0.6, aucs[0] + 1e-9), min(BARS, result.n_markers) + 1)
    others, everyone = (np.histogram(each, borders)[0] for each in (aucs[~beats], aucs))
    table = parts.data(
        x=np.tile(borders[:-1], 2),
        x2=np.tile(borders[1:], 2),
        y=np.r_[0 * others, others],
        y2=np.r_[others, everyone],
        markers=np.r_[others, everyone - others],
        span=[f"{low:.3f} to {high:.3f}" for low, high in pairwise(borders)] * 2,
        name=np.repeat(names, len(others)),
    )
    scale = {"domain": names, "range": [parts.GREY, parts.COLOURS[0]]}
    return {
        "width": parts.WIDTH,
        "height": 110,
        "data": {"values": [row for row in table["values"] if row["markers"]]},
        "mark": "rect",
        "encoding": {
            "x": parts.quantity("x", "Apparent AUC of every marker", scale={"zero": False}),
            "x2": {"field": "x2"},
            "y": parts.quantity(
                "y", "Markers", scale={"type": "sqrt"}, axis={"tickCount": 4, "tickMinStep": 1}
            ),
            "y2": {"field": "y2"},
            "color": {"field": "name", "scale": scale, "legend": parts.ABOVE},
            "tooltip": parts.tooltip(name="Kind", span="AUC", markers="Markers"),
        },
    }
