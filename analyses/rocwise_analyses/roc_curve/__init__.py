"""roc_curve: how well does one score separate two classes?"""

from rocwise.plugin import Analysis, FollowedUp, Grouped, OneScore, Weighted
from rocwise_analyses.roc_curve.options import Options
from rocwise_analyses.roc_curve.result import RocCurve
from rocwise_analyses.shared.replicates import Replicated
from rocwise_analyses.shared.steps import steps_in


class Columns(Weighted, FollowedUp, Replicated, Grouped, OneScore):
    pass


analysis = Analysis(
    name="roc_curve",
    title="ROC curve and AUC",
    description="How well does one score (a marker, test or model output) separate two classes? "
    "Gives the AUC (C-statistic, Gini) with its interval, KS, the Youden cutoff with its "
    "sensitivity (TPR, recall) and specificity (1 - FPR), and the curve. With `group`: each "
    "subgroup's AUC, the adjusted and pooled AUC, or a trend over months. Start here. To choose a "
    "cutoff by costs or a target use optimal_cutoff; to compare scores, compare_rocs.",
    roles=Columns,
    options=Options,
    result=RocCurve,
    binning=Options.binning,
    **steps_in(__name__),
)
