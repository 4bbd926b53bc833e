"""How an analysis declares the columns that it takes, and what each of them means."""

from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from rocwise.plugin.errors import InputError
from rocwise.plugin.results import Model

MOST_SCORES = 50
MOST_MARKERS = 60_000

# "either" is numbers or labels, as the column turns out. The rest are for the host's roles.
Kind = Literal[
    "number",
    "label",
    "identifier",
    "either",
    "outcome",
    "score",
    "count",
    "time",
    "weight",
    "markers",
]


@dataclass(frozen=True)
class Role:
    """How a field of `Roles` is read, as in `time: Annotated[str, Role("number")]`.

    A field of `list[str]` takes several columns. One with no Role is read as "either".
    """

    kind: Kind = "either"
    # Whether a row with no value is dropped, or kept with NaN or a last label of its own.
    if_missing: Literal["drop", "keep"] = "drop"


class Mapped(NamedTuple):
    """A column that a call has given to a role."""

    role: str
    column: str
    kind: Kind
    keeps_missing: bool


class Roles(Model):
    """The columns that an analysis takes. A role that it does not declare is refused."""

    actual: Annotated[str, Role("outcome")] = Field(description="True outcome.")
    count: Annotated[str | None, Role("count")] = Field(None, description="Whole frequencies.")

    def declaration(self, role: str) -> Role:
        """Override this if how a role is read depends on what else is mapped."""
        # A subclass may restate a field, say to require it, and keep its meaning.
        fields = (getattr(base, "model_fields", {}).get(role) for base in type(self).__mro__)
        marks = (mark for field in fields if field for mark in field.metadata)
        return next((mark for mark in marks if isinstance(mark, Role)), Role())

    @property
    def mapped(self) -> list[Mapped]:
        """Markers are left out, since they are read as one matrix."""
        found = []
        for role in type(self).model_fields:
            if (given := getattr(self, role)) is None:
                continue
            if (declared := self.declaration(role)).kind != "markers":
                for column in given if isinstance(given, list) else [given]:
                    found.append(Mapped(role, column, declared.kind, declared.if_missing == "keep"))
        return found

    @property
    def score_columns(self) -> list[str]:
        return [each.column for each in self.mapped if each.kind == "score"]


class OneScore(Roles):
    score: Annotated[str, Role("score")] = Field(description="Marker, test result or model output.")


class SeveralScores(Roles):
    score: Annotated[str | None, Role("score")] = None
    scores: Annotated[list[str] | None, Role("score")] = Field(
        None, min_length=1, max_length=MOST_SCORES, description="Scores of the same rows."
    )

    @model_validator(mode="after")
    def _one_way_to_name_scores(self) -> Self:
        if (self.score is None) == (self.scores is None):
            raise InputError("Give `column_mapping` either `score` or the list `scores`.")
        if self.scores and len(set(self.scores)) < len(self.scores):
            raise InputError("`column_mapping.scores` names a column twice. List each once.")
        return self


class ManyMarkers(Roles):
    """With these, the host sets `cohort.markers`. A marker's gap drops no row."""

    scores: Annotated[list[str] | None, Role("markers")] = Field(
        None,
        min_length=2,
        max_length=MOST_MARKERS,
        description="Default: every other column of numbers that is no identifier.",
    )


class Grouped(Roles):
    group: Annotated[str | None, Role("label", if_missing="keep")] = Field(
        None, description="Such as site, sex or month."
    )


class Clustered(Roles):
    cluster: Annotated[str | None, Role("identifier")] = Field(
        None, description="Id that rows share: subject, case, PSU."
    )


class Weighted(Roles):
    """With these, the host sets `cohort.weight` and `cohort.stratum`."""

    weight: Annotated[str | None, Role("weight")] = Field(None, description="Sampling weight.")
    stratum: Annotated[str | None, Role("identifier")] = Field(None, description="Of a survey.")


class FollowedUp(Roles):
    """With these, the host adds `horizon` and `competing_classes`, and sets `cohort.follow_up`."""

    time: Annotated[str | None, Role("time")] = Field(
        None, description="Follow-up, to event or censoring."
    )
