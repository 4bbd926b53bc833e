"""HTML in which every string is text unless it is marked as markup."""

import html
import re
from importlib.resources import files

_CODE_SPAN = re.compile(r"(?<!`)(`+)(?!`) ?(.+?) ?(?<!`)\1(?!`)")
_VOID = {"input", "meta"}


class Html(str):
    """Markup, as opposed to text."""

    __slots__ = ()


def join(*parts: str | None) -> Html:
    return Html("".join(_escaped(part) for part in parts if part))


def tag(element: str, /, *children: str | None, **attributes: str | int | bool | None) -> Html:
    """An element. Write `class_` for class and `data_id` for data-id."""
    spelt = "".join(
        f' {name.strip("_").replace("_", "-")}="{"" if value is True else html.escape(str(value))}"'
        for name, value in attributes.items()
        if value is not None and value is not False
    )
    closing = "" if element in _VOID else f"</{element}>"
    return Html(f"<{element}{spelt}>{join(*children)}{closing}")


def prose(text: str) -> Html:
    """Sentences, whose only markup is the code span."""
    pieces = _CODE_SPAN.split(text)
    parts: list[str] = [pieces[0]]
    for code, after in zip(pieces[2::3], pieces[3::3], strict=True):
        parts += [tag("code", code), after]
    return join(*parts)


def source(*names: str) -> Html:
    """Scripts or style sheets from the folder `page`, one after another."""
    folder = files("rocwise.display") / "page"
    return Html("\n".join((folder / name).read_text(encoding="utf-8") for name in names))


def document(title: str, head: Html, body: Html) -> Html:
    basics = join(
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
    )
    page = tag("html", tag("head", basics, head), tag("body", body), lang="en")
    return join(Html("<!doctype html>\n"), page)


def _escaped(part: str) -> str:
    return part if isinstance(part, Html) else html.escape(part, quote=False)
