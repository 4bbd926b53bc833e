"""What a planned study expects, and what it is to show."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from rocwise.plugin import InputError, wording
from rocwise_analyses.shared.conventional import ConventionalOptions

MOST_CASES = 10**9

Aim = Literal["beat_chance", "compare", "non_inferiority", "auc_width", "rate_width"]

Auc = Annotated[float | None, Field(ge=0.5, le=0.999)]
Rate = Annotated[float | None, Field(ge=0.001, le=0.999, description="Expected.")]
Size = Annotated[int | None, Field(ge=2, le=MOST_CASES, description="If the size is fixed.")]


class Options(ConventionalOptions):
    auc: Auc = Field(None, description="Expected.")
    other_auc: Auc = Field(None, description="Expected of the score to compare with.")
    correlation: float = Field(
        0, ge=0, le=0.99, description="Of the two scores within a class; 0 for separate groups."
    )
    margin: float | None = Field(
        None, gt=0, lt=0.5, description="Show that auc trails other_auc by less than this."
    )
    sensitivity: Rate = None
    specificity: Rate = None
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
        if (self.auc is None) == (self.sensitivity is None and self.specificity is None):
            raise InputError(
                "Give what the study is expected to find: either `auc`, or one or both of "
                "`sensitivity` and `specificity`."
            )
        if self.auc is None:
            self.refuse_ignored("other_auc", needs="`auc`")
            if self.width is None and not self.is_fixed:
                raise InputError(
                    "Give `width`, the wanted width of the interval, such as 0.1; or give "
                    "`n_positive` and `n_negative` to learn the width at that size."
                )
        if self.other_auc is None:
            self.refuse_ignored("correlation", "margin", needs="`other_auc`")
        else:
            self.refuse_ignored("width", needs="one `auc`, a `sensitivity` or a `specificity`")
        if not self.has_test:
            self.refuse_ignored("power", "alternative", needs="`auc` and no `width`")
        elif self.lead <= 1e-12:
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
            self.refuse_ignored("power", "width", needs="no `n_positive` or `n_negative`")
        ratios = self.controls_per_case, self.prevalence, self.n_positive and self.n_negative
        if sum(each is not None for each in ratios) > 1:
            raise InputError(
                "Give the mix of the classes once: `controls_per_case`, or `prevalence`, or both "
                "`n_positive` and `n_negative`."
            )
        return self

    @property
    def aim(self) -> Aim:
        if self.auc is None:
            return "rate_width"
        if self.other_auc is None:
            return "auc_width" if self.width else "beat_chance"
        return "non_inferiority" if self.margin else "compare"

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
        ahead = self.auc - (self.other_auc or 0.5)
        return ahead + self.margin if self.margin else abs(ahead)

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
        return "An `auc` of 0.5 is chance, so there is nothing to find. Give the expected AUC."
