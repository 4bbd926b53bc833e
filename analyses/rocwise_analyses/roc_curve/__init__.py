"""roc_curve: how well does one score separate two classes?"""

from rocwise.plugin import Analysis, Clustered, Grouped, OneScore
from rocwise_analyses import stats
from rocwise_analyses.common import points
from rocwise_analyses.roc_curve.cards import cards
from rocwise_analyses.roc_curve.compute import compute
from rocwise_analyses.roc_curve.narrate import narrate
from rocwise_analyses.roc_curve.result import Options, RocCurve


class Columns(Clustered, Grouped, OneScore):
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
    compute=compute,
    narrate=narrate,
    cards=cards,
    numerics=stats,
    binning=lambda options: None if options.smooth else points.AMONG_BINS,
)
