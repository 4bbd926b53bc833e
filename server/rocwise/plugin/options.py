"""The models from which an analysis declares its column roles and its options."""

from typing import Self

from pydantic import Field, model_validator

from rocwise.plugin.errors import InputError
from rocwise.plugin.results import Model

MOST_SCORES = 50
FEWEST_RESAMPLES = 100
# Under this many in a class, every figure gets a caution.
SMALL_CLASS = 10


class Roles(Model):
    """The columns that an analysis takes. A role that it does not declare is refused."""

    actual: str = Field(description="True outcome.")
    count: str | None = Field(None, description="Whole frequencies; never sampling weights.")

    @property
    def score_columns(self) -> list[str]:
        return []

    @property
    def group_column(self) -> str | None:
        return getattr(self, "group", None)

    @property
    def cluster_column(self) -> str | None:
        return getattr(self, "cluster", None)


class OneScore(Roles):
    score: str = Field(description="Marker, test result or model output.")

    @property
    def score_columns(self) -> list[str]:
        return [self.score]


class SeveralScores(Roles):
    score: str | None = None
    scores: list[str] | None = Field(
        None, min_length=1, max_length=MOST_SCORES, description="Scores of the same rows."
    )

    @property
    def score_columns(self) -> list[str]:
        return self.scores or [str(self.score)]

    @model_validator(mode="after")
    def _one_way_to_name_scores(self) -> Self:
        if (self.score is None) == (self.scores is None):
            raise InputError("Give `column_mapping` either `score` or the list `scores`.")
        if len(set(self.score_columns)) < len(self.score_columns):
            raise InputError("`column_mapping.scores` names a column twice. List each once.")
        return self


class Grouped(Roles):
    group: str | None = Field(None, description="Subgroup, such as site or sex.")


class Clustered(Roles):
    cluster: str | None = Field(None, description="Subject id, if a subject has several rows.")


class Options(Model):
    """The arguments of an analysis beyond its data."""

    def refuse_ignored(self, *names: str, needs: str) -> None:
        """Refuse these options if the caller gave them; `needs` says what would use them."""
        for name in names:
            if name in self.model_fields_set:
                raise InputError(
                    f"`{name}` would be ignored: it applies only with {needs}. "
                    "Remove it, or ask for that."
                )


class IntervalOptions(Options):
    confidence: float = Field(0.95, ge=0.5, le=0.9999)


class ResamplingOptions(IntervalOptions):
    resamples: int = Field(2000, ge=FEWEST_RESAMPLES)
    seed: int = Field(1, ge=0)
