"""The one renderer: a Report's cards as HTML, for the app, a saved page and a notebook alike."""

import hashlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from rocwise.calls.report import Report
from rocwise.display import images, theme
from rocwise.display.markup import Html, join, prose, tag
from rocwise.plugin import Card, ChartCard, CutoffCard, CutoffSteps, MethodCard, MetricsCard
from rocwise.plugin.cards import BaseTable

SUMMARY_CARD = "tldr"
ROWS_ON_SCREEN = 100
# Tables with more columns than this are set smaller, to fit a sheet of paper.
MOST_ROOMY_COLUMNS = 5
SHORT_CELL = 16
LONG_CELL = 24

_NUMERIC = re.compile(r"[-+<>≤≥=p ]*[\d.]|undefined|$")
_SVG_NAME = re.compile(r'(<[^<>]*? (?:id="|[\w-]+="url\(#))')


def drawn(chart: ChartCard) -> Html:
    """The chart as inline SVG."""
    drawing = images.svg(chart.vega_lite, theme.IN_PAGE)
    # Every drawing numbers its clip paths from 1, and a page holds several.
    digest = hashlib.sha256(drawing.encode()).hexdigest()[:8]
    return Html(_SVG_NAME.sub(rf"\1c{digest}", drawing))


@dataclass(frozen=True)
class Renderer:
    # For reading through: the whole narrative, every row, and nothing folded away.
    in_full: bool
    chart: Callable[[ChartCard], Html] = drawn

    def report(self, report: Report[Any]) -> Html:
        heading = tag("h2", report.title)
        warnings = tag(
            "ul",
            *(tag("li", prose(notice.message)) for notice in report.warnings),
            class_="warnings",
            aria_label="Warnings",
        )
        return tag(
            "article",
            tag("header", heading, self._summary(report), warnings if report.warnings else None),
            *(self._section(card, is_open) for card, is_open in _arranged(report.cards)),
        )

    def _summary(self, report: Report[Any]) -> Html:
        narrative = tag("p", prose(report.narrative))
        short = next((card for card in report.cards if card.id == SUMMARY_CARD), None)
        if self.in_full or short is None or short.interpretation == report.narrative:
            return narrative
        more = tag("details", tag("summary", "Full summary"), narrative, class_="more")
        return join(tag("p", prose(short.interpretation)), more)

    def _section(self, card: Card, is_open: bool) -> Html:
        heading, body = tag("h3", card.title), self._body(card)
        names = {"class_": f"card {card.kind}", "data_id": card.id}
        if self.in_full:
            return tag("section", heading, body, **names)
        return tag("details", tag("summary", heading), body, open=is_open, **names)

    def _body(self, card: Card) -> Html:
        reading = tag("p", prose(card.interpretation))
        match card:
            case MetricsCard():
                return join(_metrics(card), reading)
            case CutoffCard():
                return join(reading, self._table(card), _explorer(card.steps))
            case BaseTable():
                return join(reading, self._table(card))
            case ChartCard():
                picture = tag(
                    "div", self.chart(card), class_="drawing", role="img", aria_label=card.title
                )
                return tag("figure", picture, tag("figcaption", prose(card.interpretation)))
            case MethodCard():
                return join(reading, _method(card))
        return reading

    def _table(self, card: BaseTable) -> Html:
        rows = card.rows if self.in_full else card.rows[:ROWS_ON_SCREEN]
        sides = [
            None if column and all(_NUMERIC.match(row[column]) for row in rows) else "words"
            for column in range(len(card.columns))
        ]

        def line(cells: Sequence[str], element: str, stressed: bool = False) -> Html:
            tagged = (
                tag(element, *_cell(cell), class_=side)
                for cell, side in zip(cells, sides, strict=True)
            )
            return tag("tr", *tagged, class_="stressed" if stressed else None)

        body = (line(row, "td", at == card.highlight) for at, row in enumerate(rows))
        table = tag(
            "table",
            tag("thead", line(card.columns, "th")),
            tag("tbody", *body),
            class_="wide" if len(card.columns) > MOST_ROOMY_COLUMNS else None,
        )
        # A region that scrolls must take the focus, or a keyboard cannot scroll it.
        region = tag("div", table, class_="scroll", role="group", aria_label=card.title, tabindex=0)
        if len(rows) == card.total_rows:
            return region
        note = f"The first {len(rows):,} of {card.total_rows:,} rows. A saved report has them all."
        return join(region, tag("p", note))


def _arranged(cards: Sequence[Card]) -> list[tuple[Card, bool]]:
    """The first chart and then the rest, and whether each is unfolded at first."""
    cards = [card for card in cards if card.id != SUMMARY_CARD]
    chart, slider = (
        next((card for card in cards if card.kind == kind), None) for kind in ("chart", "cutoff")
    )
    return [
        (card, card is chart or card is slider or card is cards[0])
        for card in sorted(cards, key=lambda card: card is not chart)
    ]


def _cell(text: str) -> list[str]:
    """Mark a cell so that a narrow column breaks it well: before an interval, or not at all."""
    if found := re.fullmatch(r"(\S+) (\([^()]{1,40} to [^()]{1,20}\))", text):
        return [found[1], " ", tag("span", found[2], class_="interval")]
    if len(text) > LONG_CELL:
        return [tag("span", text, class_="long")]
    return [tag("span", text, class_="whole") if " " in text and len(text) <= SHORT_CELL else text]


def _metrics(card: MetricsCard) -> Html:
    pairs = (
        tag("div", tag("dt", metric.label), tag("dd", *_cell(metric.value)))
        for metric in card.metrics
    )
    return tag("dl", *pairs)


def _explorer(steps: CutoffSteps) -> Html:
    """A confusion matrix, which page/explorer.js fills, reveals and ties to the slider."""

    def row(name: str, *cells: str) -> Html:
        counts = (tag("td", data_shows=cell) for cell in cells)
        return tag("tr", tag("th", name, scope="row", class_="words"), *counts)

    slider = tag(
        "input",
        type="range",
        min=0,
        max=len(steps.rules) - 1,
        value=steps.start,
        autocomplete="off",
    )
    heads = (tag("th", name, scope="col") for name in ("Positive", "Negative"))
    matrix = tag(
        "table",
        tag("thead", tag("tr", tag("td"), *heads)),
        tag("tbody", row("Flagged", "tp", "fp"), row("Not flagged", "fn", "tn")),
    )
    rates = (
        tag("div", tag("dt", name), tag("dd", data_shows=name.lower()))
        for name in ("Sensitivity", "Specificity", "PPV", "NPV")
    )
    ends = tag(
        "div",
        tag("span", "Flag fewer"),
        tag("button", "Reset", type="button"),
        tag("span", "Flag more"),
        class_="ends",
    )
    return tag(
        "div",
        tag("label", tag("strong", data_shows="rule"), slider),
        ends,
        tag("div", matrix, tag("dl", *rates), class_="outcome"),
        tag("p", data_shows="prevalence"),
        class_="explorer",
        data_steps=steps.model_dump_json(),
        hidden=True,
    )


def _method(card: MethodCard) -> Html:
    lists = [
        ("Assumptions", "ul", card.assumptions),
        ("Limits", "ul", card.limits),
        ("References", "ol", card.citations),
    ]
    parts = [
        join(tag("h4", title), tag(kind, *(tag("li", prose(item)) for item in items)))
        for title, kind, items in lists
        if items
    ]
    how = tag("h4", f"To reproduce, with rocwise {card.version}")
    return join(*parts, how, tag("pre", card.command))
