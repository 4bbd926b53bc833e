"""The steps of `prepare`, as a call writes them."""

from typing import Annotated, Any, Self

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    SerializeAsAny,
    ValidationError,
    WithJsonSchema,
    field_serializer,
    model_validator,
)

from rocwise.core.read_options import Data, ReadOptions
from rocwise.plugin import InputError, Labels, Model, wording

MOST_STEPS = 50

Name = Annotated[str, Field(pattern=r"\S", max_length=200)]
Names = Annotated[Labels, Field(min_length=1)]


class Step(Model):
    model_config = ConfigDict(serialize_by_alias=True)


class Derive(Step):
    derive: Name
    expression: str = Field(alias="as")


class Join(Step):
    join: Data
    # Columns of both tables, or for each of the first table its name in the second.
    on: Annotated[dict[str, str], Field(min_length=1)] | Names
    read_options: ReadOptions | None = None

    @field_serializer("join")
    def _named(self, data: Any) -> str:
        return data if isinstance(data, str) else "(a DataFrame)"


class Stack(Step):
    stack: Annotated[Labels, Field(min_length=2)]
    names_to: Name = "name"
    values_to: Name = "value"

    @model_validator(mode="after")
    def _two_names(self) -> Self:
        if self.names_to == self.values_to:
            raise ValueError("`names_to` and `values_to` must differ")
        return self


class Spread(Step):
    spread: str
    by: str
    id: Names


class Summarise(Step):
    summarise: Annotated[dict[Name, str], Field(min_length=1, max_length=MOST_STEPS)]
    by: Names


class Transpose(Step):
    transpose: str


EXAMPLES: dict[type[Step], str] = {
    Derive: '{"derive": "nlr", "as": "neutrophils / lymphocytes"}',
    Join: '{"join": "outcomes.csv", "on": ["patient"]}',
    Stack: '{"stack": ["Controls", "Patients"], "names_to": "class", "values_to": "value"}',
    Spread: '{"spread": "value", "by": "marker", "id": ["patient"]}',
    Summarise: '{"summarise": {"top": "max(rating)"}, "by": ["case"]}',
    Transpose: '{"transpose": "gene"}',
}
KINDS = {kind.__name__.lower(): kind for kind in EXAMPLES}


def _steps(given: Any) -> list[Step]:
    steps = given if isinstance(given, list | tuple) else [given]
    if len(steps) > MOST_STEPS:
        raise InputError(f"`prepare` takes at most {MOST_STEPS} steps. Merge some expressions.")
    return [_step(number, step) for number, step in enumerate(steps, start=1)]


def _step(number: int, given: Any) -> Step:
    kinds = [kind for name, kind in KINDS.items() if isinstance(given, dict) and name in given]
    if len(kinds) != 1:
        raise InputError(
            f"Step {number} of `prepare` must be an object with just one of the keys "
            f"{wording.listing(KINDS, 'or')}, as in `{EXAMPLES[Derive]}`."
        )
    try:
        return kinds[0].model_validate(given)
    except ValidationError as error:
        fault = error.errors()[0]
        place = "".join(f", `{wording.shown(str(key))}`" for key in fault["loc"][:1])
        raise InputError(
            f"Step {number} of `prepare`{place}: {fault['msg']}. Write it as in "
            f"`{EXAMPLES[kinds[0]]}`."
        ) from None


Steps = Annotated[
    list[SerializeAsAny[Step]],
    BeforeValidator(_steps),
    WithJsonSchema({"type": "array", "items": {"type": "object", "properties": {}}}),
]
