"""Reports as HTML that needs no server: a page to hand on, and a notebook's output."""

import base64
import hashlib
from collections.abc import Sequence
from typing import Any

from rocwise.calls.report import Report
from rocwise.display.markup import Html, document, join, source, tag
from rocwise.display.render import Renderer
from rocwise.plugin import checkpoint, wording

DEFAULT_TITLE = "ROC analysis"


def saved_page(reports: Sequence[Report[Any]], title: str = DEFAULT_TITLE) -> str:
    script = _script()
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    head = join(
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("style", source("cards.css", "report.css")),
    )
    sources = dict.fromkeys(report.data.source for report in reports if report.data)
    origin = tag("p", f"Data: {wording.listing(sources)}", class_="origin") if sources else None
    articles = []
    for report in reports:
        checkpoint()
        articles.append(Renderer(in_full=True).report(report))
    main = tag("main", tag("h1", title), origin, *articles, class_="rocwise")
    return document(title, head, join(main, tag("script", script)))


def notebook_output(report: Report[Any]) -> str:
    # Jupyter would otherwise set whatever lies between two dollar signs as a formula.
    classes = "rocwise tex2jax_ignore mathjax_ignore"
    cards = tag("div", Renderer(in_full=False).report(report), class_=classes)
    return str(join(tag("style", source("cards.css")), cards, tag("script", _script())))


def _script() -> Html:
    # The block keeps our names out of a notebook's page, which many outputs share.
    return Html(f"{{\n{source('explorer.js')}\nstartExplorers(document);\n}}")
