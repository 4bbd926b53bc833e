"""compare_rocs: is one score better than another, or better in one group than in another?"""

from rocwise.plugin import Analysis, FollowedUp, Grouped, Role, SeveralScores, Weighted
from rocwise_analyses.compare_rocs.options import Options
from rocwise_analyses.compare_rocs.result import CompareRocs
from rocwise_analyses.shared.replicates import Replicated
from rocwise_analyses.shared.steps import steps_in


class Columns(Weighted, FollowedUp, Replicated, Grouped, SeveralScores):
    def declaration(self, role: str) -> Role:
        """Where the groups are what is compared, a row with none has no place."""
        is_unpaired = len(self.scores or ()) < 2
        return Role("label") if role == "group" and is_unpaired else super().declaration(role)


analysis = Analysis(
    name="compare_rocs",
    title="Compare ROC curves",
    description="Is one score or model better than another? Compares 2 to 50 `scores` of the same "
    "rows (paired DeLong), or one score between the values of `group` (paired if a `cluster` is in "
    "several): by AUC, partial AUC, TPR at a fixed FPR or the reverse, average precision, or the "
    "whole curve. Gives each difference with its interval and Holm-adjusted p-value; `margin` "
    "tests non-inferiority. For a reader study map `reader`, `cluster` (case) and `group` "
    "(modality); for cross-validation, `fold` and `repeat`. For tests at fixed cutoffs use "
    "evaluate_cutoff; for models fitted on these rows, combine_markers.",
    roles=Columns,
    options=Options,
    result=CompareRocs,
    binning=Options.binning,
    **steps_in(__name__),
)
