"""roc_curve: how well does one score separate two classes?"""

from rocwise.plugin import Analysis, Clustered, FollowedUp, Grouped, OneScore
from rocwise_analyses.roc_curve.options import Options
from rocwise_analyses.roc_curve.result import RocCurve
from rocwise_analyses.shared import points
from rocwise_analyses.shared.steps import steps_in


class Columns(FollowedUp, Clustered, Grouped, OneScore):
    pass


analysis = Analysis(
    name="roc_curve",
    title="ROC curve and AUC",
    description="How well does one score (a marker, test or model output) separate two classes? "
    "Gives the AUC with its interval and test against chance, the Youden cutoff with its rates, "
    "a threshold table and the curve; with `group`, the AUC of each subgroup. Start here. To "
    "choose a cutoff by costs or a target use optimal_cutoff; to compare scores, compare_rocs.",
    roles=Columns,
    options=Options,
    result=RocCurve,
    binning=lambda options: None if options.smooth else points.AMONG_BINS,
    **steps_in(__name__),
)
