"""What `describe_data` returns."""

import json
from collections.abc import Iterator
from typing import Any, Literal, Self

from pydantic import Field

from rocwise.core import markdown
from rocwise.core.report import Report
from rocwise.core.tool import MOST_CHARACTERS, Answer
from rocwise.plugin import Detail, Model, Notice, TableCard, wording
from rocwise.tools.describe_data.table_one import InClass

MOST_ROWS_OF_TABLE_ONE = 100

Kind = Literal["number", "labels", "date", "identifier", "text", "empty"]


class TableFile(Model):
    data: str
    bytes: int | None = None
    about: str | None = None


class Sheet(Model):
    name: str
    rows: int
    columns: int


class Profile(Model):
    name: str
    kind: Kind
    missing: int
    distinct: int
    low: float | str | None = None
    high: float | str | None = None
    labels: dict[str, int] | None = Field(None, description="Rows with each label.")
    words: dict[str, int] | None = Field(None, description="Rows with each word among numbers.")
    by: dict[str, InClass] | None = None
    # True for numbers that count up with the rows, or that each occur equally often.
    is_patterned: Detail[bool] = False
    is_whole: Detail[bool] = True
    is_derived: Detail[bool] = False
    # In all the classes of `by` together.
    overall: Detail[InClass | None] = None

    def summary(self) -> str:
        parts = [f"{label} ({rows:,})" for label, rows in (self.labels or {}).items()]
        if not parts and self.low is not None and self.high is not None:
            ends = (
                end if isinstance(end, str) else wording.exact(end) for end in (self.low, self.high)
            )
            parts = [" to ".join(ends)]
        parts += [f"{word} ({rows:,})" for word, rows in (self.words or {}).items()]
        return ", ".join(parts) or f"{self.distinct:,} distinct"


class Description(Answer):
    warnings: list[Notice] | None = None
    tables: list[TableFile] | None = None
    total_tables: int | None = None
    examples: list[TableFile] | None = None
    sheets: list[Sheet] | None = None
    rows: int | None = None
    rows_examined: int | None = Field(None, description="Set if the counts are of a sample.")
    columns: list[Profile] | None = None
    total_columns: int | None = None
    outcomes: list[str] | None = Field(None, description="Likeliest first.")
    scores: list[str] | None = None
    column_mapping: dict[str, str] | None = None
    prepare: list[dict[str, Any]] | None = Field(None, description="Steps to try, in full.")
    read_options: dict[str, str | int] | None = Field(None, description="To send with it.")
    table_one: Detail[Report[Any] | None] = None

    def structured(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_none=True)

    def text(self) -> str:
        return "\n\n".join(self._blocks())

    def fitted(self) -> Self:
        """With the end of its long list cut off, as far as the size of a result demands."""
        field = "tables" if self.columns is None else "columns"
        items, fitted = getattr(self, field), self
        shown = len(items)
        while shown and (size := fitted._size()) >= MOST_CHARACTERS:
            shown = int(shown * 0.95 * MOST_CHARACTERS / size)
            cut = f"Only {shown:,} of {len(items):,} {field} are listed; narrow them with `name`."
            fitted = self.model_copy(
                update={field: items[:shown], "narrative": f"{self.narrative} {cut}"}
            )
        return fitted

    def _size(self) -> int:
        return max(len(self.text()), len(json.dumps(self.structured(), separators=(",", ":"))))

    def _blocks(self) -> Iterator[str]:
        yield self.narrative
        if self.column_mapping or self.prepare:
            shown = {"column_mapping", "prepare", "read_options"}
            call = self.model_dump(include=shown, exclude_none=True)
            yield f"    {json.dumps(call, ensure_ascii=False)}"
        if self.tables:
            rows = [
                [each.data, "" if each.bytes is None else f"{each.bytes:,}"] for each in self.tables
            ]
            yield markdown.table(["Table", "Bytes"], rows)
        if self.examples:
            rows = [[each.data, each.about or ""] for each in self.examples]
            yield markdown.table(["Example", "Holds"], rows)
        if self.sheets:
            rows = [[each.name, f"{each.rows:,}", f"{each.columns:,}"] for each in self.sheets]
            yield markdown.table(["Sheet", "Rows", "Columns"], rows)
        if self.columns:
            rows = [
                [each.name, each.kind, f"{each.missing:,}", each.summary()] for each in self.columns
            ]
            yield markdown.table(["Column", "Kind", "Missing", "Values"], rows)
        if self.table_one and isinstance(card := self.table_one.cards[0], TableCard):
            yield markdown.table(card.columns, card.rows, MOST_ROWS_OF_TABLE_ONE)
