"""decision_curve: would acting on a model's predicted risk do more good than harm?"""

from rocwise.plugin import Analysis, Clustered, FollowedUp, Grouped, SeveralScores, Weighted
from rocwise_analyses.decision_curve.options import Options
from rocwise_analyses.decision_curve.result import DecisionCurve
from rocwise_analyses.shared.steps import steps_in


class Columns(Weighted, FollowedUp, Clustered, Grouped, SeveralScores):
    pass


analysis = Analysis(
    name="decision_curve",
    title="Decision curve",
    description="Would acting on a model's predicted risk do more good than treating everyone or "
    "nobody? Gives net benefit and interventions avoided, with intervals, at each risk threshold; "
    "for up to 6 `scores`, each one's difference from the first; also by `group`. "
    "Scores must be probabilities: "
    "for a raw marker use optimal_cutoff with costs. For whether the risks are accurate use "
    "calibration; for which model ranks better, compare_rocs.",
    roles=Columns,
    options=Options,
    result=DecisionCurve,
    takes_constant_score=True,
    binning=Options.binning,
    **steps_in(__name__),
)
