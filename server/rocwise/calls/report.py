"""The Report: the answer of every analysis."""

import json
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from rocwise.calls import markdown
from rocwise.calls.tool import MOST_CHARACTERS, Answer
from rocwise.plugin import Card, DataSummary, Detail, MetricsCard, Notice, Result
from rocwise.plugin.cards import TABLE_ROWS, BaseTable

ResultT = TypeVar("ResultT", bound=Result)
T = TypeVar("T")

# The shares of their usual length at which growing lists are tried, until the Report fits.
ROOMS = (1.0, 0.7, 0.5, 0.3, 0.15, 0.0)


class Report(Answer, Generic[ResultT]):
    tool: str
    warnings: list[Notice]
    data: DataSummary | None
    values: ResultT
    cards: list[Card]
    title: Detail[str]
    wants_png: Detail[bool]

    def structured(self) -> dict[str, Any]:
        return _fitted(
            lambda room: self.model_dump(mode="json", context={"room": room}),
            size=lambda dump: len(json.dumps(dump, separators=(",", ":"))),
        )

    def text(self) -> str:
        return _fitted(self._text, size=len)

    def _repr_html_(self) -> str:
        """How the Report shows itself in a notebook."""
        from rocwise.display.pages import notebook_output  # which imports this module

        return notebook_output(self)

    def _text(self, room: float) -> str:
        blocks = [self.narrative]
        if self.warnings:
            lines = (f"- {notice.code}: {notice.message}" for notice in self.warnings)
            blocks.append("\n".join(["Warnings:", *lines]))
        for card in self.cards:
            if isinstance(card, MetricsCard) and card.key:
                rows = [[metric.label, metric.value] for metric in card.metrics]
                blocks.append(markdown.table([card.title, "Value"], rows))
            elif isinstance(card, BaseTable) and card.key:
                table = markdown.table(card.columns, card.rows, TABLE_ROWS.count(room))
                blocks.append(f"{markdown.escape(card.title)}:\n\n{table}")
        return "\n\n".join(blocks)


def _fitted(render: Callable[[float], T], size: Callable[[T], int]) -> T:
    for room in ROOMS:
        if size(rendered := render(room)) < MOST_CHARACTERS:
            break
    return rendered
