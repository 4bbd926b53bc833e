"""partial_auc: how good is a score in the part of its curve that will be used?"""

from rocwise.plugin import Analysis, Binning, Clustered, FollowedUp, Grouped, OneScore, Weighted
from rocwise_analyses.partial_auc.options import Options
from rocwise_analyses.partial_auc.result import PartialAuc
from rocwise_analyses.shared.steps import steps_in


class Columns(Weighted, FollowedUp, Clustered, Grouped, OneScore):
    pass


analysis = Analysis(
    name="partial_auc",
    title="Partial AUC",
    description="How good is one score in the part of the ROC curve that will be used, such as "
    "specificity 0.9 to 1 (FPR up to 0.1) for screening, or a high sensitivity (TPR, recall) for "
    "ruling out? Gives the raw and "
    "the McClish-standardized partial area with intervals, also by `group`. "
    "For the whole curve use roc_curve; to "
    "compare scores over a region, compare_rocs with measure partial_auc.",
    roles=Columns,
    options=Options,
    result=PartialAuc,
    binning=lambda _: Binning(
        "That bound holds for the raw partial area too; standardizing scales it with the area."
    ),
    **steps_in(__name__),
)
