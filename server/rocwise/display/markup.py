"""Pieces of HTML that every page uses. In htpy, a string is text unless it is `Markup`."""

from importlib.resources import files

import htpy as h
from markupsafe import Markup


def source(*names: str) -> Markup:
    """Scripts or style sheets from the folder `page`, one after another."""
    folder = files("rocwise.display") / "page"
    return Markup("\n".join((folder / name).read_text(encoding="utf-8") for name in names))


def document(title: str, head: h.Node, body: h.Node) -> str:
    viewport = h.meta(name="viewport", content="width=device-width, initial-scale=1")
    basics = h.meta(charset="utf-8"), viewport, h.title[title]
    return as_text(h.html(lang="en")[h.head[basics, head], h.body[body]])


def as_text(*nodes: h.Node) -> str:
    return "".join(h.fragment[nodes].iter_chunks())
