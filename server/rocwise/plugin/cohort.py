"""The data as an analysis gets it, and what a narrative may know about it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from operator import not_
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from pydantic import Field, computed_field, model_validator

from rocwise.plugin import wording
from rocwise.plugin.labels import YES, Renamed, label_key
from rocwise.plugin.results import Detail, Model, Notice

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Direction = Literal["higher", "lower"]


class Bins(Model):
    """How a database binned a score that had too many distinct values."""

    count: int
    auc_error_bound: float = Field(description="No AUC is further than this from the exact one.")


class CasesDropped(Model):
    """In cases, not table rows: a row with a count of 5 adds 5."""

    positive: int = 0
    negative: int = 0
    unknown: int = Field(0, description="With no outcome, one on neither side, or censored.")


class PreparedStep(Model):
    """What one step of `prepare` did."""

    rows_before: int
    rows_after: int
    rows_dropped: int = Field(0, description="Of those before, for lacking a key.")
    words: str
    # The user's text among those words.
    names: Detail[tuple[str, ...]] = ()


class Horizon(Model):
    """What had become of the cases by the horizon."""

    horizon: float
    events: int
    event_free: int = Field(description="Followed to the horizon, and so still at risk.")
    competing: int
    censored: int = Field(description="Before the horizon, so their outcome is unknown.")
    # The name of the column of times, and the unit that it gives away.
    time: Detail[str] = ""
    unit: Detail[str] = ""

    def moment(self, time: float | None = None) -> str:
        """As in "1825 days" or "futime 1825". By default, the horizon itself."""
        number = wording.exact(self.horizon if time is None else time)
        if not self.unit:
            return f"{self.time} {number}"
        return f"{number} {self.unit}{'' if number == '1' else 's'}"


class DataSummary(Model):
    """What became of every row, and how the table was understood."""

    source: str
    prepared: list[PreparedStep] = Field(default_factory=list, exclude_if=not_)
    rows_read: int = Field(description="After `prepare`.")
    rows_used: int
    filter: str = Field("", exclude_if=not_, description="The rows that were kept, in words.")
    rows_filtered: int = 0
    rows_dropped: dict[str, int] = Field(default_factory=dict, description="By reason.")
    cases_dropped: CasesDropped = Field(default_factory=CasesDropped)
    n_positive: int | None = None
    n_negative: int | None = None
    follow_up: Horizon | None = Field(None, exclude_if=not_)
    n_clusters: int | None = None
    smallest_class: int | None = Field(None, description="In cases, or else in clusters.")
    positive_class: str | list[str] | None = None
    positive_class_reason: Literal["given", "inferred", "not_negative"] | None = None
    direction: Direction | list[Direction]
    bins: Bins | None = None
    notes: list[str] = Field(default_factory=list, description="How the file was read.")
    warnings: Detail[list[Notice]] = Field(default_factory=list)
    assumed_encoding: Detail[str | None] = None
    weight: str | None = Field(None, exclude_if=not_, description="Its column, if weights differ.")

    @model_validator(mode="before")
    @classmethod
    def _without_what_is_computed(cls, given: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in given.items() if key not in cls.model_computed_fields}

    @computed_field  # type: ignore[prop-decorator]
    @property
    def prevalence(self) -> float | None:
        if self.n_positive is None or self.n_negative is None:
            return None
        if self.weight or (self.follow_up and self.follow_up.censored):  # it must then be estimated
            return None
        return self.n_positive / (self.n_positive + self.n_negative)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def share_dropped(self) -> dict[str, float]:
        """Of each class that lost cases."""
        sides = {
            "positive": (self.cases_dropped.positive, self.n_positive or 0),
            "negative": (self.cases_dropped.negative, self.n_negative or 0),
        }
        return {side: lost / (lost + used) for side, (lost, used) in sides.items() if lost}


@dataclass(frozen=True)
class Scale:
    """How to speak of one score."""

    name: str
    direction: Direction = "higher"
    # An ordinal score holds 0, 1, 2... for its levels, and has a word for each of them.
    ordinal: bool = False
    # Values that stand for words. "<0.01" is held as the nearest float under 0.01.
    words: Mapping[float, str] = field(default_factory=dict)
    # If a value stands for a bin, the value at the bin's other end. No rule may cut between them.
    reaches: Mapping[float, float] = field(default_factory=dict)

    @property
    def sign(self) -> int:
        """The factor that turns the score into one on which higher means positive, and back."""
        return 1 if self.direction == "higher" else -1


@dataclass(frozen=True)
class Variable:
    """How to speak of a column that a role maps, other than the outcome, a score or the count."""

    name: str
    # What its values are indices into. None for numbers; empty for identifiers, which stay private.
    labels: tuple[str, ...] | None = None
    # True if rows with no value were kept: as NaN, or under the last index.
    has_missing: bool = False
    # Where the labels follow one another, as months do: the place of each, the first's being 0.
    places: tuple[float, ...] = ()


@dataclass(frozen=True)
class Context:
    """Names, labels and row counts, all fit for display. Empty if the analysis takes no data."""

    actual: str = ""
    # The positive and the negative labels of a binary outcome.
    sides: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())
    # The labels of an outcome with many classes, sorted.
    classes: tuple[str, ...] = ()
    scores: tuple[Scale, ...] = ()
    group: str | None = None
    groups: tuple[str, ...] = ()
    cluster: str | None = None
    # Cases, not table rows: a row with a count of 5 adds 5.
    n_positive: int = 0
    n_negative: int = 0
    n_clusters: int | None = None
    # True if the last of `groups` is no subgroup, but holds the rows that have none.
    has_ungrouped: bool = False
    # For each mapped role, an entry for each of its columns.
    variables: Mapping[str, tuple[Variable, ...]] = field(default_factory=dict)
    # With `time`. Those censored before the horizon are then neither positive nor negative.
    follow_up: Horizon | None = None
    # The names of these columns. Weights that are all equal count as none.
    weight: str | None = None
    stratum: str | None = None
    # Where the groups are months, grades or the like: the place of each, the first's being 0.
    group_places: tuple[float, ...] = ()

    @property
    def positive(self) -> str:
        """As a sentence names it: "Poor"; "1" or "3"."""
        return _either(self.sides[0])

    @property
    def negative(self) -> str:
        return _either(self.sides[1])

    @property
    def is_weighted(self) -> bool:
        """If so, the counts of cases do not give the rates."""
        return bool(self.weight or (self.follow_up and self.follow_up.censored))

    @property
    def outcome(self) -> str:
        """What is predicted, as in `status "dead" by 5 years`."""
        if self.classes:
            return self.actual
        when = f" by {self.follow_up.moment()}" if self.follow_up else ""
        is_yes = YES.issuperset(map(label_key, self.sides[0]))
        if is_yes and isinstance(self.actual, Renamed):  # it then names the event itself
            return f"{self.actual}{when}"
        return f"{self.actual} {self.positive}{when}"

    @property
    def score(self) -> Scale:
        return self.scores[0]

    @property
    def n_cases(self) -> int:
        """Of a binary outcome, with any who were censored before the horizon."""
        censored = self.follow_up.censored if self.follow_up else 0
        return self.n_positive + self.n_negative + censored

    @property
    def prevalence(self) -> float:
        return self.n_positive / (self.n_positive + self.n_negative)


def _either(labels: Sequence[str]) -> str:
    return wording.listing((f'"{label}"' for label in labels), "or", most=6)


class FollowUp(NamedTuple):
    """When each row's follow-up ended, and how. What is neither of these is a competing event."""

    time: NDArray[np.float64]
    had_event: NDArray[np.bool_]
    is_censored: NDArray[np.bool_]


@dataclass(frozen=True)
class Markers:
    # As the table spells them.
    names: Sequence[str]
    # A row for each marker, with NaN for a gap. One may be constant, or have no value at all.
    values: NDArray[np.float64]
    # By position, for those that hold words such as "<0.01".
    worded: Mapping[int, Scale] = field(default_factory=dict)

    def scale(self, marker: int) -> Scale:
        return self.worded.get(marker) or Scale(wording.shown(self.names[marker]))


class Probe(NamedTuple):
    """A value for each row of a Cohort, which depends only on its class and on one score."""

    score: int
    values: NDArray[np.float64]


class Products(NamedTuple):
    """What a database has summed over the table's cases, or else over its clusters."""

    # Of each probe's total among a unit's positives, or its negatives, times each other such total.
    # The axes are: class, probe, class, probe.
    sums: NDArray[np.float64]
    # With `cluster`: how many hold a positive, and how many a negative.
    clusters: tuple[int, int] | None = None


@dataclass(frozen=True)
class Cohort:
    """Columns of equal length. They may be shared: never write to them.

    Every count is at least 1. Unless the Analysis says that it takes them, no value is missing, no
    class is empty and no score is constant.
    """

    context: Context
    # True for a positive; for an outcome with many classes, an index into `context.classes`.
    outcome: NDArray[Any]
    # As written, whatever the direction.
    scores: tuple[NDArray[np.float64], ...] = ()
    # How many cases each row stands for; None if one.
    count: NDArray[np.int64] | None = None
    # An index into `context.groups`.
    group: NDArray[np.intp] | None = None
    # From 0 to `context.n_clusters` - 1, in the order of the sorted labels.
    cluster: NDArray[np.intp] | None = None
    # The values of `context.variables`: floats, or else indices from 0.
    columns: Mapping[str, tuple[NDArray[Any], ...]] = field(default_factory=dict)
    # With `time`. `outcome` is then True for an event at or before the horizon.
    follow_up: FollowUp | None = None
    markers: Markers | None = None
    # Over 0, on any scale. With strata, no cluster lies in two of them.
    weight: NDArray[np.float64] | None = None
    stratum: NDArray[np.intp] | None = None
    # If the call names `indeterminate` labels: the same, with those rows kept and a score of NaN.
    with_indeterminate: Cohort | None = None
    # If a database has binned the scores: the lowest and the highest in each row, for each score.
    spans: tuple[tuple[NDArray[np.float64], NDArray[np.float64]], ...] = ()
    # If it has binned each score on its own, or kept the clusters to itself. See `Binning.probes`.
    products: Products | None = None

    def oriented_scores(self) -> list[NDArray[np.float64]]:
        """The scores, negated where needed so that higher means positive."""
        pairs = zip(self.scores, self.context.scores, strict=True)
        return [score if scale.sign > 0 else -score for score, scale in pairs]
