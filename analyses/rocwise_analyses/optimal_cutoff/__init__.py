"""optimal_cutoff: where should a score be cut?"""

from rocwise.plugin import Analysis, Clustered, FollowedUp, Grouped, OneScore, Weighted
from rocwise_analyses.optimal_cutoff.options import Options
from rocwise_analyses.optimal_cutoff.result import OptimalCutoff
from rocwise_analyses.shared.amounts import Priced
from rocwise_analyses.shared.points import AMONG_BINS
from rocwise_analyses.shared.steps import steps_in


class Columns(Priced, Weighted, FollowedUp, Clustered, Grouped, OneScore):
    pass


analysis = Analysis(
    name="optimal_cutoff",
    title="Optimal cutoff",
    description="Where should a score be cut? Chooses the cutoff by Youden's index, by the costs "
    "of errors, or to meet a target (such as sensitivity, recall or TPR 0.95, or a share of cases "
    "that can be reviewed). Gives every tied optimum with its rates, a bootstrap interval for the "
    "cutoff, and how it moves with costs; with `group`, each subgroup's own. For a cutoff fixed "
    "beforehand use evaluate_cutoff; for how a chosen one will do on new cases, optimism_correct.",
    roles=Columns,
    options=Options,
    result=OptimalCutoff,
    binning=lambda options: None if options.alarm_cost else AMONG_BINS,
    **steps_in(__name__),
)
