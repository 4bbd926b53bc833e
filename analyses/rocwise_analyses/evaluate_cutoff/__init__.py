"""evaluate_cutoff: how does a cutoff that was fixed beforehand do on this data?"""

from rocwise.plugin import Analysis, Clustered, FollowedUp, Grouped, SeveralScores, Weighted
from rocwise_analyses.evaluate_cutoff.options import Options
from rocwise_analyses.evaluate_cutoff.result import EvaluateCutoff
from rocwise_analyses.shared.steps import steps_in


class Columns(Weighted, FollowedUp, Clustered, Grouped, SeveralScores):
    pass


analysis = Analysis(
    name="evaluate_cutoff",
    title="A fixed cutoff",
    description="How does a cutoff fixed beforehand (a guideline's, another cohort's, or 1 for a "
    "yes/no test) do on this data, or in a typed 2x2 `table`? Gives sensitivity (recall, TPR), "
    "specificity (1 - FPR), predictive values across prevalences and counts per 1,000 tested; with "
    "`group`, also the share flagged and PPV, with ratios. `rule_out` and `rule_in` give three "
    "zones; `cutoffs` give a table of ranges, or compare `scores` on the same cases (McNemar). "
    "To find a cutoff use optimal_cutoff; for one chosen on these same rows, optimism_correct.",
    roles=Columns,
    options=Options,
    result=EvaluateCutoff,
    takes_constant_score=True,
    takes_one_class=True,
    binning=Options.binning,
    **steps_in(__name__),
)
