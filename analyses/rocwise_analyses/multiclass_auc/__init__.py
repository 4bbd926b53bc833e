"""multiclass_auc: how well do scores tell three or more classes apart?"""

from rocwise.plugin import Analysis, Clustered, Grouped, SeveralScores, Weighted
from rocwise_analyses.multiclass_auc.options import Options
from rocwise_analyses.multiclass_auc.result import MulticlassAuc
from rocwise_analyses.shared.steps import steps_in


class Columns(Weighted, Clustered, Grouped, SeveralScores):
    pass


analysis = Analysis(
    name="multiclass_auc",
    title="Multiclass AUC",
    description="How well are three or more classes told apart, by one score that rises with "
    "ordered classes (stages, grades), or by a model's score for each class? Gives Hand and "
    "Till's AUC with its interval, and the AUC of each pair of classes and of each class against "
    "the rest; also by `group`. "
    "Needs `class_order`. For two classes, or a cutoff that detects some classes "
    "pooled, use roc_curve.",
    roles=Columns,
    outcome="classes",
    options=Options,
    result=MulticlassAuc,
    **steps_in(__name__),
)
