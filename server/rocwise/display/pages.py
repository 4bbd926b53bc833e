"""Reports as HTML that needs no server: a page to hand on, and a notebook's output."""

import base64
import hashlib
from collections.abc import Sequence
from typing import Any

import htpy as h
from markupsafe import Markup

from rocwise.core.report import Report
from rocwise.display.markup import as_text, document, source
from rocwise.display.render import Renderer
from rocwise.plugin import checkpoint

DEFAULT_TITLE = "ROC analysis"


def saved_page(reports: Sequence[Report[Any]], title: str = DEFAULT_TITLE) -> str:
    script = _script()
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    head = [
        h.meta(http_equiv="Content-Security-Policy", content=policy),
        h.style[source("cards.css", "report.css")],
    ]
    articles = []
    for report in reports:
        checkpoint()
        articles.append(Renderer(in_full=True).report(report))
    main = h.main(class_="rocwise")[h.h1[title], articles]
    return document(title, head, [main, h.script[script]])


def notebook_output(report: Report[Any]) -> str:
    # Jupyter would otherwise set whatever lies between two dollar signs as a formula.
    classes = "rocwise tex2jax_ignore mathjax_ignore"
    cards = h.div(class_=classes)[Renderer(in_full=False).report(report)]
    return as_text([h.style[source("cards.css")], cards, h.script[_script()]])


def _script() -> Markup:
    # The block keeps our names out of a notebook's page, which many outputs share.
    return Markup(f"{{\n{source('explorer.js')}\nstartExplorers(document);\n}}")
