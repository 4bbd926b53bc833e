"""The types from which an analysis builds its result."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, GetPydanticSchema, SerializationInfo
from pydantic.json_schema import SkipJsonSchema
from pydantic_core import core_schema

T = TypeVar("T")

# A field that cards, charts and saved reports use, and that `values` leaves out. It is never
# checked, and in a model that was rebuilt from JSON it is None unless it has a default.
_UNCHECKED = GetPydanticSchema(
    lambda _source, _handler: core_schema.with_default_schema(
        core_schema.any_schema(), default=None
    )
)
Detail = Annotated[T, _UNCHECKED, SkipJsonSchema(), Field(exclude=True, repr=False)]


class Model(BaseModel):
    """Frozen, closed to unknown fields, and free of NaN and infinity, which JSON cannot carry."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        arbitrary_types_allowed=True,
        defer_build=True,
    )

    def __eq__(self, other: object) -> bool:
        """Two models are equal if their JSON is. A `Detail` does not count."""
        return type(other) is type(self) and self._values() == other._values()

    def __hash__(self) -> int:
        return hash(self._values())

    def _values(self) -> tuple[Any, ...]:
        fields = type(self).model_fields.items()
        return tuple(getattr(self, name) for name, field in fields if not field.exclude)


@dataclass(frozen=True)
class Capped:
    """Marks a list that can grow, as in `Annotated[list[Row], Capped(20)]`.

    JSON holds its first items, and fewer still if the Report would be too long. Python objects
    and saved reports hold them all. Give the total in a field beside the list.
    """

    most: int

    def count(self, room: float) -> int:
        """How many items to show in a share of the usual room."""
        return max(1, int(self.most * room))

    def __get_pydantic_core_schema__(self, source: Any, handler: Callable[[Any], Any]) -> Any:
        def first_items(
            items: list[Any], dump: Callable[[Any], Any], info: SerializationInfo
        ) -> Any:
            return dump(items[: self.count(info.context["room"])] if info.context else items)

        schema = handler(source)
        cut = core_schema.wrap_serializer_function_ser_schema(first_items, info_arg=True)
        return {**schema, "serialization": cut}


class Estimate(Model):
    """A figure and its confidence interval, with null for what is undefined."""

    estimate: float | None
    low: float | None = None
    high: float | None = None
    # The names of the methods that made the interval, from which a method card can be written.
    methods: Detail[tuple[str, ...]] = ()

    @classmethod
    def of(
        cls,
        estimate: float,
        low: float = math.nan,
        high: float = math.nan,
        methods: tuple[str, ...] = (),
    ) -> Self:
        """Build from raw numerics, in which NaN and infinity stand for the undefined."""
        return cls(estimate=finite(estimate), low=finite(low), high=finite(high), methods=methods)


class Notice(Model):
    """A warning that this data earned."""

    code: str
    message: str
    # What the assistant can do about it, such as an argument to send. No reader sees this.
    advice: Detail[str] = ""
    # True if it suggests that the call itself is wrong. The narrative then opens with it.
    opens: Detail[bool] = False


class Advice(str):
    """A sentence of a narrative that is for the assistant alone, as one on arguments is."""


class Result(Model):
    """What `compute` returns. Its fields are the Report's `values`, except those of `Detail`."""

    warnings: Detail[list[Notice]] = Field(default_factory=list)
    # The user's text that its sentences hold beyond the Context's, so that it stays text.
    quoted_names: Detail[tuple[str, ...]] = ()


def finite(number: float) -> float | None:
    return float(number) if math.isfinite(number) else None
