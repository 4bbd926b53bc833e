"""The MCP App: one page that shows the cards of any analysis."""

import json
from functools import cache

from rocwise.calls.registry import Registry
from rocwise.calls.tool import Tool
from rocwise.display import theme
from rocwise.display.markup import Html, document, join, source, tag
from rocwise.display.nested import AnalysisCall
from rocwise.display.payload import META_KEY, CardData
from rocwise.version import __version__

APP_URI = "ui://rocwise/cards.html"
CARD_DATA_TOOL = "card_data"


@cache
def app_html() -> str:
    """The whole page, Vega included. The first call takes over a second."""
    import vl_convert

    settings = {
        "version": __version__,
        "metaKey": META_KEY,
        "dataTool": CARD_DATA_TOOL,
        "chartConfig": theme.IN_PAGE,
    }
    vega = vl_convert.javascript_bundle()  # type: ignore[call-arg]
    body = join(
        tag("main", tag("p", "Waiting for the result…", role="status"), class_="rocwise"),
        tag("script", Html(json.dumps(settings)), type="application/json", id="settings"),
        tag("script", Html(vega)),
        tag("script", source("host.js", "explorer.js", "probe.js", "app.js"), type="module"),
    )
    return str(document("rocwise", tag("style", source("cards.css", "app.css")), body))


def card_data_tool(registry: Registry) -> Tool:
    """The tool by which a card asks for what its host did not pass on. Not for the model."""
    return Tool(
        name=CARD_DATA_TOOL,
        title="Card data",
        description="Used by the interactive card to fetch its own content. Not for assistants.",
        arguments=AnalysisCall,
        answer=CardData,
        run=lambda call, workspace: CardData.of(call.run(registry, workspace)),
    )
