"""The MCP App: one page that shows the cards of any analysis."""

import json
from functools import cache

import htpy as h
from markupsafe import Markup

from rocwise.display import theme
from rocwise.display.converter import converter
from rocwise.display.markup import document, source
from rocwise.display.payload import META_KEY
from rocwise.version import __version__

APP_URI = "ui://rocwise/cards.html"
CARD_DATA_TOOL = "card_data"


@cache
def app_html() -> str:
    """The whole page, Vega included. The first call takes over a second."""

    settings = {
        "version": __version__,
        "metaKey": META_KEY,
        "dataTool": CARD_DATA_TOOL,
        "chartConfig": theme.IN_PAGE,
    }
    vega = converter().javascript_bundle()
    body = [
        h.main(class_="rocwise")[h.p(role="status")["Waiting for the result…"]],
        h.script(type="application/json", id="settings")[Markup(json.dumps(settings))],
        h.script[Markup("/*!\n{}*/\n").format(source("vega-licences.txt")), Markup(vega)],
        h.script(type="module")[
            source("host.js", "explorer.js", "probe.js", "markdown.js", "app.js")
        ],
    ]
    return document("rocwise", h.style[source("cards.css", "app.css")], body)
