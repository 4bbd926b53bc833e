"""The pieces from which every chart is put together."""

from collections.abc import Sequence
from typing import Any

import numpy as np

Spec = dict[str, Any]

WIDTH = 340
# Okabe and Ito's colours, which colour-blind readers can tell apart. Dashes do so in grey.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"]
DASHES = [[1, 0], [7, 3], [2, 2], [8, 3, 2, 3], [12, 3], [4, 4]]
GREY = "#888888"


def data(**columns: Any) -> Spec:
    """Inline rows from columns. Floats are cut to the digits that a picture can show."""
    lists = [np.asarray(column, dtype=object).tolist() for column in columns.values()]
    rows = zip(*lists, strict=True)
    return {"values": [dict(zip(columns, map(_short, row), strict=True)) for row in rows]}


def quantity(field: str, title: str | None, **more: Any) -> Spec:
    return {"field": field, "type": "quantitative", "title": title, **more}


def share(field: str, title: str) -> Spec:
    return quantity(field, title, scale={"domain": [0, 1]}, axis={"format": "%", "tickCount": 5})


def series(field: str, names: Sequence[str]) -> Spec:
    """Colour and dash for each of the names, under one legend."""
    channel = {"field": field, "type": "nominal", "title": None}
    legend = {"direction": "vertical", "symbolType": "stroke", "symbolSize": 400}
    return {
        "color": {**channel, "scale": {"domain": names, "range": COLOURS}, "legend": legend},
        "strokeDash": {**channel, "scale": {"domain": names, "range": DASHES}, "legend": legend},
    }


def _short(value: Any) -> Any:
    if not isinstance(value, float):
        return value
    return float(f"{value:.7g}") if np.isfinite(value) else None
