"""The values of sample_size."""

from pydantic import Field

from rocwise.plugin import Detail, Estimate, Model, Result
from rocwise_analyses.sample_size.options import Aim
from rocwise_analyses.shared.subgroups import IfMapped


class Study(Model):
    n_positive: int | None = Field(description="Null if nothing that was asked depends on it.")
    n_negative: int | None
    n_total: int
    power: float | None
    intervals: dict[str, Estimate] = Field(description="If the study finds what is expected.")


class Assumed(Model):
    auc: float | None
    other_auc: float | None
    correlation: float | None
    margin: float | None
    prevalence: float | None
    confidence: float
    alpha: float | None
    one_sided: bool | None
    wanted_power: float | None
    wanted_width: float | None
    conventional: bool
    null_auc: IfMapped[float | None] = None
    goals: IfMapped[dict[str, float]] = Field(default_factory=dict)


class Obuchowski(Model):
    """Obuchowski's large-sample formula, as pROC's power.roc.test gives it, lower AUC first."""

    n_positive: float
    n_negative: float
    power: float


class Weaker(Model):
    """The power of the same study if a quarter of the expected effect is not there."""

    auc: float
    power: float


class SampleSize(Result, Study):
    aim: Aim
    assumed: Assumed
    detectable_auc: IfMapped[float | None] = Field(None, description="If no `auc` was given.")
    if_weaker: Weaker | None
    power_if_subtype: float | None = Field(
        description="At the same AUC, if the score is raised in only some of the positives."
    )
    obuchowski: Obuchowski | None
    other_sizes: list[Study]
    drawn: Detail[list[Study]]
