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
# Some hosts cut a result at 1 MB. A card that is sent nothing asks for its data itself.
MOST_META_CHARACTERS = 400_000

logger = logging.getLogger(__name__)


class CardData(Answer):
    html: str
    # Vega-Lite specs, in the order of their places in the HTML.
    charts: list[dict[str, Any]]

    @classmethod
    def of(cls, report: Report[Any]) -> "CardData":
        charts = []

        def place(chart: ChartCard) -> h.Node:
            charts.append(disguised(chart.vega_lite))
            return h.div(class_="live")

        html = Renderer(in_full=False, chart=place).report(report)
        return cls(narrative=report.narrative, html=as_text(html), charts=charts)

    def text(self) -> str:
        """JSON, since a host that withholds `_meta` may withhold `structuredContent` too."""
        return json.dumps(self.structured(), separators=(",", ":"))


def card_meta(report: Report[Any]) -> dict[str, Any]:
    """The entries for a result's `_meta`."""
    # A call that wants no chart does not pay for one. A card, if there is one, asks for its data.
    if not report.wants_png:
        return {}
    try:
        data = CardData.of(report)
        fits = len(data.model_dump_json()) <= MOST_META_CHARACTERS
        return {META_KEY: data.structured()} if fits else {}
    except Exception:  # a plugin's broken card must not cost the caller the figures
        logger.exception("The cards of %s could not be rendered", report.tool)
        return {}
