"""A Report as Python code gets it: with its tables and metrics, and a view for a notebook."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rocwise.core.report import Report, ResultT
from rocwise.core.validation import suggest
from rocwise.display.pages import notebook_output
from rocwise.display.saving import write_report
from rocwise.plugin import ChartCard, InputError, wording
from rocwise.plugin.cards import BaseTable
from rocwise.plugin.tables import leaves

if TYPE_CHECKING:
    import pandas as pd


class PythonReport(Report[ResultT]):
    def table(self, name: str) -> "pd.DataFrame":
        """A table card by its id, whole and as numbers. A chart's id gives the points it draws."""
        import pandas as pd

        tables: dict[str, Any] = {
            card.id: card.in_full if isinstance(card, BaseTable) else card.export
            for card in self.cards
            if isinstance(card, BaseTable) or (isinstance(card, ChartCard) and card.export)
        }
        if self.title is None:
            raise InputError("A Report rebuilt from JSON has no whole tables. Read its `values`.")
        if name not in tables:
            raise InputError(
                f"This report has no table `{wording.shown(name)}`.{suggest(name, tables)} "
                f"It has: {', '.join(tables) or 'none'}."
            )
        frame = pd.DataFrame(dict(tables[name]()))
        # A figure that is undefined in every row is still a column of numbers.
        return frame.astype({each: float for each in frame if frame[each].isna().all()})

    def metrics(self) -> dict[str, float]:
        """Every defined number in `values` by its path, such as auc.low. True is 1, and false 0."""
        return {
            ".".join(path): float(value)
            for path, value in leaves(self.values)
            if isinstance(value, int | float)
        }

    def save(self, path: str | os.PathLike[str]) -> Path:
        """As a page (.html), a Word file (.docx) or the chart (.svg, .pdf, .png), if it is new."""
        write_report(self, Path(path))
        return Path(path)

    def __repr__(self) -> str:
        return self.cards[0].interpretation

    def __str__(self) -> str:
        return self.narrative

    def _repr_html_(self) -> str:
        return notebook_output(self)
