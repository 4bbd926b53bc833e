"""optimism_correct: how will a cutoff chosen on these rows do on new ones?"""

from rocwise.plugin import Analysis, Clustered, FollowedUp, Grouped, OneScore, Weighted
from rocwise_analyses.optimism_correct.options import Options
from rocwise_analyses.optimism_correct.result import OptimismCorrect
from rocwise_analyses.shared.points import AMONG_BINS
from rocwise_analyses.shared.steps import steps_in


class Columns(Weighted, FollowedUp, Clustered, Grouped, OneScore):
    pass


analysis = Analysis(
    name="optimism_correct",
    title="Optimism of a chosen cutoff",
    description="How will a cutoff chosen on these rows do on new cases? Repeats the whole choice "
    "(any criterion of optimal_cutoff) in resamples and 80/20 splits, and gives apparent, "
    "corrected and held-out sensitivity, specificity and Youden index; with `group`, those of each "
    "subgroup's own cutoff. It corrects only the choice of cutoff, not the overfitting of a model "
    "trained on these rows: for that use combine_markers. With a separate validation set, use "
    "evaluate_cutoff on that instead.",
    roles=Columns,
    options=Options,
    result=OptimismCorrect,
    binning=lambda _: AMONG_BINS,
    **steps_in(__name__),
)
