"""optimal_cutoff: where should a score be cut?"""

from rocwise.plugin import Analysis, Clustered, Grouped, OneScore
from rocwise_analyses import stats
from rocwise_analyses.common.choosing import CutoffOptions
from rocwise_analyses.common.points import AMONG_BINS
from rocwise_analyses.optimal_cutoff.cards import cards
from rocwise_analyses.optimal_cutoff.compute import compute
from rocwise_analyses.optimal_cutoff.narrate import narrate
from rocwise_analyses.optimal_cutoff.result import OptimalCutoff


class Columns(Clustered, Grouped, OneScore):
    pass


analysis = Analysis(
    name="optimal_cutoff",
    title="Optimal cutoff",
    description="Where should a score be cut? Chooses the cutoff by Youden's index, by the costs "
    "of errors, or to meet a target (such as sensitivity 0.95 for ruling out, or a share of cases "
    "that can be reviewed). Gives every tied optimum with its rates, a bootstrap interval for the "
    "cutoff, and how it moves with costs; with `group`, each subgroup's own. For a cutoff fixed "
    "beforehand use evaluate_cutoff; for how a chosen one will do on new cases, optimism_correct.",
    roles=Columns,
    options=CutoffOptions,
    result=OptimalCutoff,
    compute=compute,
    narrate=narrate,
    cards=cards,
    numerics=stats,
    binning=lambda _: AMONG_BINS,
)
