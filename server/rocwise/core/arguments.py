"""The arguments that every analysis of a table takes beside its own options."""

import json
from contextlib import suppress
from typing import Annotated, Any, ClassVar, Literal, Self, cast

from pydantic import (
    BeforeValidator,
    Discriminator,
    Field,
    Tag,
    WithJsonSchema,
    create_model,
    field_validator,
    model_validator,
)

from rocwise.core.read_options import Data, ReadOptions
from rocwise.core.steps import Steps
from rocwise.plugin import (
    Analysis,
    Direction,
    FollowedUp,
    InputError,
    Label,
    Labels,
    Model,
    Options,
    Roles,
    SeveralScores,
)
from rocwise.plugin.labels import LABEL_SCHEMA, label_key

OneOrMoreLabels = Annotated[
    Labels,
    WithJsonSchema({"anyOf": [*LABEL_SCHEMA["anyOf"], {"type": "array", "items": LABEL_SCHEMA}]}),
]


def _object_in_text(given: Any) -> Any:
    """A flag of the command line, and some clients, send an object or a list as JSON."""
    text = given[0] if isinstance(given, list) and len(given) == 1 else given
    if isinstance(text, str) and text.lstrip().startswith(("{", "[") if text is given else "{"):
        with suppress(ValueError, RecursionError):
            return json.loads(text)
    return given


# A list for all columns, or a list for each of some.
ColumnValues = Annotated[
    Annotated[Labels, Tag("list")] | Annotated[dict[str, Labels], Tag("object")],
    Discriminator(lambda given: "object" if isinstance(given, dict) else "list"),
    BeforeValidator(_object_in_text),
    WithJsonSchema(
        {"anyOf": [{"type": "array", "items": LABEL_SCHEMA}, {"type": "object", "properties": {}}]}
    ),
]


# What words and charts call a column, a class, or with a key such as sex=1 one column's class.
DisplayNames = Annotated[
    dict[Label, Annotated[str, Field(pattern=r"\S")]],
    WithJsonSchema({"type": "object", "properties": {}}),
    Field(description="{column, class or column=class: name to show}"),
]


class Condition(Model):
    column: str
    op: Literal["=", "!=", "<", "<=", ">", ">=", "in", "not_in", "missing", "present"]
    value: OneOrMoreLabels = Field(default_factory=list)

    @model_validator(mode="after")
    def _value_fits_operator(self) -> Self:
        if self.op in {"missing", "present"}:
            wanted, fits = "no `value`", not self.value
        elif self.op in {"in", "not_in"}:
            wanted, fits = "a list as its `value`", bool(self.value)
        else:
            wanted, fits = "one `value` (for a list, use `in` or `not_in`)", len(self.value) == 1
        if not fits:
            raise InputError(f"A `filter` condition with op `{self.op}` takes {wanted}.")
        return self


class TableArguments(Model):
    """Which table to read, and how."""

    data: Data = Field(None, description="File, folder, glob, example:NAME or DB:table.")
    csv: str | None = Field(None, description="Or a small table as text.")
    prepare: Steps = Field(
        default_factory=list,
        description='Steps; see describe_data. [{"derive": "r", "as": "a / b"}]',
    )
    missing_values: ColumnValues = Field(
        default_factory=list, description="Codes, or {column: codes}."
    )
    keep_values: ColumnValues = Field(
        default_factory=list, description="Code-like values that are meant."
    )
    read_options: ReadOptions = Field(default_factory=ReadOptions, description="If an error asks.")
    filter: list[Condition] = Field(default_factory=list, description="Keep rows that meet all.")
    labels: DisplayNames = Field(default_factory=dict)

    @model_validator(mode="after")
    def _not_two_tables(self) -> Self:
        if self.data is not None and self.csv is not None:
            raise InputError("Give the table as either `data` or `csv`, not both.")
        return self


class CohortArguments(TableArguments):
    """Which rows and columns of the table to analyse, and what they mean."""

    # As the analysis declares them.
    takes_constant_score: ClassVar[bool] = False
    takes_one_class: ClassVar[bool] = False

    column_mapping: Roles
    direction: Direction = Field("higher", description="Which scores mean positive.")
    score_levels: Labels | None = Field(
        None, min_length=2, description="A worded score's, lowest first."
    )
    chart: bool = Field(True, description="Attach a PNG.")

    @field_validator("score_levels")
    @classmethod
    def _each_level_once(cls, levels: list[str] | None) -> list[str] | None:
        if levels and len(set(map(label_key, levels))) < len(levels):
            raise InputError("`score_levels` names a level twice. List each once, lowest first.")
        return levels

    @property
    def score_directions(self) -> list[Direction]:
        given = getattr(self, "directions", None)
        return given or [self.direction] * len(self.column_mapping.score_columns)

    @model_validator(mode="after")
    def _one_table(self) -> Self:
        if self.data is None and self.csv is None:
            raise InputError(
                "Give the table as either `data` (a path or `example:NAME`) or `csv` (text). "
                "describe_data lists the tables at hand."
            )
        return self


class BinaryArguments(CohortArguments):
    positive_class: OneOrMoreLabels | None = Field(
        None, description="Label(s) to detect, unless plain as 1/0 or yes/no."
    )
    negative_classes: Labels | None = Field(None, description="Other labels are then dropped.")


class AtAHorizon(BinaryArguments):
    horizon: float | None = Field(None, gt=0, description="With time: predict events by then.")
    competing_classes: Labels | None = Field(
        None, description="With time; negatives are the censored."
    )

    @model_validator(mode="after")
    def _time_and_horizon_go_together(self) -> Self:
        has_time = any(each.kind == "time" for each in self.column_mapping.mapped)
        if has_time and self.horizon is None:
            raise InputError(
                "`column_mapping.time` needs `horizon`: the time by which the event is to be "
                "predicted, in the units of that column, such as 1825 for five years in days."
            )
        for name in ("horizon", "competing_classes"):
            if not has_time and getattr(self, name) is not None:
                raise InputError(
                    f"`{name}` needs `column_mapping.time`: how long each case was followed, "
                    "until its event or its last contact."
                )
        return self


class SeveralDirections(CohortArguments):
    directions: list[Direction] | None = Field(None, description="One per score.")

    @model_validator(mode="after")
    def _one_for_each_score(self) -> Self:
        if self.directions is None:
            return self
        if "direction" in self.model_fields_set:
            raise InputError("Give either `direction` or `directions`, not both.")
        if len(self.directions) != (wanted := len(self.column_mapping.score_columns)):
            raise InputError(f"`directions` needs one entry for each score: {wanted} in all.")
        return self


class NoData(Model):
    chart: bool = Field(True, description="Attach a PNG.")


def arguments_of(analysis: Analysis[Any, Any]) -> type[Options]:
    """One flat model of all that a call to the analysis may say."""
    _check_declarations(analysis)
    bases: list[type[Model]] = [analysis.options]
    fields: dict[str, Any] = {}
    if analysis.roles is None:
        bases.append(NoData)
    else:
        fields["column_mapping"] = (analysis.roles, ...)
        fields["takes_constant_score"] = (ClassVar[bool], analysis.takes_constant_score)
        fields["takes_one_class"] = (ClassVar[bool], analysis.takes_one_class)
        if issubclass(analysis.roles, SeveralScores):
            bases.append(SeveralDirections)
        if issubclass(analysis.roles, FollowedUp):
            bases.append(AtAHorizon)
        bases.append(BinaryArguments if analysis.outcome == "binary" else CohortArguments)
    return cast(type[Options], create_model(analysis.name, __base__=tuple(bases), **fields))


def _check_declarations(analysis: Analysis[Any, Any]) -> None:
    taken = {"data", "csv", "column_mapping", *NoData.model_fields}
    if analysis.roles is not None:
        taken |= {*BinaryArguments.model_fields, *SeveralDirections.model_fields}
        taken |= vars(CohortArguments).keys()
        if issubclass(analysis.roles, FollowedUp):
            taken |= AtAHorizon.model_fields.keys()
            if analysis.outcome != "binary":
                raise TypeError("FollowedUp needs a binary outcome")
        for name, role in analysis.roles.model_fields.items():
            if role.annotation not in (str, str | None, list[str], list[str] | None):
                raise TypeError(f"the role {name} must be a column's name, or a list of names")
    if shadowing := sorted(taken & analysis.options.model_fields.keys()):
        raise ValueError(f"the option {shadowing[0]} has the name of an argument of the host")
