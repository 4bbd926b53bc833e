"""decision_curve: would acting on a model's predicted risk do more good than harm?"""

from rocwise.plugin import Analysis, Clustered, SeveralScores
from rocwise_analyses import stats
from rocwise_analyses.decision_curve.cards import cards
from rocwise_analyses.decision_curve.compute import Options, compute
from rocwise_analyses.decision_curve.narrate import narrate
from rocwise_analyses.decision_curve.result import DecisionCurve


class Columns(Clustered, SeveralScores):
    pass


analysis = Analysis(
    name="decision_curve",
    title="Decision curve",
    description="Would acting on a model's predicted risk do more good than treating everyone or "
    "nobody? Gives net benefit and interventions avoided, with intervals, at each risk threshold; "
    "for up to 6 `scores`, each one's difference from the first. Scores must be probabilities: "
    "for a raw marker use optimal_cutoff with costs. For whether the risks are accurate use "
    "calibration; for which model ranks better, compare_rocs.",
    roles=Columns,
    options=Options,
    result=DecisionCurve,
    compute=compute,
    narrate=narrate,
    cards=cards,
    numerics=stats,
    takes_constant_score=True,
)
