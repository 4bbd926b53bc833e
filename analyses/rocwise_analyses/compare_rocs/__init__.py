"""compare_rocs: is one score better than another, or better in one group than in another?"""

from rocwise.plugin import Analysis, Clustered, FollowedUp, Grouped, Role, SeveralScores
from rocwise_analyses.compare_rocs.options import Options
from rocwise_analyses.compare_rocs.result import CompareRocs
from rocwise_analyses.shared.steps import steps_in


class Columns(FollowedUp, Clustered, Grouped, SeveralScores):
    def declaration(self, role: str) -> Role:
        """Where the groups are what is compared, a row with none has no place."""
        is_unpaired = len(self.scores or ()) < 2
        return Role("label") if role == "group" and is_unpaired else super().declaration(role)


analysis = Analysis(
    name="compare_rocs",
    title="Compare ROC curves",
    description="Is one score better than another? Compares 2 to 50 `scores` of the same rows "
    "(paired DeLong), or one score between the values of `group` (unpaired): by AUC, partial AUC, "
    "one rate at a fixed other, or the whole curve (Venkatraman). Gives each difference with its "
    "interval and Holm-adjusted p-value, a joint test and a ranked table; `margin` tests "
    "non-inferiority. Two scores with `group` are also compared within each subgroup. To compare "
    "two tests at fixed cutoffs, use evaluate_cutoff.",
    roles=Columns,
    options=Options,
    result=CompareRocs,
    binning=Options.binning,
    **steps_in(__name__),
)
