"""calibration: do predicted risks match what happened?"""

from rocwise.plugin import Analysis, Binning, Clustered, FollowedUp, Grouped, OneScore, Weighted
from rocwise_analyses.calibration.options import Options
from rocwise_analyses.calibration.result import Calibration
from rocwise_analyses.shared.steps import steps_in


class Columns(Weighted, FollowedUp, Clustered, Grouped, OneScore):
    pass


analysis = Analysis(
    name="calibration",
    title="Calibration",
    description="Can a model's predicted probabilities be taken at face value: of the cases given "
    "a 20% risk, do 20% have the outcome? Gives observed over expected, the calibration intercept "
    "and slope and the Brier score with intervals, and a smooth calibration curve; also by "
    "`group`. The score must be a probability. Set `prevalence` if rows were sampled by outcome. "
    "For how well a score ranks cases use "
    "roc_curve; for whether acting on the risks does good, decision_curve.",
    roles=Columns,
    options=Options,
    result=Calibration,
    takes_constant_score=True,
    takes_one_class=True,
    binning=lambda _: Binning(
        "The mean risk is exact; a risk group may be off by the cases of a bin.", holds_means=True
    ),
    **steps_in(__name__),
)
