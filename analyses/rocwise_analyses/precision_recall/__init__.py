"""precision_recall: of the cases that a score flags, how many are right?"""

from rocwise.plugin import Analysis, Binning, Clustered, FollowedUp, Grouped, OneScore, Weighted
from rocwise_analyses.precision_recall.options import Options
from rocwise_analyses.precision_recall.result import PrecisionRecall
from rocwise_analyses.shared.amounts import Priced
from rocwise_analyses.shared.steps import steps_in


class Columns(Priced, Weighted, FollowedUp, Clustered, Grouped, OneScore):
    pass


analysis = Analysis(
    name="precision_recall",
    title="Precision and recall",
    description="When positives are rare (fraud, screening, search), how many of the cases that "
    "one score flags are right? Gives average precision (the area under the precision-recall "
    "curve) with its interval, against the prevalence baseline, precision (PPV) at several recalls "
    "(TPR), and a gains table. Also by `group`. If negatives were down-sampled, map a `weight` or "
    "set `prevalence`. For a figure that does not depend on prevalence use roc_curve; to choose a "
    "cutoff for a target precision, optimal_cutoff.",
    roles=Columns,
    options=Options,
    result=PrecisionRecall,
    takes_constant_score=True,
    binning=lambda _: Binning("Rules are chosen among the edges of the bins."),
    **steps_in(__name__),
)
