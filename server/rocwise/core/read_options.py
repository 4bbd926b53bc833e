"""How a call names a table, and says how to read it."""

import os
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    WithJsonSchema,
    field_validator,
)

from rocwise.plugin import (
    InputError,
    Model,
)
from rocwise.plugin.labels import label_text

LOWEST_HEADER_ROW = 100_000
DateOrder = Literal["day_first", "month_first", "year_first"]


def collected(frame: Any) -> Any:
    """A lazy frame is run just once, since its rows may come in another order each time."""
    is_lazy = hasattr(type(frame), "collect_schema") and hasattr(type(frame), "collect")
    return frame.collect() if is_lazy else frame


def _path_or_frame(data: Any) -> Any:
    if isinstance(data, str | os.PathLike):
        return os.fspath(data)
    if not hasattr(data := collected(data), "columns"):
        raise InputError(
            "`data` is a file's path, `example:NAME` or `DATABASE:table` (in Python, also a "
            "DataFrame). To send rows, put them in `csv` as text."
        )
    return data


Data = Annotated[Any, AfterValidator(_path_or_frame), WithJsonSchema({"type": "string"})]


class ReadOptions(Model):
    sheet: Annotated[str, BeforeValidator(label_text)] | None = None
    header_row: int | None = Field(None, ge=0, description="From 1; 0 if none.")
    encoding: str | None = None
    decimal: Literal[".", ","] | None = None
    date_order: DateOrder | None = None
    id_case: Literal["matters", "ignored"] | None = None

    @field_validator("header_row")
    @classmethod
    def _near_the_top(cls, row: int | None) -> int | None:
        if row and row > LOWEST_HEADER_ROW:
            raise InputError(f"`read_options.header_row` can be at most {LOWEST_HEADER_ROW:,}.")
        return row
