"""What a planned study expects, and what it is to show."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from rocwise.plugin import InputError, wording
from rocwise_analyses.shared.conventional import ConventionalOptions

MOST_CASES = 10**9
RATES = "sensitivity", "specificity"

Aim = Literal[
    "beat_chance", "beat_null", "compare", "non_inferiority", "beat_goal", "auc_width", "rate_width"
]

Auc = Annotated[float | None, Field(ge=0.5, le=0.999)]
Rate = Annotated[float | None, Field(ge=0.001, le=0.999, description="Expected.")]
Goal = Annotated[float | None, Field(ge=0.001, le=0.999, description="To be shown to exceed.")]
Size = Annotated[int | None, Field(ge=2, le=MOST_CASES, description="If the size is fixed.")]


class Options(ConventionalOptions):
    auc: Auc = Field(None, description="Expected.")
    null_auc: Auc = Field(None, description="To be shown to exceed, if not 0.5.")
    other_auc: Auc = Field(None, description="Expected of the score to compare with.")
    correlation: float = Field(
        0, ge=0, le=0.99, description="Of the two scores within a class; 0 for separate groups."
    )
    margin: float | None = Field(
        None, gt=0, lt=0.5, description="Show that auc trails other_auc by less than this."
    )
    sensitivity: Rate = None
    specificity: Rate = None
    sensitivity_goal: Goal = None
    specificity_goal: Goal = None
    width: float | None = Field(
        None, gt=0, lt=1, description="Of the whole interval: 0.1 is about 0.05 either way."
    )
    power: float = Field(0.8, ge=0.5, le=0.9999)
    alternative: Literal["two_sided", "one_sided"] = Field(
        "two_sided", description="The test's alpha is 1 - confidence."
    )
    controls_per_case: float | None = Field(
        None, ge=1e-3, le=1e6, description="Negatives for each positive; for an AUC, default 1."
    )
    prevalence: float | None = Field(
        None, ge=1e-6, le=0.999, description="Share positive among those enrolled."
    )
    n_positive: Size = None
    n_negative: Size = None

    @model_validator(mode="after")
    def _asks_one_question(self) -> Self:
        if not self.seeks_auc and (self.auc is None) != self.has_rates:
            raise InputError(
                "Give what the study is expected to find: either `auc`, or one or both of "
                "`sensitivity` and `specificity`. With only `n_positive`, this finds the AUC "
                "that it can detect."
            )
        for name in RATES:
            rate, goal = getattr(self, name), getattr(self, f"{name}_goal")
            if goal and not (rate and rate > goal):
                raise InputError(f"`{name}_goal` needs an expected `{name}` that is higher.")
        if self.goals:
            self.refuse_ignored("width", needs="no goal")
        if self.has_rates or self.other_auc or self.width:
            self.refuse_ignored("null_auc", needs="one `auc` and no `width`")
        if self.has_rates:
            self.refuse_ignored("other_auc", needs="`auc`")
            if not (self.width or self.is_fixed or self.goals):
                raise InputError(
                    "Give `width`, the wanted width of the interval, such as 0.1; or a goal, such "
                    "as `sensitivity_goal`; or `n_positive` and `n_negative` to learn the width "
                    "at that size."
                )
        if self.other_auc is None:
            self.refuse_ignored("correlation", "margin", needs="`other_auc`")
        else:
            self.refuse_ignored("width", needs="one `auc`, a `sensitivity` or a `specificity`")
        if not self.has_test:
            self.refuse_ignored("power", "alternative", needs="`auc` and no `width`, or a goal")
        elif self.auc and self.lead <= 1e-12:
            raise InputError(self._nothing_to_show())
        if self.margin and "alternative" in self.model_fields_set:
            raise InputError(
                "A test with `margin` is one-sided, at half of 1 - `confidence`. Leave out "
                "`alternative`."
            )
        return self

    @model_validator(mode="after")
    def _sizes_are_said_once(self) -> Self:
        if self.is_fixed:
            unused = ["width"] if self.seeks_auc else ["power", "width"]
            self.refuse_ignored(*unused, needs="no `n_positive` or `n_negative`")
        ratios = self.controls_per_case, self.prevalence, self.n_positive and self.n_negative
        if sum(each is not None for each in ratios) > 1:
            raise InputError(
                "Give the mix of the classes once: `controls_per_case`, or `prevalence`, or both "
                "`n_positive` and `n_negative`."
            )
        return self

    @property
    def aim(self) -> Aim:
        if self.has_rates:
            return "beat_goal" if self.goals else "rate_width"
        if self.other_auc is None:
            return "auc_width" if self.width else "beat_chance" if self.null == 0.5 else "beat_null"
        return "non_inferiority" if self.margin else "compare"

    @property
    def has_rates(self) -> bool:
        return bool(self.sensitivity or self.specificity)

    @property
    def goals(self) -> dict[str, float]:
        return {name: goal for name in RATES if (goal := getattr(self, f"{name}_goal"))}

    @property
    def seeks_auc(self) -> bool:
        return self.auc is None and not self.has_rates and self.is_fixed

    @property
    def null(self) -> float:
        return self.other_auc or self.null_auc or 0.5

    @property
    def has_test(self) -> bool:
        return not self.aim.endswith("_width")

    @property
    def is_fixed(self) -> bool:
        return bool(self.n_positive or self.n_negative)

    @property
    def lead(self) -> float:
        """How far the expected AUC lies from the null hypothesis."""
        assert self.auc is not None
        ahead = self.auc - self.null
        return abs(ahead) if self.aim == "compare" else ahead + (self.margin or 0)

    @property
    def tail(self) -> float:
        """The chance of a false finding in the expected direction."""
        return (1 - self.confidence) / (2 if self.alternative == "two_sided" else 1)

    def _nothing_to_show(self) -> str:
        if self.margin:
            return (
                f"`auc` is expected to trail `other_auc` by the `margin` of "
                f"{wording.exact(self.margin)} or more, so no study could show that it does not. "
                "Check their order."
            )
        if self.other_auc:
            return (
                "`auc` and `other_auc` are equal, so there is no difference to find. To show "
                "that one is no worse than the other, give `margin`."
            )
        if self.null_auc:
            return "`auc` must be higher than `null_auc`, or no study could show that it is."
        return "An `auc` of 0.5 is chance, so there is nothing to find. Give the expected AUC."
