"""The look of every chart, as a Vega-Lite `config`."""

from typing import Any

# Ink takes the colour of the text around it, so one drawing serves light and dark. Alone, in a
# file, it is black.
INK = "currentColor"

_LABELS = {"labelColor": INK, "labelFontSize": 11, "titleColor": INK, "titleFontSize": 12}

CONFIG: dict[str, Any] = {
    # Vega-Lite builds each mark's description as an expression, into which it pastes titles, and
    # so users' text. The page describes the chart as a whole instead.
    "aria": False,
    "background": None,
    "padding": 8,
    # vl-convert carries the last of these, and all three have the same widths.
    "font": "Helvetica, Arial, Liberation Sans, sans-serif",
    "view": {"stroke": None},
    "mark": {"color": INK},
    "line": {"strokeWidth": 2, "strokeJoin": "round"},
    "rule": {"color": INK},
    "text": {"color": INK, "fontSize": 11},
    "title": {
        "anchor": "start",
        "frame": "group",
        "color": INK,
        "fontSize": 13,
        "offset": 10,
        "subtitleColor": INK,
        "subtitleFontSize": 11,
        "subtitleLineHeight": 14,
        "subtitlePadding": 4,
    },
    "axis": {
        **_LABELS,
        "domainColor": INK,
        "tickColor": INK,
        "tickSize": 4,
        "gridColor": INK,
        "gridOpacity": 0.1,
        "labelPadding": 3,
        "titleFontWeight": "normal",
        "titlePadding": 8,
    },
    "legend": {
        **_LABELS,
        "orient": "bottom",
        "offset": 12,
        "labelLimit": 310,
        "symbolBaseStrokeColor": INK,
        "titleFontWeight": "normal",
    },
    "header": _LABELS,
}
