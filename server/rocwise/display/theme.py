"""The look of every chart, as a Vega-Lite `config`."""

from typing import Any

# No chart title or legend is drawn wider than this, whatever a plugin or a user puts in it.
WIDEST_TEXT = 350


def _config(ink: str, background: str | None, widest: int = WIDEST_TEXT) -> dict[str, Any]:
    labels = {
        "labelColor": ink,
        "labelFontSize": 11,
        "titleColor": ink,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
    }
    return {
        # Vega-Lite builds each mark's description as an expression, into which it pastes titles,
        # and so users' text. The page describes the chart as a whole instead.
        "aria": False,
        "background": background,
        "padding": 8,
        # vl-convert carries the first of these, and the next two have the same widths.
        "font": "Liberation Sans, Arial, Helvetica, sans-serif",
        "view": {"stroke": None},
        "mark": {"color": ink},
        "line": {"strokeWidth": 2, "strokeJoin": "round"},
        "rule": {"color": ink},
        "text": {"color": ink, "fontSize": 11},
        "title": {
            "anchor": "start",
            "frame": "group",
            "color": ink,
            "fontSize": 13,
            "offset": 10,
            "limit": widest,
            "subtitleColor": ink,
            "subtitleFontSize": 11,
            "subtitleLineHeight": 14,
            "subtitlePadding": 4,
        },
        "axis": {
            **labels,
            "domainColor": ink,
            "tickColor": ink,
            "tickSize": 4,
            "gridColor": ink,
            "gridOpacity": 0.1,
            "labelPadding": 3,
            "titlePadding": 8,
        },
        # Measuring text is most of what a drawing costs, and numbers need no trimming.
        "axisQuantitative": {"labelLimit": 0, "labelFlush": False},
        "legend": {
            **labels,
            "orient": "bottom",
            "layout": {"bottom": {"direction": "vertical", "margin": 3}},
            "offset": 12,
            "labelLimit": widest,
            "symbolBaseStrokeColor": ink,
        },
        "header": labels,
    }


# In a page, ink takes the colour of the text around it, so one drawing serves light and dark.
IN_PAGE = _config(ink="currentColor", background=None)
IN_FILE = _config(ink="#000000", background="white")
UNLIMITED = _config(ink="#000000", background="white", widest=0)
