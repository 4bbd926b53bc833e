"""combine_markers: do markers work better together, and do they add to what is known?"""

from typing import Annotated

from pydantic import Field

from rocwise.plugin import Analysis, Clustered, FollowedUp, Role, Weighted
from rocwise.plugin.roles import MOST_SCORES
from rocwise_analyses.combine_markers.options import Options
from rocwise_analyses.combine_markers.result import CombineMarkers
from rocwise_analyses.shared.steps import steps_in


class Columns(Weighted, FollowedUp, Clustered):
    scores: Annotated[list[str], Role("score")] = Field(
        min_length=1, max_length=MOST_SCORES, description="The markers."
    )
    baseline: Annotated[list[str] | None, Role("either")] = Field(
        None, min_length=1, max_length=MOST_SCORES, description="Known predictors; may be labels."
    )


analysis = Analysis(
    name="combine_markers",
    title="A panel of markers",
    description="Do markers work better together, and do they add to known predictors (age, sex, "
    "an established score)? Fits a logistic model, or with `time` a Cox model, and says how it "
    "will do on new cases: the cross-validated AUC and its gain over the `baseline` or the best "
    "single marker, the likelihood-ratio test, odds or hazard ratios and a cutoff. `formula` is "
    "the risk as an expression for `prepare`, to use in any other tool or cohort. Use this, not "
    "compare_rocs, for models fitted on these rows. To rank many markers, screen_markers.",
    roles=Columns,
    options=Options,
    result=CombineMarkers,
    **steps_in(__name__),
)
