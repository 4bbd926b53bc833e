"""What the interactive card needs of a Report."""

import json
import logging
from typing import Any

import htpy as h

from rocwise.core.report import Report
from rocwise.core.tool import Answer
from rocwise.display.markup import as_text
from rocwise.display.names import disguised
from rocwise.display.render import Renderer
from rocwise.plugin import ChartCard

# page/app.js reads this key.
META_KEY = "rocwise/cards"
# Rows are sent by column where there are more than this.
FEW_ROWS = 8
_COMPOUNDS = {"layer", "concat", "hconcat", "vconcat"}

logger = logging.getLogger(__name__)


class CardData(Answer):
    digest: str
    html: str
    # Vega-Lite specs, in the order of their places in the HTML.
    charts: list[dict[str, Any]]

    @classmethod
    def of(cls, report: Report[Any]) -> "CardData":
        charts = []

        def place(chart: ChartCard) -> h.Node:
            charts.append(_by_column(disguised(chart.vega_lite)))
            return h.div(class_="live")

        html = Renderer(in_full=False, chart=place).report(report)
        return cls(
            narrative=report.narrative, digest=report.digest, html=as_text(html), charts=charts
        )

    def text(self) -> str:
        """JSON, since a host that withholds `_meta` may withhold `structuredContent` too."""
        return json.dumps(self.structured(), separators=(",", ":"))


def card_meta(report: Report[Any], room: int) -> dict[str, Any]:
    """The entries for a result's `_meta`, if they fit in so many characters."""
    # A call that wants no chart does not pay for one. A card, if there is one, asks for its data.
    if not report.wants_png:
        return {}
    try:
        data = CardData.of(report)
        return {META_KEY: data.structured()} if len(data.text()) <= room else {}
    except Exception:  # a plugin's broken card must not cost the caller the figures
        logger.exception("The cards of %s could not be rendered", report.tool)
        return {}


def _by_column(spec: dict[str, Any]) -> dict[str, Any]:
    """The same chart, without the name of each field in each row of its data."""
    spec = spec | {key: [*map(_by_column, spec[key])] for key in spec.keys() & _COMPOUNDS}
    rows = (spec.get("data") or {}).get("values")
    if not isinstance(rows, list) or len(rows) <= FEW_ROWS or len(spec["data"]) > 1:
        return spec
    if not all(isinstance(row, dict) and row.keys() == rows[0].keys() for row in rows):
        return spec
    if not all(map(str.isidentifier, fields := [*rows[0]])):
        return spec
    return spec | {
        "data": {"values": [{field: [row[field] for row in rows] for field in fields}]},
        "transform": [{"flatten": fields}, *spec.get("transform", ())],
    }
