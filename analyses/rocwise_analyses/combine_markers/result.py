"""The values of combine_markers."""

from typing import Annotated, Literal

from pydantic import Field

from rocwise.plugin import Capped, Detail, Estimate, Model, Result
from rocwise_analyses.shared.corrected import Corrected
from rocwise_analyses.shared.subgroups import JointTest


class Term(Model):
    name: str
    coefficient: Estimate
    ratio: Estimate = Field(description="Of odds or hazards, for one unit or against `reference`.")
    p_value: float | None
    reference: str | None = Field(description="For a label, the one that it is compared with.")
    # For a number: its standard deviation.
    spread: Detail[float | None]


class HonestAuc(Corrected):
    held_out_interval: Estimate


class Added(JointTest):
    """The test is of the markers against the baseline, or with none against no predictor."""

    rival: str | None = Field(description='"baseline", or the best single marker in all the rows.')
    rival_auc: float | None = Field(description="Held out; a marker is chosen in each fold.")
    auc_gain: Estimate = Field(description="Over that rival, held out.")


class PanelCutoff(Model):
    """Youden's rule on the risk. Its rates allow for both the fit and the choice."""

    rule: str
    recommended: float | None
    sensitivity: Corrected
    specificity: Corrected


class CombineMarkers(Result):
    model: Literal["logistic", "cox"]
    estimator: Literal["maximum_likelihood", "firth", "ridge"]
    penalty: float | None = Field(description="Of the ridge, on standardised terms.")
    auc: HonestAuc
    slope: Corrected
    brier: Corrected
    added: Added
    cutoff: PanelCutoff
    terms: Annotated[list[Term], Capped(30)] = Field(description="The scores first.")
    n_terms: int
    n_markers: int
    events_per_term: float
    formula: str = Field(description='The risk. Use as {"derive": "risk", "as": formula}.')
    resamples: int = Field(description="Of the bootstrap; fewer than asked on a large table.")
    folds: int
    repeats: int
    confidence: float
    has_baseline: Detail[bool]
